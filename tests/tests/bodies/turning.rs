//! Times of impact with parts that turn, surfaces that are skimmed, and solids with no end.

use crate::{UP, at, mesh, seeds};
use hitscan::body::{self, Body};
use hitscan::scene::Part;
use hitscan::solid::Solid;
use hitscan::{Collider, Counters, Model, Motion, Plane, Pose, Scene, SolidSet, Sphere, Transform};
use hitscan_tests::Rng;
use hitscan_tests::shapes::{self, cube, cuboid, moved};

/// Three links along x, each of which turns at the end of the last.
fn arm() -> Model {
    let link =
        Vec::from_iter(cuboid([1.0, 0.05, 0.05]).into_iter().map(|it| moved(it, [1.0, 0.0, 0.0])));
    let next = |parent| Part::new().child_of(parent).at([2.0, 0.0, 0.0]).mesh(0);
    Model::new(vec![Part::new().mesh(0), next(0), next(1)], vec![mesh(&link)]).unwrap()
}

#[test]
fn an_arm_whose_joints_all_turn_is_stopped_where_substeps_of_its_angles_first_touch() {
    const STEPS: usize = 400;
    let (model, mut hits) = (arm(), 0);
    let posts = mesh(&Vec::from_iter((0..6).flat_map(|post| {
        let (sine, cosine) = (0.5 + post as f32).sin_cos();
        cuboid([0.03, 0.03, 9.0])
            .into_iter()
            .map(move |it| moved(it, [4.0 * cosine, 4.0 * sine, 0.0]))
    })));
    let posts = Body::from(&posts);
    for mut rng in seeds().flat_map(|seed| (0..30).map(move |round| Rng::new(seed << 16 | round))) {
        let hinges =
            [(); 3].map(|()| (rng.direction(), rng.range(-0.5, 0.5), rng.range(-3.0, 3.0)));
        let turn = |pose: &mut Pose, t: f32| {
            for (part, (axis, from, by)) in (0..).zip(hinges) {
                pose.edit()
                    .set_rotation(part, Transform::from_axis_angle(axis, from + by * t))
                    .unwrap();
            }
        };
        let pose = |t: f32| {
            let mut pose = Pose::new(model.clone()).unwrap();
            turn(&mut pose, t);
            pose
        };
        let motion = Motion::from_velocity(Transform::IDENTITY, rng.point(1.0), rng.point(0.5));
        let mut stepping = pose(0.0);
        stepping.edit().begin_step();
        turn(&mut stepping, 1.0);
        let arm = Body::moving(&stepping, motion).unwrap();
        let gap = |t: f32| body::distance(&Body::new(&pose(t), motion.at(t)).unwrap(), &posts, 1.0);
        let hit = body::time_of_impact(&arm, &posts, 1e-3);
        let first =
            (0..=STEPS).map(|step| step as f32 / STEPS as f32).find(|&t| gap(t) == Some(0.0));
        assert!(
            first.is_none_or(|first| hit.is_some_and(|hit| hit.t <= first)),
            "{first:?} {hit:?}"
        );
        assert!(hit.is_none_or(|hit| gap(hit.t).unwrap() <= 1.01e-3), "{hit:?}");

        // The same arm as an instance that moves, a long way out.
        let (mut scene, base) = (Scene::new(), [1e9, 0.0, 0.0]);
        let [start, end] = [motion.start(), motion.end()].map(|it| it.at(base));
        let handle = scene.edit().insert(stepping.clone(), Transform::IDENTITY).unwrap();
        scene.edit().set_motion(handle, start, end).unwrap();
        let in_scene = body::time_of_impact(
            &Body::from(&scene.relative_to(base).through_step()),
            &posts,
            1e-3,
        );
        assert!(
            first.is_none_or(|first| in_scene.is_some_and(|hit| hit.t <= first)),
            "{first:?} {in_scene:?}"
        );
        assert!(in_scene.is_none_or(|hit| gap(hit.t).unwrap() <= 1.01e-3), "{in_scene:?}");
        let halfway = scene.relative_to(base).at_time(0.5);
        let (found, truth) = (body::distance(&Body::from(&halfway), &posts, 1.0), gap(0.5));
        assert!((found.unwrap_or(1.0) - truth.unwrap_or(1.0)).abs() < 1e-5, "{found:?} {truth:?}");
        hits += usize::from(hit.is_some_and(|hit| hit.t > 0.0));
    }
    assert!(hits > 5, "{hits}");
}

#[test]
fn a_part_that_only_slides_is_exact() {
    let (mut arm, wall) = (Pose::new(arm()).unwrap(), mesh(&cube()));
    arm.edit().begin_step();
    arm.edit().set_translation(1, [40.0, 0.0, 0.0]).unwrap();
    let hit = body::time_of_impact(&Body::from(&arm), &at(&wall, [17.0, 0.0, 0.0]), 0.5).unwrap();
    assert_eq!((hit.t, hit.a.part, hit.a.point[0], hit.b.point[0]), (0.25, 2, 16.0, 16.0));

    arm.edit().begin_step();
    assert_eq!(body::time_of_impact(&Body::from(&arm), &at(&wall, [17.0, 0.0, 0.0]), 0.5), None);
}

#[test]
fn a_rotor_that_skims_a_floor_misses_it_after_little_work() {
    let (rotor, floor) = (mesh(&cuboid([5.0, 0.2, 0.125])), mesh(&shapes::grid(16)));
    let spin = Motion::from_velocity(
        Transform::from_translation([8.0, 8.0, 0.135]),
        [1.0, 0.0, 0.0],
        [0.0, 0.0, 20.0],
    );
    let counters = Counters::new();
    let counted = rotor.query().count(&counters);
    let (rotor, floor) = (Body::moving(&counted, spin).unwrap(), Body::from(&floor));
    assert_eq!(body::time_of_impact(&rotor, &floor, 1e-3), None);
    assert!(counters.primitives() < 200_000, "{counters:?}");
    assert_eq!(body::time_of_impact(&rotor, &floor, 0.02).unwrap().t, 0.0);
}

#[test]
fn solids_with_no_end_stop_what_turns_and_may_turn_themselves() {
    let cube = mesh(&cube());
    let roll = |sign: f32| Motion::from_velocity(Transform::IDENTITY, [0.0; 3], [sign, 0.0, 0.0]);
    let ground = SolidSet::build(&[Plane::new([0.0, 0.0, -1.25], UP).into()]).unwrap();
    // An edge is √2 from the axis, and starts 45° from straight down.
    let truth = std::f32::consts::FRAC_PI_4 - (1.25 / 2f32.sqrt()).acos();
    for (a, b) in [(roll(1.0), roll(0.0)), (roll(0.0), roll(1.0)), (roll(0.5), roll(-0.5))] {
        let (a, b) = (Body::moving(&cube, a).unwrap(), Body::moving(&ground, b).unwrap());
        let t = body::time_of_impact(&a, &b, 1e-4).unwrap().t;
        assert!((truth - 2e-4..=truth).contains(&t), "{t} {truth}");
    }

    let dome = SolidSet::build(&[Solid::inverse_sphere([0.0, 0.0, 1.0], 3.0)]).unwrap();
    let ball = SolidSet::build(&[Sphere::new([0.0, 0.0, 2.0], 0.5).into()]).unwrap();
    // The centres are √(5 − 4 cos a) apart after the angle a.
    let truth = (-1.25f32 / 4.0).acos() / 3.0;
    let t =
        body::time_of_impact(&Body::moving(&ball, roll(3.0)).unwrap(), &Body::from(&dome), 1e-4)
            .unwrap()
            .t;
    assert!((truth - 1e-4..=truth).contains(&t), "{t} {truth}");

    let swell = Motion::between(
        Transform::from_translation([0.0, 0.0, -2.0]),
        Transform::from_scale([5.0; 3]).translated([0.0, 0.0, -10.0]),
    );
    let t = body::time_of_impact(&Body::moving(&ball, swell).unwrap(), &Body::from(&ground), 1e-4)
        .unwrap()
        .t;
    assert!((0.3749..=0.375).contains(&t), "{t}");
}
