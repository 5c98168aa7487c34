//! Allocating the lines that trees live in.

use hitscan_core::Line;

/// That many zeroed lines.
pub(crate) fn zeroed_lines(count: usize) -> Box<[Line]> {
    let mut lines = room_for(count);
    lines.resize(count, Line::ZERO);
    lines.into_boxed_slice()
}

/// The same, with rayon's threads sharing the page faults.
#[cfg(feature = "rayon")]
pub(crate) fn par_zeroed_lines(count: usize) -> Box<[Line]> {
    use rayon::prelude::*;

    const LINES_PER_TASK: usize = 1 << 13;
    let mut lines = room_for(count);
    lines.par_extend((0..count).into_par_iter().with_min_len(LINES_PER_TASK).map(|_| Line::ZERO));
    lines.into_boxed_slice()
}

/// Lends scratch of which little may be used. The system zeroes a plain array a page at a time, as
/// each is first touched, but would fill an aligned one at once.
pub(crate) fn with_sparse_scratch<T>(count: usize, work: impl FnOnce(&mut [Line]) -> T) -> T {
    let mut words = vec![0u64; (count + 1) * (size_of::<Line>() / 8)];
    work(bytemuck::pod_align_to_mut(&mut words).1)
}

/// Lengthens `values` to just `count`, in new memory so that its pages can be huge.
pub(crate) fn grow<T>(values: &mut Vec<T>, count: usize, fill: impl FnMut() -> T) {
    let mut longer = room_for(count);
    longer.append(values);
    longer.resize_with(count, fill);
    *values = longer;
}

/// An empty list with room for that many values, which queries will jump about in.
pub(crate) fn room_for<T>(count: usize) -> Vec<T> {
    let mut values = Vec::with_capacity(count);
    ask_for_huge_pages(values.spare_capacity_mut());
    values
}

/// A query jumps about in its tree, and in a large one with small pages it misses the TLB at nearly
/// every node. The request is a hint, and covers only whole huge pages, so it takes no more memory.
#[cfg(all(target_os = "linux", not(miri)))]
pub(crate) fn ask_for_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;

    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies within `memory`, and this advice does not change what it holds.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(all(target_os = "linux", not(miri))))]
pub(crate) fn ask_for_huge_pages<T>(_: &mut [T]) {}
