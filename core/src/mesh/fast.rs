//! The fast layout: 8-wide nodes of 256 bytes, then one block of 320 bytes for each leaf.
//!
//! A leaf's value is its block's index times 8, plus its number of triangles less one.

use super::build::read::Reader;
use super::build::sorted::{MIN_LEAF, Sorted};
use super::error::BuildError;
use super::layout::{Header, LayoutImpl, is_least_id};
use super::source::TriangleSource;
use crate::geometry::Aabb;
use crate::memory::{Line, lines_for, take, take_mut};
use crate::tree::{self, Branch, TreeError};
use crate::triangles::{Holes, Leaves, Triangle};
use hitscan_kernels::{Backend, Block, Node, Real};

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

impl Holes for Data<'_> {}

impl LayoutImpl for Fast {
    type Node = Node<8>;
    type Loaded<'a> = &'a Block;

    const NAME: &'static str = "fast";
    const MAX_LEAF: usize = Block::LANES;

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
        tree::collapse::<8>(sorted.binary_nodes, &sorted.root, sorted.scheduler);
        Ok(tree::count_nodes::<8>(sorted.binary_nodes, &sorted.root, sorted.scheduler))
    }

    fn write(
        sorted: &Sorted<'_>,
        source: &dyn Reader,
        header: &Header,
        mut lines: &mut [Line],
    ) -> Result<(), BuildError> {
        let nodes = take_mut::<Node<8>>(&mut lines, header.nodes as usize);
        let blocks = take_mut::<Block>(&mut lines, header.elements as usize);
        let write_leaf = |leaf: &Branch, number: usize, block: &mut Block| {
            let ids = sorted.ids_of(leaf);
            for (lane, id) in block.ids.iter_mut().enumerate() {
                *id = ids[lane.min(ids.len() - 1)];
            }
            let value = (number * Block::LANES + ids.len() - 1) as u32;
            (value, leaf.bounds.padded(), block.ids.into_iter().fold(u32::MAX, u32::min))
        };
        let (binary, scheduler) = ((&*sorted.binary_nodes, &sorted.root), sorted.scheduler);
        tree::flatten_shared(binary, (nodes, blocks), Self::ORDERS_SLOTS, scheduler, write_leaf);
        let pieces = blocks.chunks_mut(scheduler.piece(blocks.len()));
        scheduler.reduce(pieces, |piece| source.read_blocks(piece), Result::and).unwrap_or(Ok(()))
    }

    fn refit(
        source: &impl TriangleSource,
        header: &mut Header,
        lines: &mut [Line],
    ) -> Result<(), BuildError> {
        refit(source, header, lines)
    }

    #[inline]
    fn data<'a>(header: &Header, mut lines: &'a [Line]) -> Data<'a> {
        let nodes = take(&mut lines, header.nodes as usize);
        Data { nodes, blocks: take(&mut lines, header.elements as usize) }
    }

    #[cfg_attr(optimized, inline(always))]
    fn validate(
        data: Data<'_>,
        mut leaf_bounds: impl FnMut(u32, u32) -> Option<Aabb>,
    ) -> Result<usize, TreeError> {
        let mut blocks = 0..data.blocks.len();
        let deepest = tree::validate(
            data.nodes,
            is_least_id,
            #[cfg_attr(optimized, inline(always))]
            |leaf, least_id| {
                if blocks.next()? == leaf as usize / Block::LANES {
                    leaf_bounds(leaf, least_id)
                } else {
                    None
                }
            },
        )?;
        if blocks.is_empty() { Ok(deepest) } else { Err(TreeError::Totals) }
    }

    #[inline]
    fn wide<'a>(data: Self::Data<'a>) -> Option<(&'a [Node<8>], &'a [Block])> {
        Some((data.nodes, data.blocks))
    }

    fn stored_len(_: u32) -> usize {
        Block::LANES
    }

    #[cfg_attr(optimized, inline(always))]
    fn nodes<'a>(data: &Self::Data<'a>) -> &'a [Node<8>] {
        data.nodes
    }

    fn leaves(nodes: &[Node<8>]) -> impl Iterator<Item = u32> {
        tree::leaves(nodes)
    }

    #[cfg_attr(optimized, inline(always))]
    fn load<'a>(data: &Self::Data<'a>, leaf: u32, _: usize) -> Self::Loaded<'a> {
        &data.blocks[leaf as usize / Block::LANES]
    }
}

impl Leaves for Fast {
    type Data<'a> = Data<'a>;

    const ORDERS_SLOTS: bool = true;

    #[cfg_attr(optimized, inline(always))]
    fn leaf_len(leaf: u32) -> usize {
        leaf as usize % Block::LANES + 1
    }

    #[inline]
    fn triangle(data: &Data<'_>, leaf: u32, index: usize) -> Triangle {
        Triangle::of(Self::load(data, leaf, 0), index)
    }

    #[cfg_attr(optimized, inline(always))]
    fn gather<'a, B: Backend>(
        data: &'a Data<'_>,
        _: B,
        leaf: u32,
        first: usize,
        _: &'a mut Block,
    ) -> &'a Block {
        Self::load(data, leaf, first)
    }

    #[cfg_attr(optimized, inline(always))]
    fn stored_block<'a>(data: &Self::Data<'a>, leaf: u32) -> Option<&'a Block> {
        Some(Self::load(data, leaf, 0))
    }

    #[cfg_attr(optimized, inline(always))]
    fn address(data: &Data<'_>, leaf: u32) -> *const u8 {
        data.blocks.as_ptr().wrapping_add(leaf as usize / Block::LANES).cast()
    }
}

fn refit(
    source: &dyn Reader,
    header: &mut Header,
    mut lines: &mut [Line],
) -> Result<(), BuildError> {
    let nodes = take_mut::<Node<8>>(&mut lines, header.nodes as usize);
    let blocks = take_mut::<Block>(&mut lines, header.elements as usize);
    let mut outcome = Ok(());
    header.refit(nodes, &mut |leaf| {
        let block = &mut blocks[leaf as usize / Block::LANES];
        let mut moved = [*block];
        match source.read_blocks(&mut moved) {
            Ok(()) => *block = moved[0],
            Err(error) => outcome = Err(error),
        }
        let (mut min, mut max) = ([f32::INFINITY; 3], [f32::NEG_INFINITY; 3]);
        for (axis, [a, b, c]) in block.rows.iter().enumerate() {
            for lane in 0..Block::LANES {
                min[axis] = a[lane].smaller(b[lane]).smaller(c[lane]).smaller(min[axis]);
                max[axis] = a[lane].larger(b[lane]).larger(c[lane]).larger(max[axis]);
            }
        }
        Aabb { min, max }
    });
    outcome
}
