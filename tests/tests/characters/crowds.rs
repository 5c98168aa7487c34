//! Characters that are instances of a scene, and block each other.

use crate::stage::{Stage, slab};
use crate::support::{Person, Place, between, floor, one_of, profile};
use glam::DQuat;
use hitscan::slide::{CrowdError, Member, State};
use hitscan::{Collider, Ray};
use hitscan_tests::{Rng, V, allocations, wide};

const STILL: DQuat = DQuat::IDENTITY;

/// Gives each member the motion that `wish` has for its place, and a little gravity.
fn go(stage: &mut Stage, members: &mut [Member], wish: impl Fn(V) -> V) {
    for member in &mut *members {
        member.motion = stage.place.vector(wish(stage.position(member)) - V::Y * 0.003);
    }
    stage.scene.move_crowd(members, |_, _| {}).unwrap();
}

/// The least gap between any two people of one build, who stand on the same level.
fn least_gap(stage: &Stage, members: &[Member], person: Person) -> f64 {
    let centers: Vec<_> = members.iter().map(|member| stage.position(member)).collect();
    let pairs = (0..centers.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
    let apart = |offset: V| {
        if person.is_box { offset.x.abs().max(offset.z.abs()) } else { offset.x.hypot(offset.z) }
    };
    pairs.map(|(i, j)| apart(centers[i] - centers[j])).fold(f64::MAX, f64::min)
        - 2.0 * person.radius
}

/// Rows of `width`, `apart` from centre to centre.
fn rows(stage: &mut Stage, person: Person, [count, width]: [usize; 2], apart: f64) -> Vec<Member> {
    let center =
        |i: usize| V::new((i % width) as f64 * apart, person.waist(), (i / width) as f64 * apart);
    (0..count).map(|i| stage.join(person.at(&stage.place), center(i))).collect()
}

#[test]
fn crowd_that_presses_to_one_spot_never_sinks_together_or_jumps() {
    let rng = &mut Rng::new(40);
    for _ in 0..8 {
        let (person, pace) = (Person::any(rng), one_of(rng, &[0.03, 0.1, 0.6]));
        let mut stage = Stage::new(Place::any(rng, 1e6), &floor());
        let mut members = rows(&mut stage, person, [16, 4], 2.6 * person.radius);
        let spot = V::new(between(rng, 0.0, 3.0), person.waist(), between(rng, 0.0, 3.0));
        for _ in 0..50 {
            let before: Vec<_> = members.iter().map(|member| stage.position(member)).collect();
            stage.step(&[]);
            go(&mut stage, &mut members, |at| (spot - at).with_y(0.0).normalize_or_zero() * pace);
            assert!(least_gap(&stage, &members, person) > 0.0, "{person:?}");
            for (member, before) in members.iter().zip(before) {
                assert!(
                    stage.position(member).distance(before) < pace + person.skin(),
                    "{person:?} {member:?}"
                );
                assert!(member.moved.state == State::Grounded && member.moved.crushed.is_none());
            }
        }
        assert!(least_gap(&stage, &members, person) < 2.0 * person.skin());
    }
}

#[test]
fn crowd_that_is_packed_on_a_lift_keeps_its_places() {
    let rng = &mut Rng::new(41);
    for round in 0..12 {
        let person = Person { is_box: false, ..Person::any(rng) };
        let (mut stage, velocity) = (
            Stage::new(Place::any(rng, 1e6), &profile(&[[0.0, -99.0], [1.0, -99.0]])),
            wide(rng.point(0.3)),
        );
        let lift = stage.add(slab(V::new(5.0, 0.1, 5.0), round % 2 == 0), STILL, V::Y * -0.1);
        let mut members = rows(&mut stage, person, [9, 3], 2.0 * person.radius + person.skin());
        let spots: Vec<_> = members.iter().map(|member| stage.position(member)).collect();
        for frame in 1..=30 {
            let (turn, origin) =
                (DQuat::from_rotation_y(0.03 * f64::from(frame)), velocity * f64::from(frame));
            stage.step(&[(lift, turn, origin - V::Y * 0.1)]);
            go(&mut stage, &mut members, |_| V::ZERO);
            for (member, spot) in members.iter().zip(&spots) {
                assert!(
                    stage.position(member).distance(origin + turn * spot) < 1e-3,
                    "round {round}"
                );
                assert_eq!(member.moved.ground.map(|hit| hit.instance), Some(lift.index()));
            }
        }
    }
}

#[test]
fn wall_pushes_a_whole_queue_until_it_is_crushed_against_another() {
    let rng = &mut Rng::new(42);
    for round in 0..20 {
        let (person, pace) = (Person::any(rng), one_of(rng, &[0.02, 0.1]));
        let (width, apart) = (person.radius + person.skin(), 2.0 * person.radius + person.skin());
        let (end, room) = (4.0 * apart + width + 0.5, width + 0.001);
        // A corridor along x, which is shut at one end.
        let sides = [-room, room].map(|z| {
            crate::support::block(V::new(0.0, 0.0, z + 0.5 * z.signum()), V::new(20.0, 9.0, 0.5))
        });
        let level = [profile(&[[-9.0, 0.0], [end, 0.0], [end, 9.0]]), sides.concat()].concat();
        let mut stage = Stage::new(Place::any(rng, 1e6), &level);
        let start = V::new(-width - 0.1, 2.0, 0.0);
        let wall = stage.add(slab(V::new(0.1, 2.0, 3.0), round % 2 == 0), STILL, start);
        let mut members = rows(&mut stage, person, [5, 5], apart);
        for frame in 1..=(0.6_f64 / pace).round() as u32 {
            let travel = pace * f64::from(frame);
            stage.step(&[(wall, STILL, start + V::X * travel)]);
            go(&mut stage, &mut members, |_| V::ZERO);
            let crushed = members.iter().filter(|member| member.moved.crushed.is_some()).count();
            let places = members
                .iter()
                .enumerate()
                .map(|(i, member)| stage.position(member).x - i as f64 * apart);
            if travel < 0.501 {
                assert!(
                    crushed == 0 && places.clone().all(|x| (x - travel).abs() < 1e-3),
                    "{:?} at {travel}, {crushed} crushed: {person:?} {:?}",
                    places.collect::<Vec<_>>(),
                    stage.place
                );
            } else if travel > 0.57 {
                assert!(
                    crushed >= 2 && places.clone().all(|x| (0.499..travel + 1e-3).contains(&x)),
                    "round {round}"
                );
                assert!((stage.position(&members[4]).x + width - end).abs() < 1e-3);
            }
        }
    }
}

#[test]
fn members_can_be_shot_and_say_what_they_push() {
    let (person, mut stage) = (Person::USUAL, Stage::new(Place::HOME, &floor()));
    let crate_ = stage.add(slab(V::splat(0.5), true), STILL, V::new(3.0, 0.5, 0.0));
    let mut members = rows(&mut stage, person, [2, 1], 3.0);
    members.reverse();
    (members[0].motion, members[1].motion) = ([4.0, -0.1, 0.0], [4.0, -0.1, 0.25]);
    let mut pushes = Vec::with_capacity(9);
    stage.step(&[]);
    let allocated = allocations::during(|| {
        let note = |index, contact: &hitscan::slide::Collision| pushes.push((index, *contact));
        stage.scene.move_crowd(&mut members, note).unwrap();
    });
    pushes.retain(|(_, contact)| contact.hit.instance == crate_.index());
    assert_eq!((allocated, pushes.len(), pushes[0].0), (0, 1, 1));
    assert!(wide(pushes[0].1.push).distance(V::X * 4.0) < 1e-6);
    assert!((pushes[0].1.hit.point[0] - 2.5).abs() < 1e-5 && members[0].moved.position[0] == 4.0);

    let shot = |x: f32| Ray::between([x, 1.0, 5.0], [x, 1.0, 1.0]);
    let struck = |hit: Option<hitscan::Hit>| hit.and_then(|hit| stage.scene.handle(hit.instance));
    assert_eq!(struck(stage.scene.cast_ray(shot(4.0))), Some(members[0].handle));
    assert_eq!(struck(stage.scene.cast_ray(shot(2.0))), None);
    assert_eq!(struck(stage.scene.through_step().cast_ray(shot(2.0))), Some(members[0].handle));
}

#[test]
fn neither_the_order_of_members_nor_the_place_in_the_world_changes_the_outcome() {
    let outcome = |origin: V, is_reversed: bool| {
        let mut stage = Stage::new(Place { origin, ..Place::HOME }, &floor());
        let mut members = rows(&mut stage, Person::USUAL, [9, 3], 1.0);
        members.iter_mut().for_each(|member| member.base = origin.to_array());
        if is_reversed {
            members.reverse();
        }
        for _ in 0..6 {
            stage.step(&[]);
            go(&mut stage, &mut members, |at| (V::new(0.9, 0.0, 1.3) - at).with_y(0.0) * 0.1);
        }
        assert_eq!(members[0].handle > members[1].handle, is_reversed);
        members.sort_by_key(|member| member.handle);
        members.iter().map(|member| member.moved).collect::<Vec<_>>()
    };
    let home = outcome(V::ZERO, false);
    assert_eq!(home, outcome(V::ZERO, true));
    for (home, far) in home.iter().zip(outcome(V::X * 1073741824.0, false)) {
        assert!(wide(home.position).distance(wide(far.position)) < 1e-4);
        assert!(wide(far.ground.unwrap().point).distance(wide(home.position).with_y(0.0)) < 1e-4);
    }
}

#[test]
fn members_that_start_in_one_place_part_and_a_mask_lets_one_through() {
    let (person, mut stage) = (Person::USUAL, Stage::new(Place::HOME, &floor()));
    let mut members = rows(&mut stage, person, [4, 4], 0.0);
    for _ in 0..5 {
        stage.step(&[]);
        go(&mut stage, &mut members, |_| V::ZERO);
    }
    assert!(least_gap(&stage, &members, person) > 0.0);
    assert!(
        members.iter().all(|member| stage.position(member).distance(V::Y * person.waist()) < 2.0)
    );

    let wall = stage.add(slab(V::new(0.1, 9.0, 9.0), true), STILL, V::X * 5.0);
    stage.scene.edit().set_mask(wall, 2).unwrap();
    let mut pair =
        [-5.0, 5.0].map(|z| stage.join(person.at(&Place::HOME), V::new(3.0, person.waist(), z)));
    pair[0].mask = 1;
    go(&mut stage, &mut pair, |_| V::X * 4.0);
    assert!(pair[0].moved.position[0] == 7.0 && pair[1].moved.position[0] < 4.5);
}

#[test]
fn bad_member_is_named_and_nothing_moves() {
    let mut stage = Stage::new(Place::HOME, &floor());
    let mut good = rows(&mut stage, Person::USUAL, [4, 4], 2.0);
    good.iter_mut().for_each(|member| member.motion = [0.0, 0.0, 1.0]);
    stage.scene.edit().remove(good[3].handle).unwrap();
    let mut wild = good[1];
    wild.motion[0] = f32::NAN;
    for (mut members, words) in [
        ([good[2], good[0], wild], "member 2 of the crowd: the character's motion is (NaN"),
        ([good[2], good[3], good[0]], "member 1 of the crowd: its instance"),
        ([good[2], good[0], good[2]], "member 2 of the crowd: its instance"),
    ] {
        let error = stage.scene.move_crowd(&mut members, |_, _| {}).unwrap_err();
        assert!(
            error.to_string().contains(words) && members[0].handle == good[2].handle,
            "{error}"
        );
        assert!(good[..3].iter().all(|member| stage.position(member).z == 0.0));
    }
    good[1].motion = [hitscan::MAX_COORDINATE, 0.0, 0.0];
    good[1].mask = 0;
    let error = stage.scene.move_crowd(&mut good[..3], |_, _| {}).unwrap_err();
    assert!(matches!(error, CrowdError::Unplaced { index: 1, .. }), "{error}");
    assert_eq!([stage.position(&good[1]).x, stage.position(&good[2]).z], [2.0, 1.0]);
}
