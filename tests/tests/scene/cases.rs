//! Small scenes of the kinds that break collision libraries, with answers from geometry.

use hitscan::scene::{SceneError, TransformError};
use hitscan::{Collider, Feature, Hit, Mesh, Ray, Scene, Transform};
use hitscan_tests::shapes::{DOWN, Q, T, cube};

use crate::{assert_near, at, mesh, on_each_backend, scene_of};

#[test]
fn sphere_slides_across_the_edge_between_two_meshes() {
    let halves = Q.map(|half| mesh(&[half]));
    let turned = Transform::from_axis_angle([1.0, 2.0, 3.0], 0.7).translated([30.0, -7.0, 11.0]);
    for transform in [Transform::IDENTITY, turned, turned * Transform::from_scale([2.0, 3.0, 1.0])]
    {
        let scene = scene_of(halves.iter().map(|half| (half, transform)));
        for scene in on_each_backend(&scene) {
            for height in [0.5, 0.5 - 1.0 / 1024.0] {
                let place = |x, y, z| transform.point([x, y, z]);
                let across = Ray::new(place(3.0, 1.0, height), transform.vector([-2.0, 2.0, 0.0]));
                assert_eq!(scene.cast_sphere(across.up_to(1.0).leaving_surface(), 0.5), None);
                let sinking = Ray::between(place(3.0, 1.0, height), place(1.0, 3.0, 0.25));
                assert!(scene.cast_sphere(sinking.leaving_surface(), 0.5).is_some());
            }
        }
    }
}

#[test]
fn uneven_scale_keeps_t_and_turns_the_normal() {
    let corner = mesh(&[[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]]);
    let scene = scene_of([(&corner, Transform::from_scale([2.0, 1.0, 1.0]))]);
    let normal = [1.0 / 3.0, 2.0 / 3.0, 2.0 / 3.0];
    for scene in on_each_backend(&scene) {
        let ray = Ray::new([0.5, 0.25, 5.0], DOWN);
        let hit = scene.cast_ray(ray).unwrap();
        assert_eq!((hit.t, hit.point), (4.5, [0.5, 0.25, 0.5]));
        assert_near(hit.normal, normal);
        assert_eq!(scene.cast_ray(ray.up_to(4.0)), None);

        let path = Ray::new([20.0 / 9.0, 40.0 / 9.0, 40.0 / 9.0], normal.map(|x| -x));
        let hit = scene.cast_sphere(path, 1.0).unwrap();
        assert_near([hit.t], [5.0]);
        assert_near(hit.normal, normal);
    }
}

#[test]
fn mirror_keeps_the_outside_outside() {
    let cube = mesh(&cube());
    // The second mirror is uneven, so that a sweep takes the other path.
    for scale in [[-1.0, 1.0, 1.0], [-1.0, 2.0, 1.0]] {
        let scene = scene_of([(&cube, Transform::from_scale(scale))]);
        for scene in on_each_backend(&scene) {
            let (culled, ray) =
                (scene.query().cull_back_faces(), Ray::new([5.0, 0.25, 0.5], [-1.0, 0.0, 0.0]));
            let side = |hit: Hit| (hit.t, hit.normal, hit.face_normal, hit.front_face);
            let out = [1.0, 0.0, 0.0];
            assert_eq!(culled.cast_ray(ray).map(side), Some((4.0, out, out, true)));
            assert_eq!(culled.cast_sphere(ray, 0.25).map(side), Some((3.75, out, out, true)));
            assert!(scene.contains_point([0.5; 3]) && !scene.contains_point([1.5; 3]));
        }
    }
}

#[test]
fn mirrored_hit_names_corners_and_edges_as_the_mesh_does() {
    let triangle = mesh(&[T]);
    let scene = scene_of([(&triangle, Transform::from_scale([-2.0, 1.0, 1.0]))]);
    let nearest =
        |x, y| scene.closest_point([x, y, 1.0], 99.0).map(|hit| (hit.feature, hit.barycentrics));
    assert_eq!(nearest(-9.0, -1.0), Some((Feature::Vertex(1), [0.0, 1.0, 0.0])));
    assert_eq!(nearest(1.0, 5.0), Some((Feature::Vertex(2), [0.0, 0.0, 1.0])));
    assert_eq!(nearest(-2.0, -1.0), Some((Feature::Edge(0), [0.75, 0.25, 0.0])));
    assert_eq!(nearest(1.0, 1.0), Some((Feature::Edge(2), [0.75, 0.0, 0.25])));
}

#[test]
fn unusable_transform_is_an_error_and_harms_nothing() {
    let (triangle, down) = (mesh(&[T]), Ray::new([1.0, 1.0, 5.0], DOWN));
    let turn = |angle| Transform::from_axis_angle([1.0, 2.0, 3.0], angle);
    let flat = Transform::from_scale([1.0, 1.0, 0.0]);
    let cases = [
        (flat, TransformError::NotInvertible),
        (turn(1.0) * flat * turn(2.0), TransformError::NotInvertible),
        (at([f32::NAN, 0.0, 0.0]), TransformError::NotFinite),
        (Transform::from_quaternion([0.0; 4]), TransformError::NotFinite),
        (at([3e38, 0.0, 0.0]), TransformError::OutOfRange),
        (Transform::from_scale([1e12; 3]), TransformError::OutOfRange),
        (Transform::from_scale([1e-30; 3]), TransformError::OutOfRange),
    ];
    let mut scene = scene_of([(&triangle, Transform::IDENTITY)]);
    let first = scene.handle(0).unwrap();
    for (transform, expected) in cases {
        let mut edit = scene.edit();
        let errors =
            [edit.insert(&triangle, transform).err(), edit.set_transform(first, transform).err()];
        edit.commit().unwrap();
        for error in errors {
            let is_expected =
                matches!(error, Some(SceneError::Transform { cause, .. }) if cause == expected);
            assert!(is_expected, "{error:?} for {transform:?}");
        }
        assert_eq!((scene.len(), scene.cast_ray(down).map(|hit| hit.t)), (1, Some(5.0)));
    }
}

#[test]
fn query_sees_a_move_whether_the_edit_is_committed_or_dropped() {
    let (triangle, down) = (mesh(&[T]), Ray::new([1.0, 1.0, 5.0], DOWN));
    let mut scene = scene_of([(&triangle, Transform::IDENTITY)]);
    let handle = scene.handle(0).unwrap();
    let mut edit = scene.edit();
    edit.set_transform(handle, at([0.0, 0.0, 2.0])).unwrap();
    edit.commit().unwrap();
    assert_eq!(scene.cast_ray(down).map(|hit| hit.t), Some(3.0));

    scene.edit().set_transform(handle, at([0.0, 0.0, 4.0])).unwrap();
    assert_eq!(scene.cast_ray(down).map(|hit| hit.t), Some(1.0));
}

#[test]
fn handle_of_a_removed_instance_never_reaches_its_successor() {
    let (triangle, down) = (mesh(&[T]), Ray::new([1.0, 1.0, 5.0], DOWN));
    let mut scene = Scene::new();
    let mut edit = scene.edit();
    let first = edit.insert(&triangle, Transform::IDENTITY).unwrap();
    edit.remove(first).unwrap();
    let second = edit.insert(&triangle, at([0.0, 0.0, 2.0])).unwrap();
    assert_eq!(first.index(), second.index(), "the test needs the slot to be used again");

    assert_eq!(edit.set_transform(first, at([9.0; 3])), Err(SceneError::StaleHandle));
    assert_eq!(edit.set_mask(first, 0), Err(SceneError::StaleHandle));
    assert_eq!(edit.get_mut(first).err(), Some(SceneError::StaleHandle));
    assert_eq!(edit.remove(first).err(), Some(SceneError::StaleHandle));
    edit.commit().unwrap();
    assert!(scene.get(first).is_none() && scene.transform(first).is_none());
    let hit = scene.cast_ray(down).unwrap();
    assert_eq!((hit.t, scene.handle(hit.instance)), (3.0, Some(second)));
}

#[test]
fn any_number_of_instances_are_each_hit() {
    let triangle = mesh(&[T]);
    for count in (0..=70).chain([65_537]) {
        let scene = scene_of((0..count).map(|i| (&triangle, at([8.0 * i as f32, 0.0, 0.0]))));
        for scene in on_each_backend(&scene) {
            for i in (0..=70).chain([65_535, 65_536, 65_537]) {
                let hit = scene.cast_ray(Ray::new([8.0 * i as f32 + 1.0, 1.0, 5.0], DOWN));
                assert_eq!(hit.map(|hit| (hit.t, hit.instance)), (i < count).then_some((5.0, i)));
            }
        }
    }
}

#[test]
fn tie_goes_to_the_lowest_instance_whatever_its_primitive() {
    let far = [[9.0, 9.0, 9.0], [9.0, 10.0, 9.0], [10.0, 9.0, 9.0]];
    let (second, first) = (mesh(&[far, T]), mesh(&[T]));
    let copies = [&second].into_iter().chain([&first; 500]);
    let scene: Scene<&Mesh> = scene_of(copies.map(|mesh| (mesh, Transform::IDENTITY)));
    for scene in on_each_backend(&scene) {
        let down = Ray::new([1.0, 1.0, 5.0], DOWN);
        let nearest = scene.closest_point([1.0; 3], 5.0);
        for hit in [scene.cast_ray(down), scene.cast_sphere(down, 0.5), nearest] {
            assert_eq!(hit.map(|hit| (hit.instance, hit.primitive)), Some((0, 1)));
        }
    }
}

#[test]
fn distances_and_depths_are_in_world_units() {
    let triangle = mesh(&[T]);
    for scale in [[4.0; 3], [0.25; 3], [4.0, 2.0, 0.125]] {
        let scene = scene_of([(&triangle, Transform::from_scale(scale))]);
        let above = |height| [0.25, 0.25, height];
        assert_eq!(scene.closest_point(above(3.0), 3.0).map(|hit| hit.t), Some(3.0));
        assert_eq!(scene.closest_point(above(3.0), 3f32.next_down()), None);
        let sunk = scene.cast_sphere(Ray::new(above(0.5), DOWN), 2.0).unwrap();
        assert_eq!((sunk.t, sunk.depth, sunk.point), (0.0, 1.5, above(0.0)));
    }
}

#[test]
fn an_instances_own_filter_sees_hits_in_its_own_frame_under_any_scale() {
    let square = mesh(&hitscan_tests::shapes::Q);
    let is_local =
        |hit: &hitscan::Hit| hit.point[2] == 0.0 && hit.point[0] < 2.0 && hit.instance == 0;
    for scale in [[3.0; 3], [3.0, 2.0, 1.0], [3.0, 2.0, -1.0]] {
        let placed = |z| Transform::from_scale(scale).translated([100.0, 0.0, z]);
        let scene = scene_of([-9.0, 7.0].map(|z| (square.query().filter(is_local), placed(z))));
        let t_at = |x| {
            let path = Ray::new([x, 1.0, 10.0], [0.0, 0.0, -1.0]);
            [scene.cast_ray(path), scene.cast_sphere(path, 0.25)].map(|hit| hit.map(|hit| hit.t))
        };
        assert_eq!([t_at(104.0), t_at(110.0)], [[Some(3.0), Some(2.75)], [None; 2]]);
    }
}
