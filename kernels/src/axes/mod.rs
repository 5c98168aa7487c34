//! A vector's three axes side by side, for preparing a ray.
//!
//! A ray meets only about five nodes, so preparing it one axis at a time would be a fifth of its cost.
//! Only what the target guarantees is used, so no backend is needed.

use crate::Real;

/// Lanes that hold x, y and z. A fourth lane, if there is one, repeats z.
pub(crate) trait Axes: Real {
    fn of(vector: [f32; 3]) -> Self;
    /// The greatest axis, in every lane.
    fn greatest(self) -> Self;
    /// `self`, which has no sign, with the signs of `other`.
    fn signed_as(self, other: Self) -> Self;
    /// Bit i is the sign of lane i.
    fn signs(self) -> u32;
    fn to_array(self) -> [f32; 4];
}

cfg_if::cfg_if! {
    if #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))] {
        mod sse2;
        #[allow(unused_imports, reason = "a build fixed to AVX2 has no use for the masks")]
        pub(crate) use sse2::{F32x4, M32x4};
        pub(crate) type Xyz = F32x4;
    } else if #[cfg(all(target_arch = "aarch64", target_feature = "neon"))] {
        mod neon;
        pub(crate) use neon::{F32x4, M32x4, words};
        pub(crate) type Xyz = F32x4;
    } else {
        mod portable;
        pub(crate) use portable::Xyz;
    }
}
