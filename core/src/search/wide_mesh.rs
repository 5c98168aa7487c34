//! A mesh of the fast layout, as plain slices that the walk of a pose or a scene can go on into.

use hitscan_kernels::{Block, Node};

/// The tree and the triangles of a mesh that has some.
#[derive(Clone, Copy, Debug, Default)]
pub struct WideMesh<'a> {
    pub(crate) nodes: &'a [Node<8>],
    pub(crate) blocks: &'a [Block],
    /// Each has a word for every triangle, or is empty.
    pub(crate) masks: &'a [u32],
    pub(crate) materials: &'a [u32],
}

impl<'a> WideMesh<'a> {
    /// A leaf's block, and how many triangles that has.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn leaf(&self, leaf: u32) -> (&'a Block, usize) {
        (&self.blocks[leaf as usize / Block::LANES], leaf as usize % Block::LANES + 1)
    }

    /// Where a leaf's block starts, for any value of `leaf`.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn address(&self, leaf: u32) -> *const u8 {
        self.blocks.as_ptr().wrapping_add(leaf as usize / Block::LANES).cast()
    }
}
