//! A tree against another, or against itself.
//!
//! The work is cut at one tier of the first tree. Each node there is walked down the second tree to
//! the same tier, and the pairs that it finds descend together. Within one tree, a node looks only
//! for later nodes, and for the pairs of siblings below itself, so that each pair is met once.

use core::ops::ControlFlow::Continue;
use core::ops::Range;

use hitscan_kernels::{Backend, Job};

use super::queues::{Descent, Queues, pack, unpack};
use super::walk::Walk;
use super::{Flow, Plan, Sink, Tiers, Traversal, node};
use crate::broad::levels::{LANES, MAX_TIERS};
use crate::broad::{Group, Volume};

/// Two trees, of which the first starts no higher than the second.
///
/// Queue `2t` holds a node of tier `t` from each. A step tests the second against the children of
/// the first, and swaps them; the next does the same, which brings both to the tier below.
#[derive(Clone, Copy)]
pub(super) struct Trees<'a, N: Volume> {
    pub first: Tiers<'a, N>,
    pub second: Tiers<'a, N>,
    pub same: bool,
}

impl<'a, N: Volume> Descent for Trees<'a, N> {
    type Step = (&'a [Group<N>], &'a [Group<N>]);

    #[inline(always)]
    fn step(self, queue: usize) -> Self::Step {
        let (opened, whole) = if queue.is_multiple_of(2) {
            (self.first, self.second)
        } else {
            (self.second, self.first)
        };
        (opened.tier((queue - 1) / 2), whole.tier(queue / 2))
    }

    #[inline(always)]
    fn test<B: Backend>(backend: B, (children, nodes): Self::Step, pair: u64) -> u32 {
        let (opened, whole) = unpack(pair);
        node(nodes, whole).overlaps(backend, &children[opened].0)
    }

    #[inline(always)]
    fn first_child(pair: u64) -> u64 {
        let (opened, whole) = unpack(pair);
        pack(whole, opened * LANES)
    }
}

impl<N: Volume> Trees<'_, N> {
    /// The tier at which the work is cut: low enough to share out, and high enough to fill queues.
    fn cut(self) -> usize {
        const MAX_NODES: usize = 512;
        let few = (2..self.first.start).find(|&tier| self.first.layout.nodes(tier) <= MAX_NODES);
        few.unwrap_or(self.first.start)
    }

    /// How many pieces of work there are: one for each node at the cut.
    pub fn parts(self) -> usize {
        self.first.layout.nodes(self.cut())
    }

    /// Gives `sink` the pairs of leaves that may touch, for some of the parts.
    pub fn search(self, parts: Range<usize>, plan: &mut Plan, sink: &mut Sink) -> Flow {
        let Plan { traversal, isa, checks } = plan;
        let (tier, nodes) = match traversal {
            Traversal::LeafAgainstTree => (0, below(parts, self.cut(), self.first.layout.leaves)),
            _ => (self.cut(), parts),
        };
        let queued = tier.min(traversal.queues() / 2);
        traversal.with_scratch(&mut |scratch| {
            let queues = Queues::new(self, 2 * queued + 1, scratch, sink, checks);
            let search = Search { trees: self, queued, queues };
            FromNodes { search, tier, nodes: nodes.clone() }.dispatch(*isa)
        })
    }
}

/// The descendants of `nodes` that lie `tiers` lower, where there are `count` in all.
#[inline(always)]
fn below(nodes: Range<usize>, tiers: usize, count: usize) -> Range<usize> {
    let first = |node: usize| ((node as u64) << (3 * tiers)).min(count as u64) as usize;
    first(nodes.start)..first(nodes.end)
}

struct Search<'a, 's, N: Volume> {
    trees: Trees<'a, N>,
    /// The highest tier whose pairs go to the queues.
    queued: usize,
    queues: Queues<'a, 's, Trees<'a, N>>,
}

impl<N: Volume> Search<'_, '_, N> {
    /// Follows up node `a` of the first tree with node `base + lane` of the second, for each lane in `mask`.
    #[inline(always)]
    fn follow<B: Backend>(
        &mut self,
        backend: B,
        tier: usize,
        a: usize,
        base: usize,
        mut mask: u32,
    ) -> Flow {
        if tier <= self.queued {
            return self.queues.push(backend, 2 * tier, pack(a, base), mask);
        }
        while mask != 0 {
            let b = base + mask.trailing_zeros() as usize;
            backend.call(Together { search: self, tier, a, b })?;
            mask &= mask - 1;
        }
        Continue(())
    }

    /// Follows up each two siblings that overlap, anywhere below `ancestor` of the tier `top`.
    #[inline(always)]
    fn siblings<B: Backend>(&mut self, backend: B, top: usize, ancestor: usize) -> Flow {
        for tier in 0..top {
            let groups = self.trees.first.tier(tier);
            for index in below(ancestor..ancestor + 1, top - 1 - tier, groups.len()) {
                let (rows, base) = (&groups[index].0, index * LANES);
                self.queues.count_tests(LANES - 1);
                for lane in 0..LANES - 1 {
                    let later = N::get(rows, lane).overlaps(backend, rows) & (!1 << lane);
                    self.follow(backend, tier, base + lane, base, later)?;
                }
            }
        }
        Continue(())
    }
}

/// Finds every pair that starts from these nodes of the first tree.
struct FromNodes<'a, 's, N: Volume> {
    search: Search<'a, 's, N>,
    tier: usize,
    nodes: Range<usize>,
}

impl<N: Volume> Job for FromNodes<'_, '_, N> {
    type Output = Flow;

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> Flow {
        let Self { mut search, tier, nodes } = self;
        let Trees { first, second, same } = search.trees;
        for a in nodes {
            if same && tier > 0 {
                // Siblings enter the queues low down, and must not overtake the last node's pairs.
                search.queues.flush(backend)?;
                search.siblings(backend, tier, a)?;
            }
            let probe = node(first.tier(tier), a);
            let mut walk = Walk::new(second, tier, if same { a + 1 } else { 0 });
            while let Some((base, mask)) = walk.next(backend, &probe) {
                search.follow(backend, tier, a, base, mask)?;
            }
            search.queues.count_tests(walk.tests);
        }
        search.queues.flush(backend)
    }
}

/// Takes two nodes of a tier above the queues down to them, depth first.
struct Together<'q, 'a, 's, N: Volume> {
    search: &'q mut Search<'a, 's, N>,
    tier: usize,
    a: usize,
    b: usize,
}

impl<N: Volume> Job for Together<'_, '_, '_, N> {
    type Output = Flow;

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> Flow {
        let Self { search, mut tier, mut a, mut b } = self;
        let Trees { first, second, .. } = search.trees;
        // One entry a tier: two nodes, and which of their 64 pairs of children are still to be entered.
        let mut stack = [(0, 0, 0u64); MAX_TIERS];
        loop {
            let (ours, theirs) = (&first.tier(tier - 1)[a].0, &second.tier(tier - 1)[b].0);
            let mut waiting = 0;
            search.queues.count_tests(LANES);
            for lane in 0..LANES {
                let mask = N::get(ours, lane).overlaps(backend, theirs);
                if tier - 1 == search.queued {
                    let pair = pack(a * LANES + lane, b * LANES);
                    search.queues.push(backend, 2 * search.queued, pair, mask)?;
                } else {
                    waiting |= u64::from(mask) << (lane * LANES);
                }
            }
            stack[tier] = (a, b, waiting);
            while stack[tier].2 == 0 {
                if tier == self.tier {
                    return Continue(());
                }
                tier += 1;
            }
            let (parent_a, parent_b, waiting) = &mut stack[tier];
            let bit = waiting.trailing_zeros() as usize;
            *waiting &= *waiting - 1;
            (a, b, tier) =
                (*parent_a * LANES + bit / LANES, *parent_b * LANES + bit % LANES, tier - 1);
        }
    }
}
