//! The top-level tree, over the parts of a pose or the instances of a scene, rebuilt at each commit.

use super::placed::Placement;
use crate::geometry::Aabb;
use crate::memory::{self, Line, take, take_mut};
use crate::morton::{self, Extent, Grid, Key, Key30};
use crate::search::InstanceBounds;
use crate::tree::Sample;
use crate::tree::morton::{Item, build, nodes_for};
use hitscan_kernels::Node;

/// The nodes come first, and stay. The rest is scratch: an item and two keys each.
pub(crate) const fn lines_for(items: usize) -> usize {
    // A pose shares its parts between two trees.
    let nodes = memory::lines_for::<Node<8>>(nodes_for(items) + nodes_for(0));
    let keys = memory::lines_for::<[Key30; 2]>(items);
    nodes.saturating_add(memory::lines_for::<Item>(items)).saturating_add(keys)
}

/// What a tree keeps outside its lines.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TopTree {
    /// The line of its first node.
    start: u32,
    nodes: u32,
    /// Of all that is in it.
    pub contents: InstanceBounds,
    /// The bits that are set in the mask of every leaf.
    pub shared_bits: u32,
}

impl TopTree {
    pub const EMPTY: Self =
        Self { start: 0, nodes: 0, contents: InstanceBounds::NOTHING, shared_bits: u32::MAX };

    /// Begins a tree over at most `most` leaves, in the lines that follow this one's.
    pub fn begin_after<'a>(&self, lines: &'a mut [Line], most: usize) -> TopBuilder<'a> {
        let start = self.start + memory::lines_for::<Node<8>>(self.nodes as usize) as u32;
        let lines = &mut lines.get_mut(start as usize..).unwrap_or_default();
        TopBuilder {
            tree: TopTree { start, ..Self::EMPTY },
            nodes: take_mut(lines, if most == 0 { 0 } else { nodes_for(most) }),
            items: take_mut(lines, most),
            keys: take_mut(lines, 2 * most),
            count: 0,
        }
    }

    /// The nodes, in the lines that it was built in. The first is the root.
    #[cfg_attr(optimized, inline(always))]
    pub fn nodes<'a>(&self, lines: &'a [Line]) -> &'a [Node<8>] {
        take(&mut &lines[self.start as usize..], self.nodes as usize)
    }
}

/// A tree whose leaves are being listed.
pub(crate) struct TopBuilder<'a> {
    tree: TopTree,
    nodes: &'a mut [Node<8>],
    items: &'a mut [Item],
    keys: &'a mut [Key30],
    count: usize,
}

impl TopBuilder<'_> {
    /// Adds the leaf with this value, unless it holds nothing.
    #[inline]
    pub fn add(&mut self, value: u32, placement: &Placement, mask: u32) {
        if placement.padded.min[0] <= placement.padded.max[0] {
            self.items[self.count] = Item { bounds: placement.padded, mask, value };
            self.tree.contents = self.tree.contents.union(placement.outer);
            self.tree.shared_bits &= mask;
            self.count += 1;
        }
    }

    pub fn finish(self) -> TopTree {
        let TopBuilder { tree, nodes, items, keys, count } = self;
        if count == 0 {
            return tree;
        }
        let (keys, spare) = keys.split_at_mut(count);
        order(keys, spare, items, tree.contents.bounds);
        let (code, item) =
            (|rank: usize| keys[rank].code(), |rank: usize| items[keys[rank].index()]);
        TopTree { nodes: build(count, code, item, nodes) as u32, ..tree }
    }
}

/// Sorts the items in Morton order, but sets apart those that are oversized, which then hang from
/// the root.
fn order(keys: &mut [Key30], spare: &mut [Key30], items: &[Item], whole: Aabb) {
    /// Above every bit of a cell's code, so that the first split is on it.
    const OVERSIZED: u64 = 1 << (3 * Key30::AXIS_BITS);

    let center = |item: usize| items[item].bounds.center();
    let grid = Grid::new(Extent { min: whole.min, max: whole.max }, None);
    grid.encode(keys, |item| (item as u32, center(item)));
    // A small sample, since this runs every frame.
    let sample = Sample::<17>::of(&items[..keys.len()], None);
    for (key, item) in keys.iter_mut().zip(items) {
        if sample.is_oversized(item.bounds) {
            *key = Key30::new(key.code() | OVERSIZED, key.index() as u32);
        }
    }
    morton::sort(keys, spare);
    morton::refine(keys, spare, None, &center);
}
