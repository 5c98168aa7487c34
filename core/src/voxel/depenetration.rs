//! Depenetration of a buried shape, towards the nearest empty cell.
//!
//! The least translation out of one cell mostly leads into its solid neighbour, which would push a
//! character back and forth between the two.

use super::block::{Block, CellBox, per_axis, set_bits};
use super::tree::{Material, Slot};
use super::view::GridRef;
use super::walk::{CellVisitor, walk};
use crate::contact::{Contact, Round, Vector};
use crate::geometry::{Face, Feature};
use core::ops::ControlFlow;
use hitscan_kernels::{Real, Vec3};

/// A better contact than that with `cell` alone, if the shape's centre or axis is in the cell.
#[cold]
pub(super) fn depenetrate(
    grid: &GridRef,
    mask: u32,
    cell: [i32; 3],
    shape: &Round<true>,
    contact: &Contact,
) -> Option<Contact> {
    /// Allows for the rounding in a depth that should equal the radius.
    const NEARLY: f64 = 1.0 - 1.0 / (1_u64 << 32) as f64;
    if contact.distance > 0.0 || contact.depth < shape.radius * NEARLY {
        return None;
    }
    let [low, high] = grid.lattice.corners(CellBox { min: cell, max: cell }).map(Vec3::from);
    let from =
        (contact.point - contact.normal * (contact.depth - shape.radius)).larger(low).smaller(high);
    let Exit { point, steps, .. } = nearest_empty(grid, mask, cell, from);
    let normal = (point - from).normalized().or(steps.normalized())?;
    let depth =
        (point - shape.center).dot(normal) + shape.half_axis.dot(normal).abs() + shape.radius;
    let face_normal = Vec3::from(Face::most_like(normal).normal()).widen();
    let feature = if point == from { Feature::Face } else { Feature::Inside };
    Some(Contact { distance: 0.0, depth: depth.larger(0.0), point, normal, face_normal, feature })
}

/// The nearest point of some empty cells.
#[derive(Clone, Copy)]
struct Exit {
    point: Vector,
    distance_squared: f64,
    /// From the buried cell to the nearest of them, which gives a direction where `point` does not.
    steps: Vector,
}

impl Exit {
    /// A total order, so that the answer does not depend on the order of the search.
    fn rank(&self) -> (f64, f64, [f64; 3]) {
        (self.distance_squared, self.steps.length_squared(), self.steps.to_array())
    }
}

/// Searches ever larger boxes, so that the cost follows the depth.
fn nearest_empty(grid: &GridRef, mask: u32, cell: [i32; 3], from: Vector) -> Exit {
    let far = Exit { point: from, distance_squared: f64::INFINITY, steps: from };
    let mut search = EmptyCellSearch { grid, mask, cell, from, region: CellBox::EMPTY, best: far };
    let bounds = grid.tree.root.bounds;
    for face in Face::ALL {
        let mut outside = cell;
        outside[face.axis()] = if face.is_high() { bounds.max } else { bounds.min }[face.axis()];
        let outside = face.neighbour(outside);
        search.offer(CellBox { min: outside, max: outside });
    }
    let mut reach = f64::from(Vec3::from(grid.lattice.cell_size()).largest_magnitude());
    loop {
        let corner = |reach: f64| {
            per_axis(|axis| grid.lattice.layer_at(axis, from.to_array()[axis] + reach))
        };
        search.region = CellBox { min: corner(-reach), max: corner(reach) };
        walk(&grid.tree, search.region, &mut search);
        if search.best.distance_squared < reach * reach {
            return search.best;
        }
        reach *= 2.0;
    }
}

struct EmptyCellSearch<'a> {
    grid: &'a GridRef<'a>,
    mask: u32,
    cell: [i32; 3],
    from: Vector,
    region: CellBox,
    best: Exit,
}

impl EmptyCellSearch<'_> {
    fn exit(&self, cells: CellBox) -> Exit {
        let [low, high] = self.grid.lattice.corners(cells);
        let point = self.from.larger(low.into()).smaller(high.into());
        let steps = per_axis(|axis| {
            self.cell[axis].clamp(cells.min[axis], cells.max[axis]) - self.cell[axis]
        });
        Exit {
            point,
            distance_squared: (point - self.from).length_squared(),
            steps: steps.map(f64::from).into(),
        }
    }

    fn offer(&mut self, empty: CellBox) {
        let exit = self.exit(empty);
        if exit.rank() < self.best.rank() {
            self.best = exit;
        }
    }
}

impl CellVisitor for EmptyCellSearch<'_> {
    fn enter(&mut self, block: Block, slot: Slot) -> u64 {
        let (near, occupied) = (block.children_in(self.region), slot.occupied());
        set_bits(near & !occupied).for_each(|index| self.offer(block.child(index).cells()));
        if slot.link().index().is_some() {
            let are_all_solid = block.level == 1 && self.grid.admits_all(self.mask);
            return if are_all_solid { 0 } else { near & occupied };
        }
        if !self.grid.admits(slot.link().material(), self.mask) {
            self.offer(block.cells());
        }
        0
    }

    fn next(&mut self, block: Block, pending: &mut u64) -> Option<u32> {
        let index = pending.trailing_zeros();
        *pending &= *pending - 1;
        (self.exit(block.child(index).cells()).distance_squared <= self.best.distance_squared)
            .then_some(index)
    }

    fn cell(&mut self, cell: [i32; 3], material: Material) -> ControlFlow<()> {
        if !self.grid.admits(material, self.mask) {
            self.offer(CellBox { min: cell, max: cell });
        }
        ControlFlow::Continue(())
    }
}
