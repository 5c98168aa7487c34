//! A triangle as a mesh gives it back.

use hitscan_kernels::Block;

/// One of a mesh's triangles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Triangle {
    /// The caller's own index.
    pub primitive: u32,
    /// The corners, in the caller's order.
    pub corners: [[f32; 3]; 3],
}

impl Triangle {
    #[inline]
    pub(super) fn of(block: &Block, lane: usize) -> Triangle {
        Triangle { primitive: block.ids[lane], corners: block.triangle(lane) }
    }
}
