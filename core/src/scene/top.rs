//! The top-level tree, over the parts of a pose or the instances of a scene, rebuilt at each commit.

use hitscan_kernels::Node;

use super::cover::{Cover, Placed};
use crate::memory::{self, take, take_mut};
use crate::morton::{self, Extent, Grid, Key, Key30};
pub(super) use crate::tree::morton::MAX_ITEMS;
use crate::tree::morton::{Item, build, nodes_for};
use crate::tree::oversized::Sample;
use crate::{Aabb, Line};

/// The nodes come first, and stay. The rest is scratch: an item and two keys each.
pub(super) const fn lines_for(items: usize) -> usize {
    // A pose shares its parts between two trees.
    let nodes = memory::lines_for::<Node<8>>(nodes_for(items) + nodes_for(0));
    let keys = memory::lines_for::<[Key30; 2]>(items);
    nodes.saturating_add(memory::lines_for::<Item>(items)).saturating_add(keys)
}

/// What a tree keeps outside its lines.
#[derive(Clone, Copy, Debug)]
pub(super) struct Top {
    /// The line of its first node.
    start: usize,
    nodes: usize,
    /// Of all that is in it.
    pub cover: Cover,
    /// The bits that are set in the mask of every leaf.
    pub shared_bits: u32,
}

impl Top {
    pub const EMPTY: Self =
        Self { start: 0, nodes: 0, cover: Cover::NOTHING, shared_bits: u32::MAX };

    /// Builds over at most `most` leaves, each a value, a place and a mask, in the lines that follow
    /// those of the tree `after`.
    pub fn build<'a>(
        leaves: impl Iterator<Item = (u32, &'a Placed, u32)>,
        most: usize,
        lines: &mut [Line],
        after: &Self,
    ) -> Self {
        let start = after.start + memory::lines_for::<Node<8>>(after.nodes);
        if most == 0 {
            return Self { start, ..Self::EMPTY };
        }
        let lines = &mut &mut lines[start..];
        let nodes = take_mut(lines, nodes_for(most));
        let items: &mut [Item] = take_mut(lines, most);
        let keys: &mut [Key30] = take_mut(lines, 2 * most);

        let (mut cover, mut shared_bits, mut count) = (Cover::NOTHING, u32::MAX, 0);
        for (value, placed, mask) in leaves {
            if placed.padded.min[0] <= placed.padded.max[0] {
                items[count] = Item { bounds: placed.padded, mask, value };
                cover = cover.union(placed.cover);
                shared_bits &= mask;
                count += 1;
            }
        }

        let (keys, spare) = keys.split_at_mut(count);
        order(keys, spare, items, cover.bounds);
        let (code, item) =
            (|rank: usize| keys[rank].code(), |rank: usize| items[keys[rank].index()]);
        Self { start, nodes: build(count, code, item, nodes), cover, shared_bits }
    }

    /// The nodes, in the lines that it was built in. The first is the root.
    #[inline(always)]
    pub fn nodes<'a>(&self, lines: &'a [Line]) -> &'a [Node<8>] {
        take(&mut &lines[self.start..], self.nodes)
    }
}

/// Sorts the items in Morton order, but sets apart those that are oversized, which then hang from
/// the root.
fn order(keys: &mut [Key30], spare: &mut [Key30], items: &[Item], whole: Aabb) {
    /// Above every bit of a cell's code, so that the first split is on it.
    const GIANT: u64 = 1 << (3 * Key30::AXIS_BITS);

    let center = |item: usize| items[item].bounds.center();
    let grid = Grid::new(Extent { min: whole.min, max: whole.max }, None);
    grid.encode(keys, |item| (item as u32, center(item)));
    // A small sample, since this runs every frame.
    let sample = Sample::<17>::of(&items[..keys.len()], None);
    for (key, item) in keys.iter_mut().zip(items) {
        if sample.is_oversized(item.bounds) {
            *key = Key30::new(key.code() | GIANT, key.index() as u32);
        }
    }
    morton::sort(keys, spare);
    morton::refine(keys, spare, None, &center);
}
