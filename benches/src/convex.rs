//! Each query of a box or a hull, 200 times at a ball of 12,288 triangles, and building hulls.

use crate::Job;
use crate::sweeps::{RADIUS, Start, each_isa};
use hitscan::convex::{self, Manifold};
use hitscan::{Collider, ConvexHull, OrientedBox, OrientedHull};
use hitscan_tests::Rng;
use std::hint::black_box;
use std::sync::LazyLock;

const HALF_SIZE: [f32; 3] = [0.02, 0.04, 0.03];
const TURN: [f32; 4] = [0.1, 0.7, -0.3, 0.6];
const MARGIN: f32 = RADIUS / 8.0;

fn points(count: usize) -> Vec<[f32; 3]> {
    let mut rng = Rng::new(1);
    (0..count).map(|_| rng.direction().map(|x| x * 1.5 * RADIUS)).collect()
}

static ROCK: LazyLock<ConvexHull> =
    LazyLock::new(|| ConvexHull::build(&points(32)).expect("the points are sound"));

fn cuboid(center: [f32; 3]) -> OrientedBox {
    OrientedBox::new(center, HALF_SIZE).with_rotation(TURN)
}

fn rock(origin: [f32; 3]) -> OrientedHull<'static> {
    OrientedHull::new(&*ROCK, origin).with_rotation(TURN)
}

/// A job for each of 200 places about the origin, of which about half are within reach of it.
fn pairs<R: 'static>(name: &str, query: fn([f32; 3]) -> R) -> Job {
    Job::new(name, move || {
        let mut rng = Rng::new(2);
        let places = [(); 200].map(|()| rng.point(3.0 * RADIUS));
        Box::new(move || places.iter().for_each(|&place| _ = black_box(query(place))))
    })
}

pub(crate) fn jobs() -> Vec<Job> {
    use Start::{Off, Outside};
    // No job is to count the building of this.
    LazyLock::force(&ROCK);
    let queries = [
        each_isa("convex/box-long", Outside, |mesh, path| mesh.cast_box(path, HALF_SIZE, TURN)),
        each_isa("convex/box-short", Off(2.0), |mesh, path| mesh.cast_box(path, HALF_SIZE, TURN)),
        each_isa("convex/hull-long", Outside, |mesh, path| mesh.cast_hull(path, &*ROCK, TURN)),
        each_isa("convex/hull-overlap", Off(1.0), |mesh, path| {
            mesh.deepest_overlap(rock(path.origin()))
        }),
        each_isa("convex/hull-closest", Off(4.0), |mesh, path| {
            mesh.closest_to(rock(path.origin()), f32::INFINITY)
        }),
        each_isa("convex/box-manifolds", Off(1.3), |mesh, path| {
            mesh.manifolds(cuboid(path.origin()), MARGIN, &mut [Manifold::default(); 8])
        }),
        each_isa("convex/hull-manifolds", Off(1.3), |mesh, path| {
            mesh.manifolds(rock(path.origin()), MARGIN, &mut [Manifold::default(); 8])
        }),
    ];
    let others = [
        pairs("convex/pair-manifold", |at| convex::manifold(cuboid(at), rock([0.0; 3]), MARGIN)),
        pairs("convex/pair-impact", |at| {
            convex::time_of_impact(
                rock(at),
                [0.1, 0.0, 0.0],
                cuboid([0.1, 0.0, 0.0]),
                [0.0; 3],
                1.0,
            )
        }),
        Job::new("convex/build-hull", || {
            let points = points(2000);
            Box::new(move || _ = black_box(ConvexHull::build(&points)))
        }),
    ];
    queries.into_iter().flatten().chain(others).collect()
}
