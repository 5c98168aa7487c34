//! Any bytes give a sound grid or an error.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = hitscan_tests::vox::load_untrusted(bytes);
});
