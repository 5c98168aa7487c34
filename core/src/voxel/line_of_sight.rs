//! Whether two points see each other.

use super::block::per_axis;
use super::exact::ExactRay;
use super::ray::walk_ray;
use super::step::{Stepped, step};
use super::view::GridRef;
use crate::geometry::Ray;
use crate::tree::Stats;
use core::ops::ControlFlow;
use hitscan_kernels::{Backend, Isa, Job};

impl GridRef<'_> {
    /// Whether no solid cell touches the segment between two points, other than at an end alone.
    ///
    /// The answer is always the same from either end. Two points that are equal see each other, and
    /// so do points that a [`Ray`] could not start from.
    #[inline]
    pub fn line_of_sight(&self, a: impl Into<[f32; 3]>, b: impl Into<[f32; 3]>) -> bool {
        self.is_segment_clear(a.into(), b.into())
    }

    fn is_segment_clear(&self, a: [f32; 3], b: [f32; 3]) -> bool {
        if !(Ray::between(a, b).is_castable() && Ray::between(b, a).is_castable()) {
            return true;
        }
        // In a fixed order, the two directions are one and the same calculation.
        let (from, to) = if a < b { (a, b) } else { (b, a) };
        let origin = from.map(f64::from);
        let direction = per_axis(|axis| f64::from(to[axis]) - origin[axis]);
        let exact = ExactRay { origin, direction, t_min: 0.0, t_max: 1.0 };
        match step(self, &Ray::between(from, to), 1.0, (u32::MAX, Stats::NONE), &mut |_| {}) {
            Stepped::Clear => true,
            Stepped::Enters { cell, face, .. } => {
                exact.hit_plane(&self.lattice, cell, face).0 >= 1.0
            }
            Stepped::ClearUntil(clear_until) => {
                LineOfSight { grid: self, exact, clear_until }.dispatch(Isa::detect())
            }
        }
    }
}

struct LineOfSight<'a> {
    grid: &'a GridRef<'a>,
    exact: ExactRay,
    clear_until: f32,
}

impl Job for LineOfSight<'_> {
    type Output = bool;

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) -> bool {
        let mut clear = true;
        walk_ray(
            self.grid,
            backend,
            (&self.exact, self.clear_until),
            (u32::MAX, Stats::NONE),
            |_| {},
            |cell_hit, _| {
                clear = cell_hit.enter >= 1.0;
                if clear { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
        clear
    }
}
