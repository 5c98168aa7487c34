//! What the tests and benchmarks share: seeded numbers, generated meshes and the `f64` oracle.

pub mod allocations;
pub mod awkward;
pub mod clouds;
pub mod data;
pub mod files;
pub mod fleet;
pub mod heap;
pub mod hills;
#[cfg(doctest)]
mod manual;
pub mod oracle;
pub mod particles;
pub mod polytope;
mod portable;
pub mod shapes;
pub mod vox;
pub mod wander;
pub mod workloads;

pub use portable::{Digest, Rng, scenarios};

/// A triangle's corners.
pub type Triangle = [[f32; 3]; 3];

/// A vector of the oracle.
pub type V = glam::DVec3;

/// A point in the oracle's precision.
pub fn wide(point: [f32; 3]) -> V {
    glam::Vec3::from(point).as_dvec3()
}

/// A point rounded to the library's precision.
pub fn narrow(point: V) -> [f32; 3] {
    point.as_vec3().to_array()
}
