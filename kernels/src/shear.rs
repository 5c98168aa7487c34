//! The first half of the ray-triangle test of Woop, Benthin and Wald (2013), in `f32` lanes.
//!
//! Space is moved and sheared so that the ray is the z axis. A vertex lands on the same bits in
//! every triangle that uses it, so a closed surface stays closed, and what remains is to ask whether
//! a flat triangle holds the origin. Lanes answer "certainly not" or "perhaps"; `pierce` settles the
//! rest exactly.

use crate::{Backend, Block, Real, Vec3};

/// A ray prepared for the triangle test.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shear {
    /// The axes that serve as x, y and z: a rotation of 0, 1, 2 with the direction's longest last.
    axes: [u32; 3],
    origin: [f32; 3],
    slope: [f32; 2],
    /// The direction's longest component.
    pub(crate) along: f32,
}

impl Shear {
    /// Prepares a ray whose direction is finite and not zero.
    #[inline(always)]
    pub fn new(origin: [f32; 3], direction: [f32; 3]) -> Shear {
        const ROTATIONS: [[u32; 3]; 4] = [[1, 2, 0], [2, 0, 1], [0, 1, 2], [0, 1, 2]];

        let size = Vec3::from(direction).abs();
        let longest =
            usize::from(size.y > size.x) | usize::from(size.z > size.x.larger(size.y)) << 1;
        let mut shear = Shear { axes: ROTATIONS[longest], ..Shear::default() };
        let [&x, &y, &z] = shear.permute(&origin);
        shear.origin = [x, y, z];
        let [&x, &y, &z] = shear.permute(&direction);
        shear.slope = [x / z, y / z];
        shear.along = z;
        shear
    }

    #[inline(always)]
    fn permute<'a, T>(&self, by_axis: &'a [T; 3]) -> [&'a T; 3] {
        let [x, y, z] = self.axes;
        // SAFETY: `axes` is private and holds only 0, 1 and 2.
        unsafe {
            [
                by_axis.get_unchecked(x as usize),
                by_axis.get_unchecked(y as usize),
                by_axis.get_unchecked(z as usize),
            ]
        }
    }

    /// The block's rows for the ray's x, y and z.
    #[inline(always)]
    pub(crate) fn rows<'a>(&self, block: &'a Block) -> [&'a [[f32; Block::LANES]; 3]; 3] {
        self.permute(&block.rows)
    }

    /// Takes a vertex, its axes already permuted, to where the ray is the z axis.
    #[inline(always)]
    pub(crate) fn project<T: Real>(&self, x: T, y: T, z: T) -> Vec3<T> {
        let depth = z - z.constant(self.origin[2]);
        Vec3::new(
            x - z.constant(self.origin[0]) - z.constant(self.slope[0]) * depth,
            y - z.constant(self.origin[1]) - z.constant(self.slope[1]) * depth,
            depth,
        )
    }

    /// The edge values of the triangles from lane `first` on.
    #[inline(always)]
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

    #[inline(always)]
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

/// Positive if the ray passes to the left of the edge from `p` to `q`. The ray misses a triangle
/// exactly when one of its edges gives a positive value and another a negative one.
///
/// Rounding keeps the two products in order, so it can turn the value to zero but never to the wrong
/// sign. A fused multiply would break that. On `f32` inputs widened to `f64`, the sign is exact.
#[inline(always)]
pub(crate) fn edge_value<T: Real>(p: Vec3<T>, q: Vec3<T>) -> T {
    p.x * q.y - p.y * q.x
}
