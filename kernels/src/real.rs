//! Arithmetic that gives the same bits in a scalar and in each lane of any backend.
//!
//! There is no fused multiply and no reciprocal estimate, and every choice is made by a comparison,
//! since the `min` and `max` of x86, NEON and Rust disagree about NaN and −0.

use crate::sqrt;
use core::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// The outcome of a comparison in each lane.
pub trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    /// Bit i is lane i.
    fn bits(self) -> u32;

    /// Whether any lane is set.
    #[cfg_attr(optimized, inline(always))]
    fn any(self) -> bool {
        self.bits() != 0
    }
}

/// An `f32`, an `f64`, or several `f32` side by side.
pub trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// What comparisons give. All are false where an operand is NaN.
    type Mask: Mask;

    /// `value` in every lane. `self` only proves that the CPU has such lanes.
    fn constant(self, value: f32) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// The correctly rounded square root.
    fn square_root(self) -> Self;
    /// `self < other`.
    fn less(self, other: Self) -> Self::Mask;
    /// `self <= other`.
    fn less_equal(self, other: Self) -> Self::Mask;
    /// `self == other`.
    fn equal(self, other: Self) -> Self::Mask;
    /// `yes` where `mask` is set, else `no`.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;

    /// `self` where it is less than `other`, else `other`, which a NaN on either side also gives.
    #[cfg_attr(optimized, inline(always))]
    fn smaller(self, other: Self) -> Self {
        Self::select(self.less(other), self, other)
    }

    /// `self` where it is greater than `other`, else `other`, which a NaN on either side also gives.
    #[cfg_attr(optimized, inline(always))]
    fn larger(self, other: Self) -> Self {
        Self::select(other.less(self), self, other)
    }
}

/// A backend's `f32` lanes.
pub trait Lanes: Real {
    /// How many there are: 1, 4 or 8.
    const WIDTH: usize;

    /// Writes the lanes to `row[first..]`, or as many as fit in a row narrower than they are.
    fn store<const W: usize>(self, row: &mut [f32; W], first: usize);

    /// The least of the lanes, none of which is NaN. Either zero may stand for the other.
    fn least(self) -> f32;

    /// `self * factor + addend`, fused where that is faster. Its bits vary with the backend, so it
    /// is only for tests that discard with a margin, never for a result.
    #[cfg_attr(optimized, inline(always))]
    fn loose_mul_add(self, factor: Self, addend: Self) -> Self {
        self * factor + addend
    }
}

impl Mask for bool {
    #[cfg_attr(optimized, inline(always))]
    fn bits(self) -> u32 {
        u32::from(self)
    }
}

macro_rules! scalar {
    ($type:ty, $sqrt:path) => {
        impl Real for $type {
            type Mask = bool;

            #[cfg_attr(optimized, inline(always))]
            fn constant(self, value: f32) -> Self {
                value.into()
            }
            #[cfg_attr(optimized, inline(always))]
            fn abs(self) -> Self {
                <$type>::abs(self)
            }
            #[cfg_attr(optimized, inline(always))]
            fn square_root(self) -> Self {
                $sqrt(self)
            }
            #[cfg_attr(optimized, inline(always))]
            fn less(self, other: Self) -> bool {
                self < other
            }
            #[cfg_attr(optimized, inline(always))]
            fn less_equal(self, other: Self) -> bool {
                self <= other
            }
            #[cfg_attr(optimized, inline(always))]
            fn equal(self, other: Self) -> bool {
                self == other
            }
            #[cfg_attr(optimized, inline(always))]
            fn select(mask: bool, yes: Self, no: Self) -> Self {
                if mask { yes } else { no }
            }
        }
    };
}
scalar!(f32, sqrt::single);
scalar!(f64, sqrt::double);

impl Lanes for f32 {
    const WIDTH: usize = 1;

    #[cfg_attr(optimized, inline(always))]
    fn store<const W: usize>(self, row: &mut [f32; W], first: usize) {
        row[first] = self;
    }

    #[cfg_attr(optimized, inline(always))]
    fn least(self) -> f32 {
        self
    }
}

/// Defines methods whose bodies are intrinsics on registers alone.
///
/// Use it only for instructions that the target guarantees, or on a type that cannot be made without
/// its backend's token: holding a value is then the proof that the CPU has them.
#[allow(unused_macros, reason = "a scalar-only build has no intrinsics")]
macro_rules! intrinsics {
    ($($visibility:vis fn $name:ident($($parameters:tt)*) -> $output:ty $body:block)+) => {$(
        #[cfg_attr(optimized, inline(always))]
        #[cfg_attr(target_arch = "wasm32", allow(unused_unsafe, reason = "its intrinsics are safe"))]
        $visibility fn $name($($parameters)*) -> $output {
            // SAFETY: the target or an operand proves the instructions. No memory is touched.
            unsafe { $body }
        }
    )+};
}

/// Implements binary operators on a register's wrapper, under the same rule as `intrinsics`.
#[allow(unused_macros, reason = "a scalar-only build has no intrinsics")]
macro_rules! operators {
    ($type:ident: $($operator:ident $method:ident $intrinsic:ident),+) => {$(
        impl core::ops::$operator for $type {
            type Output = Self;
            $crate::real::intrinsics! {
                fn $method(self, other: Self) -> Self { Self($intrinsic(self.0, other.0)) }
            }
        }
    )+};
}
#[allow(unused_imports, reason = "a scalar-only build has no intrinsics")]
pub(crate) use {intrinsics, operators};
