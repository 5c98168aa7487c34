//! The traversal of many queries, interleaved.
//!
//! A single walk spends most of its time on mispredicted branches and cache misses. Here each query
//! waits in one of three queues (at a node, at a leaf, finished), and each queue is its own loop with
//! no branch on what a query finds. While the others take their step, a query's next data arrives.

use super::walk::{Leaves, Reach, walk};
use crate::query::Tally;
use core::hint::select_unpredictable;
use hitscan_kernels::{Backend, Child, Lanes, Node, Stack};

/// Enough to cover a miss to memory, and few enough that their stacks and nodes share the L1 cache.
const IN_FLIGHT: usize = 32;

struct Flight<Q> {
    query: Q,
    reach: Reach,
    at: Child,
}

/// Numbers of flights.
struct Queue {
    flights: [u8; IN_FLIGHT],
    len: usize,
}

impl Queue {
    const EMPTY: Queue = Queue { flights: [0; IN_FLIGHT], len: 0 };

    /// Adds `flight` if `condition` holds, without a branch.
    #[inline(always)]
    fn push_if(&mut self, flight: usize, condition: bool) {
        self.flights[self.len % IN_FLIGHT] = flight as u8;
        self.len += usize::from(condition);
    }

    #[inline(always)]
    fn get(&self, place: usize) -> usize {
        usize::from(self.flights[place % IN_FLIGHT]) % IN_FLIGHT
    }
}

struct Queues {
    at_node: Queue,
    at_leaf: Queue,
    finished: Queue,
}

impl Queues {
    /// Moves a flight on to the top of its stack, and fetches what it will need there.
    #[inline(always)]
    fn advance<B: Backend, Q: Leaves, const W: usize>(
        &mut self,
        backend: B,
        nodes: &[Node<W>],
        number: usize,
        flight: &mut Flight<Q>,
        stack: &mut Stack,
    ) {
        let at = stack.pop().unwrap_or(Child::NONE);
        flight.at = at;
        self.at_node.push_if(number, !at.is_leaf());
        self.at_leaf.push_if(number, at.is_leaf() & (at != Child::NONE));
        self.finished.push_if(number, at == Child::NONE);

        let node = nodes.as_ptr().wrapping_add(at.index()).cast();
        let address = select_unpredictable(at.is_leaf(), flight.query.address(at.value()), node);
        let address = select_unpredictable(at == Child::NONE, nodes.as_ptr().cast(), address);
        for line in 0..W / 2 + 1 {
            backend.prefetch(address.wrapping_add(64 * line));
        }
    }
}

/// Does for each of `queries` what [`walk`] does.
#[inline(always)]
pub(crate) fn walk_batch<B: Backend, Q: Leaves, const W: usize>(
    backend: B,
    nodes: &[Node<W>],
    tally: impl Tally,
    mut queries: impl Iterator<Item = Q>,
) {
    // A microcontroller has neither the stack for this nor the misses that it hides.
    if B::Lanes::WIDTH == 1 {
        for mut query in queries {
            walk(backend, nodes, tally, &mut query);
        }
        return;
    }
    if nodes.is_empty() {
        return queries.for_each(drop);
    }

    let mut flights = [const { None::<Flight<Q>> }; IN_FLIGHT];
    let mut stacks = [const { Stack::new() }; IN_FLIGHT];
    let finished = Queue { flights: core::array::from_fn(|number| number as u8), len: IN_FLIGHT };
    let mut queues = Queues { at_node: Queue::EMPTY, at_leaf: Queue::EMPTY, finished };
    loop {
        for place in 0..core::mem::take(&mut queues.finished.len) {
            let Some(query) = queries.next() else { break };
            let number = queues.finished.get(place);
            flights[number] = Some(Flight { reach: Reach::of(&query), query, at: Child::node(0) });
            // Popping this ends the flight, with no branch on the stack's depth.
            stacks[number].push(Child::NONE, 0.0);
            queues.at_node.push_if(number, true);
        }
        if queues.at_node.len == 0 && queues.at_leaf.len == 0 {
            return;
        }

        // A queue is refilled while it is read, but never beyond the place that has been reached.
        for place in 0..core::mem::take(&mut queues.at_node.len) {
            let number = queues.at_node.get(place);
            let (Some(flight), stack) = (&mut flights[number], &mut stacks[number]) else {
                continue;
            };
            let node = &nodes[flight.at.index()];
            tally.node();
            let entered = flight.query.enter(backend, node, flight.reach.distance);
            backend.push_sorted(stack, node, &entered);
            queues.advance(backend, nodes, number, flight, stack);
            tally.stack(stack.depth().saturating_sub(1));
        }
        for place in 0..core::mem::take(&mut queues.at_leaf.len) {
            let number = queues.at_leaf.get(place);
            let (Some(flight), stack) = (&mut flights[number], &mut stacks[number]) else {
                continue;
            };
            flight.query.leaf(backend, flight.at.value());
            flight.reach.update(backend, &flight.query, stack);
            queues.advance(backend, nodes, number, flight, stack);
        }
    }
}
