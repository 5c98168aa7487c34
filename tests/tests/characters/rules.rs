//! What a move reports, and the choices of shape, speed and up.

use crate::support::{
    GRAVITY, Person, Place, UP, between, block, floor, mesh, one_of, play, profile,
};
use glam::DQuat;
use hitscan::slide::{Character, State, Walk};
use hitscan::solid::Solid;
use hitscan::{Aabb, Collider, OrientedBox, SolidSet, Sphere};
use hitscan_tests::{Rng, V, allocations, narrow, shapes, wide};

fn slope(radians: f64) -> Vec<[[f32; 3]; 3]> {
    let (rise, run) = radians.sin_cos();
    profile(&[[-25.0 * run, -25.0 * rise], [25.0 * run, 25.0 * rise]])
}

#[test]
fn state_tells_ground_from_a_v_a_steep_face_and_the_air() {
    let rng = &mut Rng::new(20);
    for _ in 0..30 {
        let (person, place) = (Person::any(rng), Place::any(rng, 100.0));
        let v = profile(&[[-9.0, 12.0], [0.0, 0.0], [9.0, 12.0]]);
        for (triangles, state) in
            [(slope(0.7), State::Grounded), (slope(0.9), State::Sliding), (v, State::Supported)]
        {
            let (level, character) = (place.mesh(&triangles), person.at(&place));
            let trail = play(&level, &character, &place, V::Y * 4.0, V::ZERO, (30.0, 45));
            assert_eq!(
                [trail[0].1.state, trail[44].1.state],
                [State::Airborne, state],
                "{person:?}"
            );
            assert_eq!(trail[44].1.ground.is_some(), state != State::Sliding);
        }
    }
}

#[test]
fn velocity_loses_what_goes_into_a_wall_a_floor_or_a_ceiling() {
    let (room, rng) = (block(V::Y * 2.0, V::new(4.0, 2.0, 9.0)), &mut Rng::new(21));
    for _ in 0..50 {
        let (person, place) = (Person::any(rng), Place::any(rng, 100.0));
        let (level, character) = (place.mesh(&room), person.at(&place));
        let (start, along) =
            (V::new(3.9 - person.radius, person.waist(), 0.0), between(rng, -1.0, 1.0));
        for (motion, left) in [
            (V::new(0.5, -0.1, along), V::Z * along),
            (V::new(-0.5, -0.1, along), V::new(-0.5, 0.0, along)),
            (V::new(0.5, 0.1, along), V::new(0.0, 0.1, along)),
            (V::new(-0.5, 4.0, along), V::new(-0.5, 0.0, along)),
        ] {
            let moved = level
                .move_and_slide(&character, place.point(start), place.vector(motion), &mut [])
                .unwrap();
            let velocity = place.turn.inverse() * wide(moved.velocity);
            assert!(velocity.distance(left) < 1e-3, "{velocity} of {motion}, {person:?}");
        }
    }
}

#[test]
fn velocity_that_is_fed_back_gains_speed_down_a_steep_slope_as_physics_says() {
    let rng = &mut Rng::new(22);
    for _ in 0..30 {
        let (person, radians, rate) =
            (Person::any(rng), between(rng, 0.85, 1.4), one_of(rng, &[30.0, 60.0, 144.0]));
        let (level, character) = (mesh(&slope(radians)), person.at(&Place::HOME));
        let landing = play(&level, &character, &Place::HOME, V::Y * 6.0, V::ZERO, (1.0, 1));
        let (mut position, mut velocity) = (landing[0].1.position, V::ZERO);
        for _ in 0..rate as usize {
            let motion = narrow((velocity - V::Y * GRAVITY / rate) / rate);
            let moved = level.move_and_slide(&character, position, motion, &mut []).unwrap();
            (position, velocity) = (moved.position, wide(moved.velocity) * rate);
        }
        let expected = V::new(radians.cos(), radians.sin(), 0.0) * -GRAVITY * radians.sin();
        assert!(
            velocity.distance(expected) < 0.01,
            "{velocity} is not {expected}: {person:?} {rate}"
        );
    }
}

#[test]
fn speed_is_kept_on_the_level_or_along_the_slope() {
    let rng = &mut Rng::new(23);
    for _ in 0..60 {
        let (person, place, radians) =
            (Person::any(rng), Place::any(rng, 100.0), between(rng, 0.0, 0.75));
        let (level, keeps_level) = (place.mesh(&slope(radians)), person.at(&place));
        let keeps_slope = keeps_level.walking(person.walk(&place).speed_along_slope());
        let start = play(&level, &keeps_level, &place, V::Y * 4.0, V::ZERO, (1.0, 1))[0].0;
        let velocity = DQuat::from_rotation_y(between(rng, 0.0, 6.3)) * V::X * 3.0;
        let rate = one_of(rng, &[5, 30, 144]);
        let [first, second] = [keeps_level, keeps_slope].map(|character| {
            let trail = play(&level, &character, &place, start, velocity, (rate as f64, rate));
            assert!(trail.iter().all(|(_, moved)| moved.state == State::Grounded), "{person:?}");
            trail[rate - 1].0 - start
        });
        assert!(first.with_y(0.0).distance(velocity) < 2e-3, "{first} for {velocity}");
        assert!(
            second.distance(first.normalize() * 3.0) < 2e-3,
            "{second} for {first}: {person:?} {place:?} {rate}"
        );
    }
}

#[test]
fn box_passes_the_seams_between_blocks_that_were_placed_to_meet() {
    let rng = &mut Rng::new(24);
    for _ in 0..40 {
        let (person, place) =
            (Person { is_box: true, step: 0.0, ..Person::any(rng) }, Place::any(rng, 100.0));
        let (mut solids, mut triangles) = (Vec::new(), Vec::new());
        for (i, center) in
            (0..9).flat_map(|i| [V::NEG_Y * 2.0, V::new(0.0, 2.0, 3.0)].map(|at| (i, at)))
        {
            let (center, half) = (center + V::X * f64::from(i), V::new(0.5, 2.0, 2.0));
            let solid = OrientedBox::new(place.point(center), narrow(half));
            solids.push(Solid::from(solid.with_rotation(place.turn.as_quat().to_array())));
            triangles.extend(block(center, half));
        }
        let (character, pace) = (person.at(&place), one_of(rng, &[0.03125, 0.1, 1.0]));
        let start = V::new(
            0.5 - person.radius - person.skin(),
            person.waist(),
            1.0 - person.radius - person.skin(),
        );
        let (velocity, frames) = (V::new(pace, 0.0, 0.05) * 60.0, (6.0 / pace) as usize);
        for trail in [
            play(
                &SolidSet::build(&solids).unwrap(),
                &character,
                &place,
                start,
                velocity,
                (60.0, frames),
            ),
            play(&place.mesh(&triangles), &character, &place, start, velocity, (60.0, frames)),
        ] {
            let (end, goal) = (trail[frames - 1].0, start + V::X * pace * frames as f64);
            assert!(end.distance(goal) < 2e-3, "{end} is not {goal}: {person:?} {place:?} {pace}");
            assert!(trail.iter().all(|(_, moved)| moved.state == State::Grounded));
        }
    }
}

#[test]
fn box_stands_on_a_brink_by_a_corner_and_never_enters_a_lumpy_cave_wall() {
    let cube = Character::oriented_box([0.5; 3], [0.0, 0.0, 0.0, 1.0]).walking(Walk::new(UP));
    let ledge = SolidSet::build(&[Aabb::new([-9.0; 3], [0.0; 3]).into()]).unwrap();
    let fall = |at: f32| {
        ledge.move_and_slide(&cube, [at, 1.0, at], [0.0, -2.0, 0.0], &mut []).unwrap().state
    };
    assert_eq!([fall(0.49), fall(0.51)], [State::Grounded, State::Airborne]);

    let (cave, rng) = (mesh(&shapes::blob(2, 9)), &mut Rng::new(25));
    for round in 0..12 {
        let (half, [x, y, z]) = ([(); 3].map(|()| rng.range(0.02, 0.15)), rng.direction());
        let (rotation, mut position) = ([x, y, z, rng.range(-1.0, 1.0)], [0.0; 3]);
        let flier = Character::oriented_box(half, rotation);
        let character =
            if round % 2 == 0 { flier } else { flier.walking(Walk::new(UP).step_height(0.05)) };
        for _ in 0..150 {
            let reach = one_of(rng, &[0.01, 0.1, 0.5, 30.0]);
            position = cave
                .move_and_slide(&character, position, rng.point(reach), &mut [])
                .unwrap()
                .position;
            let body = OrientedBox::new(position, half).with_rotation(rotation);
            assert!(
                !cave.overlaps(body) && cave.contains_point(position),
                "{character:?} at {position:?}"
            );
        }
    }
}

#[test]
fn there_is_room_to_stand_just_if_the_ceiling_is_high_enough() {
    let rng = &mut Rng::new(26);
    for _ in 0..100 {
        let (tall, place) = (Person::any(rng), Place::any(rng, 100.0));
        let short = Person { half_axis: tall.half_axis * one_of(rng, &[0.0, 0.4]), ..tall };
        let spare = one_of(rng, &[-0.1, -0.01, 0.002, 0.5]);
        let height = 2.0 * tall.waist() + spare;
        let level = place.mesh(&[floor(), profile(&[[-9.0, height], [9.0, height]])].concat());
        let [tall_at, short_at] = [tall, short].map(|person| V::Y * person.waist());
        let (tall, short) = (tall.at(&place), short.at(&place));
        let risen = level.change_shape(&short, &tall, place.point(short_at)).unwrap();
        assert_eq!(risen.is_some(), spare > 0.0, "{spare}");
        if let Some(risen) = risen {
            let crouched = level.change_shape(&tall, &short, risen).unwrap().unwrap();
            assert!(
                place.back(risen).distance(tall_at) < 1e-4
                    && place.back(crouched).distance(short_at) < 1e-4
            );
        }
    }
}

#[test]
fn walker_goes_round_a_planet_with_a_new_up_each_frame() {
    let planet = SolidSet::build(&[Sphere::new([0.0; 3], 10.0).into()]).unwrap();
    for is_box in [false, true] {
        let person = Person { is_box, ..Person::USUAL };
        let (orbit, mut angle) = (10.0 + person.waist(), 0.0);
        let mut position = V::Y * orbit;
        for _ in 0..700 {
            let place =
                Place { turn: DQuat::from_rotation_arc(V::Y, position.normalize()), ..Place::HOME };
            let motion =
                narrow(V::Z.cross(position).normalize() * 0.1 - position.normalize() * 0.003);
            let moved = planet
                .move_and_slide(&person.at(&place), narrow(position), motion, &mut [])
                .unwrap();
            angle += position.angle_between(wide(moved.position));
            position = wide(moved.position);
            assert!(
                moved.state == State::Grounded && (position.length() - orbit).abs() < 2e-3,
                "{moved:?}"
            );
        }
        assert!((angle * orbit - 70.0).abs() < 0.05, "{angle}");
    }
}

#[test]
fn bad_boxes_are_errors_that_name_the_cause_and_good_ones_need_no_heap() {
    let level = mesh(&floor());
    let go = |half, rotation| {
        level.move_and_slide(
            &Character::oriented_box(half, rotation),
            [0.0, 0.2, 0.0],
            [1.0, -1.0, 0.0],
            &mut [],
        )
    };
    for (half, rotation, words) in [
        ([1.0, -1.0, 1.0], [0.0, 0.0, 0.0, 1.0], "half size is -1.0"),
        ([1.0, 0.0, 1.0], [0.0, 0.0, 0.0, 1.0], "no size"),
        ([1.0; 3], [0.0; 4], "rotation is [0.0"),
        ([1.0; 3], [f32::NAN; 4], "rotation is [NaN"),
    ] {
        let error = go(half, rotation).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert_eq!(allocations::during(|| assert!(go([0.5; 3], [0.1, 0.2, 0.3, 1.0]).is_ok())), 0);
}
