//! Any bytes give a sound asset or an error.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = hitscan_tests::files::load_untrusted(hitscan::load::Format::Pof, bytes);
});
