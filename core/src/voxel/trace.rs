//! The steps of a ray, for drawing.

use super::block::CellBox;
use super::ray::cast_ray;
use super::view::GridRef;
use crate::geometry::Ray;
use crate::search::{Hit, Options};
use hitscan_kernels::{Backend, Isa, Job};

impl GridRef<'_> {
    /// [`cast_ray`](crate::Collider::cast_ray), showing `step` each block that the ray steps into
    /// and each cell that it is tested against, in order. A block comes before those inside it.
    ///
    /// The steps are what [`Counters`](crate::Counters) count, and may change between versions.
    pub fn trace_ray(&self, ray: Ray, mut step: impl FnMut(CellBox)) -> Option<Hit> {
        self.trace(ray, &mut step)
    }

    fn trace(&self, ray: Ray, step: &mut dyn FnMut(CellBox)) -> Option<Hit> {
        ray.is_castable().then(|| Trace { grid: self, ray, step }.dispatch(Isa::detect()))?
    }
}

struct Trace<'a> {
    grid: &'a GridRef<'a>,
    ray: Ray,
    step: &'a mut dyn FnMut(CellBox),
}

impl Job for Trace<'_> {
    type Output = Option<Hit>;

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) -> Option<Hit> {
        let (mut closest, options) = (None, Options::new());
        cast_ray::<_, false>(self.grid, backend, &self.ray, &options, &mut closest, |block| {
            (self.step)(block.cells())
        });
        closest
    }
}
