//! Asks an x86-64 CPU which backend it can run, without std.

use crate::Kind;
use core::arch::x86_64::{__cpuid, __cpuid_count, _xgetbv};
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// The best kind's place in `Kind::ALL`. Threads that race to fill it in store the same value.
static BEST: AtomicU8 = AtomicU8::new(u8::MAX);

#[inline]
pub(crate) fn best() -> Kind {
    match BEST.load(Relaxed) {
        2 => Kind::Avx2,
        1 => Kind::Sse41,
        0 => Kind::Scalar,
        _ => detect_and_remember(),
    }
}

#[cold]
fn detect_and_remember() -> Kind {
    let kind = detect();
    BEST.store(kind as u8, Relaxed);
    kind
}

fn detect() -> Kind {
    // Leaf 1, ECX. The compiler takes each level to include the ones below it.
    const SSE3_SSSE3_SSE41: u32 = 1 | 1 << 9 | 1 << 19;
    const FMA_SSE42_POPCNT_OSXSAVE_AVX: u32 = 1 << 12 | 1 << 20 | 1 << 23 | 1 << 27 | 1 << 28;
    // Leaf 7, EBX.
    const BMI1_AVX2_BMI2: u32 = 1 << 3 | 1 << 5 | 1 << 8;
    // XCR0: the operating system saves these registers when it switches threads.
    const XMM_YMM: u32 = 0b110;

    let has = |register: u32, bits: u32| register & bits == bits;
    let basic = __cpuid(1).ecx;
    if !has(basic, SSE3_SSSE3_SSE41) {
        return Kind::Scalar;
    }
    let avx2 = has(basic, FMA_SSE42_POPCNT_OSXSAVE_AVX)
        && __cpuid(0).eax >= 7
        && has(__cpuid_count(7, 0).ebx, BMI1_AVX2_BMI2)
        // SAFETY: OSXSAVE, checked above, says that XGETBV exists and is enabled.
        && has(unsafe { _xgetbv(0) } as u32, XMM_YMM);
    if avx2 { Kind::Avx2 } else { Kind::Sse41 }
}
