//! The top-level tree, over the parts of a pose or the instances of a scene, and how a pose builds its own.

use super::placed::Placement;
use crate::geometry::Aabb;
use crate::memory::{self, Line, take, take_mut};
use crate::morton::Key30;
use crate::search::InstanceBounds;
use crate::tree::build_unsorted;
use crate::tree::morton::{Item, nodes_for};
use hitscan_kernels::{Child, Node, STACK_ENTRIES, Stack};

/// The lines for a tree over this many items. The nodes come first. The rest is 48 bytes an item, for
/// scratch during a build and for a scene's links after it.
pub(crate) const fn lines_for(items: usize) -> usize {
    // A pose shares its parts between two trees.
    let nodes = memory::lines_for::<Node<8>>(nodes_for(items) + nodes_for(0));
    let keys = memory::lines_for::<[Key30; 2]>(items);
    nodes.saturating_add(memory::lines_for::<Item>(items)).saturating_add(keys)
}

/// What a tree keeps outside its lines.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TopTree {
    /// The line of its first node.
    pub(super) start: u32,
    pub(super) nodes: u32,
    /// The bounds of all its leaves.
    pub contents: InstanceBounds,
    /// Bits that are set in the mask of every leaf.
    pub shared_bits: u32,
    /// Whether a leaf may be [far](Placement::is_far).
    pub has_far: bool,
    pub largest: Option<Largest>,
}

/// A part whose box is most of the pose's, as a hull's is. Nearly every ray enters that box, so one that
/// wants its first hit goes there without a test.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Largest {
    pub leaf: u32,
    /// A copy of the root without that leaf, if it has other children.
    pub others: Option<Child>,
}

impl Largest {
    /// Where a walk starts, with the others left to wait on its `stack`.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn start(self, stack: &mut Stack) -> Child {
        self.others.into_iter().for_each(|others| stack.push(others, 0.0));
        Child::leaf(self.leaf)
    }
}

impl TopTree {
    pub const EMPTY: Self = Self {
        start: 0,
        nodes: 0,
        contents: InstanceBounds::NOTHING,
        shared_bits: u32::MAX,
        has_far: false,
        largest: None,
    };

    /// A query's mask, unless every leaf shares a bit with it.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn mask_to_test(&self, mask: u32) -> Option<u32> {
        (mask & self.shared_bits == 0).then_some(mask)
    }

    /// Records a leaf's mask and whether it is far. The caller updates `contents`.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn allow_for(&mut self, placement: &Placement, mask: u32) {
        self.shared_bits &= mask;
        self.has_far |= placement.is_far;
    }

    /// Begins a tree over at most `most` leaves, in the lines that follow this one's.
    pub fn begin_after<'a>(&self, lines: &'a mut [Line], most: usize) -> TopBuilder<'a> {
        let start = self.start + memory::lines_for::<Node<8>>(self.nodes as usize) as u32;
        let lines = &mut lines.get_mut(start as usize..).unwrap_or_default();
        TopBuilder {
            tree: TopTree { start, ..Self::EMPTY },
            nodes: take_mut(lines, if most == 0 { 0 } else { nodes_for(most) }),
            items: take_mut(lines, most),
            keys: take_mut(lines, most),
            count: 0,
        }
    }

    /// The nodes, in the lines that it was built in. The first is the root.
    #[cfg_attr(optimized, inline(always))]
    pub fn nodes<'a>(&self, lines: &'a [Line]) -> &'a [Node<8>] {
        take(&mut &lines[self.start as usize..], self.nodes as usize)
    }
}

/// A tree whose leaves are being listed.
pub(crate) struct TopBuilder<'a> {
    tree: TopTree,
    nodes: &'a mut [Node<8>],
    items: &'a mut [Item],
    keys: &'a mut [Key30],
    count: usize,
}

impl TopBuilder<'_> {
    /// Adds the leaf with this value, unless it holds nothing.
    #[cfg_attr(for_speed, inline(always))]
    pub fn add(&mut self, value: u32, placement: &Placement, mask: u32) {
        if placement.holds_anything() {
            self.items[self.count] = Item { bounds: placement.padded, mask, value };
            self.tree.contents = self.tree.contents.union(placement.outer);
            self.tree.shared_bits &= mask;
            self.count += 1;
        }
    }

    pub fn finish(self) -> TopTree {
        let TopBuilder { tree, nodes, items, keys, count } = self;
        let (items, keys) = (&items[..count], &mut keys[..count]);
        let used = build_unsorted(items, tree.contents.bounds, keys, STACK_ENTRIES, nodes);
        let largest =
            if used == 0 || cfg!(microcontroller) { None } else { set_largest_apart(nodes, used) };
        let copies = usize::from(largest.is_some_and(|largest| largest.others.is_some()));
        TopTree { nodes: (used + copies) as u32, largest, ..tree }
    }
}

/// Finds a [`Largest`] leaf in the root, and copies the root without it to the node after the `used`
/// ones.
fn set_largest_apart(nodes: &mut [Node<8>], used: usize) -> Option<Largest> {
    let mut root = nodes[0];
    let area = |slot| Aabb::from_corners(root.corners(slot)).half_area();
    let is_leaf =
        |&slot: &usize| root.children[slot].is_leaf() && root.children[slot] != Child::NONE;
    let slot = (0..8).filter(is_leaf).max_by_key(|&slot| area(slot).to_bits());
    let slot = slot.filter(|&slot| 2.0 * area(slot) >= Aabb::of_node(&root).half_area())?;
    let leaf = core::mem::replace(&mut root.children[slot], Child::NONE).value();
    if root.children == [Child::NONE; 8] {
        return Some(Largest { leaf, others: None });
    }
    root.set_corners(slot, Aabb::EMPTY.corners());
    *nodes.get_mut(used)? = root;
    Some(Largest { leaf, others: Some(Child::node(used as u32)) })
}
