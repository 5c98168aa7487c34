//! The borrowed scene that queries run on.

use super::member::{first_hits, search_view, wide_mesh_of, with_options};
use super::slot::{Instance, InstanceSlot};
use crate::collider::{Collider, own_view};
use crate::geometry::{Aabb, Affine, Ray, Transform};
use crate::placement::{Instances, Placement, RayEntries, SceneContext, Slots, Start, Trajectory};
use crate::search::{
    Collector, ColliderKind, Entry, Handle, Hit, InstanceBounds, JointVisitor, Movement, Options,
    Resolve, Target, WideMesh, for_each_query,
};
use core::fmt;
use hitscan_kernels::Vec3;

/// A borrowed [`StoredScene`](super::StoredScene) with a [`Selection`](super::Selection), a base and a time.
/// Query it through [`Collider`].
pub struct SceneRef<'a, T> {
    pub(super) slots: &'a [InstanceSlot<T>],
    pub(super) context: SceneContext<'a>,
}

own_view!(SceneRef<'_, T>, T);

for_each_query! { Q =>
    impl<'q, T: Collider> Entry<Q<'q>> for SceneRef<'_, T> {
        #[inline]
        fn general(&self, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            Instances { context: &self.context, slots: self }.general(query, options, collector);
        }
    }

    impl<'q, T: Collider> Slots<Q<'q>> for SceneRef<'_, T> {
        fn placement(&self, index: u32) -> Option<&Placement> {
            self.selected(index)
        }

        fn start(&self, index: u32) -> Option<&Start> {
            self.instance(index).filter(|instance| instance.moves).map(|instance| &instance.start)
        }

        fn search(&self, index: u32, query: &Q<'q>, options: &Options, collector: &mut dyn Collector) {
            if let Some(instance) = &self.slots[index as usize].instance {
                search_view(&instance.item.view(), query, options, collector);
            }
        }
    }
}

impl<T: Collider> RayEntries for SceneRef<'_, T> {
    fn wide_mesh<'a>(&'a self, index: u32, mesh: &mut WideMesh<'a>) -> bool {
        self.instance(index).is_some_and(|instance| wide_mesh_of(&instance.item.view(), mesh))
    }

    fn closest_hit(&self, index: u32, ray: &Ray, options: &Options, closest: &mut Option<Hit>) {
        if let Some(Instance { item, .. }) = self.instance(index) {
            with_options(&item.view(), options, |it, options| {
                it.closest_hit(ray, options, closest)
            });
        }
    }

    fn any_hit(&self, index: u32, ray: &Ray, options: &Options, any: &mut bool) {
        if let Some(Instance { item, .. }) = self.instance(index) {
            with_options(&item.view(), options, |it, options| it.any_hit(ray, options, any));
        }
    }
}

impl<'a, T> SceneRef<'a, T> {
    /// The same view, in coordinates that are measured from `base`, which is a point of the world.
    ///
    /// Near the base, every query is as accurate as it is near the origin. With a base that holds a NaN
    /// or is beyond 2⁴⁰, queries find nothing.
    #[inline]
    #[must_use]
    pub fn relative_to(mut self, base: impl Into<[f64; 3]>) -> Self {
        self.context.base = Some(Vec3::from(base.into()));
        self
    }

    /// The same view at a moment of the step, from 0 at its start to 1 at its end. Every query meets each
    /// instance and part where it then is. A time outside the step is its nearer end, and at a NaN
    /// queries find nothing.
    #[inline]
    #[must_use]
    pub fn at_time(mut self, time: f32) -> Self {
        match time >= 1.0 {
            true => self.context.time = None,
            false => self.context.set_time(Some(time)),
        }
        self
    }

    /// The point of the world from which its coordinates are measured.
    #[inline]
    pub fn base(&self) -> [f64; 3] {
        self.context.base.unwrap_or_default().to_array()
    }

    /// The handle of the instance that a hit names.
    #[inline]
    pub fn handle(&self, instance: u32) -> Option<Handle> {
        self.instance(instance).map(|_| self.slots[instance as usize].handle(instance))
    }

    /// What an instance holds, unless it has been removed.
    #[inline]
    pub fn get(&self, handle: Handle) -> Option<&'a T> {
        self.by_handle(handle).map(|instance| &instance.item)
    }

    /// The user data of the instance that a hit is on. A predicate may ask for it.
    #[inline]
    pub fn user_data_at(&self, hit: &Hit) -> Option<u64> {
        self.instance(hit.instance).map(|instance| instance.user_data)
    }

    /// The transform from an instance's frame to this view's coordinates, at its time, unless it has been
    /// removed.
    pub fn transform(&self, handle: Handle) -> Option<Transform> {
        let instance = self.by_handle(handle)?;
        let joint = self.context.joint(instance.start(), &instance.placement.frame);
        Some(Trajectory::new(&|visit| visit(joint)).transform_at(self.moment(1.0)))
    }

    /// The view's time, or `otherwise` if it is [seen through the step](super::StepRef).
    fn moment(&self, otherwise: f32) -> f32 {
        self.context.time.map_or(1.0, |time| time.moment.unwrap_or(otherwise))
    }

    #[inline]
    pub(super) fn by_handle(&self, handle: Handle) -> Option<&'a Instance<T>> {
        let slot = self.slots.get(handle.index as usize)?;
        slot.instance.as_ref().filter(|_| slot.generation == handle.generation)
    }

    #[inline]
    pub(super) fn instance(&self, index: u32) -> Option<&'a Instance<T>> {
        self.slots.get(index as usize)?.instance.as_ref()
    }

    /// An instance's placement, if it is selected.
    #[inline]
    pub(super) fn selected(&self, index: u32) -> Option<&Placement> {
        let slot = &self.slots[index as usize];
        let Some(Instance { placement, .. }) = &slot.instance else { return None };
        match self.context.selection {
            Some(selection)
                if !selection.has_instance(slot.handle(index), placement.outer.kind) =>
            {
                None
            }
            _ => Some(placement),
        }
    }

    /// Walks each instance's box down the tree.
    pub(super) fn touching_pairs(&self, visit: &mut dyn FnMut(Handle, Handle)) {
        let placed = |index| {
            let instance = self.instance(index)?;
            let bounds = instance.world_bounds();
            (!bounds.is_empty()).then_some((bounds, &instance.placement))
        };
        let handle = |index: u32| self.slots[index as usize].handle(index);
        for first in 0..self.slots.len() as u32 {
            let Some((bounds, own)) = placed(first) else { continue };
            // Bounds may overhang the tree's boxes. Each pair is reported by the instance with the
            // greater overhang, whose grown search box is sure to find the other.
            let overhang = own.overhang();
            let reach = if overhang > 0.0 { bounds.grown(overhang).padded() } else { bounds };
            self.context.touching(reach, None, &mut |second| {
                if let Some((other, theirs)) = placed(second)
                    && bounds.touches(other)
                    && (theirs.overhang(), first) < (overhang, second)
                {
                    visit(handle(first.min(second)), handle(first.max(second)));
                }
            });
        }
    }
}

impl<T: Collider> SceneRef<'_, T> {
    /// The transform from the frame of a part of an instance to this view's coordinates, at its time, if
    /// there is such a part. An instance that is not a pose is all one, whatever `part` says.
    ///
    /// What stands on it is carried through the step by this at time 1, after its inverse at time 0.
    pub fn part_transform(&self, handle: Handle, part: u32) -> Option<Transform> {
        self.along(self.by_handle(handle)?, part, |trajectory| {
            trajectory.transform_at(self.moment(1.0))
        })
    }

    /// The velocity, in lengths for each whole step, of the point of an instance's part that is at `point`
    /// at this view's time. Parts are as for [`part_transform`](Self::part_transform).
    pub fn velocity_at(
        &self,
        handle: Handle,
        part: u32,
        point: impl Into<[f32; 3]>,
    ) -> Option<[f32; 3]> {
        let point = point.into();
        self.along(self.by_handle(handle)?, part, |trajectory| {
            trajectory.velocity_at(self.moment(1.0), point)
        })
    }

    #[inline]
    fn rays(&self) -> Instances<'_, Ray> {
        Instances { context: &self.context, slots: self }
    }

    /// Calls `ask` with the trajectory of a part of an instance.
    fn along<R>(
        &self,
        instance: &Instance<T>,
        part: u32,
        ask: impl FnOnce(&Trajectory) -> R,
    ) -> Option<R> {
        instance.item.view().target().joints_of_part(part, &mut |_| {})?;
        Some(ask(&Trajectory::new(&|visit| self.joints(instance, part, visit))))
    }

    /// Shows the transforms that lead from a part of an instance to this view's coordinates.
    pub(super) fn joints(&self, instance: &Instance<T>, part: u32, visit: JointVisitor) {
        instance.item.view().target().joints_of_part(part, visit);
        visit(self.context.joint(instance.start(), &instance.placement.frame));
    }
}

impl<T: Collider> Target for SceneRef<'_, T> {
    fn extent(&self) -> Aabb {
        self.context.extent()
    }

    fn instance_bounds(&self) -> InstanceBounds {
        InstanceBounds { kind: ColliderKind::Scene, ..self.context.top.contents }
    }

    fn material_at(&self, hit: &Hit) -> Option<u32> {
        self.instance(hit.instance)?.item.material(hit)
    }

    fn polygon_at(&self, hit: &Hit) -> Option<u32> {
        self.instance(hit.instance)?.item.polygon(hit)
    }

    fn uv_at(&self, hit: &Hit) -> Option<[f32; 2]> {
        self.instance(hit.instance)?.item.uv(hit)
    }

    fn local_hit(&self, hit: &Hit) -> Option<Hit> {
        let instance @ Instance { placement, item, .. } = self.instance(hit.instance)?;
        if self.context.time.is_some() && placement.outer.movement != Movement::Still {
            let to_local = |trajectory: &Trajectory| {
                hit.to_local(&trajectory.state(self.moment(hit.t).into()).0)
            };
            return self.along(instance, hit.part, to_local);
        }
        item.in_part_frame(&hit.to_local(&Affine::new(&self.context.frame_of(placement), None)))
    }

    first_hits!();
}

impl<T> Clone for SceneRef<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for SceneRef<'_, T> {}

impl<T> fmt::Debug for SceneRef<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SceneRef")
            .field("selection", &self.context.selection)
            .field("base", &self.base())
            .finish_non_exhaustive()
    }
}
