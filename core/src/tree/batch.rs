//! The traversal of many queries, interleaved.
//!
//! A single walk spends most of its time on mispredicted branches and cache misses. Here each query
//! waits in one of four queues (at a node, at a leaf, with candidates for the exact test, finished), and
//! each queue is its own loop with hardly a branch on what a query finds. While the others take their
//! step, a query's next data arrives.

use super::counters::Stats;
use super::visitor::{BoxTest, Visitor};
use super::walk::{Hierarchy, Reach, walk};
use core::hint::select_unpredictable;
use core::mem::MaybeUninit;
use hitscan_kernels::{Backend, Child, Node, STACK_ENTRIES, Stack};

/// One bit for each query in flight. 32 hide a cache miss, and their stacks still fit in L1.
type Queue = u32;
const IN_FLIGHT: usize = Queue::BITS as usize;

/// Takes a flight's number out of a queue.
#[cfg_attr(optimized, inline(always))]
fn take_one(queue: &mut Queue) -> Option<usize> {
    let number = core::num::NonZero::new(*queue)?.trailing_zeros();
    *queue &= *queue - 1;
    Some(number as usize)
}

struct Flight<V> {
    visitor: Option<V>,
    reach: Reach,
    at: Child,
    /// At a leaf, which of its primitives may be hit.
    candidates: u32,
    stack: Stack,
}

/// Lies at the bottom of each stack. Popping it ends the flight, with no branch on the stack's depth. No
/// slot leads to the root, and it is safe to prefetch.
const END: Child = Child::node(0);

/// The flights that are at a leaf, and those that are finished. The rest are at a node.
struct Queues {
    at_leaf: Queue,
    finished: Queue,
}

impl Queues {
    /// Queues a flight that has come to `at`, and starts to fetch what it will need there.
    #[cfg_attr(optimized, inline(always))]
    fn advance<B: Backend, const W: usize>(
        &mut self,
        backend: B,
        nodes: &impl Hierarchy<W>,
        visitor: &impl Visitor,
        number: usize,
        at: Child,
    ) {
        self.at_leaf |= Queue::from(at.is_leaf()) << number;
        self.finished |= Queue::from(at == END) << number;
        if !nodes.is_cached() {
            nodes.prefetch(backend, visitor, at);
        }
    }
}

/// Does what [`walk`] does for each visitor that `next` gives. Unlike an iterator's adapters, a
/// closure can be forced inline.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn walk_batch<B: Backend, V: Visitor, const W: usize>(
    backend: B,
    nodes: &[Node<W>],
    mut next: impl FnMut() -> Option<V>,
) {
    // Without prefetching no miss is hidden. A microcontroller also lacks the stack.
    if !B::PREFETCHES {
        while let Some(mut visitor) = next() {
            walk(backend, nodes, Stats::NONE, &mut visitor);
        }
        return;
    }
    if nodes.is_empty() {
        while next().is_some() {}
        return;
    }
    interleave(
        backend,
        nodes,
        #[cfg_attr(optimized, inline(always))]
        |_| next(),
    );
}

/// Walks `nodes` for each visitor that `next` gives. It may narrow them to the part at which that one
/// starts. Neither is empty.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn interleave<B: Backend, H: Hierarchy<W> + Copy, V: Visitor, const W: usize>(
    backend: B,
    nodes: H,
    mut next: impl FnMut(&mut H) -> Option<V>,
) {
    let mut flights: [Flight<V>; IN_FLIGHT] = core::array::from_fn(|_| Flight {
        visitor: None,
        reach: Reach::default(),
        at: Child::NONE,
        candidates: 0,
        stack: Stack::new(),
    });
    let mut queues = Queues { at_leaf: 0, finished: Queue::MAX };
    loop {
        let mut queue = queues.finished;
        while let Some(number) = take_one(&mut queue) {
            let (flight, mut part) = (&mut flights[number], nodes);
            if !V::DEFERS || flight.visitor.as_mut().is_none_or(V::finish) {
                flight.visitor = next(&mut part);
            }
            let Some(visitor) = &flight.visitor else { if V::DEFERS { continue } else { break } };
            flight.stack.push(END, 0.0);
            let start = part.start(visitor.boxes(), &mut flight.stack).unwrap_or(Child::node(0));
            (flight.reach, flight.at) = (Reach::of(visitor), start);
            queues.at_leaf |= Queue::from(start.is_leaf()) << number;
            queues.finished ^= 1 << number;
        }
        if queues.finished == Queue::MAX {
            return;
        }

        let mut queue = !(queues.at_leaf | queues.finished);
        while let Some(number) = take_one(&mut queue) {
            let Flight { visitor: Some(visitor), reach, at, stack, .. } = &mut flights[number]
            else {
                continue;
            };
            let room = &mut MaybeUninit::uninit();
            let Some(node) = nodes.node(backend, *at, room) else { unreachable!() };
            // Checked first, so that no branch parts the test of the boxes from the push and the pop.
            assert!((1..=STACK_ENTRIES + 1).contains(&stack.depth()));
            let boxes = visitor.boxes();
            let entered = boxes.enter(backend, node, reach.distance);
            match V::IN_SLOT_ORDER {
                true => backend.push_in_order(stack, node, entered.slots),
                false => backend.push_sorted(stack, node, &entered, boxes.is_slab_test()),
            }
            *at = stack.pop().unwrap_or(END);
            queues.advance(backend, &nodes, visitor, number, *at);
        }

        let mut queue = core::mem::take(&mut queues.at_leaf);
        let mut with_candidates = queue;
        while let Some(number) = take_one(&mut queue) {
            let Flight { visitor: Some(visitor), at, candidates, stack, .. } = &mut flights[number]
            else {
                continue;
            };
            let Some(found) = visitor.candidates(backend, at.value()) else { break };
            let (is_missed, next) = (found == 0, stack.top_or(END));
            stack.pop_if(is_missed);
            (*at, *candidates) = (select_unpredictable(is_missed, next, *at), found);
            with_candidates ^= Queue::from(is_missed) << number;
            queues.advance(backend, &nodes, visitor, number, next);
        }
        // These have not left their leaves yet.
        queues.at_leaf &= !with_candidates;
        queues.finished &= !with_candidates;

        while let Some(number) = take_one(&mut with_candidates) {
            let Flight { visitor: Some(visitor), reach, at, candidates, stack } =
                &mut flights[number]
            else {
                continue;
            };
            visitor.test_candidates(backend, at.value(), *candidates);
            reach.update(backend, visitor, stack);
            *at = stack.pop().unwrap_or(END);
            queues.advance(backend, &nodes, visitor, number, *at);
        }
    }
}
