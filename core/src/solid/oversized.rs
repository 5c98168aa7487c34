//! Sets [oversized](crate::tree::oversized) solids apart from the main tree.
//!
//! They get a tree of their own. If a few of them each cover most of the level, that tree
//! would only add to the cost of testing them, and they are listed instead.

use crate::geometry::Aabb;
use crate::morton::Axis;
use crate::tree::Sample;
use crate::tree::morton::Item;

/// More oversized solids than this always get a tree.
const MAX_LISTED: usize = 64;

/// How the items have been parted.
pub(super) struct Partition {
    /// The items before this one go in the main tree.
    pub first_oversized: usize,
    /// The items from this one on go in the list.
    pub first_listed: usize,
}

/// Moves the oversized solids to the end of `items`.
pub(super) fn set_apart(items: &mut [Item], ignored: Option<Axis>) -> Partition {
    let (count, sample) = (items.len(), Sample::<63>::of(items, ignored));
    let mut first_oversized = count;
    for item in (0..count).rev() {
        if sample.is_oversized(items[item].bounds) {
            first_oversized -= 1;
            items.swap(item, first_oversized);
        }
    }

    let oversized = &items[first_oversized..];
    let is_listed = oversized.len() <= MAX_LISTED && {
        let (centers, samples) = (sample.centers(), sample.centers().len());
        // Compares the cost of a point query at each sample: through a tree, and down the list.
        let held = |bounds: Aabb| centers.iter().filter(|&&p| bounds.contains(p)).count();
        let tests: usize = oversized.iter().map(|item| held(item.bounds)).sum();
        let nodes = oversized.len().div_ceil(4);
        tests + nodes * samples >= oversized.len() * samples
    };
    Partition { first_oversized, first_listed: if is_listed { first_oversized } else { count } }
}
