//! The digests that every target must reproduce. The firmware runs the same scenarios.

use hitscan::{Isa, Line};
use hitscan_tests::scenarios;

#[test]
fn every_backend_gives_the_committed_digests() {
    let mut memory = vec![Line::ZERO; scenarios::MEMORY];
    for scenario in scenarios::ALL {
        for isa in Isa::available() {
            let digest = (scenario.run)(isa, &mut memory).0;
            assert_eq!(digest, scenario.digest, "{} on {isa} gave {digest:#018x}", scenario.name);
        }
    }
}
