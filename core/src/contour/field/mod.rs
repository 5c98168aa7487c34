//! Signed distance fields: the trait, the stock shapes, and ways to combine them.

mod batch;
mod combine;
mod noise;
mod shapes;

pub(super) use batch::each_lane;
pub use batch::{BATCH, Points, Row, Surface};
pub(super) use combine::Operation;
pub use combine::{Combined, WithMaterial};
pub use noise::{Displaced, Noise};
pub use shapes::FromFn;

use crate::geometry::Aabb;
use hitscan_kernels::Vec3;

/// A solid, given as a function that is negative inside it, and zero or positive outside.
///
/// The function need not be a true distance, though the nearer to one it is, the fewer samples
/// it takes to find the surface. A value must depend on its point alone: not on its lane, on the
/// rest of the batch or on earlier calls. NaN is reported as an error.
///
/// [`Sphere`](crate::Sphere), [`Capsule`](crate::Capsule), [`OrientedBox`](crate::OrientedBox)
/// and [`Plane`](crate::Plane) are fields, and [`FromFn`] makes one of a closure.
pub trait Field {
    /// Sets each of `distances` to the value at its point. [`Points::map`] does it in vectors.
    fn sample(&self, points: &Points, distances: &mut Row);

    /// Limits on every value in `region`, rounding included. Blocks and chunks in which the sign
    /// cannot change are not sampled, so limits that are too tight lose parts of the surface.
    fn bound(&self, region: Aabb) -> Interval {
        let _ = region;
        Interval::UNKNOWN
    }

    /// Fills in the values, gradients and materials at points close to the surface. `step` is a
    /// length well below the finest cell, over which differences may be taken.
    ///
    /// By default this is [`Surface::estimate`]. Exact gradients are faster and keep creases
    /// sharper. To supply only materials, call that and then set them.
    fn describe(&self, points: &Points, step: f32, surface: &mut Surface) {
        surface.estimate(self, points, step);
    }

    /// What is in either solid. Each keeps its material.
    fn union<F: Field>(self, other: F) -> Combined<Self, F>
    where
        Self: Sized,
    {
        Combined::new(self, Operation::Union, other)
    }

    /// What is in both solids, in this one's material.
    fn intersection<F: Field>(self, other: F) -> Combined<Self, F>
    where
        Self: Sized,
    {
        Combined::new(self, Operation::Intersection, other)
    }

    /// What is in this solid and not in `other`, in this one's material.
    fn subtraction<F: Field>(self, other: F) -> Combined<Self, F>
    where
        Self: Sized,
    {
        Combined::new(self, Operation::Subtraction, other)
    }

    /// This solid with its surface raised and lowered by `noise`. A displaced [`Plane`](crate::Plane) is a
    /// landscape, and a displaced sphere a planet.
    fn displaced(self, noise: Noise) -> Displaced<Self>
    where
        Self: Sized,
    {
        Displaced::new(self, noise)
    }

    /// This solid, all of one material.
    fn with_material(self, material: u32) -> WithMaterial<Self>
    where
        Self: Sized,
    {
        WithMaterial::new(self, material)
    }
}

macro_rules! forward_field {
    ($pointer:ty) => {
        impl<F: Field + ?Sized> Field for $pointer {
            fn sample(&self, points: &Points, distances: &mut Row) {
                (**self).sample(points, distances);
            }

            fn bound(&self, region: Aabb) -> Interval {
                (**self).bound(region)
            }

            fn describe(&self, points: &Points, step: f32, surface: &mut Surface) {
                (**self).describe(points, step, surface);
            }
        }
    };
}
forward_field!(&F);
#[cfg(feature = "std")]
forward_field!(std::boxed::Box<F>);
#[cfg(feature = "std")]
forward_field!(std::sync::Arc<F>);

/// Limits on a field's values. A limit that is NaN says nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// No value is below this.
    pub min: f32,
    /// No value is above this.
    pub max: f32,
}

impl Interval {
    /// No limits.
    pub const UNKNOWN: Self = Self { min: f32::NEG_INFINITY, max: f32::INFINITY };

    /// The limits in `region` of a function that changes by at most `slope` per unit of length.
    /// It is called once, at the centre.
    pub fn from_slope(region: Aabb, slope: f32, function: impl FnOnce([f32; 3]) -> f32) -> Self {
        let value = function(region.center());
        let spread = slope * 0.5 * Vec3::from(region.size()).length();
        Self { min: value - spread, max: value + spread }
            .rounded_out(value.abs() + slope * region.largest_magnitude())
    }

    /// Widened by more than the rounding of a short formula whose terms are up to `magnitude`.
    fn rounded_out(self, magnitude: f32) -> Self {
        let error = magnitude * (32.0 * f32::EPSILON);
        Self { min: self.min - error, max: self.max + error }
    }

    /// Whether the values are all solid or all not, if that is known.
    pub(super) fn solid(self) -> Option<bool> {
        let known = self.min <= self.max && (self.max < 0.0 || self.min >= 0.0);
        known.then_some(self.max < 0.0)
    }
}
