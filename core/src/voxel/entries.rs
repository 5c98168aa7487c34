//! Where the queries of grids are compiled.

use super::block::Block;
use super::ray::cast_ray;
use super::step::prefetch;
use super::view::GridRef;
use crate::geometry::{Aabb, Ray};
use crate::search::{
    Collector, Entry, Hit, Options, Target, Traversal, for_each_query, ray_entries, run_general,
};
use hitscan_kernels::{Backend, Job};

for_each_query! { Q =>
    impl<'q> Entry<Q<'q>> for GridRef<'_> {
        fn general(&self, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            run_general(self, query, options, collector);
        }
    }
}

crate::search::adds_no_winding!(GridRef<'_>);

impl Target for GridRef<'_> {
    fn extent(&self) -> Aabb {
        self.lattice.bounds(self.tree.root.bounds)
    }

    fn material_at(&self, hit: &Hit) -> Option<u32> {
        Some(hit.primitive)
    }

    ray_entries!();
}

impl<C: Collector + ?Sized, const GENERAL: bool> Job
    for Traversal<'_, GridRef<'_>, Ray, C, GENERAL>
{
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Traversal { target: grid, query: ray, options, collector } = self;
        if ray.is_castable() {
            cast_ray::<C, GENERAL>(grid, backend, ray, options, collector, ignore_step);
        }
    }
}

/// In a grid too large for the nearer caches, this fetches for later rays while it casts each one.
impl<C: Collector + Default> Job for Traversal<'_, GridRef<'_>, [Ray], [C], false> {
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        const AHEAD: usize = 3;
        let Traversal { target: grid, query: rays, options, collector: collectors } = self;
        let is_large = size_of_val(grid.tree.bricks) > 1 << 20;
        for (at, (query, collector)) in rays.iter().zip(collectors).enumerate() {
            if let Some(later) = rays.get(at + AHEAD).filter(|_| is_large) {
                prefetch(grid, backend, later);
            }
            *collector = C::default();
            Traversal::<_, _, _, false> { target: grid, query, options, collector }.run(backend);
        }
    }
}

/// An `on_step` that does nothing. Unlike a closure it has one type, so its callers share one copy of
/// the walker.
#[cfg_attr(optimized, inline(always))]
fn ignore_step(_: Block) {}
