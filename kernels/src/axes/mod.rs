//! A vector's three axes side by side, for preparing a ray and for building trees.
//!
//! A ray meets only about five nodes, so preparing it one axis at a time would be a fifth of its cost.
//! Only what the target guarantees is used, so no backend is needed.

use crate::Real;

/// Lanes that hold x, y and z. There may be a fourth.
pub trait Axes: Real {
    /// A fourth lane repeats z.
    fn of(vector: [f32; 3]) -> Self;
    /// One load. A fourth lane keeps the fourth number, which [`Self::greatest`] would then see.
    fn from_array(lanes: [f32; 4]) -> Self;
    /// The x of all three, then their y, then their z.
    fn transposed(vectors: [Self; 3]) -> [Self; 3];
    /// The greatest axis, in every lane.
    fn greatest(self) -> Self;
    /// `self`, which has no sign, with the signs of `other`.
    fn signed_as(self, other: Self) -> Self;
    /// Bit i is the sign of lane i.
    fn signs(self) -> u32;
    /// The three axes, and a fourth number that repeats z or is the fourth lane.
    fn to_array(self) -> [f32; 4];
}

cfg_if::cfg_if! {
    if #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))] {
        mod sse2;
        #[allow(unused_imports, reason = "a build fixed to AVX2 has no use for the masks")]
        pub(crate) use sse2::{F32x4, M32x4};
        /// The target's [`Axes`].
        pub type Xyz = F32x4;
    } else if #[cfg(all(target_arch = "aarch64", target_feature = "neon"))] {
        mod neon;
        pub(crate) use neon::{F32x4, M32x4, words};
        /// The target's [`Axes`].
        pub type Xyz = F32x4;
    } else if #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))] {
        mod simd128;
        pub(crate) use simd128::{F32x4, M32x4};
        /// The target's [`Axes`].
        pub type Xyz = F32x4;
    } else {
        mod portable;
        pub use portable::Xyz;
    }
}
