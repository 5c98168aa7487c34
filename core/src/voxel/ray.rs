//! A ray's walk through a grid.

use super::block::Block;
use super::exact::{CellHit, ExactRay};
use super::slabs::CellSlabs;
use super::step::{Stepped, step};
use super::tree::{Material, Slot};
use super::view::GridRef;
use super::walk::{CellVisitor, walk};
use crate::geometry::{Ray, Side};
use crate::search::{Collector, Hit, Options};
use crate::tree::Stats;
use core::ops::ControlFlow;
use hitscan_kernels::{Backend, Job, Real};

/// Leads the walker along a ray, and calls `touched` for each cell that the ray touches.
struct RayVisitor<'a, B, W, F> {
    grid: &'a GridRef<'a>,
    backend: B,
    slabs: CellSlabs,
    exact: &'a ExactRay,
    mask: u32,
    stats: Stats<'a>,
    on_step: W,
    touched: F,
}

impl<B, W, F> CellVisitor for RayVisitor<'_, B, W, F>
where
    B: Backend,
    W: FnMut(Block),
    F: FnMut(&CellHit, Material) -> ControlFlow<()>,
{
    #[cfg_attr(optimized, inline(always))]
    fn enter(&mut self, block: Block, slot: Slot) -> u64 {
        self.stats.node(|| 0);
        (self.on_step)(block);
        self.slabs.enter(self.backend, block, slot.occupied())
    }

    #[cfg_attr(optimized, inline(always))]
    fn next(&mut self, _: Block, pending: &mut u64) -> Option<u32> {
        Some(self.slabs.next(pending))
    }

    #[cfg_attr(optimized, inline(always))]
    fn cell(&mut self, cell: [i32; 3], material: Material) -> ControlFlow<()> {
        if !self.grid.admits(material, self.mask) {
            return ControlFlow::Continue(());
        }
        self.stats.primitives(1);
        (self.on_step)(Block { min: cell, level: 0 });
        match self.exact.exact_test(&self.grid.lattice, cell) {
            Some(cell_hit) => (self.touched)(&cell_hit, material),
            None => ControlFlow::Continue(()),
        }
    }
}

/// Calls `touched` for the solid cells that a ray touches, skipping any that it has left by
/// `clear_until`, and `on_step` for every step. Cells come in order along the ray: none comes after a
/// cell that is at least as far on all three axes.
#[cfg_attr(optimized, inline(always))]
pub(super) fn walk_ray(
    grid: &GridRef,
    backend: impl Backend,
    (exact, clear_until): (&ExactRay, f32),
    (mask, stats): (u32, Stats),
    on_step: impl FnMut(Block),
    touched: impl FnMut(&CellHit, Material) -> ControlFlow<()>,
) {
    let slabs = CellSlabs::new(grid, exact, clear_until);
    walk(
        &grid.tree,
        slabs.region,
        &mut RayVisitor { grid, backend, slabs, exact, mask, stats, on_step, touched },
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
    mut on_step: impl FnMut(Block),
) {
    let limit = ray.t_max.smaller(f32::MAX).smaller(collector.limit());
    if limit < ray.t_min {
        return;
    }
    let (clear_until, offered) =
        match step(grid, ray, limit, (options.mask, options.stats::<GENERAL>()), &mut on_step) {
            Stepped::Clear => return,
            Stepped::ClearUntil(t) => (t, None),
            Stepped::Enters { cell, face, material } => {
                let exact = ExactRay::new(ray);
                let plane_hit = exact.hit_plane(&grid.lattice, cell, face);
                let t = plane_hit.0 as f32;
                if t <= limit {
                    options.offer(
                        collector,
                        #[cfg_attr(optimized, inline(always))]
                        || Hit { primitive: material.into(), ..exact.hit(cell, face, plane_hit) },
                    );
                }
                if limit.smaller(collector.limit()) <= t {
                    return;
                }
                (t, Some(cell))
            }
        };
    ResumeWalk::<C, _, GENERAL> { grid, ray, options, collector, on_step, clear_until, offered }
        .run_out_of_line(backend);
}

/// The part of a search that stepping leaves to the walker. In a function of its own, it costs a short
/// ray nothing.
struct ResumeWalk<'a, C: ?Sized, W, const GENERAL: bool> {
    grid: &'a GridRef<'a>,
    ray: &'a Ray,
    options: &'a Options<'a>,
    collector: &'a mut C,
    on_step: W,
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
        let Self { grid, ray, options, collector, on_step, clear_until, offered } = self;
        let mut limit = ray.t_max.smaller(f32::MAX).smaller(collector.limit());
        let exact = ExactRay::new(&ray.up_to(limit));
        let mut first = offered.is_none();
        walk_ray(
            grid,
            backend,
            (&exact, clear_until),
            (options.mask, options.stats::<GENERAL>()),
            on_step,
            #[cfg_attr(optimized, inline(always))]
            |cell_hit, material| {
                // A solid cell across the entry face would have been visited already, so the first
                // hit's entry face is open.
                let from_empty = core::mem::take(&mut first) && cell_hit.enter > exact.t_min;
                let left = ray.leaving.is_some_and(|error| exact.starts_on(cell_hit, error));
                if cell_hit.enter as f32 <= limit && !left && offered != Some(cell_hit.cell) {
                    let side = match from_empty {
                        true => Side::Open(cell_hit.entry(&exact)),
                        false => cell_hit.side(&exact, &|cell| grid.is_solid(cell, options.mask)),
                    };
                    if !(options.cull_back_faces && side == Side::Covered) {
                        options.offer(
                            collector,
                            #[cfg_attr(optimized, inline(always))]
                            || Hit { primitive: material.into(), ..cell_hit.hit(&exact, side) },
                        );
                        limit = limit.smaller(collector.limit());
                    }
                }
                if cell_hit.exits_after(limit) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
    }
}
