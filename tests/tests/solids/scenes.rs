//! A set as an instance.

use crate::ask::Ask;
use crate::optimizer::level;
use crate::{DOWN, SQUARE, assert_near, set_of};
use hitscan::scene::{SceneError, TransformError};
use hitscan::solid::Solid;
use hitscan::{Collider, Ray, Scene, SolidSet, Transform};
use hitscan_tests::{Rng, fleet, heap};
use std::sync::Arc;

fn scene_of(set: &Arc<SolidSet>, places: &[Transform]) -> Scene<Arc<SolidSet>> {
    let mut scene = Scene::new();
    let mut edit = scene.edit();
    places.iter().for_each(|&place| _ = edit.insert(set.clone(), place).unwrap());
    edit.commit().unwrap();
    scene
}

#[test]
fn instance_answers_as_the_set_does_in_its_own_frame() {
    let (level, rng) = (heap::cube(300), &mut Rng::new(1));
    let mut pieces = heap::scattered(300, level, 2);
    pieces.push(heap::ground_and_giants(level, 3).remove(0));
    let set = Arc::new(heap::set(&pieces));
    let place = fleet::turn(rng).translated([50.0, -20.0, 7.0]) * Transform::from_scale([-2.0; 3]);
    let scene = scene_of(&set, &[place]);
    let mut on_ground = 0;
    for _ in 0..200 {
        let (from, to) =
            (rng.point_in(level.grown(30.0)), pieces[rng.below(300)].center.map(|x| x + 0.1));
        let (inner, outer) =
            (Ray::between(from, to), Ray::between(place.point(from), place.point(to)));
        let pairs = [
            (Ask::Ray(inner).on(&set), scene.cast_ray(outer)),
            (Ask::SweptSphere(inner, 0.5).on(&set), scene.cast_sphere(outer, 1.0)),
        ];
        for (own, placed) in pairs {
            assert_eq!(own.is_some(), placed.is_some());
            let Some((own, placed)) = own.zip(placed) else { continue };
            assert_eq!(own.primitive, placed.primitive);
            assert!(
                (own.t - placed.t).abs() < 1e-4 && (2.0 * own.depth - placed.depth).abs() < 1e-3
            );
            assert_near(placed.point, place.point(own.point), 1e-2);
            on_ground += usize::from(own.primitive == 300);
        }
    }
    assert!((20..380).contains(&on_ground));
}

#[test]
fn hit_on_an_instance_still_leads_to_its_node_and_planes_reach_everywhere() {
    let set = Arc::new(SolidSet::optimize(&level()).unwrap());
    let places = [[0.0, 0.0, -50.0], [100.0, 0.0, 0.0]].map(Transform::from_translation);
    let mut scene = scene_of(&set, &places);
    let hit = scene.cast_ray(Ray::new([110.0, 0.0, 9.0], DOWN)).unwrap();
    assert_eq!((hit.instance, hit.t, set.label(&hit).unwrap().name()), (1, 5.0, Some("ball")));
    assert_eq!(scene.cast_ray(Ray::new([-1e9, 1e9, 9.0], DOWN)).unwrap().t, 9.0);

    let squashed = scene.edit().insert(set, Transform::from_scale([1.0, 2.0, 1.0]));
    assert!(matches!(
        squashed,
        Err(SceneError::Transform { cause: TransformError::NotUniform, .. })
    ));
}

#[test]
fn lone_triangle_encloses_nothing_even_in_a_scene() {
    let wide =
        [SQUARE[0], SQUARE[1], SQUARE[3]].map(|[x, y, _]| [50.0 * x - 50.0, 50.0 * y - 50.0, 1.0]);
    let scene = scene_of(&Arc::new(set_of(&[Solid::triangle(wide)])), &[Transform::IDENTITY]);
    assert_eq!(scene.signed_distance([0.0; 3], 5.0), Some(1.0));
}
