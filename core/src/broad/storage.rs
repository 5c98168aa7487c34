//! The memory that a tree lives in.

use super::leaf::Leaf;
use super::options::{Codes, words_for};
use super::volume::{Encloses, Group, Id, Volume};
use crate::geometry::Aabb;

impl<V: Volume, I: Id> Leaf<V, I> {
    /// A value with which to fill a new buffer.
    pub const EMPTY: Self = Self { volume: V::ZERO, id: I::ZERO };
}

/// Something that lends a tree its memory, and keeps what the tree wrote there.
pub trait Storage {
    /// The volume of a leaf.
    type Volume: Volume;
    /// The caller's name for a leaf.
    type Id: Id;
    /// The volume of a node.
    type Node: Encloses<Self::Volume>;

    /// The leaves, to read.
    fn leaves(&self) -> &[Leaf<Self::Volume, Self::Id>];

    /// The groups, to read.
    fn groups(&self) -> &[Group<Self::Node>];

    /// All the memory, to write. Storage that can grow first makes room for this many leaves.
    fn slices(
        &mut self,
        leaves: usize,
        codes: Codes,
    ) -> Slices<'_, Self::Volume, Self::Id, Self::Node>;
}

/// Storage in the caller's slices.
#[derive(Debug)]
pub struct Slices<'a, V, I = u32, N: Volume = Aabb> {
    pub(super) leaves: &'a mut [Leaf<V, I>],
    pub(super) groups: &'a mut [Group<N>],
    pub(super) words: &'a mut [u32],
}

impl<'a, V, I, N: Volume> Slices<'a, V, I, N> {
    /// From one leaf for each volume, and as much else as [`groups_for`](crate::broad::groups_for) and
    /// [`words_for`] say.
    pub const fn new(
        leaves: &'a mut [Leaf<V, I>],
        groups: &'a mut [Group<N>],
        words: &'a mut [u32],
    ) -> Self {
        Self { leaves, groups, words }
    }
}

impl<V: Volume, I: Id, N: Encloses<V>> Storage for Slices<'_, V, I, N> {
    type Volume = V;
    type Id = I;
    type Node = N;

    fn leaves(&self) -> &[Leaf<V, I>] {
        self.leaves
    }

    fn groups(&self) -> &[Group<N>] {
        self.groups
    }

    fn slices(&mut self, _: usize, _: Codes) -> Slices<'_, V, I, N> {
        Slices::new(self.leaves, self.groups, self.words)
    }
}

/// Storage of a fixed capacity, which can be a `static`. Name it with [`fixed_tree!`](crate::fixed_tree).
#[derive(Clone, Debug)]
pub struct Fixed<V, I, N: Volume, const LEAVES: usize, const GROUPS: usize> {
    leaves: [Leaf<V, I>; LEAVES],
    groups: [Group<N>; GROUPS],
    words: [[u32; words_for(1, Codes::Bits64)]; LEAVES],
}

impl<V: Volume, I: Id, N: Volume, const LEAVES: usize, const GROUPS: usize>
    Fixed<V, I, N, LEAVES, GROUPS>
{
    pub(super) const EMPTY: Self = Self {
        leaves: [Leaf::EMPTY; LEAVES],
        groups: [Group::EMPTY; GROUPS],
        words: [[0; _]; LEAVES],
    };
}

impl<V: Volume, I: Id, N: Encloses<V>, const LEAVES: usize, const GROUPS: usize> Storage
    for Fixed<V, I, N, LEAVES, GROUPS>
{
    type Volume = V;
    type Id = I;
    type Node = N;

    fn leaves(&self) -> &[Leaf<V, I>] {
        &self.leaves
    }

    fn groups(&self) -> &[Group<N>] {
        &self.groups
    }

    fn slices(&mut self, _: usize, _: Codes) -> Slices<'_, V, I, N> {
        Slices::new(&mut self.leaves, &mut self.groups, self.words.as_flattened_mut())
    }
}

/// The type of a broad-phase tree with room for a fixed number of leaves.
///
/// `fixed_tree!(Sphere; 100)` has `u32` ids and [`Aabb`] nodes, and
/// `fixed_tree!(Sphere, u64, Sphere; 100)` names all three. Make one with
/// [`StoredTree::fixed`](crate::broad::StoredTree::fixed).
#[macro_export]
macro_rules! fixed_tree {
    ($volume:ty; $leaves:expr) => {
        $crate::fixed_tree!($volume, u32, $crate::Aabb; $leaves)
    };
    ($volume:ty, $id:ty, $node:ty; $leaves:expr) => {
        $crate::broad::StoredTree<
            $crate::broad::Fixed<$volume, $id, $node, { $leaves }, { $crate::broad::groups_for($leaves) }>,
        >
    };
}
