//! Moving a character.

use hitscan::Collider;
use hitscan::slide::{Character, Walk};

use crate::collider::hs_collider;
use crate::filter::{hs_filter, query};
use crate::hit::{hs_hit, hs_written, through_buffer};
use crate::raw::{self, Growable};
use crate::status::{guard, hs_status};
use crate::values::hs_vec3;

/// A sphere or capsule, and the rules by which it moves. Gravity is the caller's: add it to each motion.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_character {
    pub size: usize,
    pub radius: f32,
    /// How far a capsule's axis reaches each way from its centre. Zero for a sphere.
    pub half_axis: hs_vec3,
    /// The gap that it keeps from every surface. Zero means 1/128 of the radius.
    pub skin: f32,
    /// If this is zero it flies, and slides along every surface alike. Otherwise it walks.
    pub up: hs_vec3,
    /// The steepest ground, in radians from level. Zero means 45 degrees.
    pub max_slope: f32,
    /// The highest ledge that it steps onto.
    pub step_height: f32,
    /// How far it is pulled down to stay on the ground.
    pub snap_distance: f32,
    /// Zero.
    pub reserved: u32,
}

// SAFETY: it starts with its size, and then holds an even number of 32-bit numbers.
unsafe impl Growable for hs_character {}

impl hs_character {
    fn character(&self) -> Character {
        let body = Character::capsule(self.half_axis, self.radius);
        let body = if self.skin == 0.0 { body } else { body.skin(self.skin) };
        let walk =
            Walk::new(self.up).step_height(self.step_height).snap_distance(self.snap_distance);
        let walk = if self.max_slope == 0.0 { walk } else { walk.max_slope(self.max_slope) };
        if <[f32; 3]>::from(self.up) == [0.0; 3] { body } else { body.walking(walk) }
    }
}

/// The outcome of a move. Set `size` before the call.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_moved {
    pub size: usize,
    /// Where the character's centre is now.
    pub position: hs_vec3,
    /// Whether it began in a place too tight to be pushed out of, and so moved only in ways that
    /// took it no deeper.
    pub squeezed: bool,
    /// What it stands on, if it walks and did not move upwards.
    pub ground: hs_hit,
    pub contacts: hs_written,
}

// SAFETY: it starts with its size, is valid as zeros, is never read from the caller, and ends with a
// struct that is aligned as a `usize`.
unsafe impl Growable for hs_moved {}

/// Moves a character's centre from `position` by `motion`, or as nearly so as the surfaces allow. It
/// is first pushed out of whatever it is in, and never passes through anything. The primitives that
/// pushed, stopped or turned it go to `contacts` in the order met; `capacity` may be zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_move_and_slide(
    collider: Option<&hs_collider>,
    character: *const hs_character,
    position: hs_vec3,
    motion: hs_vec3,
    filter: *const hs_filter,
    contacts: *mut hs_hit,
    capacity: usize,
    moved: *mut hs_moved,
) -> hs_status {
    guard(|| {
        // SAFETY: the header's rules.
        let character = unsafe { raw::read(character, "character") }?;
        raw::check_flags(character.reserved, 0, "character")?;
        let (character, mut outcome) = (character.character(), hs_moved::ZERO);
        let search = &mut |contacts: &mut [_]| {
            let moved = query!(collider, filter, |target| target
                .move_and_slide(&character, position, motion, contacts))?;
            (outcome.position, outcome.squeezed) = (moved.position.into(), moved.squeezed);
            outcome.ground = moved.ground.into();
            outcome.contacts =
                hs_written { count: moved.contacts.count, more: moved.contacts.more };
            Ok(moved.contacts.count)
        };
        // SAFETY: the header's rules.
        unsafe {
            through_buffer(contacts, capacity, search)?;
            raw::write(moved, "moved", &outcome)
        }
    })
}
