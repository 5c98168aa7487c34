//! Limits on a field's values, by which empty space is skipped.

use crate::geometry::Aabb;
use hitscan_kernels::Vec3;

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
        Self::around_center(region, slope, function(region.center()))
    }

    fn around_center(region: Aabb, slope: f32, value: f32) -> Self {
        let spread = slope * 0.5 * Vec3::from(region.size()).length();
        Self { min: value - spread, max: value + spread }
            .rounded_out(value.abs() + slope * region.largest_magnitude())
    }

    /// Widened by more than the rounding of a short formula whose terms are up to `magnitude`.
    pub(super) fn rounded_out(self, magnitude: f32) -> Self {
        let error = magnitude * (32.0 * f32::EPSILON);
        Self { min: self.min - error, max: self.max + error }
    }

    /// Whether the values are all solid or all not, if they are known to be more than `margin` from zero.
    pub(in crate::contour) fn uniformly_solid(self, margin: f32) -> Option<bool> {
        let known = self.min <= self.max && (self.max < -margin || self.min > margin);
        known.then_some(self.max < 0.0)
    }
}
