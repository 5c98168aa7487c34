//! Runs the library in the default floating-point mode, and the host's callbacks in the host's.
//!
//! Queries divide by zero and make NaNs in lanes that they then discard, so an unmasked trap would
//! fire on valid input. Flush-to-zero or another rounding mode would change the bits of results.

use std::cell::Cell;
use std::hint::black_box;

#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    /// MXCSR with every trap masked, rounding to nearest, and subnormals kept.
    pub(super) const DEFAULT: usize = 0x1F80;
    /// The bits that record which exceptions have occurred.
    pub(super) const FLAGS: usize = 0x3F;

    pub(super) fn read() -> usize {
        let mut value = 0u32;
        // SAFETY: it writes four bytes to `value`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut value, options(nostack, preserves_flags)) };
        value as usize
    }

    /// # Safety
    /// `value` is the default, or came from [`read`] and no arithmetic of ours runs under it.
    pub(super) unsafe fn write(value: usize) {
        // SAFETY: such a value sets no reserved bit.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &(value as u32), options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    /// FPCR with no trap enabled, rounding to nearest, and subnormals kept.
    pub(super) const DEFAULT: usize = 0;
    /// They are in another register.
    pub(super) const FLAGS: usize = 0;

    pub(super) fn read() -> usize {
        let value;
        // SAFETY: any program may read this register.
        unsafe { asm!("mrs {}, fpcr", out(reg) value, options(nostack, preserves_flags)) };
        value
    }

    /// # Safety
    /// `value` is the default, or came from [`read`] and no arithmetic of ours runs under it.
    pub(super) unsafe fn write(value: usize) {
        // SAFETY: such a value sets no reserved bit.
        unsafe { asm!("msr fpcr, {}", in(reg) value, options(nostack)) };
    }
}

/// On other processors the host must keep to the default mode.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub(super) const DEFAULT: usize = 0;
    pub(super) const FLAGS: usize = 0;

    pub(super) fn read() -> usize {
        DEFAULT
    }

    pub(super) unsafe fn write(_: usize) {}
}

thread_local! {
    /// The host's mode while it is replaced. It is empty whenever the host's code runs, so calls nest.
    static HOST_MODE: Cell<Option<usize>> = const { Cell::new(None) };
}

// These two are out of line so that each looks up its thread anew: a callback may switch fibers.
#[inline(never)]
fn switch_to_default() {
    let mode = register::read();
    if mode & !register::FLAGS != register::DEFAULT {
        HOST_MODE.set(Some(mode));
        // SAFETY: it is the default.
        unsafe { register::write(register::DEFAULT) };
    }
}

#[inline(never)]
fn switch_to_host() {
    if let Some(mode) = HOST_MODE.take() {
        // SAFETY: it came from `read`, and what follows is a return or a call to the host.
        unsafe { register::write(mode) };
    }
}

/// Calls `body` so that the compiler can move none of its arithmetic across a switch of mode.
#[inline(never)]
fn call_opaquely<T>(body: impl FnOnce() -> T) -> T {
    black_box(black_box(body)())
}

/// Runs the body of a function of the API, which must not unwind.
#[inline]
pub(crate) fn in_default_mode<T>(body: impl FnOnce() -> T) -> T {
    switch_to_default();
    let result = call_opaquely(body);
    switch_to_host();
    result
}

/// Runs a callback, from within [`in_default_mode`]. A change that it makes to the mode is kept.
#[inline]
pub(crate) fn in_host_mode<T>(callback: impl FnOnce() -> T) -> T {
    let callback = black_box(callback);
    switch_to_host();
    let result = call_opaquely(callback);
    switch_to_default();
    black_box(result)
}
