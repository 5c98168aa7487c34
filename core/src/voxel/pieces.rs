//! A grid as one side of a query between bodies: a piece for each cell.
//!
//! Each block's box is first tested against the other body's tree, so only cells near that tree's
//! leaves are visited.

use super::block::{Block, CellBox, set_bits};
use super::shape::side_of;
use super::tree::{Material, Slot};
use super::view::GridRef;
use super::walk::{CellVisitor, walk};
use crate::contact::{Contact, Cuboid, PairPrimitive};
use crate::geometry::{Aabb, Side};
use crate::search::{Collector, Contents, Hit, Options, PieceQuery, Target, drift, shows_pieces};
use crate::tree::{PairBoxes, Stats, Tree};
use core::ops::ControlFlow;
use hitscan_kernels::{Node, Vec3};

shows_pieces!(GridRef<'_>);

impl GridRef<'_> {
    fn show_pieces(&self, query: &PieceQuery, options: &Options, collector: &mut dyn Collector) {
        let boxes =
            query.boxes(options, options.affine.map_or(0.0, |frame| drift(frame, self.extent())));
        let (measured, distances) = (None, [0.0; 64]);
        let mut visitor =
            Cells { grid: self, query, options, collector, boxes, measured, distances };
        walk(&self.tree, CellBox::EVERY_CELL, &mut visitor);
    }

    fn padded(&self, block: Block) -> Aabb {
        self.lattice.bounds(block.cells()).padded()
    }
}

struct Cells<'a> {
    grid: &'a GridRef<'a>,
    query: &'a PieceQuery<'a>,
    options: &'a Options<'a>,
    collector: &'a mut dyn Collector,
    boxes: PairBoxes,
    /// The block whose children `distances` describes.
    measured: Option<Block>,
    distances: [f32; 64],
}

impl CellVisitor for Cells<'_> {
    fn enter(&mut self, block: Block, slot: Slot) -> u64 {
        Stats(self.options.counters).node(|| 0);
        let bare_box = Tree::leaf(0, self.grid.padded(block));
        let is_near = self.query.show(bare_box, Contents::BoundsOnly, self.options, self.collector);
        if is_near { slot.occupied() } else { 0 }
    }

    fn next(&mut self, block: Block, pending: &mut u64) -> Option<u32> {
        let distance = self.boxes.distance((self.query.limit)());
        if self.measured.replace(block) != Some(block) {
            let children = *pending;
            for first in (0..64).step_by(8).filter(|first| children >> first & 0xff != 0) {
                let mut node = Node::<8>::EMPTY;
                for slot in set_bits(children >> first & 0xff) {
                    node.set_corners(
                        slot as usize,
                        self.grid.padded(block.child(first + slot)).corners(),
                    );
                }
                let near =
                    self.boxes.enter_on(self.options.isa, &node, &self.query.bounds, distance);
                self.distances[first as usize..][..8].copy_from_slice(&near.distances);
                *pending &= !(u64::from(!near.slots & 0xff) << first);
            }
        }
        let nearest =
            set_bits(*pending).min_by_key(|&child| self.distances[child as usize].to_bits())?;
        *pending &= !(1 << nearest);
        (self.distances[nearest as usize] <= distance).then_some(nearest)
    }

    fn cell(&mut self, cell: [i32; 3], material: Material) -> ControlFlow<()> {
        let Cells { grid, options, .. } = *self;
        if grid.admits(material, options.mask) {
            let [low, high] = grid.lattice.corners(CellBox { min: cell, max: cell });
            let solid = PairPrimitive::Convex(Cuboid::between(low.into(), high.into()).into());
            let identify = |hit: Hit| {
                let local = options
                    .affine
                    .map_or(hit.normal, |frame| frame.linear.normal_to_local(hit.normal));
                let contact = Contact { normal: Vec3::from(local).widen(), ..Contact::BLANK };
                let side = side_of(grid, options.mask, cell, &contact);
                Hit {
                    primitive: material.into(),
                    cell,
                    front_face: side != Side::Covered,
                    side,
                    ..hit
                }
            };
            self.query.show_solid(solid, &identify, options, self.collector);
        }
        if (self.query.limit)() < 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
