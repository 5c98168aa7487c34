//! The borrowed pose that queries run on.

use super::member::{first_hits, search_view, wide_mesh_of, with_options};
use crate::collider::{Collider, own_view};
use crate::geometry::{Aabb, Ray};
use crate::placement::{Meshes, Parts, PoseData, RayEntries};
use crate::search::{
    Collector, Entry, Hit, InstanceBounds, JointVisitor, Options, Resolve, Target, WideMesh,
    for_each_query,
};
use core::fmt;

/// A borrowed [`StoredPose`](super::StoredPose) with a [`Selection`](super::Selection). Query it through
/// [`Collider`].
pub struct PoseRef<'a, M> {
    pub(super) pose: PoseData<'a>,
    pub(super) meshes: &'a [M],
}

own_view!(PoseRef<'_, M>, M);

for_each_query! { Q =>
    impl<'q, M: Collider> Entry<Q<'q>> for PoseRef<'_, M> {
        #[inline]
        fn general(&self, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            Parts { pose: &self.pose, meshes: self }.general(query, options, collector);
        }
    }

    impl<'q, M: Collider> Meshes<Q<'q>> for PoseRef<'_, M> {
        fn search(&self, mesh: u32, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            search_view(&self.meshes[mesh as usize].view(), query, options, collector);
        }

        fn material(&self, mesh: u32, hit: &Hit) -> Option<u32> {
            self.meshes[mesh as usize].view().target().material_at(hit)
        }
    }
}

impl<M: Collider> RayEntries for PoseRef<'_, M> {
    fn wide_mesh<'a>(&'a self, index: u32, mesh: &mut WideMesh<'a>) -> bool {
        wide_mesh_of(&self.meshes[index as usize].view(), mesh)
    }

    fn closest_hit(&self, mesh: u32, ray: &Ray, options: &Options, closest: &mut Option<Hit>) {
        let view = &self.meshes[mesh as usize].view();
        with_options(view, options, |target, options| target.closest_hit(ray, options, closest));
    }

    fn any_hit(&self, mesh: u32, ray: &Ray, options: &Options, any: &mut bool) {
        let view = &self.meshes[mesh as usize].view();
        with_options(view, options, |target, options| target.any_hit(ray, options, any));
    }
}

impl<M: Collider> PoseRef<'_, M> {
    #[inline]
    fn rays(&self) -> Parts<'_, Ray> {
        Parts { pose: &self.pose, meshes: self }
    }

    /// The mesh that a hit is on.
    fn mesh_of(&self, hit: &Hit) -> Option<&M> {
        self.meshes.get(self.pose.mesh_of(hit)? as usize)
    }
}

impl<M: Collider> Target for PoseRef<'_, M> {
    fn extent(&self) -> Aabb {
        self.pose.extent()
    }

    fn instance_bounds(&self) -> InstanceBounds {
        self.pose.instance_bounds()
    }

    fn material_at(&self, hit: &Hit) -> Option<u32> {
        self.mesh_of(hit)?.material(hit)
    }

    fn polygon_at(&self, hit: &Hit) -> Option<u32> {
        self.mesh_of(hit)?.polygon(hit)
    }

    fn uv_at(&self, hit: &Hit) -> Option<[f32; 2]> {
        self.mesh_of(hit)?.uv(hit)
    }

    fn local_hit(&self, hit: &Hit) -> Option<Hit> {
        self.pose.local_hit(hit)
    }

    fn joints_of_part(&self, part: u32, visit: JointVisitor) -> Option<()> {
        self.pose.joints(part, visit)
    }

    first_hits!();
}

impl<M> Clone for PoseRef<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for PoseRef<'_, M> {}

impl<M> fmt::Debug for PoseRef<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PoseRef").field("selection", self.pose.selection).finish_non_exhaustive()
    }
}
