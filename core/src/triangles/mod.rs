//! Every query's tests of leaves that hold triangles, which meshes and height fields share.
//!
//! A result depends on a triangle's corners and id alone, so the same triangles give the same bits
//! however they are stored.

mod deferred;
mod leaf;
mod masks;
mod packet;
mod ray;
mod shape;
mod shape_walk;
mod solid_angle;
mod triangle;
mod unmirrored;
mod winding;

pub(crate) use leaf::{Holes, Leaves, Run, TriangleVisitor};
pub(crate) use masks::Masks;
pub(crate) use packet::{PacketTest, PacketTriangles};
pub(crate) use ray::RayTest;
pub(crate) use shape::ShapeTest;
pub(crate) use shape_walk::query_shape;
pub use triangle::Triangle;
pub(crate) use winding::{Edges, Surface, add_winding};
