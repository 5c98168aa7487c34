//! Eight triangles in lanes: a leaf of the fast layout, and the input of every triangle kernel.

use crate::{Backend, Vec3};
use bytemuck::{Pod, Zeroable};

/// Up to eight triangles with the caller's ids. Queries ignore what unused lanes hold.
///
/// The vertices are the caller's own bits. Stored edge vectors would round a shared vertex
/// differently in each triangle, and rays would slip between them.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[cfg_attr(not(microcontroller), repr(align(64)))]
pub struct Block {
    /// Coordinates by axis, corner and lane, so that permuting axes is only a choice of rows.
    pub rows: [[[f32; Block::LANES]; 3]; 3],
    /// The caller's index of each triangle.
    pub ids: [u32; Block::LANES],
}
const _: () = assert!(size_of::<Block>() == 320, "five cache lines");

impl Block {
    /// How many triangles fit.
    pub const LANES: usize = 8;

    /// All zeros.
    pub const ZERO: Block = Block { rows: [[[0.0; Self::LANES]; 3]; 3], ids: [0; Self::LANES] };

    /// The corners of the triangle in `lane`.
    #[cfg_attr(for_speed, inline(always))]
    pub fn triangle(&self, lane: usize) -> [[f32; 3]; 3] {
        let ([x, y, z], i) = (&self.rows, lane % Self::LANES);
        [[x[0][i], y[0][i], z[0][i]], [x[1][i], y[1][i], z[1][i]], [x[2][i], y[2][i], z[2][i]]]
    }

    /// Puts a triangle in `lane`.
    #[cfg_attr(optimized, inline(always))]
    pub fn set(&mut self, lane: usize, id: u32, corners: [[f32; 3]; 3]) {
        for (axis, rows) in self.rows.iter_mut().enumerate() {
            rows[0][lane] = corners[0][axis];
            rows[1][lane] = corners[1][axis];
            rows[2][lane] = corners[2][axis];
        }
        self.ids[lane] = id;
    }

    /// One corner of as many triangles as the backend has lanes, from lane `first` on.
    #[cfg_attr(optimized, inline(always))]
    pub fn corner<B: Backend>(&self, backend: B, corner: usize, first: usize) -> Vec3<B::Lanes> {
        let [x, y, z] = &self.rows;
        Vec3::new(
            backend.load(&x[corner], first),
            backend.load(&y[corner], first),
            backend.load(&z[corner], first),
        )
    }
}
