//! Fast, watertight, deterministic collision queries.

pub mod baked;
pub mod broad;
pub mod contour;
pub mod load;
mod memory;
pub mod mesh;
#[cfg(feature = "rayon")]
mod parallel;
pub mod scene;
pub mod solid;
pub mod voxel;

pub use hitscan_core::*;
pub use mesh::Mesh;
#[cfg(feature = "rayon")]
pub use parallel::ParallelCollider;
pub use scene::{Model, Pose, Scene, Shape};
pub use solid::SolidSet;
pub use voxel::VoxelGrid;
