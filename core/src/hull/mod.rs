//! Convex hulls.

mod layout;
mod oriented;
mod view;

pub(crate) use layout::Pieces;
pub use oriented::OrientedHull;
pub use view::HullRef;
