//! The boundary between a user's crate and the traversals.
//!
//! Each structure implements [`Target`] for a concrete type, so its methods are compiled here and
//! nowhere else. They are separate functions rather than one table, so that a program links only
//! those that it calls.

use super::bounds::{ColliderKind, InstanceBounds};
use super::collector::Collector;
use super::hit::Hit;
use super::options::Options;
use super::pieces::PieceQuery;
use super::shape::cast::{CapsuleCast, SphereCast};
use super::shape::convex_cast::ConvexCast;
use super::shape::convex_distance::ConvexDistance;
use super::shape::distance::{CapsuleDistance, SphereDistance};
use super::shape::overlap::BoxOverlap;
use super::time::JointVisitor;
use super::wide_mesh::WideMesh;
use super::winding::Winding;
use crate::geometry::{Aabb, Ray};

/// Repeats some items with `$Q<'q>` as each kind of query, where `'q` is how long it borrows its shape.
macro_rules! for_each_query {
    ($Q:ident => $($item:item)+) => {
        const _: () = { type $Q<'q> = $crate::geometry::Ray; $($item)+ };
        const _: () = { type $Q<'q> = $crate::search::SphereCast; $($item)+ };
        const _: () = { type $Q<'q> = $crate::search::CapsuleCast; $($item)+ };
        const _: () = { type $Q<'q> = $crate::search::ConvexCast<'q>; $($item)+ };
        const _: () = { type $Q<'q> = $crate::search::SphereDistance; $($item)+ };
        const _: () = { type $Q<'q> = $crate::search::CapsuleDistance; $($item)+ };
        const _: () = { type $Q<'q> = $crate::search::ConvexDistance<'q>; $($item)+ };
        const _: () = { type $Q<'q> = $crate::search::BoxOverlap; $($item)+ };
        const _: () = { type $Q<'q> = $crate::search::Winding; $($item)+ };
        const _: () = { type $Q<'q> = $crate::search::PieceQuery<'q>; $($item)+ };
    };
}
pub(crate) use for_each_query;

/// Geometry that answers queries of type `Q`.
pub trait Entry<Q> {
    /// Offers `collector` every hit within its limit and the query's, in any order.
    fn general(&self, query: &Q, options: &Options, collector: &mut dyn Collector);

    /// The same for [plain](Options::is_plain) options, where that is faster.
    #[cfg_attr(optimized, inline(always))]
    fn plain(&self, query: &Q, options: &Options, collector: &mut dyn Collector) {
        self.general(query, options, collector);
    }

    /// Whichever of the two suits the options. Where those are constant, the other is not linked.
    #[cfg_attr(optimized, inline(always))]
    fn enter(&self, query: &Q, options: &Options, collector: &mut dyn Collector) {
        match options.is_plain() {
            true => self.plain(query, options, collector),
            false => self.general(query, options, collector),
        }
    }
}

/// Queries, each with the collector for its hits.
pub type Batch<'a, 'c, Q> = &'a mut dyn Iterator<Item = (Q, &'c mut dyn Collector)>;

/// Geometry that answers every kind of query.
///
/// The methods that take [`Options`] are fast paths for [`Entry`], and need plain options.
pub trait Target:
    Entry<Ray>
    + Entry<Winding>
    + Entry<SphereCast>
    + Entry<CapsuleCast>
    + for<'q> Entry<ConvexCast<'q>>
    + Entry<SphereDistance>
    + Entry<CapsuleDistance>
    + for<'q> Entry<ConvexDistance<'q>>
    + Entry<BoxOverlap>
    + for<'q> Entry<PieceQuery<'q>>
{
    /// A box around everything that can be hit.
    fn extent(&self) -> Aabb;

    /// What a scene must know to place it.
    fn instance_bounds(&self) -> InstanceBounds {
        InstanceBounds::new(self.extent(), ColliderKind::Rigid)
    }

    /// Its nodes and triangles, if it is a mesh of the fast layout. They outlive the view.
    fn wide_mesh<'a>(&self) -> Option<WideMesh<'a>>
    where
        Self: 'a,
    {
        None
    }

    /// One of its hits, in the frame of the part or instance that it is on.
    fn local_hit(&self, hit: &Hit) -> Option<Hit> {
        Some(*hit)
    }

    /// Shows the transforms that lead out of a part's frame, unless it is a pose with no such part.
    fn joints_of_part(&self, _part: u32, _visit: JointVisitor) -> Option<()> {
        Some(())
    }

    /// The same for a part of an instance, if it is seen through the step and not at one moment.
    fn joints_in_step(&self, _instance: u32, part: u32, visit: JointVisitor) {
        self.joints_of_part(part, visit);
    }

    /// The material at one of its hits.
    fn material_at(&self, _hit: &Hit) -> Option<u32> {
        None
    }

    /// The source polygon at one of its hits.
    fn polygon_at(&self, _hit: &Hit) -> Option<u32> {
        None
    }

    /// The texture coordinates at one of its hits.
    fn uv_at(&self, _hit: &Hit) -> Option<[f32; 2]> {
        None
    }

    /// The closest hit of a ray.
    fn closest_hit(&self, ray: &Ray, options: &Options, closest: &mut Option<Hit>) {
        self.plain(ray, options, closest);
    }

    /// Whether a ray hits.
    fn any_hit(&self, ray: &Ray, options: &Options, any: &mut bool) {
        self.plain(ray, options, any);
    }

    /// Overwrites a result with the closest hit of each ray.
    fn closest_hits(&self, rays: &[Ray], options: &Options, closest: &mut [Option<Hit>]) {
        cast_in_turn(self, rays, options, closest);
    }

    /// Overwrites a result with whether each ray hits.
    fn any_hits(&self, rays: &[Ray], options: &Options, any: &mut [bool]) {
        cast_in_turn(self, rays, options, any);
    }

    /// Casts each sphere of a batch.
    fn cast_spheres(&self, batch: Batch<SphereCast>, options: &Options) {
        enter_in_turn(self, batch, options);
    }

    /// Searches around each sphere of a batch.
    fn near_spheres(&self, batch: Batch<SphereDistance>, options: &Options) {
        enter_in_turn(self, batch, options);
    }

    /// Casts each capsule of a batch.
    fn cast_capsules(&self, batch: Batch<CapsuleCast>, options: &Options) {
        enter_in_turn(self, batch, options);
    }
}

/// A batch of rays, one at a time.
pub(crate) fn cast_in_turn<C: Collector + Default>(
    target: &(impl Entry<Ray> + ?Sized),
    rays: &[Ray],
    options: &Options,
    collectors: &mut [C],
) {
    for (ray, collector) in rays.iter().zip(collectors) {
        *collector = C::default();
        target.enter(ray, options, collector);
    }
}

/// A batch of shapes, one at a time.
pub(crate) fn enter_in_turn<Q>(
    target: &(impl Entry<Q> + ?Sized),
    batch: Batch<Q>,
    options: &Options,
) {
    for (query, collector) in batch {
        target.enter(&query, options, collector);
    }
}
