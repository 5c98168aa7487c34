//! Collision queries without std or a heap: what does this ray or shape hit, and what touches what?
//!
//! Every structure is built in memory that the caller hands over, and queried through a borrowed view.
//! [`Collider`] has the queries, which are watertight and give the same bits on every CPU. Programs
//! with std want the `hitscan` crate, which re-exports this one and adds owning types and loaders.
//!
//! | Module | Holds |
//! |---|---|
//! | [`mesh`] | Triangle meshes, in a fast or a compact layout |
//! | [`scene`] | Models with moving parts, and scenes of instances |
//! | [`solid`] | Sets of spheres, capsules, boxes, hulls, polygons and planes |
//! | [`hull`] | Convex hulls |
//! | [`height`] | Height fields |
//! | [`voxel`] | Sparse voxel grids |
//! | [`contour`] | Meshes from distance fields, at any level of detail |
//! | [`broad`] | Touching pairs among moving volumes |
//! | [`convex`] | Contact manifolds, and one convex shape against another |
//! | [`body`] | One collider against another: touching, distance and time of impact |
//! | [`slide`] | The character controller |
//! | [`baked`] | Built structures as bytes, queried in place |
//!
//! Points and directions are `[f32; 3]`. Functions take anything that converts into one, as the vectors
//! of glam, nalgebra and mint do. Every shape is a closed set: touching counts.
//!
//! Plain-data types implement the traits of `bytemuck` 1, which is therefore part of the API.
//!
//! The `std` feature keeps every backend in the binary and chooses vectorised bulk loops at run time. It
//! also turns on `hull-solids`, which lets a set of solids hold hulls.

#![no_std]
#![deny(unsafe_code)]

#[cfg(feature = "std")]
extern crate std;

pub mod baked;
pub mod body;
pub mod broad;
mod collider;
mod contact;
pub mod contour;
pub mod convex;
mod geometry;
pub mod height;
pub mod hull;
mod memory;
pub mod mesh;
mod morton;
mod names;
mod placement;
pub mod scene;
mod search;
pub mod slide;
pub mod solid;
mod tree;
mod triangles;
pub mod voxel;
mod workers;

pub use collider::{BatchError, Collider, Query};
pub use geometry::{
    Aabb, Capsule, Feature, MAX_COORDINATE, Motion, OrientedBox, Plane, Ray, Sphere, Transform,
    Transform64,
};
pub use height::HeightFieldRef;
pub use hitscan_kernels::{Isa, IsaError};
pub use hull::{HullRef, OrientedHull};
pub use memory::Line;
pub use mesh::MeshRef;
pub use morton::Axis;
pub use search::{ConvexShape, Flow, Hit, Region, Sweep, Swept, View, Written};
pub use solid::Primitive;
pub use tree::{Counters, TreeError};
pub use workers::Workers;
