//! Sets [oversized](crate::tree::oversized) solids apart from the main tree.
//!
//! These giants get a tree of their own. If a few of them each cover most of the level, that tree
//! would only add to the cost of testing them, and they are listed instead.

use crate::geometry::Aabb;
use crate::morton::Axis;
use crate::tree::Sample;
use crate::tree::morton::Item;

/// More giants than this always get a tree.
const MOST_LISTED: usize = 64;

/// How the items have been parted.
pub(super) struct Parting {
    /// The items before this one go in the main tree.
    pub first_giant: usize,
    /// The items from this one on go in the list.
    pub first_listed: usize,
}

/// Moves the giants to the end of `items`.
pub(super) fn set_apart(items: &mut [Item], ignored: Option<Axis>) -> Parting {
    let (count, sample) = (items.len(), Sample::<63>::of(items, ignored));
    let mut first_giant = count;
    for item in (0..count).rev() {
        if sample.is_oversized(items[item].bounds) {
            first_giant -= 1;
            items.swap(item, first_giant);
        }
    }

    let giants = &items[first_giant..];
    let is_listed = giants.len() <= MOST_LISTED && {
        let (centers, samples) = (sample.centers(), sample.centers().len());
        // The steps of one query at each sample: through a tree, and down the list.
        let held = |bounds: Aabb| centers.iter().filter(|&&p| bounds.contains(p)).count();
        let tests: usize = giants.iter().map(|giant| held(giant.bounds)).sum();
        let nodes = giants.len().div_ceil(4);
        tests + nodes * samples >= giants.len() * samples
    };
    Parting { first_giant, first_listed: if is_listed { first_giant } else { count } }
}
