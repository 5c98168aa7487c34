//! Boxes and convex hulls against nodes and blocks.
//!
//! Like the kernels of round shapes, these only discard, and give each triangle a bound that its true
//! answer cannot be below. Any axis at all gives such a bound, so one that rounding has spoilt does no
//! harm.

mod axes;
mod bound;
mod hull;
mod kernel;
mod planes;

pub(crate) use axes::normal_of;
pub use axes::{Slab, box_axes, triangle_axes};
pub use hull::HullKernel;
pub use kernel::ConvexKernel;
pub use planes::Planes;
