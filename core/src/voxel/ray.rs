//! A ray's walk through a grid.

use core::ops::ControlFlow;

use hitscan_kernels::{Backend, Job, Real};

use super::beam::Beam;
use super::block::Block;
use super::face::Side;
use super::pierce::{Line, Passage};
use super::stride::{Stride, stride};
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
        match self.line.pierce(&self.grid.lattice, cell) {
            Some(passage) => (self.touched)(&passage, material),
            None => ControlFlow::Continue(()),
        }
    }
}

/// Shows `touched` the solid cells that a line touches, none of which it leaves before `clear_until`,
/// and `watch` every step. No cell comes before one that is behind it, or level with it, on all
/// three axes.
#[inline(always)]
pub(super) fn along(
    grid: &GridRef,
    backend: impl Backend,
    (line, clear_until): (&Line, f32),
    (mask, tally): (u32, impl Tally),
    watch: impl FnMut(Block),
    touched: impl FnMut(&Passage, Material) -> ControlFlow<()>,
) {
    let beam = Beam::new(grid, line, clear_until);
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
    mut watch: impl FnMut(Block),
) {
    let limit = ray.t_max.smaller(f32::MAX).smaller(sink.limit());
    if limit < ray.t_min {
        return;
    }
    let (clear_until, offered) =
        match stride(grid, ray, limit, (options.mask, options.tally), &mut watch) {
            Stride::Clear => return,
            Stride::ClearUntil(t) => (t, None),
            Stride::Enters { cell, face, material } => {
                let line = Line::new(ray);
                let meeting = line.meet(&grid.lattice, cell, face);
                let t = meeting.0 as f32;
                if t <= limit {
                    options.offer(
                        sink,
                        #[inline(always)]
                        || Hit { primitive: material.into(), ..line.hit(cell, face, meeting) },
                    );
                }
                if limit.smaller(sink.limit()) <= t {
                    return;
                }
                (t, Some(cell))
            }
        };
    Rest { grid, ray, options, sink, watch, clear_until, offered }.apart(backend);
}

/// The part of a search that stepping leaves to the walker. Apart, it costs a short ray nothing.
struct Rest<'a, T, S: ?Sized, W> {
    grid: &'a GridRef<'a>,
    ray: &'a Ray,
    options: &'a Options<'a, T>,
    sink: &'a mut S,
    watch: W,
    clear_until: f32,
    /// The first solid cell, if the sink has had it.
    offered: Option<[i32; 3]>,
}

impl<T: Tally, S: Sink + ?Sized, W: FnMut(Block)> Rest<'_, T, S, W> {
    /// Called directly, a backend's function would be inlined into its like.
    #[inline(never)]
    fn apart(self, backend: impl Backend) {
        backend.call(self);
    }
}

impl<T: Tally, S: Sink + ?Sized, W: FnMut(Block)> Job for Rest<'_, T, S, W> {
    type Output = ();

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) {
        let Self { grid, ray, options, sink, watch, clear_until, offered } = self;
        let mut limit = ray.t_max.smaller(f32::MAX).smaller(sink.limit());
        let line = Line::new(&ray.up_to(limit));
        let mut first = offered.is_none();
        along(
            grid,
            backend,
            (&line, clear_until),
            (options.mask, options.tally),
            watch,
            #[inline(always)]
            |passage, material| {
                // The cell before an entry would have come earlier, so before the first it is empty.
                let from_empty = core::mem::take(&mut first) && passage.enter > line.t_min;
                let left = ray.leaving.is_some_and(|error| line.leaves(passage, error));
                if passage.enter as f32 <= limit && !left && offered != Some(passage.cell) {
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
                if passage.outlasts(limit) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
    }
}
