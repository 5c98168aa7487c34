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

/// Where a traversal reports its work, if anywhere.
#[derive(Clone, Copy)]
pub(crate) struct Stats<'a>(pub Option<&'a Counters>);

impl Stats<'_> {
    /// Its reports compile to nothing.
    pub const NONE: Self = Stats(None);

    /// A node was visited, which leaves as many entries on the stack as `waiting` says.
    #[cfg_attr(optimized, inline(always))]
    pub fn node(self, waiting: impl FnOnce() -> usize) {
        if let Some(counters) = self.0 {
            counters.nodes.update(|nodes| nodes + 1);
            counters.deepest_stack.update(|deepest| deepest.max(waiting()));
        }
    }

    /// Some primitives were tested.
    #[cfg_attr(optimized, inline(always))]
    pub fn primitives(self, count: usize) {
        if let Some(counters) = self.0 {
            counters.primitives.update(|primitives| primitives + count as u64);
        }
    }
}
