//! Compiles the geometry of PhysX, with the flags that `physx-sys` gives it.

#[path = "../shim.rs"]
mod shim;

const FOLDERS: &str = "../include foundation foundation/unix common/include common/src \
    geomutils/include geomutils/src geomutils/src/ccd geomutils/src/common geomutils/src/contact \
    geomutils/src/convex geomutils/src/cooking geomutils/src/distance geomutils/src/gjk \
    geomutils/src/hf geomutils/src/intersection geomutils/src/mesh geomutils/src/pcm \
    geomutils/src/sweep";

fn main() {
    let physx = shim::Peer {
        name: "physx",
        bundle: Some("physx-sys-"),
        root: "physx/physx/source",
        folders: FOLDERS,
        units: FOLDERS,
        flags: "-std=c++14 -w -fno-strict-aliasing -DPX_PHYSX_STATIC_LIB -DDISABLE_CUDA_PHYSX",
    };
    physx.link();
}
