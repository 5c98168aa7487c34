//! Builds a mesh in three passes: a binary tree in scratch, the choice of wide nodes, and writing.
//!
//! Builders recurse, at most 64 small frames deep. The last few levels take about 6 KB of stack more.

pub(super) mod builder;
mod item;
mod morton;
pub(super) mod read;
mod sah;
pub(super) mod sorted;
