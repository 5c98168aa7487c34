//! The traversal with the caller's own test of triangles.

use super::view::{Layout, MeshRef};
use crate::geometry::{MAX_REACH, Ray};
use crate::search::{Flow, Options};
use crate::tree::{FnVisitor, Stats, walk};
use crate::triangles::{Run, Triangle};
use hitscan_kernels::{Backend, Block, Job, Node, Real, Slabs};

pub(super) struct Visit<'a, L: Layout> {
    pub mesh: &'a MeshRef<'a, L>,
    pub options: &'a Options<'a>,
    pub ray: &'a Ray,
    pub reach: f32,
    pub callback: &'a mut dyn FnMut(&Triangle) -> Flow,
}

impl<L: Layout<Node = Node<W>>, const W: usize> Job for Visit<'_, L> {
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Visit { mesh, options, ray, reach, callback } = self;
        if !ray.is_in_range() || reach.is_nan() {
            return;
        }
        let reach = reach.clamp(0.0, MAX_REACH);
        let (data, stats) = (&mesh.data(), Stats(options.counters));
        let mut show = |block: &Block, count: usize, mut limit: f32| {
            for lane in 0..count {
                if limit >= 0.0 && mesh.attributes.masks.admits(block.ids[lane], options.mask) {
                    limit = callback(&Triangle::of(block, lane)).applied_to(limit);
                }
            }
            limit
        };
        let mut visitor = FnVisitor::new(
            Slabs::new(ray.origin, ray.direction, ray.t_min, [reach; 3]),
            ray.t_max.smaller(f32::MAX),
            #[cfg_attr(optimized, inline(always))]
            |leaf| Some(L::address(data, leaf)),
            #[cfg_attr(optimized, inline(always))]
            |leaf, mut limit| {
                Run::<L>::for_each(
                    data,
                    leaf,
                    stats,
                    #[cfg_attr(optimized, inline(always))]
                    |run| {
                        run.with_block(
                            backend,
                            #[cfg_attr(optimized, inline(always))]
                            |block, count| {
                                limit = show(block, count, limit);
                            },
                        )
                    },
                );
                limit
            },
        );
        walk(backend, L::nodes(data), stats, &mut visitor);
    }
}
