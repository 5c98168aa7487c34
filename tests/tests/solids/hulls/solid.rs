//! A hull as a solid of a set.

use super::{box_corners, rounded};
use crate::ask::{Ask, with};
use crate::oracle::{Hull, Obstacle};
use crate::pairs::{check_exactly, report};
use crate::{DOWN, UP, assert_near, ground, set_of};
use hitscan::convex::Manifold;
use hitscan::slide::{Character, Walk};
use hitscan::solid::{Builder, Flaw, Form, Node, Solid, SolidError};
use hitscan::{
    Capsule, Collider, ConvexHull, Line, OrientedBox, OrientedHull, Ray, SolidSet, Sphere, Sweep,
    Transform, hull,
};
use hitscan_tests::clouds::cloud;
use hitscan_tests::{Rng, allocations, fleet, narrow, wide};

/// Turned any way, and perhaps mirrored.
fn turned<'a>(hull: &'a ConvexHull, origin: [f32; 3], rng: &mut Rng) -> OrientedHull<'a> {
    let [x, y, z, _] = fleet::turn(rng).columns();
    OrientedHull::new(hull, origin).with_axes([[x, y, z], [y, x, z]][rng.below(2)])
}

fn at_random(rounds: usize, scale: f32, offset: f32, seed: u64) {
    let (rng, mut faults, mut hits) = (&mut Rng::new(seed), Vec::new(), [0; Ask::KINDS]);
    for round in 0..rounds {
        let points: Vec<_> = (0..1 + round % 9).map(|_| rng.point(1.5 * scale)).collect();
        let hull = rounded(&points, [0.0, 0.3 * scale][rng.below(2)]);
        let placed = turned(&hull, rng.point(offset * scale), rng);
        let (set, obstacle) = (set_of(&[placed.into()]), Obstacle::new(Form::Hull(placed)));
        for (kind, hits) in hits.iter_mut().enumerate() {
            let range = [0.5, 1.5, 3.0, 40.0][rng.below(4)];
            let mut near =
                |range: f32| narrow(wide(placed.origin) + wide(rng.point(range * scale)));
            let ask = Ask::of_kind(kind, near(range), near(0.7), scale * 0.8, rng);
            let hit = ask.on(&set);
            *hits += usize::from(hit.is_some());
            if let Err(fault) = obstacle.check(ask, hit.as_ref(), false) {
                faults.push(format!("{fault}\n  {ask:?}\n  {points:?} {placed:?}\n  {hit:?}"));
            }
        }
    }
    report(&faults);
    assert!(hits.iter().all(|&hits| hits > rounds / 10), "{hits:?}");
}

#[test]
fn every_query_agrees_with_the_oracle_at_any_size_and_far_away() {
    at_random(300, 1.0, 3.0, 1);
    at_random(60, 1.0 / 4096.0, 3.0, 2);
    at_random(60, 1024.0, 3.0, 3);
    at_random(60, 1.0, 4000.0, 4);
}

#[test]
fn every_query_agrees_on_a_lattice() {
    let (rng, mut faults) = (&mut Rng::new(5), Vec::new());
    let mut point = |reach: usize| [(); 3].map(|()| rng.below(2 * reach + 1) as f32 - reach as f32);
    for round in 0..600 {
        let points: Vec<_> = (0..1 + round % 9).map(|_| point(1)).collect();
        let hull = rounded(&points, (round % 4 / 3) as f32);
        let form = Form::Hull(OrientedHull::new(&hull, point(1)));
        let (set, obstacle) = (set_of(&[form.into()]), Obstacle::new(form));
        let [from, step, axis, size] = [point(2), point(2), point(1), point(2).map(f32::abs)];
        let path = Ray::new(from, if step == [0.0; 3] { DOWN } else { step }).up_to(2.0);
        for ask in [
            Ask::Ray(path),
            Ask::SweptSphere(path, size[0]),
            Ask::SweptCapsule(path, axis, size[0]),
            Ask::Nearest(from),
            Ask::Sphere(Sphere::new(from, size[0])),
            Ask::Capsule(Capsule::new(from, narrow(wide(from) + 2.0 * wide(axis)), size[0])),
            Ask::Box(OrientedBox::new(from, size)),
        ] {
            let hit = ask.on(&set);
            if let Err(fault) = check_exactly(&obstacle, form, ask, hit) {
                faults.push(format!("{fault}\n  {ask:?}\n  {points:?} {form:?}\n  {hit:?}"));
            }
        }
    }
    report(&faults);
}

#[test]
fn points_are_inside_as_the_oracle_says_and_a_bounce_leaves() {
    let (rng, mut contained, mut bounces) = (&mut Rng::new(6), 0, 0);
    for round in 0..300 {
        let hull = rounded(&cloud("sphere", 10, rng), [0.0, 0.2][round % 2]);
        let placed = turned(&hull, rng.point(100.0), rng);
        let (set, center) = (set_of(&[placed.into()]), wide(placed.origin));
        let point = narrow(center + wide(rng.point(0.7)));
        let gap = Obstacle::new(Form::Hull(placed)).gap(&Hull::ball(wide(point), 0.0));
        with(&set, |query| {
            assert!(query.contains_point(point) == (gap <= 0.0) || gap.abs() < 1e-6);
            assert!((f64::from(query.signed_distance(point, 10.0).unwrap()) - gap).abs() < 1e-5);
        });
        contained += usize::from(gap < 0.0);

        let shot = Ray::between(narrow(center + wide(rng.direction()) * 50.0), point);
        let Some(hit) = Ask::Ray(shot).on(&set) else { continue };
        let away = wide(hit.normal) + wide(rng.direction()) * 0.99;
        assert_eq!(Ask::Ray(Ray::new(hit.point, narrow(away)).leaving_surface()).on(&set), None);
        bounces += 1;
    }
    assert!(contained > 80 && bounces > 120, "{contained}, {bounces}");
}

#[test]
fn swept_and_overlapping_hulls_meet_it_where_the_oracle_says() {
    let (rng, mut met) = (&mut Rng::new(7), [0; 2]);
    for _ in 0..150 {
        let [own, other] = [(); 2].map(|()| rounded(&cloud("sphere", 6, rng), rng.range(0.0, 0.2)));
        let placed = turned(&own, rng.point(1.0), rng);
        let (set, obstacle) = (set_of(&[placed.into()]), Obstacle::new(Form::Hull(placed)));
        let shape = OrientedHull::new(&other, rng.point(2.0));
        let (path, start) = (Ray::between(shape.origin, placed.origin), Hull::placed(shape));
        let at = |t: f32| wide(path.direction()) * f64::from(t);
        let (overlap, hit) = with(&set, |query| {
            (
                query.deepest_overlap(shape),
                query.cast_sweep(Sweep::hull(path, &other, [0.0, 0.0, 0.0, 1.0])),
            )
        });
        let gap = obstacle.gap(&start);
        assert!((f64::from(overlap.map_or(0.0, |hit| hit.depth)) + gap.min(0.0)).abs() < 1e-5);
        let before = obstacle.gap(&start.swept(at(0.0), at(hit.map_or(1.0, |hit| hit.t))));
        assert!(gap < 0.0 || before > -1e-5, "{before}");
        assert!(hit.is_none_or(|hit| obstacle.gap(&start.swept(at(hit.t), at(hit.t))) < 1e-5));
        met[usize::from(gap < 0.0)] += usize::from(hit.is_some());
    }
    assert!(met.iter().all(|&count| count > 10), "{met:?}");
}

#[test]
fn set_keeps_its_own_copy_of_each_hull_in_the_room_that_is_stated() {
    let rng = &mut Rng::new(8);
    let hulls: Vec<_> = (0..40).map(|_| rounded(&cloud("sphere", 20, rng), 0.0)).collect();
    let place =
        |(at, hull)| Solid::from(turned(hull, [5.0 * at as f32, 0.0, 3.0], rng)).with_id(at);
    let mut solids: Vec<_> = (0..).zip(&hulls).map(place).collect();
    solids.insert(7, ground().with_id(99));
    let room = Builder::storage_for(41, 0) + 40 * hull::Builder::storage_for(20);
    let [mut storage, mut scratch] = [room, Builder::scratch_for(41)].map(|n| vec![Line::ZERO; n]);
    let build = || {
        let set = Builder::new().build(&solids, &mut storage[..], &mut scratch).unwrap();
        assert!(set.view().solids().eq(solids.iter().copied()) && set.view().validate().is_ok());
    };
    assert_eq!(allocations::during(build), 0);
    let set = set_of(&solids);
    drop(hulls);
    for at in 0..40 {
        assert_eq!(Ask::Nearest([5.0 * at as f32, 0.0, 3.0]).on(&set).unwrap().primitive, at);
    }
}

#[test]
fn unsound_placement_is_refused_with_or_without_a_transform() {
    let cube = rounded(&box_corners([1e6; 3]), 0.0);
    let at = |origin| OrientedHull::new(&cube, origin);
    let cases = [
        (at([f32::NAN; 3]), Flaw::OutOfRange),
        (at([hitscan::MAX_COORDINATE; 3]), Flaw::OutOfRange),
        (at([0.0; 3]).with_rotation([0.0; 4]), Flaw::Axes),
        (at([0.0; 3]).with_axes([DOWN; 3]), Flaw::Axes),
    ];
    for (placed, expected) in cases {
        let error = SolidSet::build(&[ground(), placed.into()]).unwrap_err();
        assert!(matches!(error, SolidError::BadSolid { solid: 1, flaw, .. } if flaw == expected));
        let node = Node::new("a").with_transform(Transform::from_translation(DOWN));
        let error = SolidSet::optimize(&node.with_solid(placed)).unwrap_err();
        assert_eq!(error.to_string(), format!("node \"a\", solid 0: {expected}"));
    }
}

#[test]
fn optimizer_stretches_a_hull_and_scales_a_rounded_one() {
    let [sharp, round] = [0.0, 0.5].map(|radius| rounded(&box_corners([1.0, 2.0, 3.0]), radius));
    let on_its_side =
        |hull| OrientedHull::new(hull, [1.0, 0.0, 0.0]).with_rotation([1.0, 0.0, 0.0, 1.0]);
    let node = |hull, scale| {
        let place = Transform::from_translation([0.0, 0.0, 10.0]) * Transform::from_scale(scale);
        Node::new("a").with_transform(place).with_solid(on_its_side(hull))
    };
    for (node, min, max) in [
        (node(&sharp, [-2.0, 1.0, 3.0]), [-4.0, -3.0, 4.0], [0.0, 3.0, 16.0]),
        (node(&round, [2.0; 3]), [-1.0, -7.0, 5.0], [5.0, 7.0, 15.0]),
    ] {
        let set = SolidSet::optimize(&node).unwrap();
        assert_near(set.bounds().min, min, 1e-5);
        assert_near(set.bounds().max, max, 1e-5);
        let hit = Ask::Ray(Ray::new([min[0] + 2.0, 0.0, 20.0], DOWN)).on(&set).unwrap();
        assert!((hit.t - (20.0 - max[2])).abs() < 1e-5, "{hit:?}");
    }
    let error = SolidSet::optimize(&node(&round, [1.0, 2.0, 1.0])).unwrap_err().to_string();
    assert!(error.contains("rounded hull needs an even scale"), "{error}");
}

#[test]
fn capsule_walks_up_a_ramp_of_hulls_and_a_box_rests_on_the_top() {
    let outline = [[0.0, 0.0], [4.0, 1.0], [4.0, 0.0]];
    let wedge = outline.map(|[x, z]| [[x, -2.0, z], [x, 2.0, z]]);
    let [wedge, slab] =
        [wedge.as_flattened(), &box_corners([4.0, 2.0, 1.0])].map(|p| rounded(p, 0.0));
    for start in [0.0, 2000.0] {
        let set = set_of(&[
            ground(),
            OrientedHull::new(&wedge, [start + 1.0, 0.0, 0.0]).into(),
            OrientedHull::new(&wedge, [start + 5.0, 0.0, 1.0]).into(),
            OrientedHull::new(&slab, [start + 13.0, 0.0, 1.0]).into(),
        ]);
        let walker = Character::capsule([0.0, 0.0, 0.5], 0.4).walking(Walk::new(UP));
        let mut at = [start, 0.0, 0.9];
        for frame in 0..60 {
            let moved =
                with(&set, |set| set.move_and_slide(&walker, at, [0.2, 0.0, -0.02], &mut []));
            let moved = moved.unwrap();
            assert!(moved.ground.is_some() && moved.position[0] > at[0] + 0.15, "frame {frame}");
            at = moved.position;
        }
        assert!((at[2] - 2.9).abs() < 0.02, "{at:?}");

        let (cube, mut found) =
            (OrientedBox::new([start + 13.0, 0.0, 2.4], [0.5; 3]), [Manifold::default(); 2]);
        assert_eq!(with(&set, |set| set.manifolds(cube, 0.0, &mut found)).count, 1);
        assert_near(found[0].normal, UP, 1e-6);
        assert_eq!(found[0].points().iter().filter(|at| (at.depth - 0.1).abs() < 1e-5).count(), 4);
    }
}
