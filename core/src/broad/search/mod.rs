//! The traversals. They see only nodes, and hand batches of leaf pairs to the question that settles
//! them, so they are compiled once for each kind of node, whatever the leaves, ids and callbacks.
//!
//! All three are made of the same pieces. [`walk`] takes one volume down a tree, [`pairs`] takes
//! two nodes down together, and [`queues`] finishes the lowest tiers in batches. They differ in the
//! tier at which the queues take over: the leaves, a little above them, or the start.

mod pairs;
mod probes;
mod questions;
mod queues;
mod walk;

use core::ops::ControlFlow;

pub use questions::{Between, Crossed, Question, Touching, Within};

use super::levels::{LANES, Layout};
use super::{Group, MIN_SCRATCH, Volume};
use crate::Isa;

/// Whether a search goes on.
type Flow = ControlFlow<()>;

/// Takes a batch of pairs whose leaves may touch, and may overwrite it.
type Sink<'a> = dyn FnMut(&mut [u64]) -> Flow + 'a;

/// The nodes of a tree, and the tier at which searches enter them.
#[derive(Clone, Copy)]
pub(super) struct Tiers<'a, N: Volume> {
    pub groups: &'a [Group<N>],
    pub layout: &'a Layout,
    pub start: usize,
}

impl<'a, N: Volume> Tiers<'a, N> {
    /// The groups of a tier. Group i holds the children of node i of the tier above.
    #[inline(always)]
    pub fn tier(self, tier: usize) -> &'a [Group<N>] {
        &self.groups[self.layout.tier(tier)]
    }
}

/// Node `index` of a tier.
#[inline(always)]
fn node<N: Volume>(tier: &[Group<N>], index: usize) -> N {
    N::get(&tier[index / LANES].0, index % LANES)
}

/// The order in which nodes are visited.
#[derive(Debug)]
pub enum Traversal<'a> {
    DepthFirst,
    LeafAgainstTree,
    BreadthFirst(&'a mut [u64]),
}

/// How many queues a depth-first traversal keeps on the stack.
const STACK_QUEUES: usize = 5;

impl Traversal<'_> {
    /// The same traversal for another thread, with half of the scratch.
    pub(super) fn split(&mut self) -> Option<Self> {
        match self {
            Self::DepthFirst => Some(Self::DepthFirst),
            Self::LeafAgainstTree => Some(Self::LeafAgainstTree),
            Self::BreadthFirst(scratch) if scratch.len() < 2 * MIN_SCRATCH => None,
            Self::BreadthFirst(scratch) => {
                scratch.split_off_mut(scratch.len() / 2..).map(Self::BreadthFirst)
            }
        }
    }

    /// The most queues that it keeps.
    fn queues(&self) -> usize {
        match self {
            Self::DepthFirst => STACK_QUEUES,
            Self::LeafAgainstTree => 1,
            Self::BreadthFirst(_) => queues::MAX_QUEUES,
        }
    }

    /// Lends `search` the memory for its queues.
    fn with_scratch(&mut self, search: &mut dyn FnMut(&mut [u64]) -> Flow) -> Flow {
        /// Longer queues spread the cost of switching between them, but small targets have little stack.
        const QUEUE: usize = if cfg!(target_pointer_width = "64") { 216 } else { 24 };
        match self {
            Self::DepthFirst => on_stack::<{ STACK_QUEUES * QUEUE }>(search),
            Self::LeafAgainstTree => on_stack::<24>(search),
            Self::BreadthFirst(scratch) => search(scratch),
        }
    }
}

#[inline(never)]
fn on_stack<const LENGTH: usize>(search: &mut dyn FnMut(&mut [u64]) -> Flow) -> Flow {
    search(&mut [0; LENGTH])
}

/// How a question is to be answered, and what that has cost.
#[derive(Debug)]
pub struct Plan<'a> {
    pub(super) traversal: Traversal<'a>,
    pub(super) isa: Isa,
    pub(super) checks: u64,
}
