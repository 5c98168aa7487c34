//! Placing a vertex where the tangent planes at its crossings best meet.
//!
//! The quadratic error function (QEF) of Ju, Losasso, Schaefer and Warren is the sum of squared
//! distances to those planes. It is minimised in the cell's own unit cube, so the result does not
//! depend on scale.

use super::vertex::Vertex;
use crate::contour::field::{BATCH, Points, Row, each_lane};
use crate::contour::grid::{ChunkFrame, Lattice};
use bytemuck::{Pod, Zeroable};
use hitscan_kernels::{Real, Vec3};

/// Where each sum starts in [`Qef::sums`]. For normals n and crossings p they are n nᵀ (xx, yy,
/// zz, then xy, yz, zx), n, the count, p, and n (n · p).
const SQUARES: usize = 0;
const PRODUCTS: usize = 3;
const NORMALS: usize = 6;
const COUNT: usize = 9;
const POINTS: usize = 10;
const OFFSETS: usize = 13;

/// The plane at a crossing.
pub(super) struct TangentPlane {
    /// The terms that are the same in every cell.
    terms: [f32; POINTS],
    normal: Vec3<f32>,
    /// The crossing is `offset` from `start`, in finest cells.
    start: Lattice,
    offset: Vec3<f32>,
    material: u32,
}

impl TangentPlane {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(start: Lattice, offset: [f32; 3], normal: Vec3<f32>, material: u32) -> Self {
        let Vec3 { x, y, z } = normal;
        let terms = [x * x, y * y, z * z, x * y, y * z, z * x, x, y, z, 1.0];
        Self { terms, normal, start, offset: offset.into(), material }
    }
}

/// The sums from which one vertex is placed.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Qef {
    /// With points in finest cells from `cell`.
    sums: [f32; 16],
    /// The lowest corner and the side of its cell.
    cell: Lattice,
    pub size: i32,
    /// The leading material, and its lead: Boyer and Moore's majority vote.
    material: u32,
    lead: u32,
}

impl Qef {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(cell: Lattice, size: i32) -> Self {
        Self { cell, size, ..Self::zeroed() }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn add(&mut self, tangent: &TangentPlane) {
        let from_cell = |axis: usize| (tangent.start[axis] - self.cell[axis]) as f32;
        let point = Vec3::new(from_cell(0), from_cell(1), from_cell(2)) + tangent.offset;
        let offset = tangent.normal * tangent.normal.dot(point);
        let (common, own) = self.sums.split_at_mut(POINTS);
        common.iter_mut().zip(tangent.terms).for_each(|(sum, term)| *sum += term);
        let terms = [point.x, point.y, point.z, offset.x, offset.y, offset.z];
        own.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);

        self.material = if self.lead == 0 { tangent.material } else { self.material };
        self.lead = if self.material == tangent.material { self.lead + 1 } else { self.lead - 1 };
    }
}

/// Places the vertex of each of `qefs`. Those of one cell must be next to each other.
pub(super) fn place_vertices(frame: &ChunkFrame, qefs: &[Qef], vertices: &mut [Vertex]) {
    let mut batch = Batch { sums: [[1.0; BATCH]; 16], scales: [1.0; BATCH] };
    let mut solved = (Points::default(), Points::default());
    for (qefs, vertices) in qefs.chunks(BATCH).zip(vertices.chunks_mut(BATCH)) {
        for (lane, qef) in qefs.iter().enumerate() {
            batch.sums.iter_mut().zip(qef.sums).for_each(|(row, sum)| row[lane] = sum);
            batch.scales[lane] = qef.size as f32;
        }
        each_lane(
            &batch,
            &mut solved,
            #[cfg_attr(optimized, inline(always))]
            |batch, (positions, normals), lane| {
                positions.set_vector(lane, batch.minimise(lane));
                normals.set_vector(lane, batch.normal(lane));
            },
        );
        for (lane, (qef, vertex)) in qefs.iter().zip(vertices).enumerate() {
            let fractions = solved.0.get(lane);
            let inside = |axis: usize| strictly_inside(span(frame, qef, axis), fractions[axis]);
            *vertex = Vertex {
                position: [inside(0), inside(1), inside(2)],
                normal: solved.1.get(lane),
                material: qef.material,
            };
        }
    }
    separate_siblings(frame, qefs, vertices);
}

/// The two sides of a vertex's cell on one axis.
#[cfg_attr(optimized, inline(always))]
fn span(frame: &ChunkFrame, qef: &Qef, axis: usize) -> (f32, f32) {
    (frame.coordinate(qef.cell[axis]), frame.coordinate(qef.cell[axis] + qef.size))
}

/// Far from the origin the margin is less than a float's spacing, and rounding would undo it.
#[cfg_attr(optimized, inline(always))]
fn strictly_inside((low, high): (f32, f32), fraction: f32) -> f32 {
    match low + (high - low) * fraction {
        position if position <= low => low.next_up(),
        position if position >= high => high.next_down(),
        position => position,
    }
}

/// Moves apart, by a float or two, vertices of one cell that came out in the same place. A
/// position then names one vertex, and welding by position keeps the mesh manifold.
fn separate_siblings(frame: &ChunkFrame, qefs: &[Qef], vertices: &mut [Vertex]) {
    let mut first = 0;
    for (index, qef) in qefs.iter().enumerate().skip(1) {
        if qef.cell != qefs[first].cell {
            first = index;
            continue;
        }
        let (low, high) = span(frame, qef, 0);
        let mut position = vertices[index].position;
        let inward =
            if position[0] - low < high - position[0] { f32::next_up } else { f32::next_down };
        while vertices[first..index].iter().any(|sibling| sibling.position == position) {
            position[0] = inward(position[0]);
        }
        vertices[index].position = position;
    }
}

/// The sums of a batch of vertices in rows, and the sides of their cells.
struct Batch {
    sums: [Row; 16],
    scales: Row,
}

/// A symmetric matrix: its diagonal, and its entries xy, yz and zx.
#[derive(Clone, Copy)]
struct Symmetric {
    diagonal: Vec3<f32>,
    off: Vec3<f32>,
}

impl Symmetric {
    #[cfg_attr(optimized, inline(always))]
    fn times(self, v: Vec3<f32>) -> Vec3<f32> {
        let Self { diagonal: d, off: o } = self;
        Vec3::new(
            d.x * v.x + o.x * v.y + o.z * v.z,
            o.x * v.x + d.y * v.y + o.y * v.z,
            o.z * v.x + o.y * v.y + d.z * v.z,
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn inverse(self) -> Self {
        let Self { diagonal: d, off: o } = self;
        let diagonal =
            Vec3::new(d.y * d.z - o.y * o.y, d.z * d.x - o.z * o.z, d.x * d.y - o.x * o.x);
        let off = Vec3::new(o.y * o.z - o.x * d.z, o.z * o.x - o.y * d.x, o.x * o.y - o.z * d.y);
        let scale = 1.0 / (d.x * diagonal.x + o.x * off.x + o.z * off.z);
        Self { diagonal: diagonal * scale, off: off * scale }
    }
}

impl Batch {
    /// The pull towards the last estimate, beside a weight of 1 for each plane. After three steps
    /// a square corner is met to 10⁻⁴ of a cell and a crease of 30° to 10⁻², while planes within
    /// a few degrees of parallel, which meet far away or nowhere, hardly move the vertex.
    const DAMPING: f32 = 1.0 / 32.0;
    /// The least distance from a vertex to a side of its cell.
    const MARGIN: f32 = 1.0 / 1024.0;

    #[cfg_attr(optimized, inline(always))]
    fn vector(&self, first: usize, lane: usize) -> Vec3<f32> {
        Vec3::new(self.sums[first][lane], self.sums[first + 1][lane], self.sums[first + 2][lane])
    }

    /// The best point in the unit cube, starting from the mean of the crossings.
    #[cfg_attr(optimized, inline(always))]
    fn minimise(&self, lane: usize) -> Vec3<f32> {
        let scale = 1.0 / self.scales[lane];
        let planes =
            Symmetric { diagonal: self.vector(SQUARES, lane), off: self.vector(PRODUCTS, lane) };
        let offsets = self.vector(OFFSETS, lane) * scale;
        let damped = Symmetric { diagonal: planes.diagonal + Vec3::splat(Self::DAMPING), ..planes };
        let inverse = damped.inverse();

        let mut point = self.vector(POINTS, lane) * (scale / self.sums[COUNT][lane]);
        for _ in 0..3 {
            point = point + inverse.times(offsets - planes.times(point));
        }
        // Clamping lifts a point off the planes. Descending along each axis in turn, within the
        // cell, brings it back to them, and leaves a point that was not clamped where it is.
        let clamp = |value: f32| value.larger(Self::MARGIN).smaller(1.0 - Self::MARGIN);
        let Vec3 { x, y, z } = damped.diagonal;
        let rates = Vec3::new(1.0 / x, 1.0 / y, 1.0 / z);
        point = Vec3::new(clamp(point.x), clamp(point.y), clamp(point.z));
        for _ in 0..2 {
            point.x = clamp(point.x + (offsets - planes.times(point)).x * rates.x);
            point.y = clamp(point.y + (offsets - planes.times(point)).y * rates.y);
            point.z = clamp(point.z + (offsets - planes.times(point)).z * rates.z);
        }
        point
    }

    /// The mean normal. Should the normals cancel, any direction is as good as another.
    #[cfg_attr(optimized, inline(always))]
    fn normal(&self, lane: usize) -> Vec3<f32> {
        let sum = self.vector(NORMALS, lane);
        let length = sum.length();
        let normal = sum * (1.0 / length) + Vec3::splat(0.0);
        Vec3::select(length > 1.0 / 4096.0, normal, Vec3::new(0.0, 1.0, 0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contour::grid::Grid;
    use crate::contour::key::ChunkKey;

    /// The vertex of the unit cell with these crossings and normals.
    fn vertex(crossings: &[([f32; 3], [f32; 3])]) -> [f32; 3] {
        let mut qef = Qef::new([0; 3], 1);
        for &(point, normal) in crossings {
            let normal = Vec3::from(normal);
            qef.add(&TangentPlane::new([0; 3], point, normal / normal.length(), 0));
        }
        let mut vertices = [Vertex::default()];
        place_vertices(&Grid::new(1.0, 0).unwrap().frame(ChunkKey::ROOT), &[qef], &mut vertices);
        vertices[0].position
    }

    #[test]
    fn nearly_parallel_planes_leave_the_vertex_between_them() {
        // The planes meet at x = 20.
        let (tilted, up) = ([0.01, 1.0, 0.0], [0.0, 1.0, 0.0]);
        let [x, y, z] = vertex(&[
            ([0.0, 0.6, 0.0], tilted),
            ([0.0, 0.6, 1.0], tilted),
            ([1.0, 0.4, 0.0], up),
            ([1.0, 0.4, 1.0], up),
        ]);
        assert!(0.0 < x && x < 0.9 && 0.4 < y && y < 0.6 && z == 0.5, "{x} {y} {z}");
    }

    #[test]
    fn three_planes_keep_their_corner() {
        let found = vertex(&[
            ([0.3, 0.0, 0.0], [1.0, 0.0, 0.0]),
            ([0.0, 0.4, 0.0], [0.0, 1.0, 0.0]),
            ([0.0, 0.0, 0.6], [0.0, 0.0, 1.0]),
        ]);
        assert!((Vec3::from(found) - Vec3::new(0.3, 0.4, 0.6)).length() < 1e-5, "{found:?}");
    }

    #[test]
    fn crease_beyond_the_cell_leaves_the_vertex_midway_on_the_nearest_side() {
        // Two slopes that meet at x = 0.5, y = 1.5.
        let [x, y, _] =
            vertex(&[([0.0, 0.5, 0.0], [-2.0, 1.0, 0.0]), ([1.0, 0.5, 0.0], [2.0, 1.0, 0.0])]);
        assert!((x - 0.5).abs() < 1e-4 && 0.99 < y && y < 1.0, "{x} {y}");
    }
}
