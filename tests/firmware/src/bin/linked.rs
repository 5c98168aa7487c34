//! Casts on a target with no board here. It is never run: linking it shows that the generic code
//! compiles for the target, and needs no allocator, atomics or system library.

#![no_std]
#![no_main]

#[allow(dead_code, unused_imports, reason = "only one scenario is wanted")]
#[path = "../../../src/portable/mod.rs"]
mod portable;

use core::hint::{black_box, spin_loop};
use hitscan_core::MeshRef;
use hitscan_core::mesh::Compact;
use portable::scenarios::compact::{GROUND, digest_casts};

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    let mesh = MeshRef::<Compact>::from_bytes(GROUND);
    black_box(mesh.ok().map(|mesh| digest_casts(&mesh, |_, query| query())));
    halt()
}

fn halt() -> ! {
    loop {
        spin_loop();
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    halt()
}
