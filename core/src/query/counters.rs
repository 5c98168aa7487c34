//! Counting the work of queries.

use core::cell::Cell;

/// The work done by the queries that were given it through [`Query::count`](crate::Query::count).
///
/// Counts depend on the tree, and may change from one version to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    nodes: Cell<u64>,
    primitives: Cell<u64>,
    deepest_stack: Cell<usize>,
}

impl Counters {
    /// All zero.
    pub fn new() -> Counters {
        Counters::default()
    }

    /// How many nodes were visited.
    pub fn nodes(&self) -> u64 {
        self.nodes.get()
    }

    /// How many primitives were tested.
    pub fn primitives(&self) -> u64 {
        self.primitives.get()
    }

    /// The most entries that waited on one traversal stack. It never exceeds 64.
    pub fn deepest_stack(&self) -> usize {
        self.deepest_stack.get()
    }
}

/// Where a search reports its work. With `()`, the reports compile to nothing.
pub trait Tally: Copy {
    /// A node was visited.
    #[inline(always)]
    fn node(self) {}

    /// Some primitives were tested.
    #[inline(always)]
    fn primitives(self, _count: usize) {}

    /// This many entries wait on a stack.
    #[inline(always)]
    fn stack(self, _depth: usize) {}
}

impl Tally for () {}

impl Tally for &Counters {
    #[inline(always)]
    fn node(self) {
        self.nodes.update(|nodes| nodes + 1);
    }

    #[inline(always)]
    fn primitives(self, count: usize) {
        self.primitives.update(|primitives| primitives + count as u64);
    }

    #[inline(always)]
    fn stack(self, depth: usize) {
        self.deepest_stack.update(|deepest| deepest.max(depth));
    }
}
