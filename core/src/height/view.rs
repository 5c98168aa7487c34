//! The borrowed height field that every query runs on.

use super::grid::{CORNERS, Grid};
use super::pyramid::{Header, Source, cells_in};
use super::sample::{Sample, Samples, typed};
use crate::memory::Line;
use crate::triangles::Triangle;
use core::fmt;

/// A borrowed, valid height field, with samples of either type. Query it through
/// [`Collider`](crate::Collider).
#[derive(Clone, Copy)]
pub struct HeightFieldRef<'a> {
    pub(crate) header: &'a Header,
    pub(crate) samples: Samples<'a>,
    /// One for each cell, or none.
    pub(crate) materials: &'a [u8],
    /// The pyramid is at the start of these.
    pub(crate) lines: &'a [Line],
}

impl<'a> HeightFieldRef<'a> {
    /// Where its samples lie.
    pub fn grid(&self) -> Grid {
        self.header.grid
    }

    /// The samples row by row, if they are of type `T`.
    pub fn samples<T: Sample>(&self) -> Option<&'a [T]> {
        (self.samples.width() == size_of::<T>()).then(|| bytemuck::cast_slice(self.sample_bytes()))
    }

    /// Each cell's material row by row, or nothing if it has none.
    pub fn materials(&self) -> &'a [u8] {
        self.materials
    }

    /// The bytes that the samples, the materials and the pyramid take.
    pub fn size_in_bytes(&self) -> usize {
        self.sample_bytes().len() + self.materials.len() + size_of_val(self.used_lines())
    }

    /// Every triangle, in the order of their ids. A hole's are left out.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> + use<'a> {
        let field = *self;
        let ground = cells_in(self.header.all()).filter(move |&cell| !field.source().is_hole(cell));
        ground.flat_map(move |cell| [0, 1].map(|half| field.triangle(cell, half)))
    }

    /// Checks all that queries rely on, in a field that came from outside.
    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        let (grid, given) = (self.header.grid, self.header);
        let header = Header::new(grid, self.samples, self.lines.len())
            .map_err(|_| "its grid, its samples or its size is unsound")?;
        if (Header { bounds: given.bounds, ..header }) != *given
            || grid.diagonal > 1
            || self.used_lines().len() != self.lines.len()
            || ![0, grid.cell_count()].contains(&self.materials.len())
        {
            return Err("the field's header does not fit its sections");
        }
        let agrees = self.source().agrees_with(self.lines);
        agrees.then_some(()).ok_or("the ranges of heights are not those of the samples")
    }

    #[inline]
    pub(crate) fn sample_bytes(&self) -> &'a [u8] {
        typed!(self.samples, samples => bytemuck::cast_slice(samples))
    }

    pub(crate) fn used_lines(&self) -> &'a [Line] {
        &self.lines[..self.header.grid.lines(self.samples.width())]
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn source(&self) -> Source<'a> {
        Source { header: self.header, samples: self.samples, materials: self.materials }
    }

    /// Where a sample is. One beyond the grid is taken to be the last. The grid has a cell.
    #[cfg_attr(microcontroller, inline(never))]
    pub(super) fn vertex(&self, [x, z]: [u32; 2]) -> [f32; 3] {
        let grid = &self.header.grid;
        let [x, z] = [x.min(grid.samples[0] - 1), z.min(grid.samples[1] - 1)];
        let y = typed!(self.samples, samples => grid.height(samples[(z * grid.samples[0] + x) as usize]));
        [grid.coordinate(0, x), y, grid.coordinate(1, z)]
    }

    /// The id of a cell's first triangle.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn first_id(&self, [x, z]: [u32; 2]) -> u32 {
        2 * (z * self.header.grid.cells()[0] + x)
    }

    /// Half 0 or 1 of a cell.
    #[inline(never)]
    pub(super) fn triangle(&self, [x, z]: [u32; 2], half: usize) -> Triangle {
        let steps = &CORNERS[self.header.grid.diagonal as usize % 2][half % 2];
        let mut corners = [[0.0; 3]; 3];
        for (corner, &[across, down]) in corners.iter_mut().zip(steps) {
            *corner = self.vertex([x + u32::from(across), z + u32::from(down)]);
        }
        Triangle { primitive: self.first_id([x, z]) + half as u32, corners }
    }
}

impl fmt::Debug for HeightFieldRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HeightFieldRef").field("grid", &self.header.grid).finish_non_exhaustive()
    }
}
