//! Writing, checking and reading a compact mesh.

use super::sections::{self, Counts, Data, DataMut, GROUP, LOOK_BACK, MAX_LEAF, span};
use super::{refit, weld};
use crate::geometry::Aabb;
use crate::memory::Line;
use crate::mesh::build::read::Reader;
use crate::mesh::build::sorted::{MIN_LEAF, Sorted};
use crate::mesh::error::BuildError;
use crate::mesh::layout::{Header, LayoutImpl, is_least_id};
use crate::mesh::source::{TriangleSource, checked_corners};
use crate::tree::{self, TreeError};
use crate::triangles::{Holes, Leaves, Triangle};
use hitscan_kernels::{Backend, Block, Node, Triple};

/// The layout for where memory is scarce: about 20 bytes a triangle where triangles share their
/// corners, and never more than 79 beyond the first few. Nothing is rounded, so queries give the
/// same bits as in the [`Fast`](crate::mesh::Fast) layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Compact;

impl Compact {
    /// How many [`Line`]s of storage hold any mesh of this many triangles. Real meshes need about a
    /// quarter of that, and a build that is given too few says how many it needs.
    pub const fn storage_for(triangles: usize) -> usize {
        // Every node has two children or more, so there are no more nodes than leaves.
        Counts::new(triangles, triangles.div_ceil(MIN_LEAF), triangles.saturating_mul(3)).lines()
    }

    /// How many [`Line`]s of scratch a build of this many triangles needs.
    pub const fn scratch_for(triangles: usize) -> usize {
        Sorted::lines_for(triangles).saturating_add(weld::scratch_for(triangles))
    }
}

impl Holes for Data<'_> {}

impl LayoutImpl for Compact {
    type Node = Node<4>;
    type Loaded<'a> = Block;

    const NAME: &'static str = "compact";
    const MAX_LEAF: usize = MAX_LEAF;

    fn scratch_lines(triangles: usize) -> usize {
        Compact::scratch_for(triangles)
    }

    #[inline]
    fn lines(header: &Header) -> usize {
        Counts::of(header).lines()
    }

    fn measure(
        sorted: &mut Sorted<'_>,
        source: &dyn TriangleSource,
    ) -> Result<(usize, usize), BuildError> {
        tree::collapse::<4>(sorted.binary_nodes, &sorted.root, sorted.scheduler);
        let (nodes, _) =
            tree::count_nodes::<4>(sorted.binary_nodes, &sorted.root, sorted.scheduler);
        Ok((nodes, weld::number_corners(sorted, source)?))
    }

    fn write(
        sorted: &Sorted<'_>,
        source: &dyn Reader,
        header: &Header,
        lines: &mut [Line],
    ) -> Result<(), BuildError> {
        lines.fill(Line::ZERO);
        let DataMut { nodes, vertices, triples, bases, high_ids } = DataMut::new(header, lines);
        let numbers = weld::corner_numbers(sorted);
        let (mut written, mut group, mut outcome) = (0u32, usize::MAX, Ok(()));
        tree::flatten(sorted.binary_nodes, &sorted.root, nodes, Self::ORDERS_SLOTS, &mut |leaf| {
            let (first, ids) = (leaf.index as usize, sorted.ids_of(leaf));
            if group != first / GROUP {
                group = first / GROUP;
                bases[group] = written.saturating_sub(LOOK_BACK);
            }
            for (place, &id) in (first..).zip(ids) {
                let numbers = numbers[place];
                let corners = numbers.map(|number| (number - bases[group]) as u16);
                triples[place] = Triple { corners, id: id as u16 };
                if let Some(high) = high_ids.get_mut(place) {
                    *high = (id >> 16) as u16;
                }
                match checked_corners(source, id as usize) {
                    Ok(corners) => (0..3).for_each(|i| vertices[numbers[i] as usize] = corners[i]),
                    Err(error) => outcome = Err(error),
                }
                written = numbers.into_iter().fold(written, |most, number| most.max(number + 1));
            }
            let least = ids.iter().copied().fold(u32::MAX, u32::min);
            ((first * MAX_LEAF + ids.len() - 1) as u32, leaf.bounds.padded(), least)
        });
        outcome
    }

    fn refit(
        source: &impl TriangleSource,
        header: &mut Header,
        lines: &mut [Line],
    ) -> Result<(), BuildError> {
        refit::refit(source, header, lines)
    }

    #[cfg_attr(optimized, inline(always))]
    fn data<'a>(header: &Header, lines: &'a [Line]) -> Data<'a> {
        Data::new(header, lines)
    }

    #[cfg_attr(optimized, inline(always))]
    fn validate(
        data: Data<'_>,
        mut leaf_bounds: impl FnMut(u32, u32) -> Option<Aabb>,
    ) -> Result<usize, TreeError> {
        let mut next = 0;
        tree::validate(
            data.nodes,
            is_least_id,
            #[cfg_attr(optimized, inline(always))]
            |leaf, least_id| {
                let span = span(leaf);
                let is_next = span.start == core::mem::replace(&mut next, span.end);
                // A gather reads whole blocks, and so some triples of the next leaf too.
                let read = data.triples.get(span.start..)?;
                let read = read.get(..span.len().next_multiple_of(Block::LANES))?;
                let pool = data.pool_of(span.start)?;
                let in_pool = read.iter().all(|triple| triple.corners.iter().all(|&i| pool.has(i)));
                if is_next && in_pool { leaf_bounds(leaf, least_id) } else { None }
            },
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn nodes<'a>(data: &Self::Data<'a>) -> &'a [Node<4>] {
        data.nodes
    }

    fn leaves(nodes: &[Node<4>]) -> impl Iterator<Item = u32> {
        tree::leaves(nodes)
    }

    fn load<'a>(data: &Self::Data<'a>, leaf: u32, first: usize) -> Self::Loaded<'a> {
        let mut block = Block::ZERO;
        Self::gather_in_turn(data, leaf, first, &mut block);
        block
    }
}

impl Leaves for Compact {
    type Data<'a> = Data<'a>;

    // Triples are numbered in the order of the first pass, which the leaves must keep.
    const ORDERS_SLOTS: bool = false;

    #[cfg_attr(optimized, inline(always))]
    fn leaf_len(leaf: u32) -> usize {
        span(leaf).len()
    }

    fn triangle(data: &Data<'_>, leaf: u32, index: usize) -> Triangle {
        let first = span(leaf).start;
        let Some(pool) = data.pool_of(first) else { unreachable!() };
        let [a, b, c] = data.triples[first + index].corners;
        let (a, b, c) = (pool.point(a), pool.point(b), pool.point(c));
        Triangle {
            primitive: sections::id(data.triples, data.high_ids, first + index),
            corners: [[a[0], a[1], a[2]], [b[0], b[1], b[2]], [c[0], c[1], c[2]]],
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn gather<'a, B: Backend>(
        data: &'a Data<'_>,
        backend: B,
        leaf: u32,
        first: usize,
        room: &'a mut Block,
    ) -> &'a Block {
        if cfg!(microcontroller) {
            Self::gather_in_turn(data, leaf, first, room);
            return room;
        }
        let span = span(leaf);
        let place = span.start + first;
        let (Some(pool), Some(triples)) =
            (data.pool_of(span.start), data.triples[place..].first_chunk())
        else {
            unreachable!()
        };
        pool.gather(backend, triples, span.end - place, room);
        for (id, triple) in room.ids.iter_mut().zip(triples) {
            *id = triple.id.into();
        }
        if let Some(high) = data.high_ids.get(place..place + Block::LANES) {
            for (id, &high) in room.ids.iter_mut().zip(high) {
                *id |= u32::from(high) << 16;
            }
        }
        room
    }

    #[cfg_attr(optimized, inline(always))]
    fn address(data: &Data<'_>, leaf: u32) -> *const u8 {
        data.triples.as_ptr().wrapping_add(leaf as usize / MAX_LEAF).cast()
    }
}
