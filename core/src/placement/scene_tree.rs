//! A scene's tree, which a commit either updates or builds anew.
//!
//! Its lines hold the nodes, then the heap of [`BoundsHeap`], then the links of the [`DynamicTree`].
//! Building uses the place of the links as scratch, and makes them afterwards.

use super::bounds_heap::{BLOCK, BoundsHeap, Witnesses};
use super::placed::Placement;
use super::top::{TopTree, lines_for};
use crate::memory::{Line, take_mut};
use crate::search::InstanceBounds;
use crate::tree::morton::{Item, nodes_for};
use crate::tree::{DynamicTree, Pool, Rebuild, build_unsorted};
use hitscan_kernels::{Node, STACK_ENTRIES};

/// A scene of no more slots than this stays in the cache, so nothing of it is prefetched. Its tree gets
/// links only when it is first updated.
pub(super) const SMALL: usize = 4096;

/// A scene's slots, as its tree sees them.
pub(crate) trait SceneLeaves {
    /// How many slots have ever held an instance.
    fn used(&self) -> usize;

    /// The placement and the mask of the instance in a slot, if it has anything to hit. Any index is
    /// allowed.
    fn leaf(&self, slot: u32) -> Option<(&Placement, u32)>;

    /// Writes the leaves of one block of slots to `items`, and records their masks and flags in `top`.
    /// Returns their count and their bounds. It is a provided method so that `leaf` is inlined into it.
    fn list(&self, block: usize, items: &mut [Item], top: &mut TopTree) -> (usize, InstanceBounds) {
        let (mut count, mut all) = (0, InstanceBounds::NOTHING);
        for value in (block * BLOCK) as u32..self.used().min((block + 1) * BLOCK) as u32 {
            if let Some((placement, mask)) = self.leaf(value) {
                items[count] = Item { bounds: placement.padded, mask, value };
                (all, count) = (all.union(placement.outer), count + 1);
                top.allow_for(placement, mask);
            }
        }
        // A scene keeps no count of kinds or of movements.
        let InstanceBounds { kind, movement, .. } = InstanceBounds::NOTHING;
        (count, InstanceBounds { kind, movement, ..all })
    }
}

/// What the tree keeps outside its lines.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SceneTree {
    pub top: TopTree,
    /// Whether so few instances changed in the last commit that fattening their boxes hardly slows a query.
    pub changes_little: bool,
    pool: Pool,
    /// How many slots the lines are laid out for.
    capacity: usize,
    witnesses: Witnesses,
}

impl SceneTree {
    pub const EMPTY: Self = Self {
        top: TopTree::EMPTY,
        changes_little: false,
        pool: Pool::EMPTY,
        capacity: 0,
        witnesses: [0; _],
    };

    /// Updates the tree for the `count` slots that have `changed`. `room` is how many slots the storage
    /// has.
    pub fn commit(
        &mut self,
        (room, lines): (usize, &mut [Line]),
        leaves: &dyn SceneLeaves,
        (changed, count): (&mut dyn Iterator<Item = u32>, usize),
    ) {
        /// Moving a leaf costs up to this many times as much as building with it.
        const MOVE: usize = 3;

        /// A commit changes little if it changes at most one instance in this many.
        const FEW: usize = 16;

        let used = leaves.used();
        self.changes_little = FEW * count <= used;
        if count > 0
            && (used > self.capacity
                || MOVE * count > used
                || self.update(lines, leaves, changed).is_err())
        {
            let ample = room.min(2 * used);
            self.capacity = if lines_for(ample) <= lines.len() { ample } else { used };
            self.rebuild(lines, leaves);
        }
    }

    fn update(
        &mut self,
        lines: &mut [Line],
        leaves: &dyn SceneLeaves,
        changed: &mut dyn Iterator<Item = u32>,
    ) -> Result<(), Rebuild> {
        let (nodes, mut heap, rest) = self.divide(lines);
        let (mut tree, used) =
            (DynamicTree::new(&mut self.pool, nodes, self.capacity, rest), leaves.used());
        tree.link(self.top.nodes as usize);
        // Most of those that move a little are still in their boxes.
        let mut outdated = changed.filter(|&value| {
            leaves.leaf(value).is_none_or(|(placement, mask)| {
                heap.raise(value, &placement.outer);
                self.top.allow_for(placement, mask);
                !placement.is_in_tree
            })
        });
        let mut batch = [0; 32];
        while let count @ 1.. =
            batch.iter_mut().zip(&mut outdated).map(|(to, slot)| *to = slot).count()
        {
            if 2 * count > batch.len() && used > SMALL {
                tree.fetch(&batch);
            }
            for &value in &batch[..count] {
                match leaves.leaf(value) {
                    Some((at, mask)) => tree.set(Item { bounds: at.padded, mask, value })?,
                    None => tree.remove(value)?,
                }
            }
            // Leaves that jump far cost more than the estimate in `commit`.
            if tree.work > used {
                return Err(Rebuild);
            }
        }
        let bounds = |slot| leaves.leaf(slot).map_or(InstanceBounds::NOTHING, |(at, _)| at.outer);
        heap.tighten(&mut self.witnesses, &bounds);
        (self.top.nodes, self.top.contents) = (self.pool.used, heap.all());
        Ok(())
    }

    fn rebuild(&mut self, lines: &mut [Line], leaves: &dyn SceneLeaves) {
        let ((nodes, mut heap, rest), used) = (self.divide(lines), leaves.used());
        let scratch = &mut &mut *rest;
        let (items, keys) = (take_mut(scratch, used), take_mut(scratch, used));
        let (mut top, mut count) = (TopTree::EMPTY, 0);
        heap.fill(|block| {
            let (listed, all) = leaves.list(block, &mut items[count..], &mut top);
            count += listed;
            all
        });
        top.contents = heap.all();
        let (items, keys) = (&items[..count], &mut keys[..count]);
        let built = build_unsorted(items, top.contents.bounds, keys, STACK_ENTRIES, nodes);
        (self.top, self.pool) = (TopTree { nodes: built as u32, ..top }, Pool::EMPTY);
        // A small scene may well be built anew in every frame. A large one must not stall its next commit.
        if used > SMALL {
            DynamicTree::new(&mut self.pool, nodes, self.capacity, rest).link(built);
        }
    }

    fn divide<'a>(
        &self,
        mut lines: &'a mut [Line],
    ) -> (&'a mut [Node<8>], BoundsHeap<'a>, &'a mut [Line]) {
        let nodes = take_mut(&mut lines, nodes_for(self.capacity));
        (nodes, BoundsHeap(take_mut(&mut lines, BoundsHeap::entries_for(self.capacity))), lines)
    }
}
