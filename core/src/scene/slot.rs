//! One instance of a scene, and the slot that holds it.

use crate::collider::Collider;
use crate::geometry::{Aabb, Transform};
use crate::placement::{Placement, SceneError, Slot};
use crate::search::{Handle, Resolve, Target};

/// What a [`StoredScene`](super::StoredScene) keeps for one instance.
#[derive(Clone, Debug)]
pub struct InstanceSlot<T> {
    pub(super) instance: Option<Instance<T>>,
    /// How many instances have been removed from it.
    pub(super) generation: u32,
    /// If it is vacant, the vacant slot to use after it.
    pub(super) next_vacant: Option<u32>,
}

impl<T> Slot for InstanceSlot<T> {
    const EMPTY: Self = Self { instance: None, generation: 0, next_vacant: None };
}

impl<T> InstanceSlot<T> {
    /// The handle of what it holds, given that it is slot `index`.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn handle(&self, index: u32) -> Handle {
        Handle { index, generation: self.generation }
    }
}

#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Instance<T> {
    /// Whether the item may have changed since it was placed, or could not be placed since.
    pub changed: bool,
    pub mask: u32,
    pub placement: Placement,
    pub item: T,
}

impl<T> Instance<T> {
    /// Its bounds in the world, which are empty while it cannot be placed.
    pub fn world_bounds(&self) -> Aabb {
        if self.changed { Aabb::EMPTY } else { self.placement.outer.bounds }
    }
}

impl<T: Collider> Instance<T> {
    /// Where `item` is under `transform`. `index` is for the error.
    pub fn place(
        item: &T,
        transform: Transform,
        index: Option<u32>,
    ) -> Result<Placement, SceneError> {
        let view = item.view();
        Placement::of_instance(
            &view.target().instance_bounds(),
            view.target().wide_nodes(),
            transform,
            index,
        )
    }

    pub fn move_to(&mut self, transform: Transform, index: u32) -> Result<(), SceneError> {
        self.placement = Self::place(&self.item, transform, Some(index))?;
        self.changed = false;
        Ok(())
    }
}
