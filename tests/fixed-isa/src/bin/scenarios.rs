//! Every scenario on the best backend of the build, whose name it prints.

#[allow(dead_code, reason = "some of it serves only the desktop")]
#[path = "../../../src/portable/mod.rs"]
mod portable;

use hitscan_core::{Isa, Line};
use portable::scenarios;
use std::hint::black_box;

fn main() {
    // An intrinsic that hitscan never uses is kept as a function on purpose. If the search for those
    // did not find this one, it would be blind.
    #[cfg(target_arch = "x86_64")]
    black_box(core::arch::x86_64::_mm256_addsub_pd as unsafe fn(_, _) -> _);
    #[cfg(target_arch = "aarch64")]
    black_box(core::arch::aarch64::vrbitq_u8 as unsafe fn(_) -> _);

    let mut memory = vec![Line::ZERO; scenarios::MEMORY];
    for scenario in scenarios::ALL {
        let digest = (scenario.run)(Isa::detect(), &mut memory);
        assert_eq!(digest.0, scenario.digest, "{}", scenario.name);
    }
    println!("{}", Isa::detect());
}
