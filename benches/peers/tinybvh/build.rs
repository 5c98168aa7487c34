//! Compiles tinybvh, which is one header.

#[path = "../shim.rs"]
mod shim;

fn main() {
    let tinybvh = shim::Peer {
        name: "tinybvh",
        bundle: Some("tinybvh-rs-"),
        root: "ffi/tinybvh",
        folders: ".",
        units: "",
        flags: "-std=c++20 -w -ffp-contract=fast",
    };
    tinybvh.link();
}
