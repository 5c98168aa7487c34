//! Instances and parts that move within a step, against references that take many small steps.

use glam::{DAffine3, DQuat};
use hitscan::scene::{Handle, Part, SceneError, TransformError};
use hitscan::{
    Collider, Mesh, Model, Motion, Plane, Pose, Primitive, Ray, Scene, Sweep, Transform,
};
use hitscan_tests::shapes::{DOWN, blob, cube, cuboid};
use hitscan_tests::{Rng, V, fleet, narrow, wide};

use crate::{assert_near, at, mesh, on_each_backend, scene_of};

const Z: [f32; 3] = [0.0, 0.0, 1.0];

fn moving<T: Collider>(item: T, start: Transform, end: Transform) -> (Scene<T>, Handle) {
    let mut scene = scene_of([(item, start)]);
    let handle = scene.handle(0).unwrap();
    scene.edit().move_to(handle, end).unwrap();
    (scene, handle)
}

#[test]
fn case_56_shot_meets_a_target_that_crosses_its_path() {
    let cube = mesh(&cube());
    let (scene, handle) = moving(&cube, at([0.0, -10.0, 0.0]), at([0.0, 10.0, 0.0]));
    let shot = Ray::between([-10.0, 0.0, 0.0], [10.0, 0.0, 0.0]);
    assert!(!scene.blocks(shot) && !scene.at_time(0.0).blocks(shot));
    for world in on_each_backend(&scene.through_step()) {
        let hit = world.cast_ray(shot).unwrap();
        assert_eq!(hit.t, 0.45);
        assert_near(hit.point, [-1.0, 0.0, 0.0]);
        assert_near(world.in_part_frame(&hit).unwrap().point, [-1.0, 1.0, 0.0]);
    }
    assert_eq!(scene.at_time(0.5).cast_ray(shot).map(|hit| hit.t), Some(0.45));
    assert_eq!(scene.at_time(0.25).transform(handle), Some(at([0.0, -5.0, 0.0])));
    assert_eq!(scene.velocity_at(handle, 0, [5.0; 3]), Some([0.0, 20.0, 0.0]));
    assert!(!scene.at_time(f32::NAN).blocks(Ray::new([0.0, -20.0, 0.0], [0.0, 1.0, 0.0])));

    // What stands in the way is run into, and nothing is met after the step.
    let standing = Ray::between([0.0; 3], [0.0; 3]);
    assert_eq!(scene.through_step().cast_sphere(standing, 1.0).map(|hit| hit.t), Some(0.4));
    let hit = scene.through_step().cast_box(standing, [4.0; 3], [0.0, 0.0, 0.0, 1.0]).unwrap();
    assert_eq!((hit.t, hit.normal), (0.25, [0.0, 1.0, 0.0]));
    let still = scene_of([(&cube, at([0.0; 3]))]);
    let slow = Ray::new([0.0, 0.0, 5.0], DOWN);
    assert!(
        !still.through_step().blocks(slow)
            && !still.through_step().blocks_sweep(Sweep::sphere(slow, 1.0))
    );
}

#[test]
fn step_begins_where_the_last_ended_and_what_is_not_moved_rests() {
    let cube = mesh(&cube());
    let (mut scene, lift) = moving(&cube, at([0.0; 3]), at([0.0, 0.0, 1.0]));
    let heights = |scene: &Scene<&Mesh>| {
        [-1.0, 0.5, 2.0].map(|time| {
            scene.at_time(time).cast_ray(Ray::new([0.0, 0.0, 20.0], DOWN)).unwrap().point[2] - 1.0
        })
    };
    scene.edit().move_to(lift, at([0.0, 0.0, 2.0])).unwrap();
    assert_eq!(heights(&scene), [0.0, 1.0, 2.0]);
    let mut edit = scene.edit();
    edit.begin_step();
    edit.move_to(lift, at([0.0, 0.0, 6.0])).unwrap();
    let mirrored = edit.move_to(lift, Transform::from_scale([-1.0, 1.0, 1.0]));
    assert!(matches!(
        mirrored,
        Err(SceneError::Transform { cause: TransformError::NotInvertible, .. })
    ));
    edit.get_mut(lift).unwrap();
    edit.commit().unwrap();
    assert_eq!(heights(&scene), [2.0, 4.0, 6.0]);
    scene.edit().begin_step();
    assert_eq!((heights(&scene), scene.velocity_at(lift, 0, Z)), ([6.0; 3], Some([0.0; 3])));
    scene.edit().move_to(lift, at([0.0; 3])).unwrap();
    scene.edit().set_transform(lift, at([0.0, 0.0, 9.0])).unwrap();
    assert_eq!(heights(&scene), [9.0; 3]);
}

/// A steady motion, in the reference's own arithmetic.
#[derive(Clone, Copy)]
struct Flight {
    position: V,
    velocity: V,
    attitude: DQuat,
    spin: V,
    scale: V,
}

impl Flight {
    fn random(rng: &mut Rng, position: [f32; 3], speed: f64, spin: f64) -> Flight {
        Flight {
            position: wide(position),
            velocity: wide(rng.direction()) * speed,
            attitude: DQuat::from_scaled_axis(wide(rng.point(2.0))),
            spin: wide(rng.direction()) * spin,
            scale: V::ONE,
        }
    }

    fn at(&self, t: f64) -> DAffine3 {
        let attitude = DQuat::from_scaled_axis(self.spin * t) * self.attitude;
        DAffine3::from_scale_rotation_translation(
            self.scale,
            attitude,
            self.position + self.velocity * t,
        )
    }

    fn transform(&self, t: f64) -> Transform {
        Transform::from_columns(self.at(t).to_cols_array_2d().map(|column| narrow(column.into())))
    }
}

/// When a shot first crosses a mesh whose place is `place`, by many straight pieces in its frame.
fn first_crossing(mesh: &Mesh, place: impl Fn(f64) -> DAffine3, shot: &Ray) -> Option<f64> {
    const PIECES: u32 = 200;
    let local = |t: f64| {
        narrow(
            place(t).inverse().transform_point3(wide(shot.origin()) + wide(shot.direction()) * t),
        )
    };
    (0..PIECES).find_map(|piece| {
        let [from, to] = [piece, piece + 1].map(|end| f64::from(end) / f64::from(PIECES));
        let hit = mesh.cast_ray(Ray::between(local(from), local(to)).up_to(1.001))?;
        Some(from + (to - from) * f64::from(hit.t))
    })
}

#[test]
fn shots_at_fast_ships_miss_no_hit_and_never_strike_from_inside() {
    let (hull, rng) = (
        mesh(
            &blob(2, 1)
                .iter()
                .map(|corners| corners.map(|at| at.map(|x| 5.0 * x)))
                .collect::<Vec<_>>(),
        ),
        &mut Rng::new(1),
    );
    let (mut hits, mut early) = (0, 0);
    for round in 0..1500 {
        // At 60 Hz: 300 m/s, up to 3 rad/s, and shots at 1,500 m/s.
        let position = rng.point(500.0);
        let ship = Flight::random(rng, position, 5.0, [0.0, 0.01, 0.05][round % 3]);
        let (scene, _) = moving(&hull, ship.transform(0.0), ship.transform(1.0));
        let from = ship.position + wide(rng.direction()) * f64::from(rng.range(8.0, 25.0));
        let aim = ship.position + wide(rng.point(6.0));
        let shot = Ray::new(narrow(from), narrow((aim - from).normalize() * 25.0)).up_to(1.0);

        let (found, expected) =
            (scene.through_step().cast_ray(shot), first_crossing(&hull, |t| ship.at(t), &shot));
        let Some(hit) = found else {
            assert_eq!(expected, None, "round {round}");
            continue;
        };
        let time = f64::from(hit.t);
        assert!(hit.front_face && hit.depth == 0.0, "round {round}: {hit:?}");
        assert!(expected.is_none_or(|expected| time <= expected + 2e-5), "round {round} is late");
        let local = ship.at(time).inverse().transform_point3(wide(hit.point));
        assert!(hull.closest_point(narrow(local), 2e-4).is_some(), "round {round} is off the hull");
        assert!(wide(hit.point).distance(wide(shot.at(hit.t))) < [2e-4, 2e-3, 2e-3][round % 3]);
        (hits, early) = (hits + 1, early + usize::from(expected.is_none()));
    }
    assert!(hits > 500 && early < 5, "{hits} hits, of which {early} are near misses");
}

#[test]
fn shot_that_only_touches_a_corner_of_what_turns_is_not_late() {
    let rng = &mut Rng::new(6);
    for round in 0..3000 {
        let corner = rng.point(3.0);
        let near = |rng: &mut Rng| narrow(wide(corner) + wide(rng.point(1e-3)));
        let specks = mesh(&[[corner, near(rng), near(rng)], [rng.point(3.0); 3]]);
        let (position, spin) = (rng.point(0.5), [1e-4, 0.02, 0.3, 3.0][round % 4]);
        let scale = [V::ONE, V::new(-2.0, 2.0, 2.0), V::new(0.7, 1.0, 1.5)][round % 3];
        let flight = Flight { scale, ..Flight::random(rng, position, 2.0, spin) };
        let (scene, _) = moving(&specks, flight.transform(0.0), flight.transform(1.0));

        let (time, speed) = (f64::from(rng.range(0.0, 0.99)), [0.1, 10.0, 300.0][rng.below(3)]);
        let velocity = narrow(wide(rng.direction()) * speed);
        let from = flight.at(time).transform_point3(wide(corner)) - wide(velocity) * time;
        let (shot, world) = (Ray::new(narrow(from), velocity), scene.through_step());
        let hit = world.cast_ray(shot).unwrap_or_else(|| panic!("round {round} is a miss"));
        assert!(f64::from(hit.t) <= time + 1e-7, "round {round}: {} for {time}", hit.t);
        assert!(wide(hit.point).distance(wide(shot.at(hit.t))) < 3e-3, "round {round} is early");
        assert_eq!(world.query().filter(|it| *it == hit).cast_ray(shot), Some(hit));
    }
}

#[test]
fn end_of_a_long_chain_of_moving_parts_stays_in_its_box() {
    const LINKS: u32 = 60;
    let rng = &mut Rng::new(7);
    let links = (1..LINKS).map(|part| Part::new().child_of(part - 1).at([2.0, 0.0, 0.0]).mesh(0));
    let parts: Vec<_> = [Part::new()].into_iter().chain(links).collect();
    let model = Model::new(parts, vec![mesh(&cuboid([0.1; 3]))]).unwrap();
    for round in 0..24 {
        // Joints that all bend one way add up to the most.
        let (mut pose, axis) = (Pose::new(model.clone()).unwrap(), rng.direction());
        let mut edit = pose.edit();
        edit.begin_step();
        for part in (rng.below(30) as u32..LINKS).step_by(1 + round % 4) {
            match round % 3 {
                0 => edit.set_translation(part, axis.map(|x| 0.1 * x)).unwrap(),
                _ => edit.set_rotation(part, Transform::from_axis_angle(axis, 0.01)).unwrap(),
            }
        }
        edit.commit().unwrap();
        let scene = scene_of([(pose, Transform::IDENTITY)]);
        let (then, part) = (scene.at_time(rng.range(0.0, 0.2)), LINKS - 1 - rng.below(9) as u32);
        let corner = then.part_transform(scene.handle(0).unwrap(), part).unwrap().point([0.1; 3]);
        assert_eq!(then.closest_point(corner, 1e-3).map(|hit| hit.part), Some(part));
    }
}

/// A ship with a turret and a barrel, which move as the last two of `flights` say.
fn ship(flights: &[Flight; 3]) -> (Scene<Pose>, Handle) {
    let parts =
        vec![Part::new().mesh(0), Part::new().child_of(0).mesh(0), Part::new().child_of(1).mesh(1)];
    let model = Model::new(parts, vec![mesh(&cube()), mesh(&cuboid([2.0, 0.1, 0.1]))]).unwrap();
    let mut pose = Pose::new(model).unwrap();
    for time in [0.0, 1.0] {
        let mut edit = pose.edit();
        if time == 1.0 {
            edit.begin_step();
        }
        (1..3).for_each(|part| {
            edit.set_transform(part, flights[part as usize].transform(time)).unwrap()
        });
    }
    moving(pose, flights[0].transform(0.0), flights[0].transform(1.0))
}

fn random_flights(rng: &mut Rng, round: usize) -> [Flight; 3] {
    let mut flights = [1, 2, 4].map(|bit| {
        let (position, speed) = (rng.point(2.0), [0.0, 2.0][rng.below(2)]);
        let spin = if round & bit == 0 { 0.0 } else { f64::from(rng.range(0.0, 2.5)) };
        Flight::random(rng, position, speed, spin)
    });
    if round.is_multiple_of(5) {
        flights[0].scale = V::new(1.5, 0.8, 1.0);
    }
    flights
}

fn part_at(flights: &[Flight; 3], part: u32, time: f64) -> DAffine3 {
    flights[..=part as usize].iter().fold(DAffine3::IDENTITY, |above, own| above * own.at(time))
}

#[test]
fn part_is_where_its_joints_take_it_and_as_fast() {
    let rng = &mut Rng::new(2);
    for round in 0..200 {
        let flights = random_flights(rng, round);
        let ((scene, handle), time, part) =
            (ship(&flights), rng.range(0.0, 1.0), rng.below(3) as u32);
        let (view, local) = (scene.at_time(time), [if part == 2 { 2.0 } else { 1.0 }, 0.05, 0.0]);
        let place = |time: f64| part_at(&flights, part, time).transform_point3(wide(local));
        let (point, time) = (place(time.into()), f64::from(time));
        assert!(
            wide(view.part_transform(handle, part).unwrap().point(local)).distance(point) < 1e-4
        );
        let velocity = (place(time + 1e-6) - place(time - 1e-6)) / 2e-6;
        assert!(
            wide(view.velocity_at(handle, part, narrow(point)).unwrap()).distance(velocity) < 1e-3
        );
        let hit =
            view.query().filter(|hit| hit.part == part).closest_point(narrow(point), 1e-4).unwrap();
        assert!(wide(view.in_part_frame(&hit).unwrap().point).distance(wide(local)) < 1e-3);
        assert_eq!(view.part_transform(handle, 3), None);
    }
}

#[test]
fn sweep_at_turning_parts_is_never_late_and_hardly_early() {
    let (rng, mut hits) = (&mut Rng::new(3), 0);
    for round in 0..240 {
        let flights = random_flights(rng, round);
        let ((scene, _), from) = (ship(&flights), rng.direction().map(|x| 7.0 * x));
        let aim = narrow(part_at(&flights, 2, 0.7).translation);
        let path = if round % 7 == 0 { Ray::between(aim, aim) } else { Ray::between(from, aim) };
        let (world, turn) = (scene.through_step(), [0.1, 0.2, 0.3, 0.9]);
        let (kind, half) = (round / 8 % 3, [0.3, 0.2, 0.1]);
        let hit = match kind {
            0 if round % 7 != 0 => world.cast_ray(path),
            0 | 1 => world.cast_sphere(path, 0.2 * kind as f32),
            _ => world.cast_box(path, half, turn),
        };
        let gap = |time: f32| {
            let (then, center) = (scene.at_time(time), path.at(time));
            match kind {
                2 => {
                    then.closest_to(
                        hitscan::OrientedBox::new(center, half).with_rotation(turn),
                        99.0,
                    )
                    .unwrap()
                    .t
                }
                _ => then.closest_point(center, 99.0).unwrap().t - 0.2 * kind as f32,
            }
        };
        let end = hit.map_or(1.0, |hit| hit.t);
        assert!(hit.is_none() || gap(end) < 0.008, "round {round}: {} away", gap(end));
        for step in (0..100).filter(|_| end > 0.0) {
            let time = end * step as f32 / 100.0;
            let is_clear = gap(time) > 0.0 && {
                let inside = |time: f32| scene.at_time(time).contains_point(path.at(time));
                inside(time) == inside(0.0)
            };
            assert!(is_clear, "round {round} touches at {time}, before {end}");
        }
        hits += usize::from(hit.is_some_and(|hit| hit.t > 0.0));
    }
    assert!(hits > 120, "{hits}");
}

#[test]
fn bar_that_turns_past_a_post_strikes_it() {
    let (bar, angle) = (mesh(&cuboid([5.0, 0.01, 0.01])), 170f32.to_radians());
    let (scene, _) = moving(&bar, Transform::IDENTITY, Transform::from_axis_angle(Z, angle));
    let post = Ray::between([0.0, 4.0, 0.0], [0.0, 4.0, 0.0]);
    let touches = (0.02f32 / 4.0).acos() / angle;
    for world in on_each_backend(&scene.through_step()) {
        let hit = world.cast_capsule(post, Z, 0.01).unwrap();
        assert!(touches - 3e-4 < hit.t && hit.t <= touches, "{} for {touches}", hit.t);
    }
    let far_side = scene.through_step().query().filter(|hit| hit.t > 0.9);
    assert!(!far_side.blocks_sweep(Sweep::capsule(post, Z, 0.01)));
}

#[test]
fn floor_with_no_end_that_tips_up_is_met() {
    let floor = Primitive::new(Plane::new([0.0; 3], Z)).unwrap();
    let (scene, _) =
        moving(floor, Transform::IDENTITY, Transform::from_axis_angle([1.0, 0.0, 0.0], 1.0));
    let hit =
        scene.through_step().cast_ray(Ray::between([0.0, 10.0, 10.0], [3.0, 10.0, 10.0])).unwrap();
    let expected = std::f32::consts::FRAC_PI_4;
    assert!(expected - 2e-3 < hit.t && hit.t <= expected, "{}", hit.t);
}

#[test]
fn ricochet_leaves_a_turning_wall_and_strikes_the_next() {
    let rng = &mut Rng::new(4);
    let room = mesh(&cuboid([4.0; 3]));
    for _ in 0..300 {
        let start = fleet::turn(rng).translated(rng.point(50.0));
        let end = Motion::from_velocity(start, rng.point(0.2), rng.point(0.03)).end();
        let (scene, _) = moving(&room, start, end);
        let from = start.point([rng.range(-3.0, 3.0), rng.range(-3.0, 3.0), -4.0]);
        let shot =
            Ray::new(from, start.vector([rng.range(-20.0, 20.0), 3.0, 20.0])).leaving_surface();
        let hit = scene.through_step().cast_ray(shot).expect("the room is closed");
        assert!(hit.t > 0.03, "{hit:?}");
    }
}

#[test]
fn crowd_in_motion_answers_as_its_members_do_alone() {
    let (cube, rng) = (mesh(&cube()), &mut Rng::new(5));
    let flights: Vec<_> = (0..80)
        .map(|i| {
            let position = rng.point(10.0);
            Flight::random(rng, position, [0.0, 6.0][i % 2], [0.0, 0.1, 3.0][i % 3])
        })
        .collect();
    let mut scene = scene_of(flights.iter().map(|flight| (&cube, flight.transform(0.0))));
    for (index, flight) in (0..).zip(&flights) {
        scene.edit().move_to(Handle::from_bits(index), flight.transform(1.0)).unwrap();
    }
    let alone: Vec<_> =
        flights.iter().map(|it| moving(&cube, it.transform(0.0), it.transform(1.0)).0).collect();
    for _ in 0..200 {
        let (shot, time) = (Ray::between(rng.point(12.0), rng.point(12.0)), rng.range(0.0, 1.0));
        let times = |scene: &Scene<&Mesh>| {
            let (through, then) = (scene.through_step(), scene.at_time(time));
            [through.cast_ray(shot), through.cast_sphere(shot, 0.4), then.cast_ray(shot)]
                .map(|hit| hit.map_or(9.0, |hit| hit.t))
        };
        let first =
            alone.iter().map(times).fold([9f32; 3], |a, b| [0, 1, 2].map(|i| a[i].min(b[i])));
        assert_eq!(times(&scene), first);
    }
}
