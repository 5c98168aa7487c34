//! Four lanes in WebAssembly's SIMD, which the target guarantees. They are also the lanes of its backend.

use super::Axes;
use crate::real::{intrinsics, operators};
use crate::{Lanes, Mask, Real};
use core::arch::wasm32::*;
use core::ops::{Neg, Not};

/// Four lanes.
#[derive(Clone, Copy, Debug)]
pub struct F32x4(pub(crate) v128);

/// Four lanes, each all ones or all zeros.
#[derive(Clone, Copy, Debug)]
pub struct M32x4(pub(crate) v128);

operators!(F32x4: Add add f32x4_add, Sub sub f32x4_sub, Mul mul f32x4_mul, Div div f32x4_div);
operators!(M32x4: BitAnd bitand v128_and, BitOr bitor v128_or);

impl Axes for F32x4 {
    intrinsics! {
        fn of(vector: [f32; 3]) -> Self { Self(f32x4(vector[0], vector[1], vector[2], vector[2])) }
        fn from_array(lanes: [f32; 4]) -> Self { Self(core::mem::transmute::<[f32; 4], v128>(lanes)) }
        fn transposed(vectors: [Self; 3]) -> [Self; 3] {
            let [Self(a), Self(b), Self(c)] = vectors;
            let (xy, z) = (i32x4_shuffle::<0, 4, 1, 5>(a, b), i32x4_shuffle::<2, 6, 3, 7>(a, b));
            [
                Self(i32x4_shuffle::<0, 1, 4, 4>(xy, c)),
                Self(i32x4_shuffle::<2, 3, 5, 5>(xy, c)),
                Self(i32x4_shuffle::<0, 1, 6, 6>(z, c)),
            ]
        }
        fn greatest(self) -> Self {
            let pairs = self.larger(Self(i32x4_shuffle::<1, 0, 3, 2>(self.0, self.0)));
            pairs.larger(Self(i32x4_shuffle::<2, 3, 0, 1>(pairs.0, pairs.0)))
        }
        fn signed_as(self, other: Self) -> Self { Self(v128_or(self.0, v128_and(other.0, f32x4_splat(-0.0)))) }
        fn signs(self) -> u32 { i32x4_bitmask(self.0).into() }
        fn to_array(self) -> [f32; 4] { core::mem::transmute::<v128, [f32; 4]>(self.0) }
    }
}

impl Neg for F32x4 {
    type Output = Self;
    intrinsics! {
        fn neg(self) -> Self { Self(f32x4_neg(self.0)) }
    }
}

impl Not for M32x4 {
    type Output = Self;
    intrinsics! {
        fn not(self) -> Self { Self(v128_not(self.0)) }
    }
}

impl Mask for M32x4 {
    intrinsics! {
        fn bits(self) -> u32 { i32x4_bitmask(self.0).into() }
        fn any(self) -> bool { v128_any_true(self.0) }
    }
}

impl Real for F32x4 {
    type Mask = M32x4;
    intrinsics! {
        fn constant(self, value: f32) -> Self { Self(f32x4_splat(value)) }
        fn abs(self) -> Self { Self(f32x4_abs(self.0)) }
        fn square_root(self) -> Self { Self(f32x4_sqrt(self.0)) }
        fn less(self, other: Self) -> M32x4 { M32x4(f32x4_lt(self.0, other.0)) }
        fn less_equal(self, other: Self) -> M32x4 { M32x4(f32x4_le(self.0, other.0)) }
        fn equal(self, other: Self) -> M32x4 { M32x4(f32x4_eq(self.0, other.0)) }
        fn select(mask: M32x4, yes: Self, no: Self) -> Self { Self(v128_bitselect(yes.0, no.0, mask.0)) }
        // These two give their first operand for a tie or a NaN.
        fn smaller(self, other: Self) -> Self { Self(f32x4_pmin(other.0, self.0)) }
        fn larger(self, other: Self) -> Self { Self(f32x4_pmax(other.0, self.0)) }
    }
}

impl Lanes for F32x4 {
    const WIDTH: usize = 4;

    #[cfg_attr(optimized, inline(always))]
    fn store<const W: usize>(self, row: &mut [f32; W], first: usize) {
        row.as_chunks_mut().0[first / 4] = self.to_array();
    }

    intrinsics! {
        fn least(self) -> f32 {
            let two = self.smaller(Self(i32x4_shuffle::<2, 3, 0, 1>(self.0, self.0)));
            f32x4_extract_lane::<0>(two.smaller(Self(i32x4_shuffle::<1, 0, 3, 2>(two.0, two.0))).0)
        }
    }
}
