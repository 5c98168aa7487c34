//! Large worlds: positions in `f64`, and queries from a base.

use hitscan::scene::{InstanceOptions, SceneError, SceneRef, Transform64};
use hitscan::slide::Character;
use hitscan::{Capsule, Collider, Counters, Hit, Mesh, OrientedBox, Pose, Ray, Scene, Transform};
use hitscan_tests::shapes::{DOWN, cube};
use hitscan_tests::{Digest, Rng};

use crate::mesh;
use crate::world::{Item, SIZE, World};

/// The bits of every kind of query.
fn answers<T: Collider>(scene: SceneRef<T>) -> (Digest, usize) {
    let (rng, mut digest, mut struck) = (&mut Rng::new(1), Digest::default(), 0);
    for _ in 0..60 {
        let (from, to) = (rng.point(SIZE), rng.point(0.4 * SIZE));
        let (ray, turn) = (Ray::between(from, to), [0.1, 0.2, 0.3, 0.9]);
        let first = scene.cast_ray(ray);
        struck += usize::from(first.is_some());
        for hit in [
            first,
            first.and_then(|hit| scene.in_part_frame(&hit)),
            first.and_then(|hit| scene.cast_ray(Ray::new(hit.point, hit.normal).leaving_surface())),
            scene.cast_sphere(ray, 0.3),
            scene.cast_box(ray, [0.2, 0.3, 0.4], turn),
            scene.closest_point(to, f32::INFINITY),
            scene.deepest_overlap(Capsule::new(from, to, 0.2)),
            scene.deepest_overlap(OrientedBox::new(to, [1.0; 3]).with_rotation(turn)),
            scene.at_time(0.3).cast_ray(ray),
            scene.through_step().cast_ray(ray),
        ] {
            digest.hit(hit.as_ref());
        }
        digest.word(scene.contains_point(to).into());
        let moved = scene.move_and_slide(&Character::sphere(0.3), to, rng.point(2.0), &mut []);
        digest.floats(&moved.unwrap().position);
    }
    (digest, struck)
}

fn check_case_58<T: Item>() {
    let World { mut scene, .. } = World::<T>::random(58);
    let places: Vec<_> = scene.iter().map(|(it, _)| (it, scene.transform(it).unwrap())).collect();
    let mut put = |offset: [f64; 3]| {
        let mut edit = scene.edit();
        for &(handle, place) in &places {
            let [x, y, z, position] = place.columns();
            let end =
                Transform::from_columns([x, y, z, position.map(|x| (x * 1024.0).round() / 1024.0)]);
            let start = match handle.index() % 3 {
                0 => end,
                1 => end.translated([1.5, 0.25, 0.0]),
                _ => end * Transform::from_axis_angle([1.0, 2.0, 3.0], 0.2),
            };
            edit.set_motion(handle, start.at(offset), end.at(offset)).unwrap();
        }
        edit.commit().unwrap();
        answers(if offset == [0.0; 3] { scene.view() } else { scene.relative_to(offset) })
    };
    let at_origin = put([0.0; 3]);
    assert!(at_origin.1 > 5);
    for offset in [[2f64.powi(30), 0.0, 0.0], [-1e12, 3e4 + 0.5, 1e9 + 0.125], [0.5, 100.0, 0.0]] {
        assert_eq!(put(offset), at_origin, "at {offset:?}");
    }
}

#[test]
fn case_58_scene_moved_far_out_gives_the_bits_that_it_gives_at_the_origin() {
    check_case_58::<Mesh>();
    check_case_58::<Pose>();
}

fn scene_at<'a>(placed: impl IntoIterator<Item = (&'a Mesh, Transform64)>) -> Scene<&'a Mesh> {
    let mut scene = Scene::new();
    for (mesh, place) in placed {
        scene.edit().insert_with(mesh, place, InstanceOptions::new()).unwrap();
    }
    scene
}

#[test]
fn character_a_million_kilometres_out_stands_on_the_floor_and_passes_a_door() {
    let (cube, site) = (mesh(&cube()), [1e9 + 0.3, -7e8, 3e8 + 0.1]);
    let block = |half, center| (&cube, Transform::from_scale(half).translated(center).at(site));
    let jamb = |y| block([0.1, 2.0, 2.0], [0.0, y, 2.0]);
    let scene = scene_at([block([9.0, 9.0, 1.0], [0.0, 0.0, -1.0]), jamb(2.5), jamb(-2.5)]);
    let walk = |y: f64| {
        let mut position = [site[0] - 3.0, site[1] + y, site[2] + 1.0];
        for _ in 0..120 {
            let here = scene.relative_to(position);
            let moved =
                here.move_and_slide(&Character::sphere(0.4), [0.0; 3], [0.05, 0.0, -0.05], &mut []);
            let step = moved.unwrap().position;
            position = [0, 1, 2].map(|axis| position[axis] + f64::from(step[axis]));
        }
        [0, 1, 2].map(|axis| position[axis] - site[axis])
    };
    let ([through, _, height], [stopped, ..]) = (walk(0.05), walk(1.5));
    assert!((through - 3.0).abs() < 0.01 && (0.4..0.42).contains(&height), "{through} {height}");
    assert!((-0.52..=-0.5).contains(&stopped), "{stopped}");
}

#[test]
fn far_instances_are_met_from_any_base_as_if_there_were_no_tree() {
    let (cube, rng) = (mesh(&cube()), &mut Rng::new(2));
    for distance in [1e4, 1e6, 1e9] {
        let place = |rng: &mut Rng| {
            hitscan_tests::fleet::turn(rng).translated(rng.point(30.0)).at([distance; 3])
        };
        let places: Vec<_> = (0..60).map(|_| place(rng)).collect();
        let scene = scene_at(places.iter().map(|&place| (&cube, place)));
        for round in 0..400 {
            // Even where rounding makes nonsense of the hits, the tree must hide none.
            let base = [[0.0; 3], [distance; 3], [-distance; 3], [distance + 5e3; 3]][round % 4];
            let aim = places[rng.below(60)].relative_to(base).point(rng.point(1.3));
            let ray = Ray::between(rng.point(50.0), aim).up_to(2.0);
            let view = if base == [0.0; 3] { scene.view() } else { scene.relative_to(base) };
            let mut found = 0;
            view.for_each_hit(ray, |_| found += 1);

            let mut expected = 0;
            for place in &places {
                let [x, y, z, _] = place.relative_to(base).columns();
                let inverse =
                    glam::DMat3::from_cols_array_2d(&[x, y, z].map(|axis| axis.map(f64::from)))
                        .inverse();
                let offset = glam::DVec3::from(place.position()) - glam::DVec3::from(base);
                let origin = inverse * (hitscan_tests::wide(ray.origin()) - offset);
                let direction = inverse * hitscan_tests::wide(ray.direction());
                let local =
                    Ray::new(hitscan_tests::narrow(origin), hitscan_tests::narrow(direction));
                cube.for_each_hit(local.up_to(2.0), |_| expected += 1);
            }
            assert_eq!(found, expected, "{ray:?} from {base:?}");
        }
    }
}

#[test]
fn tree_a_thousand_kilometres_out_is_as_good_as_at_the_origin() {
    let cube = mesh(&cube());
    let [near, far] = [0.0, 1e6].map(|x| {
        let (rng, counters) = (&mut Rng::new(3), Counters::new());
        let scene = scene_at((0..2000).map(|_| (&cube, crate::at(rng.point(40.0)).at([x; 3]))));
        for _ in 0..500 {
            let ray = Ray::new(rng.point(40.0), rng.direction());
            scene.relative_to([x; 3]).query().count(&counters).cast_ray(ray);
        }
        counters.nodes() as f64
    });
    assert!(far < 1.25 * near, "{far} nodes against {near}");
}

#[test]
fn position_is_kept_to_the_bit_and_one_out_of_range_is_refused() {
    let (cube, position) = (mesh(&cube()), [1e11 + 0.001, 0.0, -0.1]);
    let mut scene = scene_at([(&cube, Transform64::from_position(position))]);
    let (handle, down) = (scene.handle(0).unwrap(), Ray::new([0.0, 0.0, 5.0], DOWN));
    for wrong in [f64::NAN, f64::INFINITY, f64::MAX, 2e12] {
        let outcome = scene.edit().set_transform64(handle, Transform64::from_position([wrong; 3]));
        assert!(matches!(outcome, Err(SceneError::Transform { instance: Some(0), .. })));
        assert_eq!(scene.relative_to([wrong, 0.0, 0.0]).cast_ray(down), None::<Hit>);
    }
    scene.edit().get_mut(handle).unwrap();
    assert_eq!(scene.transform64(handle).unwrap().position(), position);
    let here = scene.relative_to(position);
    assert_eq!((here.transform(handle), here.base()), (Some(Transform::IDENTITY), position));
    assert_eq!(here.cast_ray(down).map(|hit| hit.point), Some([0.0, 0.0, 1.0]));
    assert!(here.bounds().contains([1.0; 3]) && here.bounds().contains([-1.0; 3]));
}
