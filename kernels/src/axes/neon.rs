//! Four lanes in NEON, which the target guarantees. They are also the lanes of the NEON backend.

use super::Axes;
use crate::real::{intrinsics, operators};
use crate::{Lanes, Mask, Real};
use core::arch::aarch64::*;
use core::ops::{Neg, Not};

/// Four lanes.
#[derive(Clone, Copy, Debug)]
pub struct F32x4(pub(crate) float32x4_t);

/// Four lanes, each all ones or all zeros.
#[derive(Clone, Copy, Debug)]
pub struct M32x4(pub(crate) uint32x4_t);

operators!(F32x4: Add add vaddq_f32, Sub sub vsubq_f32, Mul mul vmulq_f32, Div div vdivq_f32);
operators!(M32x4: BitAnd bitand vandq_u32, BitOr bitor vorrq_u32);

/// Four words in a register.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn words(words: [u32; 4]) -> uint32x4_t {
    // SAFETY: the target has NEON, and the array is 16 bytes long.
    unsafe { vld1q_u32(words.as_ptr()) }
}

impl Axes for F32x4 {
    intrinsics! {
        fn of(vector: [f32; 3]) -> Self {
            Self(core::mem::transmute::<[f32; 4], float32x4_t>([vector[0], vector[1], vector[2], vector[2]]))
        }
        fn from_array(lanes: [f32; 4]) -> Self { Self(core::mem::transmute::<[f32; 4], float32x4_t>(lanes)) }
        fn transposed(vectors: [Self; 3]) -> [Self; 3] {
            let [Self(a), Self(b), Self(c)] = vectors;
            let (xy_of_ac, xy_of_bc) = (vzip1q_f32(a, c), vzip1q_f32(b, c));
            let z = vzip1q_f32(vzip2q_f32(a, c), vzip2q_f32(b, c));
            [Self(vzip1q_f32(xy_of_ac, xy_of_bc)), Self(vzip2q_f32(xy_of_ac, xy_of_bc)), Self(z)]
        }
        fn greatest(self) -> Self { Self(vdupq_n_f32(vmaxvq_f32(self.0))) }
        fn signed_as(self, other: Self) -> Self { Self(vbslq_f32(vdupq_n_u32(1 << 31), other.0, self.0)) }
        fn signs(self) -> u32 { M32x4(vcltzq_s32(vreinterpretq_s32_f32(self.0))).bits() }
        fn to_array(self) -> [f32; 4] { core::mem::transmute::<float32x4_t, [f32; 4]>(self.0) }
    }
}

impl Neg for F32x4 {
    type Output = Self;
    intrinsics! {
        fn neg(self) -> Self { Self(vnegq_f32(self.0)) }
    }
}

impl Not for M32x4 {
    type Output = Self;
    intrinsics! {
        fn not(self) -> Self { Self(vmvnq_u32(self.0)) }
    }
}

impl Mask for M32x4 {
    intrinsics! {
        fn bits(self) -> u32 { vaddvq_u32(vandq_u32(self.0, words([1, 2, 4, 8]))) }
        fn any(self) -> bool { vmaxvq_u32(self.0) != 0 }
    }
}

impl Real for F32x4 {
    type Mask = M32x4;
    intrinsics! {
        fn constant(self, value: f32) -> Self { Self(vdupq_n_f32(value)) }
        fn abs(self) -> Self { Self(vabsq_f32(self.0)) }
        fn square_root(self) -> Self { Self(vsqrtq_f32(self.0)) }
        fn less(self, other: Self) -> M32x4 { M32x4(vcltq_f32(self.0, other.0)) }
        fn less_equal(self, other: Self) -> M32x4 { M32x4(vcleq_f32(self.0, other.0)) }
        fn equal(self, other: Self) -> M32x4 { M32x4(vceqq_f32(self.0, other.0)) }
        fn select(mask: M32x4, yes: Self, no: Self) -> Self { Self(vbslq_f32(mask.0, yes.0, no.0)) }
    }
}

impl Lanes for F32x4 {
    const WIDTH: usize = 4;

    #[cfg_attr(optimized, inline(always))]
    fn store<const W: usize>(self, row: &mut [f32; W], first: usize) {
        let four = &mut row[first..first + 4];
        // SAFETY: the slice is 16 bytes long.
        unsafe { vst1q_f32(four.as_mut_ptr(), self.0) }
    }

    intrinsics! {
        fn loose_mul_add(self, factor: Self, addend: Self) -> Self { Self(vfmaq_f32(addend.0, self.0, factor.0)) }
        fn least(self) -> f32 { vminvq_f32(self.0) }
    }
}
