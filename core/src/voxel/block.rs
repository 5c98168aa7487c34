//! Integer geometry: boxes of cells, and the cubes into which the tree divides space.

use bytemuck::{Pod, Zeroable};

/// Cells run from `-CELL_LIMIT` to `CELL_LIMIT - 1` on each axis.
pub const CELL_LIMIT: i32 = 1 << 20;

/// The level of the block that holds every cell.
pub(super) const TOP_LEVEL: u32 = 11;

/// Blocks are aligned in coordinates moved by this much. Up to a side of 256 they meet at zero, as
/// the chunks of a game do. Larger ones have zero well inside, so that a world around the origin
/// does not need a tree as tall as the whole range.
const BIAS: i32 = 0x15_5500;

/// A box of cells that includes both its corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct CellBox {
    /// The least cell on each axis.
    pub min: [i32; 3],
    /// The greatest cell on each axis.
    pub max: [i32; 3],
}

impl CellBox {
    pub(super) const EMPTY: Self = Self { min: [4 * CELL_LIMIT; 3], max: [-4 * CELL_LIMIT; 3] };
    pub(super) const EVERY_CELL: Self = Self { min: [-CELL_LIMIT; 3], max: [CELL_LIMIT - 1; 3] };

    /// The cells from `min` to `max`, both included. It is empty if `min` exceeds `max` on an axis.
    pub fn new(min: impl Into<[i32; 3]>, max: impl Into<[i32; 3]>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// Whether it holds no cell.
    #[cfg_attr(optimized, inline(always))]
    pub fn is_empty(&self) -> bool {
        (self.min[0] > self.max[0]) | (self.min[1] > self.max[1]) | (self.min[2] > self.max[2])
    }

    /// Whether it holds this cell.
    #[inline]
    pub fn contains(&self, cell: impl Into<[i32; 3]>) -> bool {
        let cell = cell.into();
        (0..3).all(|axis| self.min[axis] <= cell[axis] && cell[axis] <= self.max[axis])
    }

    pub(super) fn encloses(&self, other: Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn intersection(self, other: Self) -> Self {
        Self {
            min: per_axis(|axis| self.min[axis].max(other.min[axis])),
            max: per_axis(|axis| self.max[axis].min(other.max[axis])),
        }
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            min: per_axis(|axis| self.min[axis].min(other.min[axis])),
            max: per_axis(|axis| self.max[axis].max(other.max[axis])),
        }
    }
}

/// A cube of `4^level` cells a side, aligned to the tree. Level 0 is one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Block {
    pub min: [i32; 3],
    pub level: u32,
}

impl Block {
    /// The block of this level that holds `cell`.
    #[cfg_attr(optimized, inline(always))]
    pub fn holding(cell: [i32; 3], level: u32) -> Self {
        Self { min: per_axis(|axis| ((cell[axis] + BIAS) & (-1 << (2 * level))) - BIAS), level }
    }

    /// The smallest block, of level 1 at least, that holds all of `cells`.
    #[cfg_attr(optimized, inline(always))]
    pub fn around(cells: CellBox) -> Self {
        let [x, y, z] = per_axis(|axis| (cells.min[axis] + BIAS) ^ (cells.max[axis] + BIAS));
        Self::holding(cells.min, (x | y | z | 1).ilog2() / 2 + 1)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn side(self) -> i32 {
        1 << (2 * self.level)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn cells(self) -> CellBox {
        CellBox { min: self.min, max: per_axis(|axis| self.min[axis] + self.side() - 1) }
    }

    /// One of the 64 children, numbered `x + 4y + 16z`.
    #[cfg_attr(optimized, inline(always))]
    pub fn child(self, index: u32) -> Self {
        let level = self.level - 1;
        let offset = |axis| ((index >> (2 * axis)) as i32 & 3) << (2 * level);
        Self { min: per_axis(|axis| self.min[axis] + offset(axis)), level }
    }

    /// The number of the child that holds `cell`.
    #[cfg_attr(optimized, inline(always))]
    pub fn index_of(self, cell: [i32; 3]) -> u32 {
        let shift = 2 * (self.level - 1);
        let [x, y, z] = per_axis(|axis| ((cell[axis] - self.min[axis]) >> shift) as u32 & 3);
        x | y << 2 | z << 4
    }

    /// A bit for each child that shares a cell with `cells`.
    #[cfg_attr(optimized, inline(always))]
    pub fn children_in(self, cells: CellBox) -> u64 {
        let shift = 2 * (self.level - 1);
        let mut children = u64::MAX;
        for (axis, before) in LAYERS_BEFORE.iter().enumerate() {
            let first = (cells.min[axis] - self.min[axis]) >> shift;
            let last = (cells.max[axis] - self.min[axis]) >> shift;
            children &=
                before[(last + 1).clamp(0, 4) as usize] & !before[first.clamp(0, 4) as usize];
        }
        children
    }
}

/// For each axis, the children in its first 0 to 4 layers.
pub(super) const LAYERS_BEFORE: [[u64; 5]; 3] = {
    let (x, y) = (0x1111_1111_1111_1111, 0x0001_0001_0001_0001);
    [
        [0, x, x * 3, x * 7, u64::MAX],
        [0, y * 0xf, y * 0xff, y * 0xfff, u64::MAX],
        [0, 0xffff, 0xffff_ffff, 0xffff_ffff_ffff, u64::MAX],
    ]
};

/// `array::from_fn` that is sure to be inlined.
#[cfg_attr(optimized, inline(always))]
pub(super) fn per_axis<T>(mut value: impl FnMut(usize) -> T) -> [T; 3] {
    [value(0), value(1), value(2)]
}

/// The numbers of the bits that are set, in rising order.
pub(super) fn set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(index)
    })
}
