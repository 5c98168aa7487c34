//! Leaves, and the batches of candidate pairs that index them.

use core::cell::Cell;

/// Room for one volume and its id.
#[derive(Clone, Copy, Debug)]
pub struct Leaf<V, I = u32> {
    pub(super) volume: V,
    pub(super) id: I,
}

/// A tree's leaves, whatever the type of their ids.
#[derive(Clone, Copy, Debug)]
pub enum Leaves<'a, V> {
    U32(&'a [Leaf<V, u32>]),
    U64(&'a [Leaf<V, u64>]),
}

impl<'a, V> Leaves<'a, V> {
    #[cfg_attr(optimized, inline(always))]
    pub fn volume(self, index: usize) -> &'a V {
        match self {
            Self::U32(leaves) => &leaves[index].volume,
            Self::U64(leaves) => &leaves[index].volume,
        }
    }
}

/// The exact test of leaves `V` against leaves of this type.
pub trait LeafTest<V>: Sized {
    /// Those of `pairs` whose leaves touch.
    fn test_leaves<'a>(first: &Leaves<V>, second: &Leaves<Self>, pairs: &'a mut [u64])
    -> &'a [u64];
}

/// Two indices in one word. The second is in the low half, so adding a lane's number to the word
/// offsets it.
#[cfg_attr(optimized, inline(always))]
pub(super) fn pack(first: usize, second: usize) -> u64 {
    (first as u64) << 32 | second as u64
}

#[cfg_attr(optimized, inline(always))]
pub(super) fn unpack(pair: u64) -> (usize, usize) {
    ((pair >> 32) as usize, pair as u32 as usize)
}

/// Moves the pairs that pass `test` to the front, in order, with no branch to mispredict.
#[cfg_attr(optimized, inline(always))]
pub(super) fn retain(pairs: &mut [u64], test: impl Fn(usize, usize) -> bool) -> &[u64] {
    let (cells, mut kept) = (Cell::from_mut(pairs).as_slice_of_cells(), 0);
    for pair in cells {
        let (first, second) = unpack(pair.get());
        cells[kept].set(pair.get());
        kept += usize::from(test(first, second));
    }
    &pairs[..kept]
}
