//! Sets the `cfg`s that trade speed for size. Results are the same under all of them.
//!
//! - `microcontroller`: a 32-bit target with no operating system. It has no SIMD, most likely does
//!   `f64` in software, and is short of flash and stack.
//! - `optimized`: any opt-level but 0. Forced inlining puts code inside a backend's entry, and without
//!   an optimiser it only multiplies the code and the stack.
//! - `for_speed`: optimised, and not for a microcontroller.

fn main() {
    let is = |key, value| std::env::var(key).is_ok_and(|found| found == value);
    let is_small = is("CARGO_CFG_TARGET_OS", "none") && is("CARGO_CFG_TARGET_POINTER_WIDTH", "32");
    let is_optimized = !is("OPT_LEVEL", "0");
    println!("cargo::rerun-if-changed=build.rs");
    for (name, holds) in [
        ("microcontroller", is_small),
        ("optimized", is_optimized),
        ("for_speed", is_optimized && !is_small),
    ] {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if holds {
            println!("cargo::rustc-cfg={name}");
        }
    }
}
