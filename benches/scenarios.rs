//! Every portable scenario on the backend that `HITSCAN_EXPECTED_ISA` names. `.ci/assembly` reads its symbols.

use hitscan::{Isa, Line};
use hitscan_tests::scenarios;

fn main() {
    // An intrinsic that hitscan never uses is kept as a function on purpose. If the search for those
    // did not find this one, it would be blind.
    #[cfg(target_arch = "x86_64")]
    std::hint::black_box(core::arch::x86_64::_mm256_addsub_pd as unsafe fn(_, _) -> _);

    assert_eq!(std::env::var("HITSCAN_EXPECTED_ISA").as_deref(), Ok(Isa::detect().name()));
    let mut memory = vec![Line::ZERO; scenarios::MEMORY];
    for scenario in scenarios::ALL {
        assert_eq!(
            (scenario.run)(Isa::detect(), &mut memory).0,
            scenario.digest,
            "{}",
            scenario.name
        );
    }
}
