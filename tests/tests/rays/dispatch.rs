//! Detecting and forcing a backend.

use hitscan::{Isa, IsaError};

/// The backends that std's own detection says this CPU can run.
fn supported() -> Vec<&'static str> {
    #[cfg(target_arch = "x86_64")]
    let simd = {
        use std::arch::is_x86_feature_detected as has;
        [("sse4.1", has!("sse4.1")), ("avx2", has!("avx2") && has!("fma") && has!("bmi2"))]
    };
    #[cfg(not(target_arch = "x86_64"))]
    let simd = [("neon", cfg!(target_arch = "aarch64"))];
    let simd = simd.into_iter().filter_map(|(name, has)| has.then_some(name));
    ["scalar"].into_iter().chain(simd).collect()
}

/// Under emulation, `HITSCAN_EXPECTED_ISA` says what the emulated CPU must get.
#[test]
fn detection_picks_the_best_that_the_cpu_has() {
    assert_eq!(Isa::available().map(Isa::name).collect::<Vec<_>>(), supported());
    assert_eq!(Some(Isa::detect()), Isa::available().last());
    if let Ok(expected) = std::env::var("HITSCAN_EXPECTED_ISA") {
        assert_eq!(Isa::detect().name(), expected);
    }
}

#[test]
fn forcing_a_backend_that_the_cpu_lacks_is_an_error() {
    for name in ["scalar", "sse4.1", "avx2", "neon", "simd128"] {
        match name.to_uppercase().parse::<Isa>() {
            Ok(isa) => assert!(isa.name() == name && supported().contains(&name)),
            Err(error) => assert!(!supported().contains(&name) && error.to_string().contains(name)),
        }
    }
    assert_eq!("avx512".parse::<Isa>(), Err(IsaError::Unknown));
}
