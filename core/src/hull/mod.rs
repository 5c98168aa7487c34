//! Convex hulls.

mod layout;
mod oriented;
mod view;

pub(crate) use layout::{Edge, Pieces};
pub use oriented::OrientedHull;
pub use view::HullRef;
