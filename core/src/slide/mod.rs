//! Moving a character through any collider: sliding along walls, climbing steps and keeping to the
//! ground.
//!
//! ```
//! use hitscan_core::mesh::{Fast, Soup};
//! use hitscan_core::slide::{Character, Walk};
//! use hitscan_core::{Collider, Hit, Line, fixed_mesh};
//!
//! let floor = [[[-9.0, 0.0, -9.0], [0.0, 0.0, 9.0], [9.0, 0.0, -9.0]]];
//! let mut level = <fixed_mesh!(1)>::new();
//! level.rebuild(&Soup::new(&floor), &mut [Line::ZERO; Fast::scratch_for(1)])?;
//!
//! let walk = Walk::new([0.0, 1.0, 0.0]).step_height(0.3).snap_distance(0.3);
//! let player = Character::capsule([0.0, 0.5, 0.0], 0.4).walking(walk);
//! let mut contacts = [Hit::default(); 8];
//! let moved = level.move_and_slide(&player, [0.0, 1.0, 0.0], [1.0, -0.5, 0.0], &mut contacts)?;
//! assert!(moved.ground.is_some());
//! assert_eq!(moved.position[0], 1.0);
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```
//!
//! Every change of position is a sweep that the collider has answered, so nothing is passed through,
//! whatever the rules above the sweeps decide.

mod character;
mod mover;
mod planes;
mod surroundings;
mod walk;

pub use character::{Character, MoveError, Walk};

use crate::{Collider, Hit, Written};
use hitscan_kernels::Vec3;
use mover::{Contacts, Leg, Mover};

/// The outcome of [`Collider::move_and_slide`].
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

#[inline]
pub(crate) fn move_and_slide(
    collider: &(impl Collider + ?Sized),
    character: &Character,
    position: [f32; 3],
    motion: [f32; 3],
    contacts: &mut [Hit],
) -> Result<Moved, MoveError> {
    run(&collider, character, position, motion, contacts)
}

fn run(
    world: &dyn surroundings::Surroundings,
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
            Some(walk) => walk::Walker::new(&mover, walk).walk(start, motion, &mut contacts),
            None => mover.slide(start, motion, &mut contacts, &|_, _| mover::Surface::Plain),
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
