//! Fast, watertight, deterministic collision queries: what does this ray or shape hit, and what touches
//! what?
//!
//! ```
//! use hitscan::{Collider, Mesh, Ray};
//!
//! let floor = Mesh::from_soup(&[[[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]]])?;
//! let down = Ray::new([1.0, 1.0, 5.0], [0.0, 0.0, -1.0]);
//! assert_eq!(floor.cast_ray(down).map(|hit| hit.t), Some(5.0));
//! assert_eq!(floor.cast_sphere(down, 0.5).map(|hit| hit.t), Some(4.5));
//! # Ok::<(), hitscan::mesh::BuildError>(())
//! ```
//!
//! [`Collider`] has the queries. [`Mesh`], [`Pose`], [`Scene`], [`SolidSet`], [`VoxelGrid`],
//! [`HeightField`] and [`contour::Terrain`] all answer to them, and [`Shape::open`] makes the right one
//! of any file.
//! [`broad`] finds the touching pairs among moving volumes.
//!
//! This crate allocates, loads and schedules. All else is `hitscan-core`, which it re-exports and which
//! needs neither std nor a heap. Each file format and `rayon` is a feature.
//!
//! Queries are compiled in `hitscan-core`, at its opt-level. To have them fast in a dev build, add this
//! to your `Cargo.toml`:
//!
//! ```toml
//! [profile.dev.package]
//! hitscan.opt-level = 3
//! hitscan-core.opt-level = 3
//! hitscan-kernels.opt-level = 3
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]

pub mod baked;
pub mod broad;
pub mod contour;
pub mod height;
pub mod hull;
pub mod load;
mod memory;
pub mod mesh;
#[cfg(feature = "rayon")]
mod parallel;
pub mod scene;
pub mod solid;
pub mod voxel;

pub use height::HeightField;
pub use hitscan_core::*;
pub use hull::ConvexHull;
pub use mesh::Mesh;
#[cfg(feature = "rayon")]
pub use parallel::{ParallelCollider, Threads};
pub use scene::{Model, Pose, Scene, Shape};
pub use solid::SolidSet;
pub use voxel::VoxelGrid;
