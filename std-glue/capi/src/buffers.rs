//! Results that go to the caller's buffer, without the heap.

use std::mem::MaybeUninit;

use hitscan::Written;

use crate::hit::hs_written;
use crate::raw::{self, output};
use crate::status::hs_status::HS_ERROR_ROOM;
use crate::status::{Result, guard, hs_status};

/// Lends the caller's buffer to `search` as the library's own results, which are no larger, and then
/// widens in place as many as it says that it wrote.
///
/// # Safety
/// As for [`raw::output_array`].
pub(crate) unsafe fn through_buffer<Own: Copy + Default, T: for<'a> From<&'a Own>>(
    (start, capacity, name): (*mut T, usize, &str),
    search: &mut dyn FnMut(&mut [Own]) -> Result<usize>,
) -> Result<()> {
    const { assert!(size_of::<Own>() <= size_of::<T>() && align_of::<Own>() <= align_of::<T>()) };
    // SAFETY: the caller's promise covers both views of the buffer, as just asserted. Each narrow result
    // is written before it is read, and wide result i covers no narrow one before i.
    unsafe {
        let wide = raw::output_array(start, capacity, name)?.as_mut_ptr().cast::<T>();
        let narrow = wide.cast::<Own>();
        (0..capacity).for_each(|index| narrow.add(index).write(Own::default()));
        let count = search(std::slice::from_raw_parts_mut(narrow, capacity))?;
        for index in (0..count.min(capacity)).rev() {
            wide.add(index).write(T::from(&narrow.add(index).read()));
        }
    }
    Ok(())
}

/// [`through_buffer`] for a query that gives the first results in some order.
///
/// # Safety
/// As for [`raw::output_array`].
pub(crate) unsafe fn sorted<Own: Copy + Default, T: for<'a> From<&'a Own>>(
    buffer: (*mut T, usize, &str),
    written: Option<&mut MaybeUninit<hs_written>>,
    mut search: impl FnMut(&mut [Own]) -> Result<Written>,
) -> hs_status {
    guard(|| {
        let written = output(written, "written", hs_written::default())?;
        let search = &mut |results: &mut [Own]| {
            *written = search(results)?.into();
            Ok(written.count)
        };
        // SAFETY: the caller's promise.
        unsafe { through_buffer(buffer, search) }
    })
}

/// Writes what `search` finds, as far as it fits, and counts all of it.
///
/// # Safety
/// As for [`raw::output_array`].
pub(crate) unsafe fn collect<Own, T: From<Own>>(
    results: *mut T,
    capacity: usize,
    found: Option<&mut MaybeUninit<usize>>,
    search: impl FnOnce(&mut dyn FnMut(Own)) -> Result<()>,
) -> hs_status {
    guard(|| {
        let found = output(found, "found", 0)?;
        // SAFETY: the caller's promise.
        let results = unsafe { raw::output_array(results, capacity, "results") }?;
        search(&mut |own| {
            if let Some(result) = results.get_mut(*found) {
                result.write(own.into());
            }
            *found = found.saturating_add(1);
        })?;
        match *found <= capacity {
            true => Ok(()),
            false => Err(HS_ERROR_ROOM
                .because(format_args!("there are {found} results, but room for {capacity}"))),
        }
    })
}
