//! The second pass of a build: choosing which nodes of a binary tree become wide nodes.
//!
//! Dynamic programming finds the choice with the least total area, as in Ylitie, Karras and Laine
//! (2017). A node costs the same to test however many of its slots are used.

use crate::geometry::Aabb;
use crate::workers::Scheduler;
use bytemuck::{Pod, Zeroable};
use hitscan_kernels::{Real, STACK_ENTRIES};

/// The most inner nodes on a path of a binary tree. Even if each became a node of two, the stack holds.
pub(crate) const MAX_HEIGHT: usize = STACK_ENTRIES;

/// A subtree of a binary tree: an inner node, or a leaf that is a run of items.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Branch {
    /// Around its items, not padded.
    pub(crate) bounds: Aabb,
    /// The binary node's index, or the leaf's first item.
    pub(crate) index: u32,
    /// How many items a leaf has. Zero marks a binary node.
    pub(crate) items: u32,
}

/// An inner node of a binary tree. The first pass sets its sides, and [`collapse`] the rest.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BinaryNode {
    pub(crate) sides: [Branch; 2],
    /// At k − 1: how many of k slots go to the first side, or 0 if it is best kept whole in one.
    /// The last entry is for making this a wide node, so it is never 0.
    first_share: [u8; 8],
    /// The most binary nodes on a path down from here, this one included.
    height: u16,
    /// How many leaves are under it, up to the most that this can count.
    leaves: u16,
}

impl BinaryNode {
    #[inline]
    pub(crate) fn new(sides: [Branch; 2]) -> BinaryNode {
        BinaryNode { sides, ..BinaryNode::zeroed() }
    }
}

impl Branch {
    #[inline]
    pub(crate) fn is_leaf(&self) -> bool {
        self.items != 0
    }

    pub(super) fn leaves(&self, binary_nodes: &[BinaryNode]) -> usize {
        if self.is_leaf() { 1 } else { binary_nodes[self.index as usize].leaves.into() }
    }

    fn height(&self, binary_nodes: &[BinaryNode]) -> usize {
        if self.is_leaf() { 0 } else { binary_nodes[self.index as usize].height as usize }
    }
}

/// Records in each binary node under `root` how best to spread it over slots.
///
/// Every binary node comes after those on its first side and before those on its second, so that threads can
/// each take a run of them.
pub(crate) fn collapse<const W: usize>(
    binary_nodes: &mut [BinaryNode],
    root: &Branch,
    scheduler: Scheduler,
) {
    solve::<W>(binary_nodes, 0, root, scheduler);
}

/// What a subtree's parent needs to know of it.
struct Solved<const W: usize> {
    /// At k − 1, the least total area of its nodes if it may take k slots of its parent.
    costs: [f32; W],
    height: u16,
    leaves: u16,
}

/// `binary_nodes` starts at number `start`.
#[cfg_attr(optimized, inline(always))]
fn solve<const W: usize>(
    binary_nodes: &mut [BinaryNode],
    start: usize,
    branch: &Branch,
    scheduler: Scheduler,
) -> Solved<W> {
    if branch.is_leaf() {
        Solved { costs: [0.0; W], height: 0, leaves: 1 }
    } else {
        solve_node(binary_nodes, start, branch, scheduler)
    }
}

fn solve_node<const W: usize>(
    binary_nodes: &mut [BinaryNode],
    start: usize,
    branch: &Branch,
    scheduler: Scheduler,
) -> Solved<W> {
    let (index, scheduler) = (branch.index as usize, scheduler.for_items(binary_nodes.len()));
    let (before, [binary_node, after @ ..]) = binary_nodes.split_at_mut(index - start) else {
        unreachable!()
    };
    let [first, second] = scheduler.join(
        || solve::<W>(before, start, &binary_node.sides[0], scheduler),
        || solve::<W>(after, index + 1, &binary_node.sides[1], scheduler),
    );

    // Prefixed with infinities, so that a shifted load lines it up with any share of the first side.
    let second_costs = [[f32::INFINITY; W], second.costs];
    let (mut costs, mut shares) = ([f32::INFINITY; W], [0_u32; W]);
    for share in 1..W {
        let rest = &second_costs.as_flattened()[W - share..][..W];
        for lane in 0..W {
            // Among equal costs the most even share wins, which keeps a tree of flat boxes shallow.
            let split = first.costs[share - 1] + rest[lane];
            let wins = (split < costs[lane]) | ((split == costs[lane]) & (2 * share <= lane + 2));
            shares[lane] = if wins { share as u32 } else { shares[lane] };
            costs[lane] = split.smaller(costs[lane]);
        }
    }
    // No node is free, so leaves that fit one node are never given two.
    let whole = branch.bounds.half_area() + f32::MIN_POSITIVE + costs[W - 1];
    for lane in 0..W {
        binary_node.first_share[lane] = if whole < costs[lane] { 0 } else { shares[lane] as u8 };
        costs[lane] = whole.smaller(costs[lane]);
    }
    binary_node.height = 1 + first.height.max(second.height);
    binary_node.leaves = first.leaves.saturating_add(second.leaves);
    Solved { costs, height: binary_node.height, leaves: binary_node.leaves }
}

/// The children of one wide node.
pub(super) struct Children<'a, const W: usize> {
    branches: [&'a Branch; W],
    len: usize,
}

impl<'a, const W: usize> Children<'a, W> {
    /// The children of the node that `branch` becomes when `room` entries of the stack are free.
    ///
    /// `room` is at least the branch's height. The node is narrowed until that is true of each child
    /// too, as it must be with two.
    pub(super) fn of(binary_nodes: &'a [BinaryNode], branch: &'a Branch, room: usize) -> Self {
        let mut children = Children { branches: [branch; W], len: 1 };
        if branch.is_leaf() {
            return children;
        }
        let binary_node = &binary_nodes[branch.index as usize];
        for slots in (2..=W).rev() {
            children.len = 0;
            let share = usize::from(binary_node.first_share[slots - 1]).max(1);
            children.spread(binary_nodes, &binary_node.sides[0], share);
            children.spread(binary_nodes, &binary_node.sides[1], slots - share);
            if children.iter().all(|child| child.height(binary_nodes) + children.len - 1 <= room) {
                break;
            }
        }
        children
    }

    fn spread(&mut self, binary_nodes: &'a [BinaryNode], branch: &'a Branch, slots: usize) {
        let binary_node = (!branch.is_leaf()).then(|| &binary_nodes[branch.index as usize]);
        match binary_node
            .map(|binary_node| (binary_node, usize::from(binary_node.first_share[slots - 1])))
        {
            Some((binary_node, share @ 1..)) => {
                self.spread(binary_nodes, &binary_node.sides[0], share);
                self.spread(binary_nodes, &binary_node.sides[1], slots - share);
            }
            _ => {
                self.branches[self.len] = branch;
                self.len += 1;
            }
        }
    }

    /// Puts last those with the most area for each leaf. Their triangles are the largest and the
    /// fewest steps away, so they stop a ray soonest (Nah and Manocha, 2014).
    pub(super) fn order_for_any_hit(&mut self, binary_nodes: &[BinaryNode]) {
        let mut keys = [f32::INFINITY; W];
        for (key, branch) in keys.iter_mut().zip(self.iter()) {
            *key = branch.bounds.half_area() / branch.leaves(binary_nodes) as f32;
        }
        // Counting the keys below each one takes no branch. With its slot in it, every key differs.
        let keys: [i32; W] =
            core::array::from_fn(|slot| (keys[slot].to_bits() as usize / W * W + slot) as i32);
        let unordered = self.branches;
        for (key, branch) in keys.into_iter().zip(unordered) {
            self.branches[keys.iter().filter(|&&other| other < key).count()] = branch;
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &'a Branch> {
        self.branches[..self.len].iter().copied()
    }

    /// How many entries of the stack stay free under each child.
    pub(super) fn room_below(&self, room: usize) -> usize {
        room - (self.len - 1)
    }
}
