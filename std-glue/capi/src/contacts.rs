//! Contact events between the instances of a scene.

use std::mem::MaybeUninit;

use hitscan::scene::{Contact, ContactError, ContactEvent, Contacts};

use crate::buffers::{collect, through_buffer};
use crate::collider::hs_collider;
use crate::raw::{self, non_null, output};
use crate::status::hs_status::HS_ERROR_ROOM;
use crate::status::{guard, hs_status};
use crate::values::hs_instance;

/// The pairs of one scene's instances that touch, among those that two masks choose.
pub struct hs_contacts {
    pairs: Contacts,
}

/// Two instances that touch, or have ceased to.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_contact {
    /// Theirs, when they were last seen to touch.
    pub user_data: [u64; 2],
    /// The one that has the first mask, then the one that has the second. If either could be the first,
    /// that is the lower.
    pub instances: [hs_instance; 2],
    /// Whether they touch: so in an event, whether the contact began or ended.
    pub touching: bool,
    /// Zeros, kept for fields to come.
    pub reserved: [u32; 3],
}
const _: () = assert!(size_of::<hs_contact>() == 48, "part of the ABI");

impl From<Contact> for hs_contact {
    fn from(Contact { instances, user_data, .. }: Contact) -> Self {
        Self { user_data, instances: instances.map(Into::into), touching: true, reserved: [0; 3] }
    }
}

impl From<&ContactEvent> for hs_contact {
    fn from(event: &ContactEvent) -> Self {
        match *event {
            ContactEvent::Began(contact) => contact.into(),
            ContactEvent::Ended(contact) => Self { touching: false, ..contact.into() },
            _ => unreachable!("the crates' versions are the same, and have no other event"),
        }
    }
}

/// Watches the pairs in which one instance's mask shares a bit with `first`, and the other's with
/// `second`. Let those with `first` be the fewer: the triggers, say. A contact lasts until the two are
/// more than `margin` apart. Free it with `hs_contacts_free`.
#[unsafe(no_mangle)]
pub extern "C" fn hs_contacts_new(
    first: u32,
    second: u32,
    margin: f32,
    out: Option<&mut MaybeUninit<*mut hs_contacts>>,
) -> hs_status {
    raw::create(out, || {
        Ok(hs_contacts { pairs: Contacts::between(first, second).with_margin(margin) })
    })
}

/// Makes a copy, to go with a scene's from `hs_clone`.
#[unsafe(no_mangle)]
pub extern "C" fn hs_contacts_clone(
    contacts: Option<&hs_contacts>,
    out: Option<&mut MaybeUninit<*mut hs_contacts>>,
) -> hs_status {
    raw::create(out, || Ok(hs_contacts { pairs: non_null(contacts, "contacts")?.pairs.clone() }))
}

/// Frees it. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn hs_contacts_free(contacts: Option<Box<hs_contacts>>) {
    drop(contacts);
}

/// The contacts that began or ended since the last update, in the order of their instances. Give it the
/// same scene each time. The shapes themselves are tested, at the end of the step, and what is wholly
/// inside a closed mesh touches it. Removing an instance ends its contacts.
///
/// `found` gets the number of events. If that exceeds `capacity`, the status is `HS_ERROR_ROOM` and
/// nothing has changed: call again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_contacts_update(
    contacts: Option<&mut hs_contacts>,
    scene: Option<&hs_collider>,
    events: *mut hs_contact,
    capacity: usize,
    found: Option<&mut MaybeUninit<usize>>,
) -> hs_status {
    guard(|| {
        let (found, contacts) = (output(found, "found", 0)?, non_null(contacts, "contacts")?);
        let scene = hs_collider::ready(scene)?.scene()?;
        let update = &mut |events: &mut [ContactEvent]| {
            let events = contacts.pairs.update(scene, events).map_err(|error| {
                if let ContactError::Events { needed, .. } = error {
                    *found = needed;
                }
                HS_ERROR_ROOM.because(error)
            })?;
            *found = events.len();
            Ok(*found)
        };
        // SAFETY: the header's rules.
        unsafe { through_buffer((events, capacity, "events"), update) }
    })
}

/// The pairs that touched at the last update. `found` gets their number. If that exceeds `capacity`, the
/// buffer is full and the status is `HS_ERROR_ROOM`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_contacts_list(
    contacts: Option<&hs_contacts>,
    results: *mut hs_contact,
    capacity: usize,
    found: Option<&mut MaybeUninit<usize>>,
) -> hs_status {
    let search = |each: &mut dyn FnMut(Contact)| {
        non_null(contacts, "contacts")?.pairs.iter().for_each(each);
        Ok(())
    };
    // SAFETY: the header's rules.
    unsafe { collect(results, capacity, found, search) }
}
