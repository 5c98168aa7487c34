//! Checks of what C hands over: pointers, arrays, strings, flags, and structs that can grow.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ptr::{NonNull, copy_nonoverlapping, null_mut};

use crate::status::hs_status::{HS_ERROR_ARGUMENT, HS_ERROR_NULL};
use crate::status::{Result, guard, hs_status};

/// What a pointer leads to, unless it is null.
#[inline]
pub(crate) fn non_null<T>(value: Option<T>, name: &str) -> Result<T> {
    value.ok_or_else(|| HS_ERROR_NULL.because(format_args!("`{name}` is null")))
}

/// Where to write a result. It gets `blank` at once, so that an error leaves nothing undefined.
#[inline]
pub(crate) fn output<'a, T>(
    place: Option<&'a mut MaybeUninit<T>>,
    name: &str,
    blank: T,
) -> Result<&'a mut T> {
    Ok(non_null(place, name)?.write(blank))
}

/// The start of an array that could exist. An empty one may be null.
#[inline]
fn checked<T>(start: *const T, count: usize, name: &str) -> Result<NonNull<T>> {
    if count == 0 {
        return Ok(NonNull::dangling());
    }
    let start = non_null(NonNull::new(start.cast_mut()), name)?;
    if !start.is_aligned() {
        let alignment = align_of::<T>();
        return Err(
            HS_ERROR_ARGUMENT.because(format_args!("`{name}` must be aligned to {alignment}"))
        );
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(HS_ERROR_ARGUMENT.because(format_args!("`{name}` cannot hold {count} values")));
    }
    Ok(start)
}

/// An array to read.
///
/// # Safety
/// Unless it is null, `start` leads to `count` values that do not change during `'a`.
#[inline]
pub(crate) unsafe fn array<'a, T>(start: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    let start = checked(start, count, name)?;
    // SAFETY: the caller's promise, and the checks just made.
    Ok(unsafe { std::slice::from_raw_parts(start.as_ptr(), count) })
}

/// An array to write.
///
/// # Safety
/// Unless it is null, `start` leads to room for `count` values that nothing else uses during `'a`.
#[inline]
pub(crate) unsafe fn output_array<'a, T>(
    start: *mut T,
    count: usize,
    name: &str,
) -> Result<&'a mut [MaybeUninit<T>]> {
    let start = checked(start, count, name)?;
    // SAFETY: the caller's promise, and the checks just made.
    Ok(unsafe { std::slice::from_raw_parts_mut(start.as_ptr().cast(), count) })
}

/// A string, unless it is null.
///
/// # Safety
/// Unless it is null, `start` leads to bytes that end in a zero and do not change during `'a`.
pub(crate) unsafe fn string<'a>(start: *const c_char) -> Option<&'a CStr> {
    // SAFETY: the caller's promise.
    (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) })
}

/// Fails if `flags` has a bit that is not `known`, since ignoring it would change the answer.
#[inline]
pub(crate) fn check_flags(flags: u32, known: u32, name: &str) -> Result<()> {
    match flags & !known {
        0 => Ok(()),
        unknown => {
            Err(HS_ERROR_ARGUMENT
                .because(format_args!("`{name}` has the unknown flags {unknown:#x}")))
        }
    }
}

/// Fails unless a field that is kept for later is zero.
#[inline]
pub(crate) fn check_reserved(reserved: u32, name: &str) -> Result<()> {
    match reserved {
        0 => Ok(()),
        _ => {
            Err(HS_ERROR_ARGUMENT.because(format_args!("the `reserved` of `{name}` must be zero")))
        }
    }
}

/// A number for which zero means a default.
pub(crate) fn or_default<T: Default + PartialEq>(given: T, default: T) -> T {
    if given == T::default() { default } else { given }
}

/// Gives the caller a new handle to what `make` makes, or null.
pub(crate) fn create<T>(
    out: Option<&mut MaybeUninit<*mut T>>,
    make: impl FnOnce() -> Result<T>,
) -> hs_status {
    guard(|| {
        let out = output(out, "out", null_mut())?;
        *out = Box::into_raw(Box::new(make()?));
        Ok(())
    })
}

/// A struct that may be longer or shorter in the caller's header than in ours.
///
/// # Safety
/// It is `repr(C)`, starts with its size as a `usize`, and is valid as zeros. If it is ever read, it
/// is valid as any bytes whose pointers keep the header's rules. It ends without padding, so that a
/// new field changes its size.
pub(crate) unsafe trait Growable: Copy {
    /// Every field at its default.
    // SAFETY: the trait's promise covers zeros.
    const ZERO: Self = unsafe { std::mem::zeroed() };
}

/// The size that a growable struct says it has.
///
/// # Safety
/// Unless it is null, `start` leads to a `usize`.
#[inline]
pub(crate) unsafe fn stated_size<T: Growable>(start: *const T, name: &str) -> Result<usize> {
    /// Anything more is a field that was never set.
    const MOST: usize = 4096;
    // SAFETY: the caller's promise.
    let size = unsafe { checked(start, 1, name)?.cast::<usize>().read() };
    if (1..=MOST).contains(&size) && size.is_multiple_of(align_of::<T>()) {
        return Ok(size);
    }
    Err(HS_ERROR_ARGUMENT
        .because(format_args!("the `size` of `{name}` is {size}: set it to the struct's sizeof")))
}

/// Reads a growable struct. Fields that the caller lacks are zero, and those that we lack must be.
///
/// # Safety
/// Unless it is null, `start` leads to as many bytes as its first field says.
#[inline]
pub(crate) unsafe fn read<T: Growable>(start: *const T, name: &str) -> Result<T> {
    let mut value = T::ZERO;
    // SAFETY: both parts lie within the stated size, and any bytes make a `T`.
    let newer = unsafe {
        let size = stated_size(start, name)?;
        let shared = size.min(size_of::<T>());
        copy_nonoverlapping(start.cast::<u8>(), std::ptr::from_mut(&mut value).cast(), shared);
        std::slice::from_raw_parts(start.cast::<u8>().add(shared), size - shared)
    };
    if newer.iter().all(|&byte| byte == 0) {
        return Ok(value);
    }
    Err(HS_ERROR_ARGUMENT.because(format_args!("`{name}` sets a field that needs a newer hitscan")))
}

/// Reads an array of growable structs. Its stride is the size that the first states.
///
/// # Safety
/// As for [`read`], for each of `count` structs.
pub(crate) unsafe fn read_all<T: Growable>(
    start: *const T,
    count: usize,
    name: &str,
) -> Result<Vec<T>> {
    // SAFETY: the caller's promise.
    let one =
        |index: usize| unsafe { read(start.byte_add(index * stated_size(start, name)?), name) };
    (0..count).map(one).collect()
}

/// As [`read`], where null means every default.
///
/// # Safety
/// As for [`read`].
#[inline]
pub(crate) unsafe fn read_or_zero<T: Growable>(start: *const T, name: &str) -> Result<T> {
    // SAFETY: the caller's promise.
    if start.is_null() { Ok(T::ZERO) } else { unsafe { read(start, name) } }
}

/// Writes the fields of a growable struct that the caller has, zeros those that we lack, and leaves
/// its size.
///
/// # Safety
/// Unless it is null, `start` leads to as many writable bytes as its first field says.
pub(crate) unsafe fn write<T: Growable>(start: *mut T, name: &str, value: &T) -> Result<()> {
    // SAFETY: every write lies within the stated size.
    unsafe {
        let size = stated_size(start, name)?;
        start.cast::<u8>().write_bytes(0, size);
        copy_nonoverlapping(
            std::ptr::from_ref(value).cast(),
            start.cast::<u8>(),
            size.min(size_of::<T>()),
        );
        start.cast::<usize>().write(size);
    }
    Ok(())
}
