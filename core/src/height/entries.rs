//! Where the queries of height fields are compiled.

use super::leaves::Cells;
use super::nodes::{EVERYWHERE, Nodes};
use super::view::HeightFieldRef;
use crate::geometry::{Aabb, Ray};
use crate::search::{
    Collector, ColliderKind, Entry, Hit, InstanceBounds, Options, RayCollector, ShapeQuery, Target,
    Traversal, for_each_query, ray_entries, run_general,
};
use crate::tree::{interleave, walk};
use crate::triangles::{Masks, RayTest, TriangleVisitor, query_shape};
use hitscan_kernels::{Backend, Job, Real, Vec3};

for_each_query! { Q =>
    impl<'q> Entry<Q<'q>> for HeightFieldRef<'_> {
        fn general(&self, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            run_general(self, query, options, collector);
        }

        // It is no faster, but leaves out the code for uneven scale.
        #[cfg(microcontroller)]
        #[inline(always)]
        fn plain(&self, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            crate::search::run_plain(self, query, options, collector);
        }
    }
}

impl Target for HeightFieldRef<'_> {
    fn extent(&self) -> Aabb {
        self.header.bounds
    }

    fn instance_bounds(&self) -> InstanceBounds {
        let bounds = InstanceBounds::new(self.extent(), ColliderKind::Mesh);
        InstanceBounds { may_be_open: !self.extent().is_empty(), ..bounds }
    }

    fn material_at(&self, hit: &Hit) -> Option<u32> {
        self.materials.get(hit.primitive as usize / 2).map(|&material| material.into())
    }

    fn polygon_at(&self, hit: &Hit) -> Option<u32> {
        Some(hit.primitive / 2).filter(|&cell| (cell as usize) < self.header.grid.cell_count())
    }

    ray_entries!();
}

impl HeightFieldRef<'_> {
    /// The y of the ground at `x` and `z`, as a ray straight down finds it. `None` over a hole or
    /// beyond the grid.
    pub fn height_at(&self, x: f32, z: f32) -> Option<f32> {
        let mut hit = None;
        let down = Ray::new([x, self.header.bounds.max[1], z], [0.0, -1.0, 0.0]);
        self.closest_hit(&down, &Options::new(), &mut hit);
        hit.map(|hit| hit.point[1])
    }
}

impl<C: RayCollector + ?Sized, const GENERAL: bool> Job
    for Traversal<'_, HeightFieldRef<'_>, Ray, C, GENERAL>
{
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Traversal { target: field, query: ray, options, collector } = self;
        let limit = collector.limit();
        let path = Ray { t_max: ray.t_max.smaller(limit), ..*ray };
        if ray.is_castable()
            && let Some(nodes) =
                Nodes::<{ cfg!(for_speed) }>::along(backend, field, (Vec3::splat(0.0), path))
        {
            let test = RayTest::new(ray, limit, &Masks::NONE, options, collector);
            let visitor = &mut TriangleVisitor::<Cells, _, GENERAL> { data: field, test };
            walk(backend, nodes, options.stats::<GENERAL>(), visitor);
        }
    }
}

impl<C: RayCollector + Default> Job for Traversal<'_, HeightFieldRef<'_>, [Ray], [C], false> {
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Traversal { target: field, query: rays, options, collector: collectors } = self;
        collectors.iter_mut().take(rays.len()).for_each(|collector| *collector = C::default());
        let mut queries = rays.iter().zip(collectors);
        if !B::PREFETCHES {
            for (query, collector) in queries {
                backend.call(Traversal::<_, _, C, false> {
                    target: field,
                    query,
                    options,
                    collector,
                });
            }
        } else if let Some(nodes) = Nodes::<true>::along(backend, field, EVERYWHERE) {
            interleave(
                backend,
                nodes,
                #[cfg_attr(optimized, inline(always))]
                |part| loop {
                    let (ray, collector) = queries.next()?;
                    if ray.is_castable()
                        && let Some(own) = Nodes::along(backend, field, (Vec3::splat(0.0), *ray))
                    {
                        let test = RayTest::new(ray, f32::MAX, &Masks::NONE, options, collector);
                        *part = own;
                        return Some(TriangleVisitor::<Cells, _, false> { data: field, test });
                    }
                },
            );
        }
    }
}

impl<S: ShapeQuery, const GENERAL: bool> Job
    for Traversal<'_, HeightFieldRef<'_>, S, dyn Collector + '_, GENERAL>
{
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Traversal { target: field, query: shape, options, collector } = self;
        // Under uneven scale the shape is in another frame.
        let envelope = match GENERAL && options.affine.is_some() {
            true => EVERYWHERE,
            false => shape.envelope(shape.limit().smaller(collector.limit())),
        };
        if let Some(nodes) = Nodes::<false>::along(backend, field, envelope) {
            let tree = (nodes, field, &Masks::NONE);
            query_shape::<Cells, S, 8, GENERAL>(backend, tree, shape, options, collector);
        }
    }
}
