//! Sets `cfg(microcontroller)`: a 32-bit target with no operating system. It has no SIMD, most likely
//! does `f64` in software, and is short of flash and stack. Results are the same either way.

fn main() {
    let is = |key, value| std::env::var(key).is_ok_and(|found| found == value);
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(microcontroller)");
    if is("CARGO_CFG_TARGET_OS", "none") && is("CARGO_CFG_TARGET_POINTER_WIDTH", "32") {
        println!("cargo::rustc-cfg=microcontroller");
    }
}
