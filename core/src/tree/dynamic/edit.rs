//! Inserting, moving and removing one leaf.

use super::links::{DynamicTree, Leaf, Link, Place, ROOT, Rebuild};
use crate::geometry::Aabb;
use crate::tree::morton::Item;
use hitscan_kernels::{Child, Node, Real, Vec3};

/// The [work](DynamicTree::work) of putting a leaf in, or of taking one out.
const WORK: usize = 6;

/// A leaf is reinserted when it has drifted by this many times its longest side.
const DRIFT: f32 = 1.0;

const UNUSED: Item = Item { bounds: Aabb::EMPTY, mask: 0, value: Child::NONE.0 };

impl DynamicTree<'_> {
    /// Warms the cache with the nodes that [`set`](Self::set) is likely to read for these values, a level
    /// at a time. With no branch between the loads, their misses overlap.
    pub fn fetch<const N: usize>(&self, values: &[u32; N]) {
        let (mut sum, last) = (0, self.nodes.len() - 1);
        let mut places = values.map(|value| self.leaves[value as usize].place);
        for _ in 0..3 {
            for place in &mut places {
                let index = place.node().min(last);
                let Node { planes, spare, .. } = &self.nodes[index];
                sum = planes.iter().fold(sum ^ spare[0], |sum, rows| sum ^ rows[0][0].to_bits());
                *place = self.links[index].parent;
            }
        }
        core::hint::black_box(sum);
    }

    /// Adds a leaf, or changes the one that has its value.
    pub fn set(&mut self, item: Item) -> Result<(), Rebuild> {
        let Some(place) = self.find(item.value) else { return self.insert(item) };
        let (old, new) = (self.get(place), item.bounds);
        let moved = |from: [f32; 3], to| (Vec3::from(to) - from.into()).largest_magnitude();
        let drift = &mut self.leaves[item.value as usize].drift;
        *drift += moved(old.bounds.min, new.min).larger(moved(old.bounds.max, new.max));
        if old.mask == item.mask && *drift <= DRIFT * Vec3::from(new.size()).largest_magnitude() {
            self.widen(place, new);
            return Ok(());
        }
        self.take_out(place)?;
        self.insert(item)
    }

    /// Removes the leaf with this value, if there is one.
    pub fn remove(&mut self, value: u32) -> Result<(), Rebuild> {
        self.find(value).map_or(Ok(()), |place| self.take_out(place))
    }

    /// Gives a leaf a new box, and grows those above it to hold that.
    #[inline]
    fn widen(&mut self, mut place: Place, bounds: Aabb) {
        let mut wider = bounds;
        loop {
            self.nodes[place.node()].set_corners(place.slot(), wider.corners());
            place = self.links[place.node()].parent;
            let Some(above) = (place != Place::NONE).then(|| self.get(place).bounds) else {
                return;
            };
            if above.encloses(bounds) {
                return;
            }
            wider = above.union(bounds);
        }
    }

    fn insert(&mut self, item: Item) -> Result<(), Rebuild> {
        if self.pool.used == 0 {
            return Err(Rebuild);
        }
        let mut place = self.best_place(item.bounds).ok_or(Rebuild)?;
        let there = self.get(place);
        if there.value != UNUSED.value {
            let (pair, leaves) = (self.allocate()?, self.size_of(Child(there.value)).0);
            self.nodes[pair] = Node::EMPTY;
            self.links[pair] =
                Link { parent: place, leaves, height: 0, changes: 0, built_cost: 0.0 };
            self.put(Place::new(pair, 0), there);
            self.put(place, Item { value: pair as u32, ..there });
            place = Place::new(pair, 1);
        }
        self.leaves[item.value as usize] = Leaf { place, drift: 0.0 };
        self.put(place, Item { value: Child::leaf(item.value).0, ..item });
        self.changed(place.node(), 1)
    }

    /// Empties a leaf's slot.
    fn take_out(&mut self, place: Place) -> Result<(), Rebuild> {
        self.put(place, UNUSED);
        let node = place.node();
        if node == ROOT {
            return self.changed(node, -1);
        }
        // A node whose children fit in its parent is not needed.
        let above = self.links[node].parent;
        let in_use = |node: usize| {
            self.nodes[node].children.iter().filter(|&&child| child != Child::NONE).count()
        };
        if in_use(node) + in_use(above.node()) > 8 + 1 {
            return self.changed(node, -1);
        }
        self.put(above, UNUSED);
        let mut free = 0;
        for slot in 0..8 {
            let item = self.get(Place::new(node, slot));
            if item.value != UNUSED.value {
                while self.nodes[above.node()].children[free] != Child::NONE {
                    free += 1;
                }
                self.put(Place::new(above.node(), free), item);
            }
        }
        self.release(node);
        self.changed(above.node(), -1)
    }

    /// Updates a node and its ancestors after it gains or loses a leaf, and rebuilds the highest that
    /// needs it.
    fn changed(&mut self, start: usize, gain: i32) -> Result<(), Rebuild> {
        self.work += WORK;
        self.refit(start);
        let (mut node, mut worst) = (start, None);
        loop {
            let link = &mut self.links[node];
            (link.leaves, link.changes) = (link.leaves.wrapping_add_signed(gain), link.changes + 1);
            if self.needs_rebuild(node) {
                worst = Some(node);
            }
            if node == ROOT {
                return worst.map_or(Ok(()), |worst| self.rebuild_subtree(worst));
            }
            node = self.links[node].parent.node();
        }
    }
}
