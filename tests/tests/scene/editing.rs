//! Scenes as they change: insertions, removals, edits of what they hold, and touching pairs.

use std::collections::BTreeMap;

use hitscan::scene::{Handle, Part, SceneError};
use hitscan::slide::Character;
use hitscan::{Aabb, Collider, Counters, Model, Pose, Ray, Scene, Transform};
use hitscan_tests::Rng;
use hitscan_tests::shapes::{DOWN, Q, T, cube, moved};

use crate::world::random_transform;
use crate::{at, mesh, scene_of};

#[test]
fn random_edits_leave_just_the_live_instances_where_they_were_put() {
    let (triangle, rng) = (mesh(&[T]), &mut Rng::new(3));
    let mut scene = Scene::new();
    // Each instance has a lane of its own, and a height.
    let (mut live, mut dead) = (BTreeMap::<Handle, [f32; 3]>::new(), Vec::new());
    let mut lanes = (0..).map(|lane| 8.0 * lane as f32);
    for _ in 0..60 {
        let mut edit = scene.edit();
        for _ in 0..rng.below(12) {
            let chosen =
                live.iter().nth(rng.below(live.len() + 1)).map(|(&handle, &place)| (handle, place));
            match (rng.below(3), chosen) {
                (0, Some((handle, place))) => {
                    edit.remove(handle).unwrap();
                    live.remove(&handle);
                    dead.push((handle, place));
                }
                (1, Some((handle, [x, y, z]))) => {
                    edit.set_transform(handle, at([x, y, z - 1.0])).unwrap();
                    live.insert(handle, [x, y, z - 1.0]);
                }
                _ => {
                    let place = [lanes.next().unwrap(), 0.0, 0.0];
                    live.insert(edit.insert(&triangle, at(place)).unwrap(), place);
                }
            }
        }
        edit.commit().unwrap();

        let under = |x: f32| scene.cast_ray(Ray::new([x + 1.0, 1.0, 5.0], DOWN));
        assert!(scene.iter().map(|(handle, _)| handle).eq(live.keys().copied()));
        assert_eq!(scene.len(), live.len());
        for (&handle, &[x, _, z]) in &live {
            assert_eq!(under(x).map(|hit| (hit.instance, hit.t)), Some((handle.index(), 5.0 - z)));
            assert_eq!(scene.transform(Handle::from_bits(handle.to_bits())), Some(at([x, 0.0, z])));
        }
        assert!(
            dead.iter().all(|&(handle, [x, ..])| scene.get(handle).is_none() && under(x).is_none())
        );
    }
}

#[test]
fn commit_follows_a_part_that_moves_out_of_its_instance_box() {
    let model = Model::new(vec![Part::new().mesh(0)], vec![mesh(&[T])]).unwrap();
    let mut scene = scene_of([(Pose::new(model).unwrap(), at([0.0, 0.0, 1.0]))]);
    let handle = scene.handle(0).unwrap();
    let mut edit = scene.edit();
    edit.get_mut(handle).unwrap().edit().set_translation(0, [100.0, 0.0, 0.0]).unwrap();
    edit.commit().unwrap();
    let under = |x| scene.cast_ray(Ray::new([x, 1.0, 5.0], DOWN)).map(|hit| hit.t);
    assert_eq!((under(1.0), under(101.0)), (None, Some(4.0)));
}

#[test]
fn instance_made_unfit_is_named_and_left_out_until_it_is_mended() {
    let (near, remote) = (mesh(&[T]), mesh(&[moved(T, [1e10, 0.0, 0.0])]));
    let mut scene =
        scene_of([(&near, Transform::IDENTITY), (&near, Transform::from_scale([1e3; 3]))]);
    let (big, far_out) = (scene.handle(1).unwrap(), Ray::new([100.0, 100.0, 5.0], DOWN));
    let mut edit = scene.edit();
    *edit.get_mut(big).unwrap() = &remote;
    assert!(matches!(edit.commit(), Err(SceneError::Transform { instance: Some(1), .. })));
    assert!(scene.blocks(Ray::new([1.0, 1.0, 5.0], DOWN)) && !scene.blocks(far_out));
    scene.for_each_touching_pair(|a, b| panic!("{a:?} touches {b:?}"));

    *scene.edit().get_mut(big).unwrap() = &near;
    assert!(scene.blocks(far_out));
}

#[test]
fn leaked_edit_leaves_the_scene_empty_and_never_stale() {
    let (triangle, down) = (mesh(&[T]), Ray::new([1.0, 1.0, 5.0], DOWN));
    let mut scene = scene_of([(&triangle, Transform::IDENTITY)]);
    let handle = scene.handle(0).unwrap();
    let mut edit = scene.edit();
    edit.set_transform(handle, at([0.0, 0.0, 2.0])).unwrap();
    std::mem::forget(edit);
    assert_eq!(scene.cast_ray(down), None);
    scene.edit().commit().unwrap();
    assert_eq!(scene.cast_ray(down).map(|hit| hit.t), Some(3.0));
}

#[test]
fn scene_is_refused_as_an_instance() {
    let inner = scene_of([(mesh(&[T]), Transform::IDENTITY)]);
    let mut outer = Scene::new();
    assert_eq!(outer.edit().insert(&inner, Transform::IDENTITY), Err(SceneError::Nested));
}

fn pairs_of<T: Collider>(scene: &Scene<T>) -> Vec<[u32; 2]> {
    let mut pairs = Vec::new();
    scene.for_each_touching_pair(|a, b| pairs.push([a.index(), b.index()]));
    pairs.sort_unstable();
    pairs
}

#[test]
fn touching_pairs_are_those_of_brute_force() {
    let (cube, rng) = (mesh(&cube()), &mut Rng::new(4));
    let row = scene_of([0.0, 2.0, 4f32.next_up()].map(|x| (&cube, at([x, 0.0, 0.0]))));
    assert_eq!(pairs_of(&row), [[0, 1]], "touching counts, and a hair's breadth does not");

    let transforms: Vec<_> = (0..300).map(|kind| random_transform(rng, kind, 20.0)).collect();
    // A ball's tree lets the scene keep a box that is well inside its bounds.
    let ball = mesh(&hitscan_tests::shapes::blob(3, 1));
    let Aabb { min, max } = ball.bounds();
    let corners: Vec<_> =
        (0..8).map(|i| [0, 1, 2].map(|axis| [min, max][i >> axis & 1][axis])).collect();
    let around =
        |transform: &Transform| Aabb::around(corners.iter().map(|&at| transform.point(at)));
    let boxes: Vec<_> = transforms.iter().map(around).collect();
    let touch = |&[a, b]: &[u32; 2]| {
        let (a, b) = (boxes[a as usize], boxes[b as usize]);
        (0..3).all(|axis| a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis])
    };
    let all = (0..300).flat_map(|a| (a + 1..300).map(move |b| [a, b]));
    let expected: Vec<_> = all.filter(touch).collect();
    assert!(expected.len() > 100);
    assert_eq!(pairs_of(&scene_of(transforms.iter().map(|&to| (&ball, to)))), expected);
}

#[test]
fn any_crowd_keeps_within_the_stack() {
    let triangle = mesh(&[T]);
    let crowds: [fn(i32) -> f32; 2] = [|_| 0.0, |i| 2f32.powi(i % 60 - 25)];
    for height in crowds {
        let scene = scene_of((0..6000).map(|i| (&triangle, at([0.0, 0.0, height(i)]))));
        let (counters, mut hits) = (Counters::new(), 0);
        let up = Ray::new([1.0, 1.0, -1.0], [0.0, 0.0, 1.0]);
        scene.query().count(&counters).for_each_hit(up, |_| hits += 1);
        assert_eq!(hits, 6000);
        assert!(counters.deepest_stack() <= 64);
    }
}

#[test]
fn flattened_or_far_instance_does_not_slow_queries_on_the_others() {
    let cube = mesh(&cube());
    let grid =
        || (0..1000).map(|i| (&cube, at([4.0 * (i % 40) as f32, 4.0 * (i / 40) as f32, 0.0])));
    let floor = Transform::from_scale([1e4, 1e4, 0.01]).translated([0.0, 0.0, -9.0]);
    let nodes = |scene: &Scene<_>| {
        let (counters, rng) = (Counters::new(), &mut Rng::new(1));
        for _ in 0..100 {
            let from = rng.point_in(Aabb::new([0.0, 0.0, 900.0], [160.0, 100.0, 999.0]));
            scene.query().count(&counters).cast_ray(Ray::new(from, DOWN));
        }
        counters.nodes()
    };
    let odd = scene_of(grid().chain([(&cube, floor), (&cube, at([1e9; 3]))]));
    let (odd, plain) = (nodes(&odd), nodes(&scene_of(grid())));
    assert!(odd <= 3 * plain, "{odd} nodes against {plain}");
}

#[test]
fn character_walks_over_tiles_and_stops_at_a_wall() {
    let (tile, cube) = (mesh(&Q), mesh(&cube()));
    let tiles = (0..5).map(|i| (&tile, at([4.0 * i as f32, 0.0, 0.0])));
    let wall = Transform::from_scale([1.0, 9.0, 9.0]).translated([18.0, 0.0, 0.0]);
    let scene = scene_of(tiles.chain([(&cube, wall)]));
    let ball = Character::sphere(0.5);
    let mut position = [1.0, 2.0, 0.5];
    for step in 1..=20 {
        position =
            scene.move_and_slide(&ball, position, [1.0, 0.0, -0.25], &mut []).unwrap().position;
        let expected = [(1.0 + step as f32).min(16.5), 2.0, 0.5];
        assert!((0..3).all(|axis| (position[axis] - expected[axis]).abs() < 0.05), "{position:?}");
    }
}
