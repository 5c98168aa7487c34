//! The borrowed scene for rays and sweeps that take the whole step.

use super::scene_view::SceneRef;
use super::slot::Instance;
use crate::collider::{Collider, own_view};
use crate::geometry::Aabb;
use crate::placement::{Instances, StepInstances};
use crate::search::{
    Collector, Entry, Hit, InstanceBounds, JointVisitor, Movement, Options, Resolve, Target,
    for_each_query,
};
use core::fmt;

/// A scene in which a ray's or a sweep's `t` is the time, from 0 at the step's start to 1 at its end. It
/// meets each instance and part where that is at the same moment, and ends with the step. Overlaps and
/// distances are those at the end. Query it through [`Collider`].
///
/// What does not turn is met exactly. What turns is never met late, but may be met while there is still a
/// gap, of up to 2⁻¹¹ of its reach from its own origin, plus 2⁻⁷ of the swept shape's and 2⁻¹⁸ of the path's
/// length. Each instance or part that turns gives its first contact alone, and a ray meets it as a
/// sphere with no radius does.
pub struct StepRef<'a, T>(SceneRef<'a, T>);

impl<'a, T> SceneRef<'a, T> {
    /// The same view, for rays and sweeps that take the whole step.
    #[inline]
    pub fn through_step(mut self) -> StepRef<'a, T> {
        self.context.set_time(None);
        StepRef(self)
    }
}

impl<T: Collider> SceneRef<'_, T> {
    /// The bounds of what an instance holds, in its own frame.
    fn own_bounds(&self, index: u32) -> InstanceBounds {
        let bounds = |it: &Instance<T>| it.item.view().target().instance_bounds();
        self.instance(index).map_or(InstanceBounds::NOTHING, bounds)
    }
}

own_view!(StepRef<'_, T>, T);

for_each_query! { Q =>
    impl<'q, T: Collider> Entry<Q<'q>> for StepRef<'_, T> {
        #[inline]
        fn general(&self, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            let instances = Instances { context: &self.0.context, slots: &self.0 };
            let own_bounds = &|index| self.0.own_bounds(index);
            StepInstances { instances, spheres: &self.0, own_bounds }.general(query, options, collector);
        }
    }
}

impl<T: Collider> Target for StepRef<'_, T> {
    fn extent(&self) -> Aabb {
        self.0.extent()
    }

    fn instance_bounds(&self) -> InstanceBounds {
        // A scene does not keep count of how its instances move.
        InstanceBounds { movement: Movement::Turns, ..self.0.instance_bounds() }
    }

    fn joints_in_step(&self, instance: u32, part: u32, visit: JointVisitor) {
        if let Some(instance) = self.0.instance(instance) {
            self.0.joints(instance, part, visit);
        }
    }

    fn material_at(&self, hit: &Hit) -> Option<u32> {
        self.0.material_at(hit)
    }

    fn polygon_at(&self, hit: &Hit) -> Option<u32> {
        self.0.polygon_at(hit)
    }

    fn uv_at(&self, hit: &Hit) -> Option<[f32; 2]> {
        self.0.uv_at(hit)
    }

    fn local_hit(&self, hit: &Hit) -> Option<Hit> {
        self.0.local_hit(hit)
    }
}

impl<T> Clone for StepRef<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for StepRef<'_, T> {}

impl<T> fmt::Debug for StepRef<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("StepRef").field(&self.0).finish()
    }
}
