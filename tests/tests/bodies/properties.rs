//! Every kind of collider against every other, and against brute force over all pairs of primitives.

use crate::subject::{KINDS, MESH_KINDS, Primitives, Subject, find, gaps, id};
use crate::{FAR, contacts, pairs, seeds};
use hitscan::body::{self, Body, PairHit};
use hitscan::{Motion, Ray, Transform};
use hitscan_tests::polytope::Polytope;
use hitscan_tests::{Rng, fleet, wide};

/// Solids keep their shape under a rounded rotation, where the oracle's do not.
const CLOSE: f64 = 4e-6;

struct Case<'a> {
    subjects: [&'a Subject; 2],
    places: [Transform; 2],
    bodies: [Body<'a>; 2],
    primitives: [Primitives; 2],
    /// How far rounding to `f32` may move a point.
    rounding: f64,
}

/// Some of the cases are far from the origin, and in some a mesh is sheared and mirrored.
fn for_each_case(spread: f32, mut test: impl FnMut(&Case, &mut Rng)) {
    for seed in seeds() {
        let rng = &mut Rng::new(seed);
        for kinds in (0..KINDS).flat_map(|a| (0..=a).map(move |b| [a, b])) {
            let subjects = kinds.map(|kind| Subject::new(kind, rng));
            for center in [0.0, 0.0, 0.0, 30_000.0] {
                let places = kinds.map(|kind| {
                    let scale = if kind < MESH_KINDS && rng.below(3) == 0 {
                        [1.5, -0.7, 1.0]
                    } else {
                        [1.0; 3]
                    };
                    (Transform::from_scale(scale) * fleet::turn(rng))
                        .translated(rng.point(spread).map(|x| x + center))
                });
                let case = Case {
                    subjects: subjects.each_ref(),
                    places,
                    bodies: [0, 1].map(|side| subjects[side].body(places[side])),
                    primitives: [0, 1].map(|side| subjects[side].primitives(places[side])),
                    rounding: CLOSE + f64::from(center) / (1 << 22) as f64,
                };
                test(&case, rng);
            }
        }
    }
}

#[track_caller]
fn check_points(case: &Case, hit: &PairHit, shift: hitscan_tests::V) {
    for (on, primitives, shift) in
        [(&hit.a, &case.primitives[0], shift), (&hit.b, &case.primitives[1], shift * 0.0)]
    {
        let off = Polytope::point(wide(on.point) - shift).gap(find(primitives, on));
        assert!(
            off <= case.rounding && (wide(on.normal).length() - 1.0).abs() < 1e-6,
            "{off} {hit:?}"
        );
    }
    assert_eq!(wide(hit.a.normal), -wide(hit.b.normal));
}

#[test]
fn the_pairs_that_touch_are_those_of_brute_force() {
    let mut total = 0;
    for_each_case(1.2, |case @ Case { bodies: [a, b], primitives: [own, other], .. }, _| {
        let (found, near) = (pairs(a, b), gaps(own, other, CLOSE));
        let ids = |hit: &PairHit| (id(&hit.a), id(&hit.b));
        for &(a, b, gap) in &near {
            let count = found.iter().filter(|hit| ids(hit) == (a, b)).count();
            assert!(count == 1 || count == 0 && gap > -CLOSE, "{a:?} {b:?} {gap}");
        }
        let swapped = Vec::from_iter(pairs(b, a).into_iter().map(PairHit::swapped));
        for hit in &found {
            assert!(
                near.iter().any(|it| (it.0, it.1) == ids(hit)) && swapped.contains(hit),
                "{hit:?}"
            );
            check_points(case, hit, wide([0.0; 3]));
            let overlap = find(own, &hit.a).overlap_along(find(other, &hit.b), wide(hit.b.normal));
            assert!(
                (overlap - f64::from(hit.depth)).abs() <= CLOSE + case.rounding / 16.0,
                "{overlap} {hit:?}"
            );
        }
        assert_eq!(
            (body::touches(a, b), body::touches(b, a)),
            (!found.is_empty(), !swapped.is_empty())
        );
        assert!(
            body::closest(a, b, FAR)
                .is_some_and(|first| found.contains(&first) != found.is_empty())
        );
        total += found.len();

        let chosen = contacts(a, b);
        assert_eq!(Vec::from_iter(contacts(b, a).into_iter().map(PairHit::swapped)), chosen);
        assert!(
            chosen.is_sorted_by(|a, b| a.depth >= b.depth) && chosen.is_empty() == found.is_empty()
        );
        assert!(chosen.iter().all(|hit| found.iter().any(|pair| ids(pair) == ids(hit))));
        let mut few = [PairHit::default(); 3];
        let written = body::contacts(a, b, &mut few);
        assert_eq!(
            (&few[..written.count], written.more),
            (&chosen[..chosen.len().min(3)], chosen.len() > 3)
        );
    });
    assert!(total > 500, "{total}");
}

#[test]
fn distances_are_those_of_brute_force() {
    for_each_case(3.5, |case @ Case { bodies: [a, b], primitives: [own, other], .. }, _| {
        let hit = body::closest(a, b, FAR).unwrap();
        let least = gaps(own, other, f64::from(hit.t) + CLOSE)
            .iter()
            .fold(f64::MAX, |least, it| least.min(it.2));
        let own_gap = find(own, &hit.a).gap(find(other, &hit.b));
        assert!(
            [least, own_gap].iter().all(|gap| (gap.max(0.0) - f64::from(hit.t)).abs() <= CLOSE),
            "{least} {hit:?}"
        );
        check_points(case, &hit, wide([0.0; 3]));
        assert!(
            hit.t == 0.0
                || wide(hit.a.point).distance(wide(hit.b.point_on_shape())) <= 2.0 * case.rounding
        );

        assert_eq!(body::closest(b, a, hit.t), Some(hit.swapped()));
        assert_eq!([body::distance(a, b, FAR), body::distance(b, a, hit.t)], [Some(hit.t); 2]);
        assert_eq!(body::distance(a, b, hit.t.next_down()), None);
    });
}

#[test]
fn a_cast_ends_where_the_first_two_primitives_meet() {
    let mut hits = 0;
    for_each_case(
        4.0,
        |case @ Case { bodies: [a, b], primitives: [own, other], places, .. }, rng| {
            let towards = wide(places[1].translation()) - wide(places[0].translation())
                + wide(rng.point(1.5));
            // Both ends of the motion are then exact.
            let motion = (towards * 256.0).round().as_vec3().to_array().map(|x| x / 256.0);
            let hit = body::cast(a, Ray::between([0.0; 3], motion), b);
            let t = hit.map_or(1.0, |hit| f64::from(hit.t));
            let swept = own.iter().map(|(id, it)| (*id, it.swept(wide(motion) * t))).collect();
            assert!(t == 0.0 || gaps(&swept, other, -CLOSE).is_empty(), "{hit:?}");

            let step = |place: Transform| Motion::between(place, place.translated(motion));
            let (mover, reverse) = (case.subjects[0].body(step(places[0])), motion.map(|x| -x));
            let timed = body::time_of_impact(&mover, b, 0.5);
            assert_eq!(body::time_of_impact(b, &mover, 0.5), timed.map(PairHit::swapped));
            assert_eq!(
                body::cast(b, Ray::between([0.0; 3], reverse), a).map(|it| it.t),
                hit.map(|it| it.t)
            );
            assert_eq!(timed.is_some(), hit.is_some());
            if let Some(hit) = hit {
                assert!((timed.unwrap().t - hit.t).abs() < 1e-4);
                check_points(case, &hit, wide(motion) * t);
                let gap = find(own, &hit.a).moved(wide(motion) * t).gap(find(other, &hit.b));
                assert!(
                    gap <= CLOSE && (t == 0.0 || wide(hit.b.normal).dot(wide(motion)) < 0.0),
                    "{gap} {hit:?}"
                );
                assert_eq!(body::cast(a, Ray::new([0.0; 3], motion).up_to(hit.t), b), Some(hit));
                hits += usize::from(t > 0.0);
            }
        },
    );
    assert!(hits > 20, "{hits}");
}

#[test]
fn bodies_that_turn_are_stopped_no_later_than_substeps_would_stop_them() {
    let mut hits = 0;
    for_each_case(3.0, |Case { subjects, places, rounding, .. }, rng| {
        let towards =
            (wide(places[1].translation()) - wide(places[0].translation())).as_vec3() * 0.35;
        let motions = [(0, towards), (1, -towards)].map(|(side, velocity)| {
            let spin = rng.direction().map(|x| x * [0.0, 0.1, 3.0, 8.0][(side + hits) % 4]);
            Motion::from_velocity(places[side], velocity, spin)
        });
        let [a, b] = [0, 1].map(|side| subjects[side].body(motions[side]));
        let tolerance = [1e-2, 1e-4][rng.below(2)];
        let hit = body::time_of_impact(&a, &b, tolerance);
        assert_eq!(body::time_of_impact(&b, &a, tolerance), hit.map(PairHit::swapped));
        let at = |t: f32| [0, 1].map(|side| subjects[side].primitives(motions[side].at(t)));
        let end = hit.map_or(1.0, |hit| hit.t);
        for t in (1..=40).map(|step| end * step as f32 / 40.0).filter(|_| end > 0.0) {
            let [a, b] = [0, 1].map(|side| subjects[side].body(motions[side].at(t)));
            if body::touches(&a, &b) {
                let [own, other] = at(t);
                assert_eq!(gaps(&own, &other, -2.0 * rounding), [], "at {t}, before {hit:?}");
            }
        }
        if let Some(hit) = hit {
            let [own, other] = at(hit.t);
            assert!(
                find(&own, &hit.a).gap(find(&other, &hit.b))
                    <= f64::from(tolerance) + 2.0 * rounding,
                "{hit:?}"
            );
            assert!(Polytope::point(wide(hit.a.point)).gap(find(&own, &hit.a)) <= 2.0 * rounding);
            hits += usize::from(hit.t > 0.0);
        }
    });
    assert!(hits > 15, "{hits}");
}
