//! The compact layout: 4-wide nodes of 128 bytes over leaves of up to 16 indexed triangles.
//!
//! A leaf's value is its first triple's number times 16, plus its number of triangles less one. A
//! query gathers eight of them at a time into a block, and from there on is as in the fast layout.

pub(super) mod layout;
mod refit;
mod sections;
mod weld;
