//! The functions that the plugin in `count.rs` knows by name. Their bodies differ, so that they are not merged.

use core::hint::black_box;

/// Starts a count of instructions.
#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn start_count() {
    black_box(true);
}

/// Ends it.
#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn stop_count() {
    black_box(false);
}
