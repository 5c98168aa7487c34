//! Sort keys: a Morton code beside the index of the item that it stands for.

use bytemuck::{Pod, Zeroable};

/// A Morton code and an item's index. Keys are made of `u32` words, so any such scratch holds
/// them, and the index is the last word.
pub(crate) trait Key: Pod + Send + Sync {
    /// How many bits of the code each axis has.
    const AXIS_BITS: u32;

    /// The key with this code, which must fit in three times [`Self::AXIS_BITS`] bits.
    fn new(code: u64, index: u32) -> Self;

    /// The key of an item in this cell. Within each triple of bits, x is the highest.
    fn in_cell(cell: [u32; 3], index: u32) -> Self;

    /// The Morton code.
    fn code(self) -> u64;

    /// The item's place in the input.
    fn index(self) -> usize;
}

/// A key with ten bits an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Key30 {
    code: u32,
    index: u32,
}

/// A key with 21 bits an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, packed(4))]
pub(crate) struct Key63 {
    code: u64,
    index: u32,
}

impl Key for Key30 {
    const AXIS_BITS: u32 = 10;

    #[cfg_attr(optimized, inline(always))]
    fn new(code: u64, index: u32) -> Self {
        Self { code: code as u32, index }
    }

    #[cfg_attr(optimized, inline(always))]
    fn in_cell(cell: [u32; 3], index: u32) -> Self {
        Self { code: interleave(cell, 0), index }
    }

    #[cfg_attr(optimized, inline(always))]
    fn code(self) -> u64 {
        self.code.into()
    }

    #[cfg_attr(optimized, inline(always))]
    fn index(self) -> usize {
        self.index as usize
    }
}

impl Key for Key63 {
    const AXIS_BITS: u32 = 21;

    #[cfg_attr(optimized, inline(always))]
    fn new(code: u64, index: u32) -> Self {
        Self { code, index }
    }

    #[cfg_attr(optimized, inline(always))]
    fn in_cell(cell: [u32; 3], index: u32) -> Self {
        // In 32-bit pieces, which fill twice as many lanes as 64-bit arithmetic would.
        let [x, y, z] = cell;
        let top = u64::from((x >> 20) << 2 | (y >> 20) << 1 | z >> 20);
        let (middle, low) = (u64::from(interleave(cell, 10)), u64::from(interleave(cell, 0)));
        Self { code: top << 60 | middle << 30 | low, index }
    }

    #[cfg_attr(optimized, inline(always))]
    fn code(self) -> u64 {
        self.code
    }

    #[cfg_attr(optimized, inline(always))]
    fn index(self) -> usize {
        self.index as usize
    }
}

/// Interleaves ten bits of each coordinate, from bit `first` up.
#[cfg_attr(optimized, inline(always))]
fn interleave([x, y, z]: [u32; 3], first: u32) -> u32 {
    spread(x >> first) << 2 | spread(y >> first) << 1 | spread(z >> first)
}

/// Moves bit `i` of the low ten to bit `3i`.
#[cfg_attr(optimized, inline(always))]
fn spread(bits: u32) -> u32 {
    let bits = bits & 0x3ff;
    let bits = (bits | bits << 16) & 0x0300_00ff;
    let bits = (bits | bits << 8) & 0x0300_f00f;
    let bits = (bits | bits << 4) & 0x030c_30c3;
    (bits | bits << 2) & 0x0924_9249
}
