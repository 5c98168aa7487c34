//! Contact events: which instances began or ceased to touch since the last update.
//!
//! The pairs that touch are kept in order. An update marks those that still do, lists new ones after them,
//! and changes the list only once it knows that every event fits.

use super::instances::StoredScene;
use super::scene_view::SceneRef;
use super::slot::{Instance, InstanceSlot};
use crate::body::{self, Body};
use crate::collider::Collider;
use crate::geometry::Aabb;
use crate::placement::{Slot, Storage};
use crate::search::Handle;
use core::fmt;
use hitscan_kernels::Real;

/// Two instances that touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contact {
    /// The one that has the first mask, then the one that has the second. If either could be the first,
    /// that is the lower.
    pub instances: [Handle; 2],
    /// Theirs, when they were last seen to touch.
    pub user_data: [u64; 2],
}

/// A change to the pairs that touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ContactEvent {
    /// They touch, and did not at the last update.
    Began(Contact),
    /// They no longer do, or one has been removed or has lost its mask.
    Ended(Contact),
}

impl Default for ContactEvent {
    /// Something to fill a buffer with.
    fn default() -> Self {
        Self::Ended(ContactSlot::EMPTY.contact)
    }
}

/// Why an update was refused. Nothing has changed, so the next one gives every event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum ContactError {
    /// There are `needed` events, and the buffer has room for only `capacity`.
    #[non_exhaustive]
    Events { needed: usize, capacity: usize },
    /// `needed` pairs touch now or did before, and the storage has room for only `capacity`.
    #[non_exhaustive]
    Pairs { needed: usize, capacity: usize },
}

impl fmt::Display for ContactError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Events { needed, capacity } => {
                write!(f, "there are {needed} contact events, but room for {capacity}")
            }
            Self::Pairs { needed, capacity } => {
                write!(
                    f,
                    "{needed} pairs touch now or did before, but there is room for {capacity}"
                )
            }
        }
    }
}

impl core::error::Error for ContactError {}

/// What [`StoredContacts`] keeps for one pair.
#[derive(Clone, Copy, Debug)]
pub struct ContactSlot {
    contact: Contact,
    touched: bool,
    /// Known only during an update.
    touches: bool,
}

impl Slot for ContactSlot {
    const EMPTY: Self = {
        let contact = Contact { instances: [Handle::from_bits(u64::MAX); 2], user_data: [0; 2] };
        Self { contact, touched: false, touches: false }
    };
}

/// The instances of one scene that touch, among those that two masks choose.
///
/// Touching is decided on the shapes themselves, at the end of the step, as [`body::overlaps`] does: what
/// is wholly inside a closed mesh or a solid touches it.
#[derive(Clone, Debug)]
pub struct StoredContacts<S> {
    storage: S,
    len: usize,
    masks: [u32; 2],
    margin: f32,
    /// The scene's revision at the last update. Two instances that have not changed since are not tested.
    revision: u64,
}

/// [`StoredContacts`] with room for `N` pairs, which can be a `static`.
pub type FixedContacts<const N: usize> = StoredContacts<crate::placement::Fixed<ContactSlot, N, 0>>;

impl<S: Storage<ContactSlot>> StoredContacts<S> {
    /// Watches the pairs in which one instance's mask shares a bit with `first`, and the other's with
    /// `second`. An update looks round each that has `first`, so let those be the fewer: the triggers, say.
    pub fn between(first: u32, second: u32) -> Self
    where
        S: Default,
    {
        Self::between_in(first, second, S::default())
    }

    /// The same, in `storage`, which needs no lines.
    pub const fn between_in(first: u32, second: u32, storage: S) -> Self {
        Self { storage, len: 0, masks: [first, second], margin: 0.0, revision: 0 }
    }

    /// Lets a contact last until the two are more than `margin` apart, so that it does not flicker while
    /// they tremble. A NaN or a negative number is zero.
    #[must_use]
    pub fn with_margin(self, margin: f32) -> Self {
        Self { margin: margin.larger(0.0), revision: 0, ..self }
    }

    /// The pairs that touched at the last update, in the order of their handles.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Contact> {
        self.storage.get().0[..self.len].iter().map(|slot| slot.contact)
    }

    /// Forgets every pair, with no events. It can then watch another scene.
    pub fn clear(&mut self) {
        (self.len, self.revision) = (0, 0);
    }

    /// Writes what has changed since the last update to `events`, in the order of the handles, and returns
    /// those. It must be given the same scene each time.
    ///
    /// # Errors
    /// If the events or the pairs do not fit. No event is lost.
    pub fn update<'e, T: Collider>(
        &mut self,
        scene: &StoredScene<T, impl Storage<InstanceSlot<T>>>,
        events: &'e mut [ContactEvent],
    ) -> Result<&'e [ContactEvent], ContactError> {
        let view = scene.view();
        let (old, mut len) = (self.len, self.len);
        self.storage.get_mut().0[..old].iter_mut().for_each(|slot| slot.touches = false);
        view.candidates(self.masks, self.margin, &mut |slots @ [(first, a), (second, b)]| {
            let contact =
                Contact { instances: [first, second], user_data: [a.user_data, b.user_data] };
            let known = &mut self.storage.get_mut().0[..old];
            let place =
                known.binary_search_by_key(&contact.instances, |it| it.contact.instances).ok();
            let is_new =
                |(it, _): (Handle, _)| view.slots[it.index as usize].revision > self.revision;
            let touches = match slots.into_iter().any(is_new) {
                true => touch(a, b, place.map_or(0.0, |_| self.margin)),
                false => place.is_some(),
            };
            if touches {
                let index = place.unwrap_or(len);
                len = len.max(index + 1);
                self.storage.reserve(len);
                if let Some(slot) = self.storage.get_mut().0.get_mut(index) {
                    *slot = ContactSlot { contact, touched: place.is_some(), touches };
                }
            }
        });
        let slots = self.storage.get_mut().0;
        let capacity = slots.len();
        let slots = slots.get_mut(..len).ok_or(ContactError::Pairs { needed: len, capacity })?;
        let written;
        (self.len, written) = emit_events(slots, events)?;
        // A leaked edit leaves the tree empty, so the next update must test every pair again.
        self.revision =
            if view.context.top.contents.bounds.is_empty() { 0 } else { scene.revision };
        Ok(written)
    }
}

/// Writes the events of the marked pairs and keeps those that touch. Returns how many those are, and the events.
fn emit_events<'e>(
    slots: &mut [ContactSlot],
    events: &'e mut [ContactEvent],
) -> Result<(usize, &'e [ContactEvent]), ContactError> {
    let (needed, capacity) =
        (slots.iter().filter(|it| it.touched != it.touches).count(), events.len());
    let events = events.get_mut(..needed).ok_or(ContactError::Events { needed, capacity })?;
    if needed > 0 {
        slots.sort_unstable_by_key(|slot| slot.contact.instances);
    }
    let (mut kept, mut written) = (0, 0);
    for index in 0..slots.len() {
        let slot @ ContactSlot { contact, touched, touches } = slots[index];
        if touched != touches {
            events[written] =
                if touches { ContactEvent::Began(contact) } else { ContactEvent::Ended(contact) };
            written += 1;
        }
        if touches {
            slots[kept] = ContactSlot { touched: true, ..slot };
            kept += 1;
        }
    }
    Ok((kept, events))
}

/// Whether two instances overlap, or are within `margin`.
fn touch<T: Collider>(a: &Instance<T>, b: &Instance<T>, margin: f32) -> bool {
    // Measure from the smaller one's origin, which is likely to be nearer the contact.
    let size = |it: &Instance<T>| it.item.bounds().largest_magnitude();
    let base = if size(a) <= size(b) { a } else { b }.placement.frame.translation().to_array();
    let [a, b] =
        [a, b].map(|it| Body::new(&it.item, it.placement.frame.transform().relative_to(base)));
    let (Ok(a), Ok(b)) = (&a, &b) else { return false };
    body::overlaps(a, b) || margin > 0.0 && body::distance(a, b, margin).is_some()
}

/// Two instances, each with its handle.
type Pair<'a, T> = [(Handle, &'a Instance<T>); 2];

impl<'a, T> SceneRef<'a, T> {
    /// Shows `visit` each pair that the masks choose and whose boxes in the tree are within `margin`.
    fn candidates(
        &self,
        [first, second]: [u32; 2],
        margin: f32,
        visit: &mut dyn FnMut(Pair<'a, T>),
    ) {
        let with_handle = |index| self.handle(index).zip(self.instance(index));
        self.context.touching(Aabb::EVERYWHERE, Some(first), &mut |index| {
            let Some(own @ (_, a)) = with_handle(index) else { return };
            let reach = a.placement.padded.grown(margin).shifted(Default::default());
            self.context.touching(reach, Some(second), &mut |other| {
                if let Some(theirs @ (_, b)) = with_handle(other)
                    && (index < other || a.mask & second == 0 || b.mask & first == 0)
                {
                    visit([own, theirs]);
                }
            });
        });
    }
}
