//! The point of an edge that a sphere or capsule reaches first, for lanes and for `f64` alike.
//!
//! How far a point is from a sphere, and how far a sphere must travel to touch it, are both convex
//! in the point. So the best point of an edge is the best point of its line, clamped to the ends,
//! and corners need no test of their own. A capsule against an edge is a sphere against the
//! parallelogram that the edge sweeps along the capsule's axis.

use super::Fuse;
use crate::Vec3;

/// A convex measure of how soon a sphere at the origin reaches a point.
pub trait Gauge<T: Fuse>: Copy {
    /// The λ at which `start + λ * edge` is least. It may be infinite, or NaN if any will do.
    fn on_line(self, start: Vec3<T>, edge: Vec3<T>) -> T;

    /// The μ at which `start + λ * edge + μ * axis` is least over all λ, likewise.
    fn on_plane(self, start: Vec3<T>, edge: Vec3<T>, axis: Vec3<T>) -> T;

    /// How far along a segment its best point is, from 0 to 1, and that point.
    #[cfg_attr(optimized, inline(always))]
    fn on_segment(self, start: Vec3<T>, edge: Vec3<T>) -> (T, Vec3<T>) {
        let along = clamp(self.on_line(start, edge));
        (along, start.advanced(edge, along))
    }

    /// How far along the edge its best point is, from 0 to 1, and where that point is relative to
    /// the centre of the sphere, or to the point of the capsule's axis that goes with it.
    #[cfg_attr(optimized, inline(always))]
    fn on_edge<const CAPSULE: bool>(
        self,
        start: Vec3<T>,
        edge: Vec3<T>,
        half_axis: Vec3<T>,
    ) -> (T, Vec3<T>) {
        if !CAPSULE {
            return self.on_segment(start, edge);
        }
        // If the best point of the strip 0 ≤ μ ≤ 1 is past an end of the edge, then by convexity
        // that of the parallelogram is at that end.
        let (start, axis) = (start - half_axis, half_axis + half_axis);
        let across = clamp(self.on_plane(start, edge, axis));
        let along = clamp(self.on_line(start.advanced(axis, across), edge));
        (along, self.on_segment(start.advanced(edge, along), axis).1)
    }
}

/// Into 0 to 1, with 0 for a NaN.
#[cfg_attr(for_speed, inline(always))]
#[cfg_attr(microcontroller, inline(never))]
fn clamp<T: Fuse>(value: T) -> T {
    value.larger(value.constant(0.0)).smaller(value.constant(1.0))
}

/// Distance from the origin.
#[derive(Clone, Copy, Debug)]
pub struct Around;

impl<T: Fuse> Gauge<T> for Around {
    #[cfg_attr(optimized, inline(always))]
    fn on_line(self, start: Vec3<T>, edge: Vec3<T>) -> T {
        -start.fused_dot(edge) / edge.fused_dot(edge)
    }

    #[cfg_attr(optimized, inline(always))]
    fn on_plane(self, start: Vec3<T>, edge: Vec3<T>, axis: Vec3<T>) -> T {
        let normal = edge.fused_cross(axis);
        start.fused_cross(edge).fused_dot(normal) / normal.fused_dot(normal)
    }
}

/// How far a sphere travels along z before it touches a point. Among points that it never touches,
/// those nearer to its path are less.
#[derive(Clone, Copy, Debug)]
pub struct Ahead<T> {
    /// The sphere's.
    pub radius: T,
    /// An edge closer to the path's direction than the root of this angle counts as tilted by it.
    pub least_tilt_squared: f32,
}

impl<T: Fuse> Ahead<T> {
    /// The square of how far ahead of its centre the sphere's surface passes through `point`.
    /// Negative if it never does.
    #[cfg_attr(for_speed, inline(always))]
    pub fn lead_squared(self, point: Vec3<T>) -> T {
        self.radius.fused(self.radius, -point.flat_dot(point))
    }
}

impl<T: Fuse> Gauge<T> for Ahead<T> {
    #[cfg_attr(optimized, inline(always))]
    fn on_line(self, start: Vec3<T>, edge: Vec3<T>) -> T {
        let (any, rise) = (edge.z, edge.z * edge.z);
        let least =
            rise.fused(any.constant(self.least_tilt_squared), any.constant(f32::MIN_POSITIVE));
        let flat = edge.flat_dot(edge).larger(least);
        let inverse = any.constant(1.0) / flat;
        // The plane through the edge and along the path cuts a circle from the sphere, and the
        // edge touches that circle where it is a tangent.
        let aside = start.flat_cross(edge);
        let circle_squared = self.radius.fused(self.radius, -(aside * inverse * aside));
        let tangent =
            (circle_squared.larger(any.constant(0.0)) * (flat / (flat + rise))).square_root();
        edge.z.fused(tangent, start.flat_dot(edge)) * -inverse
    }

    #[cfg_attr(optimized, inline(always))]
    fn on_plane(self, start: Vec3<T>, edge: Vec3<T>, axis: Vec3<T>) -> T {
        // The sphere touches the plane one radius along the normal that points its way.
        let normal = edge.fused_cross(axis);
        let touch = self.radius * edge.flat_cross(normal) / normal.fused_dot(normal).square_root();
        let aside = start.flat_cross(edge);
        (touch + T::select(normal.z.less(aside.constant(0.0)), -aside, aside)) / normal.z.abs()
    }
}
