//! The parent links of the nodes and leaves, and the free list.

use crate::geometry::Aabb;
use crate::memory::{Line, take_mut};
use crate::tree::morton::Item;
use bytemuck::{Pod, Zeroable};
use hitscan_kernels::{Child, Node, Real, STACK_ENTRIES};

/// The most nodes on a path from the root. Even if all are full, the stack holds what they leave.
pub(super) const LEVELS: u32 = STACK_ENTRIES as u32 / 7;

pub(super) const ROOT: usize = 0;

/// A slot of a node.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Place(u32);

impl Place {
    /// Where the root is.
    pub const NONE: Place = Place(u32::MAX);

    pub fn new(node: usize, slot: usize) -> Place {
        Place((8 * node + slot) as u32)
    }

    pub fn node(self) -> usize {
        self.0 as usize / 8
    }

    pub fn slot(self) -> usize {
        self.0 as usize % 8
    }
}

/// What is kept beside each node.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Link {
    /// Its slot in its parent. For a free node, this points to the next free node.
    pub parent: Place,
    /// How many leaves are below it.
    pub leaves: u32,
    /// The most nodes on a path down from it, itself included.
    pub height: u32,
    /// How many leaves have come or gone since it was built or inspected.
    pub changes: u32,
    /// Its [`cost`](DynamicTree::cost) when it was built. Zero if it grew by insertion.
    pub built_cost: f32,
}

/// What is kept for each value that a leaf may have.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Leaf {
    /// Its slot. The value is arbitrary if there is no such leaf.
    pub place: Place,
    /// How far its box has moved, in all, since it was put there.
    pub drift: f32,
}

/// Which nodes are in use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pool {
    /// Every node from this index on is unused.
    pub used: u32,
    /// The head of the free list of nodes below `used`, or the root if the list is empty.
    free: u32,
}

impl Pool {
    pub const EMPTY: Pool = Pool { used: 0, free: ROOT as u32 };
}

/// The tree is unusable and must be rebuilt: it ran out of nodes or levels, or has degraded.
pub(crate) struct Rebuild;

/// The tree, borrowed to be changed.
pub(crate) struct DynamicTree<'a> {
    pub(super) pool: &'a mut Pool,
    pub(super) nodes: &'a mut [Node<8>],
    pub(super) links: &'a mut [Link],
    pub(super) leaves: &'a mut [Leaf],
    pub(super) scratch: &'a mut [Line],
    /// What the changes so far have cost, where building costs 1 for each leaf.
    pub work: usize,
}

impl<'a> DynamicTree<'a> {
    /// For leaves with values below `values`. It keeps 8 bytes for each of those and 20 for each node in
    /// `lines`, and uses the rest as scratch.
    pub fn new(
        pool: &'a mut Pool,
        nodes: &'a mut [Node<8>],
        values: usize,
        mut lines: &'a mut [Line],
    ) -> Self {
        let (links, leaves) = (take_mut(&mut lines, nodes.len()), take_mut(&mut lines, values));
        DynamicTree { pool, nodes, links, leaves, scratch: lines, work: 0 }
    }

    /// Where the leaf with this value is.
    #[inline]
    pub(super) fn find(&self, value: u32) -> Option<Place> {
        let place = self.leaves[value as usize].place;
        let node = self.nodes[..self.pool.used as usize].get(place.node())?;
        (node.children[place.slot()] == Child::leaf(value)).then_some(place)
    }

    /// What a slot holds. Its value is a [`Child`].
    #[inline]
    pub(super) fn get(&self, place: Place) -> Item {
        let (node, slot) = (&self.nodes[place.node()], place.slot());
        let bounds = Aabb::from_corners(node.corners(slot));
        Item { bounds, mask: node.spare[slot], value: node.children[slot].0 }
    }

    /// Fills a slot, and updates the link from its new child back to it.
    #[inline]
    pub(super) fn put(&mut self, place: Place, Item { bounds, mask, value }: Item) {
        let (node, slot) = (&mut self.nodes[place.node()], place.slot());
        node.set_corners(slot, bounds.corners());
        (node.children[slot], node.spare[slot]) = (Child(value), mask);
        match Child(value) {
            Child::NONE => {}
            leaf if leaf.is_leaf() => self.leaves[leaf.value() as usize].place = place,
            node => self.links[node.index()].parent = place,
        }
    }

    /// What the slot above a node should hold.
    pub(super) fn parent_item(&self, index: usize) -> Item {
        let node = &self.nodes[index];
        let bounds = Aabb::of_node(node);
        Item {
            bounds,
            mask: node.spare.iter().fold(0, |all, mask| all | mask),
            value: index as u32,
        }
    }

    /// How many leaves are in or below a slot, and on how many levels of nodes.
    #[inline]
    pub(super) fn size_of(&self, child: Child) -> (u32, u32) {
        let link = self.links.get(child.index());
        link.map_or((u32::from(child != Child::NONE), 0), |link| (link.leaves, link.height))
    }

    /// A node and each that is above it.
    pub(super) fn path_up(&self, node: usize) -> impl Iterator<Item = usize> {
        let parent = |&node: &usize| (node != ROOT).then(|| self.links[node].parent.node());
        core::iter::successors(Some(node), parent)
    }

    /// Allocates a node, whose contents are arbitrary.
    pub(super) fn allocate(&mut self) -> Result<usize, Rebuild> {
        let Pool { used, free } = *self.pool;
        if free as usize != ROOT {
            self.pool.free = self.links[free as usize].parent.node() as u32;
            return Ok(free as usize);
        }
        self.nodes.get(used as usize).ok_or(Rebuild)?;
        self.pool.used += 1;
        Ok(used as usize)
    }

    /// Gives back a node other than the root.
    pub(super) fn release(&mut self, node: usize) {
        self.nodes[node].children = [Child::NONE; 8];
        self.links[node].parent = Place::new(self.pool.free as usize, 0);
        self.pool.free = node as u32;
    }
}

/// Half the area of a box with these sides. It stays finite for an unbounded solid's, and is zero for
/// an unused slot's.
#[cfg_attr(optimized, inline(always))]
pub(super) fn area([x, y, z]: [f32; 3]) -> f32 {
    const LONGEST: f32 = (1u64 << 48) as f32;
    let side = |length: f32| length.smaller(LONGEST).larger(0.0);
    let (x, y, z) = (side(x), side(y), side(z));
    x * y + y * z + z * x
}

/// The [`area`] of each slot's box, once that holds `extra` too.
#[cfg_attr(optimized, inline(always))]
pub(super) fn areas(node: &Node<8>, extra: Aabb) -> [f32; 8] {
    let mut areas = [0.0; 8];
    for (slot, place) in areas.iter_mut().enumerate() {
        let side = |axis: usize| {
            let [low, high] = &node.planes[axis];
            high[slot].larger(extra.max[axis]) - low[slot].smaller(extra.min[axis])
        };
        *place = area([side(0), side(1), side(2)]);
    }
    areas
}
