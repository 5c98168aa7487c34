//! A scene: colliders placed in the world, each behind a handle, and the tree over them.
//!
//! The tree always matches the instances, except while a [`SceneEdit`] holds the only borrow.

use super::scene_view::SceneRef;
use super::slot::{Instance, InstanceSlot};
use crate::collider::Collider;
use crate::geometry::{Aabb, Transform};
use crate::placement::{SceneError, SceneTree, Slot, Storage, TopTree, make_room};
use crate::search::{Handle, Selection};

/// Colliders of type `T`, each under its own transform. It is a [`Collider`] itself.
///
/// To share one mesh among many instances, let `T` be a reference, a view or an `Arc`.
///
/// ```
/// # use hitscan_core::scene::{StoredScene, SceneError, Transform};
/// # use hitscan_core::{Collider, Ray};
/// # fn place<M: Collider>(rock: &M) -> Result<(), SceneError> {
/// let mut scene: hitscan_core::fixed_scene!(&M, 64) = StoredScene::new();
/// let mut edit = scene.edit();
/// let near = edit.insert(rock, Transform::from_translation([0.0, 0.0, 5.0]))?;
/// edit.insert(rock, Transform::from_scale([3.0, 1.0, 1.0]).translated([0.0, 0.0, 20.0]))?;
/// edit.commit()?;
///
/// let hit = scene.cast_ray(Ray::new([0.0; 3], [0.0, 0.0, 1.0]));
/// assert_eq!(hit.and_then(|hit| scene.handle(hit.instance)), Some(near));
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct StoredScene<T, S> {
    storage: S,
    /// How many slots have ever held an instance. What the others hold means nothing.
    used: usize,
    len: usize,
    first_vacant: Option<u32>,
    tree: TopTree,
    items: core::marker::PhantomData<T>,
}

impl<T: Collider, S: Storage<InstanceSlot<T>>> StoredScene<T, S> {
    /// An empty scene in new storage.
    pub fn new() -> Self
    where
        S: Default,
    {
        Self::new_in(S::default())
    }

    /// An empty scene in `storage`.
    pub const fn new_in(storage: S) -> Self {
        let items = core::marker::PhantomData;
        Self { storage, used: 0, len: 0, first_vacant: None, tree: TopTree::EMPTY, items }
    }

    /// Begins to insert, move and remove instances. Nothing can query the scene until the edit ends.
    pub fn edit(&mut self) -> SceneEdit<'_, T, S> {
        // Should the edit be leaked, the scene stays empty rather than stale.
        self.tree = TopTree::EMPTY;
        SceneEdit { scene: self, committed: false }
    }

    /// The same scene, for queries that meet only what `selection` chooses.
    #[inline]
    pub fn select<'a>(&'a self, selection: &'a Selection<'a>) -> SceneRef<'a, T> {
        let SceneRef { slots, tree } = self.view();
        SceneRef { slots, tree: SceneTree { selection: Some(selection), ..tree } }
    }

    /// How many instances there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The handle of the instance that a hit names.
    pub fn handle(&self, instance: u32) -> Option<Handle> {
        let slot = self.slots().get(instance as usize)?;
        slot.instance.as_ref().map(|_| slot.handle(instance))
    }

    /// What an instance holds, unless it has been removed.
    pub fn get(&self, handle: Handle) -> Option<&T> {
        self.instance(handle).map(|instance| &instance.item)
    }

    /// The transform from an instance's frame to the world, unless it has been removed.
    pub fn transform(&self, handle: Handle) -> Option<Transform> {
        self.instance(handle).map(|instance| *instance.placement.frame.transform())
    }

    /// A box in the world round an instance, shield included, unless it has been removed.
    pub fn instance_bounds(&self, handle: Handle) -> Option<Aabb> {
        self.instance(handle).map(Instance::world_bounds)
    }

    /// Every instance, by rising [`Handle::index`].
    pub fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        let slots = (0..).zip(self.slots());
        slots.filter_map(|(index, slot)| Some((slot.handle(index), &slot.instance.as_ref()?.item)))
    }

    /// Calls `visit` once for each pair of instances whose [bounds](Self::instance_bounds) touch,
    /// with the lower index first. Masks play no part.
    pub fn for_each_touching_pair(&self, mut visit: impl FnMut(Handle, Handle)) {
        self.view().touching_pairs(&mut visit);
    }

    #[inline]
    fn slots(&self) -> &[InstanceSlot<T>] {
        &self.storage.get().0[..self.used]
    }

    fn instance(&self, handle: Handle) -> Option<&Instance<T>> {
        let slot = self.slots().get(handle.index as usize)?;
        slot.instance.as_ref().filter(|_| slot.generation == handle.generation)
    }

    fn slot_mut(&mut self, handle: Handle) -> Result<&mut InstanceSlot<T>, SceneError> {
        let slot = self.storage.get_mut().0[..self.used].get_mut(handle.index as usize);
        slot.filter(|slot| slot.generation == handle.generation).ok_or(SceneError::StaleHandle)
    }

    fn rebuild(&mut self) -> Result<(), SceneError> {
        let (slots, lines) = self.storage.get_mut();
        let (mut builder, mut outcome) = (TopTree::EMPTY.begin_after(lines, self.len), Ok(()));
        for (index, slot) in (0..).zip(&mut slots[..self.used]) {
            let Some(instance) = &mut slot.instance else { continue };
            if instance.changed
                && let Err(error) = instance.move_to(*instance.placement.frame.transform(), index)
            {
                outcome = outcome.and(Err(error));
            } else {
                builder.add(index, &instance.placement, instance.mask);
            }
        }
        self.tree = builder.finish();
        outcome
    }
}

impl<T: Collider, S: Storage<InstanceSlot<T>> + Default> Default for StoredScene<T, S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Collider, S: Storage<InstanceSlot<T>>> Collider for StoredScene<T, S> {
    type View<'a>
        = SceneRef<'a, T>
    where
        Self: 'a;

    #[inline]
    fn view(&self) -> Self::View<'_> {
        let (slots, lines) = self.storage.get();
        SceneRef {
            slots: &slots[..self.used],
            tree: SceneTree { top: &self.tree, lines, selection: None },
        }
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

impl<T: Collider, S: Storage<InstanceSlot<T>>> SceneEdit<'_, T, S> {
    /// Adds an instance, with every mask bit set.
    ///
    /// Meshes and models take any invertible transform. Other colliders take only rotation,
    /// translation, mirroring and uniform scale.
    pub fn insert(&mut self, item: T, transform: Transform) -> Result<Handle, SceneError> {
        let scene = &mut *self.scene;
        let placement = Instance::place(&item, transform, None)?;
        let index = match scene.first_vacant {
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
        slot.instance = Some(Instance { changed: false, mask: u32::MAX, placement, item });
        scene.first_vacant = slot.next_vacant;
        scene.len += 1;
        Ok(slot.handle(index))
    }

    /// Takes an instance out, and returns what it held.
    pub fn remove(&mut self, handle: Handle) -> Result<T, SceneError> {
        let first_vacant = self.scene.first_vacant;
        let slot = self.scene.slot_mut(handle)?;
        let instance = slot.instance.take().ok_or(SceneError::StaleHandle)?;
        // A slot that has run out of generations retires, so that no handle comes round again.
        if let Some(generation) = slot.generation.checked_add(1) {
            (slot.generation, slot.next_vacant) = (generation, first_vacant);
            self.scene.first_vacant = Some(handle.index);
        }
        self.scene.len -= 1;
        Ok(instance.item)
    }

    /// Moves an instance. On an error it stays where it was.
    pub fn set_transform(
        &mut self,
        handle: Handle,
        transform: Transform,
    ) -> Result<(), SceneError> {
        self.instance(handle)?.move_to(transform, handle.index)
    }

    /// Lets only queries that share a bit with `mask` meet an instance.
    pub fn set_mask(&mut self, handle: Handle, mask: u32) -> Result<(), SceneError> {
        self.instance(handle)?.mask = mask;
        Ok(())
    }

    /// What an instance holds, to pose, edit or replace. The commit takes its new bounds.
    pub fn get_mut(&mut self, handle: Handle) -> Result<&mut T, SceneError> {
        let instance = self.instance(handle)?;
        instance.changed = true;
        Ok(&mut instance.item)
    }

    /// Rebuilds the tree over the instances, without allocating.
    ///
    /// An instance that [`Self::get_mut`] has made unfit for its transform collides with nothing until
    /// one or the other is corrected. The error names the first; the rest of the scene is sound.
    pub fn commit(mut self) -> Result<(), SceneError> {
        self.committed = true;
        self.scene.rebuild()
    }

    fn instance(&mut self, handle: Handle) -> Result<&mut Instance<T>, SceneError> {
        self.scene.slot_mut(handle)?.instance.as_mut().ok_or(SceneError::StaleHandle)
    }
}

impl<T: Collider, S: Storage<InstanceSlot<T>>> Drop for SceneEdit<'_, T, S> {
    fn drop(&mut self) {
        if !self.committed {
            // The next commit reports the same error.
            let _ = self.scene.rebuild();
        }
    }
}
