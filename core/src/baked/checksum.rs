//! The checksum of a baked file: Fletcher's two running sums in each of a line's sixteen words,
//! with the second rotated at each step so that changes to top bits cannot cancel.
//!
//! It uses only 32-bit additions and rotations, so it runs at the speed of memory on a desktop and
//! takes few instructions and no table on a microcontroller. It shows accidents, not forgery.

use super::frame::Preamble;
use crate::memory::Line;
use core::mem::offset_of;

/// Of a preamble, whatever checksum it holds, and the lines after it.
#[cfg_attr(feature = "std", multiversion::multiversion(targets("x86_64+avx2")))]
#[cfg_attr(microcontroller, inline(never))]
pub(super) fn checksum(preamble: &Preamble, rest: &[Line]) -> [u32; 2] {
    // Both sums start at zero, so the first line is each of them.
    let mut sums: [u32; 16] = bytemuck::cast(*preamble);
    sums[offset_of!(Preamble, checksum) / 4..][..2].copy_from_slice(&[0, 0]);
    let mut weighted = sums;
    for words in bytemuck::cast_slice::<Line, [u32; 16]>(rest) {
        for lane in 0..16 {
            sums[lane] = sums[lane].wrapping_add(words[lane]);
            weighted[lane] = weighted[lane].rotate_left(5).wrapping_add(sums[lane]);
        }
    }
    // Each step can be undone, so a change to any one word always reaches the first result.
    let fold = |hash: u32, word: &u32| hash.wrapping_mul(0x9e37_79b1).rotate_left(13) ^ word;
    // Folding each where it lies would keep the loop above from being vectorised.
    [sums, weighted].map(|words| words.iter().fold(0, fold))
}
