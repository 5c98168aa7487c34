//! Small inputs of the kinds that break collision libraries. The answers follow from geometry.

use crate::{assert_near, everywhere, quad};
use hitscan::slide::Character;
use hitscan::{Capsule, Collider, Feature, Ray, Sphere};
use hitscan_tests::shapes::{DOWN, Q, T, cube};
use hitscan_tests::{oracle, wide};

const UP: [f32; 3] = [0.0, 0.0, 1.0];

#[test]
fn start_in_contact_gives_depth_and_a_way_out() {
    everywhere!(&[T], |mesh| {
        let from = |direction| Ray::new([1.0, 1.0, 0.25], direction);
        for direction in [UP, DOWN, [1.0, 0.0, 0.0], [-1.0, 2.0, 0.0]] {
            let hit = mesh.cast_sphere(from(direction), 0.5).unwrap();
            assert_eq!((hit.t, hit.depth, hit.normal, hit.point), (0.0, 0.25, UP, [1.0, 1.0, 0.0]));
            let skipping = mesh.cast_sphere(from(direction).leaving_surface(), 0.5);
            assert_eq!(skipping, (direction == DOWN).then_some(hit));
        }
        let on_face = |direction| Ray::new([1.0, 1.0, 0.0], direction);
        let hit = mesh.cast_sphere(on_face(DOWN), 0.5).unwrap();
        assert_eq!((hit.t, hit.depth, hit.normal), (0.0, 0.5, UP));
        assert_eq!(mesh.cast_sphere(on_face(DOWN).leaving_surface(), 0.5), Some(hit));
        assert_eq!(mesh.cast_sphere(on_face(UP).leaving_surface(), 0.5), None);
    });
}

#[test]
fn sliding_does_not_catch_on_an_inner_edge() {
    everywhere!(&Q, |mesh| {
        for z in [0.5, 0.5 - 1.0 / 1024.0, 0.0] {
            let path = Ray::between([3.0, 1.0, z], [1.0, 3.0, z]);
            assert!(mesh.cast_sphere(path, 0.5).is_some());
            assert_eq!(mesh.cast_sphere(path.leaving_surface(), 0.5), None);
            assert_eq!(mesh.cast_capsule(path.leaving_surface(), [0.3, 0.1, 0.0], 0.5), None);
        }
    });
}

#[test]
fn a_graze_does_not_hide_a_wall() {
    let floor = quad([[-9.0, -9.0, 0.0], [0.0, -9.0, 0.0], [0.0, 9.0, 0.0], [-9.0, 9.0, 0.0]]);
    let wall = quad([[3.0, -9.0, -9.0], [3.0, 9.0, -9.0], [3.0, 9.0, 9.0], [3.0, -9.0, 9.0]]);
    everywhere!([floor, wall].as_flattened(), |mesh| {
        for z in [0.5, 0.25, 0.0] {
            let hit =
                mesh.cast_sphere(Ray::new([-2.0, 0.0, z], [1.0, 0.0, 0.0]).leaving_surface(), 0.5);
            assert_eq!(hit.map(|hit| (hit.t, hit.normal)), Some((4.5, [-1.0, 0.0, 0.0])));
        }
    });
}

#[test]
fn long_cast_of_a_small_sphere_is_exact() {
    everywhere!(&[T], |mesh| {
        let cast =
            |y: f32| mesh.cast_sphere(Ray::new([2.0, y / 256.0, 16384.0], DOWN), 5.0 / 256.0);
        let hit = cast(-3.0).unwrap();
        assert_eq!(
            (hit.t, hit.point, hit.normal),
            (16384.0 - 4.0 / 256.0, [2.0, 0.0, 0.0], [0.0, -0.6, 0.8])
        );
        assert_eq!((hit.feature, hit.face_normal), (Feature::Edge(0), UP));
        assert_eq!(cast(-6.0), None);
    });
}

#[test]
fn huge_triangle_is_hit_at_a_shallow_angle() {
    everywhere!(&[[[-8192.0, -8192.0, 0.0], [8192.0, -8192.0, 0.0], [0.0, 8192.0, 0.0]]], |mesh| {
        assert_eq!(mesh.cast_sphere(Ray::new([1.0, 2.0, 3.0], DOWN), 0.5).unwrap().t, 2.5);
        let shallow = Ray::new([0.0, 0.0, 0.5 + 1.0 / 1024.0], [1.0, 0.0, -1.0 / 1024.0]);
        for path in [shallow, shallow.leaving_surface()] {
            let hit = mesh.cast_sphere(path, 0.5).unwrap();
            assert_eq!((hit.t, hit.normal, hit.feature), (1.0, UP, Feature::Face));
        }
    });
}

#[test]
fn the_right_edge_or_vertex_is_struck() {
    everywhere!(&[[[0.0; 3], [10.0, 0.0, 0.0], [-10.0, -1.0, 0.0]]], |mesh| {
        let hit = mesh.cast_sphere(Ray::new([3.0, 4.0, 20.0], DOWN), 5.0).unwrap();
        assert_eq!((hit.t, hit.point, hit.feature), (17.0, [3.0, 0.0, 0.0], Feature::Edge(0)));
    });
    everywhere!(&[T], |mesh| {
        let hit = mesh.cast_sphere(Ray::new([-3.0, -4.0, 20.0], DOWN), 13.0).unwrap();
        assert_eq!((hit.t, hit.point, hit.feature), (8.0, [0.0; 3], Feature::Vertex(0)));
    });
}

#[test]
fn path_parallel_to_a_face_and_an_edge_meets_the_corner() {
    everywhere!(&[T], |mesh| {
        let path = Ray::new([-10.0, -3.0, 0.0], [1.0, 0.0, 0.0]);
        for path in [path, path.leaving_surface()] {
            let hit = mesh.cast_sphere(path, 5.0).unwrap();
            assert_eq!((hit.t, hit.point, hit.normal), (6.0, [0.0; 3], [-0.8, -0.6, 0.0]));
            let hit = mesh.cast_capsule(path, [2.0, 0.0, 0.0], 5.0).unwrap();
            assert_eq!((hit.t, hit.point, hit.normal), (4.0, [0.0; 3], [-0.8, -0.6, 0.0]));
        }
    });
}

#[test]
fn path_almost_along_a_long_needle_touches_it() {
    let needle = [
        [3e5, -1e5, 2e5],
        [0.45716602, -0.020245105, -0.79190266],
        [0.46680278, -0.0073734224, -0.7810491],
    ];
    let path = Ray::new([337505.16, -112494.27, 225005.23], [-300020.44, 99977.19, -200020.83]);
    let start = wide(path.origin()) + wide(path.direction()) / 4.0;
    assert!(oracle::distance(start, &needle) < 0.125);
    everywhere!(&[needle], |mesh| {
        for radius in (16..128).map(|i| i as f32 / 128.0) {
            assert_eq!(
                mesh.cast_sphere(path.starting_at(0.25), radius).map(|hit| hit.t),
                Some(0.25)
            );
        }
    });
}

#[test]
fn a_limit_just_at_a_grazing_touch_keeps_it() {
    let sliver = [
        [-594.53174, 0.20059463, 0.3],
        [-516.4463, 0.20051655, 1.8496389],
        [0.1, 0.2006302, 2.1905954],
    ];
    let path = Ray::new([0.1, 0.2, 0.3], [-258.27316, 0.0005733669, 1.7201171]);
    everywhere!(&[sliver], |mesh| {
        let hit = mesh.cast_sphere(path, 0.0).unwrap();
        assert_eq!(mesh.cast_sphere(path.up_to(hit.t), 0.0), Some(hit));
    });
}

#[test]
fn a_capsule_of_no_radius_gets_the_normal_between_its_axis_and_the_edge() {
    everywhere!(&[T], |mesh| {
        for (half_axis, normal) in [
            (UP, [0.0, -1.0, 0.0]),
            ([0.0, 0.75, 1.0], [0.0, -0.8, 0.6]),
            ([0.5, -0.75, 1.0], [0.0, -0.8, -0.6]),
        ] {
            for (radius, rise) in [(0.0, 0.0), (0.0, 0.125), (1e-12, -0.125)] {
                let path = Ray::new([2.0, -3.0, -3.0 * rise], [0.0, 1.0, rise]);
                let hit = mesh.cast_capsule(path, half_axis, radius).unwrap();
                assert_eq!((hit.t, hit.feature, hit.face_normal), (3.0, Feature::Edge(0), UP));
                assert_near(hit.normal, normal, 1e-6);
            }
        }
    });
}

#[test]
fn a_capsule_of_no_radius_that_lands_on_an_inner_edge_gets_the_floors_normal() {
    everywhere!(&Q, |mesh| {
        for [x, y] in [[0.3, -0.7], [-0.9, 0.1], [0.25, 0.5]] {
            let path = Ray::between([2.0 + x, 2.0 + y, 2.0], [2.0, 2.0, 1.0]).up_to(2.0);
            assert_eq!(mesh.cast_capsule(path, UP, 0.0).unwrap().normal, UP);
        }
    });
}

#[test]
fn a_capsule_that_grazes_an_edge_is_met_by_its_leading_end() {
    everywhere!(&[T], |mesh| {
        // It skims the triangle's plane, or with no radius lies in it.
        for (radius, normal) in [(0.5, UP), (0.0, [0.0, -1.0, 0.0])] {
            for half_axis in [[0.5, 1.0, 0.0], [-0.5, -1.0, 0.0], [0.0, 1.0, 0.0], [0.0, -1.0, 0.0]]
            {
                for t_max in [4.0, 9.0] {
                    let path = Ray::new([2.0, -5.0, radius], [0.0, 1.0, 0.0]).up_to(t_max);
                    let hit = mesh.cast_capsule(path, half_axis, radius).unwrap();
                    assert_eq!(hit.t, 4.0);
                    assert_near(hit.point, [2.0 + half_axis[0].abs(), 0.0, 0.0], 1e-6);
                    assert_near(hit.normal, normal, 1e-6);
                }
            }
        }
    });
}

#[test]
fn no_motion_is_an_overlap_test() {
    everywhere!(&[T], |mesh| {
        let at = |z| {
            mesh.cast_sphere(Ray::new([1.0, 1.0, z], [0.0; 3]), 1.0).map(|hit| (hit.t, hit.depth))
        };
        assert_eq!(
            [at(0.5), at(1.0), at(2.0), at(-2.0)],
            [Some((0.0, 0.5)), Some((0.0, 0.0)), None, None]
        );
    });
}

#[test]
fn zero_area_triangle_has_edges() {
    everywhere!(&[[[0.0; 3], [2.0, 0.0, 0.0], [4.0, 0.0, 0.0]]], |mesh| {
        let nearest = mesh.closest_point([1.0, 3.0, 4.0], f32::INFINITY).unwrap();
        assert_eq!((nearest.t, nearest.point), (5.0, [1.0, 0.0, 0.0]));
        assert_eq!(mesh.cast_sphere(Ray::new([1.0, 0.0, 5.0], DOWN), 1.0).unwrap().t, 4.0);
        let on_it = mesh.deepest_overlap(Sphere::new([1.0, 0.0, 0.0], 1.0)).unwrap();
        assert_eq!(
            (on_it.depth, on_it.normal[0], on_it.normal[1].hypot(on_it.normal[2])),
            (1.0, 0.0, 1.0)
        );
    });
}

#[test]
fn overlap_gives_point_normal_and_depth() {
    everywhere!(&[T], |mesh| {
        let sphere = mesh.deepest_overlap(Sphere::new([2.0, -3.0, 4.0], 6.0)).unwrap();
        assert_eq!(
            (sphere.point, sphere.depth, sphere.normal),
            ([2.0, 0.0, 0.0], 1.0, [0.0, -0.6, 0.8])
        );
        let across = Capsule::new([2.0, -7.0, 1.0], [2.0, 1.0, 7.0], 6.0);
        assert_eq!(mesh.deepest_overlap(across), Some(sphere));
        let through =
            mesh.deepest_overlap(Capsule::new([1.0, 1.0, -0.25], [1.0, 1.0, 3.0], 0.5)).unwrap();
        assert_eq!((through.point, through.depth, through.normal), ([1.0, 1.0, 0.0], 0.75, UP));
    });
}

#[test]
fn character_comes_to_rest_in_a_crease() {
    let floor = quad([[0.0, -50.0, 0.0], [40.0, -50.0, 0.0], [40.0, 50.0, 0.0], [0.0, 50.0, 0.0]]);
    let ceiling =
        quad([[0.0, -50.0, 0.0], [30.0, -50.0, 40.0], [30.0, 50.0, 40.0], [0.0, 50.0, 0.0]]);
    everywhere!([floor, ceiling].as_flattened(), |mesh| {
        for skin in [1e-4, 0.01, 0.05] {
            let ball = Character::sphere(1.0).skin(skin);
            let end = mesh
                .move_and_slide(&ball, [10.0, 0.0, 1.0], [-20.0, 5.0, 0.0], &mut [])
                .unwrap()
                .position;
            // It is one skin clear of each side.
            assert_near(end, [2.0 + 2.0 * skin, 5.0, 1.0 + skin], 1e-4);
            for push in [1e-4, 0.01, 1.0, 20.0, 1000.0] {
                assert_eq!(
                    mesh.move_and_slide(&ball, end, [-push, 0.0, 0.0], &mut []).unwrap().position,
                    end
                );
            }
        }
    });
}

#[test]
fn inside_test_is_not_fooled_by_edges_or_sharp_corners() {
    everywhere!(&cube(), |mesh| {
        assert!(mesh.contains_point([0.0; 3]) && mesh.contains_point([1.0; 3]));
        assert!(!mesh.contains_point([-3.0, 1.0, 1.0]));
        assert_eq!(mesh.signed_distance([0.0; 3], f32::INFINITY), Some(-1.0));
        assert_eq!(mesh.cull_back_faces().signed_distance([0.0; 3], 1.0), Some(-1.0));
        assert_eq!(mesh.signed_distance([-3.0, 1.0, 1.0], 2.0), Some(2.0));
        assert_eq!(mesh.signed_distance([-3.0, 1.0, 1.0], 1.9), None);
        assert_eq!(mesh.signed_distance([1.0, 0.5, 0.0], 0.0).map(f32::to_bits), Some(0));
    });
    let outline = [[0.0, 0.0], [-10.0, 1.0], [-10.0, -1.0]];
    let [low, high] = [-1.0, 1.0].map(|z| outline.map(|[x, y]| [x, y, z]));
    let mut prism = vec![high, [low[0], low[2], low[1]]];
    prism.extend(
        [(0, 1), (1, 2), (2, 0)]
            .into_iter()
            .flat_map(|(i, j)| quad([low[i], low[j], high[j], high[i]])),
    );
    everywhere!(&prism, |mesh| {
        assert_eq!(mesh.signed_distance([1.0, -1.0, 0.0], f32::INFINITY), Some(2f32.sqrt()));
        assert!(mesh.contains_point([-0.5, 0.0, 0.0]));
    });
}
