//! The first pass: a binary tree by the surface area heuristic.
//!
//! Many items are split between [`bins`], as in Wald (2007). The last [`few`] levels, which hold most
//! of the binary nodes, try every split of items that are sorted once. Both weigh a [`plane`] in the same
//! way. A subtree depends on its own items alone, so threads cannot change the tree.

mod bins;
mod few;
mod plane;
pub(super) mod split;
mod subtree;
