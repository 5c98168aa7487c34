//! Rays and spheres at a baked mesh, on the backend that `HITSCAN_EXPECTED_ISA` names.

#[allow(dead_code, unused_imports, reason = "only one scenario is wanted")]
#[path = "../../../src/portable/mod.rs"]
mod portable;

use hitscan_core::mesh::Compact;
use hitscan_core::{Isa, MeshRef};
use portable::scenarios::compact::{CASTS, GROUND, digest_casts};

fn main() {
    assert_eq!(std::env::var("HITSCAN_EXPECTED_ISA").as_deref(), Ok(Isa::detect().name()));
    let mesh = MeshRef::<Compact>::from_bytes(GROUND).expect("the fixture is sound");
    assert_eq!(digest_casts(&mesh, |_, query| query()).0, CASTS);
}
