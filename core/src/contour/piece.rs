//! The units in which a terrain is meshed.
//!
//! The surface has one polygon for each cell edge that it crosses, joining the vertices of the
//! cells around that edge. Where cells of two levels meet, the finer edges count. A chunk's body
//! has the polygons that its neighbours cannot affect: those that avoid its outermost cells. Each
//! of the others is in the seam of one chunk, the first of the finest around its edge.

use super::key::ChunkKey;

/// A part of a terrain's surface. Its mesh depends on the grid, the field, the edits and this
/// value alone, so equal pieces of two octrees have equal meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    chunk: ChunkKey,
    pub(super) part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Part {
    Whole,
    Body,
    Seam(Neighbours),
}

impl Piece {
    /// All of `chunk` on its own, for a model that fits in one chunk. The pieces of a terrain
    /// come from its [`Octree`](crate::contour::Octree).
    pub const fn whole(chunk: ChunkKey) -> Self {
        Self { chunk, part: Part::Whole }
    }

    /// The chunk that this belongs to.
    pub const fn chunk(&self) -> ChunkKey {
        self.chunk
    }

    /// Whether this is the seam that joins its chunk's body to the neighbours.
    pub const fn is_seam(&self) -> bool {
        matches!(self.part, Part::Seam(_))
    }

    pub(super) const fn new(chunk: ChunkKey, part: Part) -> Self {
        Self { chunk, part }
    }
}

/// What lies in a chunk-sized cube beside a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Neighbour {
    /// Several chunks; those that touch are one level finer.
    Finer,
    Equal,
    /// Part of a chunk one level coarser.
    Coarser,
    /// Nothing: the grid ends.
    Outside,
}

/// A [`Neighbour`] for each of the 3×3×3 cubes around a chunk, in two bits each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Neighbours(u64);

impl Neighbours {
    pub fn from_fn(mut at: impl FnMut([i32; 3]) -> Neighbour) -> Self {
        Self((0..27).map(|i| (at([i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1]) as u64) << (2 * i)).sum())
    }

    /// The neighbour at an offset of −1, 0 or 1 on each axis.
    pub fn at(self, [x, y, z]: [i32; 3]) -> Neighbour {
        self.nth((x + 1) + 3 * (y + 1) + 9 * (z + 1))
    }

    /// Bit x + 3y + 9z is set for each neighbour of this kind, counting from the lowest.
    pub fn bits_of(self, kind: Neighbour) -> u32 {
        (0..27).map(|i| u32::from(self.nth(i) == kind) << i).sum()
    }

    fn nth(self, index: i32) -> Neighbour {
        match self.0 >> (2 * index) & 3 {
            0 => Neighbour::Finer,
            1 => Neighbour::Equal,
            2 => Neighbour::Coarser,
            _ => Neighbour::Outside,
        }
    }
}
