//! Move-and-slide among solids.

use crate::ask::with;
use crate::oracle::{Hull, Obstacle};
use crate::{UP, assert_near, ground, set_of};
use hitscan::slide::{Character, Moved, Walk};
use hitscan::solid::Solid;
use hitscan::{Aabb, Collider, Plane, SolidSet};
use hitscan_tests::heap::{self, Piece};
use hitscan_tests::{Rng, V, narrow, wide};

fn go(set: &SolidSet, character: Character, from: [f32; 3], by: [f32; 3]) -> Moved {
    with(set, |query| query.move_and_slide(&character, from, by, &mut [])).unwrap()
}

#[test]
fn sphere_comes_to_rest_in_the_crease_of_two_planes() {
    let set = set_of(&[ground(), Plane::new([0.0; 3], [4.0, 0.0, -3.0]).into()]);
    let ball = Character::sphere(1.0);
    let rest = go(&set, ball, [10.0, 0.0, 1.0], [-20.0, 5.0, 0.0]).position;
    assert_near(rest, [2.0, 5.0, 1.0], 0.05);
    assert_eq!(go(&set, ball, rest, [-1.0, 0.0, 0.0]).position, rest);
}

#[test]
fn capsule_walks_over_tiles_up_a_step_and_stops_at_a_wall() {
    let tile = |x: f32| [[x, -2.0, 0.0], [x + 1.0, -2.0, 0.0], [x + 1.0, 2.0, 0.0], [x, 2.0, 0.0]];
    let tiles = [-1.0, 0.0, 1.0, 2.0].map(tile);
    let mut solids: Vec<Solid> = tiles.iter().map(|tile| Solid::polygon(tile)).collect();
    solids.extend(
        (3..6).map(|x| Solid::from(Aabb::new([x as f32, -2.0, -1.0], [x as f32 + 1.0, 2.0, 0.0]))),
    );
    solids.push(Aabb::new([6.0, -2.0, 0.0], [12.0, 2.0, 0.25]).into());
    solids.push(Plane::new([10.0, 0.0, 0.0], [-1.0, 0.0, 0.0]).into());
    let walker = Character::capsule([0.0, 0.0, 0.5], 0.4).walking(Walk::new(UP).step_height(0.3));
    let (set, mut position) = (set_of(&solids), [0.0, 0.0, 0.9]);
    for frame in 1..=60 {
        let moved = go(&set, walker, position, [0.2, 0.0, -0.05]);
        position = moved.position;
        assert!(moved.ground.is_some(), "frame {frame}");
        if frame <= 27 {
            assert_near(position, [0.2 * frame as f32, 0.0, 0.9], 0.02);
        }
    }
    assert_near(position, [9.6, 0.0, 1.15], 0.02);
}

#[test]
fn character_slides_round_the_inside_of_an_inverse_sphere_at_full_speed() {
    for radius in [3.0, 200.0] {
        let dome = set_of(&[Solid::inverse_sphere([0.0; 3], radius)]);
        for character in [Character::sphere(0.5), Character::capsule([0.0, 0.0, 0.4], 0.5)] {
            let mut position =
                wide(go(&dome, character, [0.0; 3], [2.0 * radius, 0.0, 0.0]).position);
            for _ in 0..50 {
                let (out, along) = (position.normalize(), V::Z.cross(position).normalize());
                let moved = go(&dome, character, narrow(position), narrow(along * 0.3 + out * 0.1));
                let next = wide(moved.position);
                let progress = (next - position).dot(along);
                assert!((0.25..0.31).contains(&progress), "{progress} in a dome of {radius}");
                assert!((0.5..0.6).contains(&(f64::from(radius) - next.length())), "{next}");
                position = next;
            }
        }
    }
}

#[test]
fn character_that_starts_inside_any_solid_is_pushed_out() {
    let rng = &mut Rng::new(1);
    for kind in (0..heap::KINDS).cycle().take(heap::KINDS * 10) {
        let piece = Piece::of_kind(kind, [0.0; 3], 6.0, rng);
        let from = if kind == 6 { rng.direction().map(|x| 4.0 * x) } else { rng.point(0.2) };
        let character = Character::capsule([0.0, 0.0, 0.5], 0.4);
        let moved = go(&set_of(&[piece.solid()]), character, from, [0.0; 3]);
        let body = Hull::ball(wide(moved.position), 0.4).swept(V::Z * -0.5, V::Z * 0.5);
        let gap = Obstacle::new(piece.solid().form).gap(&body);
        assert!((0.0..0.5).contains(&gap) && !moved.squeezed, "{piece:?}: {gap}");
    }
}

#[test]
fn wanderer_never_enters_a_solid_or_leaves_the_dome() {
    let rng = &mut Rng::new(2);
    let mut pieces = heap::scattered(70, Aabb::new([-5.0; 3], [5.0; 3]), 3);
    pieces.retain(|piece| wide(piece.center).length() > 2.5);
    pieces.push(Piece::of_kind(6, [0.0; 3], 12.0, rng));
    pieces.push(Piece { solid: Plane::new([0.0, 0.0, -4.0], UP).into(), ..pieces[0].clone() });
    let obstacles: Vec<_> = pieces.iter().map(|piece| Obstacle::new(piece.solid().form)).collect();
    let (set, mut position, mut touches) = (heap::set(&pieces), [0.0; 3], 0);
    for _ in 0..250 {
        position =
            go(&set, Character::capsule([0.0, 0.0, 0.3], 0.3), position, rng.point(4.0)).position;
        let body = Hull::ball(wide(position), 0.3).swept(V::Z * -0.3, V::Z * 0.3);
        let gap = obstacles.iter().map(|obstacle| obstacle.gap(&body)).fold(f64::MAX, f64::min);
        assert!(gap >= 0.0, "{gap} at {position:?}");
        touches += usize::from(gap < 0.02);
    }
    assert!(touches > 40, "{touches}");
}
