//! Gives the shared library the name by which programs look for it. It has no version, since the ABI
//! only ever grows.

fn main() {
    let target = |key| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("VENDOR") == "apple" {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libhitscan_c.dylib");
    } else if target("FAMILY") == "unix" {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libhitscan_c.so");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
