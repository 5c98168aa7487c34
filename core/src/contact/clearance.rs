//! Bounds on a triangle's exact tests, from one separating plane.
//!
//! The triangles around the edge or vertex of a contact all tie with it. The contact's normal separates
//! each of them from the shape, which shows that they are no closer for a fraction of a test's cost.

use super::polygon::Polygon;
use super::shapes::{Path, Round};
use super::vector::{THINNEST, TOUCHING, Vector};
use hitscan_kernels::Real;

impl Polygon<[Vector; 3]> {
    /// No more than the distance of its [`separation`](Self::separation), for any `normal`.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn least_distance<const CAPSULE: bool>(
        &self,
        shape: &Round<CAPSULE>,
        normal: Vector,
    ) -> f64 {
        self.clearance(shape, normal, 0.0) / length_or_more(normal)
    }

    /// No more than the distance of its [`first_touch`](Self::first_touch), for any `normal` of about
    /// unit length.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn least_travel<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        normal: Vector,
    ) -> f64 {
        let closing = (-path.direction().dot(normal)).larger(0.0) + 4.0 * f64::EPSILON;
        self.clearance(&path.at_start(radius), normal, THINNEST) / closing
    }

    /// The gap along `normal`, times its length, less all that an exact test may be out by. The radius
    /// counts as at least `thinnest` of the size of the test.
    #[cfg_attr(optimized, inline(always))]
    fn clearance<const CAPSULE: bool>(
        &self,
        shape: &Round<CAPSULE>,
        normal: Vector,
        thinnest: f64,
    ) -> f64 {
        let [a, b, c] = self.0;
        let (size, span) = (self.reach_from(&shape.center) + shape.size(), self.reach_from(&a));
        // At least a half. The narrower a triangle, the rougher its own normal and its corners' places.
        let narrowness = span * span / (b - a).cross(c - a).largest_magnitude();
        let radius = shape.radius.larger(size * thinnest) + size * narrowness * (4.0 * TOUCHING);
        let height = |corner: Vector| (shape.center - corner).dot(normal);
        let lean = if CAPSULE { shape.half_axis.dot(normal).abs() } else { 0.0 };
        let lowest = height(a).smaller(height(b)).smaller(height(c));
        (lowest - lean - radius * length_or_more(normal)).larger(0.0)
    }
}

/// The length of a vector that is nearly a unit one, and more than that of any other.
#[cfg_attr(optimized, inline(always))]
fn length_or_more(vector: Vector) -> f64 {
    0.5 + 0.5 * vector.length_squared()
}
