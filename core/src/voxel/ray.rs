//! A ray's walk through a grid.

use super::beam::Beam;
use super::block::Block;
use super::exact::{Line, Passage};
use super::step::{Stepped, step};
use super::tree::{Material, Slot};
use super::view::GridRef;
use super::walk::{CellVisitor, walk};
use crate::geometry::{Ray, Side};
use crate::search::{Collector, Hit, Options};
use crate::tree::Stats;
use core::ops::ControlFlow;
use hitscan_kernels::{Backend, Job, Real};

/// Leads the walker along a line, and shows `touched` each cell that the line touches.
struct LineVisitor<'a, B, W, F> {
    grid: &'a GridRef<'a>,
    backend: B,
    beam: Beam,
    line: &'a Line,
    mask: u32,
    stats: Stats<'a>,
    watch: W,
    touched: F,
}

impl<B, W, F> CellVisitor for LineVisitor<'_, B, W, F>
where
    B: Backend,
    W: FnMut(Block),
    F: FnMut(&Passage, Material) -> ControlFlow<()>,
{
    #[cfg_attr(optimized, inline(always))]
    fn enter(&mut self, block: Block, slot: Slot) -> u64 {
        self.stats.node(|| 0);
        (self.watch)(block);
        self.beam.enter(self.backend, block, slot.occupied())
    }

    #[cfg_attr(optimized, inline(always))]
    fn next(&mut self, _: Block, pending: &mut u64) -> Option<u32> {
        Some(self.beam.next(pending))
    }

    #[cfg_attr(optimized, inline(always))]
    fn cell(&mut self, cell: [i32; 3], material: Material) -> ControlFlow<()> {
        if !self.grid.admits(material, self.mask) {
            return ControlFlow::Continue(());
        }
        self.stats.primitives(1);
        (self.watch)(Block { min: cell, level: 0 });
        match self.line.exact_test(&self.grid.lattice, cell) {
            Some(passage) => (self.touched)(&passage, material),
            None => ControlFlow::Continue(()),
        }
    }
}

/// Shows `touched` the solid cells that a line touches, none of which it leaves before `clear_until`,
/// and `watch` every step. No cell comes before one that is behind it, or level with it, on all
/// three axes.
#[cfg_attr(optimized, inline(always))]
pub(super) fn along(
    grid: &GridRef,
    backend: impl Backend,
    (line, clear_until): (&Line, f32),
    (mask, stats): (u32, Stats),
    watch: impl FnMut(Block),
    touched: impl FnMut(&Passage, Material) -> ControlFlow<()>,
) {
    let beam = Beam::new(grid, line, clear_until);
    walk(
        &grid.tree,
        beam.region,
        &mut LineVisitor { grid, backend, beam, line, mask, stats, watch, touched },
    );
}

/// Offers `collector` the hits of a castable ray.
#[cfg_attr(optimized, inline(always))]
pub(super) fn cast_ray<C: Collector + ?Sized, const GENERAL: bool>(
    grid: &GridRef,
    backend: impl Backend,
    ray: &Ray,
    options: &Options<'_>,
    collector: &mut C,
    mut watch: impl FnMut(Block),
) {
    let limit = ray.t_max.smaller(f32::MAX).smaller(collector.limit());
    if limit < ray.t_min {
        return;
    }
    let (clear_until, offered) =
        match step(grid, ray, limit, (options.mask, options.stats::<GENERAL>()), &mut watch) {
            Stepped::Clear => return,
            Stepped::ClearUntil(t) => (t, None),
            Stepped::Enters { cell, face, material } => {
                let line = Line::new(ray);
                let meeting = line.meet(&grid.lattice, cell, face);
                let t = meeting.0 as f32;
                if t <= limit {
                    options.offer(
                        collector,
                        #[cfg_attr(optimized, inline(always))]
                        || Hit { primitive: material.into(), ..line.hit(cell, face, meeting) },
                    );
                }
                if limit.smaller(collector.limit()) <= t {
                    return;
                }
                (t, Some(cell))
            }
        };
    ResumeWalk::<C, _, GENERAL> { grid, ray, options, collector, watch, clear_until, offered }
        .run_out_of_line(backend);
}

/// The part of a search that stepping leaves to the walker. In a function of its own, it costs a short
/// ray nothing.
struct ResumeWalk<'a, C: ?Sized, W, const GENERAL: bool> {
    grid: &'a GridRef<'a>,
    ray: &'a Ray,
    options: &'a Options<'a>,
    collector: &'a mut C,
    watch: W,
    clear_until: f32,
    /// The first solid cell, if the collector has had it.
    offered: Option<[i32; 3]>,
}

impl<C: Collector + ?Sized, W: FnMut(Block), const GENERAL: bool> ResumeWalk<'_, C, W, GENERAL> {
    /// Called directly, one `#[target_feature]` function would be inlined into the other.
    #[inline(never)]
    fn run_out_of_line(self, backend: impl Backend) {
        backend.call(self);
    }
}

impl<C: Collector + ?Sized, W: FnMut(Block), const GENERAL: bool> Job
    for ResumeWalk<'_, C, W, GENERAL>
{
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Self { grid, ray, options, collector, watch, clear_until, offered } = self;
        let mut limit = ray.t_max.smaller(f32::MAX).smaller(collector.limit());
        let line = Line::new(&ray.up_to(limit));
        let mut first = offered.is_none();
        along(
            grid,
            backend,
            (&line, clear_until),
            (options.mask, options.stats::<GENERAL>()),
            watch,
            #[cfg_attr(optimized, inline(always))]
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
                            collector,
                            #[cfg_attr(optimized, inline(always))]
                            || Hit { primitive: material.into(), ..passage.hit(&line, side) },
                        );
                        limit = limit.smaller(collector.limit());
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
