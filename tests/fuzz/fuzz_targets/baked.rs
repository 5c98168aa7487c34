//! Any bytes, given the checksum that they need, give an error or a structure that answers queries.

#![no_main]

use hitscan_tests::files::baked::{query_untrusted, reseal};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = query_untrusted(&reseal(bytes));
});
