//! Small inputs of the kinds that break collision libraries. The answers come from geometry.

use crate::{OneByOne, Subject};
use hitscan::mesh::BuildError;
use hitscan::{Collider, Counters, Feature, Isa, Mesh, Ray};
use hitscan_tests::shapes::{self, DOWN, Q, T, cube, moved};
use hitscan_tests::{Rng, Triangle, narrow, wide};

fn stack_of_64() -> Vec<Triangle> {
    (0..64).map(|i| moved(T, [0.0, 0.0, -i as f32])).collect()
}

fn assert_all_hit_as_one_by_one(triangles: &[Triangle], rays: &[Ray]) {
    let alone = OneByOne::new(triangles);
    for (&ray, hit) in rays.iter().zip(Subject::new(triangles).cast_all(rays)) {
        assert!(hit.is_some(), "{ray:?} leaked");
        assert_eq!(hit, alone.hits(ray).first().copied(), "{ray:?}");
    }
}

#[test]
fn ray_through_shared_edge_or_vertex_hits() {
    let square = [
        [[3.0, 0.0, 0.0], [3.0, 3.0, 0.0], [0.0, 0.0, 0.0]],
        [[0.0, 3.0, 0.0], [0.0, 0.0, 0.0], [3.0, 3.0, 0.0]],
    ];
    assert_eq!(Subject::new(&square).t([0.0, 0.0, 3.0], [0.2, 0.2, -3.0]), Some(1.0));
    let corner = Subject::new(&cube()).cast([0.0; 3], [1.0; 3]).unwrap();
    assert_eq!((corner.t, corner.point), (1.0, [1.0; 3]));
    assert!(matches!(corner.feature, Feature::Vertex(_)));
}

#[test]
fn long_box_does_not_leak_beside_its_long_edges() {
    let mut rng = Rng::new(1);
    let ray = |i| {
        let origin = rng.point(0.01);
        let [x, y] = [(); 2].map(|()| [-1.0, 1.0][rng.below(2)] + rng.range(-1e-5, 1e-5));
        let near_edge = narrow(wide([x, y, rng.range(-2.0, 2.0)]) - wide(origin));
        Ray::new(origin, if i % 4 == 0 { rng.direction() } else { near_edge })
    };
    let rays: Vec<_> = (0..8000).map(ray).collect();
    assert_all_hit_as_one_by_one(&shapes::cuboid([1.0, 1.0, 100.0]), &rays);
}

#[test]
fn t_junction_plugged_by_a_zero_area_triangle_does_not_leak() {
    let (a, m, b) = ([0.0, 0.0, 0.0], [1.0, 0.5, 0.25], [4.0, 2.0, 1.0]);
    let (left, right) = ([0.0, 4.0, 0.0], [4.0, -2.0, 1.0]);
    let triangles = [[a, b, left], [a, right, m], [m, right, b], [a, m, b]];
    let mut rng = Rng::new(2);
    let ray = |_| {
        let origin = narrow(wide(rng.point(2.0)) + wide([0.0, 0.0, 7.0]));
        Ray::new(origin, narrow(wide(b) * f64::from(rng.range(0.01, 0.99)) - wide(origin)))
    };
    let rays: Vec<_> = (0..5000).map(ray).collect();
    assert_all_hit_as_one_by_one(&triangles, &rays);

    let hits = Subject::new(&triangles).cast_all(&rays);
    let on_plug: Vec<_> =
        rays.iter().zip(&hits).filter(|(_, hit)| hit.unwrap().primitive == 3).collect();
    assert!(!on_plug.is_empty(), "no ray needed the plug");
    for (ray, hit) in on_plug {
        hitscan_tests::oracle::check_hit(ray, &triangles, &hit.unwrap());
    }
}

#[test]
fn ray_in_the_face_of_a_box_hits() {
    let subject = Subject::new(&[Q, Q.map(|half| moved(half, [4.0, 0.0, 0.0]))].concat());
    for x in [0.0, 4.0, 8.0] {
        assert_eq!(subject.t([x, 1.0, 5.0], DOWN), Some(5.0));
    }
}

#[test]
fn sign_of_zero_in_a_direction_does_not_matter() {
    let subject = Subject::new(&stack_of_64());
    for (x, y) in [(0.0, 0.0), (-0.0, 0.0), (0.0, -0.0), (-0.0, -0.0)] {
        assert_eq!(subject.t([1.0, 1.0, 5.0], [x, y, -1.0]), Some(5.0));
    }
}

#[test]
fn axis_aligned_ray_visits_as_few_nodes_as_a_tilted_one() {
    let Subject { mesh, .. } = Subject::new(&shapes::grid(256));
    for isa in Isa::available() {
        let nodes = |direction| {
            let counters = Counters::new();
            let hit = mesh
                .query()
                .isa(isa)
                .count(&counters)
                .cast_ray(Ray::new([10.25, 20.5, 5.0], direction));
            assert_eq!(hit.unwrap().t, 5.0);
            counters.nodes()
        };
        let (straight, tilted) = (nodes(DOWN), nodes([1e-3, 1e-3, -1.0]));
        assert!((4..=8).contains(&straight) && straight <= tilted + 1, "{straight}, {tilted}");
    }
}

#[test]
fn tiny_and_huge_triangles_give_scaled_answers() {
    for power in -30..=30 {
        let s = f32::from_bits(((127 + power) as u32) << 23);
        let subject = Subject::new(&[T.map(|corner| corner.map(|part| part * s))]);
        let hit = subject.cast([s, s, 5.0 * s], DOWN).unwrap();
        assert_eq!((hit.t, hit.barycentrics), (5.0 * s, [0.5, 0.25, 0.25]));
        assert_eq!(hit.normal, [0.0, 0.0, 1.0]);
    }
}

#[test]
fn triangle_far_from_the_origin_is_hit() {
    let far = (1 << 20) as f32;
    let subject = Subject::new(&[moved(T, [far; 3])]);
    assert_eq!(subject.t([far + 1.0, far + 1.0, far + 0.5], DOWN), Some(0.5));
}

#[test]
fn ray_leaves_a_diagonal_and_hits_the_far_side() {
    let (subject, ray) = (Subject::new(&cube()), Ray::new([0.0, 0.0, -1.0], [0.0, 0.0, 1.0]));
    assert_eq!(subject.cast_ray(ray).unwrap().t, 0.0);
    assert_eq!(subject.cast_ray(ray.leaving_surface()).unwrap().t, 2.0);
}

#[test]
fn bounce_never_hits_its_own_surface_but_hits_a_near_wall() {
    let mut rng = Rng::new(3);
    let mut self_hits_otherwise = 0;
    for _ in 0..100 {
        let (center, normal) = (wide(rng.point(2.0)), wide(rng.direction()).normalize());
        let (u, v) = normal.any_orthonormal_pair();
        let square = |height: f64| {
            let corner = |[x, y, _]: [f32; 3]| {
                narrow(
                    center
                        + u * f64::from(x / 4.0 - 0.5)
                        + v * f64::from(y / 4.0 - 0.5)
                        + normal * height,
                )
            };
            Q.map(|half| half.map(corner))
        };
        let floor = Mesh::from_soup(&square(0.0)).unwrap();
        let walled = Mesh::from_soup(&[square(0.0), square(1.0 / 1024.0)].concat()).unwrap();
        for i in 0..1000 {
            // Some land on the diagonal, where a neighbour could be hit instead.
            let [x, y, _] = rng.point(0.4).map(f64::from);
            let target = center + u * x + v * if i % 4 == 0 { x } else { y };
            let origin = target + normal * 2.0 + wide(rng.point(1.0));
            let ray = Ray::new(narrow(origin), narrow(target - origin));
            let hit = floor.cast_ray(ray).unwrap();
            let start = if i % 2 == 0 { hit.point } else { ray.at(hit.t) };

            let anywhere = Ray::new(start, rng.direction());
            assert_eq!(floor.cast_ray(anywhere.leaving_surface()), None, "{anywhere:?}");
            self_hits_otherwise +=
                usize::from(floor.blocks(anywhere.starting_at(f32::MIN_POSITIVE)));
            let wall = walled.cast_ray(Ray::new(start, hit.normal).leaving_surface()).unwrap();
            assert!(wall.primitive >= 2 && (wall.t * 1024.0 - 1.0).abs() < 0.01, "{wall:?}");
        }
    }
    assert!(self_hits_otherwise > 10_000, "these points do not test the option");
}

#[test]
fn ray_through_shared_edges_is_reported_once_at_each() {
    let (hits, more) = Subject::new(&cube()).crossings(Ray::new([0.0, 0.0, 5.0], DOWN), 8);
    let seen: Vec<_> = hits.iter().map(|hit| (hit.t, hit.front_face)).collect();
    assert_eq!((seen, more), (vec![(4.0, true), (6.0, false)], false));
}

#[test]
fn full_buffer_holds_the_nearest_and_says_so() {
    let (subject, ray) = (Subject::new(&stack_of_64()), Ray::new([1.0, 1.0, 5.0], DOWN));
    for room in [0, 1, 3, 63, 64, 65] {
        let (hits, more) = subject.crossings(ray, room);
        assert!(hits.iter().map(|hit| hit.t).eq((5..69).take(room).map(|t| t as f32)));
        assert_eq!(more, room < 64);
    }
}

#[test]
fn identical_triangles_build_and_the_first_wins() {
    let hit = Subject::new(&vec![T; 70_000]).cast([1.0, 1.0, 5.0], DOWN).unwrap();
    assert_eq!((hit.t, hit.primitive), (5.0, 0));
}

#[test]
fn deep_tree_stays_within_the_stack() {
    let wall = |power: i32| {
        let x = f32::from_bits(((127 + power) as u32) << 23);
        [[[x, 0.0, 0.0], [x, 1.0, 0.0], [x, 0.0, 1.0]]; 100]
    };
    let subject = Subject::new(&(-30..=33).flat_map(wall).collect::<Vec<_>>());
    let ray = Ray::new([0.0, 0.25, 0.25], [1.0, 0.0, 0.0]);
    assert_eq!(subject.cast_ray(ray).unwrap().t, 1.0 / (1 << 30) as f32);
    for isa in Isa::available() {
        let (counters, mut hits) = (Counters::new(), 0);
        subject.mesh.query().isa(isa).count(&counters).for_each_hit(ray, |_| hits += 1);
        assert_eq!((hits, counters.primitives()), (6400, 6400));
        assert!((20..=64).contains(&counters.deepest_stack()), "{counters:?}");
    }
}

#[test]
fn empty_and_tiny_meshes_find_each_triangle() {
    let rays: Vec<_> = (0..=70).map(|i| Ray::new([8.0 * i as f32 + 1.0, 1.0, 5.0], DOWN)).collect();
    for n in 0..=70 {
        let row: Vec<_> = (0..n).map(|i| moved(T, [8.0 * i as f32, 0.0, 0.0])).collect();
        for (i, hit) in (0..).zip(Subject::new(&row).cast_all(&rays)) {
            assert_eq!(hit.map(|hit| hit.primitive), (i < n).then_some(i));
        }
    }
}

#[test]
fn vertex_that_is_not_a_number_names_its_triangle() {
    let bad = [[f32::NAN, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let error = Mesh::from_soup(&[T, bad]).unwrap_err();
    assert!(matches!(error, BuildError::BadVertex { triangle: 1, .. }));
    assert!(error.to_string().starts_with("triangle 1 has a corner at (NaN, 0.0, 0.0)"));
}

#[test]
fn ids_survive_a_zero_area_triangle() {
    let flat = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [4.0, 0.0, 0.0]];
    let hit =
        Subject::new(&[moved(T, [8.0, 0.0, 0.0]), flat, T]).cast([1.0, 2.0, 5.0], DOWN).unwrap();
    assert_eq!((hit.primitive, hit.barycentrics), (2, [0.25, 0.25, 0.5]));
}

#[test]
fn tie_goes_to_the_lowest_triangle() {
    for halves in [Q, [Q[1], Q[0]]] {
        let hit = Subject::new(&halves).cast([2.0, 2.0, 5.0], DOWN).unwrap();
        assert_eq!((hit.t, hit.primitive), (5.0, 0));
    }
}

#[test]
fn queries_nest_on_many_threads() {
    let Subject { mesh, .. } = Subject::new(&stack_of_64());
    let ray = Ray::new([1.0, 1.0, 5.0], DOWN);
    let work = || {
        for isa in Isa::available().cycle().take(300) {
            let query = mesh.query().isa(isa);
            let nested = query.filter(|_| query.cast_ray(ray).is_some_and(|hit| hit.t == 5.0));
            assert_eq!(nested.cast_ray(ray).unwrap().t, 5.0);
        }
    };
    std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(work))));
}
