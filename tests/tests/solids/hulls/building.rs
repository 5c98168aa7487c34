//! The builder, on ordinary, degenerate and bad points.

use super::box_corners;
use hitscan::hull::{Builder, HullError, MAX_POINTS};
use hitscan::{ConvexHull, Line, MAX_COORDINATE, fixed_hull};
use hitscan_tests::clouds::{KINDS, cloud};
use hitscan_tests::{Rng, V, allocations, fleet, narrow, wide};
use std::collections::{BTreeSet, HashSet};

type Points = Vec<[f32; 3]>;

fn top(points: &[[f32; 3]], along: V) -> f64 {
    points.iter().map(|&point| wide(point).dot(along)).fold(f64::MIN, f64::max)
}

fn bits(points: &[[f32; 3]]) -> BTreeSet<[u32; 3]> {
    points.iter().map(|point| point.map(|x| (x + 0.0).to_bits())).collect()
}

/// Checks that the hull holds the points, and that its faces are flat, convex and close up. Of very
/// many faces, only some are held to all the corners.
fn check(hull: &ConvexHull, points: &[[f32; 3]]) {
    let corners = hull.corners();
    let largest = corners.iter().map(|&at| wide(at).abs().max_element()).fold(0.0, f64::max);
    let (rounding, rng) = (largest / f64::from(1 << 22), &mut Rng::new(1));

    let faces = || hull.faces().step_by(1 + hull.faces().len() / 300);
    let normals = faces().map(|face| face.normal);
    for along in normals.chain((0..30).map(|_| rng.direction())).map(wide) {
        assert!(top(points, along) <= top(corners, along) + largest * 1e-14, "a point is left out");
    }
    for face in faces() {
        let error = top(corners, wide(face.normal)) - f64::from(face.offset);
        assert!(error.abs() <= rounding, "a plane is off by {} roundings", error / rounding);
    }

    let mut edges = Vec::new();
    for face in hull.faces() {
        let (normal, count) = (wide(face.normal), face.corners.len());
        let at = |place: usize| wide(corners[face.corners[place % count] as usize]);
        assert!(count >= 3 && (normal.length() - 1.0).abs() < 1e-6);
        for place in 0..count {
            assert!(f64::from(face.offset) - at(place).dot(normal) <= 8.0 * rounding, "not flat");
            let (first, second) = (at(place + 1) - at(place), at(place + 2) - at(place + 1));
            let least = -16.0 * rounding * (first.length() + second.length());
            assert!(first.cross(second).dot(normal) >= least, "a face has a dent");
            edges.push((face.corners[place], face.corners[(place + 1) % count]));
        }
    }
    let mut twins = Vec::from_iter(edges.iter().map(|&(from, to)| (to, from)));
    edges.sort_unstable();
    twins.sort_unstable();
    assert!(edges == twins, "an edge is open");
    let used = HashSet::<u32>::from_iter(edges.iter().map(|edge| edge.0)).len();
    if hull.faces().len() > 0 {
        assert_eq!(used + hull.faces().len(), edges.len() / 2 + 2, "Euler's formula");
    }
    assert!(hull.size_in_bytes() <= 64 * Builder::storage_for(corners.len()));
    assert_eq!(ConvexHull::from_bytes(&hull.bake().unwrap()).as_ref(), Ok(hull));
}

fn built(points: &[[f32; 3]]) -> ConvexHull {
    let hull = ConvexHull::build(points).unwrap();
    assert!(bits(hull.corners()).is_subset(&bits(points)));
    assert_eq!(bits(hull.corners()).len(), hull.corners().len());
    check(&hull, points);
    hull
}

fn lattice(side: usize) -> Points {
    (0..side.pow(3)).map(|i| [i, i / side, i / side / side].map(|x| (x % side) as f32)).collect()
}

/// Points of any kind, which may be snapped, squashed, repeated, turned, scaled and far away.
fn awkward(most: usize, rng: &mut Rng) -> Points {
    let count = 1 + rng.below(most) / [1, 1, 4, 12][rng.below(4)];
    let mut points = cloud(KINDS[rng.below(KINDS.len())], count, rng);
    let mut pick = |values: &[f32]| values[rng.below(values.len())];
    let (grid, scale) = (pick(&[0.0, 0.0, 1.0, 3.0]), pick(&[1.0, 1.0, 1e-12, 1e-3, 1e4]));
    let squash = [1.0, pick(&[1.0, 1.0, 1.0, 1e-6, 0.0]), pick(&[1.0, 1.0, 1e-3, 1e-7, 0.0])];
    let (noise, away) = (pick(&[0.0, 0.0, 1e-7, 1e-6, 1e-5]), pick(&[0.0, 0.0, 10.0, 1e3, 1e6]));
    let (turn, is_turned, offset) = (fleet::turn(rng), rng.below(2) == 0, rng.point(away));
    points.extend_from_within(..rng.below(count));
    for point in &mut points {
        let snapped =
            if grid > 0.0 { (wide(*point) * f64::from(grid)).round() } else { wide(*point) };
        let shaped = narrow(snapped * wide(squash) + wide(rng.point(noise)));
        let turned = if is_turned { turn.point(shaped) } else { shaped };
        *point = narrow((wide(turned) + wide(offset)) * f64::from(scale));
    }
    points
}

/// Case 49.
#[test]
fn degenerate_points_give_the_shape_that_they_span() {
    let line: Points = [2.0, 0.0, 5.0, 1.0].map(|x| [x, 2.0 * x, -x]).into();
    let square: Points = lattice(3).into_iter().map(|[x, y, _]| [x, y, x]).collect();
    let far = box_corners([1.0; 3]).repeat(1000).into_iter().map(|at| at.map(|x| x + 1_048_576.0));
    let cases = [
        (vec![[1.0, 2.0, 3.0]; 3], 1, 0, 0.0),
        (line[..2].to_vec(), 2, 0, 0.0),
        (line, 2, 0, 0.0),
        (square, 4, 2, 0.0),
        (lattice(6), 8, 6, 125.0),
        (far.collect(), 8, 6, 8.0),
    ];
    for (points, corners, faces, volume) in cases {
        let hull = built(&points);
        assert_eq!(
            (hull.corners().len(), hull.faces().len(), hull.volume()),
            (corners, faces, volume)
        );
    }
}

#[test]
fn turned_box_has_six_faces_though_its_points_are_rounded() {
    let rng = &mut Rng::new(2);
    for _ in 0..200 {
        let place = fleet::turn(rng).translated(rng.point(20.0));
        let hull = built(&Vec::from_iter(lattice(4).into_iter().map(|at| place.point(at))));
        assert_eq!(Vec::from_iter(hull.faces().map(|face| face.corners.len())), [4; 6]);
    }
}

/// Every plane through three points is tried, and a corner is where three of the faces meet.
#[test]
fn lattice_points_give_the_faces_and_corners_of_brute_force() {
    let (rng, all, mut solids) = (&mut Rng::new(3), lattice(4), 0);
    for _ in 0..200 {
        let points: Points = (0..4 + rng.below(12)).map(|_| all[rng.below(64)]).collect();
        let (n, mut faces) = (points.len(), BTreeSet::new());
        for [a, b, c] in (0..n.pow(3)).map(|i| [i, i / n, i / n / n].map(|i| wide(points[i % n]))) {
            let normal = (b - a).cross(c - a);
            if normal != V::ZERO && top(&points, normal) == a.dot(normal) {
                let is_on = |at: &[f32; 3]| (wide(*at) - a).dot(normal) == 0.0;
                faces.insert(bits(&Vec::from_iter(points.iter().copied().filter(is_on))));
            }
        }
        let hull = built(&points);
        if faces.len() >= 4 {
            let mut corners = bits(&points);
            corners.retain(|point| faces.iter().filter(|face| face.contains(point)).count() >= 3);
            assert_eq!((bits(hull.corners()), hull.faces().len()), (corners, faces.len()));
            solids += 1;
        }
    }
    assert!(solids > 150, "{solids}");
}

fn awkward_points_are_held(rounds: usize, seed: u64) {
    let (rng, mut limited) = (&mut Rng::new(seed), 0);
    for _ in 0..rounds {
        let (points, limit) = (awkward(130, rng), 4 + rng.below(5) * [1, 6][rng.below(2)]);
        let whole = built(&points);
        let fewer = ConvexHull::build_with(Builder::new().max_corners(limit), &points).unwrap();
        if whole.corners().len() <= limit {
            assert_eq!(fewer, whole);
            continue;
        }
        assert!(fewer.corners().len() <= limit);
        check(&fewer, &points);
        let both = ConvexHull::build(&[fewer.corners(), &points].concat()).unwrap();
        assert_eq!(bits(both.corners()), bits(fewer.corners()), "a point is left out");
        limited += 1;
    }
    assert!(limited > rounds / 5, "{limited}");
}

#[test]
fn awkward_points_are_held_with_or_without_a_limit() {
    awkward_points_are_held(1000, 4);
}

#[test]
#[ignore = "a soak"]
fn awkward_points_are_held_at_length() {
    awkward_points_are_held(6000, 5);
}

/// The builder discards inner points only from a long list.
#[test]
fn long_list_has_the_corners_of_a_hull_that_is_built_by_degrees() {
    let rng = &mut Rng::new(10);
    for _ in 0..40 {
        let points = awkward(1500, rng);
        let add = |kept: Points, part| {
            ConvexHull::build(&[&kept[..], part].concat()).unwrap().corners().to_vec()
        };
        assert_eq!(bits(built(&points).corners()), bits(&points.chunks(100).fold(Vec::new(), add)));
    }
}

#[test]
fn limited_hull_of_a_ball_is_snug() {
    let points = cloud("sphere", 3000, &mut Rng::new(6));
    let whole = built(&points).volume();
    // A cube around a ball has 1.91 times its volume.
    for (limit, most) in [(8, 1.93), (32, 1.3), (64, 1.15), (256, 1.04)] {
        let hull = ConvexHull::build_with(Builder::new().max_corners(limit), &points).unwrap();
        assert!(
            (whole..most * whole).contains(&hull.volume()),
            "{limit}: {}",
            hull.volume() / whole
        );
    }
}

/// In quadratic time, each of these would take minutes.
#[test]
#[ignore = "a soak"]
fn hundred_thousand_corners_are_found_and_limited() {
    for kind in &KINDS[2..] {
        let points = cloud(kind, 100_000, &mut Rng::new(7));
        let hull = built(&points);
        assert!(hull.corners().len() > 10_000, "{kind}: {}", hull.corners().len());
        check(&ConvexHull::build_with(Builder::new().max_corners(5000), &points).unwrap(), &points);
    }
}

#[test]
fn build_in_used_memory_allocates_nothing_and_gives_the_same_hull() {
    let rng = &mut Rng::new(8);
    let mut scratch = vec![Line::ZERO; Builder::scratch_for(300)];
    let mut hull = <fixed_hull!(20)>::new();
    assert_eq!(hull.view().corners(), [[0.0; 3]]);
    let builder = Builder::new().max_corners(20).radius(0.5);
    for _ in 0..200 {
        let points = awkward(130, rng);
        let scratch = &mut scratch[..Builder::scratch_for(points.len())];
        Line::bytes_mut(scratch).fill(rng.bits() as u8);
        let rebuild = || hull.rebuild_with(builder, &points, scratch).unwrap();
        assert_eq!(allocations::during(rebuild), 0);
        assert_eq!(hull.view(), ConvexHull::build_with(builder, &points).unwrap().view());
    }
}

#[test]
fn bad_input_is_refused_with_its_cause_and_leaves_the_hull_as_it_was() {
    let (cube, ball) = (box_corners([1.0; 3]), cloud("sphere", 50, &mut Rng::new(9)));
    let (mut hull, new) = (<fixed_hull!(8)>::new(), Builder::new());
    let scratch = &mut vec![Line::ZERO; Builder::scratch_for(50)];
    hull.rebuild(&cube, scratch).unwrap();
    let with = |x| [&cube[..], &[[0.0, x, 0.0]]].concat();
    let cases = [
        (new, vec![], "at least one point"),
        (new, with(f32::NAN), "point 8 is at [0.0, NaN, 0.0]"),
        (new, with(f32::NEG_INFINITY), "point 8 is at [0.0, -inf, 0.0]"),
        (new, with(2.0 * MAX_COORDINATE), "point 8"),
        (new.radius(-1.0), cube.clone(), "the radius is -1.0"),
        (new.radius(f32::NAN), cube.clone(), "the radius is NaN"),
        (new.max_corners(3), cube.clone(), "the limit on corners is 3, but it takes 4"),
        (new.max_corners(0), cube[..1].to_vec(), "the limit on corners is 0, but it takes 1"),
        (new.max_corners(4), box_corners([MAX_COORDINATE; 3]), "would reach beyond"),
        (new, ball.clone(), "the hull has 50 corners"),
        (new, ball.repeat(2), "lines of scratch"),
    ];
    for (builder, points, cause) in cases {
        let error = hull.rebuild_with(builder, &points, scratch).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(hull.view(), ConvexHull::build(&cube).unwrap().view());
    }
    let too_many = ConvexHull::build(&vec![[0.0; 3]; MAX_POINTS + 1]);
    assert!(matches!(too_many, Err(HullError::TooManyPoints { .. })));
}
