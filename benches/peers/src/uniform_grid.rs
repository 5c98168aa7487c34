//! A uniform grid as a broad phase, for spheres of one radius.

use glam::{UVec3, Vec3, Vec4};
use hitscan::Sphere;
use std::ops::Range;

/// A grid that is refilled by a counting sort, with all of its buffers kept between steps.
#[derive(Default)]
pub struct UniformGrid {
    /// The cell of each sphere.
    cells: Vec<u32>,
    /// Where each cell's spheres start in `sorted`.
    starts: Vec<u32>,
    /// Each sphere's centre and index, in the order of the cells.
    sorted: Vec<(Vec3, u32)>,
    /// Those centres again, a row for each axis.
    rows: [Vec<f32>; 3],
    /// A sphere's place, that of eight candidates, and a bit for each that is near.
    found: Vec<[u32; 3]>,
    /// The pairs that the last step found, the smaller index first.
    pub pairs: Vec<(u32, u32)>,
}

impl UniformGrid {
    /// Sorts the moved spheres into cells, and finds those that touch, one candidate at a time.
    #[inline(never)]
    pub fn step_plain(&mut self, spheres: &[Sphere]) {
        let (lattice, rough) = self.sort(spheres);
        for (place, &(center, _)) in self.sorted.iter().enumerate() {
            for run in lattice.later_runs(&self.starts, place, center) {
                for other in run {
                    if center.distance_squared(self.sorted[other].0) <= rough {
                        push_if_touching(
                            &mut self.pairs,
                            spheres,
                            [place, other].map(|at| self.sorted[at]),
                        );
                    }
                }
            }
        }
    }

    /// The same, testing eight candidates at once, with hardly a branch that depends on the spheres.
    #[inline(never)]
    pub fn step_in_lanes(&mut self, spheres: &[Sphere]) {
        const CHUNK: usize = 256;
        let (lattice, rough) = self.sort(spheres);
        let Self { starts, sorted, rows, found, pairs, .. } = self;
        for (axis, row) in rows.iter_mut().enumerate() {
            row.clear();
            row.extend(sorted.iter().map(|(center, _)| center[axis]).chain([0.0; 8]));
        }
        let [xs, ys, zs] = rows.each_ref().map(Vec::as_slice);
        for (chunk, first) in sorted.chunks(CHUNK).zip((0..).step_by(CHUNK)) {
            let mut len = 0;
            for (&(center, _), place) in chunk.iter().zip(first..) {
                for Range { mut start, end } in lattice.later_runs(starts, place, center) {
                    loop {
                        let near = |at: usize| {
                            let gap = |row: &[f32], from: f32| Vec4::from_slice(&row[at..]) - from;
                            let (x, y, z) =
                                (gap(xs, center.x), gap(ys, center.y), gap(zs, center.z));
                            (x * x + y * y + z * z).cmple(Vec4::splat(rough)).bitmask()
                        };
                        let lanes = (near(start) | near(start + 4) << 4)
                            & ((1 << (end - start).min(8)) - 1);
                        if len == found.len() {
                            found.push([0; 3]);
                        }
                        found[len] = [place as u32, start as u32, lanes];
                        (len, start) = (len + usize::from(lanes != 0), start + 8);
                        if start >= end {
                            break;
                        }
                    }
                }
            }
            for &[place, start, mut lanes] in &found[..len] {
                while lanes != 0 {
                    let both = [place, start + lanes.trailing_zeros()];
                    push_if_touching(pairs, spheres, both.map(|at| sorted[at as usize]));
                    lanes &= lanes - 1;
                }
            }
        }
    }

    /// Also returns a squared distance beyond which single precision rules a pair out.
    fn sort(&mut self, spheres: &[Sphere]) -> (Lattice, f32) {
        let diameter = 2.0 * spheres[0].radius;
        let lattice = Lattice::around(spheres, diameter);
        self.pairs.clear();
        self.cells.clear();
        self.cells.extend(centers(spheres).map(|center| lattice.cell(center)));
        self.starts.clear();
        self.starts.resize(lattice.cells + 1, 0);
        self.cells.iter().for_each(|&cell| self.starts[cell as usize] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.resize(spheres.len(), (Vec3::ZERO, 0));
        for ((center, &cell), index) in centers(spheres).zip(&self.cells).zip(0..) {
            self.starts[cell as usize] -= 1;
            self.sorted[self.starts[cell as usize] as usize] = (center, index);
        }
        (lattice, 1.0001 * diameter * diameter)
    }
}

/// Double precision decides, as in the other broad phases.
#[inline(always)]
fn push_if_touching(
    pairs: &mut Vec<(u32, u32)>,
    spheres: &[Sphere],
    [(p, a), (q, b)]: [(Vec3, u32); 2],
) {
    if p.as_dvec3().distance_squared(q.as_dvec3()) <= f64::from(2.0 * spheres[0].radius).powi(2) {
        pairs.push((a.min(b), a.max(b)));
    }
}

fn centers(spheres: &[Sphere]) -> impl Iterator<Item = Vec3> {
    spheres.iter().map(|sphere| Vec3::from(sphere.center))
}

/// Where the cells lie. A border of empty ones spares any test of range.
struct Lattice {
    low: Vec3,
    scale: f32,
    strides: UVec3,
    cells: usize,
}

impl Lattice {
    fn around(spheres: &[Sphere], diameter: f32) -> Self {
        /// Where the spheres are sparse, larger cells cost less than clearing and summing more of them.
        const CELLS_A_SPHERE: f32 = 16.0;
        let none = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        let (low, high) =
            centers(spheres).fold(none, |(low, high), at| (low.min(at), high.max(at)));
        let volume = (high - low).element_product() / (CELLS_A_SPHERE * spheres.len() as f32);
        let scale = 1.0 / volume.cbrt().max(1.001 * diameter);
        let size = ((high - low) * scale).as_uvec3() + 3;
        let strides = UVec3::new(1, size.x, size.x * size.y);
        Self { low, scale, strides, cells: size.element_product() as usize }
    }

    /// The places after a sphere's own, in its cell and in half of the neighbours. Three cells along x are
    /// one run, so those 14 cells are five.
    #[inline(always)]
    fn later_runs(&self, starts: &[u32], place: usize, center: Vec3) -> [Range<usize>; 5] {
        let (cell, row, layer) =
            (self.cell(center) as usize, self.strides.y as usize, self.strides.z as usize);
        let run = |step: usize| starts[cell + step - 1] as usize..starts[cell + step + 2] as usize;
        [
            place + 1..starts[cell + 2] as usize,
            run(row),
            run(layer - row),
            run(layer),
            run(layer + row),
        ]
    }

    #[inline(always)]
    fn cell(&self, center: Vec3) -> u32 {
        (((center - self.low) * self.scale).as_uvec3() + 1).dot(self.strides)
    }
}
