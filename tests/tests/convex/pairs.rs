//! One convex shape against another.

use crate::checks::{Pair, check_form, depth_of, ids_of, swept};
use crate::shape::{Shape, direction, lattice_point, with_shape};
use crate::{UP, assert_near, seeds};
use glam::Quat;
use hitscan::convex::{self, Manifold};
use hitscan::{Aabb, Hit, OrientedBox, Ray, Sphere};
use hitscan_tests::shapes::DOWN;
use hitscan_tests::{Rng, narrow, wide};

const MARGIN: f32 = 0.125;

struct Answers {
    overlap: bool,
    contact: Option<Hit>,
    distance: Hit,
    impact: Option<Hit>,
    manifold: Option<Manifold>,
}

fn ask(a: &Shape, b: &Shape, [of_a, of_b]: [[f32; 3]; 2]) -> Answers {
    with_shape!(a, |a| with_shape!(b, |b| Answers {
        overlap: convex::overlaps(a, b),
        contact: convex::deepest_overlap(a, b),
        distance: convex::closest(a, b, f32::INFINITY).unwrap(),
        impact: convex::time_of_impact(a, of_a, b, of_b, 2.0),
        manifold: convex::manifold(a, b, MARGIN),
    }))
}

/// Checks every function while `a` moves by `motion` as seen from `b`, which moves by `drift`.
fn check(a: &Shape, b: &Shape, motion: [f32; 3], drift: [f32; 3], outcomes: &mut [usize; 3]) {
    let of_a = narrow(wide(motion) + wide(drift));
    let path = Ray::new(a.origin, narrow(wide(of_a) - wide(drift))).up_to(2.0);
    let Answers { overlap, contact, distance, impact, manifold } = ask(a, b, [of_a, drift]);
    let piece = b.polytope();
    let mut pair = Pair::new(a, &piece);
    pair.tolerance += hitscan_tests::oracle::ACCURACY * 2.0 * wide(drift).length();
    let context = format!("{a:?} against {b:?}, moving by {of_a:?} and {drift:?}");

    assert!(pair.touches(&a.polytope()).is_none_or(|it| it == overlap), "{context}");
    assert_eq!([contact.is_some(), distance.t == 0.0], [overlap; 2], "{context}");
    pair.check_distance(&distance);
    contact.inspect(|hit| pair.check_distance(hit));

    let meets = pair.touches(&swept(a, path, 2.0));
    assert!(meets.is_none_or(|it| it == impact.is_some()), "{context}: {impact:?}");
    if let Some(mut hit) = impact {
        hit.point = narrow(wide(hit.point) - wide(drift) * f64::from(hit.t));
        pair.check_impact(path, &hit);
    }
    outcomes[impact.map_or(0, |hit| 1 + usize::from(hit.t == 0.0))] += 1;

    let gap = f64::from(distance.t - distance.depth);
    if (gap - f64::from(MARGIN)).abs() > pair.tolerance {
        assert_eq!(manifold.is_some(), gap < f64::from(MARGIN), "{context}");
    }
    if let Some(manifold) = manifold {
        check_form(&manifold, a);
        manifold.points().iter().for_each(|point| pair.check_point(&manifold, point, MARGIN));
        // The normal may be that of a face, up to three degrees from the shortest way out.
        let way_out = a.polytope().overlap_along(&piece, wide(manifold.normal));
        let span = |it: &Shape| it.at([0.0; 3]).magnitude();
        let slack = 4.0 * pair.tolerance + 0.1 * (span(a) + span(b));
        assert!(way_out + gap <= slack, "not a way out: {context} {manifold:?}");
        let error = (f64::from(depth_of(&manifold)) + gap).abs();
        assert!(error <= 4.0 * pair.tolerance + 0.06 * gap.abs(), "depth: {context} {manifold:?}");
    }
}

#[test]
fn pairs_agree_with_the_oracle_either_way_round() {
    let mut outcomes = [0; 3];
    for seed in seeds() {
        let mut rng = Rng::new(seed);
        for round in 0..300 {
            let center = wide(rng.point([0.0, 1.0, 500.0][round % 3]));
            let [a, b] =
                [1.0, [1.0, 1.0, 0.1, 1e-3][rng.below(4)]].map(|size| match rng.below(4) {
                    0 => Shape::round(&mut rng, size),
                    _ => Shape::random(&mut rng, size),
                });
            let offset = direction(&mut rng) * f64::from(rng.range(0.0, 3.0));
            let (a, b) = (a.at(narrow(center + offset)), b.at(narrow(center)));
            let motion =
                narrow(direction(&mut rng) * f64::from(rng.range(-0.5, 1.0).max(0.0)) - offset);
            let drift = rng.point([0.0, 1.0][round % 2]);
            check(&a, &b, motion, drift, &mut outcomes);
            check(&b, &a, motion.map(|x| -x), drift, &mut outcomes);
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}

#[test]
fn pairs_on_a_lattice_agree_with_the_oracle() {
    let mut outcomes = [0; 3];
    for seed in seeds() {
        let mut rng = Rng::new(seed);
        for _ in 0..800 {
            let [a, b] = [(); 2].map(|()| {
                let shape = match rng.below(8) {
                    0 => Shape::sphere(0.5),
                    1 => Shape::capsule(1.0, 0.5),
                    _ => Shape::on_lattice(&mut rng),
                };
                shape.at(lattice_point(&mut rng, 2))
            });
            check(&a, &b, lattice_point(&mut rng, 2), lattice_point(&mut rng, 1), &mut outcomes);
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}

#[test]
fn a_shape_on_top_of_itself_has_a_way_out() {
    for seed in seeds() {
        let mut rng = Rng::new(seed);
        for round in 0..40 {
            let shape = if round % 4 == 0 {
                Shape::round(&mut rng, 1.0)
            } else {
                Shape::random(&mut rng, 1.0)
            };
            check(&shape, &shape, UP, [0.0; 3], &mut [0; 3]);
        }
    }
}

#[test]
fn crossed_bars_meet_where_no_corner_is_near() {
    for below in Shape::boxes([5.0, 0.125, 0.125]) {
        for above in Shape::boxes([0.125, 5.0, 0.125]).map(|it| it.at([0.0, 0.0, 0.375])) {
            let Answers { distance, impact, manifold, .. } = ask(&above, &below, [DOWN, [0.0; 3]]);
            assert_eq!([distance, impact.unwrap()].map(|it| (it.t, it.normal)), [(0.125, UP); 2]);
            let manifold = manifold.unwrap();
            assert_eq!((manifold.normal, manifold.points().len()), (UP, 4));
            for point in manifold.points() {
                assert_near(point.point.map(f32::abs), [0.125; 3], 1e-6);
            }
        }
    }
}

#[test]
fn both_shapes_move_and_the_point_is_where_they_meet() {
    let cuboid = Aabb::new([-1.0, -11.0, -1.0], [1.0, -9.0, 1.0]);
    let point = Sphere::new([-10.0, 0.0, 0.0], 0.0);
    let impact =
        |t_max| convex::time_of_impact(point, [20.0, 0.0, 0.0], cuboid, [0.0, 21.0, 0.0], t_max);
    let hit = impact(1.0).unwrap();
    assert_eq!((hit.t, hit.normal, impact(0.44)), (0.45, [-1.0, 0.0, 0.0], None));
    assert_near(hit.point, [-1.0, 0.0, 0.0], 1e-5);
}

#[test]
fn a_limit_on_distance_is_inclusive() {
    let [a, b] = [[0.0; 3], [5.0, 6.0, 0.0]].map(|center| OrientedBox::new(center, [1.0; 3]));
    let found = [5.0, 5f32.next_down()].map(|within| convex::closest(a, b, within).map(|it| it.t));
    assert_eq!(found, [Some(5.0), None]);
}

#[test]
fn a_stack_keeps_four_points_and_their_ids_while_it_trembles() {
    let mut rng = Rng::new(3);
    for below in Shape::boxes([1.0; 3]) {
        // One that lies within the face below, and one that overhangs a corner of it.
        for (above, [x, y]) in
            Shape::boxes([0.5; 3]).iter().flat_map(|it| [(it, [0.1; 2]), (it, [0.8, 0.7])])
        {
            let mut ids = Vec::new();
            for _ in 0..30 {
                let turn = Quat::from_scaled_axis(rng.point(2e-3).into());
                let above =
                    above.turned(turn).at(narrow(wide([x, y, 1.5]) + wide(rng.point(2e-3))));
                let manifold = ask(&above, &below, [UP; 2]).manifold.unwrap();
                assert_near(manifold.normal, UP, 4e-3);
                ids.push(ids_of(&manifold));
            }
            assert!(
                ids.iter().all(|it| it.len() == 4 && *it == ids[0]),
                "{above:?} at {x}: {ids:?}"
            );
        }
    }
}
