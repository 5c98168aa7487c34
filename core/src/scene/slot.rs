//! One instance of a scene, and the slot that holds it.

use crate::collider::Collider;
use crate::geometry::{Aabb, Transform, Transform64};
use crate::placement::{
    Placement, PlacementRequest, SceneError, SceneLeaves, Slot, Start, place_instance,
};
use crate::search::{Handle, Resolve, Target};
use core::mem::offset_of;

/// What a [`StoredScene`](super::StoredScene) keeps for one instance.
#[derive(Clone, Debug)]
#[repr(C)] // What commits and queries read lies together.
pub struct InstanceSlot<T> {
    /// How many instances have been removed from it.
    pub(super) generation: u32,
    /// If it is vacant, the vacant slot to use after it.
    pub(super) next_vacant: Next,
    /// Its link in the scene's list of changed slots.
    pub(super) next_changed: Next,
    /// Its link in the list of those that have moved in this step.
    pub(super) next_moving: Next,
    /// The scene's revision when it last changed.
    pub(super) revision: u64,
    pub(super) instance: Option<Instance<T>>,
}

impl<T> Slot for InstanceSlot<T> {
    const EMPTY: Self = Self {
        instance: None,
        generation: 0,
        next_vacant: Next::END,
        next_changed: Next::UNLISTED,
        next_moving: Next::UNLISTED,
        revision: 0,
    };
}

impl<T> InstanceSlot<T> {
    /// The offset of the first byte that a query reads: of the kind and the movement that end `outer`.
    pub(super) const QUERIED: usize =
        offset_of!(Self, instance) + offset_of!(Placement, is_far) - 4;

    /// The handle of what it holds, given that it is slot `index`.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn handle(&self, index: u32) -> Handle {
        Handle { index, generation: self.generation }
    }
}

impl<T> SceneLeaves for &[InstanceSlot<T>] {
    fn used(&self) -> usize {
        self.len()
    }

    #[inline]
    fn leaf(&self, slot: u32) -> Option<(&Placement, u32)> {
        let Instance { is_stale, mask, placement, .. } =
            self.get(slot as usize)?.instance.as_ref()?;
        (!is_stale && placement.holds_anything()).then_some((placement, *mask))
    }
}

/// An intrusive linked list of slots.
#[derive(Clone, Copy, Debug)]
pub(super) struct List {
    pub first: Next,
    pub len: usize,
}

impl List {
    pub const EMPTY: Self = Self { first: Next::END, len: 0 };

    /// Adds the slot that has this link, unless it is listed already.
    #[inline]
    pub fn add(&mut self, slot: u32, link: &mut Next) {
        if *link == Next::UNLISTED {
            (*link, self.first) = (self.first, Next(slot));
            self.len += 1;
        }
    }
}

/// A link of a [`List`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Next(pub u32);

impl Next {
    pub const UNLISTED: Self = Self(u32::MAX);
    pub const END: Self = Self(u32::MAX - 1);

    /// The slot that it leads to.
    #[inline]
    pub fn slot(self) -> Option<u32> {
        (self.0 < Self::END.0).then_some(self.0)
    }
}

#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Instance<T> {
    pub placement: Placement,
    pub item: T,
    /// Whether the item may have changed since it was placed, or could not be placed since.
    pub is_stale: bool,
    /// Whether it moves within the step.
    pub moves: bool,
    pub mask: u32,
    /// Its start, valid only if it `moves`. As an `Option`, it would make every query read this far into
    /// the slot.
    pub start: Start,
    pub user_data: u64,
}

impl<T> Instance<T> {
    /// An instance that has yet to be [placed](Self::place).
    #[inline]
    pub fn new(item: T, mask: u32, user_data: u64) -> Self {
        let (placement, start) =
            (Placement::IDENTITY, Start { at: Transform::IDENTITY.into(), spin: [0.0; 3] });
        Self { is_stale: true, moves: false, mask, placement, item, user_data, start }
    }

    /// Where it was when the step began, if it moves.
    #[inline]
    pub fn start(&self) -> Option<&Transform64> {
        self.moves.then_some(&self.start.at)
    }

    /// Its bounds in the world, which are empty while it cannot be placed.
    pub fn world_bounds(&self) -> Aabb {
        if self.is_stale { Aabb::EMPTY } else { self.placement.outer.bounds }
    }
}

impl<T: Collider> Instance<T> {
    /// Sets its transform or motion. On an error it is unchanged. `index` is only for the error.
    pub fn place(&mut self, at: &PlacementRequest, index: Option<u32>) -> Result<(), SceneError> {
        let view = self.item.view();
        let nodes = view.target().wide_mesh().unwrap_or_default().nodes;
        let inner = &view.target().instance_bounds();
        place_instance(&mut self.placement, inner, nodes, at, &mut self.start, index)?;
        (self.is_stale, self.moves) = (false, at.start.is_some());
        Ok(())
    }
}
