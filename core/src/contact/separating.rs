//! The separating-axis test, which also finds the penetration depth and normal.

use super::vector::{Vector, ZERO};
use hitscan_kernels::Real;

/// The axis of least overlap so far, between a query that is symmetric about the origin and a
/// primitive. Every axis gives an upper bound on the depth, so an inaccurate one does no harm.
pub(super) struct LeastOverlap<F> {
    /// For a unit axis: how far the query reaches along it, and the primitive's least and greatest
    /// heights.
    extents: F,
    /// How far the query must move along `normal` to get out. Negative if it is out.
    pub(super) overlap: f64,
    pub(super) normal: Vector,
}

impl<F: Fn(Vector) -> (f64, [f64; 2])> LeastOverlap<F> {
    pub(super) fn new(extents: F) -> Self {
        LeastOverlap { extents, overlap: f64::INFINITY, normal: ZERO }
    }

    /// Tries both ways along `axis`, which may have any length. The earlier try wins a tie.
    pub(super) fn try_axis(&mut self, axis: Vector) {
        let Some(axis) = axis.normalized() else { return };
        let (reach, [low, high]) = (self.extents)(axis);
        for (overlap, normal) in [(reach + high, axis), (reach - low, -axis)] {
            if overlap < self.overlap {
                (self.overlap, self.normal) = (overlap, normal);
            }
        }
    }
}

/// The least and greatest heights of `points` along `axis`.
pub(super) fn heights(points: impl Iterator<Item = Vector>, axis: Vector) -> [f64; 2] {
    points.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], point| {
        let height = point.dot(axis);
        [height.smaller(low), height.larger(high)]
    })
}

/// The mean of some points, or the origin if there are none.
#[derive(Clone, Copy, Default)]
pub(super) struct Mean {
    pub(super) sum: Vector,
    pub(super) count: f64,
}

impl Mean {
    pub(super) fn add(&mut self, point: Vector) {
        *self = Mean { sum: self.sum + point, count: self.count + 1.0 };
    }
}
