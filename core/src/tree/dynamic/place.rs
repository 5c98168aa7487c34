//! Where a new leaf adds the least area: a branch-and-bound search (Bittner, Hapala and Havran, 2013).
//!
//! A node's eight boxes are tested at once, so a free slot costs nothing but what the boxes above it
//! grow by. Any other slot costs a new node too, for the leaf and what is there now.

use super::links::{DynamicTree, LEVELS, Place, ROOT, area, areas};
use crate::geometry::Aabb;
use hitscan_kernels::{Child, Vec3};

/// The most nodes that one search looks at. Among boxes that all overlap, nothing else ends it.
const VISITS: u32 = 32;

/// What a child other than the first must save, in areas of the leaf. Without this, leaves would go to
/// either of two children that overlap, and the overlap would never shrink.
const PENALTY: f32 = 4.0;

struct Search {
    bounds: Aabb,
    best: Option<Place>,
    cost: f32,
    visits: u32,
}

impl DynamicTree<'_> {
    /// The best slot, unless the stack bound rules out all that it looks at.
    pub(super) fn best_place(&self, bounds: Aabb) -> Option<Place> {
        let mut search = Search { bounds, best: None, cost: f32::INFINITY, visits: 0 };
        self.search(ROOT, 1, 0.0, &mut search);
        search.best
    }

    /// Looks at a node on this `level`, above which the boxes would grow by `growth`.
    fn search(&self, index: usize, level: u32, growth: f32, search: &mut Search) {
        let node = &self.nodes[index];
        search.visits += 1;
        if let Some(free) = node.children.iter().position(|&child| child == Child::NONE) {
            (search.best, search.cost) = (Some(Place::new(index, free)), growth);
            return;
        }
        let (before, after) = (areas(node, Aabb::EMPTY), areas(node, search.bounds));
        // Ordered by growth and then by the distance between centres, with the slot in the low bits.
        let (mut below, center) = ([u64::MAX; 8], Vec3::from(search.bounds.center()));
        for (slot, &child) in node.children.iter().enumerate() {
            let cost = growth + after[slot];
            if cost < search.cost && level + self.size_of(child).1 < LEVELS {
                (search.best, search.cost) = (Some(Place::new(index, slot)), cost);
            }
            if !child.is_leaf() {
                let apart = Vec3::from(Aabb::from_corners(node.corners(slot)).center()) - center;
                let keys = [after[slot] - before[slot], apart.length_squared()];
                let [growth, apart] = keys.map(f32::to_bits);
                below[slot] = u64::from(growth) << 32 | u64::from(apart & !7) | slot as u64;
            }
        }
        let mut penalty = 0.0;
        while let Some(&next) = below.iter().min().filter(|&&next| next != u64::MAX) {
            let slot = next as usize % 8;
            let growth = growth + f32::from_bits((next >> 32) as u32) + penalty;
            if growth >= search.cost || search.visits >= VISITS {
                return;
            }
            self.search(node.children[slot].index(), level + 1, growth, search);
            (below[slot], penalty) = (u64::MAX, PENALTY * area(search.bounds.size()));
        }
    }
}
