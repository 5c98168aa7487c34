//! A scene: colliders placed in the world, each behind a handle, and the tree over them.
//!
//! The tree always matches the instances, except while a [`SceneEdit`] holds the only borrow.

use super::cover::{Kind, Placed};
use super::frame::Frame;
use super::storage::{self, Slot, Storage};
use super::top::Top;
use super::{SceneError, SceneRef, Selection, Transform};
use crate::query::{Resolve, Search};
use crate::{Aabb, Collider};

/// Names one instance of one scene, until it is removed and never again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)] // The C API lends arrays of these.
pub struct Handle {
    index: u32,
    generation: u32,
}

impl Handle {
    /// What a hit on it gives as its `instance`. A later instance may get the same number.
    #[inline]
    pub const fn index(self) -> u32 {
        self.index
    }

    /// The handle as a number, to keep where types cannot go.
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.index as u64
    }

    /// The reverse of [`Self::to_bits`].
    pub const fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

/// What a [`StoredScene`] keeps for one instance.
#[derive(Clone, Debug)]
pub struct InstanceSlot<T> {
    pub(super) instance: Option<Instance<T>>,
    /// How many instances have been removed from it.
    generation: u32,
    /// If it is vacant, the vacant slot to use after it.
    next_vacant: Option<u32>,
}

impl<T> Slot for InstanceSlot<T> {
    const EMPTY: Self = Self { instance: None, generation: 0, next_vacant: None };
}

impl<T> InstanceSlot<T> {
    /// The handle of what it holds, given that it is slot `index`.
    #[inline(always)]
    pub(super) fn handle(&self, index: u32) -> Handle {
        Handle { index, generation: self.generation }
    }
}

#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Instance<T> {
    /// Whether the item may have changed since it was placed, or could not be placed since.
    changed: bool,
    mask: u32,
    pub placed: Placed,
    pub item: T,
}

impl<T> Instance<T> {
    /// Its bounds in the world, which are empty while it cannot be placed.
    pub fn sound_bounds(&self) -> Aabb {
        if self.changed { Aabb::EMPTY } else { self.placed.cover.bounds }
    }
}

impl<T: Collider> Instance<T> {
    fn place(item: &T, transform: Transform, index: Option<u32>) -> Result<Placed, SceneError> {
        let view = item.view();
        let cover = view.target().cover();
        if cover.kind == Kind::Scene {
            return Err(SceneError::Nested);
        }
        let placed = Frame::new(transform).and_then(|frame| Placed::new(&cover, frame));
        let mut placed =
            placed.map_err(|cause| SceneError::Transform { instance: index, cause })?;
        placed.tighten(view.target().wide_nodes());
        Ok(placed)
    }

    fn move_to(&mut self, transform: Transform, index: u32) -> Result<(), SceneError> {
        self.placed = Self::place(&self.item, transform, Some(index))?;
        self.changed = false;
        Ok(())
    }
}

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
    tree: Top,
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
        Self { storage, used: 0, len: 0, first_vacant: None, tree: Top::EMPTY, items }
    }

    /// Begins to insert, move and remove instances. Nothing can query the scene until the edit ends.
    pub fn edit(&mut self) -> SceneEdit<'_, T, S> {
        // Should the edit be leaked, the scene stays empty rather than stale.
        self.tree = Top::EMPTY;
        SceneEdit { scene: self, committed: false }
    }

    /// The same scene, for queries that meet only what `selection` chooses.
    #[inline]
    pub fn select<'a>(&'a self, selection: &'a Selection<'a>) -> SceneRef<'a, T> {
        SceneRef { selection: Some(selection), ..self.view() }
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
        self.instance(handle).map(|instance| *instance.placed.frame.transform())
    }

    /// A box in the world round an instance, shield included, unless it has been removed.
    pub fn instance_bounds(&self, handle: Handle) -> Option<Aabb> {
        self.instance(handle).map(Instance::sound_bounds)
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
        let mut outcome = Ok(());
        let leaves = (0..).zip(&mut slots[..self.used]).filter_map(|(index, slot)| {
            let instance = slot.instance.as_mut()?;
            if instance.changed
                && let Err(error) = instance.move_to(*instance.placed.frame.transform(), index)
            {
                outcome = outcome.and(Err(error));
                return None;
            }
            Some((index, &instance.placed, instance.mask))
        });
        self.tree = Top::build(leaves, self.len, lines, &Top::EMPTY);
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
        let nodes = self.tree.nodes(self.storage.get().1);
        SceneRef { slots: self.slots(), nodes, top: &self.tree, selection: None }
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
        let placed = Instance::place(&item, transform, None)?;
        let index = match scene.first_vacant {
            Some(index) => index,
            None => {
                let needed = scene.used + 1;
                storage::make_room(&mut scene.storage, needed)
                    .map_err(|capacity| SceneError::Full { needed, capacity })?;
                scene.storage.get_mut().0[scene.used] = InstanceSlot::EMPTY;
                core::mem::replace(&mut scene.used, needed) as u32
            }
        };
        let slot = &mut scene.storage.get_mut().0[index as usize];
        slot.instance = Some(Instance { changed: false, mask: u32::MAX, placed, item });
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
    /// one or the other is mended. The error names the first; the rest of the scene is sound.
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
