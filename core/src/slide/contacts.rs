//! The caller's list of contacts.

use crate::search::{Hit, Written};

/// A primitive that pushed, stopped or turned a character. Velocities are in lengths a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Collision {
    /// What was met and where, with a `t` of zero.
    pub hit: Hit,
    /// How fast the character went into the surface, as a vector against `hit.normal`. Times a mass, it
    /// is the impulse to give a crate at `hit.point`.
    pub push: [f32; 3],
    /// The velocity of the surface at `hit.point`.
    pub velocity: [f32; 3],
}

/// Either kind of buffer.
pub(crate) enum Buffer<'a> {
    Hits(&'a mut [Hit]),
    Collisions(&'a mut [Collision]),
}

/// A buffer that takes one contact for each primitive.
pub(crate) struct Contacts<'a> {
    buffer: Buffer<'a>,
    pub(crate) written: Written,
}

impl<'a> Contacts<'a> {
    #[inline]
    pub(crate) fn new(buffer: Buffer<'a>) -> Self {
        Contacts { buffer, written: Written::default() }
    }

    /// For a move that is only being tried.
    pub(super) fn discarded() -> Self {
        Contacts::new(Buffer::Hits(&mut []))
    }

    fn place(&mut self, index: usize) -> Option<&mut Hit> {
        match &mut self.buffer {
            Buffer::Hits(hits) => hits.get_mut(index),
            Buffer::Collisions(contacts) => contacts.get_mut(index).map(|contact| &mut contact.hit),
        }
    }

    pub(super) fn add(&mut self, hit: Hit) {
        let count = self.written.count;
        if (0..count).any(|index| self.place(index).is_some_and(|other| other.order(&hit).is_eq()))
        {
            return;
        }
        match self.place(count) {
            Some(place) => (*place, self.written.count) = (hit, count + 1),
            None => self.written.more = true,
        }
    }
}
