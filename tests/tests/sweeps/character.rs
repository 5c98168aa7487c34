//! The rules of moving a character. z is up.

use crate::{assert_near, mesh, quad};
use hitscan::slide::{Character, MoveError, Moved, Walk};
use hitscan::{Collider, Hit, Mesh};
use hitscan_tests::shapes::{cuboid, grid, moved};
use hitscan_tests::{Rng, Triangle};

const SKIN: f32 = 0.01;
/// The height of a person's centre above its feet.
const WAIST: f32 = 0.9 + SKIN;

fn walk() -> Walk {
    Walk::new([0.0, 0.0, 1.0])
}

fn person(walk: Walk) -> Character {
    Character::capsule([0.0, 0.0, 0.5], 0.4).skin(SKIN).walking(walk)
}

/// An outline in x and z, drawn out along y.
fn profile(outline: &[[f32; 2]]) -> Vec<Triangle> {
    let strip = |pair: &[[f32; 2]]| {
        let ([x, z], [next_x, next_z]) = (pair[0], pair[1]);
        quad([[x, -9.0, z], [next_x, -9.0, next_z], [next_x, 9.0, next_z], [x, 9.0, z]])
    };
    outline.windows(2).flat_map(strip).collect()
}

fn ledge(height: f32) -> Mesh {
    mesh(&profile(&[[-9.0, 0.0], [0.0, 0.0], [0.0, height], [9.0, height]]))
}

fn ramp(degrees: f32) -> Mesh {
    mesh(&profile(&[[-9.0, 0.0], [0.0, 0.0], [9.0, 9.0 * degrees.to_radians().tan()]]))
}

/// The outcome of each of `frames` equal moves.
fn trail(
    level: &Mesh,
    character: &Character,
    mut position: [f32; 3],
    motion: [f32; 3],
    frames: usize,
) -> Vec<Moved> {
    let frame = |_| {
        let moved = level.move_and_slide(character, position, motion, &mut []).unwrap();
        position = moved.position;
        moved
    };
    (0..frames).map(frame).collect()
}

fn end(
    level: &Mesh,
    character: &Character,
    position: [f32; 3],
    motion: [f32; 3],
    frames: usize,
) -> Moved {
    trail(level, character, position, motion, frames)[frames - 1]
}

#[test]
fn inner_edges_of_a_floor_and_a_wall_take_nothing_from_the_motion() {
    let wall = grid(16).into_iter().map(|triangle| triangle.map(|[x, y, z]| [x, z, y]));
    let room = mesh(&grid(16).into_iter().chain(wall).collect::<Vec<_>>());
    let flier = Character::capsule([0.0, 0.0, 0.5], 0.4).skin(SKIN);
    for character in [flier, person(walk()), person(walk().step_height(0.3).snap_distance(0.3))] {
        for (pace, sunk) in [(0.01, 0.0), (0.125, 0.004), (0.3, 0.2), (6.0, 0.0)] {
            let start = [1.0, 0.4 + SKIN - sunk, WAIST - sunk];
            let frames = ((13.0 / pace) as usize).min(200);
            for (frame, moved) in
                trail(&room, &character, start, [pace, -0.3, -0.3], frames).iter().enumerate()
            {
                assert_near(
                    moved.position,
                    [1.0 + pace * (frame + 1) as f32, 0.4 + SKIN, WAIST],
                    1e-4,
                );
            }
        }
    }
}

#[test]
fn character_stops_in_a_corner_and_lists_what_it_met() {
    let room = mesh(&cuboid([2.0; 3]));
    let (ball, mut contacts) = (Character::sphere(0.5).skin(SKIN), [Hit::default(); 4]);
    let moved =
        room.move_and_slide(&ball, [0.0; 3], [900.0, 500.0, -300.0], &mut contacts).unwrap();
    assert_near(moved.position, [1.49, 1.49, -1.49], 1e-5);
    assert_eq!(
        (moved.contacts.count, moved.contacts.more, moved.ground, moved.squeezed),
        (3, false, None, false)
    );
    let normals = [contacts[0].normal, contacts[1].normal, contacts[2].normal];
    assert_eq!(normals, [[-1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, 1.0]]);

    let short =
        room.move_and_slide(&ball, [0.0; 3], [900.0, 500.0, -300.0], &mut contacts[..2]).unwrap();
    assert_eq!(
        (short.position, short.contacts.count, short.contacts.more),
        (moved.position, 2, true)
    );
    assert_eq!(end(&room, &ball, moved.position, [1.0, 2.0, -3.0], 5).position, moved.position);
}

#[test]
fn character_is_pushed_out_the_short_way() {
    let (room, mut contacts) = (mesh(&cuboid([2.0; 3])), [Hit::default(); 4]);
    let moved = room
        .move_and_slide(
            &Character::sphere(0.5).skin(SKIN),
            [1.9, 1.7, 0.3],
            [0.0; 3],
            &mut contacts,
        )
        .unwrap();
    assert_near(moved.position, [1.49, 1.49, 0.3], 1e-5);
    assert!(moved.contacts.count == 2 && (contacts[0].depth - 0.4).abs() < 1e-5 && !moved.squeezed);

    // Up to the waist in a floor whose triangles are smaller than that.
    let fine = mesh(
        &grid(32)
            .into_iter()
            .map(|triangle| triangle.map(|corner| corner.map(|x| x / 8.0)))
            .collect::<Vec<_>>(),
    );
    let moved = end(&fine, &person(walk()), [2.03, 2.01, 0.1], [0.0; 3], 1);
    assert_near(moved.position, [2.03, 2.01, WAIST], 1e-5);
    assert!(moved.ground.is_some());
}

#[test]
fn character_too_wide_for_a_corridor_keeps_to_its_middle_and_moves_along() {
    for (half_width, squeezed) in [(0.505, false), (0.3, true)] {
        let (corridor, ball) =
            (mesh(&cuboid([9.0, half_width, 9.0])), Character::sphere(0.5).skin(SKIN));
        let moved = end(&corridor, &ball, [0.0, 0.2, 0.0], [0.1, 0.1, 0.0], 20);
        assert_near(moved.position, [2.0, 0.0, 0.0], 1e-4);
        assert_eq!(moved.squeezed, squeezed);
    }
}

#[test]
fn walker_climbs_a_gentle_slope_at_full_speed_and_does_not_slip() {
    let (hill, walker) = (ramp(40.0), person(walk()));
    let frames = trail(&hill, &walker, [-1.0, 0.0, WAIST], [0.05, 0.01, -0.1], 100);
    assert!(frames.iter().all(|moved| moved.ground.is_some()));
    let slope = 40f32.to_radians();
    assert_near(
        frames[99].position,
        [4.0, 1.0, 4.0 * slope.tan() + 0.5 + 0.41 / slope.cos()],
        1e-4,
    );
    assert_eq!(
        end(&hill, &walker, frames[99].position, [0.0, 0.0, -1.0], 50).position,
        frames[99].position
    );
}

#[test]
fn walker_cannot_climb_a_steep_slope_and_slides_down_it() {
    let foot = -0.41 * 25f32.to_radians().tan();
    for walk in [walk(), walk().step_height(0.2).snap_distance(0.2)] {
        for pace in [0.01, 0.2, 5.0] {
            let moved =
                end(&ramp(50.0), &person(walk), [-1.0, 0.0, WAIST], [pace, 0.02, -0.01], 200);
            assert_near(moved.position, [foot, 4.0, WAIST], 1e-3);
            assert!(moved.ground.is_some());
        }
        let falling = trail(&ramp(50.0), &person(walk), [3.0, 0.0, 5.0], [0.0, 0.0, -0.2], 60);
        assert!(falling[10].ground.is_none() && falling[59].ground.is_some());
        assert_near(falling[59].position, [foot, 0.0, WAIST], 1e-3);
    }
    let climber = person(walk().max_slope(55f32.to_radians()));
    assert!(
        end(&ramp(50.0), &climber, [-1.0, 0.0, WAIST], [0.1, 0.0, -0.1], 40).position[0] > 2.99
    );
}

#[test]
fn walker_pushing_into_a_wall_on_a_slope_stays_on_the_slope() {
    let level = mesh(&profile(&[[-9.0, -4.5], [0.0, 0.0], [0.0, 9.0]]));
    let moved = end(&level, &person(walk()), [-2.0, 0.0, 0.0], [3.0, 0.0, -0.1], 5);
    assert_near(moved.position, [-0.41, 0.0, -0.205 + 0.5 + 0.41 * 1.25f32.sqrt()], 1e-4);
}

#[test]
fn walker_takes_a_step_up_to_its_limit_at_any_pace() {
    for limit in [0.25, 0.6] {
        let walker = person(walk().step_height(limit));
        for pace in [0.004, 0.05, 1.0] {
            let go = |height: f32| {
                end(
                    &ledge(height),
                    &walker,
                    [-0.5, 0.0, WAIST],
                    [pace, 0.0, -0.05],
                    (2.0f32 / pace).round() as usize,
                )
            };
            for height in [0.05, limit * 0.7, limit] {
                assert_near(go(height).position, [1.5, 0.0, WAIST + height], 1e-3);
            }
            let stopped = go(limit + 0.02);
            assert!(
                stopped.position[0] < -0.3 && (stopped.position[2] - WAIST).abs() < 1e-4,
                "{stopped:?}"
            );
        }
    }
    let no_steps = end(&ledge(0.25), &person(walk()), [-0.5, 0.0, WAIST], [0.05, 0.0, -0.05], 40);
    assert!(no_steps.position[0] < -0.3);
}

#[test]
fn walker_takes_a_bevelled_step_but_not_one_under_a_low_ceiling() {
    let (walker, mut contacts) = (person(walk().step_height(0.35)), [Hit::default(); 8]);
    let bevelled = mesh(&profile(&[[-9.0, 0.0], [0.0, 0.0], [0.1, 0.3], [9.0, 0.3]]));
    assert_near(
        end(&bevelled, &walker, [-0.5, 0.0, WAIST], [0.01, 0.0, -0.05], 200).position,
        [1.5, 0.0, WAIST + 0.3],
        1e-3,
    );

    let moved = ledge(0.3)
        .move_and_slide(&walker, [-0.5, 0.0, WAIST], [2.0, 0.0, -0.1], &mut contacts)
        .unwrap();
    assert_eq!(
        (moved.contacts.count, contacts[0].normal),
        (1, [0.0, 0.0, 1.0]),
        "the riser did not stop it"
    );

    let mut low = profile(&[[-9.0, 0.0], [0.0, 0.0], [0.0, 0.3], [9.0, 0.3]]);
    low.extend(profile(&[[-9.0, 1.9], [9.0, 1.9]]));
    assert!(
        end(&mesh(&low), &walker, [-0.5, 0.0, WAIST], [0.05, 0.0, -0.05], 40).position[0] < -0.2
    );
}

#[test]
fn walker_keeps_to_stairs_both_ways_but_not_to_a_cliff_or_in_a_jump() {
    let mut outline = vec![[-9.0, 0.0]];
    outline.extend(
        (0..10).flat_map(|i| {
            [[0.3 * i as f32, 0.2 * i as f32], [0.3 * i as f32, 0.2 * (i + 1) as f32]]
        }),
    );
    outline.push([9.0, 2.0]);
    let (stairs, walker) =
        (mesh(&profile(&outline)), person(walk().step_height(0.3).snap_distance(0.3)));
    for (from, to, pace) in [
        ([-1.0, 0.0, WAIST], [4.0, 0.0, WAIST + 2.0], 0.05),
        ([4.0, 0.0, WAIST + 2.0], [-1.0, 0.0, WAIST], -0.05),
    ] {
        let frames = trail(&stairs, &walker, from, [pace, 0.0, 0.0], 100);
        assert!(frames.iter().all(|moved| moved.ground.is_some()));
        assert_near(frames[99].position, to, 1e-3);
    }
    let floating = end(&stairs, &person(walk()), [4.0, 0.0, WAIST + 2.0], [-0.5, 0.0, 0.0], 10);
    let off_cliff = end(&ledge(2.0), &walker, [4.0, 0.0, WAIST + 2.0], [-1.0, 0.0, 0.0], 5);
    let jumping = end(&stairs, &walker, [4.0, 0.0, WAIST + 2.0], [0.0, 0.0, 0.1], 1);
    for (moved, expected) in
        [(floating, [-1.0, 0.0, 2.0]), (off_cliff, [-1.0, 0.0, 2.0]), (jumping, [4.0, 0.0, 2.1])]
    {
        assert_near(moved.position, [expected[0], 0.0, expected[2] + WAIST], 1e-4);
        assert_eq!(moved.ground, None);
    }
}

#[test]
fn skin_outgrows_rounding_far_from_the_origin() {
    let (center, mut rng) = ([1e5, -1e5, 1e5], Rng::new(40));
    let room = mesh(
        &cuboid([4.0; 3]).into_iter().map(|triangle| moved(triangle, center)).collect::<Vec<_>>(),
    );
    let mut position = center;
    for _ in 0..500 {
        position = room
            .move_and_slide(&Character::sphere(0.5), position, rng.point(3.0), &mut [])
            .unwrap()
            .position;
        assert!((0..3).all(|axis| (position[axis] - center[axis]).abs() <= 3.5), "{position:?}");
    }
}

#[test]
fn bad_numbers_are_errors_that_name_them() {
    let (level, ball) = (ledge(1.0), Character::sphere(0.5));
    let error = |character: Character, position, motion| {
        level.move_and_slide(&character, position, motion, &mut []).unwrap_err()
    };
    let at_rest = |character| error(character, [0.0; 3], [0.0; 3]);
    for (error, words) in [
        (error(ball, [f32::NAN; 3], [0.0; 3]), "position is (NaN"),
        (error(ball, [0.0; 3], [f32::INFINITY; 3]), "motion is (inf"),
        (at_rest(Character::sphere(-1.0)), "radius is -1.0"),
        (at_rest(ball.skin(f32::NAN)), "skin is NaN"),
        (at_rest(ball.walking(walk().max_slope(45.0))), "must be in radians"),
        (at_rest(ball.walking(walk().step_height(-1.0))), "step height"),
    ] {
        assert!(error.to_string().contains(words), "{error}");
    }
    assert_eq!(at_rest(Character::sphere(0.0)), MoveError::NoSize);
    assert_eq!(at_rest(ball.walking(Walk::new([0.0; 3]))), MoveError::NoUp);
}

#[test]
fn a_speck_does_not_pass_a_wall_so_far_off_that_rounding_exceeds_its_size() {
    let (speck, mut rng) = (Character::sphere(0.0).skin(1e-6), Rng::new(31));
    for _ in 0..300 {
        let x = rng.range(50.0, 5000.0);
        let wall = mesh(&[[[x, -1e4, -1e4], [x, 1e4, -1e4], [x, 0.0, 1e4]]]);
        let motion = [x * rng.range(1.0, 9.0), rng.range(-9.0, 9.0), 0.0];
        let first = wall.move_and_slide(&speck, [0.0; 3], motion, &mut []).unwrap().position;
        let second = wall.move_and_slide(&speck, first, motion, &mut []).unwrap().position;
        assert!([first, second].iter().all(|end| (0.999 * x..x).contains(&end[0])), "{first:?}");
    }
}
