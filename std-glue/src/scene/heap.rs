//! Storage that grows.

use hitscan_core::Line;
use hitscan_core::scene::{Slot, Storage, tree_lines_for};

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
            self.slots.resize_with(slots, || S::EMPTY);
            self.lines.resize(tree_lines_for(slots), Line::ZERO);
        }
    }
}
