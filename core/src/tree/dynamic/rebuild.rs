//! Keeping the tree good: refitting a path, and building a subtree anew.

use super::links::{DynamicTree, Leaf, Link, Place, ROOT, Rebuild, area, areas};
use crate::geometry::Aabb;
use crate::memory::{lines_for, take_mut};
use crate::morton::Key30;
use crate::tree::morton::{Item, nodes_for};
use crate::tree::unsorted::build_unsorted;
use hitscan_kernels::{Child, Real, STACK_ENTRIES};

/// A subtree is built anew when its cost has grown by this factor.
const MAX_COST_GROWTH: f32 = 1.25;

/// One with no more leaves than this is built anew whatever its cost, which is blind to half-empty nodes.
const SMALL: u32 = 256;

impl DynamicTree<'_> {
    /// Takes over the tree that a builder has written to the first `count` nodes, unless the pool shows
    /// that it has already.
    pub fn link(&mut self, count: usize) {
        if self.pool.used == 0 && count > 0 {
            self.adopt(ROOT, 0, Place::NONE);
        }
    }

    /// Makes the heights and the boxes exact, from a node up for as long as they change.
    pub(super) fn refit(&mut self, mut node: usize) {
        let (mut heights_change, mut boxes_change) = (true, true);
        while heights_change || boxes_change {
            if heights_change {
                let children = self.nodes[node].children.iter();
                let height = 1 + children.fold(0, |most, &child| self.size_of(child).1.max(most));
                heights_change = core::mem::replace(&mut self.links[node].height, height) != height;
            }
            let above = self.links[node].parent;
            if above == Place::NONE {
                return;
            }
            if boxes_change {
                let (old, new) = (self.get(above), self.parent_item(node));
                boxes_change = (old.bounds, old.mask) != (new.bounds, new.mask);
                self.put(above, new);
            }
            node = above.node();
        }
    }

    /// The expected number of leaves below the children that a ray through a node enters. It is relative
    /// to an ideal node, whose leaves are spread evenly over the boxes from halving its longest side
    /// three times.
    fn cost(&self, index: usize) -> f32 {
        let node = &self.nodes[index];
        let weighted = areas(node, Aabb::EMPTY).into_iter().zip(node.children);
        let sum: f32 = weighted.map(|(area, child)| area * self.size_of(child).0 as f32).sum();
        let halved = |[x, y, z]: [f32; 3]| {
            let (low, high) = (x.smaller(y), x.larger(y));
            [low, high.smaller(z), 0.5 * high.larger(z)]
        };
        let eighth = halved(halved(halved(self.parent_item(index).bounds.size())));
        sum / (area(eighth) * self.links[index].leaves as f32)
    }

    /// Whether a subtree has degraded. It is checked only after enough changes to pay for a rebuild.
    #[inline]
    pub(super) fn needs_rebuild(&mut self, node: usize) -> bool {
        let link = &mut self.links[node];
        if link.changes <= link.leaves / 2 + 8 {
            return false;
        }
        link.changes = 0;
        link.height > 1
            && (link.leaves <= SMALL || MAX_COST_GROWTH * link.built_cost < self.cost(node))
    }

    /// Builds a subtree anew.
    pub(super) fn rebuild_subtree(&mut self, node: usize) -> Result<(), Rebuild> {
        let Link { parent, leaves, .. } = self.links[node];
        let (count, staged) = (leaves as usize, self.pool.used as usize);
        if node == ROOT
            || staged + nodes_for(count) > self.nodes.len()
            || lines_for::<Item>(count) + lines_for::<Key30>(count) > self.scratch.len()
        {
            return Err(Rebuild);
        }
        self.work += count;
        let stack = STACK_ENTRIES - 7 * self.path_up(parent.node()).count();
        let (bounds, scratch) = (self.parent_item(node).bounds, core::mem::take(&mut self.scratch));
        let lines = &mut &mut *scratch;
        let (items, keys) = (take_mut(lines, count), take_mut(lines, count));
        self.free_subtree(node, &mut items.iter_mut());
        build_unsorted(items, bounds, keys, stack, &mut self.nodes[staged..]);
        self.scratch = scratch;

        let root = self.adopt(staged, 0, parent);
        self.put(parent, self.parent_item(root));
        self.refit(parent.node());
        Ok(())
    }

    /// Frees a subtree's nodes, and lists its leaves.
    fn free_subtree(&mut self, node: usize, items: &mut core::slice::IterMut<Item>) {
        for slot in 0..8 {
            let item = self.get(Place::new(node, slot));
            let child = Child(item.value);
            if !child.is_leaf() {
                self.free_subtree(child.index(), items);
            } else if child != Child::NONE
                && let Some(listed) = items.next()
            {
                *listed = Item { value: child.value(), ..item };
            }
        }
        self.release(node);
    }

    /// Moves a newly built subtree to free nodes, links it, and returns the index of its root. The
    /// builder wrote it at `staged`, just past the nodes in use, with its root at `offset`. Nodes are
    /// read in storage order, so none is overwritten before it is read.
    fn adopt(&mut self, staged: usize, offset: usize, parent: Place) -> usize {
        let index = self.allocate().unwrap_or(staged + offset);
        if index != staged + offset {
            self.nodes[index] = self.nodes[staged + offset];
        }
        let mut link = Link { parent, leaves: 0, height: 1, changes: 0, built_cost: 0.0 };
        for (slot, child) in self.nodes[index].children.into_iter().enumerate() {
            let place = Place::new(index, slot);
            if !child.is_leaf() {
                let below = self.adopt(staged, child.index(), place);
                self.nodes[index].children[slot] = Child::node(below as u32);
                link.leaves += self.links[below].leaves;
                link.height = link.height.max(self.links[below].height + 1);
            } else if child != Child::NONE {
                self.leaves[child.value() as usize] = Leaf { place, drift: 0.0 };
                link.leaves += 1;
            }
        }
        self.links[index] = link;
        if link.leaves > SMALL {
            self.links[index].built_cost = self.cost(index);
        }
        index
    }
}
