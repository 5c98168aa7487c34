//! A model with each of its parts in some position and state, and the trees over them.
//!
//! The trees always match the parts, except while a [`PoseEdit`] holds the only borrow.

use super::cover::{Cover, Placed};
use super::frame::Frame;
use super::storage::{self, Slot, Storage};
use super::top::Top;
use super::{AsModel, ModelError, Part, PartState, PoseRef, Selection, Transform, TransformError};
use crate::{Collider, Line};

/// What a [`StoredPose`] keeps for one part.
#[derive(Clone, Debug)]
pub struct PartSlot {
    /// In the model's frame. An error until it is first placed, and while it cannot be.
    pub(super) placed: Result<Placed, TransformError>,
    /// Of its meshes, in its own frame.
    pub(super) own: Cover,
    to_parent: Transform,
    pub(super) to_model: Transform,
    state: PartState,
    /// Whether `to_model` and `placed` are out of date.
    moved: bool,
    /// Whether it is attached: itself, perhaps, switched off, but not its descendants.
    attached: bool,
}

impl Slot for PartSlot {
    const EMPTY: Self = Self {
        placed: Err(TransformError::NotInvertible),
        own: Cover::NOTHING,
        to_parent: Transform::IDENTITY,
        to_model: Transform::IDENTITY,
        state: PartState::On,
        moved: true,
        attached: false,
    };
}

impl PartSlot {
    #[inline]
    fn is_on(&self) -> bool {
        self.attached && self.state == PartState::On && !self.own.bounds.is_empty()
    }

    /// Its place, if it collides.
    #[inline(always)]
    pub(super) fn colliding(&self) -> Option<&Placed> {
        self.placed.as_ref().ok().filter(|_| self.is_on())
    }
}

/// One copy of a model, whose parts turn, slide and come off. It is a [`Collider`] in the model's
/// frame, and goes in a [`StoredScene`](super::StoredScene) to be placed in the world.
///
/// ```
/// # use hitscan_core::scene::{Fixed, ModelRef, Part, StoredPose, Transform};
/// # use hitscan_core::{Collider, Ray};
/// # fn turn<M: Collider>(meshes: &[M]) -> Result<(), hitscan_core::scene::ModelError> {
/// let parts = [Part::new().mesh(0), Part::new().child_of(0).at([0.0, 2.0, 0.0]).mesh(1)];
/// let model = ModelRef::new(&parts, meshes, &[])?;
/// let mut ship: hitscan_core::fixed_pose!(_, 16) = StoredPose::new(model)?;
///
/// let mut edit = ship.edit();
/// edit.set_rotation(1, Transform::from_axis_angle([0.0, 1.0, 0.0], 0.5))?;
/// edit.commit()?;
/// let hit = ship.cast_ray(Ray::new([0.0, 9.0, 0.0], [0.0, -1.0, 0.0]));
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct StoredPose<M, S> {
    model: M,
    storage: S,
    /// Over the hull's parts, and over the shield's.
    trees: [Top; 2],
}

impl<M: AsModel, S: Storage<PartSlot>> StoredPose<M, S> {
    /// The model at rest, in new storage.
    pub fn new(model: M) -> Result<Self, ModelError>
    where
        S: Default,
    {
        Self::new_in(model, S::default())
    }

    /// The model at rest, in `storage`.
    pub fn new_in(model: M, mut storage: S) -> Result<Self, ModelError> {
        let view = model.as_model();
        let needed = view.parts().len();
        storage::make_room(&mut storage, needed)
            .map_err(|capacity| ModelError::Full { needed, capacity })?;
        for (slot, part) in storage.get_mut().0.iter_mut().zip(view.parts()) {
            let (to_parent, state) = (part.rest_transform(), part.rest_state());
            *slot = PartSlot { own: view.cover(part), to_parent, state, ..PartSlot::EMPTY };
        }
        let mut pose = Self { model, storage, trees: [Top::EMPTY; 2] };
        pose.edit().commit()?;
        Ok(pose)
    }

    /// Begins to move parts or change their state. Nothing can query the pose until the edit ends.
    pub fn edit(&mut self) -> PoseEdit<'_> {
        // Should the edit be leaked, the pose stays empty rather than stale.
        self.trees = [Top::EMPTY; 2];
        let (parts, (slots, lines)) = (self.model.as_model().parts(), self.storage.get_mut());
        let (slots, trees) = (&mut slots[..parts.len()], &mut self.trees);
        PoseEdit { parts, slots, lines, trees, committed: false }
    }

    /// The same pose, for queries that meet only what `selection` chooses.
    #[inline]
    pub fn select<'a>(&'a self, selection: &'a Selection<'a>) -> PoseRef<'a, M::Mesh> {
        let (slots, lines) = self.storage.get();
        PoseRef { model: self.model.as_model(), slots, lines, trees: &self.trees, selection }
    }

    /// What it is a pose of.
    pub fn model(&self) -> &M {
        &self.model
    }

    /// The transform from a part's frame to the model's, or `None` if there is no such part.
    pub fn part_to_model(&self, part: u32) -> Option<Transform> {
        self.slot(part).map(|slot| slot.to_model)
    }

    /// The state that a part was given, or `None` if there is no such part.
    pub fn state(&self, part: u32) -> Option<PartState> {
        self.slot(part).map(|slot| slot.state)
    }

    /// Whether a part has a mesh that collides, given its state and its ancestors'.
    pub fn collides(&self, part: u32) -> bool {
        self.slot(part).and_then(PartSlot::colliding).is_some()
    }

    fn slot(&self, part: u32) -> Option<&PartSlot> {
        self.storage.get().0[..self.model.as_model().parts().len()].get(part as usize)
    }
}

/// Brings a part up to date, given that all before it are.
fn place(slots: &mut [PartSlot], index: usize, part: &Part) {
    let is_due = part.replaces().is_none_or(|of| slots[of as usize].state == PartState::Destroyed);
    let (earlier, rest) = slots.split_at_mut(index);
    let (slot, parent) = (&mut rest[0], part.parent().map(|parent| &earlier[parent as usize]));
    slot.attached = is_due
        && matches!(slot.state, PartState::On | PartState::Off)
        && parent.is_none_or(|parent| parent.attached);
    slot.moved |= parent.is_some_and(|parent| parent.moved);
    if slot.moved {
        slot.to_model = parent.map_or(slot.to_parent, |parent| parent.to_model * slot.to_parent);
        if !slot.own.bounds.is_empty() {
            slot.placed = Frame::new(slot.to_model).and_then(|frame| Placed::new(&slot.own, frame));
        }
    }
}

impl<M: AsModel, S: Storage<PartSlot>> Collider for StoredPose<M, S> {
    type View<'a>
        = PoseRef<'a, M::Mesh>
    where
        Self: 'a;

    #[inline]
    fn view(&self) -> Self::View<'_> {
        self.select(&Selection::DEFAULT)
    }
}

/// A [`StoredPose`] that is being changed. Dropping it commits too, but hides any error.
///
/// ```compile_fail,E0502
/// # use hitscan_core::{Collider, Ray, scene::*};
/// # fn stale<M: AsModel, S: Storage<PartSlot>>(mut ship: StoredPose<M, S>, ray: Ray) {
/// let mut edit = ship.edit();
/// edit.set_translation(0, [0.0, 0.0, 2.0]);
/// ship.cast_ray(ray); // A stale pose cannot be queried.
/// # }
/// ```
#[derive(Debug)]
#[must_use = "change the pose through this, then commit"]
pub struct PoseEdit<'a> {
    parts: &'a [Part],
    slots: &'a mut [PartSlot],
    lines: &'a mut [Line],
    trees: &'a mut [Top; 2],
    committed: bool,
}

impl PoseEdit<'_> {
    /// Turns a part about its pivot, from where it is at rest. The axes are the part's own, and any
    /// translation in `rotation` is ignored.
    pub fn set_rotation(&mut self, part: u32, rotation: Transform) -> Result<(), ModelError> {
        let (model, slot) = self.part(part)?;
        let [x, y, z, _] = (model.rest_transform() * rotation).columns();
        move_to(slot, part, Transform::from_columns([x, y, z, slot.to_parent.translation()]))
    }

    /// Slides a part's pivot from where it is at rest, along its parent's axes.
    pub fn set_translation(
        &mut self,
        part: u32,
        offset: impl Into<[f32; 3]>,
    ) -> Result<(), ModelError> {
        let (model, slot) = self.part(part)?;
        let [x, y, z, _] = slot.to_parent.columns();
        let pivot = model.rest_transform().translated(offset).translation();
        move_to(slot, part, Transform::from_columns([x, y, z, pivot]))
    }

    /// Sets the whole transform from a part's frame to its parent's, as an animation gives it.
    pub fn set_transform(&mut self, part: u32, to_parent: Transform) -> Result<(), ModelError> {
        move_to(self.part(part)?.1, part, to_parent)
    }

    /// Switches a part on or off, or swaps it for its wreck.
    pub fn set_state(&mut self, part: u32, state: PartState) -> Result<(), ModelError> {
        self.part(part)?.1.state = state;
        Ok(())
    }

    /// Places the parts and rebuilds the tree over them, without allocating.
    ///
    /// A part whose transform, with its ancestors', is not invertible or is out of range collides with
    /// nothing until it is moved again. The error names the first; the rest of the pose is sound.
    pub fn commit(mut self) -> Result<(), ModelError> {
        self.committed = true;
        self.rebuild()
    }

    fn part(&mut self, part: u32) -> Result<(&Part, &mut PartSlot), ModelError> {
        let found = self.parts.get(part as usize).zip(self.slots.get_mut(part as usize));
        found.ok_or(ModelError::NoSuchPart { part, parts: self.parts.len() })
    }

    /// Places the parts that moved, and builds both trees anew.
    fn rebuild(&mut self) -> Result<(), ModelError> {
        let (parts, slots) = (self.parts, &mut *self.slots);
        let (mut outcome, mut shields) = (Ok(()), 0);
        for (index, part) in parts.iter().enumerate() {
            place(slots, index, part);
            shields += usize::from(part.is_shield());
            if let (Ok(()), Err(cause), true) =
                (outcome, &slots[index].placed, slots[index].is_on())
            {
                outcome = Err(ModelError::Transform { part: index as u32, cause: *cause });
            }
        }
        slots.iter_mut().for_each(|slot| slot.moved = false);

        let layer = |shield: bool| {
            let all = (0..).zip(parts.iter().zip(&*slots));
            all.filter(move |(_, (part, _))| part.is_shield() == shield).filter_map(
                |(index, (part, slot))| Some((index, slot.colliding()?, part.mask_bits())),
            )
        };
        let hull = Top::build(layer(false), parts.len() - shields, self.lines, &Top::EMPTY);
        *self.trees = [hull, Top::build(layer(true), shields, self.lines, &hull)];
        outcome
    }
}

fn move_to(slot: &mut PartSlot, part: u32, to_parent: Transform) -> Result<(), ModelError> {
    if !to_parent.is_finite() {
        return Err(ModelError::Transform { part, cause: TransformError::NotFinite });
    }
    (slot.to_parent, slot.moved) = (to_parent, true);
    Ok(())
}

impl Drop for PoseEdit<'_> {
    fn drop(&mut self) {
        if !self.committed {
            // The next commit reports the same error.
            let _ = self.rebuild();
        }
    }
}
