//! The unit in which callers hand over memory.

use bytemuck::{Pod, Zeroable};

/// One cache line of storage or scratch: 64 bytes, aligned to 64.
///
/// Builders take slices of these, and `const fn`s say how many, so `[Line::ZERO; N]` can be a
/// `static`. What a line holds beforehand never matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line([u32; 16]);

impl Line {
    /// All zeros, so that a `static` of them takes no room in flash.
    pub const ZERO: Line = Line([0; 16]);

    /// The bytes of some lines.
    pub fn bytes(lines: &[Line]) -> &[u8] {
        bytemuck::cast_slice(lines)
    }

    /// The bytes of some lines, into which to read a baked file so that it is aligned.
    pub fn bytes_mut(lines: &mut [Line]) -> &mut [u8] {
        bytemuck::cast_slice_mut(lines)
    }
}

/// How many lines hold `count` values. An impossible size saturates, so that no buffer is enough.
pub(crate) const fn lines_for<T>(count: usize) -> usize {
    match count.checked_mul(size_of::<T>()) {
        Some(bytes) => bytes.div_ceil(size_of::<Line>()),
        None => usize::MAX,
    }
}

/// Takes `count` values off the front of `lines`, which the caller has checked are enough.
#[cfg_attr(for_speed, inline(always))]
pub(crate) fn take<'a, T: Pod>(lines: &mut &'a [Line], count: usize) -> &'a [T] {
    let (taken, rest) = lines.split_at(lines_for::<T>(count));
    *lines = rest;
    bytemuck::cast_slice(&bytemuck::cast_slice::<Line, u8>(taken)[..count * size_of::<T>()])
}

/// As [`take`], for writing.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn take_mut<'a, T: Pod>(lines: &mut &'a mut [Line], count: usize) -> &'a mut [T] {
    let (taken, rest) = core::mem::take(lines).split_at_mut(lines_for::<T>(count));
    *lines = rest;
    let bytes = bytemuck::cast_slice_mut::<Line, u8>(taken);
    bytemuck::cast_slice_mut(&mut bytes[..count * size_of::<T>()])
}
