//! What a mesh's layout must provide, so that each query is written once for all of them.

use super::build::read::Reader;
use super::build::sorted::Sorted;
use super::error::BuildError;
use super::source::TriangleSource;
use crate::geometry::Aabb;
use crate::memory::Line;
use crate::tree::{self, Stats, TreeError};
use crate::triangles::Leaves;
use bytemuck::{Pod, Zeroable};
use core::borrow::Borrow;
use core::fmt::Debug;
use hitscan_kernels::{Backend, Block, Node};

/// What a mesh's lines do not say about themselves. All zeros is an empty mesh.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    /// Around every corner, not padded. All zeros if there are no triangles.
    pub(crate) bounds: Aabb,
    pub(crate) triangles: u32,
    pub(crate) nodes: u32,
    /// How many there are of whatever follows the nodes: blocks, or vertices.
    pub(crate) elements: u32,
}

impl Header {
    pub(crate) const EMPTY: Header = Header {
        bounds: Aabb { min: [0.0; 3], max: [0.0; 3] },
        triangles: 0,
        nodes: 0,
        elements: 0,
    };

    /// Fits the mesh's box and its tree's to leaves that have moved.
    pub(super) fn refit<const W: usize>(
        &mut self,
        nodes: &mut [Node<W>],
        leaf_bounds: &mut dyn FnMut(u32) -> Aabb,
    ) {
        let mut whole = Aabb::EMPTY;
        tree::refit(nodes, |leaf| {
            let bounds = leaf_bounds(leaf);
            whole = whole.union(bounds);
            bounds.padded()
        });
        if self.triangles > 0 {
            self.bounds = whole;
        }
    }
}

/// How a [`Layout`](super::Layout) stores its tree and triangles.
pub trait LayoutImpl: Leaves {
    /// A `Node<4>` or a `Node<8>`.
    type Node: Sync + 'static;
    /// Triangles in lanes: borrowed, or gathered for the occasion.
    type Loaded<'a>: Borrow<Block>;

    /// What baked files and the command call it: at most eight bytes.
    const NAME: &'static str;

    /// The most triangles in a leaf.
    const MAX_LEAF: usize;

    /// How many lines of scratch a build needs.
    fn scratch_lines(triangles: usize) -> usize;

    /// How many lines a mesh takes.
    fn lines(header: &Header) -> usize;

    /// Collapses a binary tree, and counts the nodes and elements that it will take.
    fn measure(
        sorted: &mut Sorted<'_>,
        source: &dyn TriangleSource,
    ) -> Result<(usize, usize), BuildError>;

    /// Writes a measured tree.
    fn write(
        sorted: &Sorted<'_>,
        source: &dyn Reader,
        header: &Header,
        lines: &mut [Line],
    ) -> Result<(), BuildError>;

    /// Gives a written mesh the corners of `source`, whose triangles have been checked, and boxes to
    /// fit. After an error the mesh is still valid.
    fn refit(
        source: &impl TriangleSource,
        header: &mut Header,
        lines: &mut [Line],
    ) -> Result<(), BuildError>;

    /// Reads lines that are as many as the header needs.
    fn data<'a>(header: &Header, lines: &'a [Line]) -> Self::Data<'a>;

    /// Checks the tree. `leaf_bounds` is given each leaf that is in its place, with the id that none
    /// of its triangles may be below.
    fn validate(
        data: Self::Data<'_>,
        leaf_bounds: impl FnMut(u32, u32) -> Option<Aabb>,
    ) -> Result<usize, TreeError>;

    /// How many triangles a leaf stores, with those that only fill its block.
    fn stored_len(leaf: u32) -> usize {
        Self::leaf_len(leaf)
    }

    /// The tree, root first.
    fn nodes<'a>(data: &Self::Data<'a>) -> &'a [Self::Node];

    /// The value of every leaf that is a child of one of these nodes.
    fn leaves(nodes: &[Self::Node]) -> impl Iterator<Item = u32>;

    /// Up to eight of a leaf's triangles, from the one at `first` on. Unused lanes repeat a used one.
    fn load<'a>(data: &Self::Data<'a>, leaf: u32, first: usize) -> Self::Loaded<'a>;

    /// The nodes and the blocks, if it is the fast layout.
    fn wide<'a>(_data: Self::Data<'a>) -> Option<(&'a [Node<8>], &'a [Block])> {
        None
    }
}

/// A slot's spare word is a lower bound on the ids under it, so a child's is at least its parent's.
#[cfg_attr(optimized, inline(always))]
pub(super) fn is_least_id(parent: u32, child: u32) -> bool {
    parent <= child
}

/// Shows `test` the triangles that hang from `nodes`, a block at a time, and how many each block has.
#[cfg_attr(optimized, inline(always))]
pub(super) fn for_each_block<L: LayoutImpl, B: Backend>(
    backend: B,
    (data, nodes): (&L::Data<'_>, &[L::Node]),
    stats: Stats,
    mut test: impl FnMut(&Block, usize),
) {
    let mut room = Block::ZERO;
    for leaf in L::leaves(nodes) {
        let len = L::leaf_len(leaf);
        stats.primitives(len);
        for first in (0..len.div_ceil(Block::LANES)).map(|run| run * Block::LANES) {
            test(L::gather(data, backend, leaf, first, &mut room), Block::LANES.min(len - first));
        }
    }
}
