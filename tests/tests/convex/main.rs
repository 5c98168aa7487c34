//! Boxes and hulls: sweeps, overlaps, distances, pairs of shapes and manifolds.

mod cases;
mod checks;
mod colliders;
mod contract;
mod ghosts;
mod leaks;
mod manifolds;
mod pairs;
mod properties;
mod resting;
mod shape;
mod subject;
mod world;

use hitscan_tests::{Triangle, allocations, wide};

#[global_allocator]
static ALLOCATOR: allocations::Counting = allocations::Counting;

const UP: [f32; 3] = [0.0, 0.0, 1.0];

/// A quadrilateral as two triangles.
fn quad([a, b, c, d]: [[f32; 3]; 4]) -> [Triangle; 2] {
    [[a, b, c], [a, c, d]]
}

/// The seeds of a property test: one, or as many as `HITSCAN_SEEDS` says.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("HITSCAN_SEEDS").map_or(1, |count| count.parse().unwrap())
}

#[track_caller]
fn assert_near(found: [f32; 3], expected: [f32; 3], tolerance: f64) {
    assert!(wide(found).distance(wide(expected)) <= tolerance, "{found:?} is not {expected:?}");
}
