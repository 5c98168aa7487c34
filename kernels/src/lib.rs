//! The SIMD kernels of hitscan, and the layouts that they read.
//!
//! This crate is internal: it promises nothing from one version to the next. Use `hitscan`, or
//! `hitscan-core` without std.
//!
//! A query is a [`Job`]. It branches once on an [`Isa`] into a function compiled for that
//! instruction set, and everything generic over [`Backend`] must be forced inline so that it
//! lands there: left outside, each of its intrinsics becomes a call. That is only a matter of speed,
//! so at opt-level 0 nothing is forced.

#![no_std]

mod axes;
mod backend;
mod block;
mod convex;
mod cuboid;
mod dda;
mod exact;
mod height;
mod isa;
mod node;
mod packet;
mod pool;
mod real;
mod round;
mod shear;
mod slab;
mod sqrt;
mod stack;
mod vec3;

pub use axes::{Axes, Xyz};
pub use backend::{Backend, Entered, Job};
pub use block::Block;
pub use convex::{ConvexKernel, HullKernel, Planes, Slab, box_axes, triangle_axes};
pub use cuboid::CuboidKernel;
pub use dda::Dda;
pub use exact::{Corners, TriangleHit};
pub use height::{Window, leaf_ranges};
pub use isa::{Isa, IsaError};
pub use node::{Child, Node};
pub use packet::{
    Frustum, GROUP, Heading, PACKET_RAYS, PacketEntered, PacketHits, PacketRays, PacketShear,
    PacketSlabs,
};
pub use pool::{Pool, Triple};
pub use real::{Lanes, Mask, Real};
pub use round::{Ahead, Around, Candidates, Gauge, NearKernel, SweepKernel};
pub use shear::Shear;
pub use slab::{PADDING, Slabs, has_direction, is_in_range, padding};
pub use stack::{STACK_ENTRIES, Stack};
pub use vec3::Vec3;

// Without `std`, target features that guarantee a backend fix it, and the others are not compiled.
cfg_if::cfg_if! {
    if #[cfg(all(target_arch = "x86_64", target_feature = "avx2", not(feature = "std")))] {
        mod avx2;
        isa::backends!(only avx2::Avx2);
    } else if #[cfg(all(target_arch = "x86_64", target_feature = "sse4.1", not(feature = "std")))] {
        mod four;
        mod sse41;
        isa::backends!(only sse41::Sse41);
    } else if #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))] {
        mod avx2;
        mod cpuid;
        mod scalar;
        mod four;
        mod sse41;
        isa::backends!(cpuid::best() => scalar::Scalar, sse41::Sse41, avx2::Avx2);
    } else if #[cfg(all(target_arch = "aarch64", target_feature = "neon", not(feature = "std")))] {
        mod four;
        mod neon;
        isa::backends!(only neon::Neon);
    } else if #[cfg(all(target_arch = "aarch64", target_feature = "neon"))] {
        mod four;
        mod neon;
        mod scalar;
        isa::backends!(Kind::Neon => scalar::Scalar, neon::Neon);
    } else if #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))] {
        // The scalar backend stays even without `std`, since programs for this target may ask for it.
        mod four;
        mod scalar;
        mod simd128;
        isa::backends!(Kind::Simd128 => scalar::Scalar, simd128::Simd128);
    } else {
        mod scalar;
        isa::backends!(only scalar::Scalar);
    }
}
