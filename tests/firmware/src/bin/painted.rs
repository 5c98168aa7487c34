//! The queries of `spheres`, by the hundred, each of them measured.

#![no_std]
#![no_main]

#[allow(dead_code, unused_imports, reason = "only one scenario is wanted")]
#[path = "../../../src/portable/mod.rs"]
mod portable;

use firmware::{fail, is_in_flash, measure};
use hitscan_core::MeshRef;
use hitscan_core::mesh::Compact;
use portable::scenarios::compact::{CASTS, GROUND, digest_casts};
use semihosting::process::exit;

const ROOM: usize = 8192;

#[cortex_m_rt::entry]
fn main() -> ! {
    assert!(is_in_flash(GROUND));
    let mut mesh = None;
    measure("open", ROOM, &mut || mesh = MeshRef::<Compact>::from_bytes(GROUND).ok());
    let Some(mesh) = mesh else { fail("the baked mesh was refused") };
    let digest = digest_casts(&mesh, |name, query| measure(name, ROOM, query));
    if digest.0 == CASTS { exit(0) } else { fail("the digest is not the desktop's") }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    fail("panicked")
}
