//! The exact tests of a sphere, capsule or box against one primitive, in `f64`.
//!
//! Every result of a sweep, overlap or distance query comes from here, and depends on the query and
//! the primitive alone. That is what keeps it the same for any tree and backend.

mod convex;
mod cuboid;
mod half_space;
mod hollow;
mod path;
mod point;
mod polygon;
mod polygon_steps;
mod round;
mod separating;
mod shapes;
mod vector;

pub(crate) use convex::Convex;
pub(crate) use half_space::HalfSpace;
pub(crate) use hollow::Hollow;
pub(crate) use point::Contact;
pub(crate) use polygon::Polygon;
pub(crate) use shapes::{Cuboid, Path, Round};
pub(crate) use vector::{Vector, ZERO, perpendiculars};
