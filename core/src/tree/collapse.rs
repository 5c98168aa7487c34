//! The second pass of a build: choosing which forks of a binary tree become wide nodes.
//!
//! Dynamic programming finds the choice with the least total area, as in Ylitie, Karras and Laine
//! (2017). A node costs the same to test however many of its slots are used.

use crate::Aabb;
use bytemuck::{Pod, Zeroable};
use hitscan_kernels::STACK_ENTRIES;

/// The most forks on a path of a binary tree. Even if each became a node of two, the stack holds.
pub(crate) const MAX_HEIGHT: usize = STACK_ENTRIES;

/// A subtree of a binary tree: a fork, or a leaf that is a run of items.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Branch {
    /// Around its items, not padded.
    pub(crate) bounds: Aabb,
    /// The fork's index, or the leaf's first item.
    pub(crate) index: u32,
    /// How many items a leaf has. Zero marks a fork.
    pub(crate) items: u32,
}

/// An inner node of a binary tree. The first pass sets its sides, and [`collapse`] the rest.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Fork {
    pub(crate) sides: [Branch; 2],
    /// At k − 1: how many of k slots go to the first side, or 0 if it is best kept whole in one.
    /// The last entry is for the node that this fork would be, so it is never 0.
    first_share: [u8; 8],
    /// The most forks on a path down from here, this one included.
    height: u32,
}

impl Fork {
    #[inline]
    pub(crate) fn new(sides: [Branch; 2]) -> Fork {
        Fork { sides, ..Fork::zeroed() }
    }
}

impl Branch {
    #[inline]
    pub(crate) fn is_leaf(&self) -> bool {
        self.items != 0
    }

    fn height(&self, forks: &[Fork]) -> usize {
        if self.is_leaf() { 0 } else { forks[self.index as usize].height as usize }
    }
}

/// Records in each fork under `branch` how best to spread it over slots. Returns, at k − 1, the least
/// total area of the nodes under `branch` if it may take k slots of its parent.
pub(crate) fn collapse<const W: usize>(forks: &mut [Fork], branch: &Branch) -> [f32; W] {
    if branch.is_leaf() {
        return [0.0; W];
    }
    let [first, second] = forks[branch.index as usize].sides;
    let (first_cost, second_cost) = (collapse::<W>(forks, &first), collapse::<W>(forks, &second));
    let height = 1 + first.height(forks).max(second.height(forks));

    let mut cost = [f32::INFINITY; W];
    let mut first_share = [0; 8];
    for slots in 2..=W {
        for share in 1..slots {
            // Among equal costs the most even share wins, which keeps a tree of flat boxes shallow.
            let split = first_cost[share - 1] + second_cost[slots - share - 1];
            if split < cost[slots - 1] || split == cost[slots - 1] && 2 * share <= slots + 1 {
                (cost[slots - 1], first_share[slots - 1]) = (split, share as u8);
            }
        }
    }
    let whole = branch.bounds.half_area() + cost[W - 1];
    for slots in 1..W {
        if whole < cost[slots - 1] {
            (cost[slots - 1], first_share[slots - 1]) = (whole, 0);
        }
    }
    forks[branch.index as usize] =
        Fork { sides: [first, second], first_share, height: height as u32 };
    cost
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
    pub(super) fn of(forks: &'a [Fork], branch: &'a Branch, room: usize) -> Self {
        let mut children = Children { branches: [branch; W], len: 1 };
        if branch.is_leaf() {
            return children;
        }
        let fork = &forks[branch.index as usize];
        for slots in (2..=W).rev() {
            children.len = 0;
            let share = usize::from(fork.first_share[slots - 1]).max(1);
            children.spread(forks, &fork.sides[0], share);
            children.spread(forks, &fork.sides[1], slots - share);
            if children.iter().all(|child| child.height(forks) + children.len - 1 <= room) {
                break;
            }
        }
        children
    }

    fn spread(&mut self, forks: &'a [Fork], branch: &'a Branch, slots: usize) {
        let fork = (!branch.is_leaf()).then(|| &forks[branch.index as usize]);
        match fork.map(|fork| (fork, usize::from(fork.first_share[slots - 1]))) {
            Some((fork, share @ 1..)) => {
                self.spread(forks, &fork.sides[0], share);
                self.spread(forks, &fork.sides[1], slots - share);
            }
            _ => {
                self.branches[self.len] = branch;
                self.len += 1;
            }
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
