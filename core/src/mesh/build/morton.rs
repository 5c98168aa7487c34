//! The quick first pass: triangles sorted along a Morton curve, and split where their codes first
//! differ, as in Lauterbach and others (2009).

use super::{MIN_LEAF, Reader, into_ids};
use crate::Aabb;
use crate::mesh::BuildError;
use crate::morton::{self, Extent, Grid, Key, Key30};
use crate::tree::{Branch, Fork, MAX_HEIGHT};
use bytemuck::{cast_ref, cast_slice_mut};
use hitscan_kernels::Real;

/// Sorts the triangles of `source`, of which there are more than `max_leaf`, into leaves of up to
/// that many, a power of two. `room` has an entry for each. Returns the root, and the ids in order.
pub(super) fn build<'a>(
    source: &dyn Reader,
    room: &'a mut [[u32; 8]],
    forks: &mut [Fork],
    max_leaf: usize,
) -> Result<(Branch, &'a [u32]), BuildError> {
    let count = room.len();
    let (boxes, keys) = room.as_flattened_mut().split_at_mut(6 * count);
    let (boxes, keys) = (cast_slice_mut::<_, Aabb>(boxes), cast_slice_mut::<_, Key30>(keys));
    source.read_boxes(boxes)?;

    // The sort's second buffer is where the forks will be.
    const { assert!(size_of::<Fork>() >= 2 * MIN_LEAF * size_of::<Key30>()) };
    let spare = cast_slice_mut(&mut cast_slice_mut::<_, u32>(forks)[..2 * count]);
    let (Aabb { min, max }, center) = (around(boxes.iter()), |id: usize| boxes[id].center());
    Grid::new(Extent { min, max }, None).encode(keys, |id| (id as u32, center(id)));
    morton::sort(keys, spare);
    morton::refine(keys, spare, None, &center);

    let root = Tree { boxes, keys, forks, max_leaf }.fork(0, count, MAX_HEIGHT);
    Ok((root, into_ids(keys, |key| key.index() as u32)))
}

struct Tree<'a> {
    /// In the order of the source.
    boxes: &'a [Aabb],
    keys: &'a [Key30],
    forks: &'a mut [Fork],
    max_leaf: usize,
}

impl Tree<'_> {
    /// The subtree, at most `height` forks high, over `len` keys from number `first` on.
    #[inline(always)]
    fn branch(&mut self, first: usize, len: usize, height: usize) -> Branch {
        if len > self.max_leaf {
            return self.fork(first, len, height);
        }
        // A loop that is always as long is never mispredicted, so its cache misses overlap.
        let keys = &self.keys[first..][..len];
        let bounds = around((0..self.max_leaf).map(|i| &self.boxes[keys[i.min(len - 1)].index()]));
        Branch { bounds, index: first as u32, items: len as u32 }
    }

    fn fork(&mut self, first: usize, len: usize, height: usize) -> Branch {
        let middle = self.split(&self.keys[first..][..len], height);
        let sides = [
            self.branch(first, middle, height - 1),
            self.branch(first + middle, len - middle, height - 1),
        ];
        let index = (first + middle) / MIN_LEAF;
        self.forks[index] = Fork::new(sides);
        Branch { bounds: sides[0].bounds.union(sides[1].bounds), index: index as u32, items: 0 }
    }

    /// How many of the keys go to the first side.
    #[inline(always)]
    fn split(&self, keys: &[Key30], height: usize) -> usize {
        let len = keys.len();
        let leaves = ((len - 1) >> self.max_leaf.trailing_zeros()) + 1;
        let must_halve = leaves.next_power_of_two().ilog2() as usize >= height;
        let middle = match (keys[0].code() ^ keys[len - 1].code()).checked_ilog2() {
            Some(bit) if !must_halve => keys.partition_point(|key| key.code() >> bit & 1 == 0),
            _ => leaves / 2 * self.max_leaf,
        };
        // What fits two leaves gets no third: a leaf costs the same however full it is.
        let least = if leaves == 2 { (len - self.max_leaf).max(MIN_LEAF) } else { MIN_LEAF };
        middle.clamp(least, len - least)
    }
}

/// The union of some boxes, each read as two overlapping vectors of four.
#[inline(always)]
fn around<'a>(boxes: impl Iterator<Item = &'a Aabb>) -> Aabb {
    let (mut low, mut high) = ([f32::INFINITY; 4], [f32::NEG_INFINITY; 4]);
    for bounds in boxes {
        let planes: &[f32; 6] = cast_ref(bounds);
        for i in 0..4 {
            (low[i], high[i]) = (low[i].smaller(planes[i]), high[i].larger(planes[i + 2]));
        }
    }
    Aabb { min: [low[0], low[1], low[2]], max: [high[1], high[2], high[3]] }
}
