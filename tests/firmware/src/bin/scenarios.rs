//! All of core on a Cortex-M: each scenario must give the desktop's digest. Each is measured.

#![no_std]
#![no_main]

#[allow(dead_code, reason = "some of it serves only the desktop")]
#[path = "../../../src/portable/mod.rs"]
mod portable;

use firmware::{is_in_flash, measure};
use hitscan_core::mesh::Fast;
use hitscan_core::{Collider, Isa, Line, fixed_mesh};
use portable::Digest;
use portable::scenarios::{self, Scenario, compact, mesh};
use semihosting::eprintln;
use semihosting::process::exit;

const TRIANGLES: usize = 400;

#[cortex_m_rt::entry]
fn main() -> ! {
    // The entry macro turns each of these into the only reference to it.
    static mut MEMORY: [Line; scenarios::MEMORY] = [Line::ZERO; scenarios::MEMORY];
    static mut MESH: fixed_mesh!(TRIANGLES) = <fixed_mesh!(TRIANGLES)>::new();

    assert!(is_in_flash(compact::GROUND) && is_in_flash(compact::OUTPOST));
    let mut passed = check("mesh in a static", mesh::RAYS, || {
        let scratch = &mut MEMORY[..Fast::scratch_for(TRIANGLES)];
        MESH.rebuild(&mesh::Ground, scratch).expect("there is room");
        mesh::digest_rays(&MESH.query().isa(Isa::detect()))
    });
    for &Scenario { name, run, digest } in scenarios::ALL {
        passed &= check(name, digest, || run(Isa::detect(), MEMORY));
    }
    exit(i32::from(!passed))
}

fn check(name: &str, expected: u64, mut run: impl FnMut() -> Digest) -> bool {
    let mut digest = 0;
    measure(name, 512 * 1024, &mut || digest = run().0);
    if digest != expected {
        eprintln!("{name} has the digest {digest:016x}, which is not the desktop's");
    }
    digest == expected
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    eprintln!("{info}");
    exit(1)
}
