//! The cells on both sides of a chunk's faces, which may be of three levels.
//!
//! Coordinates are the chunk's own, in its cells. Every answer is a fact about the terrain's cells
//! and not about this chunk, so all the seams that use a cell get the same one.

use super::builder::{RING, cell_beside};
use super::cycles::{CORNERS, PointSet, point_at};
use crate::contour::field::ones;
use crate::contour::piece::{Neighbour, Neighbours};

/// A cell of this chunk's level (`size` 1) or of the next coarser (`size` 2).
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub corner: [i32; 3],
    pub size: i32,
}

pub(super) struct Neighbourhood {
    neighbours: Neighbours,
    /// For cells of size 1 and of size 2, a bit for each neighbouring cube whose cells are finer.
    finer: [u32; 2],
    cells: i32,
}

impl Neighbourhood {
    pub fn new(neighbours: Neighbours, cells: i32) -> Self {
        let finer = [Neighbour::Finer, Neighbour::Equal].map(|kind| neighbours.bits_of(kind));
        Self { neighbours, finer, cells }
    }

    /// The offset of the chunk-sized cube that holds the unit cell at `at`.
    fn offset(&self, [x, y, z]: [i32; 3]) -> [i32; 3] {
        let side = |at: i32| i32::from(at >= self.cells) - i32::from(at < 0);
        [side(x), side(y), side(z)]
    }

    fn neighbour(&self, at: [i32; 3]) -> Neighbour {
        self.neighbours.at(self.offset(at))
    }

    /// The cell that holds the unit cell at `at`, unless it is finer or outside the grid.
    pub fn cell(&self, at: [i32; 3]) -> Option<Cell> {
        match self.neighbour(at) {
            Neighbour::Equal => Some(Cell { corner: at, size: 1 }),
            Neighbour::Coarser => Some(Cell { corner: at.map(|at| at & !1), size: 2 }),
            Neighbour::Finer | Neighbour::Outside => None,
        }
    }

    /// The cell across a face of `cell`, if it is of the same size.
    pub fn twin(&self, cell: Cell, face: u8) -> Option<Cell> {
        let mut at = cell.corner;
        at[usize::from(face / 2)] += (i32::from(face & 1) * 2 - 1) * cell.size;
        self.cell(at).filter(|twin| twin.size == cell.size)
    }

    /// The cells round an edge of this chunk, if its polygon is this chunk's to make: none is
    /// finer or missing, and the first of this level is in this chunk.
    pub fn ring(&self, start: [i32; 3], axis: usize) -> Option<[Cell; 4]> {
        let [a, b, c, d] = RING.map(|across| self.cell(cell_beside(start, axis, across)));
        let ring = [a?, b?, c?, d?];
        let owner = ring.iter().find(|cell| cell.size == 1)?;
        (self.offset(owner.corner) == [0; 3]).then_some(ring)
    }

    /// The boundary points of `cell` that are sampled: its corners, and those of finer cells.
    pub fn sampled(&self, cell: Cell) -> PointSet {
        // Of the three rows of points across each axis, those that lie in each of the three slabs
        // of chunk-sized cubes.
        let slabs = [0, 1, 2].map(|axis| {
            let mut slabs = [0; 3];
            for (row, points) in (0..).zip(ROWS[axis]) {
                let twice = 2 * cell.corner[axis] + row * cell.size;
                let within =
                    [twice <= 0, (0..=2 * self.cells).contains(&twice), twice >= 2 * self.cells];
                for (slab, within) in slabs.iter_mut().zip(within) {
                    *slab |= if within { points } else { 0 };
                }
            }
            slabs
        });
        ones(self.finer[cell.size as usize - 1].into()).fold(CORNERS, |sampled, cube| {
            let [x, y, z] = point_at(cube).map(|slab| slab as usize);
            sampled | slabs[0][x] & slabs[1][y] & slabs[2][z]
        })
    }
}

/// The boundary points whose coordinate on each axis is 0, 1 and 2.
const ROWS: [[PointSet; 3]; 3] = {
    let (mut rows, mut point) = ([[0; 3]; 3], 0);
    while point < 27 {
        let [x, y, z] = point_at(point);
        rows[0][x as usize] |= 1 << point;
        rows[1][y as usize] |= 1 << point;
        rows[2][z as usize] |= 1 << point;
        point += 1;
    }
    rows
};
