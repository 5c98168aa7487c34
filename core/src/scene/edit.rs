//! Changing a scene. Each change lists its slot, and the commit hands the list to the tree.

use super::instances::StoredScene;
use super::slot::{Instance, InstanceSlot, List, Next};
use crate::collider::Collider;
use crate::geometry::{Transform, Transform64};
use crate::placement::{PlacementRequest, SceneError, Slot, Storage, TopTree, make_room};
use crate::search::Handle;

/// What an instance is given besides its place, for [`SceneEdit::insert_with`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct InstanceOptions {
    mask: u32,
    user_data: u64,
}

impl InstanceOptions {
    /// Every mask bit set, and user data of zero.
    pub const fn new() -> Self {
        Self { mask: u32::MAX, user_data: 0 }
    }

    /// Lets only queries that share a bit with `mask` meet it.
    pub const fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Gives it a number that means nothing to the scene, such as the id of its entity.
    pub const fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}

impl Default for InstanceOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// A [`StoredScene`] that is being changed. Dropping it commits too, but hides any error.
///
/// ```compile_fail,E0502
/// # use hitscan_core::{Collider, Ray, scene::*};
/// # fn stale<T: Collider, S: Storage<InstanceSlot<T>>>(mut scene: StoredScene<T, S>, rock: Handle, ray: Ray) {
/// let mut edit = scene.edit();
/// edit.set_transform(rock, Transform::from_translation([0.0, 0.0, 2.0]));
/// scene.cast_ray(ray); // A stale scene cannot be queried.
/// # }
/// ```
#[derive(Debug)]
#[must_use = "change the scene through this, then commit"]
pub struct SceneEdit<'a, T: Collider, S: Storage<InstanceSlot<T>>> {
    scene: &'a mut StoredScene<T, S>,
    committed: bool,
}

impl<T: Collider, S: Storage<InstanceSlot<T>>> StoredScene<T, S> {
    /// Begins to insert, move and remove instances. Nothing can query the scene until the edit ends.
    pub fn edit(&mut self) -> SceneEdit<'_, T, S> {
        self.published = TopTree::EMPTY;
        self.revision += 1;
        SceneEdit { scene: self, committed: false }
    }
}

impl<T: Collider, S: Storage<InstanceSlot<T>>> SceneEdit<'_, T, S> {
    /// Adds an instance, with every mask bit set.
    ///
    /// Meshes and models take any invertible transform. Other colliders take only rotation,
    /// translation, mirroring and uniform scale.
    pub fn insert(&mut self, item: T, transform: Transform) -> Result<Handle, SceneError> {
        self.add(item, &at_rest(transform.into(), false), InstanceOptions::new())
    }

    /// Adds an instance with a mask and user data, under a [`Transform`] or a [`Transform64`].
    pub fn insert_with(
        &mut self,
        item: T,
        transform: impl Into<Transform64>,
        options: InstanceOptions,
    ) -> Result<Handle, SceneError> {
        self.add(item, &at_rest(transform.into(), true), options)
    }

    /// Takes an instance out, and returns what it held.
    pub fn remove(&mut self, handle: Handle) -> Result<T, SceneError> {
        let first_vacant = self.scene.first_vacant;
        let slot = self.slot(handle)?;
        let instance = slot.instance.take().ok_or(SceneError::StaleHandle)?;
        // A slot that has run out of generations retires, so that no handle comes round again.
        if let Some(generation) = slot.generation.checked_add(1) {
            (slot.generation, slot.next_vacant) = (generation, first_vacant);
            self.scene.first_vacant = Next(handle.index);
        }
        self.scene.len -= 1;
        Ok(instance.item)
    }

    /// Removes each instance that `keep` rejects, given its handle and its user data.
    pub fn retain(&mut self, mut keep: impl FnMut(Handle, u64) -> bool) {
        for index in 0..self.scene.used as u32 {
            if let Some(handle) = self.scene.handle(index)
                && self.scene.user_data(handle).is_some_and(|data| !keep(handle, data))
            {
                drop(self.remove(handle));
            }
        }
    }

    /// Puts an instance somewhere else, where it is at rest. On an error it stays where it was.
    pub fn set_transform(
        &mut self,
        handle: Handle,
        transform: Transform,
    ) -> Result<(), SceneError> {
        self.place(handle, at_rest(transform.into(), false))
    }

    /// The same, with a position in `f64`.
    pub fn set_transform64(
        &mut self,
        handle: Handle,
        transform: Transform64,
    ) -> Result<(), SceneError> {
        self.place(handle, at_rest(transform, true))
    }

    /// Begins a step: each instance that moved in the last one is now at rest where it ended. Poses
    /// have [their own](super::PoseEdit::begin_step).
    pub fn begin_step(&mut self) {
        let StoredScene { storage, changed, moving, has_stale, .. } = &mut *self.scene;
        let mut next = core::mem::replace(moving, List::EMPTY).first;
        while let Some(index) = next.slot() {
            let slot = &mut storage.get_mut().0[index as usize];
            next = core::mem::replace(&mut slot.next_moving, Next::UNLISTED);
            if let Some(instance) = &mut slot.instance
                && core::mem::take(&mut instance.moves)
            {
                // Most will move again before the commit, so they are not placed yet.
                (instance.is_stale, *has_stale) = (true, true);
                changed.add(index, &mut slot.next_changed);
            }
        }
    }

    /// Moves an instance in the course of the step, from where it was when that began. See
    /// [`set_motion`](Self::set_motion).
    pub fn move_to(
        &mut self,
        handle: Handle,
        end: impl Into<Transform64>,
    ) -> Result<(), SceneError> {
        let instance = self.instance(handle)?;
        let start =
            instance.start().copied().unwrap_or_else(|| instance.placement.frame.transform());
        self.set_motion(handle, start, end)
    }

    /// Moves an instance from `start` to `end` in the course of the step, as
    /// [`Motion::between`](crate::Motion::between) says. Queries that name no time meet it at `end`.
    ///
    /// Both must be able to place it, and both or neither must mirror it. On an error it stays as it was.
    pub fn set_motion(
        &mut self,
        handle: Handle,
        start: impl Into<Transform64>,
        end: impl Into<Transform64>,
    ) -> Result<(), SceneError> {
        let (start, end) = (start.into(), end.into());
        self.place(
            handle,
            PlacementRequest { start: (start != end).then_some(start), ..at_rest(end, true) },
        )?;
        let slot = &mut self.scene.storage.get_mut().0[handle.index as usize];
        self.scene.moving.add(handle.index, &mut slot.next_moving);
        Ok(())
    }

    /// Lets only queries that share a bit with `mask` meet an instance.
    pub fn set_mask(&mut self, handle: Handle, mask: u32) -> Result<(), SceneError> {
        let instance = self.instance(handle)?;
        (instance.mask, instance.placement.is_in_tree) = (mask, false);
        Ok(())
    }

    /// Replaces an instance's user data.
    pub fn set_user_data(&mut self, handle: Handle, user_data: u64) -> Result<(), SceneError> {
        self.instance(handle)?.user_data = user_data;
        Ok(())
    }

    /// What an instance holds, unless it has been removed.
    pub fn get(&self, handle: Handle) -> Option<&T> {
        self.scene.get(handle)
    }

    /// Where an instance now is, unless it has been removed.
    pub fn transform64(&self, handle: Handle) -> Option<Transform64> {
        self.scene.transform64(handle)
    }

    /// What an instance holds, to pose, edit or replace. The commit takes its new bounds.
    pub fn get_mut(&mut self, handle: Handle) -> Result<&mut T, SceneError> {
        self.scene.has_stale = true;
        let instance = self.instance(handle)?;
        (instance.is_stale, instance.placement.clearance) = (true, -1.0);
        Ok(&mut instance.item)
    }

    /// Brings the tree up to date, without allocating, at a cost in proportion to what has changed.
    ///
    /// An instance that [`Self::get_mut`] has made unfit for its transform collides with nothing until
    /// one or the other is corrected. The error names the first; the rest of the scene is sound.
    pub fn commit(mut self) -> Result<(), SceneError> {
        self.committed = true;
        self.finish()
    }

    fn add(
        &mut self,
        item: T,
        at: &PlacementRequest,
        InstanceOptions { mask, user_data }: InstanceOptions,
    ) -> Result<Handle, SceneError> {
        let scene = &mut *self.scene;
        let mut instance = Instance::new(item, mask, user_data);
        instance.place(at, None)?;
        let index = match scene.first_vacant.slot() {
            Some(index) => index,
            None => {
                let needed = scene.used + 1;
                make_room(&mut scene.storage, needed)
                    .map_err(|capacity| SceneError::Full { needed, capacity })?;
                scene.storage.get_mut().0[scene.used] = InstanceSlot::EMPTY;
                core::mem::replace(&mut scene.used, needed) as u32
            }
        };
        let slot = &mut scene.storage.get_mut().0[index as usize];
        slot.instance = Some(instance);
        slot.revision = scene.revision;
        scene.changed.add(index, &mut slot.next_changed);
        scene.first_vacant = slot.next_vacant;
        scene.len += 1;
        Ok(slot.handle(index))
    }

    #[inline]
    fn place(&mut self, handle: Handle, mut request: PlacementRequest) -> Result<(), SceneError> {
        request.may_fatten = self.scene.tree.changes_little;
        self.instance(handle)?.place(&request, Some(handle.index))
    }

    /// A handle's slot, which now counts as changed.
    fn slot(&mut self, handle: Handle) -> Result<&mut InstanceSlot<T>, SceneError> {
        let StoredScene { storage, used, changed, revision, .. } = &mut *self.scene;
        let slot = storage.get_mut().0[..*used].get_mut(handle.index as usize);
        let slot = slot.filter(|slot| slot.generation == handle.generation);
        let slot = slot.ok_or(SceneError::StaleHandle)?;
        changed.add(handle.index, &mut slot.next_changed);
        slot.revision = *revision;
        Ok(slot)
    }

    fn instance(&mut self, handle: Handle) -> Result<&mut Instance<T>, SceneError> {
        self.slot(handle)?.instance.as_mut().ok_or(SceneError::StaleHandle)
    }

    fn finish(&mut self) -> Result<(), SceneError> {
        let StoredScene { storage, used, changed, has_stale, tree, published, .. } =
            &mut *self.scene;
        let (slots, lines) = storage.get_mut();
        let (room, slots) = (slots.len(), &mut slots[..*used]);
        let outcome = if *has_stale { place_stale(slots, changed) } else { Ok(()) };

        let next = |&index: &u32| slots[index as usize].next_changed.slot();
        let listed = &mut core::iter::successors(changed.first.slot(), next);
        tree.commit((room, lines), &&*slots, (listed, changed.len));
        (*published, *has_stale) = (tree.top, outcome.is_err());

        // What is still unfit stays listed, so that the next commit tries it again.
        let mut next = core::mem::replace(changed, List::EMPTY).first;
        while let Some(index) = next.slot() {
            let slot = &mut slots[index as usize];
            next = core::mem::replace(&mut slot.next_changed, Next::UNLISTED);
            match &mut slot.instance {
                Some(Instance { is_stale: true, .. }) => changed.add(index, &mut slot.next_changed),
                Some(instance) => instance.placement.is_in_tree = true,
                None => {}
            }
        }
        outcome
    }
}

#[inline]
fn at_rest(end: Transform64, may_be_far: bool) -> PlacementRequest {
    PlacementRequest { start: None, end, may_be_far, may_fatten: false }
}

/// Places anew the listed instances whose items may have changed. The error is the lowest slot's.
fn place_stale<T: Collider>(slots: &mut [InstanceSlot<T>], list: &List) -> Result<(), SceneError> {
    let (mut next, mut first) = (list.first, (u32::MAX, Ok(())));
    while let Some(index) = next.slot() {
        let slot = &mut slots[index as usize];
        next = slot.next_changed;
        if let Some(instance) = slot.instance.as_mut().filter(|instance| instance.is_stale) {
            let end = at_rest(instance.placement.frame.transform(), instance.placement.is_far);
            let outcome = instance
                .place(&PlacementRequest { start: instance.start().copied(), ..end }, Some(index));
            if outcome.is_err() && index < first.0 {
                first = (index, outcome);
            }
        }
    }
    first.1
}

impl<T: Collider, S: Storage<InstanceSlot<T>>> Drop for SceneEdit<'_, T, S> {
    fn drop(&mut self) {
        if !self.committed {
            // The next commit reports the same error.
            let _ = self.finish();
        }
    }
}
