//! The queries of `minimal`, by the hundred and on a painted stack. It reports the most that each took.

#![no_std]
#![no_main]

#[allow(dead_code, unused_imports, reason = "only one scenario is wanted")]
#[path = "../../../src/portable/mod.rs"]
mod portable;

use firmware::{is_in_flash, print, report, stack_used};
use hitscan_core::MeshRef;
use hitscan_core::mesh::Compact;
use portable::scenarios::compact::{CASTS, Cast, GROUND, digest_casts};
use semihosting::process::exit;

#[cortex_m_rt::entry]
fn main() -> ! {
    assert!(is_in_flash(GROUND));
    let mut mesh = None;
    let opening = stack_used(16384, &mut || mesh = MeshRef::<Compact>::from_bytes(GROUND).ok());
    let Some(mesh) = mesh else { fail(b"the baked mesh was refused\n") };

    let mut deepest = [0; 2];
    let digest = digest_casts(&mesh, |cast, query| {
        deepest[cast as usize] = deepest[cast as usize].max(stack_used(16384, query));
    });
    report("stack to open", opening);
    report("stack of a ray", deepest[Cast::Ray as usize]);
    report("stack of a sphere", deepest[Cast::Sphere as usize]);
    if digest.0 == CASTS { exit(0) } else { fail(b"the digest is not the desktop's\n") }
}

fn fail(why: &[u8]) -> ! {
    print(why);
    exit(1)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    fail(b"panicked\n")
}
