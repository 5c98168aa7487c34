//! Compiles FCL's templates, and links the little of it that is not in its headers.

#[path = "../shim.rs"]
mod shim;

fn main() {
    let fcl = shim::Peer {
        name: "fcl",
        bundle: None,
        root: "fcl-0.7",
        folders: "include include/eigen3",
        units: "",
        flags: "-std=c++17 -w -frtti -fexceptions -ffp-contract=fast",
    };
    fcl.link();
    println!("cargo::rustc-link-lib=fcl");
}
