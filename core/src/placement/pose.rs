//! The position and state of each part of a model, and the trees over them.
//!
//! The trees always match the parts, except while a [`PoseEdit`] holds the only borrow.

use super::error::ModelError;
use super::part::{Part, PartState};
use super::placed::Placement;
use super::storage::Slot;
use super::swept::Displacement;
use super::top::{TopBuilder, TopTree};
use crate::geometry::{Matrix, Transform, Transform64, TransformError};
use crate::memory::Line;
use crate::search::{InstanceBounds, JointVisitor};
use core::mem::take;

/// What a [`StoredPose`](crate::scene::StoredPose) keeps for one part.
#[derive(Clone, Debug)]
pub struct PartSlot {
    /// In the model's frame. An error until it is first placed, and while it cannot be.
    pub(crate) placement: Result<Placement, TransformError>,
    /// The bounds of its meshes, in its own frame.
    pub(crate) own: InstanceBounds,
    to_parent: Transform,
    /// `to_parent` at the start of the step, if it has changed since.
    start: JointStart,
    pub(crate) to_model: Transform,
    pub(crate) state: PartState,
    /// Whether `to_model` and `placement` are out of date.
    moved: bool,
    /// Whether the last commit placed it anew, and so its children too.
    was_placed: bool,
    /// How it moves within the model, if it or an ancestor moves within the step.
    displacement: Option<Displacement>,
    /// Whether it is attached to the model. A part that is merely `Off` still is, so its descendants
    /// collide.
    attached: bool,
}

/// Where a part was when the step began.
#[derive(Clone, Copy, Debug)]
enum JointStart {
    /// The pose has begun no step, so its parts jump.
    Untimed,
    /// Where it is now.
    Same,
    At(Transform),
}

impl Slot for PartSlot {
    const EMPTY: Self = Self {
        placement: Err(TransformError::NotInvertible),
        own: InstanceBounds::NOTHING,
        to_parent: Transform::IDENTITY,
        start: JointStart::Untimed,
        displacement: None,
        to_model: Transform::IDENTITY,
        state: PartState::On,
        moved: true,
        was_placed: false,
        attached: false,
    };
}

impl PartSlot {
    /// For a part whose meshes have these bounds.
    pub(crate) fn at_rest(part: &Part, own: InstanceBounds) -> Self {
        PartSlot { own, to_parent: part.rest_transform(), state: part.rest_state(), ..Self::EMPTY }
    }

    #[inline]
    fn is_on(&self) -> bool {
        self.attached && self.state == PartState::On && !self.own.bounds.is_empty()
    }

    /// The transform to its parent, at the step's start and at its end.
    #[inline]
    fn joint(&self) -> [Transform64; 2] {
        let start = if let JointStart::At(start) = self.start { start } else { self.to_parent };
        [start.into(), self.to_parent.into()]
    }

    /// Its placement, if it collides.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn colliding(&self) -> Option<&Placement> {
        self.placement.as_ref().ok().filter(|_| self.is_on())
    }
}

/// Shows `visit` the transforms that lead from a part's frame to the model's.
pub(super) fn joints(parts: &[Part], slots: &[PartSlot], part: u32, visit: JointVisitor) {
    for part in core::iter::successors(Some(part), |&part| parts[part as usize].parent()) {
        visit(slots[part as usize].joint());
    }
}

/// Grows the box of a part that has just been placed, to hold it all through the step.
#[inline(never)]
fn sweep(slot: &mut PartSlot, parent: Option<&PartSlot>) {
    let at_rest =
        || Displacement::at_rest(parent.map_or(&Transform::IDENTITY, |parent| &parent.to_model));
    let displacement =
        parent.and_then(|parent| parent.displacement).unwrap_or_else(at_rest).after(&slot.joint());
    slot.displacement = Some(displacement);
    if let Ok(placement) = &mut slot.placement {
        placement.sweep_part(&slot.own, &displacement);
    }
}

/// Brings a part's state and transform up to date, given that those of all before it are.
#[cfg_attr(for_speed, inline(always))]
fn inherit(parts: &[Part], slots: &mut [PartSlot], index: usize) {
    let part = &parts[index];
    let is_due = part.replaces().is_none_or(|of| slots[of as usize].state == PartState::Destroyed);
    let (earlier, rest) = slots.split_at_mut(index);
    let (slot, parent) = (&mut rest[0], part.parent().map(|parent| &earlier[parent as usize]));
    slot.attached = is_due
        && matches!(slot.state, PartState::On | PartState::Off)
        && parent.is_none_or(|parent| parent.attached);
    slot.was_placed = take(&mut slot.moved) | parent.is_some_and(|parent| parent.was_placed);
    if slot.was_placed {
        slot.to_model = match parent {
            Some(parent) => parent.to_model * slot.to_parent,
            None => slot.to_parent,
        };
    }
}

/// Gives a part whose transform is new its frame and its box, given that all before it have theirs.
#[cfg_attr(for_speed, inline(always))]
fn place(parts: &[Part], slots: &mut [PartSlot], index: usize) {
    let (earlier, rest) = slots.split_at_mut(index);
    let (slot, parent) = (&mut rest[0], parts[index].parent().map(|at| &earlier[at as usize]));
    if slot.was_placed {
        if !slot.own.bounds.is_empty() {
            slot.placement = Placement::new(&slot.own, slot.to_model);
        }
        slot.displacement = None;
        if matches!(slot.start, JointStart::At(_))
            || parent.is_some_and(|parent| parent.displacement.is_some())
        {
            sweep(slot, parent);
        }
    }
}

/// Places the parts that moved, and lists those of the hull that collide. The error is the first part's.
#[cfg_attr(feature = "std", multiversion::multiversion(targets("x86_64+avx2")))]
fn place_all(
    parts: &[Part],
    slots: &mut [PartSlot],
    hull: &mut TopBuilder,
) -> Result<(), ModelError> {
    /// Each part has two long dependency chains: its parent's transform, then its own inverse. Running
    /// each stage over this many parts overlaps their latency, while the slots stay in the cache.
    const RUN: usize = 16;

    let mut outcome = Ok(());
    for first in (0..parts.len()).step_by(RUN) {
        let run = first..parts.len().min(first + RUN);
        for index in run.clone() {
            inherit(parts, slots, index);
        }
        for index in run.clone() {
            place(parts, slots, index);
        }
        for index in run {
            let (part, slot) = (&parts[index], &slots[index]);
            match (&slot.placement, slot.is_on()) {
                (Ok(at), true) if !part.is_shield() => hull.add(index as u32, at, part.mask_bits()),
                (&Err(cause), true) if outcome.is_ok() => {
                    outcome = Err(ModelError::Transform { part: index as u32, cause });
                }
                _ => {}
            }
        }
    }
    outcome
}

/// A [`StoredPose`](crate::scene::StoredPose) that is being changed. Dropping it commits too, but hides any error.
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
    trees: &'a mut [TopTree; 2],
    committed: bool,
}

impl<'a> PoseEdit<'a> {
    pub(crate) fn new(
        parts: &'a [Part],
        (slots, lines): (&'a mut [PartSlot], &'a mut [Line]),
        trees: &'a mut [TopTree; 2],
    ) -> Self {
        // Should the edit be leaked, the pose stays empty rather than stale.
        *trees = [TopTree::EMPTY; 2];
        PoseEdit { parts, slots: &mut slots[..parts.len()], lines, trees, committed: false }
    }
}

impl PoseEdit<'_> {
    /// Begins a step, with every part at rest where it now is. A part that is then turned or slid moves
    /// there in the course of the step, and takes its descendants with it. Until this is first called,
    /// parts jump.
    pub fn begin_step(&mut self) {
        for slot in &mut *self.slots {
            slot.moved |= slot.displacement.is_some();
            slot.start = JointStart::Same;
        }
    }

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

    #[inline]
    fn part(&mut self, part: u32) -> Result<(&Part, &mut PartSlot), ModelError> {
        let found = self.parts.get(part as usize).zip(self.slots.get_mut(part as usize));
        found.ok_or(ModelError::NoSuchPart { part, parts: self.parts.len() })
    }

    /// Places the parts that moved, and builds both trees anew.
    fn rebuild(&mut self) -> Result<(), ModelError> {
        let (parts, slots) = (self.parts, &mut *self.slots);
        let shields = parts.iter().filter(|part| part.is_shield()).count();
        let mut hull = TopTree::EMPTY.begin_after(self.lines, parts.len() - shields);
        let outcome = place_all(parts, slots, &mut hull);
        let hull = hull.finish();

        let mut shield = hull.begin_after(self.lines, shields);
        let selected = (0..).zip(parts).filter(|(_, part)| part.is_shield());
        for (index, part) in selected.take(shields) {
            if let Some(placement) = slots[index as usize].colliding() {
                shield.add(index, placement, part.mask_bits());
            }
        }
        *self.trees = [hull, shield.finish()];
        outcome
    }
}

/// Whether two transforms differ and have determinants of the same sign, so that a motion can join them.
#[inline(never)]
fn can_interpolate(start: &Transform, end: &Transform) -> bool {
    let volume = |Matrix([x, y, z])| x.dot(y.cross(z));
    start != end && volume(Matrix::of(start)) * volume(Matrix::of(end)) > 0.0
}

/// Inlined, since a transform that is stored as scalars and loaded as vectors stalls store forwarding.
#[cfg_attr(for_speed, inline(always))]
fn move_to(slot: &mut PartSlot, part: u32, to_parent: Transform) -> Result<(), ModelError> {
    if !to_parent.is_finite() {
        return Err(ModelError::Transform { part, cause: TransformError::NotFinite });
    }
    if let JointStart::Same = slot.start {
        slot.start = JointStart::At(slot.to_parent);
    }
    (slot.to_parent, slot.moved) = (to_parent, true);
    if let JointStart::At(start) = &slot.start
        && !can_interpolate(start, &slot.to_parent)
    {
        slot.start = JointStart::Same;
    }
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
