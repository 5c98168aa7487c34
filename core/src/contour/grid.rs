//! The lattice that every level of detail samples.
//!
//! A point of the lattice has integer coordinates, counted in finest cells from the origin, and
//! one formula turns those into a position. So every level and every piece that samples a point
//! hands the field the same bits, and they agree on whether it is solid.

use super::error::ContourError;
use super::key::ChunkKey;
use crate::geometry::Aabb;

/// A point of the lattice, in finest cells from the origin.
pub(super) type Lattice = [i32; 3];

/// A cube of cells centred on the origin of the terrain's frame, and its division into chunks.
///
/// A chunk of level 0 has cells of the finest size. Each level above doubles the cell size and
/// keeps the number of cells, up to level [`depth`](Self::depth), whose one chunk is the grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    cell_size: f32,
    depth: u32,
    chunk_cells: u32,
}

impl Grid {
    /// With more cells than this across, the outermost would be too few floats wide to hold
    /// several distinct vertices.
    const MAX_CELLS: u64 = 1 << 19;

    /// A grid that is 2^`depth` finest chunks across, each of 64³ cells of side `cell_size`.
    ///
    /// # Errors
    /// As for [`with_chunk_cells`](Self::with_chunk_cells).
    pub fn new(cell_size: f32, depth: u32) -> Result<Self, ContourError> {
        Self::with_chunk_cells(cell_size, depth, 64)
    }

    /// A grid whose chunks are `chunk_cells` cells across.
    ///
    /// # Errors
    /// `chunk_cells` must be 8, 16, 32 or 64, `cell_size` within 2⁻¹⁶ … 2¹⁶, and the grid at most
    /// 2¹⁹ finest cells across.
    pub fn with_chunk_cells(
        cell_size: f32,
        depth: u32,
        chunk_cells: u32,
    ) -> Result<Self, ContourError> {
        let in_range = (1.0 / 65536.0..=65536.0).contains(&cell_size);
        ContourError::require(in_range, "the cell size", "between 2^-16 and 2^16")?;
        let supported = matches!(chunk_cells, 8 | 16 | 32 | 64);
        ContourError::require(supported, "the cells across a chunk", "8, 16, 32 or 64")?;
        let fits = u64::from(chunk_cells) << depth.min(32) <= Self::MAX_CELLS;
        ContourError::require(fits, "the grid", "at most 524288 finest cells across")?;
        Ok(Self { cell_size, depth, chunk_cells })
    }

    /// The side of a cell of level 0.
    pub const fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// The number of steps from the root to a chunk of level 0, which is also the root's level.
    pub const fn depth(&self) -> u32 {
        self.depth
    }

    /// The number of cells across a chunk, at any level.
    pub const fn chunk_cells(&self) -> u32 {
        self.chunk_cells
    }

    /// The level of `chunk`: its cells are 2^level finest cells wide. A key deeper than the grid
    /// cannot be meshed, and gets 0.
    pub const fn level(&self, chunk: ChunkKey) -> u32 {
        self.depth.saturating_sub(chunk.depth())
    }

    /// The cube that `chunk` covers.
    pub fn bounds(&self, chunk: ChunkKey) -> Aabb {
        self.frame(chunk).cube(0, self.chunk_cells as i32)
    }

    /// How far apart two surfaces may be and still count as one: the rounding of any position in
    /// the grid. It is the same at every level, so that levels agree about the points they share.
    pub(super) fn tolerance(&self) -> f32 {
        let across = (self.chunk_cells << self.depth) as f32;
        self.cell_size * (across * f32::EPSILON).max(1.0 / 1024.0)
    }

    pub(super) fn frame(&self, chunk: ChunkKey) -> ChunkFrame {
        let (level, cells) = (self.level(chunk), self.chunk_cells as i32);
        let half = cells << self.depth >> 1;
        let corner = chunk.coordinates().map(|c| c as i32 * (cells << level) - half);
        ChunkFrame { corner, level, cells, cell_size: self.cell_size }
    }
}

/// Where a chunk lies in the lattice. Its own coordinates count its cells from its lowest corner.
#[derive(Clone, Copy)]
pub(super) struct ChunkFrame {
    corner: Lattice,
    pub level: u32,
    pub cells: i32,
    pub cell_size: f32,
}

impl ChunkFrame {
    /// The point at the chunk's own coordinates `at`.
    #[cfg_attr(optimized, inline(always))]
    pub fn lattice(&self, [x, y, z]: [i32; 3]) -> Lattice {
        let [cx, cy, cz] = self.corner;
        [cx + (x << self.level), cy + (y << self.level), cz + (z << self.level)]
    }

    /// One coordinate of a lattice point, in the terrain's frame.
    #[cfg_attr(optimized, inline(always))]
    pub fn coordinate(&self, lattice: i32) -> f32 {
        lattice as f32 * self.cell_size
    }

    /// A lattice point in the terrain's frame.
    #[cfg_attr(optimized, inline(always))]
    pub fn position(&self, [x, y, z]: Lattice) -> [f32; 3] {
        [self.coordinate(x), self.coordinate(y), self.coordinate(z)]
    }

    /// The box between two points in the chunk's own coordinates.
    pub fn region(&self, min: [i32; 3], max: [i32; 3]) -> Aabb {
        Aabb::new(self.position(self.lattice(min)), self.position(self.lattice(max)))
    }

    /// The cube from `min` to `max` on every axis of the chunk's own coordinates.
    pub fn cube(&self, min: i32, max: i32) -> Aabb {
        self.region([min; 3], [max; 3])
    }
}
