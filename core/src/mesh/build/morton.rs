//! The quick first pass: triangles sorted along a Morton curve, and split where their codes first
//! differ, as in Lauterbach and others (2009).

use super::MIN_LEAF;
use super::item::{Item, Span};
use crate::Aabb;
use crate::mesh::source::checked_corners;
use crate::mesh::{BuildError, TriangleSource};
use crate::morton::{self, Key, Key30};
use crate::tree::{Branch, Fork, MAX_HEIGHT};
use bytemuck::cast_slice_mut;

/// Fills `items` with the triangles of `source`, of which there are more than `max_leaf`, in leaves
/// of up to that many.
pub(super) fn build(
    source: &dyn TriangleSource,
    items: &mut [Item],
    forks: &mut [Fork],
    max_leaf: usize,
) -> Result<Branch, BuildError> {
    // The sort needs no scratch of its own. Its keys wait where the forks will be, and the centres
    // and its second buffer where the items will be.
    const { assert!(size_of::<Fork>() >= 2 * MIN_LEAF * size_of::<Key30>()) };
    let count = items.len();
    let keys = cast_slice_mut(&mut cast_slice_mut::<_, u32>(forks)[..2 * count]);
    let (centres, spare) = cast_slice_mut::<_, f32>(items).split_at_mut(3 * count);
    let centres = centres.as_chunks_mut().0;
    for (id, centre) in centres.iter_mut().enumerate() {
        *centre = Aabb::around(checked_corners(source, id)?).center();
    }
    morton::order::<Key30, f32>(keys, cast_slice_mut(&mut spare[..2 * count]), None, |id| {
        centres[id]
    });

    for (item, key) in items.iter_mut().zip(keys) {
        let corners = checked_corners(source, key.index())?;
        *item = Item::new(key.index() as u32, corners).with_code(key.code() as u32);
    }
    Ok(Tree { forks, max_leaf }.branch(items, 0, MAX_HEIGHT))
}

struct Tree<'a> {
    forks: &'a mut [Fork],
    max_leaf: usize,
}

impl Tree<'_> {
    /// The subtree, at most `height` forks high, over the items from number `first` on.
    fn branch(&mut self, items: &[Item], first: usize, height: usize) -> Branch {
        if items.len() <= self.max_leaf {
            let bounds = items.iter().fold(Span::EMPTY, |bounds, item| bounds.union(item.0));
            let (index, items) = (first as u32, items.len() as u32);
            return Branch { bounds: bounds.to_aabb(), index, items };
        }
        let middle = self.split(items, height);
        let (low, high) = items.split_at(middle);
        let sides =
            [self.branch(low, first, height - 1), self.branch(high, first + middle, height - 1)];
        let index = (first + middle) / MIN_LEAF;
        self.forks[index] = Fork::new(sides);
        Branch { bounds: sides[0].bounds.union(sides[1].bounds), index: index as u32, items: 0 }
    }

    /// How many of the items go to the first side.
    #[inline(always)]
    fn split(&self, items: &[Item], height: usize) -> usize {
        let (len, leaves) = (items.len(), items.len().div_ceil(self.max_leaf));
        let must_halve = leaves.next_power_of_two().ilog2() as usize >= height;
        let middle = match (items[0].code() ^ items[len - 1].code()).checked_ilog2() {
            Some(bit) if !must_halve => items.partition_point(|item| item.code() >> bit & 1 == 0),
            _ => leaves / 2 * self.max_leaf,
        };
        // What fits two leaves gets no third: a leaf costs the same however full it is.
        let least = if leaves == 2 { (len - self.max_leaf).max(MIN_LEAF) } else { MIN_LEAF };
        middle.clamp(least, len - least)
    }
}
