//! The first half of the ray-triangle test of Woop, Benthin and Wald (2013), in `f32` lanes.
//!
//! Space is moved and sheared so that the ray is the z axis. A vertex lands on the same bits in
//! every triangle that uses it, so a closed surface stays closed, and what remains is to ask whether
//! a flat triangle holds the origin. Lanes answer "certainly not" or "perhaps"; `exact_test` decides
//! the rest.

use crate::axes::{Axes, Xyz};
use crate::{Backend, Block, Mask, Real, Vec3};

/// A ray prepared for the triangle test.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shear {
    origin: [f32; 4],
    /// The direction over its longest component.
    slope: [f32; 4],
    /// An entry of `TURNS`.
    turn: Bytes,
    /// The direction's longest component.
    pub(crate) along: f32,
}

/// Aligned, so that it is copied in one piece.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(8))]
struct Bytes([u8; 8]);

/// For each set of axes on which a direction is longest: the axes that serve as x, y and z, which are
/// a rotation with the first of the set last; then the offsets in bytes of their rows in a block.
const TURNS: [Bytes; 8] = {
    const ROWS: u8 = size_of::<[[f32; Block::LANES]; 3]>() as u8;
    let mut table = [Bytes([0; 8]); 8];
    let mut set = 1;
    while set < 8 {
        let z = (set as u8).trailing_zeros() as u8;
        let (x, y) = ((z + 1) % 3, (z + 2) % 3);
        table[set] = Bytes([x, y, z, x * ROWS, y * ROWS, z * ROWS, 0, 0]);
        set += 1;
    }
    table
};

impl Shear {
    /// Prepares a ray whose direction is finite and not zero.
    #[cfg_attr(optimized, inline(always))]
    pub fn new(origin: [f32; 3], direction: [f32; 3]) -> Shear {
        let direction = Xyz::of(direction);
        let longest = direction.abs().equal(direction.abs().greatest());
        let turn = TURNS[longest.bits() as usize % 8];
        let along = direction.to_array()[longest.bits().trailing_zeros() as usize % 4];
        let slope = (direction / direction.constant(along)).to_array();
        Shear { origin: Xyz::of(origin).to_array(), slope, turn, along }
    }

    /// The value for the axis that serves as `role`: x, y or z.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn pick<const N: usize>(&self, by_axis: &[f32; N], role: usize) -> f32 {
        const { assert!(N >= 3) };
        // SAFETY: `turn` is private, and its first three entries are below 3.
        unsafe { *by_axis.get_unchecked(usize::from(self.turn.0[role])) }
    }

    /// The block's rows for the ray's x, y and z.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn rows<'a>(&self, block: &'a Block) -> [&'a [[f32; Block::LANES]; 3]; 3] {
        // SAFETY: `turn` is private, and its next three entries are each the offset of an axis's rows.
        let rows = |role: usize| unsafe {
            &*(&raw const block.rows).byte_add(self.turn.0[3 + role].into()).cast()
        };
        [rows(0), rows(1), rows(2)]
    }

    /// Takes a vertex, its axes already permuted, to where the ray is the z axis.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn project<T: Real>(&self, x: T, y: T, z: T) -> Vec3<T> {
        let Shear { origin, slope, .. } = self;
        project(
            [x, y, z],
            [
                z.constant(self.pick(origin, 0)),
                z.constant(self.pick(origin, 1)),
                z.constant(self.pick(origin, 2)),
            ],
            [z.constant(self.pick(slope, 0)), z.constant(self.pick(slope, 1))],
        )
    }

    /// The edge values of the triangles from lane `first` on.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn edge_values<B: Backend>(
        &self,
        backend: B,
        block: &Block,
        first: usize,
    ) -> [B::Lanes; 3] {
        let a = self.project_corner(backend, block, 0, first);
        let b = self.project_corner(backend, block, 1, first);
        let c = self.project_corner(backend, block, 2, first);
        [edge_value(b, c), edge_value(c, a), edge_value(a, b)]
    }

    #[cfg_attr(for_speed, inline(always))]
    fn project_corner<B: Backend>(
        &self,
        backend: B,
        block: &Block,
        corner: usize,
        first: usize,
    ) -> Vec3<B::Lanes> {
        let [x, y, z] = self.rows(block);
        self.project(
            backend.load(&x[corner], first),
            backend.load(&y[corner], first),
            backend.load(&z[corner], first),
        )
    }
}

/// Whether a triangle with these edge values is missed.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn is_missed([u, v, w]: [f32; 3]) -> bool {
    (u < 0.0 || v < 0.0 || w < 0.0) && (u > 0.0 || v > 0.0 || w > 0.0)
}

/// Takes a vertex to where a ray is the z axis. The axes of all three are already permuted.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn project<T: Real>([x, y, z]: [T; 3], origin: [T; 3], slope: [T; 2]) -> Vec3<T> {
    let depth = z - origin[2];
    Vec3::new(x - origin[0] - slope[0] * depth, y - origin[1] - slope[1] * depth, depth)
}

/// Where one of three edge values is negative and another positive.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn mixed_signs<T: Real>([u, v, w]: [T; 3]) -> T::Mask {
    let zero = u.constant(0.0);
    u.smaller(v).smaller(w).less(zero) & zero.less(u.larger(v).larger(w))
}

/// Positive if the ray passes to the left of the edge from `p` to `q`. The ray misses a triangle
/// exactly when one of its edges gives a positive value and another a negative one.
///
/// Rounding keeps the two products in order, so it can turn the value to zero but never to the wrong
/// sign. A fused multiply would break that. On `f32` inputs widened to `f64`, the sign is exact.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn edge_value<T: Real>(p: Vec3<T>, q: Vec3<T>) -> T {
    p.x * q.y - p.y * q.x
}
