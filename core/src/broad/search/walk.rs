//! One volume or ray against a tree, depth first.

use crate::broad::layout::{LANES, MAX_TIERS};
use crate::broad::volume::{Group, Tiers, Volume};

/// A walk from a tree's start down to the tier `stop`. Its stack is one mask for each tier, since
/// the group that a mask belongs to follows from the current one.
pub(super) struct Walk<'a, N: Volume> {
    tree: Tiers<'a, N>,
    stop: usize,
    /// The first node of the tier `stop` that is wanted.
    first: usize,
    tier: usize,
    /// The group to test next.
    group: usize,
    /// For each tier above the current one, the lanes that are still to be entered.
    pending: [u8; MAX_TIERS],
    /// How many groups it has tested.
    pub tests: usize,
}

impl<'a, N: Volume> Walk<'a, N> {
    /// A walk to the nodes of the tier `stop` from `first` on.
    #[cfg_attr(optimized, inline(always))]
    pub fn new(tree: Tiers<'a, N>, stop: usize, first: usize) -> Self {
        let group = (first >> (3 * (tree.start - stop))) / LANES;
        Self { tree, stop, first, tier: tree.start, group, pending: [0; _], tests: 0 }
    }

    /// The first node of the next group that is reached, and its lanes that pass `test`.
    #[cfg_attr(optimized, inline(always))]
    pub fn next(&mut self, test: impl Fn(&Group<N>) -> u32) -> Option<(usize, u32)> {
        loop {
            let (tier, base) = (self.tier, self.group * LANES);
            let touched = test(self.tree.tier(tier).get(self.group)?);
            let unwanted = (self.first >> (3 * (tier - self.stop))).saturating_sub(base);
            let mask = touched >> unwanted << unwanted;
            self.tests += 1;
            self.pending[tier] = if tier == self.stop { 0 } else { mask as u8 };
            self.advance();
            if tier == self.stop {
                return Some((base, mask));
            }
        }
    }

    /// Goes to the children of the lowest lane that is pending, or else to the next group at the start.
    #[cfg_attr(optimized, inline(always))]
    fn advance(&mut self) {
        while self.pending[self.tier] == 0 {
            if self.tier == self.tree.start {
                self.group += 1;
                return;
            }
            (self.tier, self.group) = (self.tier + 1, self.group / LANES);
        }
        let lanes = self.pending[self.tier];
        self.pending[self.tier] = lanes & (lanes - 1);
        (self.tier, self.group) =
            (self.tier - 1, self.group * LANES + lanes.trailing_zeros() as usize);
    }
}
