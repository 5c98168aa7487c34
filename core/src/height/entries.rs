//! Where the queries of height fields are compiled.

use super::leaves::Cells;
use super::nodes::{EVERYWHERE, Nodes};
use super::view::HeightFieldRef;
use crate::geometry::{Aabb, Ray};
use crate::search::{
    Collector, ColliderKind, Entry, Hit, InstanceBounds, Options, RayCollector, ShapeQuery, Target,
    Traversal, for_each_query, ray_entries, run_general,
};
use crate::tree::walk;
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

    ray_entries!(closest_hit(Ray, Option<Hit>), any_hit(Ray, bool));

    fn closest_hits(&self, rays: &[Ray], options: &Options, closest: &mut [Option<Hit>]) {
        for (ray, closest) in rays.iter().zip(closest) {
            *closest = None;
            self.closest_hit(ray, options, closest);
        }
    }

    fn any_hits(&self, rays: &[Ray], options: &Options, any: &mut [bool]) {
        for (ray, any) in rays.iter().zip(any) {
            *any = false;
            self.any_hit(ray, options, any);
        }
    }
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
