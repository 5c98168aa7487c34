//! Collision queries without std or a heap.

#![no_std]
#![deny(unsafe_code)]
#![allow(dead_code, unused_imports)]

#[cfg(feature = "std")]
extern crate std;

pub mod geometry;
mod morton;
mod query;

pub use geometry::{Aabb, Capsule, OrientedBox, Ray, Sphere};
pub use hitscan_kernels::{Isa, IsaError};
pub use morton::Axis;
pub use query::{Feature, Hit};
