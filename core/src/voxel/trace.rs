//! The steps of a ray, for drawing.

use hitscan_kernels::{Backend, Job};

use super::{CellBox, GridRef};
use crate::query::Resolve;
use crate::{Hit, Ray};

impl GridRef<'_> {
    /// [`cast_ray`](crate::Collider::cast_ray), showing `step` each block that the ray steps into
    /// and each cell that it is tested against, in order. A block comes before those inside it.
    ///
    /// The steps are what [`Counters`](crate::Counters) count, and may change between versions.
    pub fn trace_ray(&self, ray: Ray, mut step: impl FnMut(CellBox)) -> Option<Hit> {
        ray.is_castable()
            .then(|| Trace { grid: self, ray, step: &mut step }.dispatch(self.backend()))?
    }
}

struct Trace<'a> {
    grid: &'a GridRef<'a>,
    ray: Ray,
    step: &'a mut dyn FnMut(CellBox),
}

impl Job for Trace<'_> {
    type Output = Option<Hit>;

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> Option<Hit> {
        let (mut closest, options) = (None, self.grid.options());
        super::ray::search(self.grid, backend, &self.ray, &options, &mut closest, |block| {
            (self.step)(block.cells())
        });
        closest
    }
}
