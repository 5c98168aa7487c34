//! An 8-wide tree whose leaves come, move and go, each at a cost that does not grow with the rest.
//!
//! A leaf that moves a little widens the boxes above it. One that has gone far is taken out and put
//! back where it adds the least area. A subtree that has seen many such changes is inspected, and built
//! anew if it has become worse. The nodes are in no order, but keep the stack bound.

mod edit;
mod links;
mod place;
mod rebuild;

pub(crate) use links::{DynamicTree, Pool, Rebuild};
