//! What C cannot provoke: a panic, and a message too long for its buffer.

#[allow(dead_code, reason = "it is the library's own module")]
#[path = "../src/float_mode.rs"]
mod float_mode;
#[allow(dead_code, non_camel_case_types, reason = "it is the library's own module")]
#[path = "../src/status.rs"]
mod status;

use status::{guard, hs_last_error, hs_status};

fn message() -> String {
    // SAFETY: the message ends in a zero, and no call comes between.
    unsafe { std::ffi::CStr::from_ptr(hs_last_error()) }.to_str().unwrap().to_owned()
}

#[test]
fn a_panic_becomes_a_status_and_a_message() {
    assert_eq!(
        guard(|| panic!("lost {} nodes", std::hint::black_box(2))),
        hs_status::HS_ERROR_INTERNAL
    );
    assert_eq!(message(), "a bug in hitscan: lost 2 nodes");
    assert_eq!(std::thread::spawn(message).join().unwrap(), "");
}

#[test]
fn a_long_message_is_cut_between_characters() {
    guard(|| Err(hs_status::HS_ERROR_IO.because("é".repeat(1000))));
    assert_eq!(message(), "é".repeat(511));
}
