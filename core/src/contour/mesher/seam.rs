//! The polygons that involve a chunk's outermost cells, and so depend on its neighbours.
//!
//! Nothing is read from another piece. Each cell that a polygon needs is traced and placed afresh
//! from the field, with the same crossings in the same order as wherever else it is used, so a
//! shared vertex comes out with the same bits.

use super::builder::MeshBuilder;
use super::crossings::{Crossings, Edge, NO_VERTEX};
use super::cycles::{CORNERS, Cycles, Pattern, PointSet, case_of, edge_at, edge_id, point_at};
use super::neighbourhood::{Cell, Neighbourhood};
use super::qef::Qef;
use super::sampler::Sampler;
use super::signs::{Signs, bits};
use crate::contour::error::ContourError;
use crate::contour::field::{BATCH, Points, ones};
use crate::contour::grid::Lattice;
use bytemuck::{Pod, Zeroable};

/// A corner of a quad, before its vertex is known. Corners sort by cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Corner(u64);

impl Corner {
    /// Corner number `index`, which is the vertex of `cell` whose cycle crosses `edge`.
    fn new(cell: Cell, edge: u32, index: u32) -> Self {
        let [x, y, z] = cell.corner.map(|at| (at + 2) as u32);
        let cell = z << 15 | y << 8 | x << 1 | (cell.size - 1) as u32;
        Self(u64::from(cell) << 40 | u64::from(edge) << 32 | u64::from(index))
    }

    fn shares_cell(&self, other: &Self) -> bool {
        self.0 >> 40 == other.0 >> 40
    }

    fn cell(self) -> Cell {
        let corner = [41, 48, 55].map(|shift| (self.0 >> shift & 127) as i32 - 2);
        Cell { corner, size: (self.0 >> 40 & 1) as i32 + 1 }
    }

    fn edge(self) -> u32 {
        u32::from((self.0 >> 32) as u8)
    }

    fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

/// Adds the polygons of a seam. `corners` and `vertices` have four places for each quad that
/// `builder` can hold.
pub(super) fn mesh_seam(
    sampler: &Sampler,
    signs: &Signs,
    neighbourhood: &Neighbourhood,
    (corners, vertices): (&mut [Corner], &mut [u32]),
    builder: &mut MeshBuilder,
) -> Result<(), ContourError> {
    list_quads(signs, neighbourhood, sampler.frame.cells, corners, builder);
    builder.check_triangles()?;
    let corners = &mut corners[..4 * builder.quad_count];
    corners.sort_unstable();

    let mut tracer =
        Tracer { sampler, neighbourhood, crossings: Crossings::new(*sampler), builder };
    let mut groups = corners.chunk_by(Corner::shares_cell).peekable();
    let mut points = Points::default();
    while groups.peek().is_some() {
        // As many cells as have all their points in one batch.
        let mut batch: [(&[Corner], PointSet); BATCH / 8] = Default::default();
        let (mut len, mut lanes) = (0, 0);
        while let Some(&group) = groups.peek() {
            let sampled = neighbourhood.sampled(group[0].cell());
            if lanes + sampled.count_ones() as usize > BATCH {
                break;
            }
            lanes = tracer.gather(group[0].cell(), sampled, &mut points, lanes);
            batch[len] = (group, sampled);
            len += 1;
            groups.next();
        }
        let mut signs = tracer.signs(&mut points, lanes)?;
        for &(group, sampled) in &batch[..len] {
            tracer.trace(group, sampled, take_signs(&mut signs, sampled), vertices)?;
        }
    }
    tracer.crossings.flush(tracer.builder)?;
    builder.renumber(|corner| vertices[corner as usize]);
    Ok(())
}

/// Adds the seam's quads, with the numbers of their `corners` in place of vertices.
fn list_quads(
    signs: &Signs,
    neighbourhood: &Neighbourhood,
    cells: i32,
    corners: &mut [Corner],
    builder: &mut MeshBuilder,
) {
    for (z, y) in (0..cells + 1).flat_map(|z| (0..cells + 1).map(move |y| (z, y))) {
        for axis in 0..3 {
            // The body has the edges whose cells all lie from 1 to `cells` − 2.
            let inner = |other: usize| if other == axis { 1..cells - 1 } else { 2..cells - 1 };
            let in_body = inner(1).contains(&y) && inner(2).contains(&z);
            let body = if in_body { bits(inner(0)) } else { 0 };
            for x in ones(signs.crossed(axis, y, z, (0, cells)) & !body) {
                let start = [x as i32, y, z];
                let Some(ring) = neighbourhood.ring(start, axis) else { continue };
                let first = 4 * builder.quad_count as u32;
                let room = corners.iter_mut().skip(first as usize);
                for ((corner, cell), index) in room.zip(ring).zip(first..) {
                    let within = [0, 1, 2].map(|a| (start[a] - cell.corner[a]) * (3 - cell.size));
                    *corner = Corner::new(cell, edge_id(within, axis), index);
                }
                builder.add_quad([0, 1, 2, 3].map(|i| first + i), signs.line(y, z) >> x & 1 != 0);
            }
        }
    }
}

/// Takes one of the low bits of `signs` for each of the points `sampled`.
fn take_signs(signs: &mut u64, sampled: PointSet) -> PointSet {
    ones(sampled.into()).fold(0, |solid, point| {
        let sign = *signs as u32 & 1;
        *signs >>= 1;
        solid | sign << point
    })
}

/// Turns cells into vertices.
struct Tracer<'a, 'builder> {
    sampler: &'a Sampler<'a>,
    neighbourhood: &'a Neighbourhood,
    crossings: Crossings<'a>,
    builder: &'a mut MeshBuilder<'builder>,
}

impl Tracer<'_, '_> {
    /// A length given in halves of `cell`, in finest cells. A cell of level 0 is never halved.
    fn length(&self, cell: Cell, halves: i32) -> i32 {
        (halves * cell.size) << self.sampler.frame.level >> 1
    }

    /// The point that is `halves` from the lowest corner of `cell`.
    fn lattice(&self, cell: Cell, halves: [i32; 3]) -> Lattice {
        let corner = self.sampler.frame.lattice(cell.corner);
        let along = |axis: usize| corner[axis] + self.length(cell, halves[axis]);
        [along(0), along(1), along(2)]
    }

    /// Puts the points `sampled` in the lanes from `lane` on, and returns the next free lane.
    fn gather(&self, cell: Cell, sampled: PointSet, points: &mut Points, lane: usize) -> usize {
        ones(sampled.into()).fold(lane, |lane, point| {
            points.set(lane, self.sampler.frame.position(self.lattice(cell, point_at(point))));
            lane + 1
        })
    }

    /// The signs of the first `lanes` points.
    fn signs(&self, points: &mut Points, lanes: usize) -> Result<u64, ContourError> {
        (lanes..BATCH).for_each(|lane| points.set(lane, points.get(0)));
        self.sampler.signs(points)
    }

    /// The face of `cell` on which the solid is parted: see [`Pattern::tunnel`].
    fn parted_face(&self, cell: Cell, solid: PointSet) -> Result<Option<u8>, ContourError> {
        let tunnel = |solid| Pattern::of(case_of(solid), false).tunnel();
        let Some(face) = tunnel(solid) else { return Ok(None) };
        let Some(twin) = self.neighbourhood.twin(cell, face) else { return Ok(None) };
        let mut points = Points::default();
        let lanes = self.gather(twin, CORNERS, &mut points, 0);
        let beyond = take_signs(&mut self.signs(&mut points, lanes)?, CORNERS);
        Ok((tunnel(beyond) == Some(face ^ 1)).then_some(face))
    }

    /// Adds the vertices of the cell of `corners`, and notes each corner's in `vertices`.
    fn trace(
        &mut self,
        corners: &[Corner],
        sampled: PointSet,
        solid: PointSet,
        vertices: &mut [u32],
    ) -> Result<(), ContourError> {
        let cell = corners[0].cell();
        let cycles = Cycles::trace(sampled, solid, self.parted_face(cell, solid)?);
        let cycles = cycles.as_slice();
        let qef = Qef::new(self.lattice(cell, [0; 3]), self.length(cell, 2));
        let first = self.builder.add_vertices(cycles.len() as u32, qef);
        for (&cycle, vertex) in cycles.iter().zip(first..) {
            for (start, axis, halves) in ones(cycle).map(|id| edge_at(id, sampled)) {
                let (start, length) = (self.lattice(cell, start), self.length(cell, halves));
                let vertices = [vertex, NO_VERTEX, NO_VERTEX, NO_VERTEX];
                self.crossings.push(Edge { start, axis, length, vertices }, self.builder)?;
            }
        }
        for corner in corners {
            let Some(cycle) = cycles.iter().position(|edges| edges >> corner.edge() & 1 != 0)
            else {
                let start = self.lattice(cell, edge_at(corner.edge(), sampled).0);
                let position = self.sampler.frame.position(start);
                return Err(ContourError::Inconsistent { position });
            };
            vertices[corner.index()] = first + cycle as u32;
        }
        Ok(())
    }
}
