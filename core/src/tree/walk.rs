//! The traversal of a single query.

use crate::query::Tally;
use core::hint::select_unpredictable;
use hitscan_kernels::{Backend, Child, Entered, Node, Stack};

/// A query's test of nodes. Every method is `#[inline(always)]`.
pub trait Probe {
    /// Whether [`enter`](Probe::enter) returns just what [`Backend::enter`] does, which sorts faster.
    const PLAIN: bool = false;

    /// Which children the query enters within `distance`, and how far away each is.
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W>;

    /// Whether the first hit ends the walk, and the higher a child's slot the likelier it gives one.
    /// Children are then visited in that order, whatever their distance.
    #[inline(always)]
    fn takes_any(&self) -> bool {
        false
    }

    /// The greatest `t` still wanted, which only ever falls. Below zero, the walk ends.
    fn limit(&self) -> f32;

    /// A `t` in the measure that [`enter`](Probe::enter) uses, rounded up. It keeps its sign.
    fn distance(&self, t: f32) -> f32;
}

/// A query's test of leaves. Every method is `#[inline(always)]`.
pub trait Leaves: Probe {
    /// Tests the leaf with this value, which may lower the limit.
    fn leaf<B: Backend>(&mut self, backend: B, leaf: u32);

    /// Where a leaf's data starts, for prefetching. Any `leaf` may be asked about.
    #[inline(always)]
    fn address(&self, _leaf: u32) -> Option<*const u8> {
        None
    }
}

/// How far a walk still has to look.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    t: f32,
    pub(super) distance: f32,
}

impl Reach {
    #[inline(always)]
    pub(super) fn of(query: &impl Probe) -> Reach {
        let t = query.limit();
        Reach { t, distance: query.distance(t) }
    }

    /// Follows the query's limit down, and drops the entries that now lie beyond it. Doing that here,
    /// once a hit, spares every pop a comparison that the CPU would mispredict.
    #[inline(always)]
    pub(super) fn update<B: Backend>(&mut self, backend: B, query: &impl Probe, stack: &mut Stack) {
        if query.limit() < self.t {
            *self = Reach::of(query);
            if self.t < 0.0 { stack.clear() } else { backend.cull(stack, self.distance) }
        }
    }
}

/// Starts to fetch a node, or a leaf, which is a line longer.
#[inline(always)]
pub(super) fn prefetch<B: Backend, const W: usize>(
    backend: B,
    nodes: &[Node<W>],
    query: &impl Leaves,
    child: Child,
) {
    let node = nodes.as_ptr().wrapping_add(child.index()).cast();
    // Prefetching an address that is not mapped would walk the page tables.
    let leaf = query.address(child.value()).unwrap_or(nodes.as_ptr().cast());
    let address = select_unpredictable(child.is_leaf(), leaf, node);
    for line in 0..W / 2 + 1 {
        backend.prefetch(address.wrapping_add(64 * line));
    }
}

/// Tests every leaf that `query` enters within its limit, nearest child first.
#[inline(always)]
pub(crate) fn walk<B: Backend, Q: Leaves, const W: usize>(
    backend: B,
    nodes: &[Node<W>],
    tally: impl Tally,
    query: &mut Q,
) {
    if nodes.is_empty() {
        return;
    }
    let mut stack = Stack::new();
    let mut reach = Reach::of(query);
    let mut next = Some(Child::node(0));
    while let Some(child) = next {
        if let Some(node) = nodes.get(child.index()) {
            tally.node();
            let entered = query.enter(backend, node, reach.distance);
            next = match query.takes_any() {
                true => backend.descend_in_order(&mut stack, node, entered.slots),
                false => backend.descend(&mut stack, node, &entered, Q::PLAIN),
            };
            prefetch(backend, nodes, query, stack.top_or(Child::node(0)));
            tally.stack(stack.depth());
        } else {
            query.leaf(backend, child.value());
            reach.update(backend, query, &mut stack);
            next = stack.pop();
        }
    }
}
