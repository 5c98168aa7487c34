//! The same bits from any tree and backend, filters, no heap, the stack's bound, and bad input.

use crate::subject::{KINDS, Subject};
use crate::{FAR, UP, at, contacts, mesh, pairs, seeds};
use hitscan::body::{self, Body, PairHit};
use hitscan::mesh::{Attributes, Builder};
use hitscan::scene::TransformError;
use hitscan::{
    Collider, Counters, Flow, Isa, Mesh, Motion, Ray, Scene, SolidSet, Sphere, Transform,
};
use hitscan_tests::shapes::{self, DOWN, cube};
use hitscan_tests::{Rng, allocations, fleet};

/// The answer to every query, as text, which tells −0 from 0.
fn answers(a: &impl Collider, motion: Motion, b: &impl Collider) -> String {
    let (a, b) = (&Body::moving(a, motion).unwrap(), &Body::from(b));
    let mut all = pairs(a, b);
    all.sort_by_key(|hit| (hit.a.primitive, hit.b.primitive));
    let path = Ray::between([0.0; 3], motion.start().translation().map(|x| -x));
    let firsts =
        [body::closest(a, b, FAR), body::cast(a, path, b), body::time_of_impact(a, b, 1e-3)];
    let text = format!(
        "{:?}",
        (all, contacts(a, b), firsts, body::distance(a, b, FAR), body::overlaps(a, b))
    );
    assert!(!text.contains("-0.0,") && !text.contains("-0.0]") && !text.contains("NaN"), "{text}");
    text
}

#[test]
fn answers_do_not_depend_on_the_backend_the_builder_or_the_layout() {
    for seed in seeds() {
        let rng = &mut Rng::new(seed);
        let blocks = shapes::subdivided(&shapes::subdivided(&cube()));
        for (triangles, is_square) in
            [(shapes::blob(3, seed), false), (shapes::soup(300, seed), false), (blocks, true)]
        {
            let fast = mesh(&triangles);
            let (morton, compact) = (
                fast.rebuilt(Builder::new().morton()).unwrap(),
                fast.rebuilt(Builder::new().compact()).unwrap(),
            );
            for _ in 0..5 {
                let offset = rng.point(2.6).map(|x| (x * 2.0).round() / 2.0);
                let start = if is_square { Transform::IDENTITY } else { fleet::turn(rng) }
                    .translated(offset);
                let motion = Motion::from_velocity(start, offset.map(|x| -x), rng.point(1.0));
                let expected = answers(&fast, motion, &fast);
                assert_eq!(answers(&morton, motion, &compact), expected);
                for isa in Isa::available() {
                    assert_eq!(
                        answers(&compact.query().isa(isa), motion, &morton.query().isa(isa)),
                        expected
                    );
                }
            }
        }
    }
}

#[test]
fn an_edge_that_meets_a_face_gives_one_point_in_either_layout() {
    let block = SolidSet::build(&[hitscan::OrientedBox::new([0.0; 3], [1.0; 3]).into()]).unwrap();
    let start =
        Transform::from_axis_angle(UP, std::f32::consts::FRAC_PI_4).translated([5.0, 0.0, 0.0]);
    let (fast, motion) = (mesh(&cube()), Motion::from_velocity(start, [-4.0, 0.0, 0.0], [0.0; 3]));
    let compact = fast.rebuilt(Builder::new().compact()).unwrap();
    assert_eq!(answers(&fast, motion, &block), answers(&compact, motion, &block));
}

#[test]
fn what_a_filter_rejects_hides_nothing() {
    let triangles = shapes::blob(2, 1);
    let is_kept = |id: usize| id % 3 == 1;
    // What is not kept is moved far away instead.
    let away =
        |(id, &it): (usize, _)| shapes::moved(it, [if is_kept(id) { 0.0 } else { 1e3 }, 0.0, 0.0]);
    let (mut whole, thinned) =
        (mesh(&triangles), mesh(&Vec::from_iter(triangles.iter().enumerate().map(away))));
    let masks = Vec::from_iter((0..triangles.len()).map(|id| 1 + u32::from(is_kept(id))));
    whole.set_attributes(Attributes::new().with_masks(&masks)).unwrap();
    let (rock, mut scene, rng) = (mesh(&shapes::blob(2, 2)), Scene::new(), &mut Rng::new(1));
    scene.edit().insert(whole.clone(), Transform::IDENTITY).unwrap();
    let firsts = |a: &Body, b: Body| {
        let path = Ray::new([0.0; 3], [0.0, 0.1, -1.0]);
        (
            body::distance(a, &b, FAR),
            body::closest(a, &b, FAR),
            body::cast(a, path, &b),
            body::time_of_impact(a, &b, 0.01),
            pairs(a, &b).len(),
        )
    };
    for _ in 0..10 {
        let start = fleet::turn(rng).translated([0.0, 0.0, rng.range(1.0, 4.0)]);
        let a = &Body::moving(&rock, Motion::from_velocity(start, DOWN, UP)).unwrap();
        let expected = firsts(a, Body::from(&thinned));
        assert_eq!(firsts(a, Body::from(&whole.query().mask(2))), expected);
        assert_eq!(
            firsts(a, Body::from(&whole.query().filter(|hit| is_kept(hit.primitive as usize)))),
            expected
        );
        assert_eq!(
            firsts(a, Body::from(&scene.query().filter(|hit| is_kept(hit.primitive as usize)))),
            expected
        );
    }

    let (floor, cube) = (mesh(&shapes::Q), mesh(&cube()));
    let (one_way, rise) = (floor.query().cull_back_faces(), Ray::new([0.0; 3], UP).up_to(2.0));
    assert!(body::cast(&at(&cube, [2.0, 2.0, -2.5]), rise, &Body::from(&floor)).is_some());
    assert!(body::closest(&at(&cube, [2.0, 2.0, -2.5]), &Body::from(&one_way), 1.6).is_none());
    assert!(body::closest(&at(&cube, [2.0, 2.0, 2.5]), &Body::from(&one_way), 1.6).is_some());
}

#[test]
fn no_query_allocates_and_a_callback_can_stop_one() {
    let rng = &mut Rng::new(1);
    for kind in 0..KINDS {
        let (own, other) = (Subject::new(kind, rng), Subject::new(KINDS - 1, rng));
        let (mut buffer, mut calls) = ([PairHit::default(); 8], 0);
        let count = allocations::during(|| {
            let (a, b) = (
                &own.body(Motion::from_velocity(Transform::IDENTITY, UP, UP)),
                &other.body(Transform::IDENTITY),
            );
            assert!(
                body::overlaps(a, b) && !body::encloses(b, a) && body::closest(a, b, FAR).is_some()
            );
            assert!(
                body::time_of_impact(a, b, 0.01).is_some()
                    && body::contacts(a, b, &mut buffer).count > 0
            );
            assert!(body::cast(a, Ray::new([0.0, 0.0, 9.0], DOWN), b).is_some());
            body::for_each_pair(a, b, |_| {
                calls += 1;
                Flow::Stop
            });
        });
        assert_eq!((count, calls), (0, 1));
    }
}

#[test]
fn the_deepest_trees_stay_within_the_stack() {
    // Each is half the size of the last, and they all meet at the origin.
    let nested = |step: usize| {
        let size = 2f32.powi(30 - (step / 9) as i32);
        [[0.0; 3], [size, 0.0, size], [0.0, size, (step % 9) as f32 * size]]
    };
    let (mesh, counters) = (mesh(&Vec::from_iter((0..540).map(nested))), Counters::new());
    let mut count = 0;
    body::for_each_pair(&Body::from(&mesh.query().count(&counters)), &Body::from(&mesh), |_| {
        count += 1
    });
    assert!(count == 540 * 540 && (1..=64).contains(&counters.deepest_stack()), "{counters:?}");
}

#[test]
fn a_transform_that_cannot_place_a_body_is_refused_with_the_cause() {
    let (cube, ball) =
        (mesh(&cube()), SolidSet::build(&[Sphere::new([0.0; 3], 1.0).into()]).unwrap());
    let (scale, still) = (|factors: [f32; 3]| Transform::from_scale(factors), Transform::IDENTITY);
    for (motion, cause) in [
        (Motion::still(Transform::from_translation([f32::NAN; 3])), TransformError::NotFinite),
        (Motion::between(still, scale([f32::INFINITY; 3])), TransformError::NotFinite),
        (Motion::from_velocity(still, UP, [f32::NAN; 3]), TransformError::NotFinite),
        (Motion::still(scale([1.0, 0.0, 1.0])), TransformError::NotInvertible),
        (Motion::between(still, scale([1.0, -1.0, 1.0])), TransformError::NotInvertible),
        (Motion::between(still, still.translated([1e13; 3])), TransformError::OutOfRange),
        (Motion::from_velocity(still, UP, [300.0; 3]), TransformError::OutOfRange),
    ] {
        assert_eq!(Body::moving(&cube, motion).err(), Some(cause), "{motion:?}");
    }
    assert_eq!(Body::new(&ball, scale([1.0, 2.0, 1.0])).err(), Some(TransformError::NotUniform));
}

#[test]
fn a_query_with_a_nan_or_an_empty_body_finds_nothing() {
    let (cube, nothing, no_one) =
        (mesh(&cube()), Mesh::from_soup::<[f32; 3]>(&[]).unwrap(), Scene::<Mesh>::new());
    let a = &Body::from(&cube);
    for bad in [f32::NAN, -1.0] {
        assert!(body::distance(a, a, bad).is_none() && body::closest(a, a, bad).is_none());
        assert!(
            body::time_of_impact(a, a, bad).is_none()
                && body::cast(a, Ray::new([0.0; 3], UP).up_to(bad), a).is_none()
        );
    }
    for path in [
        Ray::new([f32::NAN; 3], UP),
        Ray::new([0.0; 3], [f32::NAN; 3]),
        Ray::new([0.0; 3], [FAR; 3]),
        Ray::new([1e30; 3], UP),
    ] {
        assert_eq!(body::cast(a, path, a), None);
    }
    assert_eq!(body::cast(a, Ray::new([0.0; 3], [0.0; 3]), a), body::closest(a, a, -0.0));
    assert_eq!(body::cast(a, Ray::new([0.0, 0.0, 3.0], [0.0; 3]), a), None);
    for empty in [&at(&nothing, UP), &Body::from(&no_one)] {
        for (a, b) in [(a, empty), (empty, a), (empty, empty)] {
            assert!(
                !body::overlaps(a, b)
                    && !body::encloses(a, b)
                    && body::closest(a, b, FAR).is_none()
            );
            assert!(body::time_of_impact(a, b, FAR).is_none() && contacts(a, b).is_empty());
        }
    }
}

#[test]
fn scaling_by_a_power_of_two_scales_the_answer() {
    let (rock, turn) =
        (mesh(&shapes::blob(2, 1)), fleet::turn(&mut Rng::new(1)).translated([0.5, 0.0, 3.0]));
    let answers = |factor: f32| {
        let scale = Transform::from_scale([factor; 3]);
        let motion = Motion::from_velocity(scale * turn, [0.0, 0.0, -2.0 * factor], UP);
        let (a, b) = (&Body::moving(&rock, motion).unwrap(), &Body::new(&rock, scale).unwrap());
        let fall = Ray::new([0.0; 3], [0.0, 0.0, -factor]);
        [
            body::distance(a, b, FAR).unwrap() / factor,
            body::cast(a, fall, b).unwrap().t,
            body::time_of_impact(a, b, factor / 1024.0).unwrap().t,
        ]
    };
    assert_eq!([answers(65536.0), answers(1.0 / 4096.0)], [answers(1.0); 2]);
}
