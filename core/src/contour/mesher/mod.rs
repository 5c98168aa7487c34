//! Dual contouring of one piece of a terrain, straight from the field at the piece's own level.
//!
//! Data runs one way: signs at the lattice's points, cycles in the cells, crossings on the edges,
//! a vertex for each cycle, and two triangles for each crossing.

mod body;
mod builder;
mod crossings;
mod cycles;
mod driver;
mod inner_faces;
mod neighbourhood;
mod qef;
mod roots;
mod sampler;
mod seam;
mod signs;
mod vertex;

pub use driver::Mesher;
pub use vertex::{PieceMesh, Vertex};
