//! Sweeps, overlaps, distances, moving characters and refitting.

mod cases;
mod character;
mod closest;
mod contract;
mod oracle;
mod properties;
mod refit;
mod soak;
mod winding;

use hitscan::mesh::{Builder, Compact};
use hitscan::{Isa, Mesh};
use hitscan_tests::{Triangle, allocations, wide};

#[global_allocator]
static ALLOCATOR: allocations::Counting = allocations::Counting;

/// Runs a block with `$mesh` as the triangles in each layout and on each backend in turn.
macro_rules! everywhere {
    ($triangles:expr, |$mesh:ident| $body:block) => {{
        let (fast, compact) = ($crate::mesh($triangles), $crate::compact($triangles));
        for isa in $crate::backends() {
            let $mesh = hitscan::Collider::query(&fast).isa(isa);
            $body
            let $mesh = hitscan::Collider::query(&compact).isa(isa);
            $body
        }
    }};
}
use everywhere;

fn backends() -> impl Iterator<Item = Isa> {
    Isa::available()
}

fn mesh(triangles: &[Triangle]) -> Mesh {
    Mesh::from_soup(triangles).unwrap()
}

fn compact(triangles: &[Triangle]) -> Mesh<Compact> {
    mesh(triangles).rebuilt(Builder::new().compact()).unwrap()
}

/// A quadrilateral as two triangles.
fn quad([a, b, c, d]: [[f32; 3]; 4]) -> [Triangle; 2] {
    [[a, b, c], [a, c, d]]
}

#[track_caller]
fn assert_near(found: [f32; 3], expected: [f32; 3], tolerance: f64) {
    assert!(wide(found).distance(wide(expected)) <= tolerance, "{found:?} is not {expected:?}");
}
