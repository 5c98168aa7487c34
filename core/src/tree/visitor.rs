//! What a query shows to the walkers: a test of boxes, and a test of leaves.

use hitscan_kernels::{Backend, Entered, Node, Slabs};

/// A query's test of a node's boxes. Every method is inlined into a backend's entry.
pub trait BoxTest {
    /// Which children the query enters within `distance`, and how far away each is.
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W>;

    /// A [limit](Visitor::limit) in the measure that [`enter`](Self::enter) uses, rounded up. It keeps its
    /// sign.
    fn distance(&self, t: f32) -> f32;

    /// Whether [`enter`](Self::enter) returns just what [`Backend::enter`] does, which sorts faster.
    #[cfg_attr(optimized, inline(always))]
    fn is_slab_test(&self) -> bool {
        false
    }
}

impl BoxTest for Slabs {
    #[cfg_attr(optimized, inline(always))]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        backend.enter(self, node, distance)
    }

    #[cfg_attr(optimized, inline(always))]
    fn distance(&self, t: f32) -> f32 {
        Slabs::distance(self, t)
    }

    #[cfg_attr(optimized, inline(always))]
    fn is_slab_test(&self) -> bool {
        true
    }
}

impl<T: BoxTest> BoxTest for &T {
    #[cfg_attr(optimized, inline(always))]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        T::enter(self, backend, node, distance)
    }

    #[cfg_attr(optimized, inline(always))]
    fn distance(&self, t: f32) -> f32 {
        T::distance(self, t)
    }
}

/// One query on its way through one tree. Every method is inlined into a backend's entry.
pub(crate) trait Visitor {
    /// Whether the first hit ends the walk, and the higher a child's slot the likelier it gives one.
    /// Children are then visited in that order, whatever their distance.
    const IN_SLOT_ORDER: bool = false;

    /// Whether it may put tests off until [`finish`](Self::finish).
    const DEFERS: bool = false;

    /// Whether it visits many leaves and is slow at each, so that the next is worth fetching meanwhile.
    const HAS_SLOW_LEAVES: bool = false;

    /// Its test of boxes.
    fn boxes(&self) -> &impl BoxTest;

    /// The greatest `t` still wanted, which only falls during a walk. Below zero, the walk ends.
    fn limit(&self) -> f32;

    /// Tests the leaf with this value, which may lower the limit.
    fn leaf<B: Backend>(&mut self, backend: B, leaf: u32);

    /// The first half of [`leaf`](Self::leaf), if it has one with no branch: which of the leaf's
    /// primitives may be hit, a bit for each.
    #[cfg_attr(optimized, inline(always))]
    fn candidates<B: Backend>(&self, _backend: B, _leaf: u32) -> Option<u32> {
        None
    }

    /// The second half, given the candidates; or the whole, if there is no first half.
    #[cfg_attr(optimized, inline(always))]
    fn test_candidates<B: Backend>(&mut self, backend: B, leaf: u32, _candidates: u32) {
        self.leaf(backend, leaf);
    }

    /// Where a leaf's data starts, for prefetching. Any `leaf` may be asked about.
    fn address(&self, leaf: u32) -> Option<*const u8>;

    /// Ends a walk. If this returns `false`, the limit has risen and the tree is walked again.
    #[cfg_attr(optimized, inline(always))]
    fn finish(&mut self) -> bool {
        true
    }
}

/// A [`Visitor`] made of closures. `leaf` takes a leaf and the limit, and returns the new limit.
pub(crate) struct FnVisitor<T, A, L> {
    boxes: T,
    limit: f32,
    address: A,
    leaf: L,
}

impl<T, A: Fn(u32) -> Option<*const u8>, L: FnMut(u32, f32) -> f32> FnVisitor<T, A, L> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(boxes: T, limit: f32, address: A, leaf: L) -> Self {
        FnVisitor { boxes, limit, address, leaf }
    }
}

impl<T: BoxTest, A: Fn(u32) -> Option<*const u8>, L: FnMut(u32, f32) -> f32> Visitor
    for FnVisitor<T, A, L>
{
    #[cfg_attr(optimized, inline(always))]
    fn boxes(&self) -> &impl BoxTest {
        &self.boxes
    }

    #[cfg_attr(optimized, inline(always))]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[cfg_attr(optimized, inline(always))]
    fn leaf<B: Backend>(&mut self, _: B, leaf: u32) {
        self.limit = (self.leaf)(leaf, self.limit);
    }

    #[cfg_attr(optimized, inline(always))]
    fn address(&self, leaf: u32) -> Option<*const u8> {
        (self.address)(leaf)
    }
}
