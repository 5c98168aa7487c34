//! A ray's walk through a grid.

use core::ops::ControlFlow;

use hitscan_kernels::{Backend, Real};

use super::beam::Beam;
use super::block::Block;
use super::face::Side;
use super::pierce::{Line, Passage};
use super::tree::Slot;
use super::walk::{Guide, walk};
use super::{GridRef, Material};
use crate::query::{Options, Sink, Tally};
use crate::{Hit, Ray};

/// Leads the walker along a line, and shows `touched` each cell that the line touches.
struct Along<'a, B, T, W, F> {
    grid: &'a GridRef<'a>,
    backend: B,
    beam: Beam,
    line: &'a Line,
    mask: u32,
    tally: T,
    watch: W,
    touched: F,
}

impl<B, T, W, F> Guide for Along<'_, B, T, W, F>
where
    B: Backend,
    T: Tally,
    W: FnMut(Block),
    F: FnMut(&Passage, Material) -> ControlFlow<()>,
{
    #[inline(always)]
    fn enter(&mut self, block: Block, slot: Slot) -> u64 {
        self.tally.node();
        (self.watch)(block);
        self.beam.enter(self.backend, block, slot.occupied())
    }

    #[inline(always)]
    fn next(&mut self, _: Block, pending: &mut u64) -> Option<u32> {
        Some(self.beam.next(pending))
    }

    #[inline(always)]
    fn cell(&mut self, cell: [i32; 3], material: Material) -> ControlFlow<()> {
        if !self.grid.admits(material, self.mask) {
            return ControlFlow::Continue(());
        }
        self.tally.primitives(1);
        (self.watch)(Block { min: cell, level: 0 });
        match self.line.pierce(self.grid.lattice, cell) {
            Some(passage) => (self.touched)(&passage, material),
            None => ControlFlow::Continue(()),
        }
    }
}

/// Shows `touched` the solid cells that a line touches, and `watch` every step. No cell comes
/// before one that is behind it, or level with it, on all three axes.
#[inline(always)]
pub(super) fn along(
    grid: &GridRef,
    backend: impl Backend,
    line: &Line,
    (mask, tally): (u32, impl Tally),
    watch: impl FnMut(Block),
    touched: impl FnMut(&Passage, Material) -> ControlFlow<()>,
) {
    let beam = Beam::new(grid, line);
    walk(
        &grid.tree,
        beam.region,
        &mut Along { grid, backend, beam, line, mask, tally, watch, touched },
    );
}

/// Offers `sink` the hits of a castable ray.
#[inline(always)]
pub(super) fn search<T: Tally, S: Sink + ?Sized>(
    grid: &GridRef,
    backend: impl Backend,
    ray: &Ray,
    options: &Options<'_, T>,
    sink: &mut S,
    watch: impl FnMut(Block),
) {
    let mut limit = ray.t_max.smaller(f32::MAX).smaller(sink.limit());
    if limit < ray.t_min {
        return;
    }
    let line = Line::new(&ray.up_to(limit));
    let mut first = true;
    along(
        grid,
        backend,
        &line,
        (options.mask, options.tally),
        watch,
        #[inline(always)]
        |passage, material| {
            // The cell before an entry would have come earlier, so before the first it is empty.
            let from_empty = core::mem::take(&mut first) && passage.enter > line.t_min;
            let left = ray.leaving.is_some_and(|error| line.leaves(passage, error));
            if passage.enter as f32 <= limit && !left {
                let side = match from_empty {
                    true => Side::Open(passage.entry(&line)),
                    false => passage.side(&line, &|cell| grid.is_solid(cell, options.mask)),
                };
                if !(options.cull_back_faces && side == Side::Covered) {
                    options.offer(
                        sink,
                        #[inline(always)]
                        || Hit { primitive: material.into(), ..passage.hit(&line, side) },
                    );
                    limit = limit.smaller(sink.limit());
                }
            }
            if passage.outlasts(limit) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        },
    );
}
