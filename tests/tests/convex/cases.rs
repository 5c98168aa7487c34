//! Small inputs of the kinds that break collision libraries. The answers follow from geometry.

use crate::shape::Shape;
use crate::subject::Subject;
use crate::world::World;
use crate::{UP, assert_near, quad};
use glam::Quat;
use hitscan::{Collider, ConvexHull, Feature, Mesh, OrientedHull, Ray};
use hitscan_tests::polytope::Polytope;
use hitscan_tests::shapes::{DOWN, Q, T, grid, moved};
use hitscan_tests::{Rng, V, narrow};
use std::f32::consts::{FRAC_PI_4, SQRT_2};

/// A box, the same as a hull, and a hull that is rounded off to the same size.
fn cubes(half: f32) -> [Shape; 3] {
    let [cuboid, hull] = Shape::boxes([half; 3]);
    [cuboid, hull, Shape::box_hull([half * 0.75; 3], half * 0.25)]
}

#[test]
fn start_in_contact_gives_depth_and_a_way_out() {
    let mesh = Subject::mesh(&[T]);
    for shape in &cubes(0.5) {
        let from = |direction| Ray::new([1.0, 1.0, 0.25], direction);
        for direction in [UP, DOWN, [1.0, 0.0, 0.0], [-1.0, 2.0, 0.0]] {
            let hit = mesh.cast(shape, from(direction)).unwrap();
            assert_eq!((hit.t, hit.depth, hit.normal, hit.point[2]), (0.0, 0.25, UP, 0.0));
            let skipping = mesh.cast(shape, from(direction).leaving_surface());
            assert_eq!(skipping, (direction == DOWN).then_some(hit), "{shape:?} {direction:?}");
        }
        let on_face = |direction| Ray::new([1.0, 1.0, 0.0], direction);
        let hit = mesh.cast(shape, on_face(DOWN)).unwrap();
        assert_eq!((hit.t, hit.depth, hit.normal), (0.0, 0.5, UP), "{shape:?}");
        assert_eq!(mesh.cast(shape, on_face(DOWN).leaving_surface()), Some(hit), "{shape:?}");
        assert_eq!(mesh.cast(shape, on_face(UP).leaving_surface()), None, "{shape:?}");
    }
}

#[test]
fn sliding_does_not_catch_on_an_inner_edge() {
    let mut scene = hitscan::Scene::new();
    for half in Q {
        scene.edit().insert(Mesh::from_soup(&[half]).unwrap(), Default::default()).unwrap();
    }
    for floor in [Subject::mesh(&Q), Subject::of(scene)] {
        for shape in &cubes(0.5) {
            for z in [0.5, 0.5 - 1.0 / 1024.0] {
                let path = Ray::between([3.0, 1.0, z], [1.0, 3.0, z]);
                assert!(floor.cast(shape, path).is_some());
                assert_eq!(floor.cast(shape, path.leaving_surface()), None, "{shape:?} at {z}");
            }
        }
    }
}

#[test]
fn a_level_move_in_any_direction_is_free_and_its_normals_point_up() {
    let (floor, mut rng) = (Subject::mesh(&grid(16)), Rng::new(46));
    for round in 0..48 {
        let [x, y, _] =
            if round < 24 { crate::shape::lattice_point(&mut rng, 2) } else { rng.point(1.0) };
        let turn = Quat::from_rotation_z([0.0, FRAC_PI_4, rng.range(0.0, 3.0)][rng.below(3)]);
        let z = [1.0, 1.0 - 1.0 / 1024.0][round % 2];
        let shape = cubes(1.0)[round % 3].turned(turn);
        let path = Ray::new([8.0, 8.0, z], [x, y, 0.0]).up_to(5.0).leaving_surface();
        assert_eq!(floor.cast(&shape, path), None, "{shape:?} {path:?}");
        for t in [0.0, 0.5, 1.0, 2.25] {
            let shape = shape.at(path.at(t));
            let normals: Vec<_> =
                floor.manifolds(&shape, 1e-4).iter().map(|it| it.normal).collect();
            assert_eq!(normals, [UP], "{shape:?}");
        }
    }
}

#[test]
fn a_graze_does_not_hide_a_wall() {
    let floor = quad([[-9.0, -9.0, 0.0], [0.0, -9.0, 0.0], [0.0, 9.0, 0.0], [-9.0, 9.0, 0.0]]);
    let wall = quad([[3.0, -9.0, -9.0], [3.0, 9.0, -9.0], [3.0, 9.0, 9.0], [3.0, -9.0, 9.0]]);
    let room = Subject::mesh([floor, wall].as_flattened());
    for shape in &cubes(0.5) {
        for z in [0.5, 0.25] {
            let hit = room.cast(shape, Ray::new([-2.0, 0.0, z], [1.0, 0.0, 0.0]).leaving_surface());
            assert_eq!(
                hit.map(|hit| (hit.t, hit.normal)),
                Some((4.5, [-1.0, 0.0, 0.0])),
                "{shape:?}"
            );
        }
    }
}

#[test]
fn long_cast_of_a_small_shape_is_exact() {
    let mesh = Subject::mesh(&[T]);
    let cast = |shape: &Shape, y: f32| mesh.cast(shape, Ray::new([2.0, y / 256.0, 16384.0], DOWN));
    for shape in &Shape::boxes([5.0 / 256.0; 3]) {
        let hit = cast(shape, -3.0).unwrap();
        assert_eq!((hit.t, hit.normal), (16384.0 - 5.0 / 256.0, UP));
        assert_eq!(cast(shape, -6.0), None);
    }
    let ball = Shape::hull(&[[0.0; 3]], 5.0 / 256.0);
    let hit = cast(&ball, -3.0).unwrap();
    assert_eq!((hit.t, hit.point), (16384.0 - 4.0 / 256.0, [2.0, 0.0, 0.0]));
    assert_near(hit.normal, [0.0, -0.6, 0.8], 1e-4);
    assert_eq!(cast(&ball, -6.0), None);
}

#[test]
fn huge_triangle_is_hit_at_a_shallow_angle() {
    let mesh =
        Subject::mesh(&[[[-8192.0, -8192.0, 0.0], [8192.0, -8192.0, 0.0], [0.0, 8192.0, 0.0]]]);
    for shape in &cubes(0.5) {
        assert_eq!(mesh.cast(shape, Ray::new([1.0, 2.0, 3.0], DOWN)).unwrap().t, 2.5);
        let shallow = Ray::new([0.0, 0.0, 0.5 + 1.0 / 1024.0], [1.0, 0.0, -1.0 / 1024.0]);
        for path in [shallow, shallow.leaving_surface()] {
            let hit = mesh.cast(shape, path).unwrap();
            assert_eq!((hit.t, hit.normal, hit.feature), (1.0, UP, Feature::Face), "{shape:?}");
        }
    }
}

/// A double pyramid with its tips 5 from its middle.
fn diamond() -> Shape {
    let tips: Vec<_> =
        V::AXES.iter().flat_map(|&axis| [axis * 5.0, axis * -5.0]).map(narrow).collect();
    Shape::hull(&tips, 0.0)
}

#[test]
fn the_right_edge_or_vertex_is_struck() {
    let sliver = Subject::mesh(&[[[0.0; 3], [10.0, 0.0, 0.0], [-10.0, -1.0, 0.0]]]);
    for (shape, t) in [(diamond(), 19.0), (Shape::hull(&[[0.0; 3]], 5.0), 17.0)] {
        let hit = sliver.cast(&shape, Ray::new([3.0, 4.0, 20.0], DOWN)).unwrap();
        assert_eq!((hit.t, hit.feature), (t, Feature::Edge(0)));
        assert_near(hit.point, [3.0, 0.0, 0.0], 1e-6);
    }
    let mesh = Subject::mesh(&[T]);
    for (shape, t) in [(diamond().scaled(2.0), 17.0), (Shape::hull(&[[0.0; 3]], 13.0), 8.0)] {
        let hit = mesh.cast(&shape, Ray::new([-3.0, -4.0, 20.0], DOWN)).unwrap();
        assert_eq!((hit.t, hit.point, hit.feature), (t, [0.0; 3], Feature::Vertex(0)));
    }
}

#[test]
fn path_parallel_to_a_face_and_an_edge_meets_the_corner() {
    let (mesh, path) = (Subject::mesh(&[T]), Ray::new([-10.0, -3.0, 0.0], [1.0, 0.0, 0.0]));
    // Its side runs from (5, 0) to (0, 5).
    let turned =
        Shape::cuboid([2.5 * SQRT_2, 2.5 * SQRT_2, 1.0]).turned(Quat::from_rotation_z(FRAC_PI_4));
    let rounded = Shape::hull(&[[0.0, 0.0, -1.0], [0.0, 0.0, 1.0]], 5.0);
    for path in [path, path.leaving_surface()] {
        for (shape, t, normal) in [
            (&turned, 8.0, [-SQRT_2 / 2.0, -SQRT_2 / 2.0, 0.0]),
            (&rounded, 6.0, [-0.8, -0.6, 0.0]),
        ] {
            let hit = mesh.cast(shape, path).unwrap();
            assert!((hit.t - t).abs() < 1e-5 && hit.point == [0.0; 3], "{shape:?} {hit:?}");
            assert_near(hit.normal, normal, 1e-6);
        }
    }
}

#[test]
fn a_path_with_no_motion_is_an_overlap_test() {
    let mesh = Subject::mesh(&[T]);
    for shape in &cubes(1.0) {
        let depth = |z| mesh.cast(shape, Ray::new([1.0, 1.0, z], [0.0; 3])).map(|hit| hit.depth);
        assert_eq!([0.5, 1.0, 2.0].map(depth), [Some(0.5), Some(0.0), None], "{shape:?}");
    }
}

#[test]
fn a_triangle_with_no_area_still_has_edges() {
    let mesh = Subject::mesh(&[[[0.0; 3], [2.0, 0.0, 0.0], [4.0, 0.0, 0.0]]]);
    for shape in &Shape::boxes([1.0; 3]) {
        let hit = mesh.cast(shape, Ray::new([1.0, 0.0, 5.0], DOWN)).unwrap();
        assert_eq!((hit.t, hit.normal), (4.0, UP));
        let hit = mesh.closest(&shape.at([1.0, 4.0, 5.0]), 9.0).unwrap();
        assert_eq!(hit.t, 5.0);
        assert_near(hit.normal, [0.0, 0.6, 0.8], 1e-6);
    }
}

#[test]
fn contact_has_the_point_depth_and_normal_of_the_geometry() {
    let mesh = Subject::mesh(&[T]);
    // A face that is 5 from the middle along (0, 0.6, −0.8), and reaches 1 past the triangle's edge.
    let boxes = Shape::boxes([1.0, 9.0, 6.0]).map(|it| it.turned([1.0, 0.0, 0.0, 3.0]));
    for shape in boxes.iter().chain([&Shape::hull(&[[0.0; 3]], 6.0)]) {
        let shape = &shape.at([2.0, -3.0, 4.0]);
        let (hit, overlap) = (mesh.closest(shape, 0.0).unwrap(), mesh.overlap(shape)[0]);
        assert!((hit.depth - overlap.depth).abs() < 1e-6, "{shape:?} {overlap:?}");
        assert_near(overlap.normal, hit.normal, 1e-6);
        assert!((hit.depth - 1.0).abs() < 1e-5, "{shape:?} {hit:?}");
        assert_near(hit.normal, [0.0, -0.6, 0.8], 1e-6);
        assert_near(hit.point, [hit.point[0].clamp(1.0, 3.0), 0.0, 0.0], 1e-5);
    }
}

#[test]
fn face_lands_on_face_with_every_tie() {
    for shape in &cubes(1.0) {
        let hit = Subject::mesh(&Q).cast(shape, Ray::new([2.0, 2.0, 5.0], DOWN)).unwrap();
        assert_eq!((hit.t, hit.normal, hit.primitive), (4.0, UP, 0), "{shape:?}");
        let [x, y, z] = hit.point;
        assert!(1.0 <= y && y <= x && x <= 3.0 && z == 0.0, "{shape:?} {hit:?}");
    }
}

#[test]
fn edge_lands_on_edge() {
    let blade = Subject::mesh(&[[[0.0, -4.0, 0.0], [0.0, 4.0, 0.0], [0.0, 0.0, -4.0]]]);
    for shape in Shape::boxes([1.0; 3]) {
        let shape = shape.turned(Quat::from_rotation_x(FRAC_PI_4));
        let hit = blade.cast(&shape, Ray::new([0.0, 0.0, 5.0], DOWN)).unwrap();
        assert!(
            (hit.t - (5.0 - SQRT_2)).abs() < 1e-6 && hit.feature == Feature::Edge(0),
            "{hit:?}"
        );
        assert_near(hit.point, [0.0; 3], 1e-6);
        assert_near(hit.normal, UP, 1e-6);
    }
}

#[test]
fn flat_and_tiny_shapes_land() {
    let (mesh, path) = (Subject::mesh(&[T]), Ray::new([1.0, 1.0, 5.0], DOWN));
    for shape in [[1.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0; 3]].map(Shape::boxes).as_flattened() {
        for path in [path, path.leaving_surface()] {
            let hit = mesh.cast(shape, path);
            assert_eq!(hit.map(|hit| (hit.t, hit.normal)), Some((5.0, UP)), "{shape:?} {path:?}");
        }
    }
}

#[test]
fn degenerate_hulls_are_usable_shapes() {
    let far = 2f32.powi(20);
    let corners = Polytope::cuboid(V::ONE).corners;
    let repeated = corners.iter().cycle().take(8000).map(|&it| narrow(it + f64::from(far)));
    let lattice = (0..216).map(|i| [i % 6, i / 6 % 6, i / 36].map(|x| x as f32 / 4.0));
    // The points, where their origin goes, and the height of the lowest above that.
    let hulls: [(Vec<[f32; 3]>, f32, f32); 6] = [
        (vec![[0.0, 0.0, 1.0]], 0.0, 1.0),
        (vec![[0.0, 0.0, 1.0], [0.5, 0.0, -1.0]], 0.0, -1.0),
        ((0..9).map(|i| [i as f32 / 8.0; 3]).collect(), 0.0, 0.0),
        (Q.as_flattened().to_vec(), 0.0, 0.0),
        (lattice.collect(), 0.0, 0.0),
        (repeated.collect(), -far, -1.0),
    ];
    let mesh = Mesh::from_soup(&[T]).unwrap();
    for (points, offset, lowest) in hulls {
        let hull = ConvexHull::build(&points).unwrap();
        let at = |z: f32| [1.0 + offset, 1.0 + offset, z + offset];
        let hit = mesh.cast_hull(Ray::new(at(5.0), DOWN), &hull, Quat::IDENTITY).unwrap();
        assert_eq!((hit.t, hit.normal), (5.0 + lowest, UP), "{:?}", points[0]);
        let hit = mesh.closest_to(OrientedHull::new(&hull, at(5.0)), 9.0).unwrap();
        assert_eq!((hit.t, hit.normal), (5.0 + lowest, UP), "{:?}", points[0]);
        let (resting, mut manifolds) =
            (OrientedHull::new(&hull, at(-lowest)), [Default::default(); 2]);
        assert!(mesh.overlaps(resting), "{:?}", points[0]);
        assert_eq!(mesh.manifolds(resting, 0.0, &mut manifolds).count, 1, "{:?}", points[0]);
        assert_eq!(manifolds[0].normal, UP, "{:?}", points[0]);
    }
}

#[test]
fn large_meets_small_within_the_stated_accuracy() {
    let huge = moved(T.map(|corner| corner.map(|x| x * 2048.0)), [-2000.0, -2000.0, 0.0]);
    let (mut rng, mut outcomes) = (Rng::new(50), [0; 3]);
    for (world, half) in [(World::mesh(&[huge]), 1.0), (World::mesh(&[T]), 4096.0)] {
        for round in 0..90 {
            let shape = cubes(half)[round % 3].turned(crate::shape::rotation(&mut rng));
            let path = Ray::new([1.0, 1.0, 2.0 * half], DOWN).up_to(3.0 * half);
            world.check_queries(&shape.at(path.origin()), path, &mut outcomes);
        }
    }
    assert_eq!(outcomes, [0, 180, 0]);
}
