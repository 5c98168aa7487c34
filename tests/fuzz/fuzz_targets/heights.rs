//! Any bytes, as an image or as raw samples, give a sound height field or an error.

#![no_main]

use hitscan::load::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for format in [Format::Png, Format::R16] {
        let _ = hitscan_tests::files::maps::load_untrusted(format, bytes);
    }
});
