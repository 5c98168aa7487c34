//! The polygons among cells of one chunk: the fast path, which has nearly all of a terrain.
//!
//! One sweep up z numbers the vertices of each layer of cells, then joins them round the crossed
//! edges below and within it. Cells and edges are found a line at a time, in bits.

use super::builder::{MeshBuilder, RING, cell_beside};
use super::crossings::{Crossings, Edge, NO_VERTEX};
use super::cycles::Pattern;
use super::qef::Qef;
use super::sampler::Sampler;
use super::signs::{Bits, Signs, bits};
use crate::contour::error::ContourError;
use crate::contour::field::ones;

/// A crossed cell: the first of its vertices, and which edge belongs to which.
pub(super) type Cell = [u32; 2];

/// Adds the polygons whose cells are all at least `inset` cells inside the chunk.
pub(super) fn mesh_body(
    sampler: &Sampler,
    signs: &Signs,
    inset: i32,
    layers: &mut [Cell],
    builder: &mut MeshBuilder,
) -> Result<(), ContourError> {
    let cells = sampler.frame.cells;
    let mut sweep = Sweep { sampler, signs, layers, min: inset, max: cells - inset };
    let mut crossings = Crossings::new(*sampler);
    for z in sweep.min..sweep.max + 1 {
        if z < sweep.max {
            sweep.number_layer(z, builder);
        }
        sweep.join_layer(z, &mut crossings, builder)?;
    }
    crossings.flush(builder)
}

struct Sweep<'a> {
    sampler: &'a Sampler<'a>,
    signs: &'a Signs<'a>,
    /// The cells of this layer and the one below. Only those that are crossed are up to date.
    layers: &'a mut [Cell],
    /// The cube of points whose cells are meshed.
    min: i32,
    max: i32,
}

/// The case of the cell at `x` between four lines.
#[cfg_attr(optimized, inline(always))]
fn case(lines: [Bits; 4], x: i32) -> u8 {
    let pair = |line: usize| ((lines[line] >> x) as u8 & 3) << (2 * line);
    pair(0) | pair(1) | pair(2) | pair(3)
}

impl Sweep<'_> {
    #[cfg_attr(optimized, inline(always))]
    fn slot(&self, [x, y, z]: [i32; 3]) -> usize {
        ((y * self.sampler.frame.cells + x) * 2 + (z & 1)) as usize
    }

    fn number_layer(&mut self, z: i32, builder: &mut MeshBuilder) {
        let frame = &self.sampler.frame;
        for y in self.min..self.max {
            let lines @ [a, b, c, d] = self.signs.around(y, z);
            let (any, all) = (a | b | c | d, a & b & c & d);
            for x in ones((any | any >> 1) & !(all & all >> 1) & bits(self.min..self.max)) {
                let cell = [x as i32, y, z];
                let case = case(lines, cell[0]);
                let mut pattern = Pattern::of(case, false);
                if pattern.tunnel().is_some_and(|face| self.tunnel_continues(cell, face)) {
                    pattern = Pattern::of(case, true);
                }
                let qef = Qef::new(frame.lattice(cell), 1 << frame.level);
                self.layers[self.slot(cell)] =
                    [builder.add_vertices(pattern.cycles(), qef), pattern.0];
            }
        }
    }

    /// Whether the cell beyond `face` also has a tunnel through it.
    #[cold]
    fn tunnel_continues(&self, mut cell: [i32; 3], face: u8) -> bool {
        let axis = usize::from(face / 2);
        cell[axis] += i32::from(face & 1) * 2 - 1;
        let [x, y, z] = cell;
        (0..self.sampler.frame.cells).contains(&cell[axis])
            && Pattern::of(case(self.signs.around(y, z), x), false).tunnel() == Some(face ^ 1)
    }

    fn join_layer(
        &self,
        z: i32,
        crossings: &mut Crossings,
        builder: &mut MeshBuilder,
    ) -> Result<(), ContourError> {
        for y in self.min..self.max + 1 {
            self.join_line::<0>(y, z, crossings, builder)?;
            self.join_line::<1>(y, z, crossings, builder)?;
            self.join_line::<2>(y, z, crossings, builder)?;
        }
        Ok(())
    }

    #[cfg_attr(optimized, inline(always))]
    fn join_line<const AXIS: usize>(
        &self,
        y: i32,
        z: i32,
        crossings: &mut Crossings,
        builder: &mut MeshBuilder,
    ) -> Result<(), ContourError> {
        let frame = &self.sampler.frame;
        let (u, v) = ((AXIS + 1) % 3, (AXIS + 2) % 3);
        for x in ones(self.signs.crossed(AXIS, y, z, (self.min, self.max))) {
            let start = [x as i32, y, z];
            let within = |at: i32| self.min <= at && at < self.max;
            let mut vertices = [NO_VERTEX; 4];
            for (vertex, across) in vertices.iter_mut().zip(RING) {
                let cell = cell_beside(start, AXIS, across);
                if within(cell[u]) && within(cell[v]) {
                    let [first, pattern] = self.layers[self.slot(cell)];
                    *vertex = first + Pattern(pattern).cycle(AXIS, across);
                }
            }
            // Opposite cells: if both are there, so are the other two.
            if vertices[0] != NO_VERTEX && vertices[2] != NO_VERTEX {
                builder.add_quad(vertices, self.signs.line(y, z) >> x & 1 != 0);
            }
            let start = frame.lattice(start);
            let edge = Edge { start, axis: AXIS, length: 1 << frame.level, vertices };
            crossings.push(edge, builder)?;
        }
        Ok(())
    }
}
