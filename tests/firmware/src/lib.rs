//! What the Cortex-M programs know of their board: its flash, its stack and its console.

#![no_std]
#![cfg(target_arch = "arm")]

#[path = "../../qemu/marks.rs"]
mod marks;

use core::arch::asm;
use core::ptr::with_exposed_provenance_mut;
use cortex_m_rt::{ExceptionFrame, exception};
use semihosting::io::Write;
use semihosting::process::exit;

const RAM: usize = 0x2000_0000;
const PAINT: u32 = 0xC0DE_57AC;

/// Whether `bytes` lie in flash.
pub fn is_in_flash(bytes: &[u8]) -> bool {
    bytes.as_ptr_range().end.addr() <= RAM
}

/// Runs `work`, has QEMU count its instructions, and reports its name and the bytes of stack that it
/// used. It paints `room` bytes below its own frame, and afterwards finds the lowest word that has changed.
///
/// # Panics
/// If the work came near the end of the paint, since it may then have stepped over it.
#[inline(never)]
pub fn measure(name: &str, room: usize, work: &mut dyn FnMut()) {
    let top: usize;
    // SAFETY: this only reads the stack pointer.
    unsafe { asm!("mov {}, sp", out(reg) top, options(nomem, nostack, preserves_flags)) };
    assert!(top - room >= cortex_m_rt::heap_start().addr());
    // Both loops are plain, since any call would have its frame in the paint.
    let mut at = top;
    while at > top - room {
        at -= 4;
        // SAFETY: the word is between the statics and the stack pointer, and no interrupt is on.
        unsafe { with_exposed_provenance_mut::<u32>(at).write_volatile(PAINT) };
    }
    marks::start_count();
    core::hint::black_box(work)();
    marks::stop_count();
    // SAFETY: as above.
    while at < top && unsafe { with_exposed_provenance_mut::<u32>(at).read_volatile() } == PAINT {
        at += 4;
    }
    assert!(top - at <= room / 2);
    report(name, top - at);
}

/// Ends the program with a reason.
pub fn fail(why: &str) -> ! {
    [why.as_bytes(), b"\n"].into_iter().for_each(print);
    exit(1)
}

/// Writes to the host's standard output.
fn print(text: &[u8]) {
    if semihosting::io::stdout().and_then(|mut out| out.write_all(text)).is_err() {
        exit(2);
    }
}

/// Writes a line of a name and a number, without the kilobytes of `core::fmt`.
fn report(name: &str, mut value: usize) {
    let (mut digits, mut start) = ([b'\n'; 11], 10);
    while value > 0 || start == 10 {
        start -= 1;
        (digits[start], value) = (b'0' + (value % 10) as u8, value / 10);
    }
    [name.as_bytes(), b"\t", &digits[start..]].into_iter().for_each(print);
}

#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    report("hard fault at", frame.pc() as usize);
    exit(3)
}
