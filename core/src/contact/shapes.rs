//! The shapes that queries have, in the precision of the exact tests.

use super::vector::Vector;

/// The points within `radius` of the segment `center` ± `half_axis`.
///
/// Without `CAPSULE` the axis is zero, and a program that has only spheres holds no code for it.
#[derive(Clone, Copy, Debug)]
pub struct Round<const CAPSULE: bool> {
    pub(crate) center: Vector,
    pub(crate) half_axis: Vector,
    pub(crate) radius: f64,
}

/// A centre that moves in a straight line, carrying a capsule's axis or nothing.
#[derive(Clone, Copy, Debug)]
pub struct Path<const CAPSULE: bool> {
    pub(crate) start: Vector,
    /// A frame whose last axis is the direction of travel.
    pub(crate) axes: [Vector; 3],
    /// Zero for a sphere.
    pub(crate) half_axis: Vector,
}

/// A solid box.
///
/// Bit i of a vertex's number is set on the high side of axis i. Edge 4 i + j runs along axis i,
/// and the two bits of j give its side on the next two axes in turn.
#[derive(Clone, Copy, Debug)]
pub struct Cuboid {
    pub(crate) center: Vector,
    /// Unit vectors at right angles, to the precision of `f64`.
    pub(crate) axes: [Vector; 3],
    pub(crate) half_size: Vector,
}
