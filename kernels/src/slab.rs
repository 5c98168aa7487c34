//! A ray prepared for the slab test against a node's boxes.
//!
//! The test must pass every box that holds a triangle the ray test would accept. With u = 2⁻²⁴ and
//! D the largest coordinate of the triangle plus that of the ray's origin, the point of an accepted
//! hit lies within 7 u D of the triangle, and the slab test itself errs by at most 5 u D. So boxes
//! are padded by 16 u of their own coordinates when built, and by 16 u of the origin's here. That
//! margin is what lets each backend round the test in its own way.

use crate::{Node, Real, Vec3};

/// How far boxes and queries are grown, as a fraction of their own largest coordinate.
pub const PADDING: f32 = 1.0 / (1 << 20) as f32;

/// The padding for a box or query whose largest coordinate has this magnitude.
#[inline(always)]
pub fn padding(magnitude: f32) -> f32 {
    // The second term covers underflow, where rounding errors stop being relative.
    magnitude * PADDING + f32::MIN_POSITIVE
}

/// A ray, optionally fattened into a box, ready to be tested against nodes.
///
/// Distances are measured along the direction's longest axis rather than in `t`, so that no
/// direction is too long or too short to invert. [`Slabs::distance`] converts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slabs {
    /// The distance to a plane at p is `p * inverse - offset`.
    pub(crate) inverse: [f32; 3],
    pub(crate) near_offset: [f32; 3],
    pub(crate) far_offset: [f32; 3],
    /// The distance at which the ray starts; never negative.
    pub(crate) start: f32,
    /// For each axis, 1 if the high plane is met first and otherwise 0.
    backwards: [u32; 3],
    scale: f32,
}

impl Slabs {
    /// The ray from `origin + t_min * direction` on, where `t_min` is not negative. Every box counts
    /// as grown by `reach` on each side.
    ///
    /// A zero direction finds the boxes that hold the origin.
    #[inline(always)]
    pub fn new(origin: [f32; 3], direction: [f32; 3], t_min: f32, reach: [f32; 3]) -> Slabs {
        /// A flatter slope is steepened to this, which bends the ray by far less than the padding.
        const STEEPEST_INVERSE: f32 = (1u64 << 32) as f32;

        let scale = Vec3::from(direction).largest_magnitude();
        let pad =
            padding(Vec3::from(origin).largest_magnitude() + Vec3::from(reach).largest_magnitude());
        let mut slabs = Slabs { start: t_min * scale, scale, ..Slabs::default() };
        for axis in 0..3 {
            let along = direction[axis];
            let inverse = (scale / along.abs()).smaller(STEEPEST_INVERSE).copysign(along);
            let grow = (reach[axis] + pad).copysign(along);
            slabs.inverse[axis] = inverse;
            slabs.near_offset[axis] = (origin[axis] + grow) * inverse;
            slabs.far_offset[axis] = (origin[axis] - grow) * inverse;
            slabs.backwards[axis] = along.to_bits() >> 31;
        }
        slabs
    }

    /// The distance to pass to the box test for a search that ends at `t`: finite, and negative if
    /// `t` is below zero.
    #[inline(always)]
    pub fn distance(&self, t: f32) -> f32 {
        if t < 0.0 {
            return -1.0;
        }
        // A `t` that underflowed may stand for anything up to the least normal number.
        ((t.smaller(f32::MAX) + f32::MIN_POSITIVE) * self.scale).smaller(f32::MAX)
    }

    /// The node's rows of planes on one axis: the one that the ray meets first, then the other.
    #[inline(always)]
    pub(crate) fn rows<'a, const W: usize>(
        &self,
        node: &'a Node<W>,
        axis: usize,
    ) -> (&'a [f32; W], &'a [f32; W]) {
        let (rows, near) = (&node.planes[axis], self.backwards[axis] as usize);
        // SAFETY: `backwards` is private and holds only 0 or 1.
        unsafe { (rows.get_unchecked(near), rows.get_unchecked(near ^ 1)) }
    }
}
