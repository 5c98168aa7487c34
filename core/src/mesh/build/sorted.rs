//! What the first pass of a build gives to the others.

use super::item::Item;
use crate::memory::{Line, lines_for};
use crate::tree::{BinaryNode, Branch};
use crate::workers::Scheduler;
use bytemuck::{Pod, cast_slice, cast_slice_mut};

/// The fewest triangles in a leaf, unless the mesh has fewer. It bounds the size of any tree.
pub(crate) const MIN_LEAF: usize = 4;

/// The outcome of the first pass: triangles in the order of the leaves, under a binary tree.
#[derive(Debug)]
pub struct Sorted<'a> {
    /// The caller's number for each item.
    pub(crate) ids: &'a [u32],
    /// Each lies between those of its two sides. Some may be unused.
    pub(crate) binary_nodes: &'a mut [BinaryNode],
    pub(crate) root: Branch,
    /// The scratch beyond what the first pass needs.
    pub(crate) rest: &'a mut [Line],
    pub(crate) scheduler: Scheduler,
}

impl Sorted<'_> {
    pub(crate) const fn lines_for(triangles: usize) -> usize {
        lines_for::<Item>(triangles).saturating_add(lines_for::<BinaryNode>(triangles / MIN_LEAF))
    }

    pub(crate) fn ids_of(&self, leaf: &Branch) -> &[u32] {
        &self.ids[leaf.index as usize..][..leaf.items as usize]
    }
}

/// Packs the `id` of each item into the front of their memory, and gives the rest back too.
pub(super) fn into_ids<T: Pod>(items: &mut [T], id: impl Fn(&T) -> u32) -> (&[u32], &mut [u32]) {
    let (count, words) = (items.len(), cast_slice_mut(items));
    for place in 0..count {
        words[place] = id(&cast_slice(words)[place]);
    }
    let (ids, spare) = words.split_at_mut(count);
    (ids, spare)
}
