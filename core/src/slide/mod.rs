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
//! Every change of position is one that the collider has shown to be clear, so nothing is passed
//! through, whatever the rules for steps and slopes decide.

mod character;
mod contacts;
mod crowd;
mod depenetration;
mod ground;
mod hit;
mod moved;
mod mover;
mod nearby;
mod planes;
mod ride;
mod shape;
mod sliding;
mod solve;
mod walk;
mod world;

pub use character::{Character, MoveError, Walk};
pub use contacts::Collision;
pub(crate) use contacts::{Buffer, Contacts};
pub use crowd::{CrowdError, Member};
pub(crate) use crowd::{Stage, move_crowd};
pub use moved::{Moved, State};
pub(crate) use ride::{Step, move_character};
pub(crate) use solve::{change_shape, move_and_slide};
pub(crate) use world::World;
