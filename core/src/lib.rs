//! Collision queries without std or a heap.

#![no_std]
#![deny(unsafe_code)]
#![allow(dead_code, unused_imports)]

#[cfg(feature = "std")]
extern crate std;

pub mod baked;
pub mod broad;
mod contact;
pub mod contour;
pub mod geometry;
mod memory;
pub mod mesh;
mod morton;
mod query;
pub mod scene;
mod sensor;
pub mod slide;
pub mod solid;
mod tree;
pub mod voxel;

pub use geometry::{Aabb, Capsule, OrientedBox, Ray, Sphere};
pub use hitscan_kernels::{Isa, IsaError};
pub use memory::Line;
pub use mesh::MeshRef;
pub use morton::Axis;
pub use query::{
    BatchError, Collider, Counters, Crossings, Feature, Flow, Hit, Query, Sweep, Swept, View,
    Volume,
};
pub use scene::Transform;
pub use tree::TreeError;
