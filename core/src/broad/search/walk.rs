//! One volume or ray against a tree, depth first.

use hitscan_kernels::Backend;

use super::Tiers;
use crate::broad::levels::{LANES, MAX_TIERS};
use crate::broad::ray::Beam;
use crate::broad::{Group, Volume};

/// Something that can be tested against nodes of type `N`.
pub(super) trait Probe<N: Volume>: Copy {
    /// Bit i is set if it may touch node i of the group.
    fn test<B: Backend>(&self, backend: B, group: &Group<N>) -> u32;
}

impl<N: Volume> Probe<N> for N {
    #[inline(always)]
    fn test<B: Backend>(&self, backend: B, group: &Group<N>) -> u32 {
        self.overlaps(backend, &group.0)
    }
}

impl<N: Volume> Probe<N> for Option<Beam> {
    #[inline(always)]
    fn test<B: Backend>(&self, _: B, group: &Group<N>) -> u32 {
        match self {
            Some(beam) => beam.enters::<N>(&group.0),
            None => 0,
        }
    }
}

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
    waiting: [u8; MAX_TIERS],
    /// How many groups it has tested.
    pub tests: usize,
}

impl<'a, N: Volume> Walk<'a, N> {
    /// A walk to the nodes of the tier `stop` from `first` on.
    #[inline(always)]
    pub fn new(tree: Tiers<'a, N>, stop: usize, first: usize) -> Self {
        let group = (first >> (3 * (tree.start - stop))) / LANES;
        Self { tree, stop, first, tier: tree.start, group, waiting: [0; _], tests: 0 }
    }

    /// The first node of the next group that `probe` reaches, and the lanes that it may touch.
    #[inline(always)]
    pub fn next<B: Backend>(&mut self, backend: B, probe: &impl Probe<N>) -> Option<(usize, u32)> {
        loop {
            let (tier, base) = (self.tier, self.group * LANES);
            let touched = probe.test(backend, self.tree.tier(tier).get(self.group)?);
            let unwanted = (self.first >> (3 * (tier - self.stop))).saturating_sub(base);
            let mask = touched >> unwanted << unwanted;
            self.tests += 1;
            self.waiting[tier] = if tier == self.stop { 0 } else { mask as u8 };
            self.move_on();
            if tier == self.stop {
                return Some((base, mask));
            }
        }
    }

    /// Goes to the children of the lowest lane that waits, or else to the next group at the start.
    #[inline(always)]
    fn move_on(&mut self) {
        while self.waiting[self.tier] == 0 {
            if self.tier == self.tree.start {
                self.group += 1;
                return;
            }
            (self.tier, self.group) = (self.tier + 1, self.group / LANES);
        }
        let lanes = self.waiting[self.tier];
        self.waiting[self.tier] = lanes & (lanes - 1);
        (self.tier, self.group) =
            (self.tier - 1, self.group * LANES + lanes.trailing_zeros() as usize);
    }
}
