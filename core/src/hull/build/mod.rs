//! The outer points become an exact surface of triangles, those become faces, and those a hull in
//! scratch. One with too many corners is then built again, from fewer points that enclose it.

mod assemble;
mod bounds;
mod builder;
mod cull;
mod mass;
mod merge;
mod quickhull;
mod simplify;
mod span;
mod surface;

pub use builder::Builder;
