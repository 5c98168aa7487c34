//! A ray prepared for the slab test against a node's boxes.
//!
//! The test must pass every box that holds a triangle the ray test would accept. With u = 2⁻²⁴ and
//! D the largest coordinate of the triangle plus that of the ray's origin, the point of an accepted
//! hit lies within 7 u D of the triangle, and the slab test itself errs by at most 5 u D. So boxes
//! are padded by 16 u of their own coordinates when built, and by 16 u of the origin's here. That
//! margin is what lets each backend round the test in its own way.

use crate::axes::{Axes, Xyz};
use crate::{Mask, Node, Real};

/// How far boxes and queries are grown, as a fraction of their own largest coordinate.
pub const PADDING: f32 = 1.0 / (1 << 20) as f32;

/// The greatest magnitude of an origin's coordinates.
pub(crate) const MAX_ORIGIN: f32 = (1u128 << 64) as f32;

/// A flatter slope is steepened to this, which bends the ray by far less than the padding.
pub(crate) const STEEPEST_INVERSE: f32 = (1u64 << 32) as f32;

/// The padding for a box or query whose largest coordinate has this magnitude.
#[cfg_attr(optimized, inline(always))]
pub fn padding<T: Real>(magnitude: T) -> T {
    // The second term covers underflow, where rounding errors stop being relative.
    magnitude * magnitude.constant(PADDING) + magnitude.constant(f32::MIN_POSITIVE)
}

/// [`Slabs::distance`], where the direction's longest component has the magnitude `scale`.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn distance<T: Real>(t: T, scale: T) -> T {
    // A `t` that underflowed may stand for anything up to the least normal number.
    ((t + t.constant(f32::MIN_POSITIVE)) * scale).smaller(t.constant(f32::MAX))
}

/// Whether the direction is finite and the origin is within 2⁶⁴, so that no test overflows.
#[cfg_attr(optimized, inline(always))]
pub fn is_in_range(origin: [f32; 3], direction: [f32; 3]) -> bool {
    let (origin, direction) = (Xyz::of(origin).abs(), Xyz::of(direction).abs());
    let near = origin.less_equal(origin.constant(MAX_ORIGIN));
    !(!(near & direction.less_equal(direction.constant(f32::MAX)))).any()
}

/// Whether a finite direction is not zero.
#[cfg_attr(optimized, inline(always))]
pub fn has_direction(direction: [f32; 3]) -> bool {
    Xyz::of(direction).abs().greatest().to_array()[0] > 0.0
}

/// A ray, optionally fattened into a box, ready to be tested against nodes.
///
/// Distances are measured along the direction's longest axis rather than in `t`, so that no
/// direction is too long or too short to invert. [`Slabs::distance`] converts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slabs {
    /// The distance to a plane at p is `p * inverse + offset`.
    pub(crate) inverse: [f32; 4],
    pub(crate) near_offset: [f32; 4],
    pub(crate) far_offset: [f32; 4],
    /// An entry of `ROWS`.
    rows: [u8; 8],
    /// The distance at which the ray starts; never negative.
    pub(crate) start: f32,
    scale: f32,
}

/// For the signs of a direction: on each axis, the row of planes that is met first and then the other.
/// Each is four times its row's number, so that an address can scale it by the width of the node.
const ROWS: [[u8; 8]; 8] = {
    let mut table = [[0; 8]; 8];
    let mut i = 0;
    while i < 8 * 6 {
        let (signs, row) = (i / 6, i % 6);
        table[signs][row] = 4 * (row ^ (signs >> (row / 2) & 1)) as u8;
        i += 1;
    }
    table
};

impl Slabs {
    /// The ray from `origin + t_min * direction` on, where `t_min` and `reach` are not negative. Every box counts
    /// as grown by `reach` on each side.
    ///
    /// A zero direction finds the boxes that hold the origin.
    #[cfg_attr(for_speed, inline(always))]
    pub fn new(origin: [f32; 3], direction: [f32; 3], t_min: f32, reach: [f32; 3]) -> Slabs {
        /// The inverse and the two offsets, on one axis or on all.
        #[cfg_attr(optimized, inline(always))]
        fn planes<T: Real>(
            [origin, direction, reach, scale]: [T; 4],
            signed_as: impl Fn(T, T) -> T,
        ) -> [T; 3] {
            let inverse = (scale / direction.abs()).smaller(scale.constant(STEEPEST_INVERSE));
            let (inverse, grow) = (signed_as(inverse, direction), signed_as(reach, direction));
            [inverse, (-origin - grow) * inverse, (grow - origin) * inverse]
        }

        if cfg!(microcontroller) {
            let (mut scale, mut magnitude, mut signs) = (0.0, 0.0, 0);
            for axis in 0..3 {
                scale = direction[axis].abs().larger(scale);
                magnitude = (origin[axis].abs() + reach[axis]).larger(magnitude);
                signs |= usize::from(direction[axis].is_sign_negative()) << axis;
            }
            let (rows, start, unset) =
                (ROWS[signs % 8], t_min * scale, [scale, scale, scale, scale]);
            let mut slabs =
                Slabs { inverse: unset, near_offset: unset, far_offset: unset, rows, start, scale };
            for axis in 0..3 {
                let given =
                    [origin[axis], direction[axis], reach[axis] + padding(magnitude), scale];
                [slabs.inverse[axis], slabs.near_offset[axis], slabs.far_offset[axis]] =
                    planes(given, f32::copysign);
            }
            return slabs;
        }
        let (origin, direction, reach) = (Xyz::of(origin), Xyz::of(direction), Xyz::of(reach));
        let scale = direction.abs().greatest();
        let reach = reach + padding((origin.abs() + reach).greatest());
        let [inverse, near, far] = planes(
            [origin, direction, reach, scale],
            #[cfg_attr(optimized, inline(always))]
            |value, sign| value.signed_as(sign),
        );
        let [scale, ..] = scale.to_array();
        Slabs {
            inverse: inverse.to_array(),
            near_offset: near.to_array(),
            far_offset: far.to_array(),
            rows: ROWS[direction.signs() as usize % 8],
            start: t_min * scale,
            scale,
        }
    }

    /// The distance to pass to the box test for a search that ends at `t`: finite, and negative if
    /// `t` is well below zero.
    #[cfg_attr(for_speed, inline(always))]
    pub fn distance(&self, t: f32) -> f32 {
        distance(t, self.scale)
    }

    /// The node's rows of planes on one axis: the one that the ray meets first, then the other.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn rows<'a, const W: usize>(
        &self,
        node: &'a Node<W>,
        axis: usize,
    ) -> (&'a [f32; W], &'a [f32; W]) {
        (self.row(node, 2 * axis), self.row(node, 2 * axis + 1))
    }

    #[cfg_attr(optimized, inline(always))]
    fn row<'a, const W: usize>(&self, node: &'a Node<W>, which: usize) -> &'a [f32; W] {
        // SAFETY: `rows` is private and holds multiples of 4 below 24, so the offset is that of
        // one of the six rows, each of which has 4 W bytes.
        unsafe { &*(&raw const node.planes).byte_add(usize::from(self.rows[which]) * W).cast() }
    }
}
