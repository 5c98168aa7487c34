//! A query of a scene that takes the whole step.

use super::group::{Group, GroupQuery, Member};
use super::instances::{Instances, Slots};
use super::spinning::Spinning;
use super::to_world::MemberId;
use crate::contact::Round;
use crate::geometry::Sphere;
use crate::search::{
    Cast, Collector, Entry, InstanceBounds, Options, Redirection, SphereCast, for_each_query,
};
use hitscan_kernels::Vec3;

/// A scene, ready for queries of type `Q` through the step.
pub(crate) struct StepInstances<'a, Q> {
    pub instances: Instances<'a, Q>,
    /// A ray at a rotating instance is cast as a sphere of no radius, since a sphere can be grown.
    pub spheres: &'a dyn Slots<SphereCast>,
    /// The bounds of what the instance in a slot holds, in its own frame.
    pub own_bounds: &'a dyn Fn(u32) -> InstanceBounds,
}

for_each_query! { Q =>
    impl<'q> Entry<Q<'q>> for StepInstances<'_, Q<'q>> {
        fn general(&self, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            self.search(query, options, collector);
        }
    }
}

impl<Q> StepInstances<'_, Q> {
    fn search(&self, query: &Q, options: &Options, collector: &mut dyn Collector)
    where
        Q: GroupQuery,
    {
        let shortened = query.course().map(|course| course.path).filter(|path| path.t_max > 1.0);
        let shortened =
            shortened.map(|path| query.redirected(&Redirection::to_span([path.t_min, 1.0])));
        let Some(query) = shortened.as_ref().map_or(Some(query), Option::as_ref) else { return };

        let as_sphere =
            |member: Member, ray: &Q, options: &Options, collector: &mut dyn Collector| {
                let Some(path) = ray.course().map(|course| course.path) else { return };
                let scene = (self.instances.context, self.spheres);
                if let MemberId::Instance(index) = member.id
                    && let Some(spinning) = &Spinning::new(scene, (index, member.placement), &path)
                {
                    return spinning.cast(|| (self.own_bounds)(index), options, collector);
                }
                let (point, motion) =
                    (Round::from(Sphere::new(path.origin, 0.0)), Vec3::from(path.direction));
                let Some(sphere) =
                    &mut SphereCast::new(point, motion.widen(), [path.t_min, path.t_max])
                else {
                    return;
                };
                if path.leaving.is_some() {
                    sphere.allow(|_| 0.0);
                }
                let spheres = Instances { context: self.instances.context, slots: self.spheres };
                spheres.selected().search_displaced(member, sphere, options, collector);
            };
        self.instances.walk(Q::IS_RAY.then_some(&as_sphere), query, options, collector);
    }
}
