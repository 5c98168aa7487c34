//! A terrain of voxels or of heights, and rays over it.

use hitscan::height::Grid;
use hitscan::voxel::{CellBox, Lattice, VoxelGrid};
use hitscan::{HeightField, Ray};

use crate::{Rng, narrow, wide};

/// Four octaves of noise in a cube, solid below. Y is up, and the relief is a quarter of the side.
#[derive(Debug)]
pub struct Hills {
    /// The cells along each edge of the cube.
    pub side: usize,
    heights: Vec<f32>,
}

impl Hills {
    /// The same landscape for every `side`, more or less finely divided.
    pub fn new(side: usize) -> Self {
        let noise: Vec<f32> = (0..side * side)
            .map(|at| {
                let place = [at % side, at / side].map(|cell| (cell as f32 + 0.5) / side as f32);
                (0..4).map(|octave| value_noise(place, octave) / (1 << octave) as f32).sum()
            })
            .collect();
        let (low, high) =
            noise.iter().fold((f32::MAX, f32::MIN), |(low, high), &n| (low.min(n), high.max(n)));
        let height = |n: &f32| side as f32 * (0.125 + 0.25 * (n - low) / (high - low));
        Self { side, heights: noise.iter().map(height).collect() }
    }

    /// How many cells of a column are solid.
    pub fn height(&self, x: usize, z: usize) -> i32 {
        self.heights[z * self.side + x] as i32
    }

    /// The height of the tallest column.
    pub fn summit(&self) -> i32 {
        self.heights.iter().map(|&height| height as i32).max().unwrap_or(0)
    }

    /// The terrain as a height field of unit cells, with samples that use most of their 16 bits.
    ///
    /// # Panics
    /// If the side is too long for one.
    pub fn field(&self) -> HeightField {
        let scale = self.side as f32 / (1 << 17) as f32;
        let samples = Vec::from_iter(self.heights.iter().map(|height| (height / scale) as u16));
        HeightField::new(Grid::new(self.side, self.side).with_height_scale(scale), &samples)
            .unwrap()
    }

    /// The terrain in unit cells of material 1.
    ///
    /// # Panics
    /// If memory runs out.
    pub fn grid(&self) -> VoxelGrid {
        const CHUNK: usize = 16;
        let mut grid = VoxelGrid::new(Lattice::UNIT);
        let corners = (0..self.side).step_by(CHUNK);
        for (x, z) in corners.clone().flat_map(|z| corners.clone().map(move |x| (x, z))) {
            let heights = (0..CHUNK * CHUNK).map(|at| self.height(x + at % CHUNK, z + at / CHUNK));
            let (low, high) =
                heights.fold((i32::MAX, 0), |(low, high), h| (low.min(h), high.max(h)));
            let layers = |from: i32, to: i32| {
                CellBox::new(
                    [x as i32, from, z as i32],
                    [(x + CHUNK - 1) as i32, to - 1, (z + CHUNK - 1) as i32],
                )
            };
            grid.fill_box(layers(0, low), 1).unwrap();
            let solid =
                |[x, y, z]: [i32; 3]| (y < self.height(x as usize, z as usize)).then_some(1);
            grid.fill_with(layers(low, high), solid).unwrap();
        }
        grid
    }

    /// Endless unit rays from anywhere in the air, each aimed at a point within the relief.
    pub fn long_rays(&self, count: usize) -> Vec<Ray> {
        let (mut rng, side) = (Rng::new(36), self.side as f32);
        let mut ray = || {
            let ground = self.ground(&mut rng);
            let from = [ground[0], rng.range(ground[1] + 1.0, side), ground[2]];
            let to = [rng.range(0.0, side), rng.range(0.125, 0.375) * side, rng.range(0.0, side)];
            towards(from, to)
        };
        (0..count).map(|_| ray()).collect()
    }

    /// Endless unit rays from 1.7 cells above the ground, each aimed as far above another place.
    pub fn low_rays(&self, count: usize) -> Vec<Ray> {
        let mut rng = Rng::new(37);
        let mut eye = || {
            let [x, y, z] = self.ground(&mut rng);
            [x, y + 1.7, z]
        };
        (0..count).map(|_| towards(eye(), eye())).collect()
    }

    /// Rays eight cells long from one to three cells above the ground, level or looking down.
    pub fn picking_rays(&self, count: usize) -> Vec<Ray> {
        let mut rng = Rng::new(38);
        let mut ray = || {
            let ([x, y, z], [dx, dy, dz]) = (self.ground(&mut rng), rng.direction());
            Ray::new([x, y + rng.range(1.0, 3.0), z], [dx, -dy.abs(), dz]).up_to(8.0)
        };
        (0..count).map(|_| ray()).collect()
    }

    fn ground(&self, rng: &mut Rng) -> [f32; 3] {
        let [x, z] = [(); 2].map(|()| rng.range(0.0, self.side as f32 - 0.001));
        [x, self.height(x as usize, z as usize) as f32, z]
    }
}

/// A small grid with every kind of block: a solid brick of material 1 below zero in x and y, and
/// beside it one of material 2 with a pit, whose floor has a cell of material 700.
///
/// # Panics
/// If memory runs out.
pub fn cave() -> VoxelGrid {
    let mut grid = VoxelGrid::new(Lattice::new([1.0, 2.0, 3.0], 0.5).unwrap());
    grid.fill_box(CellBox::new([-16, -16, 0], [-1, -1, 15]), 1).unwrap();
    grid.fill_box(CellBox::new([0, -16, 0], [15, -1, 15]), 2).unwrap();
    grid.clear_box(CellBox::new([1, -2, 0], [9, -1, 9])).unwrap();
    grid.set([2, -3, 0], 700).unwrap();
    grid
}

fn towards(from: [f32; 3], to: [f32; 3]) -> Ray {
    Ray::new(from, narrow((wide(to) - wide(from)).normalize()))
}

/// Smooth noise over the unit square, with `4 << octave` bumps along each side.
fn value_noise(place: [f32; 2], octave: u64) -> f32 {
    let [x, z] = place.map(|part| part * (4 << octave) as f32);
    let corner = |i: u64, j: u64| {
        Rng::new((x as u64 + i) << 32 | (z as u64 + j) << 8 | octave).range(0.0, 1.0)
    };
    let blend = |a: f32, b: f32, at: f32| a + (b - a) * at * at * (3.0 - 2.0 * at);
    let row = |j| blend(corner(0, j), corner(1, j), x.fract());
    blend(row(0), row(1), z.fract())
}
