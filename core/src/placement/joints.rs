//! The parts of a model on their way from one pose to another.

use super::error::ModelError;
use super::part::Part;
use super::parts::Posed;
use super::pose::PartSlot;
use crate::geometry::{Motion, Pace};
use hitscan_kernels::Real;

/// Each part moves in its parent's frame, so a barrel stays on its turret all the way.
#[derive(Clone, Copy)]
pub(crate) struct Joints<'a> {
    parts: &'a [Part],
    ends: [&'a [PartSlot]; 2],
    /// Of every part that collides at the start, in the model's frame.
    pub pace: Pace,
}

impl<'a> Joints<'a> {
    pub fn new(start: &Posed<'a>, end: &Posed<'a>) -> Result<Self, ModelError> {
        let (parts, fewest) = (start.parts, start.parts.len().min(end.parts.len()));
        if parts.len() != end.parts.len() {
            return Err(ModelError::NoSuchPart { part: fewest as u32, parts: fewest });
        }
        let mut joints = Joints { parts, ends: [start.slots, end.slots], pace: Pace::at_rest(0.0) };
        for (part, slot) in
            (0..).zip(&start.slots[..fewest]).filter(|(_, slot)| slot.colliding().is_some())
        {
            let mut pace = Pace::of_box(slot.own.bounds);
            for motion in joints.of(part) {
                if !motion.is_translation() {
                    motion.check().map_err(|cause| ModelError::Transform { part, cause })?;
                }
                pace = motion.carry(pace);
            }
            joints.pace.reach = pace.reach.larger(joints.pace.reach);
            joints.pace.speed = pace.speed.larger(joints.pace.speed);
        }
        Ok(joints)
    }

    /// The motion of a part, and then that of each of its ancestors.
    pub fn of(self, part: u32) -> impl Iterator<Item = Motion> {
        let first = Some(part).filter(|&part| (part as usize) < self.parts.len());
        core::iter::successors(first, move |&part| self.parts[part as usize].parent()).map(
            move |part| {
                let [start, end] = self.ends.map(|slots| slots[part as usize].to_parent);
                Motion::between(start, end)
            },
        )
    }
}
