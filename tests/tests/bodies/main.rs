//! One body against another: touching, distance, contacts and the time of impact.

mod cases;
mod contacts;
mod contract;
mod exact;
mod motion;
mod properties;
mod subject;
mod turning;

use hitscan::body::{self, Body, PairHit};
use hitscan::{Collider, Mesh, Transform};
use hitscan_tests::{Triangle, allocations};

#[global_allocator]
static ALLOCATOR: allocations::Counting = allocations::Counting;

const FAR: f32 = f32::INFINITY;
const UP: [f32; 3] = [0.0, 0.0, 1.0];

/// The seeds of a property test: one, or as many as `HITSCAN_SEEDS` says.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("HITSCAN_SEEDS").map_or(1, |count| count.parse().unwrap())
}

fn mesh(triangles: &[Triangle]) -> Mesh {
    Mesh::from_soup(triangles).unwrap()
}

fn at(collider: &impl Collider, offset: [f32; 3]) -> Body<'_> {
    Body::new(collider, Transform::from_translation(offset)).unwrap()
}

fn pairs(a: &Body, b: &Body) -> Vec<PairHit> {
    let mut pairs = Vec::new();
    body::for_each_pair(a, b, |hit| pairs.push(*hit));
    pairs
}

fn contacts(a: &Body, b: &Body) -> Vec<PairHit> {
    let mut buffer = vec![PairHit::default(); 4096];
    let written = body::contacts(a, b, &mut buffer);
    assert!(!written.more);
    buffer[..written.count].to_vec()
}
