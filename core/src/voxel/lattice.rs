//! Where the cells of a grid lie in the world.

use super::block::{CELL_LIMIT, CellBox, per_axis};
use super::error::VoxelError;
use crate::geometry::{Aabb, MAX_COORDINATE};

/// Where a grid's cells lie: cell `i` spans `origin + i * size` to `origin + (i + 1) * size`.
///
/// Queries work those planes out in `f64`, so neighbours share theirs exactly whatever the size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    origin: [f32; 3],
    cell_size: [f32; 3],
}

impl Lattice {
    /// Cubes of side 1, with the low corner of cell (0, 0, 0) at zero.
    pub const UNIT: Self = Self { origin: [0.0; 3], cell_size: [1.0; 3] };

    /// Cubes of any size, with the low corner of cell (0, 0, 0) at `origin`.
    pub fn new(origin: impl Into<[f32; 3]>, cell_size: f32) -> Result<Self, VoxelError> {
        Self::with_sides(origin.into(), [cell_size; 3])
    }

    /// Cells whose sides differ from axis to axis.
    pub const fn with_sides(origin: [f32; 3], cell_size: [f32; 3]) -> Result<Self, VoxelError> {
        let mut axis = 0;
        while axis < 3 {
            let size = cell_size[axis];
            if !(size >= 1.0 / (1 << 30) as f32 && size <= (1_u64 << 34) as f32) {
                return Err(VoxelError::BadCellSize);
            }
            if origin[axis].is_nan() || origin[axis].abs() > MAX_COORDINATE {
                return Err(VoxelError::BadOrigin);
            }
            axis += 1;
        }
        Ok(Self { origin, cell_size })
    }

    /// The low corner of cell (0, 0, 0).
    #[inline]
    pub fn origin(&self) -> [f32; 3] {
        self.origin
    }

    /// The sides of a cell.
    #[inline]
    pub fn cell_size(&self) -> [f32; 3] {
        self.cell_size
    }

    /// The cell that holds a point, or the higher one if it is on a face. `None` if out of range.
    pub fn cell_at(&self, point: impl Into<[f32; 3]>) -> Option<[i32; 3]> {
        let point = point.into();
        let cell = per_axis(|axis| self.layer_at(axis, point[axis].into()));
        (CellBox::EVERY_CELL.contains(cell) && !point.iter().any(|c| c.is_nan())).then_some(cell)
    }

    /// The box of one cell.
    pub fn cell_bounds(&self, cell: impl Into<[i32; 3]>) -> Aabb {
        let cell = cell.into();
        self.bounds(CellBox { min: cell, max: cell })
    }

    /// The box of several cells, rounded to the nearest `f32`.
    pub fn bounds(&self, cells: CellBox) -> Aabb {
        if cells.is_empty() {
            return Aabb::EMPTY;
        }
        let [low, high] = self.corners(cells);
        Aabb::new(low.map(|c| c as f32 + 0.0), high.map(|c| c as f32 + 0.0))
    }

    /// Every cell that a box touches, and perhaps a few more. It may reach just out of range.
    #[inline]
    pub(crate) fn cells_around(&self, bounds: Aabb) -> CellBox {
        if bounds.is_empty() {
            return CellBox::EMPTY;
        }
        CellBox {
            min: per_axis(|axis| self.layer_at(axis, bounds.min[axis].next_down().into())),
            max: per_axis(|axis| self.layer_at(axis, bounds.max[axis].next_up().into())),
        }
    }

    /// The low and high corners of a box of cells.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn corners(&self, cells: CellBox) -> [[f64; 3]; 2] {
        [
            per_axis(|axis| self.coordinate(axis, cells.min[axis].into())),
            per_axis(|axis| self.coordinate(axis, f64::from(cells.max[axis]) + 1.0)),
        ]
    }

    /// From cells to the world.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn coordinate(&self, axis: usize, cells: f64) -> f64 {
        f64::from(self.origin[axis]) + cells * f64::from(self.cell_size[axis])
    }

    /// From the world to cells.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn in_cells(&self, axis: usize, coordinate: f64) -> f64 {
        (coordinate - f64::from(self.origin[axis])) / f64::from(self.cell_size[axis])
    }

    /// The layer of cells that holds a coordinate, held to just outside the range.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn layer_at(&self, axis: usize, coordinate: f64) -> i32 {
        let cells = self.in_cells(axis, coordinate);
        let truncated = (cells as i32).clamp(-CELL_LIMIT, CELL_LIMIT);
        truncated - i32::from(cells < f64::from(truncated))
    }
}

impl Default for Lattice {
    fn default() -> Self {
        Self::UNIT
    }
}
