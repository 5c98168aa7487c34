//! Leaves as queries read them: eight triangles at a time.

use super::triangle::Triangle;
use crate::tree::Stats;
use core::fmt::Debug;
use hitscan_kernels::{Backend, Block};

/// How a structure gives the triangles of its leaves.
pub trait Leaves {
    /// What they are read from.
    type Data<'a>: Holes + Copy + Debug + Send + Sync;

    /// Whether the builder orders each node's slots for any-hit rays. That changes only their speed.
    const ORDERS_SLOTS: bool;

    /// How many triangles a leaf has.
    fn leaf_len(leaf: u32) -> usize;

    /// One of a leaf's triangles.
    fn triangle(data: &Self::Data<'_>, leaf: u32, index: usize) -> Triangle;

    /// Up to eight of a leaf's triangles, from the one at `first` on: in `room` unless they are stored
    /// as a block, and with any triangles in the unused lanes.
    fn gather<'a, B: Backend>(
        data: &'a Self::Data<'_>,
        backend: B,
        leaf: u32,
        first: usize,
        room: &'a mut Block,
    ) -> &'a Block;

    /// Gathers them one at a time, which takes the least code. Unused lanes repeat the last.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn gather_in_turn(data: &Self::Data<'_>, leaf: u32, first: usize, block: &mut Block) {
        for lane in 0..Block::LANES {
            let triangle = Self::triangle(data, leaf, (first + lane).min(Self::leaf_len(leaf) - 1));
            block.set(lane, triangle.primitive, triangle.corners);
        }
    }

    /// A leaf, if each is stored as one block with no holes.
    #[cfg_attr(optimized, inline(always))]
    fn stored_block<'a>(_data: &Self::Data<'a>, _leaf: u32) -> Option<&'a Block> {
        None
    }

    /// Where a leaf's data starts, for any value of `leaf`.
    fn address(data: &Self::Data<'_>, leaf: u32) -> *const u8;
}

/// Which lanes of each leaf hold a triangle.
pub trait Holes {
    /// A bit for each lane of `leaf`'s blocks, which is clear if it is to be ignored.
    #[cfg_attr(optimized, inline(always))]
    fn filled_lanes(&self, _leaf: u32) -> u32 {
        u32::MAX
    }
}

/// One test on its way through the leaves of one structure.
pub(crate) struct TriangleVisitor<'d, 'a, L: Leaves, T, const GENERAL: bool> {
    pub data: &'d L::Data<'a>,
    pub test: T,
}

/// Up to eight of a leaf's triangles, from the one at `first` on.
pub(crate) struct Run<'d, 'a, L: Leaves> {
    data: &'d L::Data<'a>,
    leaf: u32,
    first: usize,
}

impl<'d, 'a, L: Leaves> Run<'d, 'a, L> {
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
    /// picks a shape's candidates, which the caller reads again with [`triangle`](Self::triangle).
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    pub fn with_block<B: Backend, R>(
        &self,
        backend: B,
        test: impl FnOnce(&Block, usize) -> R,
    ) -> R {
        let mut room = Block::ZERO;
        test(L::gather(self.data, backend, self.leaf, self.first, &mut room), self.count())
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn count(&self) -> usize {
        (L::leaf_len(self.leaf) - self.first).min(Block::LANES)
    }

    /// Its leaf, and the place in that of its first triangle.
    #[cfg_attr(optimized, inline(always))]
    pub fn place(&self) -> (u32, usize) {
        (self.leaf, self.first)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn filled_lanes(&self) -> u32 {
        self.data.filled_lanes(self.leaf)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn triangle(&self, lane: usize) -> Triangle {
        L::triangle(self.data, self.leaf, self.first + lane)
    }
}
