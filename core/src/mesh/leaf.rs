//! A mesh's leaves as queries read them: eight triangles at a time.

use super::layout::LayoutImpl;
use super::triangle::Triangle;
use crate::tree::Stats;
use hitscan_kernels::{Backend, Block};

/// One test on its way through one mesh of layout `L`.
pub(super) struct MeshVisitor<'d, 'a, L: LayoutImpl, T, const GENERAL: bool> {
    pub data: &'d L::Data<'a>,
    pub test: T,
}

/// Up to eight of a leaf's triangles, from the one at `first` on.
pub(super) struct Run<'d, 'a, L: LayoutImpl> {
    data: &'d L::Data<'a>,
    leaf: u32,
    first: usize,
}

impl<'d, 'a, L: LayoutImpl> Run<'d, 'a, L> {
    /// Shows `test` each run of a leaf.
    #[cfg_attr(optimized, inline(always))]
    pub fn for_each(data: &'d L::Data<'a>, leaf: u32, stats: Stats, mut test: impl FnMut(&Self)) {
        let (len, mut first) = (L::leaf_len(leaf), 0);
        stats.primitives(len);
        while first < len {
            test(&Run { data, leaf, first });
            first += Block::LANES;
        }
    }

    /// Shows `test` the triangles as a block, and how many there are.
    ///
    /// A microcontroller lacks the stack for a gathered block under an exact test. There `test` only
    /// picks candidates, and the caller reads those again with [`triangle`](Self::triangle).
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    pub fn with_block<B: Backend, R>(
        &self,
        backend: B,
        test: impl FnOnce(&Block, usize) -> R,
    ) -> R {
        let (mut room, count) = (Block::ZERO, L::leaf_len(self.leaf) - self.first);
        test(
            L::gather(self.data, backend, self.leaf, self.first, &mut room),
            count.min(Block::LANES),
        )
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn triangle(&self, lane: usize) -> Triangle {
        L::triangle(self.data, self.leaf, self.first + lane)
    }
}

/// Shows `test` all of a mesh's triangles, a block at a time, and how many each block has.
#[cfg_attr(optimized, inline(always))]
pub(super) fn for_each_block<L: LayoutImpl, B: Backend>(
    backend: B,
    data: &L::Data<'_>,
    stats: Stats,
    mut test: impl FnMut(&Block, usize),
) {
    let mut room = Block::ZERO;
    for leaf in L::leaves(*data) {
        let len = L::leaf_len(leaf);
        stats.primitives(len);
        for first in (0..len.div_ceil(Block::LANES)).map(|run| run * Block::LANES) {
            test(L::gather(data, backend, leaf, first, &mut room), Block::LANES.min(len - first));
        }
    }
}
