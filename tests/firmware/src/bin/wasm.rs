//! The scenarios as a WebAssembly module, for `run-wasm.mjs`.

#![no_std]
#![no_main]

#[allow(dead_code, reason = "some of it serves only the desktop")]
#[path = "../../../src/portable/mod.rs"]
mod portable;

use hitscan_core::{Isa, Line};
use portable::scenarios;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn report(
        name: *const u8,
        length: usize,
        isa: *const u8,
        isa_length: usize,
        digest: u64,
        expected: u64,
    );
    safe fn panicked(file: *const u8, length: usize, line: u32) -> !;
}

/// Reports each scenario on each backend.
///
/// # Safety
/// No other call of it is under way.
#[unsafe(no_mangle)]
unsafe extern "C" fn run() {
    static mut MEMORY: [Line; scenarios::MEMORY] = [Line::ZERO; scenarios::MEMORY];
    let backends = if cfg!(target_feature = "simd128") { "scalar simd128" } else { "scalar" };
    assert!(Isa::available().map(Ok).eq(backends.split(' ').map(str::parse)));
    assert!(Isa::available().last() == Some(Isa::detect()));

    let memory = &raw mut MEMORY;
    for &scenarios::Scenario { name, run, digest } in scenarios::ALL {
        for isa in Isa::available() {
            // SAFETY: only this function can name the static, and the caller vouches that it runs alone.
            let found = run(isa, unsafe { &mut *memory });
            report(
                name.as_ptr(),
                name.len(),
                isa.name().as_ptr(),
                isa.name().len(),
                found.0,
                digest,
            );
        }
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    let (file, line) = info.location().map_or(("", 0), |at| (at.file(), at.line()));
    panicked(file.as_ptr(), file.len(), line)
}
