//! The peers' side of each benchmark, and the stopwatch.
//!
//! This library is compiled for the CPU that it runs on, and the binaries are not. So a peer is
//! driven from here, through functions that are neither generic nor inlined, and hitscan only from
//! the binaries.

pub mod compound;
pub mod embree;
pub mod libigl;
pub mod models;
pub mod parry_bodies;
pub mod parry_living;
pub mod parry_manifolds;
pub mod parry_pairs;
pub mod ploc;
pub mod rust_rays;
pub mod ships;
pub mod surface_nets;
pub mod sweeps;
pub mod table;
pub mod timing;
pub mod uniform_grid;
pub mod voxels;
