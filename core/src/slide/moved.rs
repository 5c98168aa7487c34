//! The outcome of a move.

use crate::contact::Vector;
use crate::search::{Hit, Written};

/// The outcome of [`move_and_slide`](crate::Collider::move_and_slide). Velocities are in the units of the
/// motion: lengths a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Moved {
    /// Where the character's centre is now.
    pub position: [f32; 3],
    /// What it stands on, if it is [walking](super::Character::walking) and did not move upwards.
    pub ground: Option<Hit>,
    /// What was written to the buffer of contacts.
    pub contacts: Written,
    /// Whether it began in a place too tight to be pushed out of. It then moved only in ways that
    /// took it no deeper.
    pub squeezed: bool,
    /// What holds it up, if anything.
    pub state: State,
    /// What the surfaces that it touches have left of the motion: its velocity for the next step. While it
    /// has ground this is level, and does not include the ground's own.
    pub velocity: [f32; 3],
    /// What it is left deepest in, if there was no room for it, with that `depth`.
    pub crushed: Option<Hit>,
    /// The velocity of its ground at the point where it stands.
    pub ground_velocity: [f32; 3],
    /// How far the ground that carried it turned about the up direction, in radians, anticlockwise from above.
    pub ground_turn: f32,
}

/// What holds a character up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum State {
    /// It stands on ground that is level enough, or on a ledge that it can climb.
    Grounded,
    /// It rests between faces that are each too steep. It has [ground](Moved::ground), and can jump.
    Supported,
    /// It is falling down a face that is too steep.
    Sliding,
    /// Nothing does. A character that flies or moves upwards is always in the air.
    #[default]
    Airborne,
}

/// Where a character's own motion has taken it.
pub(super) struct End {
    pub(super) position: Vector,
    pub(super) velocity: Vector,
    pub(super) ground: Option<Hit>,
    pub(super) state: State,
}
