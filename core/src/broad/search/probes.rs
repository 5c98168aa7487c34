//! A few rays, or one volume, against a tree.

use core::ops::ControlFlow::Continue;

use hitscan_kernels::{Backend, Job};

use super::queues::{Descent, Queues, pack, unpack};
use super::walk::{Probe, Walk};
use super::{Flow, Sink, Tiers};
use crate::broad::levels::LANES;
use crate::broad::{Group, Volume};

/// Its pairs are a probe and a node, and queue `s` holds the nodes of tier `s`.
#[derive(Clone, Copy)]
pub(super) struct Probes<'a, N: Volume, P> {
    pub tree: Tiers<'a, N>,
    pub probes: &'a [P],
}

impl<'a, N: Volume, P: Probe<N>> Descent for Probes<'a, N, P> {
    type Step = (&'a [P], &'a [Group<N>]);

    #[inline(always)]
    fn step(self, queue: usize) -> Self::Step {
        (self.probes, self.tree.tier(queue - 1))
    }

    #[inline(always)]
    fn test<B: Backend>(backend: B, (probes, children): Self::Step, pair: u64) -> u32 {
        let (probe, node) = unpack(pair);
        probes[probe].test(backend, &children[node])
    }

    #[inline(always)]
    fn first_child(pair: u64) -> u64 {
        let (probe, node) = unpack(pair);
        pack(probe, node * LANES)
    }
}

/// Finds the leaves that each probe may touch.
pub(super) struct ProbeSearch<'a, 's, N: Volume, P> {
    pub probes: Probes<'a, N, P>,
    pub max_queues: usize,
    pub scratch: &'a mut [u64],
    pub sink: &'a mut Sink<'s>,
    pub checks: &'a mut u64,
}

impl<N: Volume, P: Probe<N>> Job for ProbeSearch<'_, '_, N, P> {
    type Output = Flow;

    #[inline(always)]
    fn run<B: Backend>(self, backend: B) -> Flow {
        let Probes { tree, probes } = self.probes;
        let tier = tree.start.min(self.max_queues - 1);
        let mut queues = Queues::new(self.probes, tier + 1, self.scratch, self.sink, self.checks);
        for (index, probe) in probes.iter().enumerate() {
            let mut walk = Walk::new(tree, tier, 0);
            while let Some((base, mask)) = walk.next(backend, probe) {
                queues.count_tests(core::mem::take(&mut walk.tests));
                queues.push(backend, tier, pack(index, base), mask)?;
            }
            queues.count_tests(walk.tests);
        }
        queues.flush(backend)?;
        Continue(())
    }
}
