//! The arithmetic of the implicit tree: binary levels, and the tiers that store every third one.

use core::ops::Range;

/// The most leaves that a tree can have.
pub const MAX_LEAVES: usize = i32::MAX as usize;

/// How many nodes make a group, which is also how many children a stored node has.
pub(super) const LANES: usize = 8;

/// How many tiers a tree of [`MAX_LEAVES`] has. A walk keeps one stack entry for each.
pub(super) const MAX_TIERS: usize = tier_of_height(height(MAX_LEAVES)) + 1;
const _: () = assert!(MAX_TIERS <= hitscan_kernels::STACK_ENTRIES);

/// How many [`Group`](crate::broad::Group)s a tree of up to this many leaves needs.
pub const fn groups_for(leaves: usize) -> usize {
    let leaves = if leaves < MAX_LEAVES { leaves } else { MAX_LEAVES };
    Layout::new(leaves, height(leaves)).groups()
}

/// How many levels lie above the leaves.
pub(super) const fn height(leaves: usize) -> u32 {
    usize::BITS - leaves.saturating_sub(1).leading_zeros()
}

/// The highest tier that is at most `height` levels above the leaves.
pub(super) const fn tier_of_height(height: u32) -> usize {
    (height / 3) as usize
}

/// How many real nodes lie `height` levels above the leaves.
pub(super) const fn nodes_at_height(leaves: usize, height: u32) -> usize {
    (leaves as u64).div_ceil(1 << height) as usize
}

/// Where each tier lies among a tree's groups.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub leaves: usize,
    /// How many levels above the leaves are built.
    pub built_height: u32,
    starts: [u32; MAX_TIERS + 1],
}

impl Layout {
    pub const EMPTY: Self = Self::new(0, 0);

    /// For at most [`MAX_LEAVES`] leaves.
    pub const fn new(leaves: usize, built_height: u32) -> Self {
        let mut starts = [0; MAX_TIERS + 1];
        let mut tier = 0;
        while tier <= tier_of_height(built_height) {
            starts[tier + 1] = starts[tier] + nodes_at_height(leaves, 3 * tier as u32 + 3) as u32;
            tier += 1;
        }
        Self { leaves, built_height, starts }
    }

    /// The highest tier that is built.
    pub const fn top(&self) -> usize {
        tier_of_height(self.built_height)
    }

    /// How many groups there are in all.
    pub const fn groups(&self) -> usize {
        self.starts[self.top() + 1] as usize
    }

    /// The groups of one tier.
    #[cfg_attr(optimized, inline(always))]
    pub fn tier(&self, tier: usize) -> Range<usize> {
        self.starts[tier] as usize..self.starts[tier + 1] as usize
    }

    /// How many real nodes a tier has.
    #[cfg_attr(optimized, inline(always))]
    pub fn nodes(&self, tier: usize) -> usize {
        nodes_at_height(self.leaves, 3 * tier as u32)
    }

    /// The tier, no higher than `start`, whose nodes are the tasks of a pair search: low enough to
    /// share among threads, and high enough that each task fills the queues.
    pub fn task_tier(&self, start: usize) -> usize {
        const MAX_TASKS: usize = 512;
        (2..start).find(|&tier| self.nodes(tier) <= MAX_TASKS).unwrap_or(start)
    }
}
