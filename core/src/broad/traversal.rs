//! The choice of traversal, the memory for its queues, and the callbacks that take its candidates.

use core::ops::ControlFlow;

use hitscan_kernels::Isa;

use super::layout::{LANES, MAX_TIERS};
use super::ray::PreparedRay;

/// The least scratch that a breadth-first traversal takes.
pub const MIN_SCRATCH: usize = 512;

/// Enough queues for two trees, which take turns to descend.
pub(super) const MAX_QUEUES: usize = 2 * MAX_TIERS - 1;
const _: () = assert!(MIN_SCRATCH / MAX_QUEUES >= 2 * LANES);

/// How many rays descend together.
pub(super) const PACKET: usize = if cfg!(target_pointer_width = "64") { 32 } else { 2 };

/// Whether a search goes on.
pub(super) type Flow = ControlFlow<()>;

/// Takes a batch of candidate pairs for the exact test, and may overwrite it.
pub(super) type Collector<'a> = dyn FnMut(&mut [u64]) -> Flow + 'a;

/// Takes the index of a packet's first ray, the packet, and a batch of its rays paired with leaves.
pub(super) type RayCollector<'a> =
    dyn FnMut(usize, &[Option<PreparedRay>], &mut [u64]) -> Flow + 'a;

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
    #[inline]
    pub(super) fn queues(&self) -> usize {
        match self {
            Self::DepthFirst => STACK_QUEUES,
            Self::LeafAgainstTree => 1,
            Self::BreadthFirst(_) => MAX_QUEUES,
        }
    }

    /// Lends `search` the memory for its queues.
    #[inline]
    pub(super) fn with_scratch(&mut self, search: &mut dyn FnMut(&mut [u64]) -> Flow) -> Flow {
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

/// How a search is to run, and how many node checks it has made.
#[derive(Debug)]
pub struct Context<'a> {
    pub(super) traversal: Traversal<'a>,
    pub(super) isa: Isa,
    pub(super) checks: u64,
    /// How many candidates a filter of volumes has turned away.
    pub(super) rejected: u64,
}
