//! Where a field's samples lie, and how its cells are cut.

use super::error::{HeightError, MAX_FIRST, MAX_SIDE};
use super::level::{FIRST_STORED, HIGHEST, blocks};
use super::sample::Sample;
use crate::geometry::MAX_COORDINATE;
use crate::memory::lines_for;
use bytemuck::{Pod, Zeroable};

/// How each cell is cut into two triangles, whose fronts face up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Diagonal {
    /// From sample (i, j) to (i + 1, j + 1).
    #[default]
    Main,
    /// From sample (i + 1, j) to (i, j + 1).
    Anti,
}

/// For each diagonal, triangle and corner, the sample's column and row within the cell.
pub(super) const CORNERS: [[[[u8; 2]; 3]; 2]; 2] = [
    [[[0, 0], [0, 1], [1, 1]], [[0, 0], [1, 1], [1, 0]]],
    [[[0, 0], [0, 1], [1, 0]], [[1, 0], [0, 1], [1, 1]]],
];

/// The shape of a height field. Sample (column i, row j) is at x = i and z = j times the cell size,
/// and at y = its value times the height scale. Each is one `f32` product.
///
/// Any numbers make one, and it is checked when a field is made of it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[must_use]
pub struct Grid {
    pub(super) samples: [u32; 2],
    pub(super) first: [i32; 2],
    pub(super) cell_size: [f32; 2],
    pub(super) height_scale: f32,
    pub(super) diagonal: u32,
}

impl Grid {
    /// So many samples along x and along z, with a cell size and a height scale of 1. There is one
    /// cell fewer each way, so a single row of samples has no triangles.
    pub const fn new(columns: usize, rows: usize) -> Grid {
        const fn saturated(count: usize) -> u32 {
            if count > u32::MAX as usize { u32::MAX } else { count as u32 }
        }
        let samples = [saturated(columns), saturated(rows)];
        Grid { samples, first: [0; 2], cell_size: [1.0; 2], height_scale: 1.0, diagonal: 0 }
    }

    /// With square cells of this side.
    pub const fn with_cell_size(self, side: f32) -> Grid {
        self.with_cell_sides([side; 2])
    }

    /// With cells of these sides along x and z.
    pub const fn with_cell_sides(self, cell_size: [f32; 2]) -> Grid {
        Grid { cell_size, ..self }
    }

    /// With this height for one unit of a sample.
    pub const fn with_height_scale(self, height_scale: f32) -> Grid {
        Grid { height_scale, ..self }
    }

    /// With each cell cut along this diagonal.
    pub const fn with_diagonal(self, diagonal: Diagonal) -> Grid {
        Grid { diagonal: diagonal as u32, ..self }
    }

    /// As a tile of a larger grid, whose first sample lies at this column and row of that one. Tiles
    /// then give their border the same bits, which moving them into place would not.
    pub const fn starting_at(self, first: [i32; 2]) -> Grid {
        Grid { first, ..self }
    }

    /// How many samples there are along x.
    pub const fn columns(&self) -> usize {
        self.samples[0] as usize
    }

    /// How many samples there are along z.
    pub const fn rows(&self) -> usize {
        self.samples[1] as usize
    }

    /// How many cells there are.
    pub const fn cell_count(&self) -> usize {
        let [columns, rows] = self.cells();
        (columns as usize).saturating_mul(rows as usize)
    }

    /// The sides of a cell along x and z.
    pub const fn cell_sides(&self) -> [f32; 2] {
        self.cell_size
    }

    /// The height of one unit of a sample.
    pub const fn height_scale(&self) -> f32 {
        self.height_scale
    }

    /// How each cell is cut.
    pub const fn diagonal(&self) -> Diagonal {
        if self.diagonal == 0 { Diagonal::Main } else { Diagonal::Anti }
    }

    /// Where it [starts](Self::starting_at) in a larger grid.
    pub const fn start(&self) -> [i32; 2] {
        self.first
    }

    /// The column and row of the cell that holds a triangle. Cells are numbered row by row, and cell
    /// n has the triangles 2n and 2n + 1, which is what a hit gives as its `primitive`.
    pub fn cell_of(&self, primitive: u32) -> Option<[usize; 2]> {
        let (cell, columns) = (primitive as usize / 2, self.cells()[0] as usize);
        (cell < self.cell_count()).then(|| [cell % columns, cell / columns])
    }

    /// How many [`Line`](crate::Line)s of storage a field with samples of type `T` needs beside them.
    pub const fn storage_for<T: Sample>(&self) -> usize {
        self.lines(size_of::<T>())
    }

    /// The lines of the ranges, for samples of this many bytes, and then of the flags for rims.
    pub(super) const fn lines(&self, width: usize) -> usize {
        if self.columns() > MAX_SIDE || self.rows() > MAX_SIDE {
            return 0;
        }
        let (starts, top) = self.levels();
        let (nodes, tiles) = (starts[(top + 1 - FIRST_STORED) as usize], starts[1]);
        lines_for::<[u8; 16]>(nodes as usize * width) + lines_for::<u8>(tiles as usize)
    }

    /// How many nodes come before those of each stored level, and the highest level: the first that has
    /// no more than 2 × 2 nodes.
    pub(super) const fn levels(&self) -> ([u32; 9], u32) {
        let (mut starts, mut level) = ([0; 9], FIRST_STORED);
        loop {
            let ([across, down], index) =
                (blocks(level, self.cells()), (level - FIRST_STORED) as usize);
            starts[index + 1] = starts[index] + across * down;
            if across <= 2 && down <= 2 || level == HIGHEST {
                return (starts, level);
            }
            level += 1;
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) const fn cells(&self) -> [u32; 2] {
        [self.samples[0].saturating_sub(1), self.samples[1].saturating_sub(1)]
    }

    /// A column's or a row's number in the larger grid, which is exact.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn global_index(&self, axis: usize, index: u32) -> f32 {
        (self.first[axis] + index.cast_signed()) as f32
    }

    /// The x of a column, or the z of a row.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn coordinate(&self, axis: usize, index: u32) -> f32 {
        self.global_index(axis, index) * self.cell_size[axis]
    }

    /// The y of a sample, which like a mesh's is never −0.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn height<T: Sample>(&self, sample: T) -> f32 {
        let height = sample.into() * self.height_scale;
        if size_of::<T>() == 2 { height } else { height + 0.0 }
    }

    /// Whether a field can be made of it.
    ///
    /// # Errors
    /// If it is too large or too far out, or a size is not a positive number.
    pub fn check(&self) -> Result<(), HeightError> {
        let is_size = |size: f32| (f32::MIN_POSITIVE..=f32::MAX).contains(&size);
        let is_near = |axis: usize| {
            let is_in_range = |index| self.coordinate(axis, index).abs() <= MAX_COORDINATE;
            self.first[axis].unsigned_abs() <= MAX_FIRST
                && is_in_range(0)
                && is_in_range(self.cells()[axis])
        };
        if self.columns().max(self.rows()) > MAX_SIDE {
            Err(HeightError::TooLarge { columns: self.columns(), rows: self.rows() })
        } else if !self.cell_size.into_iter().all(is_size) {
            Err(HeightError::CellSize)
        } else if !is_size(self.height_scale) {
            Err(HeightError::HeightScale)
        } else if !(is_near(0) && is_near(1)) {
            Err(HeightError::TooFar)
        } else {
            Ok(())
        }
    }
}
