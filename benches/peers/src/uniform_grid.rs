//! A uniform grid as a broad phase, for spheres of one radius.

use glam::{UVec3, Vec3};
use hitscan::Sphere;

/// A grid that is refilled by a counting sort, with all of its buffers kept between steps.
#[derive(Default)]
pub struct UniformGrid {
    /// The cell of each sphere.
    cells: Vec<u32>,
    /// Where each cell's spheres start in `sorted`.
    starts: Vec<u32>,
    /// Each sphere's centre and index, in the order of the cells.
    sorted: Vec<(Vec3, u32)>,
    /// The pairs that the last step found, the smaller index first.
    pub pairs: Vec<(u32, u32)>,
}

impl UniformGrid {
    /// Sorts the moved spheres into cells, and finds those that touch.
    #[inline(never)]
    pub fn step(&mut self, spheres: &[Sphere]) {
        let diameter = 2.0 * spheres[0].radius;
        let lattice = Lattice::around(spheres, diameter);
        self.sort(spheres, &lattice);
        let Self { starts, sorted, pairs, .. } = self;
        let [_, row, layer] = lattice.strides.to_array().map(|stride| stride as usize);
        // Single precision rules most pairs out, and double decides, as in the other broad phases.
        let (rough, exact) = (1.0001 * diameter * diameter, f64::from(diameter).powi(2));
        pairs.clear();
        for (place, &(center, index)) in sorted.iter().enumerate() {
            let cell = lattice.cell(center) as usize;
            // Three cells along x are one run, so the 13 later neighbours and the cell itself are five.
            let run = |middle: usize| starts[middle - 1] as usize..starts[middle + 2] as usize;
            let [a, b, c, d] = [row, layer - row, layer, layer + row].map(|step| run(cell + step));
            for run in [place + 1..starts[cell + 2] as usize, a, b, c, d] {
                for &(other, other_index) in &sorted[run] {
                    if center.distance_squared(other) <= rough
                        && center.as_dvec3().distance_squared(other.as_dvec3()) <= exact
                    {
                        pairs.push((index.min(other_index), index.max(other_index)));
                    }
                }
            }
        }
    }

    fn sort(&mut self, spheres: &[Sphere], lattice: &Lattice) {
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

    fn cell(&self, center: Vec3) -> u32 {
        (((center - self.low) * self.scale).as_uvec3() + 1).dot(self.strides)
    }
}
