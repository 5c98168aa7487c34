//! Every scenario, and single casts in each layout, on the backend that `HITSCAN_EXPECTED_ISA` names.
//! Each is marked for QEMU to count, and then named.

#[path = "../../../qemu/marks.rs"]
mod marks;

#[allow(dead_code, reason = "some of it serves only the desktop")]
#[path = "../../../src/portable/mod.rs"]
mod portable;

use hitscan_core::mesh::Builder;
use hitscan_core::{Isa, Line};
use portable::scenarios::compact::{CASTS, digest_casts};
use portable::scenarios::{self, mesh::ground};
use std::hint::black_box;

fn main() {
    // An intrinsic that hitscan never uses is kept as a function on purpose. If the search for those
    // did not find this one, it would be blind.
    #[cfg(target_arch = "x86_64")]
    black_box(core::arch::x86_64::_mm256_addsub_pd as unsafe fn(_, _) -> _);
    #[cfg(target_arch = "aarch64")]
    black_box(core::arch::aarch64::vrbitq_u8 as unsafe fn(_) -> _);

    assert_eq!(std::env::var("HITSCAN_EXPECTED_ISA").as_deref(), Ok(Isa::detect().name()));
    let memory = &mut vec![Line::ZERO; scenarios::MEMORY];
    for scenario in scenarios::ALL {
        count("scenarios", scenario.name, &mut || {
            assert_eq!(
                (scenario.run)(Isa::detect(), memory).0,
                scenario.digest,
                "{}",
                scenario.name
            );
        });
    }
    let (fast, rest) = ground(Builder::new(), memory);
    let (compact, _) = ground(Builder::new().compact(), rest);
    assert_eq!(digest_casts(&fast, |name, query| count("fast", name, query)).0, CASTS);
    assert_eq!(digest_casts(&compact, |name, query| count("compact", name, query)).0, CASTS);
}

fn count(group: &str, name: &str, work: &mut dyn FnMut()) {
    marks::start_count();
    black_box(work)();
    marks::stop_count();
    println!("{group}/{name}");
}
