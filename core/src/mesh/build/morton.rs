//! The quick first pass: triangles sorted along a Morton curve, and split where their codes first
//! differ, as in Lauterbach and others (2009).

use super::read::Reader;
use super::sorted::{MIN_LEAF, into_ids};
use crate::geometry::Aabb;
use crate::mesh::error::BuildError;
use crate::morton::{self, Extent, Grid, Key, Key30};
use crate::tree::morton::split;
use crate::tree::{BinaryNode, Branch, MAX_HEIGHT};
use bytemuck::{cast_ref, cast_slice_mut};
use hitscan_kernels::{Axes, Real, Xyz};

/// Sorts the triangles of `source`, of which there are more than `max_leaf`, into leaves of up to
/// that many, a power of two. `room` has an entry for each. Returns the root, and the ids in order.
pub(super) fn build<'a>(
    source: &dyn Reader,
    room: &'a mut [[u32; 8]],
    binary_nodes: &mut [BinaryNode],
    max_leaf: usize,
) -> Result<(Branch, &'a [u32]), BuildError> {
    let count = room.len();
    let (boxes, keys) = room.as_flattened_mut().split_at_mut(6 * count);
    let (boxes, keys) = (cast_slice_mut::<_, Aabb>(boxes), cast_slice_mut::<_, Key30>(keys));
    source.read_boxes(boxes)?;

    // The sort's second buffer is where the binary nodes will be.
    const { assert!(size_of::<BinaryNode>() >= 2 * MIN_LEAF * size_of::<Key30>()) };
    let spare = cast_slice_mut(&mut cast_slice_mut::<_, u32>(binary_nodes)[..2 * count]);
    let Aabb { min, max } = Corners::around(boxes.iter()).to_aabb();
    let center = |id: usize| boxes[id].center();
    Grid::new(Extent { min, max }, None).encode(keys, |id| (id as u32, center(id)));
    morton::sort(keys, spare);
    morton::refine(keys, spare, None, &center);

    let root =
        Tree { boxes, keys, binary_nodes, max_leaf }.binary_node(0, count, MAX_HEIGHT).to_branch();
    Ok((root, into_ids(keys, |key| key.index() as u32).0))
}

struct Tree<'a> {
    /// In the order of the source.
    boxes: &'a [Aabb],
    keys: &'a [Key30],
    binary_nodes: &'a mut [BinaryNode],
    max_leaf: usize,
}

/// A [`Branch`] whose box is in registers.
#[derive(Clone, Copy)]
struct Subtree {
    bounds: Corners,
    index: u32,
    items: u32,
}

impl Subtree {
    #[cfg_attr(optimized, inline(always))]
    fn to_branch(self) -> Branch {
        Branch { bounds: self.bounds.to_aabb(), index: self.index, items: self.items }
    }
}

impl Tree<'_> {
    /// The subtree, at most `height` binary nodes high, over `len` keys from number `first` on.
    #[cfg_attr(optimized, inline(always))]
    fn branch(&mut self, first: usize, len: usize, height: usize) -> Subtree {
        if len > self.max_leaf {
            return self.binary_node(first, len, height);
        }
        // A loop that is always as long is never mispredicted, so its cache misses overlap.
        let keys = &self.keys[first..][..len];
        let bounds =
            Corners::around((0..self.max_leaf).map(|i| &self.boxes[keys[i.min(len - 1)].index()]));
        Subtree { bounds, index: first as u32, items: len as u32 }
    }

    fn binary_node(&mut self, first: usize, len: usize, height: usize) -> Subtree {
        let middle = self.split(&self.keys[first..][..len], height);
        let sides = [
            self.branch(first, middle, height - 1),
            self.branch(first + middle, len - middle, height - 1),
        ];
        let index = (first + middle) / MIN_LEAF;
        self.binary_nodes[index] = BinaryNode::new([sides[0].to_branch(), sides[1].to_branch()]);
        Subtree { bounds: sides[0].bounds.union(sides[1].bounds), index: index as u32, items: 0 }
    }

    /// How many of the keys go to the first side.
    #[cfg_attr(optimized, inline(always))]
    fn split(&self, keys: &[Key30], height: usize) -> usize {
        let len = keys.len();
        let leaves = ((len - 1) >> self.max_leaf.trailing_zeros()) + 1;
        let must_halve = leaves.next_power_of_two().ilog2() as usize >= height;
        let middle = match split(len as u32, |at| keys[at as usize].code()) {
            Some(middle) if !must_halve => middle as usize,
            _ => leaves / 2 * self.max_leaf,
        };
        // What fits two leaves gets no third: a leaf costs the same however full it is.
        let least = if leaves == 2 { (len - self.max_leaf).max(MIN_LEAF) } else { MIN_LEAF };
        middle.clamp(least, len - least)
    }
}

/// The low and high corners of a box, each in one vector.
#[derive(Clone, Copy)]
struct Corners([Xyz; 2]);

impl Corners {
    #[cfg_attr(optimized, inline(always))]
    fn around<'a>(boxes: impl Iterator<Item = &'a Aabb>) -> Self {
        let none = [Xyz::of(Aabb::EMPTY.min), Xyz::of(Aabb::EMPTY.max)];
        boxes.fold(Self(none), |corners, bounds| {
            // With the number after it, the low corner is one load.
            let &[a, b, c, x, y, z]: &[f32; 6] = cast_ref(bounds);
            corners.union(Self([Xyz::from_array([a, b, c, x]), Xyz::of([x, y, z])]))
        })
    }

    #[cfg_attr(optimized, inline(always))]
    fn union(self, Self([low, high]): Self) -> Self {
        Self([self.0[0].smaller(low), self.0[1].larger(high)])
    }

    #[cfg_attr(optimized, inline(always))]
    fn to_aabb(self) -> Aabb {
        let ([a, b, c, _], [x, y, z, _]) = (self.0[0].to_array(), self.0[1].to_array());
        Aabb { min: [a, b, c], max: [x, y, z] }
    }
}
