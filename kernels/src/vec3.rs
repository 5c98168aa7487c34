//! Three-dimensional vectors of scalars or of lanes, with a fixed order of operations.

use crate::{Lanes, Real};
use core::ops::{Add, Div, Mul, Neg, Sub};

/// A point or direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Vec3<T> {
    pub x: T,
    pub y: T,
    pub z: T,
}

impl<T: Real> Vec3<T> {
    /// From its components.
    #[cfg_attr(optimized, inline(always))]
    pub const fn new(x: T, y: T, z: T) -> Self {
        Self { x, y, z }
    }

    /// The same value on each axis.
    #[cfg_attr(optimized, inline(always))]
    pub const fn splat(value: T) -> Self {
        Self::new(value, value, value)
    }

    /// The components in order.
    #[cfg_attr(optimized, inline(always))]
    pub const fn to_array(self) -> [T; 3] {
        [self.x, self.y, self.z]
    }

    /// The scalar product.
    #[cfg_attr(for_speed, inline(always))]
    pub fn dot(self, other: Self) -> T {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The vector product.
    #[cfg_attr(for_speed, inline(always))]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The square of the length.
    #[cfg_attr(optimized, inline(always))]
    pub fn length_squared(self) -> T {
        self.dot(self)
    }

    /// The length.
    #[cfg_attr(for_speed, inline(always))]
    pub fn length(self) -> T {
        self.length_squared().square_root()
    }

    /// The magnitude of each component.
    #[cfg_attr(optimized, inline(always))]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    /// [`Real::smaller`] on each axis.
    #[cfg_attr(for_speed, inline(always))]
    pub fn smaller(self, other: Self) -> Self {
        Self::new(self.x.smaller(other.x), self.y.smaller(other.y), self.z.smaller(other.z))
    }

    /// [`Real::larger`] on each axis.
    #[cfg_attr(for_speed, inline(always))]
    pub fn larger(self, other: Self) -> Self {
        Self::new(self.x.larger(other.x), self.y.larger(other.y), self.z.larger(other.z))
    }

    /// The greatest magnitude among the components.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    pub fn largest_magnitude(self) -> T {
        self.x.abs().larger(self.y.abs()).larger(self.z.abs())
    }

    /// `yes` where `mask` is set, else `no`.
    #[cfg_attr(optimized, inline(always))]
    pub fn select(mask: T::Mask, yes: Self, no: Self) -> Self {
        Self::new(
            T::select(mask, yes.x, no.x),
            T::select(mask, yes.y, no.y),
            T::select(mask, yes.z, no.z),
        )
    }
}

impl Vec3<f32> {
    /// The same vector in double precision.
    #[cfg_attr(optimized, inline(always))]
    pub fn widen(self) -> Vec3<f64> {
        Vec3::widened(&self.to_array())
    }

    /// This vector in every lane. `proof` is any value of the lanes wanted.
    #[cfg_attr(optimized, inline(always))]
    pub fn broadcast<L: Lanes>(self, proof: L) -> Vec3<L> {
        Vec3::new(proof.constant(self.x), proof.constant(self.y), proof.constant(self.z))
    }
}

impl Vec3<f64> {
    /// From single precision.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    pub fn widened(&[x, y, z]: &[f32; 3]) -> Self {
        Vec3::new(x.into(), y.into(), z.into())
    }

    /// The nearest vector in single precision.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    pub fn narrow(self) -> Vec3<f32> {
        Vec3::new(self.x as f32, self.y as f32, self.z as f32)
    }

    /// Rounded for a result: to the nearest `f32`, and never to −0.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    pub fn to_result(self) -> [f32; 3] {
        (self.narrow() + Vec3::splat(0.0)).to_array()
    }

    /// The sum of three vectors, each times its weight.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    pub fn combination(&[a, b, c]: &[Self; 3], weights: Self) -> Self {
        a * weights.x + b * weights.y + c * weights.z
    }

    /// The unit vector in this direction, unless it has none.
    #[cfg_attr(for_speed, inline(always))]
    pub fn normalized(self) -> Option<Self> {
        let length = self.length();
        if length > 0.0 { Some(self * (1.0 / length)) } else { None }
    }
}

impl<T: Real> From<[T; 3]> for Vec3<T> {
    #[cfg_attr(optimized, inline(always))]
    fn from([x, y, z]: [T; 3]) -> Self {
        Self { x, y, z }
    }
}

macro_rules! operator {
    ($operator:ident $method:ident, $right:ty, |$other:ident| [$x:expr, $y:expr, $z:expr]) => {
        impl<T: Real> $operator<$right> for Vec3<T> {
            type Output = Self;

            #[cfg_attr(for_speed, inline(always))]
            fn $method(self, $other: $right) -> Self {
                Self::new(self.x.$method($x), self.y.$method($y), self.z.$method($z))
            }
        }
    };
}
operator!(Add add, Self, |other| [other.x, other.y, other.z]);
operator!(Sub sub, Self, |other| [other.x, other.y, other.z]);
operator!(Mul mul, T, |factor| [factor, factor, factor]);
operator!(Div div, T, |divisor| [divisor, divisor, divisor]);

impl<T: Real> Neg for Vec3<T> {
    type Output = Self;

    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}
