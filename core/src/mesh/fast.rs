//! The fast layout: 8-wide nodes of 256 bytes, then one block of 320 bytes for each leaf.
//!
//! A leaf's value is its block's index times 8, plus its number of triangles less one.

use super::build::{MIN_LEAF, Reader, Sorted};
use super::layout::{Arrangement, Header, Layout};
use super::source::checked_corners;
use super::{BuildError, Triangle, TriangleSource};
use crate::memory::{lines_for, take, take_mut};
use crate::query::Tally;
use crate::tree::{self, Leaves};
use crate::{Aabb, Line, TreeError};
use hitscan_kernels::{Backend, Block, Node};

/// The default layout: about 50 bytes a triangle, and never more than 144 beyond the first few.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fast;

impl Fast {
    /// How many [`Line`]s of storage hold any mesh of this many triangles. Real meshes need about
    /// a third of that, and a build that is given too few says how many it needs.
    pub const fn storage_for(triangles: usize) -> usize {
        // Every node has two children or more, so there are no more nodes than leaves.
        let leaves = triangles.div_ceil(MIN_LEAF);
        lines_for::<Node<8>>(leaves).saturating_add(lines_for::<Block>(leaves))
    }

    /// How many [`Line`]s of scratch a build of this many triangles needs.
    pub const fn scratch_for(triangles: usize) -> usize {
        Sorted::lines_for(triangles)
    }
}

/// A fast mesh's lines.
#[derive(Clone, Copy, Debug)]
pub struct Data<'a> {
    nodes: &'a [Node<8>],
    blocks: &'a [Block],
}

impl Layout for Fast {}

impl Arrangement for Fast {
    type Data<'a> = Data<'a>;
    type Loaded<'a> = &'a Block;

    const NAME: &'static str = "fast";
    const MAX_LEAF: usize = Block::LANES;
    const ORDERS_SLOTS: bool = true;

    fn scratch_lines(triangles: usize) -> usize {
        Fast::scratch_for(triangles)
    }

    #[inline]
    fn lines(header: &Header) -> usize {
        lines_for::<Node<8>>(header.nodes as usize)
            .saturating_add(lines_for::<Block>(header.elements as usize))
    }

    fn measure(
        sorted: &mut Sorted<'_>,
        _: &dyn TriangleSource,
    ) -> Result<(usize, usize), BuildError> {
        tree::collapse::<8>(sorted.forks, &sorted.root, sorted.crew);
        Ok(tree::count_nodes::<8>(sorted.forks, &sorted.root))
    }

    fn write(
        sorted: &Sorted<'_>,
        source: &dyn Reader,
        header: &Header,
        mut lines: &mut [Line],
    ) -> Result<(), BuildError> {
        let nodes = take_mut::<Node<8>>(&mut lines, header.nodes as usize);
        let blocks = take_mut::<Block>(&mut lines, header.elements as usize);
        let mut written = 0;
        tree::flatten(sorted.forks, &sorted.root, nodes, Self::ORDERS_SLOTS, &mut |leaf| {
            let ids = sorted.ids_of(leaf);
            for (lane, id) in blocks[written].ids.iter_mut().enumerate() {
                *id = ids[lane.min(ids.len() - 1)];
            }
            let value = (written * Block::LANES + ids.len() - 1) as u32;
            let least = blocks[written].ids.into_iter().fold(u32::MAX, u32::min);
            written += 1;
            (value, leaf.bounds.padded(), least)
        });
        let pieces = blocks.chunks_mut(sorted.crew.piece(written));
        sorted.crew.reduce(pieces, |piece| source.read_blocks(piece), Result::and).unwrap_or(Ok(()))
    }

    fn refit(
        source: &impl TriangleSource,
        header: &mut Header,
        mut lines: &mut [Line],
    ) -> Result<(), BuildError> {
        let nodes = take_mut::<Node<8>>(&mut lines, header.nodes as usize);
        let blocks = take_mut::<Block>(&mut lines, header.elements as usize);
        let (mut whole, mut outcome) = (Aabb::EMPTY, Ok(()));
        tree::refit(nodes, |leaf| {
            let (block, len) = (&mut blocks[leaf as usize / Block::LANES], Fast::leaf_len(leaf));
            let (mut bounds, mut corners) = (Aabb::EMPTY, [[0.0; 3]; 3]);
            for lane in 0..Block::LANES {
                if lane < len {
                    corners =
                        checked_corners(source, block.ids[lane] as usize).unwrap_or_else(|error| {
                            outcome = Err(error);
                            block.triangle(lane)
                        });
                    bounds = bounds.union(Aabb::around(corners));
                }
                block.set(lane, block.ids[lane.min(len - 1)], corners);
            }
            whole = whole.union(bounds);
            bounds.padded()
        });
        if header.triangles > 0 {
            header.bounds = whole;
        }
        outcome
    }

    #[inline]
    fn data<'a>(header: &Header, mut lines: &'a [Line]) -> Data<'a> {
        let nodes = take(&mut lines, header.nodes as usize);
        Data { nodes, blocks: take(&mut lines, header.elements as usize) }
    }

    #[inline(always)]
    fn validate(
        data: Data<'_>,
        mut leaf_bounds: impl FnMut(u32) -> Option<Aabb>,
    ) -> Result<usize, TreeError> {
        let mut blocks = 0..data.blocks.len();
        let deepest = tree::validate(
            data.nodes,
            #[inline(always)]
            |leaf| {
                if blocks.next()? == leaf as usize / Block::LANES {
                    leaf_bounds(leaf)
                } else {
                    None
                }
            },
        )?;
        if blocks.is_empty() { Ok(deepest) } else { Err(TreeError::Totals) }
    }

    #[inline(always)]
    fn walk<B: Backend>(data: Data<'_>, backend: B, tally: impl Tally, query: &mut impl Leaves) {
        tree::walk(backend, data.nodes, tally, query);
    }

    #[inline(always)]
    fn walk_batch<B: Backend, Q: Leaves>(
        data: Data<'_>,
        backend: B,
        tally: impl Tally,
        queries: impl Iterator<Item = Q>,
    ) {
        tree::walk_batch(backend, data.nodes, tally, queries);
    }

    #[inline]
    fn wide_nodes<'a>(data: Self::Data<'a>) -> &'a [Node<8>] {
        data.nodes
    }

    fn leaves(data: Self::Data<'_>) -> impl Iterator<Item = u32> {
        tree::leaves(data.nodes)
    }

    #[inline(always)]
    fn leaf_len(leaf: u32) -> usize {
        leaf as usize % Block::LANES + 1
    }

    #[inline]
    fn triangle(data: &Data<'_>, leaf: u32, index: usize) -> Triangle {
        Triangle::of(Self::load(data, leaf, 0), index)
    }

    #[inline(always)]
    fn load<'a>(data: &Self::Data<'a>, leaf: u32, _: usize) -> Self::Loaded<'a> {
        &data.blocks[leaf as usize / Block::LANES]
    }

    #[inline(always)]
    fn gather<'a, B: Backend>(
        data: &'a Data<'_>,
        _: B,
        leaf: u32,
        first: usize,
        _: &'a mut Block,
    ) -> &'a Block {
        Self::load(data, leaf, first)
    }

    #[inline(always)]
    fn address(data: &Data<'_>, leaf: u32) -> *const u8 {
        data.blocks.as_ptr().wrapping_add(leaf as usize / Block::LANES).cast()
    }
}
