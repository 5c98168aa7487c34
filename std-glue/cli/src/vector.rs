//! The little vector arithmetic that cameras, lights and the demo need.

use std::array::from_fn;
use std::ops::{Add, Mul, Sub};
use std::str::FromStr;

/// A point, a direction or a linear colour.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector(pub [f64; 3]);

impl Vector {
    pub fn dot(self, other: Self) -> f64 {
        (0..3).map(|axis| self.0[axis] * other.0[axis]).sum()
    }

    pub fn cross(self, other: Self) -> Self {
        let (a, b) = (self.0, other.0);
        Self(from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]))
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn unit(self) -> Self {
        self * (1.0 / self.length())
    }

    /// The point that is `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(from_fn(|axis| self.0[axis] + other.0[axis]))
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0.map(|value| value * factor))
    }
}

impl From<[f32; 3]> for Vector {
    fn from(values: [f32; 3]) -> Self {
        Self(values.map(f64::from))
    }
}

impl From<Vector> for [f32; 3] {
    fn from(vector: Vector) -> Self {
        vector.0.map(|value| value as f32)
    }
}

/// `X,Y,Z`, as a flag takes it.
impl FromStr for Vector {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let finite =
            |word: &str| word.trim().parse().ok().filter(|x: &f64| (*x as f32).is_finite());
        let values: Option<Vec<f64>> = text.split(',').map(finite).collect();
        let values = values.and_then(|values| values.try_into().ok());
        values.map(Self).ok_or("expected three finite numbers, as in 1.5,0,-2")
    }
}
