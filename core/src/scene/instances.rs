//! A scene: colliders placed in the world, each behind a handle, and the tree over them.
//!
//! The tree always matches the instances, except while a [`SceneEdit`](super::SceneEdit) holds the only borrow.

use super::scene_view::SceneRef;
use super::slot::{Instance, InstanceSlot, List, Next};
use super::step_view::StepRef;
use crate::collider::Collider;
use crate::geometry::{Aabb, Transform, Transform64};
use crate::placement::{Addresses, SceneContext, SceneTree, Storage, TopTree};
use crate::search::{Handle, Hit, Selection};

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
    pub(super) storage: S,
    /// How many slots have ever held an instance. What the others hold means nothing.
    pub(super) used: usize,
    pub(super) len: usize,
    pub(super) first_vacant: Next,
    /// The slots that the tree has yet to take in.
    pub(super) changed: List,
    /// Whether one of those may be [stale](Instance::is_stale).
    pub(super) has_stale: bool,
    /// The slots whose instances have been given a motion in this step.
    pub(super) moving: List,
    /// How many edits have begun.
    pub(super) revision: u64,
    pub(super) tree: SceneTree,
    /// The tree as queries see it. Should an edit be leaked, it stays empty rather than stale.
    pub(super) published: TopTree,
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
        Self {
            storage,
            used: 0,
            len: 0,
            first_vacant: Next::END,
            changed: List::EMPTY,
            has_stale: false,
            moving: List::EMPTY,
            revision: 0,
            tree: SceneTree::EMPTY,
            published: TopTree::EMPTY,
            items: core::marker::PhantomData,
        }
    }

    /// The same scene, for queries that meet only what `selection` chooses.
    #[inline]
    pub fn select<'a>(&'a self, selection: &'a Selection<'a>) -> SceneRef<'a, T> {
        let mut view = self.view();
        view.context.selection = Some(selection);
        view
    }

    /// The same scene, in coordinates that are measured from `base`. See [`SceneRef::relative_to`].
    #[inline]
    pub fn relative_to(&self, base: impl Into<[f64; 3]>) -> SceneRef<'_, T> {
        self.view().relative_to(base)
    }

    /// The same scene at a moment of the step. See [`SceneRef::at_time`].
    #[inline]
    pub fn at_time(&self, time: f32) -> SceneRef<'_, T> {
        self.view().at_time(time)
    }

    /// The same scene, for rays and sweeps that take the whole step. See [`StepRef`].
    #[inline]
    pub fn through_step(&self) -> StepRef<'_, T> {
        self.view().through_step()
    }

    /// The velocity at the step's end of a point of an instance. See [`SceneRef::velocity_at`].
    pub fn velocity_at(
        &self,
        handle: Handle,
        part: u32,
        point: impl Into<[f32; 3]>,
    ) -> Option<[f32; 3]> {
        self.view().velocity_at(handle, part, point)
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
        self.view().handle(instance)
    }

    /// What an instance holds, unless it has been removed.
    pub fn get(&self, handle: Handle) -> Option<&T> {
        self.view().get(handle)
    }

    /// An instance's mask, unless it has been removed.
    pub fn mask(&self, handle: Handle) -> Option<u32> {
        self.view().by_handle(handle).map(|instance| instance.mask)
    }

    /// An instance's user data, unless it has been removed.
    pub fn user_data(&self, handle: Handle) -> Option<u64> {
        self.view().by_handle(handle).map(|instance| instance.user_data)
    }

    /// The user data of the instance that a hit is on. A predicate may ask for it.
    #[inline]
    pub fn user_data_at(&self, hit: &Hit) -> Option<u64> {
        self.view().user_data_at(hit)
    }

    /// The transform from an instance's frame to the world, unless it has been removed.
    pub fn transform(&self, handle: Handle) -> Option<Transform> {
        self.transform64(handle).map(|transform| transform.relative_to([0.0; 3]))
    }

    /// The same, with its position in `f64`.
    pub fn transform64(&self, handle: Handle) -> Option<Transform64> {
        self.view().by_handle(handle).map(|instance| instance.placement.frame.transform())
    }

    /// A box in the world round an instance at the step's end, shield included, unless it has been removed.
    pub fn instance_bounds(&self, handle: Handle) -> Option<Aabb> {
        self.view().by_handle(handle).map(Instance::world_bounds)
    }

    /// Every instance, by rising [`Handle::index`].
    pub fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        let slots = (0..).zip(self.view().slots);
        slots.filter_map(|(index, slot)| Some((slot.handle(index), &slot.instance.as_ref()?.item)))
    }

    /// Calls `visit` once for each pair of instances whose [bounds](Self::instance_bounds) touch,
    /// with the lower index first, and in no promised order. Masks play no part.
    pub fn for_each_touching_pair(&self, mut visit: impl FnMut(Handle, Handle)) {
        self.view().touching_pairs(&mut visit);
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
            context: SceneContext {
                top: &self.published,
                lines,
                addresses: Addresses::of(lines, &slots[..self.used], InstanceSlot::<T>::QUERIED),
                selection: None,
                base: None,
                time: None,
            },
        }
    }
}
