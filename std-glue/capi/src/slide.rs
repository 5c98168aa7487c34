//! Moving a character.

use std::mem::MaybeUninit;

use hitscan::slide::{Character, Collision, Moved, State, Walk};
use hitscan::{Collider, Hit};

use crate::buffers::through_buffer;
use crate::collider::hs_collider;
use crate::filter::{hs_filter, query};
use crate::hit::{hs_hit, hs_written};
use crate::raw::{self, Growable, check_flags, or_default, output};
use crate::status::hs_status::HS_ERROR_ARGUMENT;
use crate::status::{Result, guard, hs_status};
use crate::values::{hs_quat, hs_vec3};

/// In `hs_character.flags`: a walker's motion is measured along the ground, and not on the level.
pub const HS_CHARACTER_SPEED_ALONG_SLOPE: u32 = 1;

/// A sphere, capsule or box, and the rules by which it moves. Gravity is the caller's: add it to each
/// motion.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_character {
    pub size: usize,
    pub radius: f32,
    /// How far a capsule's axis reaches each way from its centre. Zero for a sphere.
    pub half_axis: hs_vec3,
    /// The gap that it keeps from every surface. Zero means 1/128 of the radius or least half size.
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
    /// `HS_CHARACTER_` bits.
    pub flags: u32,
    /// Unless this is zero it is a box that reaches so far each way, with no `radius` or `half_axis`.
    pub half_size: hs_vec3,
    /// How the box is turned. Zeros mean that it is not.
    pub rotation: hs_quat,
}

// SAFETY: it starts with its size, and then holds an even number of 32-bit numbers.
unsafe impl Growable for hs_character {}

impl hs_character {
    /// # Safety
    /// The header's rules, for `character`.
    pub(crate) unsafe fn read(character: *const Self, name: &str) -> Result<Character> {
        // SAFETY: the caller's promise.
        let given = unsafe { raw::read(character, name) }?;
        check_flags(given.reserved, 0, name)?;
        check_flags(given.flags, HS_CHARACTER_SPEED_ALONG_SLOPE, name)?;
        let is_zero = |vector: hs_vec3| <[f32; 3]>::from(vector) == [0.0; 3];
        let body = if is_zero(given.half_size) {
            Character::capsule(given.half_axis, given.radius)
        } else if is_zero(given.half_axis) && given.radius == 0.0 {
            Character::oriented_box(
                given.half_size,
                or_default(given.rotation.into(), [0.0, 0.0, 0.0, 1.0]),
            )
        } else {
            return Err(
                HS_ERROR_ARGUMENT.because(format_args!("`{name}` is both a box and a capsule"))
            );
        };
        let body = if given.skin == 0.0 { body } else { body.skin(given.skin) };
        let walk =
            Walk::new(given.up).step_height(given.step_height).snap_distance(given.snap_distance);
        let walk = if given.max_slope == 0.0 { walk } else { walk.max_slope(given.max_slope) };
        let walk = if given.flags == 0 { walk } else { walk.speed_along_slope() };
        Ok(if is_zero(given.up) { body } else { body.walking(walk) })
    }
}

/// In `hs_moved.state`: nothing holds it up. One that flies or moves upwards is always so.
pub const HS_MOVED_AIRBORNE: u32 = 0;
/// In `hs_moved.state`: it stands on ground that is level enough, or on a ledge that it can climb.
pub const HS_MOVED_GROUNDED: u32 = 1;
/// In `hs_moved.state`: it rests between faces that are each too steep, and has `ground`.
pub const HS_MOVED_SUPPORTED: u32 = 2;
/// In `hs_moved.state`: it is falling down a face that is too steep.
pub const HS_MOVED_SLIDING: u32 = 3;

/// The outcome of a move. Velocities are in lengths for each step. Set `size` before the call.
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
    /// An `HS_MOVED_` value.
    pub state: u32,
    /// What the surfaces have left of the motion. With ground it is level, and lacks the ground's own.
    pub velocity: hs_vec3,
    /// The velocity of the ground where it stands.
    pub ground_velocity: hs_vec3,
    /// How far that ground turned it about `up`, in radians, anticlockwise from above.
    pub ground_turn: f32,
    /// What it is left deepest in, with that `depth`, if there was no room for it.
    pub crushed: hs_hit,
}

// SAFETY: it starts with its size, is valid as zeros, is never read from the caller, and ends with an even
// number of 32-bit words.
unsafe impl Growable for hs_moved {}

impl From<&Moved> for hs_moved {
    fn from(moved: &Moved) -> Self {
        Self {
            size: 0,
            position: moved.position.into(),
            squeezed: moved.squeezed,
            ground: moved.ground.into(),
            contacts: moved.contacts.into(),
            state: match moved.state {
                State::Grounded => HS_MOVED_GROUNDED,
                State::Supported => HS_MOVED_SUPPORTED,
                State::Sliding => HS_MOVED_SLIDING,
                _ => HS_MOVED_AIRBORNE,
            },
            velocity: moved.velocity.into(),
            ground_velocity: moved.ground_velocity.into(),
            ground_turn: moved.ground_turn,
            crushed: moved.crushed.into(),
        }
    }
}

/// Runs a move that writes contacts, and hands over those and its outcome.
///
/// # Safety
/// The header's rules, for the three pointers.
unsafe fn run_move<Own: Copy + Default, T: for<'a> From<&'a Own>>(
    character: *const hs_character,
    (contacts, capacity): (*mut T, usize),
    moved: *mut hs_moved,
    run: impl Fn(&Character, &mut [Own]) -> Result<Moved>,
) -> hs_status {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        let (character, mut outcome) =
            (hs_character::read(character, "character")?, Moved::default());
        through_buffer((contacts, capacity, "contacts"), &mut |contacts| {
            outcome = run(&character, contacts)?;
            Ok(outcome.contacts.count)
        })?;
        raw::write(moved, "moved", &(&outcome).into())
    })
}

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
    let run = |character: &Character, contacts: &mut [Hit]| {
        Ok(query!(collider, filter, |target| target
            .move_and_slide(character, position, motion, contacts))?)
    };
    // SAFETY: the header's rules.
    unsafe { run_move(character, (contacts, capacity), moved, run) }
}

/// A primitive that pushed, stopped or turned a character. Velocities are in lengths for each step.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_collision {
    pub hit: hs_hit,
    /// The velocity of the surface there.
    pub velocity: hs_vec3,
    /// How fast the character went into it. Times a mass, that is the impulse for a crate.
    pub push: hs_vec3,
    /// Zeros, kept for fields to come.
    pub reserved: [u32; 6],
}
const _: () = assert!(size_of::<hs_collision>() == 160, "part of the ABI");

impl From<&Collision> for hs_collision {
    fn from(own: &Collision) -> Self {
        let (velocity, push) = (own.velocity.into(), own.push.into());
        Self { hit: (&own.hit).into(), velocity, push, reserved: [0; 6] }
    }
}

/// As `hs_move_and_slide`, through a scene's step from a `position` at its start. The ground carries a
/// walker and whatever moves pushes it, and it then makes its own `motion`. Call it once a step, after
/// the rest of the scene has moved. The filter's time plays no part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_move_character(
    scene: Option<&hs_collider>,
    character: *const hs_character,
    position: hs_vec3,
    motion: hs_vec3,
    filter: *const hs_filter,
    contacts: *mut hs_collision,
    capacity: usize,
    moved: *mut hs_moved,
) -> hs_status {
    let run = |character: &Character, contacts: &mut [Collision]| {
        // SAFETY: the header's rules.
        let (filter, selection) = unsafe { hs_filter::read(filter) }?;
        let scene = filter.on_scene(hs_collider::ready(scene)?.scene()?, &selection);
        Ok(
            query!(@on scene, filter, target, target.move_character(character, position, motion, contacts))?,
        )
    };
    // SAFETY: the header's rules.
    unsafe { run_move(character, (contacts, capacity), moved, run) }
}

/// Whether a character at `position` has room to change from one shape to another, as when it stands up.
/// `center` gets where it then is, or else `position`. A walker keeps its feet where they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_change_shape(
    collider: Option<&hs_collider>,
    from: *const hs_character,
    to: *const hs_character,
    position: hs_vec3,
    filter: *const hs_filter,
    fits: Option<&mut MaybeUninit<bool>>,
    center: Option<&mut MaybeUninit<hs_vec3>>,
) -> hs_status {
    guard(|| {
        let (fits, center) = (output(fits, "fits", false)?, output(center, "center", position)?);
        // SAFETY: the header's rules.
        let (from, to) =
            unsafe { (hs_character::read(from, "from")?, hs_character::read(to, "to")?) };
        let found = query!(collider, filter, |target| target.change_shape(&from, &to, position))?;
        (*fits, *center) = (found.is_some(), found.map_or(position, Into::into));
        Ok(())
    })
}
