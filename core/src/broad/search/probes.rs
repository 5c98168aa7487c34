//! Rays, or one volume, against a tree.

use core::ops::ControlFlow::Continue;
use core::ops::Range;

use hitscan_kernels::{Backend, Job};

use super::queues::Queues;
use super::walk::Walk;
use crate::broad::leaf::{pack, unpack};
use crate::broad::ray::{PreparedRay, Ray64};
use crate::broad::shape::AnyVolume;
use crate::broad::traversal::{Collector, Context, Flow, PACKET, RayCollector, Traversal};
use crate::broad::volume::{Group, Tiers, Volume};

/// Gives `collector` the leaves that `shape` may touch, each paired with index 0.
pub(in crate::broad) fn search_shape<N: Volume>(
    tree: &Tiers<N>,
    shape: &AnyVolume,
    Context { traversal, isa, checks, .. }: &mut Context,
    collector: &mut Collector,
) -> Flow {
    if let Traversal::DepthFirst = traversal {
        // One volume would not fill the queues, so zeroing their memory would not pay.
        *traversal = Traversal::LeafAgainstTree;
    }
    let (probes, max_queues) = (&[N::enclosing(*shape)], traversal.queues());
    traversal.with_scratch(&mut |scratch| {
        ProbeSearch { tree, probes, max_queues, scratch, collector, checks }.dispatch(*isa)
    })
}

/// Gives `collector` the leaves that may be hit by the `ray` of each of `indices`.
pub(in crate::broad) fn search_rays<N: Volume>(
    tree: &Tiers<N>,
    indices: Range<usize>,
    ray: &dyn Fn(usize) -> Ray64,
    Context { traversal, isa, checks, .. }: &mut Context,
    collector: &mut RayCollector,
) -> Flow {
    let (mut packet, max_queues) = ([None; PACKET], traversal.queues());
    traversal.with_scratch(&mut |scratch| {
        for first in indices.clone().step_by(PACKET) {
            let packet = &mut packet[..PACKET.min(indices.end - first)];
            for (prepared, index) in packet.iter_mut().zip(first..) {
                *prepared = PreparedRay::new(ray(index));
            }
            let probes = &*packet;
            let collector = &mut |batch: &mut [u64]| collector(first, probes, batch);
            ProbeSearch { tree, probes, max_queues, scratch, collector, checks }.dispatch(*isa)?;
        }
        Continue(())
    })
}

/// Finds the leaves that each probe may touch. Queue `t` pairs probes with nodes of tier `t`.
struct ProbeSearch<'a, 's, N: Volume, P> {
    tree: &'a Tiers<'a, N>,
    probes: &'a [P],
    max_queues: usize,
    scratch: &'a mut [u64],
    collector: &'a mut Collector<'s>,
    checks: &'a mut u64,
}

impl<N: Volume, P> ProbeSearch<'_, '_, N, P> {
    /// `test` gives the lanes of a group that a probe may touch.
    #[cfg_attr(optimized, inline(always))]
    fn search<B: Backend>(self, backend: B, test: impl Fn(&P, &Group<N>) -> u32 + Copy) -> Flow {
        let Self { tree: &tree, probes, max_queues, scratch, collector, checks } = self;
        let tier = tree.start.min(max_queues - 1);
        let mut queues = Queues::<_, false>::new(
            tier + 1,
            scratch,
            collector,
            checks,
            #[cfg_attr(optimized, inline(always))]
            move |queue: usize, pairs: &[u64], masks: &mut [u8]| {
                let children = tree.tier(queue - 1);
                for (mask, &pair) in masks.iter_mut().zip(pairs) {
                    let (probe, node) = unpack(pair);
                    *mask = test(&probes[probe], &children[node]) as u8;
                }
            },
        );
        for (index, probe) in probes.iter().enumerate() {
            let mut walk = Walk::new(tree, tier, 0);
            while let Some((base, mask)) = walk.next(
                #[cfg_attr(optimized, inline(always))]
                |group| test(probe, group),
            ) {
                queues.count_tests(core::mem::take(&mut walk.tests));
                queues.push(backend, tier, pack(index, base), mask)?;
            }
            queues.count_tests(walk.tests);
        }
        queues.flush(backend)
    }
}

impl<N: Volume> Job for ProbeSearch<'_, '_, N, N> {
    type Output = Flow;

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) -> Flow {
        self.search(
            backend,
            #[cfg_attr(optimized, inline(always))]
            move |volume, group| volume.overlaps(backend, &group.0),
        )
    }
}

impl<N: Volume> Job for ProbeSearch<'_, '_, N, Option<PreparedRay>> {
    type Output = Flow;

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) -> Flow {
        self.search(
            backend,
            #[cfg_attr(optimized, inline(always))]
            |ray, group| match ray {
                Some(ray) => ray.enters::<N>(&group.0),
                None => 0,
            },
        )
    }
}
