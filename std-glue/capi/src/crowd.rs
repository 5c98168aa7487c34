//! Characters that are instances of a scene, and block each other.

use std::ffi::c_void;

use hitscan::slide::{CrowdError, Member};

use crate::collider::{Content, hs_collider, wrong_kind};
use crate::float_mode::in_host_mode;
use crate::raw::{self, Growable};
use crate::slide::{hs_character, hs_collision, hs_moved};
use crate::status::{Result, guard, hs_status};
use crate::values::{hs_dvec3, hs_instance, hs_vec3};

/// One character of a crowd.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_member {
    pub size: usize,
    pub character: *const hs_character,
    /// Null, or where the outcome of its move goes.
    pub moved: *mut hs_moved,
    /// Its position is the character's centre. Others are blocked by what it holds, which should be a
    /// primitive of the character's shape.
    pub instance: hs_instance,
    /// How far it wants to go in this step.
    pub motion: hs_vec3,
    /// As in a filter.
    pub skip_mask: u32,
    /// The point of the world from which `moved` and its contacts are measured.
    pub base: hs_dvec3,
}

// SAFETY: it starts with its size, holds only numbers and raw pointers, and ends with an `f64`.
unsafe impl Growable for hs_member {}

impl hs_member {
    /// # Safety
    /// The header's rules, for its pointers.
    unsafe fn member(&self) -> Result<Member> {
        // SAFETY: the caller's promise.
        let character = unsafe {
            // Once the crowd has moved, it is too late to refuse.
            if !self.moved.is_null() {
                raw::stated_size(self.moved, "moved")?;
            }
            hs_character::read(self.character, "character")?
        };
        let mut member = Member::new(self.instance.handle(), character);
        (member.motion, member.mask, member.base) =
            (self.motion.into(), !self.skip_mask, self.base.into());
        Ok(member)
    }
}

/// `hs_move_character` for characters that are instances of a scene. They block each other and pass on a
/// push, whatever their order, and each instance is moved to where its character ends. The scene must be
/// committed, and stays so. It allocates a list of the members.
///
/// `callback` may be null. It gets a member's place in the array and each of its contacts, and must not
/// use the scene. After `HS_ERROR_GEOMETRY` the member that is named stays where it was, and the others
/// have moved. After any other error none has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_move_crowd(
    scene: Option<&mut hs_collider>,
    members: *const hs_member,
    count: usize,
    callback: Option<extern "C" fn(user: *mut c_void, member: usize, contact: &hs_collision)>,
    user: *mut c_void,
) -> hs_status {
    // SAFETY: the header's rules.
    guard(|| unsafe {
        hs_collider::ready(scene.as_deref())?;
        let Some(hs_collider { content: Content::Scene(scene, _), .. }) = scene else {
            return Err(wrong_kind("a scene"));
        };
        let given = raw::read_all(members, count, "members")?;
        let mut members = given.iter().map(|given| given.member()).collect::<Result<Vec<_>>>()?;
        let outcome = scene.move_crowd(&mut members, |member, contact| {
            if let Some(callback) = callback {
                in_host_mode(|| callback(user, member, &contact.into()));
            }
        });
        if let Ok(()) | Err(CrowdError::Unplaced { .. }) = outcome {
            for (given, member) in
                given.iter().zip(&members).filter(|(given, _)| !given.moved.is_null())
            {
                raw::write(given.moved, "moved", &(&member.moved).into())?;
            }
        }
        Ok(outcome?)
    })
}
