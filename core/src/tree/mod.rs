//! Trees of wide nodes: making them from binary trees, checking them and walking them.
//!
//! A tree is a slice of nodes, the root first, and in depth-first order unless it is dynamic; an empty
//! slice is an empty tree.
//! Along any path from the root, the sum of (children − 1) is at most 64, so the stack of a walk
//! cannot overflow.

mod batch;
mod collapse;
mod counters;
mod dynamic;
mod flatten;
pub(crate) mod morton;
mod oversized;
mod packet;
mod pair_boxes;
mod pair_leaves;
mod pair_triangles;
mod pair_walk;
mod refit;
mod reinsert;
mod unsorted;
mod validate;
mod visitor;
mod walk;

pub(crate) use batch::{interleave, walk_batch};
pub(crate) use collapse::{BinaryNode, Branch, MAX_HEIGHT, collapse};
pub use counters::Counters;
pub(crate) use counters::Stats;
pub(crate) use dynamic::{DynamicTree, Pool, Rebuild};
pub(crate) use flatten::{count_nodes, flatten, flatten_shared};
pub(crate) use oversized::Sample;
pub(crate) use packet::{PacketStack, PacketVisitor, walk_packet};
pub(crate) use pair_boxes::{Measure, PairBoxes};
pub(crate) use pair_triangles::Spans;
pub(crate) use pair_walk::{ImplicitTree, Nodes, PairVisitor, Subtree, Tree, walk_pair};
pub(crate) use refit::refit;
pub(crate) use reinsert::{BinaryTree, reinsert};
pub(crate) use unsorted::build_unsorted;
pub use validate::TreeError;
pub(crate) use validate::validate;
pub(crate) use visitor::{BoxTest, FnVisitor, Visitor};
pub(crate) use walk::{Hierarchy, leaves, walk};
