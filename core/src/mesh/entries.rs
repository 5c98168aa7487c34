//! Where the queries of meshes are compiled, once for each layout.

use super::compact::layout::Compact;
use super::fast::Fast;
use super::layout::LayoutImpl;
use super::open_edges;
use super::traverse::ShapeBatch;
use super::validate::Validate;
use super::view::{Layout, LayoutEntries, MeshRef};
use super::visit::Visit;
use crate::geometry::{Aabb, Ray};
use crate::memory::Line;
use crate::search::{
    Batch, CapsuleCast, Collector, ColliderKind, Entry, Flow, Hit, InstanceBounds, Options,
    SphereCast, SphereDistance, Target, WideMesh, for_each_query, ray_entries, run_general,
    run_plain,
};
use crate::tree::TreeError;
use crate::triangles::Triangle;
use crate::workers::Scheduler;
use hitscan_kernels::{Isa, Job};

macro_rules! entries {
    ($layout:ty) => {
        impl Layout for $layout {}

        impl LayoutEntries for $layout {
            type Target<'a> = MeshRef<'a, Self>;

            #[cfg_attr(optimized, inline(always))]
            fn target<'m, 'a>(mesh: &'m MeshRef<'a, Self>) -> &'m MeshRef<'a, Self> {
                mesh
            }

            fn validate_mesh(mesh: &MeshRef<Self>) -> Result<usize, TreeError> {
                Validate(mesh).dispatch(Isa::detect())
            }

            fn is_open(mesh: &MeshRef<Self>, scheduler: Scheduler) -> bool {
                open_edges::is_open(mesh, scheduler)
            }

            fn list_open_edges(
                mesh: &MeshRef<Self>,
                scheduler: Scheduler,
                storage: &mut [Line],
            ) -> Option<usize> {
                open_edges::list(mesh, scheduler, storage)
            }

            fn visit(
                mesh: &MeshRef<Self>,
                options: &Options,
                ray: &Ray,
                reach: f32,
                callback: &mut dyn FnMut(&Triangle) -> Flow,
            ) {
                Visit { mesh, options, ray, reach, callback }.dispatch(options.isa);
            }
        }

        for_each_query! { Q =>
            impl<'q> Entry<Q<'q>> for MeshRef<'_, $layout> {
                fn general(&self, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
                    run_general(self, query, options, collector);
                }

                #[cfg_attr(microcontroller, inline(always))]
                fn plain(&self, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
                    run_plain(self, query, options, collector);
                }
            }
        }

        impl Target for MeshRef<'_, $layout> {
            fn extent(&self) -> Aabb {
                self.corner_bounds()
            }

            fn instance_bounds(&self) -> InstanceBounds {
                let bounds = InstanceBounds::new(self.extent(), ColliderKind::Mesh);
                InstanceBounds { may_be_open: self.may_be_open, ..bounds }
            }

            #[inline]
            fn wide_mesh<'a>(&self) -> Option<WideMesh<'a>>
            where
                Self: 'a,
            {
                let (nodes, blocks) = <$layout>::wide(self.data())?;
                let (masks, materials) = (self.attributes.masks.0, self.attributes.materials());
                (!nodes.is_empty()).then_some(WideMesh { nodes, blocks, masks, materials })
            }

            fn material_at(&self, hit: &Hit) -> Option<u32> {
                self.attributes.materials().get(hit.primitive as usize).copied()
            }

            fn polygon_at(&self, hit: &Hit) -> Option<u32> {
                self.attributes.polygons().get(hit.primitive as usize).copied()
            }

            fn uv_at(&self, hit: &Hit) -> Option<[f32; 2]> {
                self.attributes.uv(hit)
            }

            ray_entries!();

            fn cast_spheres(&self, batch: Batch<SphereCast>, options: &Options) {
                ShapeBatch { mesh: self, batch, options }.dispatch(options.isa);
            }

            fn near_spheres(&self, batch: Batch<SphereDistance>, options: &Options) {
                ShapeBatch { mesh: self, batch, options }.dispatch(options.isa);
            }

            fn cast_capsules(&self, batch: Batch<CapsuleCast>, options: &Options) {
                ShapeBatch { mesh: self, batch, options }.dispatch(options.isa);
            }
        }
    };
}
entries!(Fast);
entries!(Compact);
