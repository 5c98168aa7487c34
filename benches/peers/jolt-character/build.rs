//! Compiles Jolt's character. Its namespace is renamed, so that one program can hold the other shim too.

#[path = "../shim.rs"]
mod shim;

fn main() {
    let jolt = shim::Peer {
        name: "jolt_character",
        bundle: Some("oxijolt-sys-"),
        root: "vendor/JoltPhysics",
        folders: ".",
        units: "",
        flags: "-std=c++17 -ffp-contract=fast -DJPH=JoltCharacter",
    };
    jolt.link();
}
