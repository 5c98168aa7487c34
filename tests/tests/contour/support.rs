//! Fields and shorthands that the tests share.

use crate::topology::Welded;
use hitscan::contour::*;
use hitscan::{Aabb, Capsule, OrientedBox, Sphere};
use hitscan_tests::{Rng, narrow, wide};
use std::sync::atomic::{AtomicUsize, Ordering};

pub type Tree = Octree<Vec<ChunkKey>>;

pub fn grid(depth: u32, chunk_cells: u32) -> Grid {
    Grid::with_chunk_cells(1.0, depth, chunk_cells).unwrap()
}

pub fn tree_where(grid: Grid, split: impl FnMut(ChunkKey) -> bool) -> Tree {
    Octree::from_fn(grid, vec![ChunkKey::ROOT; 1024], split).unwrap()
}

pub fn tree_around(grid: Grid, camera: [f32; 3], detail: Detail, previous: Option<&Tree>) -> Tree {
    let storage = vec![ChunkKey::ROOT; detail.storage_for(grid.depth())];
    Octree::around(grid, camera, &detail, previous, storage).unwrap()
}

/// The root of `grid` as one chunk.
pub fn mesh_root(grid: Grid, field: &dyn Field) -> OwnedPieceMesh {
    OwnedMesher::new().mesh(&grid, field, &[], Piece::whole(ChunkKey::ROOT)).unwrap()
}

pub fn mesh_pieces(tree: &Tree, field: &dyn Field, edits: &[Edit]) -> Vec<(Piece, OwnedPieceMesh)> {
    let mut mesher = OwnedMesher::new();
    let mesh = |piece| (piece, mesher.mesh(tree.grid(), field, edits, piece).unwrap());
    tree.pieces().map(mesh).collect()
}

pub fn mesh_tree(tree: &Tree, field: &dyn Field, edits: &[Edit]) -> Welded {
    Welded::of(mesh_pieces(tree, field, edits).iter().map(|(_, mesh)| mesh))
}

pub fn distance(a: [f32; 3], b: [f32; 3]) -> f64 {
    wide(a).distance(wide(b))
}

pub fn value_at(field: &dyn Field, point: [f32; 3]) -> f32 {
    let mut values = [0.0; BATCH];
    field.sample(&Points::splat(point), &mut values);
    values[0]
}

pub fn planet(seed: u32, radius: f32) -> impl Field + Copy + Send + Sync + 'static {
    Sphere::new([0.0; 3], radius).displaced(Noise::new(seed, radius / 2.0, radius / 8.0).octaves(3))
}

pub fn rotation(rng: &mut Rng) -> [[f32; 3]; 3] {
    let first = wide(rng.direction()).normalize();
    let second = first.cross(wide(rng.direction())).normalize();
    [first, second, first.cross(second)].map(narrow)
}

/// A brush of any kind and either sense, that reaches at most twice `size` from `center`.
pub fn random_edit(rng: &mut Rng, center: [f32; 3], size: f32) -> Edit {
    let mut length = || rng.range(0.2 * size, size);
    let lengths = [length(), length(), length()];
    let brush: Brush = match rng.below(3) {
        0 => Sphere::new(center, lengths[0]).into(),
        1 => {
            let way = rng.direction();
            Capsule::new(center, [0, 1, 2].map(|i| center[i] + way[i] * size), lengths[0]).into()
        }
        _ => OrientedBox::new(center, lengths).with_axes(rotation(rng)).into(),
    };
    if rng.below(2) == 0 { Edit::subtract(brush) } else { Edit::add(brush, rng.below(9) as u32) }
        .unwrap()
}

/// Values at the points of the unit lattice, interpolated linearly along its edges.
pub struct Samples<F>(pub F);

impl<F: Fn([i32; 3]) -> f32> Samples<F> {
    fn at(&self, point: [f32; 3]) -> (f32, [f32; 3]) {
        let low = point.map(|c| c.floor() as i32);
        let Some(axis) = (0..3).find(|&axis| point[axis] != low[axis] as f32) else {
            return (self.0(low), [0.0; 3]);
        };
        let (mut high, mut gradient) = (low, [0.0; 3]);
        high[axis] += 1;
        gradient[axis] = self.0(high) - self.0(low);
        (self.0(low) + gradient[axis] * (point[axis] - low[axis] as f32), gradient)
    }
}

impl<F: Fn([i32; 3]) -> f32> Field for Samples<F> {
    fn sample(&self, points: &Points, distances: &mut Row) {
        points.map(distances, |point| self.at(point).0);
    }

    fn describe(&self, points: &Points, _: f32, surface: &mut Surface) {
        for lane in 0..BATCH {
            let (value, gradient) = self.at(points.get(lane));
            (surface.distances[lane], surface.materials[lane]) = (value, 0);
            surface.gradients.set(lane, gradient);
        }
    }
}

/// Values drawn from `choices` at the points less than `half` from the origin, and 1 beyond.
pub fn random_samples(rng: &mut Rng, half: i32, choices: &[f32]) -> impl Field + use<> {
    let side = 2 * half;
    let values: Vec<f32> = (0..side.pow(3)).map(|_| choices[rng.below(choices.len())]).collect();
    Samples(move |point: [i32; 3]| match point.iter().all(|c| c.abs() < half) {
        true => values[point.iter().fold(0, |index, c| index * side + c + half) as usize],
        false => 1.0,
    })
}

/// Counts the points that a field is asked about, and can hide its bound.
pub struct Counted<F> {
    pub field: F,
    pub bounded: bool,
    points: AtomicUsize,
}

impl<F> Counted<F> {
    pub fn new(field: F, bounded: bool) -> Self {
        Self { field, bounded, points: AtomicUsize::new(0) }
    }

    /// The count since the last call.
    pub fn take(&self) -> usize {
        self.points.swap(0, Ordering::Relaxed)
    }
}

impl<F: Field> Field for Counted<F> {
    fn sample(&self, points: &Points, distances: &mut Row) {
        self.points.fetch_add(BATCH, Ordering::Relaxed);
        self.field.sample(points, distances);
    }

    fn bound(&self, region: Aabb) -> Interval {
        if self.bounded { self.field.bound(region) } else { Interval::UNKNOWN }
    }

    fn describe(&self, points: &Points, step: f32, surface: &mut Surface) {
        self.points.fetch_add(BATCH, Ordering::Relaxed);
        self.field.describe(points, step, surface);
    }
}
