//! The traversals. They see only nodes, and hand batches of candidate pairs to a collector.
//!
//! All three are made of the same pieces. [`walk`] takes one volume down a tree, [`pairs`] takes
//! two nodes down together, and [`queues`] finishes the lowest tiers in batches. They differ in the
//! tier at which the queues take over: the leaves, a little above them, or the start.

mod pairs;
mod probes;
mod queues;
mod walk;

pub(super) use pairs::search_pairs;
pub(super) use probes::{search_rays, search_shape};
