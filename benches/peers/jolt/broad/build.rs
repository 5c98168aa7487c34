//! Compiles Jolt's broad phase, in a namespace of its own so that it links beside the mesh queries.

#[path = "../../shim.rs"]
mod shim;

fn main() {
    let jolt = shim::Peer {
        name: "jolt_broad",
        bundle: Some("oxijolt-sys-"),
        root: "vendor/JoltPhysics",
        folders: ".",
        units: "",
        flags: "-std=c++17 -ffp-contract=fast -DJPH=JPH_BROAD",
    };
    jolt.link();
}
