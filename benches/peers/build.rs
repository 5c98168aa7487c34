//! Links the Embree in `EMBREE_DIR`, or else the one that `run` fetches.

use std::env;
use std::path::PathBuf;

fn main() {
    println!("cargo::rerun-if-env-changed=EMBREE_DIR");
    let cached = env::home_dir().unwrap_or_default().join(".cache/hitscan/embree");
    let lib = env::var_os("EMBREE_DIR").map_or(cached, PathBuf::from).join("lib");
    println!("cargo::rustc-link-search=native={}", lib.display());
    println!("cargo::rustc-link-arg=-Wl,-rpath,{}", lib.display());
}
