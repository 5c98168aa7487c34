//! Morton order: points sorted along a Z-shaped curve, so that neighbours in the list are mostly
//! neighbours in space.
//!
//! Every fast builder starts here. The order is a function of the points alone: ties keep the order
//! of the input, and no step depends on the CPU.

mod grid;
mod key;
mod order;
mod sort;

pub use grid::Axis;
pub(crate) use grid::{Coordinate, Extent, Grid};
pub(crate) use key::{Key, Key30, Key63};
pub(crate) use order::{order, refine};
pub(crate) use sort::{scatter, sort};

#[cfg(test)]
mod tests;
