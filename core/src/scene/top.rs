//! The top-level tree, over the parts of a pose or the instances of a scene, rebuilt at each commit.

use hitscan_kernels::Node;

use super::cover::{Cover, Placed};
use crate::Line;
use crate::memory::{self, take, take_mut};
use crate::morton::{self, Key, Key30};
pub(super) use crate::tree::morton::MAX_ITEMS;
use crate::tree::morton::{Item, build, nodes_for};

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
}

impl Top {
    pub const EMPTY: Self = Self { start: 0, nodes: 0, cover: Cover::NOTHING };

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

        let (mut cover, mut count) = (Cover::NOTHING, 0);
        for (value, placed, mask) in leaves {
            if placed.padded.min[0] <= placed.padded.max[0] {
                items[count] = Item { bounds: placed.padded, mask, value };
                cover = cover.union(placed.cover);
                count += 1;
            }
        }

        let (keys, spare) = keys.split_at_mut(count);
        morton::order(keys, spare, None, |item| items[item].bounds.center());
        let (code, item) =
            (|rank: usize| keys[rank].code(), |rank: usize| items[keys[rank].index()]);
        Self { start, nodes: build(count, code, item, nodes), cover }
    }

    /// The nodes, in the lines that it was built in. The first is the root.
    #[inline(always)]
    pub fn nodes<'a>(&self, lines: &'a [Line]) -> &'a [Node<8>] {
        take(&mut &lines[self.start..], self.nodes)
    }
}
