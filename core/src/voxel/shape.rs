//! A sweep, overlap or distance query's walk through a grid, nearest child first.

use super::block::{Block, CellBox, per_axis, set_bits};
use super::depenetration::depenetrate;
use super::tree::{Material, Slot};
use super::view::GridRef;
use super::walk::{CellVisitor, walk};
use crate::contact::{Contact, Cuboid};
use crate::geometry::{Face, Feature, Side};
use crate::search::{Collector, Hit, Options, SLIDING, ShapeQuery, Traversal};
use crate::tree::Stats;
use core::ops::ControlFlow;
use hitscan_kernels::{Backend, Job, Node, Real, Vec3, padding};

impl<S: ShapeQuery> Job for Traversal<'_, GridRef<'_>, S, dyn Collector + '_, true> {
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Traversal { target: grid, query: shape, options, collector } = self;
        let limit = shape.limit().smaller(collector.limit());
        if limit < shape.start() {
            return;
        }
        let region = grid.lattice.cells_around(shape.bounds(limit));
        let distance = shape.distance(limit);
        let test = Test { grid, shape, options, collector, limit, distance, rank_limit: None };
        let visitor =
            &mut ShapeVisitor { backend, test, region, measured: None, distances: [0.0; 64] };
        walk(&grid.tree, region, visitor);
    }
}

struct ShapeVisitor<'a, B, S> {
    backend: B,
    test: Test<'a, S>,
    region: CellBox,
    /// The block whose children `distances` describes. Measuring a block again on the way back up
    /// spares the stack a table for each level, and drops what a hit has since put out of reach.
    measured: Option<Block>,
    distances: [f32; 64],
}

impl<B: Backend, S: ShapeQuery> ShapeVisitor<'_, B, S> {
    /// Which of some children are within reach, eight at a time.
    #[cfg_attr(optimized, inline(always))]
    fn measure(&mut self, block: Block, children: u64) -> u64 {
        let (Test { grid, shape, distance, .. }, side) = (&self.test, block.side() >> 2);
        let mut planes = [[0.0; 5]; 3];
        let mut magnitude = 0.0;
        for (axis, planes) in planes.iter_mut().enumerate() {
            for (plane, layer) in planes.iter_mut().zip(0..) {
                *plane =
                    grid.lattice.coordinate(axis, (block.min[axis] + layer * side).into()) as f32;
            }
            magnitude = planes[0].abs().larger(planes[4].abs()).larger(magnitude);
        }
        let (mut node, mut within, padding) = (Node::<8>::EMPTY, 0, padding(magnitude));
        for group in 0..8 {
            if children >> (8 * group) & 0xff == 0 {
                continue;
            }
            for slot in 0..8 {
                for (axis, layer) in
                    [slot % 4, group % 2 * 2 + slot / 4, group / 2].into_iter().enumerate()
                {
                    node.planes[axis][0][slot] = planes[axis][layer] - padding;
                    node.planes[axis][1][slot] = planes[axis][layer + 1] + padding;
                }
            }
            let entered = shape.enter(self.backend, &node, *distance);
            self.distances[8 * group..][..8].copy_from_slice(&entered.distances);
            within |= u64::from(entered.slots) << (8 * group);
        }
        self.measured = Some(block);
        within & children
    }
}

impl<B: Backend, S: ShapeQuery> CellVisitor for ShapeVisitor<'_, B, S> {
    #[cfg_attr(optimized, inline(always))]
    fn enter(&mut self, block: Block, slot: Slot) -> u64 {
        Stats(self.test.options.counters).node(|| 0);
        if self.test.is_outranked(block, slot) {
            return 0;
        }
        slot.occupied() & block.children_in(self.region)
    }

    #[cfg_attr(optimized, inline(always))]
    fn next(&mut self, block: Block, pending: &mut u64) -> Option<u32> {
        if self.measured != Some(block) {
            *pending = self.measure(block, *pending);
        }
        // Among equals the lowest x comes first, then y, then z, as in the tie rule.
        let swap_x_and_z = |index: u32| (index & 3) << 4 | index & 12 | index >> 4;
        let key = |index: u32| {
            let distance = self.distances[index as usize % 64].abs();
            u64::from(distance.to_bits()) << 6 | u64::from(swap_x_and_z(index))
        };
        let nearest = swap_x_and_z(set_bits(*pending).map(key).min()? as u32 % 64);
        if self.distances[nearest as usize] > self.test.distance {
            *pending = 0;
            return None;
        }
        *pending &= !(1 << nearest);
        Some(nearest)
    }

    #[cfg_attr(optimized, inline(always))]
    fn cell(&mut self, cell: [i32; 3], material: Material) -> ControlFlow<()> {
        self.test.exact_test(cell, material);
        if self.test.limit < self.test.shape.start() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

/// The part of the search that is the same for every backend.
struct Test<'a, S> {
    grid: &'a GridRef<'a>,
    shape: &'a S,
    options: &'a Options<'a>,
    collector: &'a mut dyn Collector,
    /// The least of the shape's limit and the collector's.
    limit: f32,
    /// The limit in the shape's own measure.
    distance: f32,
    /// Once a hit is at the very start, another can win only by the tie rule, with a rank below this. A
    /// shape buried in rock would otherwise test all its cells.
    rank_limit: Option<Rank>,
}

/// What the tie rule compares: whether a hit is covered, its material and its cell.
type Rank = (bool, Material, [i32; 3]);

impl<S: ShapeQuery> Test<'_, S> {
    /// Whether every hit in a block would rank above `rank_limit`.
    #[cfg_attr(optimized, inline(always))]
    fn is_outranked(&self, block: Block, slot: Slot) -> bool {
        let Some(rank_limit) = self.rank_limit else { return false };
        let material = if slot.link().index().is_some() { 0 } else { slot.link().material() };
        (false, material, block.min) > rank_limit
            || (true, material, block.min) > rank_limit
                && slot.is_filled()
                && is_enclosed(self.grid, self.options.mask, block)
    }

    #[inline(never)]
    fn exact_test(&mut self, cell: [i32; 3], material: Material) {
        let Self { grid, shape, options, .. } = *self;
        if !grid.admits(material, options.mask) {
            return;
        }
        Stats(options.counters).primitives(1);
        let [low, high] = grid.lattice.corners(CellBox { min: cell, max: cell });
        let cuboid = &Cuboid::between(low.into(), high.into());
        if S::IS_OBSERVED && options.skips_tests(self.collector) {
            self.collector.take(&Hit { primitive: material.into(), cell, ..Hit::default() });
            return shape.offered(cuboid);
        }
        let Some((t, contact)) = shape.test(cuboid, self.limit) else { return };
        let side = side_of(grid, options.mask, cell, &contact);
        if options.cull_back_faces && side == Side::Covered {
            return;
        }
        let mut rank = None;
        options.offer(self.collector, || {
            let round = shape.round().filter(|_| side == Side::Covered);
            let (contact, side) = match round
                .and_then(|round| depenetrate(grid, options.mask, cell, &round, &contact))
            {
                Some(out) if out.feature == Feature::Inside => (out, side),
                Some(out) => (out, side_of(grid, options.mask, cell, &out)),
                None => (contact, side),
            };
            rank = Some((side == Side::Covered, material, cell));
            Hit {
                primitive: material.into(),
                cell,
                front_face: side != Side::Covered,
                side,
                ..contact.to_hit(t)
            }
        });
        shape.offered(cuboid);
        self.limit = self.limit.smaller(self.collector.limit());
        self.distance = shape.distance(self.limit);
        // Only a collector that keeps one hit turns ties down. A predicate might have rejected this one.
        let is_tie = t <= shape.start() && t == self.limit && options.predicate.is_none();
        if is_tie && !self.collector.wants(t, u32::MAX) {
            self.rank_limit = self.rank_limit.into_iter().chain(rank).min();
        }
    }
}

/// Whether the blocks across all six faces of one are solid throughout.
#[inline(never)]
fn is_enclosed(grid: &GridRef, mask: u32, block: Block) -> bool {
    Face::ALL.into_iter().all(|face| {
        let mut min = block.min;
        min[face.axis()] += if face.is_high() { block.side() } else { -block.side() };
        grid.tree
            .uniform_material(Block { min, ..block })
            .is_some_and(|material| grid.admits(material, mask))
    })
}

/// A contact whose normal leans towards a solid neighbour is on a seam and not on the surface: that
/// neighbour is at least as near.
pub(super) fn side_of(grid: &GridRef, mask: u32, cell: [i32; 3], contact: &Contact) -> Side {
    let normal = contact.normal.to_array();
    let faces = per_axis(|axis| Face::new(axis, normal[axis] > 0.0));
    let is_seam = |axis: usize| {
        normal[axis].abs() > SLIDING && grid.is_solid(faces[axis].neighbour(cell), mask)
    };
    if (0..3).any(is_seam) {
        Side::Covered
    } else {
        Side::Open(Face::most_like(Vec3::from(normal)))
    }
}
