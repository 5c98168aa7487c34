//! Four lanes in SSE2, which the target guarantees. They are also the lanes of the SSE4.1 backend.

use super::Axes;
use crate::real::{intrinsics, operators};
use crate::{Lanes, Mask, Real};
use core::arch::x86_64::*;
use core::ops::{Neg, Not};

/// Four lanes.
#[derive(Clone, Copy, Debug)]
pub struct F32x4(pub(crate) __m128);

/// Four lanes, each all ones or all zeros.
#[derive(Clone, Copy, Debug)]
pub struct M32x4(pub(crate) __m128);

operators!(F32x4: Add add _mm_add_ps, Sub sub _mm_sub_ps, Mul mul _mm_mul_ps, Div div _mm_div_ps);
operators!(M32x4: BitAnd bitand _mm_and_ps, BitOr bitor _mm_or_ps);

#[allow(dead_code, reason = "only the SSE4.1 backend needs it")]
impl F32x4 {
    intrinsics! {
        pub(crate) fn to_bits(self) -> __m128i { _mm_castps_si128(self.0) }
    }
}

impl Axes for F32x4 {
    intrinsics! {
        fn of(vector: [f32; 3]) -> Self { Self(_mm_setr_ps(vector[0], vector[1], vector[2], vector[2])) }
        fn from_array(lanes: [f32; 4]) -> Self { Self(core::mem::transmute::<[f32; 4], __m128>(lanes)) }
        fn transposed(vectors: [Self; 3]) -> [Self; 3] {
            let [Self(a), Self(b), Self(c)] = vectors;
            let (xy, z) = (_mm_unpacklo_ps(a, b), _mm_unpackhi_ps(a, b));
            [
                Self(_mm_shuffle_ps::<0b00_00_01_00>(xy, c)),
                Self(_mm_shuffle_ps::<0b01_01_11_10>(xy, c)),
                Self(_mm_shuffle_ps::<0b10_10_01_00>(z, c)),
            ]
        }
        fn greatest(self) -> Self {
            let pairs = _mm_max_ps(self.0, _mm_shuffle_ps::<0b10_11_00_01>(self.0, self.0));
            Self(_mm_max_ps(pairs, _mm_shuffle_ps::<0b01_00_11_10>(pairs, pairs)))
        }
        fn signed_as(self, other: Self) -> Self { Self(_mm_or_ps(self.0, _mm_and_ps(other.0, _mm_set1_ps(-0.0)))) }
        fn signs(self) -> u32 { _mm_movemask_ps(self.0) as u32 }
        fn to_array(self) -> [f32; 4] { core::mem::transmute::<__m128, [f32; 4]>(self.0) }
    }
}

impl Neg for F32x4 {
    type Output = Self;
    intrinsics! {
        fn neg(self) -> Self { Self(_mm_xor_ps(self.0, _mm_set1_ps(-0.0))) }
    }
}

impl Not for M32x4 {
    type Output = Self;
    intrinsics! {
        fn not(self) -> Self { Self(_mm_xor_ps(self.0, _mm_castsi128_ps(_mm_set1_epi32(-1)))) }
    }
}

impl Mask for M32x4 {
    intrinsics! {
        fn bits(self) -> u32 { _mm_movemask_ps(self.0) as u32 }
    }
}

impl Real for F32x4 {
    type Mask = M32x4;
    intrinsics! {
        fn constant(self, value: f32) -> Self { Self(_mm_set1_ps(value)) }
        fn abs(self) -> Self { Self(_mm_andnot_ps(_mm_set1_ps(-0.0), self.0)) }
        fn square_root(self) -> Self { Self(_mm_sqrt_ps(self.0)) }
        fn less(self, other: Self) -> M32x4 { M32x4(_mm_cmplt_ps(self.0, other.0)) }
        fn less_equal(self, other: Self) -> M32x4 { M32x4(_mm_cmple_ps(self.0, other.0)) }
        fn equal(self, other: Self) -> M32x4 { M32x4(_mm_cmpeq_ps(self.0, other.0)) }
        fn select(mask: M32x4, yes: Self, no: Self) -> Self {
            // Where SSE4.1 is enabled, the compiler makes this one blend.
            Self(_mm_or_ps(_mm_and_ps(mask.0, yes.0), _mm_andnot_ps(mask.0, no.0)))
        }
        fn smaller(self, other: Self) -> Self { Self(_mm_min_ps(self.0, other.0)) }
        fn larger(self, other: Self) -> Self { Self(_mm_max_ps(self.0, other.0)) }
    }
}

impl Lanes for F32x4 {
    const WIDTH: usize = 4;

    #[cfg_attr(optimized, inline(always))]
    fn store<const W: usize>(self, row: &mut [f32; W], first: usize) {
        let four = &mut row[first..first + 4];
        // SAFETY: the slice is 16 bytes long.
        unsafe { _mm_storeu_ps(four.as_mut_ptr(), self.0) }
    }

    intrinsics! {
        fn least(self) -> f32 {
            let two = _mm_min_ps(self.0, _mm_movehl_ps(self.0, self.0));
            _mm_cvtss_f32(_mm_min_ss(two, _mm_shuffle_ps::<1>(two, two)))
        }
    }
}
