//! The arithmetic of unions, intersections and subtractions.

use super::batch::{Points, Row, Surface, each_lane};
use super::interval::Interval;
use hitscan_kernels::{Real, Vec3};

/// A way to combine a first solid with a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::contour) enum Operation {
    Union,
    Intersection,
    Subtraction,
}

impl Operation {
    /// What the second field is multiplied by.
    #[cfg_attr(optimized, inline(always))]
    fn sign(self) -> f32 {
        if self == Self::Subtraction { -1.0 } else { 1.0 }
    }

    /// The combined value, and whether it is the second's. A NaN in either is kept. Where the
    /// second is `reach` or more from its own surface, it is left out.
    #[cfg_attr(optimized, inline(always))]
    fn pick(self, first: f32, second: f32, reach: f32) -> (f32, bool) {
        let signed = second * self.sign();
        let order = if self == Self::Union { -1.0 } else { 1.0 };
        let wins = (signed * order > first * order) & (second <= reach) | second.is_nan();
        (f32::select(wins, signed, first), wins)
    }

    /// Combines `distances` at `points` with those of the second field.
    pub fn combine_samples(self, distances: &mut Row, others: &Row, points: &Points, reach: f32) {
        let snap = points.snap;
        each_lane(
            others,
            distances,
            #[cfg_attr(optimized, inline(always))]
            move |others, distances, lane| {
                let (first, second) = (distances[lane], others[lane]);
                let coincide = (first.abs() < snap) & (second.abs() < snap);
                distances[lane] = f32::select(coincide, 0.0, self.pick(first, second, reach).0);
            },
        );
    }

    /// Combines `surface` with that of the second field.
    pub fn combine_surfaces(self, surface: &mut Surface, other: &Surface, reach: f32) {
        each_lane(
            other,
            surface,
            #[cfg_attr(optimized, inline(always))]
            move |other, surface, lane| {
                let (distance, wins) =
                    self.pick(surface.distances[lane], other.distances[lane], reach);
                let gradient = other.gradients.vector(lane) * self.sign();
                let gradient = Vec3::select(wins, gradient, surface.gradients.vector(lane));
                let materials = (other.materials[lane], surface.materials[lane]);
                let repaints = wins & (self == Self::Union);
                surface.distances[lane] = distance;
                surface.gradients.set_vector(lane, gradient);
                surface.materials[lane] = if repaints { materials.0 } else { materials.1 };
            },
        );
    }

    pub fn bound(self, first: Interval, second: Interval) -> Interval {
        let subtracts = self == Self::Subtraction;
        let (low, high) =
            if subtracts { (second.max, second.min) } else { (second.min, second.max) };
        let pick = |first, second| self.pick(first, second, f32::INFINITY).0;
        Interval { min: pick(first.min, low), max: pick(first.max, high) }
    }
}
