//! Square roots without std. IEEE 754 rounds them correctly, so hardware and software agree.

cfg_if::cfg_if! {
    if #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))] {
        use core::arch::x86_64::*;

        #[cfg_attr(optimized, inline(always))]
        pub(crate) fn single(x: f32) -> f32 {
            // SAFETY: the target has SSE2.
            unsafe { _mm_cvtss_f32(_mm_sqrt_ss(_mm_set_ss(x))) }
        }

        #[cfg_attr(optimized, inline(always))]
        pub(crate) fn double(x: f64) -> f64 {
            // SAFETY: the target has SSE2.
            unsafe { _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set_sd(x))) }
        }
    } else if #[cfg(all(target_arch = "aarch64", target_feature = "neon"))] {
        use core::arch::aarch64::*;

        #[cfg_attr(optimized, inline(always))]
        pub(crate) fn single(x: f32) -> f32 {
            // SAFETY: the target has NEON.
            unsafe { vget_lane_f32::<0>(vsqrt_f32(vdup_n_f32(x))) }
        }

        #[cfg_attr(optimized, inline(always))]
        pub(crate) fn double(x: f64) -> f64 {
            // SAFETY: the target has NEON.
            unsafe { vget_lane_f64::<0>(vsqrt_f64(vdup_n_f64(x))) }
        }
    } else if #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))] {
        // Stable Rust gives WebAssembly's scalar square root only to std.
        use core::arch::wasm32::*;

        #[cfg_attr(optimized, inline(always))]
        pub(crate) fn single(x: f32) -> f32 {
            f32x4_extract_lane::<0>(f32x4_sqrt(f32x4_splat(x)))
        }

        #[cfg_attr(optimized, inline(always))]
        pub(crate) fn double(x: f64) -> f64 {
            f64x2_extract_lane::<0>(f64x2_sqrt(f64x2_splat(x)))
        }
    } else if #[cfg(all(target_arch = "arm", target_abi = "eabihf"))] {
        #[cfg_attr(optimized, inline(always))]
        pub(crate) fn single(x: f32) -> f32 {
            // Rust refuses a floating-point operand on a unit that has only single precision, such
            // as a Cortex-M4F's, so the value goes through an ordinary register.
            let mut bits = x.to_bits();
            // SAFETY: the hard-float ABI needs a VFP unit, all of which have this instruction. It
            // touches only its operands and the sticky exception flags.
            unsafe {
                core::arch::asm!(
                    "vmov s0, {0}",
                    "vsqrt.f32 s0, s0",
                    "vmov {0}, s0",
                    inout(reg) bits,
                    out("s0") _,
                    options(pure, nomem, nostack),
                );
            }
            f32::from_bits(bits)
        }

        pub(crate) use libm::sqrt as double;
    } else {
        pub(crate) use libm::{sqrt as double, sqrtf as single};
    }
}
