//! Brute force in whole numbers, which is exact. Small ones make many volumes exactly tangent.

use hitscan::broad::{Aabb64, Ray64, Sphere64, Volume};
use hitscan::{Aabb, Sphere};
use hitscan_tests::Rng;

/// The points within `radius` of a box: a sphere if the box is a point, and a box if `radius` is 0.
#[derive(Clone, Copy, Debug)]
pub struct Whole {
    min: [i64; 3],
    max: [i64; 3],
    radius: i64,
}

impl Whole {
    pub fn touches(&self, other: &Whole) -> bool {
        let gap = |axis: usize| {
            (self.min[axis] - other.max[axis]).max(other.min[axis] - self.max[axis]).max(0)
        };
        (0..3).map(|axis| gap(axis).pow(2)).sum::<i64>() <= (self.radius + other.radius).pow(2)
    }
}

/// A volume that whole numbers can describe.
pub trait Exact: Volume {
    const ROUND: bool;

    /// The volume, with each number multiplied by `scale`, which is a power of two.
    fn scaled(whole: &Whole, scale: f64) -> Self;

    /// `count` volumes that each touch a few others.
    fn scatter(count: usize, rng: &mut Rng) -> Vec<Whole> {
        let side = 4 + (4.0 * (count as f64).cbrt()) as usize;
        let whole = |_| {
            let min = [(); 3].map(|()| rng.below(side) as i64 - side as i64 / 2);
            let most = if rng.below(50) == 0 { side } else { 4 };
            match Self::ROUND {
                true => Whole { min, max: min, radius: rng.below(most) as i64 },
                false => {
                    Whole { min, max: min.map(|min| min + rng.below(2 * most) as i64), radius: 0 }
                }
            }
        };
        (0..count).map(whole).collect()
    }

    fn all(wholes: &[Whole], scale: f64) -> Vec<Self> {
        wholes.iter().map(|whole| Self::scaled(whole, scale)).collect()
    }
}

macro_rules! exact {
    ($sphere:ty, $aabb:ty, $scalar:ty) => {
        impl Exact for $sphere {
            const ROUND: bool = true;

            fn scaled(whole: &Whole, scale: f64) -> Self {
                let number = |x: i64| (x as f64 * scale) as $scalar;
                Self::new(whole.min.map(number), number(whole.radius))
            }
        }

        impl Exact for $aabb {
            const ROUND: bool = false;

            fn scaled(whole: &Whole, scale: f64) -> Self {
                let number = |x: i64| (x as f64 * scale) as $scalar;
                Self::new(whole.min.map(number), whole.max.map(number))
            }
        }
    };
}
exact!(Sphere, Aabb, f32);
exact!(Sphere64, Aabb64, f64);

/// Every pair of places in `a` and `b` that passes `test`, sorted.
pub fn pairs<A, B>(a: &[A], b: &[B], test: impl Fn(&A, &B) -> bool) -> Vec<(u32, u32)> {
    let all = (0..a.len()).flat_map(|i| (0..b.len()).map(move |j| (i, j)));
    all.filter(|&(i, j)| test(&a[i], &b[j])).map(|(i, j)| (i as u32, j as u32)).collect()
}

pub fn pairs_within(wholes: &[Whole]) -> Vec<(u32, u32)> {
    pairs(wholes, wholes, Whole::touches).into_iter().filter(|(a, b)| a < b).collect()
}

/// A segment from `origin`, `length` steps long.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    origin: [i64; 3],
    step: [i64; 3],
    length: i64,
}

impl Segment {
    pub fn random(rng: &mut Rng) -> Segment {
        let mut number = |most: i64| rng.below(2 * most as usize + 1) as i64 - most;
        let (origin, step) = ([(); 3].map(|()| number(8)), [(); 3].map(|()| number(2)));
        Segment { origin, step, length: [3, 1000][rng.below(2)] }
    }

    pub fn ray(&self, scale: f64) -> Ray64 {
        let [origin, step] = [self.origin, self.step].map(|point| point.map(|x| x as f64 * scale));
        let ray = Ray64::new(origin, step);
        if self.length < 1000 { ray.up_to(self.length as f64) } else { ray }
    }

    /// Whether it meets `whole`, or `None` if it is tangent to a sphere, where rounding decides.
    pub fn meets(&self, whole: &Whole, round: bool) -> Option<bool> {
        let dot = |a: [i64; 3], b: [i64; 3]| (0..3).map(|axis| a[axis] * b[axis]).sum::<i64>();
        let speed = dot(self.step, self.step);
        if speed == 0 {
            return Some(false);
        }
        // The nearest point lies at `time / parts` steps.
        let offset = |time: i64, parts: i64| {
            [0, 1, 2]
                .map(|axis| (self.origin[axis] - whole.min[axis]) * parts + self.step[axis] * time)
        };
        if round {
            let time = (-dot(offset(0, 1), self.step)).clamp(0, self.length * speed);
            let gap = dot(offset(time, speed), offset(time, speed)) - (whole.radius * speed).pow(2);
            return (gap != 0).then_some(gap < 0);
        }
        // No step exceeds 2, so a face is only ever met at a whole number of half steps.
        Some((0..=2 * self.length.min(100)).any(|time| {
            let point = offset(time, 2);
            (0..3).all(|axis| (0..=2 * (whole.max[axis] - whole.min[axis])).contains(&point[axis]))
        }))
    }
}
