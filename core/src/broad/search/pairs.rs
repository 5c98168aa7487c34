//! A tree against another, or against itself.
//!
//! Each node of one tier of the first tree is a task. It is walked down the second tree to the
//! same tier, and the pairs that it finds descend together. Within one tree, a node looks only
//! for later nodes, and for the pairs of siblings below itself, so that each pair is met once.

use core::ops::ControlFlow::Continue;
use core::ops::Range;

use hitscan_kernels::{Backend, Job};

use super::queues::Queues;
use super::walk::Walk;
use crate::broad::layout::{LANES, MAX_TIERS};
use crate::broad::leaf::{pack, unpack};
use crate::broad::traversal::{Collector, Context, Flow, Traversal};
use crate::broad::volume::{Group, Trees, Volume};

/// Gives `collector` the pairs of leaves that may touch, for some of the tasks.
pub(in crate::broad) fn search_pairs<N: Volume>(
    trees: Trees<N>,
    tasks: Range<usize>,
    Context { traversal, isa, checks, .. }: &mut Context,
    collector: &mut Collector,
) -> Flow {
    let task_tier = trees.first.layout.task_tier(trees.first.start);
    let (tier, nodes) = match traversal {
        Traversal::LeafAgainstTree => (0, below(tasks, task_tier, trees.first.layout.leaves)),
        _ => (task_tier, tasks),
    };
    let queued = tier.min(traversal.queues() / 2);
    traversal.with_scratch(&mut |scratch| {
        let nodes = nodes.clone();
        PairSearch { trees, tier, nodes, queued, scratch, collector, checks }.dispatch(*isa)
    })
}

/// Node `index` of a tier.
#[cfg_attr(optimized, inline(always))]
fn node<N: Volume>(tier: &[Group<N>], index: usize) -> N {
    N::get(&tier[index / LANES].0, index % LANES)
}

/// The descendants of `nodes` that lie `tiers` lower, where there are `count` in all.
#[cfg_attr(optimized, inline(always))]
fn below(nodes: Range<usize>, tiers: usize, count: usize) -> Range<usize> {
    let first = |node: usize| ((node as u64) << (3 * tiers)).min(count as u64) as usize;
    first(nodes.start)..first(nodes.end)
}

struct Search<'a, 's, N: Volume, T> {
    trees: Trees<'a, N>,
    /// The highest tier whose pairs go to the queues.
    queued: usize,
    queues: Queues<'a, 's, T, true>,
}

impl<N: Volume, T: Fn(usize, &[u64], &mut [u8])> Search<'_, '_, N, T> {
    /// Descends from node `a` of the first tree with node `base + lane` of the second, for each lane in `mask`.
    #[cfg_attr(optimized, inline(always))]
    fn descend<B: Backend>(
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
            backend.call(DualDescent { search: self, tier, a, b })?;
            mask &= mask - 1;
        }
        Continue(())
    }

    /// Descends from each two siblings that overlap, anywhere below `ancestor` of the tier `top`.
    #[cfg_attr(optimized, inline(always))]
    fn siblings<B: Backend>(&mut self, backend: B, top: usize, ancestor: usize) -> Flow {
        for tier in 0..top {
            let groups = self.trees.first.tier(tier);
            for index in below(ancestor..ancestor + 1, top - 1 - tier, groups.len()) {
                let (rows, base) = (&groups[index].0, index * LANES);
                self.queues.count_tests(LANES - 1);
                for lane in 0..LANES - 1 {
                    let later = N::get(rows, lane).overlaps(backend, rows) & (!1 << lane);
                    self.descend(backend, tier, base + lane, base, later)?;
                }
            }
        }
        Continue(())
    }
}

/// Finds every pair that starts from these nodes of the first tree.
struct PairSearch<'a, 's, N: Volume> {
    trees: Trees<'a, N>,
    tier: usize,
    nodes: Range<usize>,
    queued: usize,
    scratch: &'a mut [u64],
    collector: &'a mut Collector<'s>,
    checks: &'a mut u64,
}

impl<N: Volume> Job for PairSearch<'_, '_, N> {
    type Output = Flow;

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) -> Flow {
        let Self { trees, tier, nodes, queued, scratch, collector, checks } = self;
        let Trees { first, second, same } = trees;
        // Queue `2t` holds a node of tier `t` from each tree. Two steps bring both to the tier below.
        let queues = Queues::new(
            2 * queued + 1,
            scratch,
            collector,
            checks,
            #[cfg_attr(optimized, inline(always))]
            move |queue: usize, pairs: &[u64], masks: &mut [u8]| {
                let (opened, kept) =
                    if queue.is_multiple_of(2) { (first, second) } else { (second, first) };
                let (children, nodes) = (opened.tier((queue - 1) / 2), kept.tier(queue / 2));
                for (mask, &pair) in masks.iter_mut().zip(pairs) {
                    let (opened, kept) = unpack(pair);
                    *mask = node(nodes, kept).overlaps(backend, &children[opened].0) as u8;
                }
            },
        );
        let mut search = Search { trees, queued, queues };
        for a in nodes {
            if same && tier > 0 {
                // Siblings enter the queues low down, and must not overtake the last node's pairs.
                search.queues.flush(backend)?;
                search.siblings(backend, tier, a)?;
            }
            let probe = node(first.tier(tier), a);
            let mut walk = Walk::new(second, tier, if same { a + 1 } else { 0 });
            while let Some((base, mask)) = walk.next(
                #[cfg_attr(optimized, inline(always))]
                |group| probe.overlaps(backend, &group.0),
            ) {
                search.descend(backend, tier, a, base, mask)?;
            }
            search.queues.count_tests(walk.tests);
        }
        search.queues.flush(backend)
    }
}

/// Takes two nodes of a tier above the queues down to them, depth first.
struct DualDescent<'q, 'a, 's, N: Volume, T> {
    search: &'q mut Search<'a, 's, N, T>,
    tier: usize,
    a: usize,
    b: usize,
}

impl<N: Volume, T: Fn(usize, &[u64], &mut [u8])> Job for DualDescent<'_, '_, '_, N, T> {
    type Output = Flow;

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) -> Flow {
        let Self { search, mut tier, mut a, mut b } = self;
        let Trees { first, second, .. } = search.trees;
        // One entry a tier: two nodes, and which of their 64 pairs of children are still to be entered.
        let mut stack = [(0, 0, 0u64); MAX_TIERS];
        loop {
            let (ours, theirs) = (&first.tier(tier - 1)[a].0, &second.tier(tier - 1)[b].0);
            let mut pending = 0;
            search.queues.count_tests(LANES);
            for lane in 0..LANES {
                let mask = N::get(ours, lane).overlaps(backend, theirs);
                if tier - 1 == search.queued {
                    let pair = pack(a * LANES + lane, b * LANES);
                    search.queues.push(backend, 2 * search.queued, pair, mask)?;
                } else {
                    pending |= u64::from(mask) << (lane * LANES);
                }
            }
            stack[tier] = (a, b, pending);
            while stack[tier].2 == 0 {
                if tier == self.tier {
                    return Continue(());
                }
                tier += 1;
            }
            let (parent_a, parent_b, pending) = &mut stack[tier];
            let bit = pending.trailing_zeros() as usize;
            *pending &= *pending - 1;
            (a, b, tier) =
                (*parent_a * LANES + bit / LANES, *parent_b * LANES + bit % LANES, tier - 1);
        }
    }
}
