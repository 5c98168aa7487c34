//! A Morton tree over items in any order, quick enough to build every frame.

use super::morton::{Item, build_within};
use super::oversized::Sample;
use crate::geometry::Aabb;
use crate::morton::{self, Extent, Grid, Key, Key30};
use hitscan_kernels::Node;

/// Builds a tree whose walk needs no more than `stack` entries, and returns how many nodes it used.
/// Items that are oversized hang apart from the root.
///
/// `whole` is about the box round the items. There is a key for each, and [enough](super::morton::nodes_for) nodes.
pub(crate) fn build_unsorted(
    items: &[Item],
    whole: Aabb,
    keys: &mut [Key30],
    stack: usize,
    nodes: &mut [Node<8>],
) -> usize {
    /// Above every bit of a cell's code, so that the first split is on it.
    const OVERSIZED: u64 = 1 << (3 * Key30::AXIS_BITS);

    if items.is_empty() {
        return 0;
    }
    let center = |item: usize| items[item].bounds.center();
    let grid = Grid::new(Extent { min: whole.min, max: whole.max }, None);
    grid.encode(keys, |item| (item as u32, center(item)));
    let sample = Sample::<17>::of(items, None);
    for (key, item) in keys.iter_mut().zip(items) {
        if sample.is_oversized(item.bounds) {
            *key = Key30::new(key.code() | OVERSIZED, key.index() as u32);
        }
    }
    let spare = &mut bytemuck::cast_slice_mut(nodes)[..keys.len()];
    morton::sort(keys, spare);
    morton::refine(keys, spare, None, &center);
    let (code, item) = (|rank: usize| keys[rank].code(), |rank: usize| items[keys[rank].index()]);
    build_within(stack, keys.len(), code, item, nodes)
}
