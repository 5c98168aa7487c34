//! Storage that grows.

use crate::memory::grow;
use hitscan_core::Line;
use hitscan_core::scene::{ContactSlot, Slot, Storage, tree_lines_for};

/// The memory of a pose or a scene, on the heap. It grows as needed and never shrinks.
#[derive(Clone, Debug)]
pub struct Heap<S> {
    slots: Vec<S>,
    lines: Vec<Line>,
}

impl<S> Default for Heap<S> {
    fn default() -> Self {
        Self { slots: Vec::new(), lines: Vec::new() }
    }
}

impl<S: Slot> Storage<S> for Heap<S> {
    #[inline]
    fn get(&self) -> (&[S], &[Line]) {
        (&self.slots, &self.lines)
    }

    #[inline]
    fn get_mut(&mut self) -> (&mut [S], &mut [Line]) {
        (&mut self.slots, &mut self.lines)
    }

    fn reserve(&mut self, slots: usize) {
        if slots > self.slots.len() {
            // A scene builds its tree anew when it has more room, so that must be seldom.
            let slots = slots.max(self.slots.len() + self.slots.len() / 4);
            grow(&mut self.slots, slots, || S::EMPTY);
            grow(&mut self.lines, tree_lines_for(slots), || Line::ZERO);
        }
    }
}

/// The memory of [`Contacts`](super::Contacts), likewise.
#[derive(Clone, Debug, Default)]
pub struct ContactHeap(Vec<ContactSlot>);

impl Storage<ContactSlot> for ContactHeap {
    #[inline]
    fn get(&self) -> (&[ContactSlot], &[Line]) {
        (&self.0, &[])
    }

    #[inline]
    fn get_mut(&mut self) -> (&mut [ContactSlot], &mut [Line]) {
        (&mut self.0, &mut [])
    }

    fn reserve(&mut self, slots: usize) {
        self.0.resize(slots.max(self.0.len()), ContactSlot::EMPTY);
    }
}
