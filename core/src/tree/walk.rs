//! The traversal of a single query.

use super::counters::Stats;
use super::visitor::{BoxTest, Visitor};
use core::hint::select_unpredictable;
use core::mem::MaybeUninit;
use hitscan_kernels::{Backend, Child, Node, Stack};

/// How far a walk still has to look.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    t: f32,
    pub(super) distance: f32,
}

impl Reach {
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn of(visitor: &impl Visitor) -> Reach {
        let t = visitor.limit();
        Reach { t, distance: visitor.boxes().distance(t) }
    }

    /// Follows the query's limit down, and drops the entries that now lie beyond it. Doing that here,
    /// once a hit, spares every pop a comparison that the CPU would mispredict.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn update<B: Backend>(
        &mut self,
        backend: B,
        visitor: &impl Visitor,
        stack: &mut Stack,
    ) {
        if visitor.limit() < self.t {
            *self = Reach::of(visitor);
            if self.t < 0.0 { stack.clear() } else { backend.cull(stack, self.distance) }
        }
    }
}

/// Starts to fetch a node, or a leaf, which is a line longer. `leaf` is where the child's data would start
/// if it were one.
#[cfg_attr(optimized, inline(always))]
pub(super) fn prefetch_child<B: Backend, const W: usize>(
    backend: B,
    nodes: &[Node<W>],
    child: Child,
    leaf: Option<*const u8>,
) {
    let node = nodes.as_ptr().wrapping_add(child.index()).cast();
    // Prefetching an address that is not mapped would walk the page tables.
    let address =
        select_unpredictable(child.is_leaf(), leaf.unwrap_or(nodes.as_ptr().cast()), node);
    for line in 0..W / 2 + usize::from(leaf.is_some()) {
        backend.prefetch(address.wrapping_add(64 * line));
    }
}

/// A tree as a walk sees it: its nodes may be stored, or made as they are needed. Every method
/// is inlined into a backend's entry.
pub(crate) trait Hierarchy<const W: usize> {
    /// Where the walk starts, if anywhere. Any other places to start go on `stack`.
    fn start(&self, boxes: &impl BoxTest, stack: &mut Stack) -> Option<Child>;

    /// The node that `child` leads to, unless it is a leaf. It may be made in `room`.
    fn node<'n, B: Backend>(
        &'n self,
        backend: B,
        child: Child,
        room: &'n mut MaybeUninit<Node<W>>,
    ) -> Option<&'n Node<W>>;

    /// Whether it stays in the cache with its leaves, so that a batch would only lose time by prefetching.
    #[cfg_attr(optimized, inline(always))]
    fn is_cached(&self) -> bool {
        false
    }

    /// Starts to fetch what `child` leads to.
    fn prefetch<B: Backend>(&self, backend: B, visitor: &impl Visitor, child: Child);

    /// Starts to fetch what a walk that goes on to `next` will want after that.
    #[cfg_attr(optimized, inline(always))]
    fn look_ahead<B: Backend>(
        &self,
        backend: B,
        visitor: &impl Visitor,
        _next: Child,
        stack: &Stack,
    ) {
        self.prefetch(backend, visitor, stack.top_or(Child::node(0)));
    }
}

impl<const W: usize> Hierarchy<W> for &[Node<W>] {
    #[cfg_attr(optimized, inline(always))]
    fn start(&self, _: &impl BoxTest, _: &mut Stack) -> Option<Child> {
        (!self.is_empty()).then_some(Child::node(0))
    }

    #[cfg_attr(optimized, inline(always))]
    fn node<B: Backend>(
        &self,
        _: B,
        child: Child,
        _: &mut MaybeUninit<Node<W>>,
    ) -> Option<&Node<W>> {
        self.get(child.index())
    }

    #[cfg_attr(optimized, inline(always))]
    fn is_cached(&self) -> bool {
        self.len() <= 512
    }

    #[cfg_attr(optimized, inline(always))]
    fn prefetch<B: Backend>(&self, backend: B, visitor: &impl Visitor, child: Child) {
        prefetch_child(backend, self, child, visitor.address(child.value()));
    }
}

/// Tests every leaf that `visitor` enters within its limit, nearest child first.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn walk<B: Backend, V: Visitor, const W: usize>(
    backend: B,
    nodes: impl Hierarchy<W>,
    stats: Stats,
    visitor: &mut V,
) {
    loop {
        walk_once(backend, &nodes, stats, visitor);
        if !V::DEFERS || visitor.finish() {
            return;
        }
    }
}

#[cfg_attr(optimized, inline(always))]
fn walk_once<B: Backend, V: Visitor, const W: usize>(
    backend: B,
    nodes: &impl Hierarchy<W>,
    stats: Stats,
    visitor: &mut V,
) {
    let mut stack = Stack::new();
    let Some(mut child) = nodes.start(visitor.boxes(), &mut stack) else { return };
    let mut reach = Reach::of(visitor);
    loop {
        if let Some(node) = nodes.node(backend, child, &mut MaybeUninit::uninit()) {
            let boxes = visitor.boxes();
            let entered = boxes.enter(backend, node, reach.distance);
            stats.node(|| (stack.depth() + entered.slots.count_ones() as usize).saturating_sub(1));
            let next = match V::IN_SLOT_ORDER {
                true => backend.descend_in_order(&mut stack, node, entered.slots),
                false => backend.descend(&mut stack, node, &entered, boxes.is_slab_test()),
            };
            let Some(next) = next else { return };
            nodes.look_ahead(backend, visitor, next, &stack);
            child = next;
        } else {
            visitor.leaf(backend, child.value());
            reach.update(backend, visitor, &mut stack);
            let Some(next) = stack.pop() else { return };
            if V::HAS_SLOW_LEAVES {
                nodes.look_ahead(backend, visitor, next, &stack);
            }
            child = next;
        }
    }
}

/// The value of every leaf.
pub(crate) fn leaves<const W: usize>(nodes: &[Node<W>]) -> impl Iterator<Item = u32> {
    let children = nodes.iter().flat_map(|node| node.children);
    children.filter(|&child| child.is_leaf() && child != Child::NONE).map(Child::value)
}
