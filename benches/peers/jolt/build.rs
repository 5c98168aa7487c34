//! Compiles Jolt, which derives its JPH_USE_* family from the features that -march=native turns on.

#[path = "../shim.rs"]
mod shim;

fn main() {
    let jolt = shim::Peer {
        name: "jolt",
        bundle: Some("oxijolt-sys-"),
        root: "vendor/JoltPhysics",
        folders: ".",
        units: "",
        flags: "-std=c++17 -ffp-contract=fast",
    };
    jolt.link();
}
