//! Counts a thread's allocations, in a binary that declares
//! `#[global_allocator] static ALLOCATOR: Counting = Counting;`.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static COUNT: Cell<usize> = const { Cell::new(0) };
}

/// The system's allocator, counted.
#[derive(Debug)]
pub struct Counting;

// SAFETY: every call goes on to `System` unchanged, and the counter itself never allocates.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNT.set(COUNT.get() + 1);
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System`, through `alloc`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// How many times this thread allocates during `work`.
///
/// # Panics
/// If [`Counting`] is not the global allocator, since the answer would always be 0.
pub fn during(work: impl FnOnce()) -> usize {
    let before = COUNT.get();
    drop(std::hint::black_box(Box::new(0u8)));
    assert_eq!(COUNT.get(), before + 1, "Counting is not the global allocator");
    work();
    COUNT.get() - before - 1
}
