//! A leaf's eight triangles, made from its nine samples.
//!
//! Lanes 0 to 3 hold the first triangles of its four cells, row by row, and lanes 4 to 7 the second.

use super::grid::CORNERS;
use super::level::Patch;
use super::sample::{Sample, typed};
use super::view::HeightFieldRef;
use crate::triangles::{Holes, Leaves, Triangle};
use hitscan_kernels::{Backend, Block};

/// The leaves of a height field.
pub(super) struct Cells;

/// A lane's cell, in a leaf whose first cell is given.
#[cfg_attr(optimized, inline(always))]
const fn cell_in([x, z]: [u32; 2], lane: usize) -> [u32; 2] {
    [x + lane as u32 % 2, z + lane as u32 / 2 % 2]
}

/// For each diagonal, for x and z, and for each corner and lane: its sample's place in the leaf.
static PLACES: [[[[f32; 8]; 3]; 2]; 2] = {
    let (mut table, mut i) = ([[[[0.0; 8]; 3]; 2]; 2], 0);
    while i < 2 * 2 * 3 * 8 {
        let (diagonal, axis, corner, lane) = (i / 48, i / 24 % 2, i / 8 % 3, i % 8);
        let step = CORNERS[diagonal][lane / 4][corner][axis];
        table[diagonal][axis][corner][lane] = (cell_in([0; 2], lane)[axis] + step as u32) as f32;
        i += 1;
    }
    table
};

impl Leaves for Cells {
    type Data<'a> = HeightFieldRef<'a>;

    const ORDERS_SLOTS: bool = false;

    #[cfg_attr(optimized, inline(always))]
    fn leaf_len(_: u32) -> usize {
        Block::LANES
    }

    #[cfg_attr(optimized, inline(always))]
    fn triangle(field: &HeightFieldRef, leaf: u32, lane: usize) -> Triangle {
        field.triangle(cell_in(Patch::of_leaf(leaf).corner(), lane), lane / 4)
    }

    #[cfg_attr(optimized, inline(always))]
    fn gather<'a, B: Backend>(
        field: &'a HeightFieldRef,
        _: B,
        leaf: u32,
        _: usize,
        room: &'a mut Block,
    ) -> &'a Block {
        let corner = Patch::of_leaf(leaf).corner();
        if cfg!(for_speed) && field.has_cells(corner, [2, 2]) {
            field.gather_interior(corner, room);
        } else {
            field.gather_any(leaf, room);
        }
        room
    }

    #[cfg_attr(optimized, inline(always))]
    fn address(field: &HeightFieldRef, leaf: u32) -> *const u8 {
        field.address(Patch::of_leaf(leaf).corner())
    }
}

impl Holes for HeightFieldRef<'_> {
    #[cfg_attr(for_speed, inline(always))]
    fn filled_lanes(&self, leaf: u32) -> u32 {
        let corner = Patch::of_leaf(leaf).corner();
        if self.materials.is_empty() && self.has_cells(corner, [2, 2]) {
            0xff
        } else {
            self.ground_lanes(corner)
        }
    }
}

impl HeightFieldRef<'_> {
    /// Whether a rectangle of `across` × `down` cells that starts at this one is within the grid.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn has_cells(&self, [x, z]: [u32; 2], [across, down]: [u32; 2]) -> bool {
        let [columns, rows] = self.header.grid.samples;
        (x + across < columns) & (z + down < rows)
    }

    /// Where a sample would be, for prefetching.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn address(&self, [x, z]: [u32; 2]) -> *const u8 {
        let index = z.wrapping_mul(self.header.grid.samples[0]).wrapping_add(x) as usize;
        typed!(self.samples, samples => samples.as_ptr().wrapping_add(index).cast())
    }

    /// Puts a leaf's triangles at the start of `block`, and returns how many there are. Unless there
    /// are none, the other lanes repeat one of them.
    #[inline(never)]
    pub(super) fn load(&self, leaf: u32, block: &mut Block) -> usize {
        let mut lanes = self.filled_lanes(leaf);
        let count = lanes.count_ones() as usize;
        if cfg!(for_speed) && count == Block::LANES {
            self.gather_interior(Patch::of_leaf(leaf).corner(), block);
            return count;
        }
        for lane in 0..Block::LANES {
            let from = lanes.trailing_zeros() as usize % Block::LANES;
            let Triangle { primitive, corners } = Cells::triangle(self, leaf, from);
            block.set(lane, primitive, corners);
            lanes &= if lane + 1 < count { lanes - 1 } else { lanes };
        }
        count
    }

    #[inline(never)]
    fn ground_lanes(&self, corner: [u32; 2]) -> u32 {
        let mut lanes = 0;
        for lane in 0..4 {
            let cell = cell_in(corner, lane);
            lanes |=
                u32::from(self.has_cells(cell, [1, 1]) && !self.source().is_hole(cell)) << lane;
        }
        lanes | lanes << 4
    }

    /// Fills a block with any leaf, a triangle at a time.
    #[inline(never)]
    fn gather_any(&self, leaf: u32, block: &mut Block) {
        Cells::gather_in_turn(self, leaf, 0, block);
    }

    /// Does the same in lanes, for a leaf that is wholly in the grid.
    #[cfg_attr(optimized, inline(always))]
    fn gather_interior(&self, corner: [u32; 2], block: &mut Block) {
        let grid = &self.header.grid;
        let (places, first_id) = (&PLACES[grid.diagonal as usize % 2], self.first_id(corner));
        for axis in 0..2 {
            let (number, side) = (grid.global_index(axis, corner[axis]), grid.cell_size[axis]);
            for (row, places) in block.rows[2 * axis].iter_mut().zip(&places[axis]) {
                *row = places.map(|place| (number + place) * side);
            }
        }
        block.ids = core::array::from_fn(|lane| {
            first_id + self.first_id(cell_in([0; 2], lane)) + lane as u32 / 4
        });
        block.rows[1] = typed!(self.samples, samples => self.heights(samples, corner));
    }

    /// The y of each corner in each lane.
    #[cfg_attr(optimized, inline(always))]
    fn heights<T: Sample>(&self, samples: &[T], [x, z]: [u32; 2]) -> [[f32; 8]; 3] {
        let grid = &self.header.grid;
        let (samples, columns) = (&samples[(z * grid.samples[0] + x) as usize..], grid.columns());
        let rows = [&samples[..3], &samples[columns..][..3], &samples[2 * columns..][..3]];
        let mut heights = [[0.0; 8]; 3];
        for (corner, heights) in heights.iter_mut().enumerate() {
            let mut picked = [rows[0][0]; 8];
            for (lane, picked) in picked.iter_mut().enumerate() {
                let [x, z] = cell_in([0; 2], lane);
                let pick = |diagonal: usize| {
                    let [across, down] = CORNERS[diagonal][lane / 4][corner];
                    rows[z as usize + usize::from(down)][x as usize + usize::from(across)]
                };
                *picked = if grid.diagonal == 0 { pick(0) } else { pick(1) };
            }
            *heights = picked.map(|sample| grid.height(sample));
        }
        heights
    }
}
