//! The exact tests of a convex shape against one primitive, in `f64`.
//!
//! Every result of a sweep, overlap or distance query comes from here, and depends on the query and
//! the primitive alone. That is what keeps it the same for any tree and backend.

mod boundary;
mod box_triangle;
mod clearance;
mod convex;
mod crossing;
mod cuboid;
mod depth;
mod gjk;
mod half_space;
mod hull;
mod inverse_sphere;
mod pair;
mod path;
mod point;
mod polygon;
mod polygon_steps;
mod polytope;
mod round;
mod separating;
mod shapes;
mod simplex;
mod triangle;
mod triangle_pair;
mod vector;

pub(crate) use boundary::SupportingFace;
pub(crate) use convex::{Convex, PieceVisitor};
pub(crate) use crossing::touch_beyond_shared;
pub(crate) use depth::overlap_along;
pub(crate) use half_space::HalfSpace;
pub(crate) use inverse_sphere::InverseSphere;
pub(crate) use pair::{PairContact, PairPrimitive};
pub(crate) use point::Contact;
pub(crate) use polygon::Polygon;
pub(crate) use polytope::{Core, Polytope};
pub(crate) use shapes::{Cuboid, Path, Round};
pub(crate) use triangle_pair::SeparatingAxes;
pub(crate) use vector::{Vector, ZERO, highest, perpendiculars, widen};
