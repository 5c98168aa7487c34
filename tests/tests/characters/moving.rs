//! One character among things that move: carried, pushed and crushed.

use crate::stage::{Stage, slab};
use crate::support::{Person, Place, between, block, floor, mesh, one_of, profile};
use glam::DQuat;
use hitscan::scene::Part;
use hitscan::slide::{Collision, Moved, State};
use hitscan::{Collider, Model, Pose, Transform};
use hitscan_tests::{Rng, V, allocations, narrow, wide};

const STILL: DQuat = DQuat::IDENTITY;

/// Moves a person by `motion` and a little gravity, all in the stage's frame.
fn go(stage: &Stage, person: Person, position: &mut V, motion: V) -> (Moved, Vec<Collision>) {
    let (place, mut contacts) = (&stage.place, [Collision::default(); 8]);
    let motion = place.vector(motion - V::Y * 0.003);
    let moved = stage
        .scene
        .move_character(&person.at(place), place.point(*position), motion, &mut contacts)
        .unwrap();
    *position = place.back(moved.position);
    (moved, contacts[..moved.contacts.count].to_vec())
}

fn deep_floor() -> Vec<[[f32; 3]; 3]> {
    profile(&[[-30.0, -99.0], [30.0, -99.0]])
}

#[test]
fn lift_that_sinks_slides_and_turns_keeps_a_walker_on_the_same_spot() {
    let rng = &mut Rng::new(30);
    for round in 0..80 {
        let (mut person, mut place, mut rate) = (Person::USUAL, Place::HOME, 60.0);
        let (mut velocity, mut spin) = (V::new(5.0, -2.0, 0.0), 1.0);
        if round > 0 {
            (person, place, rate) =
                (Person::any(rng), Place::any(rng, 300.0), one_of(rng, &[15.0, 60.0, 144.0]));
            (velocity, spin) = (wide(rng.point(9.0)), one_of(rng, &[0.0, -1.0, 4.0]));
        }
        let mut stage = Stage::new(place, &deep_floor());
        let lift = stage.add(slab(V::new(3.0, 0.1, 3.0), round % 2 == 1), STILL, V::Y * -0.1);
        let spot = V::new(between(rng, -2.0, 2.0), person.waist(), between(rng, -2.0, 2.0));
        let mut position = spot;
        for frame in 1..=if round == 0 { 120 } else { 30 } {
            let time = f64::from(frame) / rate;
            let (turn, origin) = (DQuat::from_rotation_y(spin * time), velocity * time);
            stage.step(&[(lift, turn, origin - V::Y * 0.1)]);
            let (moved, _) = go(&stage, person, &mut position, V::ZERO);
            let context = format!("frame {frame} of round {round}: {person:?} {moved:?}");
            assert!(position.distance(origin + turn * spot) < 2e-3, "{position} in {context}");
            let ground = moved.ground.expect(&context);
            assert_eq!(
                (moved.state, ground.instance, moved.crushed),
                (State::Grounded, lift.index(), None)
            );
            let expected = velocity + (V::Y * spin).cross(place.back(ground.point) - origin);
            assert!(
                wide(moved.ground_velocity).distance(place.turn * expected / rate) < 1e-4,
                "{context}"
            );
            assert!((f64::from(moved.ground_turn) - spin / rate).abs() < 1e-5, "{context}");
        }
    }
}

#[test]
fn walker_crosses_a_fast_deck_at_its_own_speed_beside_cargo_that_moves_with_it() {
    let rng = &mut Rng::new(31);
    for round in 0..30 {
        let (person, velocity) =
            (Person::any(rng), wide(rng.direction()) * one_of(rng, &[0.1, 2.0, 40.0]));
        let mut stage = Stage::new(Place::HOME, &block(V::splat(9000.0), V::ONE));
        let deck = stage.add(slab(V::new(5.0, 0.1, 5.0), round % 2 == 0), STILL, V::Y * -0.1);
        let cargo = stage.add(slab(V::new(0.02, 2.0, 5.0), round % 3 == 0), STILL, V::X * 1.02);
        let mut position = V::Y * person.waist();
        for frame in 1..=20 {
            let origin = velocity * f64::from(frame);
            stage.step(&[(deck, STILL, origin - V::Y * 0.1), (cargo, STILL, origin + V::X * 1.02)]);
            go(&stage, person, &mut position, V::new(0.1, 0.0, 0.1));
        }
        let expected =
            velocity * 20.0 + V::new(1.0 - person.radius - person.skin(), person.waist(), 2.0);
        assert!(position.distance(expected) < 5e-3, "{position} is not {expected}: {person:?}");
    }
}

#[test]
fn part_of_a_model_carries_a_walker_and_its_other_parts_stand_still() {
    let plate = mesh(&block(V::Y * -0.1, V::new(2.0, 0.1, 2.0)));
    let parts = vec![Part::new().mesh(0), Part::new().child_of(0).at([9.0, 0.0, 0.0]).mesh(0)];
    let (mut stage, person) = (Stage::new(Place::HOME, &deep_floor()), Person::USUAL);
    let model = stage.add(
        Pose::new(Model::new(parts, vec![plate]).unwrap()).unwrap().into(),
        STILL,
        V::ZERO,
    );
    let spot = V::new(1.0, person.waist(), 0.0);
    let (mut still, mut riding) = (spot, spot + V::X * 9.0);
    for frame in 1..=50 {
        let mut edit = stage.scene.edit();
        let mut parts = edit.get_mut(model).unwrap().edit_parts().unwrap();
        parts.begin_step();
        parts
            .set_rotation(1, Transform::from_axis_angle([0.0, 1.0, 0.0], frame as f32 / 25.0))
            .unwrap();
        parts.commit().unwrap();
        edit.commit().unwrap();
        assert_eq!(go(&stage, person, &mut still, V::ZERO).0.ground_velocity, [0.0; 3]);
        assert_eq!(go(&stage, person, &mut riding, V::ZERO).0.ground.map(|hit| hit.part), Some(1));
    }
    assert!(
        still.distance(spot) < 1e-4
            && riding.distance(V::X * 9.0 + DQuat::from_rotation_y(2.0) * spot) < 1e-3
    );
}

#[test]
fn still_wall_sweeps_a_walker_off_the_ground_that_carries_it() {
    let (person, wall) = (Person::USUAL, profile(&[[1.0, 0.05], [1.0, 9.0]]));
    for pace in [0.02, 0.9] {
        let mut stage = Stage::new(Place::HOME, &wall);
        let (belt, mut position) = (
            stage.add(slab(V::new(9.0, 0.1, 9.0), true), STILL, V::Y * -0.1),
            V::Y * person.waist(),
        );
        let frames = (3.6_f64 / pace).round() as u32;
        for frame in 1..=frames {
            stage.step(&[(belt, STILL, V::new(pace, 0.0, pace) * f64::from(frame) - V::Y * 0.1)]);
            assert_eq!(go(&stage, person, &mut position, V::ZERO).0.crushed, None);
        }
        assert!(
            position.distance(V::new(0.6 - person.skin(), person.waist(), 3.6)) < 1e-3,
            "{position}"
        );
    }
}

#[test]
fn thin_wall_pushes_a_character_ahead_of_it_at_any_speed() {
    let rng = &mut Rng::new(32);
    for round in 0..80 {
        let (person, pace) = (Person::any(rng), one_of(rng, &[0.01, 0.1, 0.7, 3.0]));
        let mut stage = Stage::new(Place::any(rng, 300.0), &floor());
        let start = V::new(-person.radius - person.skin() - 0.015, 2.0, 0.0);
        let wall = stage.add(slab(V::new(0.01, 2.0, 3.0), round % 2 == 0), STILL, start);
        let (mut position, resists) = (V::Y * person.waist(), V::X * one_of(rng, &[0.0, -0.05]));
        for frame in 1..=6 {
            let pushed = V::X * pace * f64::from(frame);
            stage.step(&[(wall, STILL, start + pushed)]);
            let (moved, contacts) = go(&stage, person, &mut position, resists);
            let expected = pushed + V::new(-0.005, person.waist(), 0.0);
            assert!(position.distance(expected) < 1e-3, "{position} is not {expected}: {person:?}");
            assert!(moved.crushed.is_none() && moved.state == State::Grounded, "{moved:?}");
            let contact =
                contacts.iter().find(|contact| contact.hit.instance == wall.index()).unwrap();
            assert!(wide(contact.velocity).distance(stage.place.turn * V::X * pace) < 1e-4);
            assert!(
                wide(contact.push).distance(stage.place.turn * (resists - V::X * pace)) < 1e-4,
                "{contact:?}"
            );
        }
    }
}

#[test]
fn turning_door_sweeps_a_character_along_and_is_never_passed() {
    let rng = &mut Rng::new(33);
    for round in 0..60 {
        let (person, pace) = (Person::any(rng), one_of(rng, &[0.02, 0.1, 0.5]));
        let mut stage = Stage::new(Place::any(rng, 300.0), &floor());
        let door = stage.add(slab(V::new(9.0, 2.0, 0.02), round % 2 == 0), STILL, V::Y * 2.0);
        let mut position = V::new(between(rng, 1.0, 2.5), person.waist(), -person.radius - 0.1);
        for frame in 1..=(1.0 / pace) as u32 {
            let turn = DQuat::from_rotation_y(pace * f64::from(frame));
            stage.step(&[(door, turn, V::Y * 2.0)]);
            let (moved, _) = go(&stage, person, &mut position, V::ZERO);
            let ahead = -(turn.inverse() * position).z - 0.02;
            assert!(
                ahead >= person.radius && moved.crushed.is_none(),
                "{ahead} in frame {frame}: {person:?}"
            );
            assert!(frame < 9 || ahead < 1.5 * person.radius, "{ahead}");
        }
    }
}

#[test]
fn crushed_character_stays_where_the_level_holds_it_and_is_told_by_what() {
    let rng = &mut Rng::new(34);
    for round in 0..120 {
        let (person, pace) = (Person::any(rng), one_of(rng, &[0.01, 0.05, 0.3]));
        let (height, width) = (2.0 * person.waist(), person.radius + person.skin());
        // A lift comes down, a wall closes on another, or the ground rises to a ceiling.
        let (level, start, half, way) = match round % 3 {
            0 => (floor(), V::Y * (height + 0.1), V::new(4.0, 0.1, 4.0), V::NEG_Y),
            1 => (
                profile(&[[-9.0, 0.0], [width, 0.0], [width, 9.0]]),
                V::X * (-width - 0.1),
                V::new(0.1, 9.0, 4.0),
                V::X,
            ),
            _ => (
                profile(&[[-9.0, height], [9.0, height]]),
                V::Y * -0.1,
                V::new(4.0, 0.1, 4.0),
                V::Y,
            ),
        };
        let mut stage = Stage::new(Place::any(rng, 300.0), &level);
        let (crusher, home) =
            (stage.add(slab(half, round % 2 == 0), STILL, start), V::Y * person.waist());
        let mut position = home;
        for frame in 1..=((0.9 * person.radius / pace) as u32).max(1) {
            let travel = (pace * f64::from(frame)).min(0.9 * person.radius);
            stage.step(&[(crusher, STILL, start + way * travel)]);
            let (moved, _) = go(&stage, person, &mut position, V::ZERO);
            assert!(position.distance(home) < 1e-3, "{position} in round {round}: {person:?}");
            let crushed = moved.crushed.expect("it is crushed");
            let is_right = (f64::from(crushed.depth) - (travel - person.skin())).abs() < 1e-3;
            assert!(is_right && crushed.instance == crusher.index(), "{travel}: {crushed:?}");
        }
        // It can still walk out from under it, or along it.
        for _ in 0..60 {
            stage.step(&[]);
            go(&stage, person, &mut position, V::Z * 0.1);
        }
        assert!(position.z > 5.9, "{position} in round {round}: {person:?}");
    }
}

#[test]
fn lift_that_does_not_stop_never_takes_a_character_through_the_floor() {
    let rng = &mut Rng::new(35);
    for round in 0..100 {
        let (person, pace) = (Person::any(rng), one_of(rng, &[0.03, 0.2, 1.0, 9.0]));
        let mut stage = Stage::new(Place::any(rng, 300.0), &floor());
        let (top, half) =
            (2.0 * person.waist() + 0.6, V::new(4.0, one_of(rng, &[0.02, 0.1, 0.5]), 4.0));
        let lift = stage.add(slab(half, round % 2 == 0), STILL, V::Y * top);
        let start = V::new(between(rng, -1.0, 1.0), person.waist(), between(rng, -1.0, 1.0));
        let (mut position, mut was_crushed) = (start, false);
        for frame in 1..=((top + 0.6) / pace).ceil() as u32 {
            stage.step(&[(lift, STILL, V::Y * (top - pace * f64::from(frame)))]);
            let (moved, contacts) = go(&stage, person, &mut position, V::ZERO);
            was_crushed |= moved.crushed.is_some();
            let is_held =
                position.y > start.y - 1e-3 && (position - start).with_y(0.0).length() < 1e-3;
            assert!(
                is_held,
                "{position} from {start}, frame {frame} at {pace} of {half}: {person:?} {:?} {moved:?} {contacts:?}",
                stage.place
            );
        }
        assert!(was_crushed, "round {round}");
    }
}

#[test]
fn filters_and_a_far_base_apply_and_no_heap_is_needed() {
    let (person, far) = (Person::USUAL, V::new(1073741824.0, 0.0, -3e9));
    let ends = [V::ZERO, far].map(|origin| {
        let mut stage = Stage::new(Place { origin, ..Place::HOME }, &floor());
        let lift = stage.add(slab(V::new(2.0, 0.125, 2.0), true), STILL, V::Y * 0.125);
        let ghost = stage.add(slab(V::ONE, true), STILL, V::X * -3.0);
        let (character, mut position) = (person.at(&Place::HOME), V::Y * (person.waist() + 0.25));
        for frame in 1..=32 {
            let time = f64::from(frame) / 32.0;
            stage.step(&[
                (lift, DQuat::from_rotation_y(time), V::Y * (0.125 + time)),
                (ghost, STILL, V::X * (6.0 * time - 3.0)),
            ]);
            let view = stage.scene.relative_to(origin.to_array());
            let query = view.query().filter(|hit| hit.instance != ghost.index());
            let allocated = allocations::during(|| {
                let moved =
                    query.move_character(&character, narrow(position), [0.01, -0.01, 0.0], &mut []);
                position = wide(moved.unwrap().position);
            });
            assert_eq!(allocated, 0);
        }
        position
    });
    assert!(
        ends[0] == ends[1] && (ends[0].y - 1.25 - person.waist()).abs() < 1e-4 && ends[0].x < 0.33,
        "{ends:?}"
    );
}

/// Among many still instances a scene fattens boxes, and among few it does not.
#[test]
fn ride_does_not_depend_on_how_many_things_stand_far_away() {
    for gap in [1.0, 2.0, 3.0, 4.0] {
        let [few, many] = [0, 60].map(|bystanders| {
            let mut stage = Stage::new(Place::HOME, &deep_floor());
            let lift = stage.add(slab(V::new(2.0, 0.1, 2.0), true), STILL, V::Y * -0.1);
            let passing = |time: f64| V::new(9.5 + gap, 0.0, 0.3 * time);
            let train = stage.add(slab(V::splat(8.0), true), STILL, passing(0.0));
            for at in 0..bystanders {
                stage.add(slab(V::ONE, true), STILL, V::new(f64::from(at), 200.0, 0.0));
            }
            let mut position = V::new(0.5, Person::USUAL.waist(), 0.3);
            Vec::from_iter((1..=20).map(f64::from).map(|time| {
                let turn = DQuat::from_rotation_y(0.01 * time);
                stage.step(&[(lift, turn, V::Y * -0.1), (train, STILL, passing(time))]);
                go(&stage, Person::USUAL, &mut position, V::ZERO).0.position
            }))
        });
        assert_eq!(few, many, "with a gap of {gap}");
    }
}
