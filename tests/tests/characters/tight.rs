//! Places with too little room: the short way out or none, and a footing between steep faces.

use crate::support::{Person, Place, UP, between, block, floor, mesh, one_of, play, profile};
use glam::DQuat;
use hitscan::slide::{Character, Walk};
use hitscan::solid::Solid;
use hitscan::{Capsule, Collider, OrientedBox, Plane, SolidSet};
use hitscan_tests::{Rng, V, narrow, wide};

fn upright(center: V, person: Person) -> Capsule {
    let half = V::Y * person.half_axis;
    Capsule::new(narrow(center - half), narrow(center + half), person.radius as f32)
}

#[test]
fn centre_that_is_caught_between_a_floor_and_a_block_stays_between_them() {
    let [a, b, c, d] =
        [[-50.0, 0.0, -50.0], [-50.0, 0.0, 50.0], [50.0, 0.0, 50.0], [50.0, 0.0, -50.0]];
    let lift = block(V::Y * 0.416_666_48, V::new(1.5, 0.1, 1.5));
    let level = mesh(&[vec![[a, b, c], [a, c, d]], lift].concat());
    let walk = Walk::new(UP).step_height(0.4).snap_distance(0.4);
    let (capsule, rng) = (Character::capsule([0.0, 0.55, 0.0], 0.35), &mut Rng::new(9));
    let mut position = [-0.083_578_59, 0.166_666_58, 0.465_066_9];
    for _ in 0..300 {
        for character in [capsule.walking(walk), capsule] {
            let motion = [0.0, -0.005_555_556, 0.0];
            let moved = level.move_and_slide(&character, position, motion, &mut []).unwrap();
            let is_between = (0.0..0.3167).contains(&moved.position[1]);
            assert!(moved.squeezed && is_between, "from {position:?}: {moved:?}");
        }
        position = [rng.range(-0.8, 0.8), rng.range(0.001, 0.316), rng.range(-0.8, 0.8)];
    }
}

#[test]
fn block_that_is_put_lower_each_frame_never_presses_a_character_through_the_floor() {
    let rng = &mut Rng::new(10);
    for _ in 0..60 {
        let (person, place) = (Person::any(rng), Place::any(rng, 300.0));
        let (character, pace) = (person.at(&place), between(rng, 0.01, 0.2));
        let start = V::new(between(rng, -1.0, 1.0), person.waist(), between(rng, -1.0, 1.0));
        let (mut position, mut height) = (place.point(start), 2.0 * person.waist() + 0.1);
        while height > person.waist() + 0.01 {
            let lift = block(V::Y * (height + 0.1), V::new(4.0, 0.1, 4.0));
            let level = place.mesh(&[floor(), lift].concat());
            let motion = place.vector(V::Y * -0.005);
            let moved = level.move_and_slide(&character, position, motion, &mut []).unwrap();
            position = moved.position;
            assert!(place.back(position).distance(start) < 0.01, "{person:?} {height}: {moved:?}");
            assert!(moved.squeezed || height > 2.0 * person.waist() - 0.02, "{height}: {moved:?}");
            height -= pace;
        }
    }
}

#[test]
fn slight_overlap_with_two_others_is_left_by_the_short_way() {
    let rng = &mut Rng::new(11);
    for round in 0..300 {
        let (mut person, mut sunk, mut off) = (Person::any(rng), between(rng, 0.01, 0.2), 0.0);
        if round == 0 {
            (person.half_axis, person.radius, sunk, off) = (0.55, 0.35, 0.02 / 0.35, 0.005);
        } else if round % 4 != 0 {
            off = between(rng, 0.0, 0.05);
        }
        let (person, center) = (Person { is_box: false, ..person }, V::Y * person.waist());
        let (aside, turn) =
            (person.radius * (2.0 - sunk), DQuat::from_rotation_y(f64::from(round)));
        let other = |x: f64| Solid::from(upright(center + turn * V::new(x, 0.0, off), person));
        let set = SolidSet::build(&[Plane::GROUND.into(), other(aside), other(-aside)]).unwrap();
        let moved = set
            .move_and_slide(&person.at(&Place::HOME), narrow(center), [0.0; 3], &mut [])
            .unwrap();
        // The nearest free place is where the circles about the two others cross.
        let apart = 2.0 * person.radius + person.skin();
        let shortest = ((apart * apart - aside * aside).sqrt() - off).max(0.0);
        let taken = wide(moved.position).distance(center);
        assert!(
            (taken - shortest).abs() < 1e-3 && !moved.squeezed,
            "{taken} for {shortest} in round {round}"
        );
    }
}

#[test]
fn wedge_that_is_nearly_shut_does_not_throw_a_character_to_its_mouth() {
    let rng = &mut Rng::new(12);
    for _ in 0..100 {
        let (person, place) = (Person::any(rng), Place::any(rng, 100.0));
        let (slope, low) =
            (between(rng, 0.0, 0.02), 2.0 * person.waist() - between(rng, 0.02, 0.2));
        let ceiling = profile(&[[-20.0, low - 20.0 * slope], [20.0, low + 20.0 * slope]]);
        let (level, start) = (place.mesh(&[floor(), ceiling].concat()), V::Y * person.waist());
        let trail = play(&level, &person.at(&place), &place, start, V::ZERO, (60.0, 10));
        let (end, moved) = trail[9];
        assert!(end.distance(start) < 0.01 && moved.squeezed, "{slope} {low} {person:?}: {end}");
    }
}

#[test]
fn character_in_crossed_slabs_and_the_side_of_a_box_is_freed_by_the_room_above() {
    let rng = &mut Rng::new(13);
    for round in 0..200 {
        let person = Person { is_box: round % 5 == 0, ..Person::USUAL };
        let mut slab = |yaw: f64| {
            let turn = DQuat::from_rotation_y(yaw + between(rng, -0.3, 0.3))
                * DQuat::from_rotation_x(one_of(rng, &[0.0, 0.5, 1.0, 1.57]));
            let center =
                V::new(between(rng, -0.2, 0.2), between(rng, 0.0, 0.3), between(rng, -0.2, 0.2));
            (center, V::new(3.0, 0.05, 0.5), turn)
        };
        let (first, second) = (slab(0.0), slab(1.57));
        let crate_ = (V::new(between(rng, 0.6, 0.85), 0.5, 0.0), V::splat(0.5), DQuat::IDENTITY);
        let (mut solids, mut triangles) = (vec![Solid::from(Plane::GROUND)], floor());
        for (center, half, turn) in [first, second, crate_] {
            let shape = OrientedBox::new(narrow(center), narrow(half));
            solids.push(shape.with_rotation(turn.as_quat().to_array()).into());
            let place = Place { origin: center, turn };
            triangles.extend(
                block(V::ZERO, half).iter().map(|each| each.map(|at| place.point(wide(at)))),
            );
        }
        let (character, start) = (person.at(&Place::HOME), V::Y * person.waist());
        let (set, level) = (SolidSet::build(&solids).unwrap(), mesh(&triangles));
        for trail in [
            play(&set, &character, &Place::HOME, start, V::ZERO, (60.0, 3)),
            play(&level, &character, &Place::HOME, start, V::ZERO, (60.0, 3)),
        ] {
            let (end, moved) = trail[2];
            let is_free = !moved.squeezed && !level.overlaps(upright(end, person));
            assert!(is_free && end.distance(start) < 1.3 && end.y > 0.9, "round {round}: {end}");
        }
    }
}

#[test]
fn walker_in_a_steep_v_has_ground_and_can_jump() {
    let rng = &mut Rng::new(14);
    for round in 0..150 {
        let (person, place) = (Person::any(rng), Place::any(rng, 300.0));
        let (left, right) = (between(rng, 48.0, 80.0), between(rng, 48.0, 90.0));
        let [left, right] = if round == 0 { [50.0; 2] } else { [left, right] }.map(f64::to_radians);
        let outline = [
            [-20.0 * left.cos(), 20.0 * left.sin()],
            [0.0, 0.0],
            [20.0 * right.cos(), 20.0 * right.sin()],
        ];
        let (level, character) = (place.mesh(&profile(&outline)), person.at(&place));
        let (start, rate) = (V::new(-0.7, 9.0, 0.0), one_of(rng, &[20.0, 60.0, 144.0]));
        let (rest, _) = play(&level, &character, &place, start, V::ZERO, (10.0, 30))[29];
        for along in [0.0, 2.0] {
            let trail = play(&level, &character, &place, rest, V::Z * along, (rate, 20));
            assert!(trail.iter().all(|(_, moved)| moved.ground.is_some()), "round {round}");
            assert!(
                trail[19].0.distance(rest + V::Z * (20.0 * along / rate)) < 0.01,
                "round {round}"
            );
        }
        let jump =
            level.move_and_slide(&character, place.point(rest), place.vector(V::Y * 0.1), &mut []);
        assert!(place.back(jump.unwrap().position).distance(rest + V::Y * 0.1) < 1e-3);
    }
}
