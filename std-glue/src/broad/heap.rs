//! Storage that grows.

use hitscan_core::broad::{
    Codes, Encloses, Group, Id, Leaf, Slices, Storage, Volume, groups_for, words_for,
};

/// The storage of a [`Tree`](crate::broad::Tree). It grows as needed, and never shrinks.
#[derive(Clone, Debug)]
pub struct Heap<V, I, N: Volume> {
    leaves: Vec<Leaf<V, I>>,
    groups: Vec<Group<N>>,
    words: Vec<u32>,
}

impl<V, I, N: Volume> Default for Heap<V, I, N> {
    fn default() -> Self {
        Self { leaves: Vec::new(), groups: Vec::new(), words: Vec::new() }
    }
}

impl<V: Volume, I: Id, N: Encloses<V>> Storage for Heap<V, I, N> {
    type Volume = V;
    type Id = I;
    type Node = N;

    fn leaves(&self) -> &[Leaf<V, I>] {
        &self.leaves
    }

    fn groups(&self) -> &[Group<N>] {
        &self.groups
    }

    fn slices(&mut self, leaves: usize, codes: Codes) -> Slices<'_, V, I, N> {
        Slices::new(
            grown(&mut self.leaves, leaves, Leaf::EMPTY),
            grown(&mut self.groups, groups_for(leaves), Group::EMPTY),
            grown(&mut self.words, words_for(leaves, codes), 0),
        )
    }
}

fn grown<T: Clone>(buffer: &mut Vec<T>, length: usize, filler: T) -> &mut [T] {
    if length > buffer.capacity() {
        buffer.reserve(length - buffer.len());
        crate::memory::ask_for_huge_pages(buffer.spare_capacity_mut());
    }
    buffer.resize(length.max(buffer.len()), filler);
    buffer
}
