//! Any bytes in place of a Draco or meshopt stream give a sound asset or an error.

#![no_main]

use hitscan_tests::files::{around_stream, load_untrusted};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = load_untrusted(hitscan::load::Format::Gltf, &around_stream(bytes));
});
