//! Links the Embree in `EMBREE_DIR`, or else the one that `run` fetches, and the FCL that it fetches.

use std::env;
use std::path::PathBuf;

fn main() {
    println!("cargo::rerun-if-env-changed=EMBREE_DIR");
    let cache = env::home_dir().unwrap_or_default().join(".cache/hitscan");
    let embree = env::var_os("EMBREE_DIR").map_or(cache.join("embree"), PathBuf::from);
    for lib in [embree, cache.join("fcl-0.7")].map(|prefix| prefix.join("lib")) {
        println!("cargo::rustc-link-search=native={}", lib.display());
        println!("cargo::rustc-link-arg=-Wl,-rpath,{}", lib.display());
    }
}
