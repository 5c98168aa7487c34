//! One whole move: depenetration, then a walk or a slide.

use super::character::{Character, MoveError};
use super::mover::{Contacts, Leg, Mover, Surface};
use super::walk::Walker;
use super::world::World;
use crate::search::{Hit, Written};
use hitscan_kernels::Vec3;

/// The outcome of [`move_and_slide`](crate::Collider::move_and_slide).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moved {
    /// Where the character's centre is now.
    pub position: [f32; 3],
    /// What it stands on, if it is [walking](Character::walking) and did not move upwards.
    pub ground: Option<Hit>,
    /// What was written to the buffer of contacts.
    pub contacts: Written,
    /// Whether it began in a place too tight to be pushed out of. It then moved only in ways that
    /// took it no deeper.
    pub squeezed: bool,
}

pub(crate) fn move_and_slide(
    world: &dyn World,
    character: &Character,
    position: [f32; 3],
    motion: [f32; 3],
    contacts: &mut [Hit],
) -> Result<Moved, MoveError> {
    character.check(position, motion)?;
    let (position, motion) = (Vec3::from(position).widen(), Vec3::from(motion).widen());
    let mut magnitude = position.largest_magnitude();
    loop {
        let mover = Mover::new(world, character, magnitude);
        let mut contacts = Contacts::new(contacts);
        let (start, squeezed) = mover.push_out(position, &mut contacts);
        let Leg { position, ground, .. } = match &character.walk {
            Some(walk) => Walker::new(&mover, walk).walk(start, motion, &mut contacts),
            None => mover.slide(start, motion, &mut contacts, &|_, _| Surface::Plain),
        };
        // The magnitude at least doubles each time, so this ends.
        if let Some(greater) = mover.outgrown.get() {
            magnitude = greater;
            continue;
        }
        let (position, ground) = (position.to_result(), ground.map(|hit| mover.reported(&hit)));
        return Ok(Moved { position, ground, contacts: contacts.written, squeezed });
    }
}
