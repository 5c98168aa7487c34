//! A triangle as a mesh or a height field gives it back.

use hitscan_kernels::Block;

/// One of the triangles of a mesh or a height field.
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
    pub(crate) fn of(block: &Block, lane: usize) -> Triangle {
        Triangle { primitive: block.ids[lane], corners: block.triangle(lane) }
    }
}
