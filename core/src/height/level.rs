//! The tree that a grid implies.
//!
//! A leaf is 2 × 2 cells, and so eight triangles. A node has 4 × 2 children at an odd level and 2 × 4
//! at an even one, which makes blocks of 8 × 4 cells, then 16 × 16, then 64 × 32. Pairs of numbers are
//! [x, z].

use hitscan_kernels::Child;

/// The lowest level whose nodes' ranges are stored. Those of level 1 are read from the samples.
pub(super) const FIRST_STORED: u32 = 2;

/// The highest level. The largest field has two such nodes, so a walk's stack holds 1 + 9 × 7 entries.
pub(super) const HIGHEST: u32 = 9;

/// The base 2 logarithms of the cells along the sides of a block of this level.
#[cfg_attr(optimized, inline(always))]
pub(super) const fn shifts(level: u32) -> [u32; 2] {
    [1 + (3 * level).div_ceil(2), 1 + 3 * level / 2]
}

/// How many blocks of this level cover so many cells.
#[cfg_attr(optimized, inline(always))]
pub(super) const fn blocks(level: u32, [columns, rows]: [u32; 2]) -> [u32; 2] {
    let [x, z] = shifts(level);
    [(columns + (1 << x) - 1) >> x, (rows + (1 << z) - 1) >> z]
}

/// The lowest level at which cells that are this far apart lie in one block, or in neighbours.
#[cfg_attr(optimized, inline(always))]
pub(super) fn spanning([x, z]: [u32; 2]) -> u32 {
    let (x, z) = ((x.saturating_sub(1) | 1).ilog2(), (z.saturating_sub(1) | 1).ilog2());
    ((2 * x + 1) / 3).max((2 * z).div_ceil(3))
}

/// A leaf or a node, by its level and its place among the blocks of that level.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub level: u32,
    pub at: [u32; 2],
}

/// In a [`Child`], a place takes this many bits on each axis. Only a leaf's z needs the last of them,
/// so a node's level starts there.
const BITS: u32 = 14;
const LEVEL_BIT: u32 = 2 * BITS - 1;

impl Patch {
    #[cfg_attr(optimized, inline(always))]
    pub fn of_leaf(value: u32) -> Patch {
        Patch { level: 0, at: [value % (1 << BITS), value >> BITS] }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn of_node(Child(index): Child) -> Patch {
        Patch { level: index >> LEVEL_BIT, ..Patch::of_leaf(index % (1 << LEVEL_BIT)) }
    }

    /// The bits of a [`Child`] that give its place.
    #[cfg_attr(optimized, inline(always))]
    pub const fn place(self) -> u32 {
        self.at[1] << BITS | self.at[0]
    }

    /// The [`Child`] that refers to it.
    #[cfg_attr(optimized, inline(always))]
    pub const fn child(self) -> Child {
        match self.level {
            0 => Child::leaf(self.place()),
            level => Child::node(level << LEVEL_BIT | self.place()),
        }
    }

    /// Its first cell.
    #[cfg_attr(optimized, inline(always))]
    pub const fn corner(self) -> [u32; 2] {
        let [x, z] = shifts(self.level);
        [self.at[0] << x, self.at[1] << z]
    }

    /// The child in one of a node's slots, which go row by row.
    #[cfg_attr(optimized, inline(always))]
    pub const fn slot(self, slot: u32) -> Patch {
        let ([x, z], across) = (self.at, 1 + self.level % 2);
        let at = [(x << across) + slot % (1 << across), (z << (3 - across)) + (slot >> across)];
        Patch { level: self.level - 1, at }
    }
}
