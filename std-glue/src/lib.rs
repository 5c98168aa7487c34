//! Fast, watertight, deterministic collision queries.

pub mod load;
pub mod mesh;
#[cfg(feature = "rayon")]
mod parallel;

pub use hitscan_core::*;
pub use mesh::Mesh;
#[cfg(feature = "rayon")]
pub use parallel::ParallelCollider;
