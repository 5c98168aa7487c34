//! Crossings against integer arithmetic, on lattices where ties are the rule.

use crate::{FAR, mesh, pairs, seeds};
use hitscan::Transform;
use hitscan::body::{self, Body};
use hitscan_tests::{Rng, Triangle, oracle, wide};
use std::collections::BTreeSet;

type Point = [i128; 3];

fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn cross(a: Point, b: Point) -> Point {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// Convex sets that are apart are parted along the line between their closest points. That is across a
/// face, across two edges, from a corner to an edge, or between two corners.
fn touch(a: [Point; 3], b: [Point; 3]) -> bool {
    let parts = |axis: Point| {
        let [a, b] = [a, b].map(|it| it.map(|p| p[0] * axis[0] + p[1] * axis[1] + p[2] * axis[2]));
        a.iter().max() < b.iter().min() || b.iter().max() < a.iter().min()
    };
    let [own, other] = [a, b].map(|[a, b, c]| [minus(b, a), minus(c, b), minus(a, c)]);
    let by_features = |(i, j): (usize, usize)| {
        let step = minus(a[i], b[j]);
        let from = |edge| cross(edge, cross(step, edge));
        parts(step)
            || parts(cross(own[i], other[j]))
            || parts(from(own[i]))
            || parts(from(other[j]))
    };
    !(parts(cross(own[0], own[1]))
        || parts(cross(other[0], other[1]))
        || (0..9).map(|n| (n / 3, n % 3)).any(by_features))
}

fn placed(triangle: &Triangle, transform: &Transform) -> [Point; 3] {
    let [x, y, z, origin] = transform.columns().map(|column| column.map(|value| value as i128));
    triangle.map(|p| {
        [0, 1, 2]
            .map(|i| x[i] * p[0] as i128 + y[i] * p[1] as i128 + z[i] * p[2] as i128 + origin[i])
    })
}

/// Corners from a few places, each `step` apart, and some one unit off those.
fn lattice(rng: &mut Rng, step: f32) -> Vec<Triangle> {
    let mut coordinate = || rng.below(4) as f32 * step + f32::from(step > 1.0 && rng.below(6) == 0);
    (0..40).map(|_| [(); 3].map(|()| [coordinate(), coordinate(), coordinate()])).collect()
}

#[test]
fn the_pairs_that_touch_are_those_of_integer_arithmetic() {
    // It shears and mirrors, and its images have more bits than an `f32`.
    let skew = Transform::from_columns([
        [4099.0, 7.0, 1.0],
        [5.0, -3001.0, 11.0],
        [13.0, 2.0, 2053.0],
        [1e9, 3.0, 5.0],
    ]);
    for seed in seeds() {
        let rng = &mut Rng::new(seed);
        for round in 0..24 {
            let (step, place) =
                ([1.0, 1.0, 1_000_003.0][round % 3], [Transform::IDENTITY, skew][round % 2]);
            let step = if round % 2 == 1 { f32::min(step, 100_003.0) } else { step };
            let (own, other) = (lattice(rng, step), lattice(rng, step));
            let (a, b) = (mesh(&own), mesh(&other));
            let found = pairs(&Body::new(&a, place).unwrap(), &Body::new(&b, place).unwrap());
            let ids = BTreeSet::from_iter(
                found.iter().map(|hit| (hit.a.primitive as usize, hit.b.primitive as usize)),
            );
            let every = (0..own.len()).flat_map(|i| (0..other.len()).map(move |j| (i, j)));
            let truth = BTreeSet::from_iter(
                every.filter(|&(i, j)| touch(placed(&own[i], &place), placed(&other[j], &place))),
            );
            assert_eq!(
                ids.symmetric_difference(&truth).next().map(|&(i, j)| (own[i], other[j])),
                None
            );
            assert!(found.len() == truth.len() && (100..1500).contains(&truth.len()));

            for hit in found.iter().filter(|_| round % 2 == 0) {
                let (a, b) = (&own[hit.a.primitive as usize], &other[hit.b.primitive as usize]);
                for point in hit.segment.into_iter().flatten().chain([hit.a.point]).map(wide) {
                    let off = oracle::distance(point, a).max(oracle::distance(point, b));
                    assert!(off <= 4.0 * f64::from(step) * oracle::ACCURACY, "{a:?} {b:?} {hit:?}");
                }
                // Every edge that pierces the other does so within the segment.
                for (edges, face) in
                    [(a, b), (b, a)].into_iter().filter(|_| hit.segment.is_some() && step == 1.0)
                {
                    for edge in 0..3 {
                        let ray = hitscan::Ray::between(edges[edge], edges[(edge + 1) % 3]);
                        if let Some((t, _)) = oracle::certain_hit(&ray, face) {
                            let ends = hit.segment.unwrap().map(wide);
                            assert!(
                                oracle::to_segment(wide(ray.at(t as f32)), ends) < 1e-2,
                                "{a:?} {b:?} {hit:?}"
                            );
                        }
                    }
                }
            }
        }
    }
}

#[test]
fn the_distance_of_lattice_triangles_is_zero_just_where_they_touch() {
    for seed in seeds() {
        let rng = &mut Rng::new(seed);
        for (own, other) in
            (0..40).flat_map(|_| lattice(rng, 1.0).into_iter().zip(lattice(rng, 1.0)))
        {
            let found =
                body::distance(&Body::from(&mesh(&[own])), &Body::from(&mesh(&[other])), FAR)
                    .unwrap();
            let [a, b] = [own, other].map(|corners| corners.map(wide));
            let gaps = (0..9).map(|n| (n / 3, n % 3)).flat_map(|(i, j)| {
                let edges =
                    oracle::between_segments([a[i], a[(i + 1) % 3]], [b[j], b[(j + 1) % 3]]);
                [edges, oracle::to_triangle(a[i], b), oracle::to_triangle(b[j], a)]
            });
            match touch(placed(&own, &Transform::IDENTITY), placed(&other, &Transform::IDENTITY)) {
                true => assert_eq!(found, 0.0),
                false => assert!(
                    (f64::from(found) - gaps.fold(9.0, f64::min)).abs() < 3e-7,
                    "{own:?} {other:?}"
                ),
            }
        }
    }
}
