//! Trees of wide nodes: making them from binary trees, checking them and walking them.
//!
//! A tree is a slice of nodes in depth-first order, the root first; an empty slice is an empty tree.
//! Along any path from the root, the sum of (children − 1) is at most 64, so the stack of a walk
//! cannot overflow.

mod batch;
mod collapse;
mod flatten;
pub(crate) mod morton;
pub(crate) mod oversized;
mod refit;
mod reinsert;
mod validate;
mod walk;

pub(crate) use batch::walk_batch;
pub(crate) use collapse::{Branch, Fork, MAX_HEIGHT, collapse};
pub(crate) use flatten::{count_nodes, flatten};
pub(crate) use refit::refit;
pub(crate) use reinsert::{Binary, mend};
pub use validate::TreeError;
pub(crate) use validate::validate;
pub(crate) use walk::{Leaves, Probe, walk};

use hitscan_kernels::{Child, Node};

/// The value of every leaf.
pub(crate) fn leaves<const W: usize>(nodes: &[Node<W>]) -> impl Iterator<Item = u32> {
    let children = nodes.iter().flat_map(|node| node.children);
    children.filter(|&child| child.is_leaf() && child != Child::NONE).map(Child::value)
}
