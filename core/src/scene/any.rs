//! A view of whichever kind, chosen at run time: what lets one scene hold several kinds.

use super::pose_view::PoseRef;
use crate::collider::{Collider, own_view};
use crate::geometry::{Aabb, Ray};
use crate::height::HeightFieldRef;
use crate::mesh::{Compact, MeshRef};
use crate::search::{
    Batch, CapsuleCast, Collector, Entry, Hit, InstanceBounds, JointVisitor, Options, SphereCast,
    SphereDistance, Target, WideMesh, for_each_query,
};
use crate::solid::{Primitive, SetRef};
use crate::voxel::GridRef;

/// Any kind of collider that can be an instance. A program that names it holds the code of them all.
///
/// `M` is the type of the models' meshes, and `C` that of the compact models'.
#[derive(Debug)]
#[non_exhaustive]
pub enum AnyRef<'a, M = MeshRef<'a>, C = MeshRef<'a, Compact>> {
    /// A mesh.
    Mesh(MeshRef<'a>),
    /// A mesh of the compact layout.
    CompactMesh(MeshRef<'a, Compact>),
    /// A posed model of such meshes.
    CompactPose(PoseRef<'a, C>),
    /// A posed model.
    Pose(PoseRef<'a, M>),
    /// A set of solids.
    Solids(SetRef<'a>),
    /// A voxel grid.
    Voxels(GridRef<'a>),
    /// One solid.
    Primitive(Primitive<'a>),
    /// A height field.
    Heights(HeightFieldRef<'a>),
}

/// Evaluates `$body` with `$view` as whichever view `$any` holds.
macro_rules! each {
    ($any:expr, $view:ident => $body:expr) => {
        match $any {
            AnyRef::Mesh($view) => $body,
            AnyRef::CompactMesh($view) => $body,
            AnyRef::CompactPose($view) => $body,
            AnyRef::Pose($view) => $body,
            AnyRef::Solids($view) => $body,
            AnyRef::Voxels($view) => $body,
            AnyRef::Primitive($view) => $body,
            AnyRef::Heights($view) => $body,
        }
    };
}

own_view!(AnyRef<'_, M, C>, M, C);

for_each_query! { Q =>
    impl<'q, M: Collider, C: Collider> Entry<Q<'q>> for AnyRef<'_, M, C> {
        fn general(&self, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            each!(self, view => view.general(query, options, collector));
        }

        fn plain(&self, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            each!(self, view => view.plain(query, options, collector));
        }
    }
}

/// Defines methods that call the same method of whichever view is held.
macro_rules! forward {
    ($(fn $name:ident($($parameter:ident: $type:ty),*) $(-> $output:ty)?;)+) => {$(
        fn $name(&self, $($parameter: $type),*) $(-> $output)? {
            each!(self, view => view.$name($($parameter),*))
        }
    )+};
}

impl<M: Collider, C: Collider> Target for AnyRef<'_, M, C> {
    #[inline]
    fn wide_mesh<'a>(&self) -> Option<WideMesh<'a>>
    where
        Self: 'a,
    {
        if let AnyRef::Mesh(mesh) = self { mesh.wide_mesh() } else { None }
    }

    forward! {
        fn extent() -> Aabb;
        fn instance_bounds() -> InstanceBounds;
        fn local_hit(hit: &Hit) -> Option<Hit>;
        fn joints_of_part(part: u32, visit: JointVisitor) -> Option<()>;
        fn material_at(hit: &Hit) -> Option<u32>;
        fn polygon_at(hit: &Hit) -> Option<u32>;
        fn uv_at(hit: &Hit) -> Option<[f32; 2]>;
        fn closest_hit(ray: &Ray, options: &Options, closest: &mut Option<Hit>);
        fn any_hit(ray: &Ray, options: &Options, any: &mut bool);
        fn closest_hits(rays: &[Ray], options: &Options, closest: &mut [Option<Hit>]);
        fn any_hits(rays: &[Ray], options: &Options, any: &mut [bool]);
        fn cast_spheres(batch: Batch<SphereCast>, options: &Options);
        fn near_spheres(batch: Batch<SphereDistance>, options: &Options);
        fn cast_capsules(batch: Batch<CapsuleCast>, options: &Options);
    }
}

impl<M, C> Clone for AnyRef<'_, M, C> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<M, C> Copy for AnyRef<'_, M, C> {}
