//! The promises that hold for every query: bad input, scale, masks and no heap.

use crate::oracle::Moving;
use crate::properties::moving;
use crate::{everywhere, mesh};
use hitscan::mesh::Attributes;
use hitscan::slide::{Character, Walk};
use hitscan::{
    Aabb, Capsule, Collider, Counters, Flow, Hit, OrientedBox, ParallelCollider, Ray, Sphere, Sweep,
};
use hitscan_tests::shapes::{DOWN, T, blob, cube, grid, moved};
use hitscan_tests::{Rng, allocations, narrow, wide};

/// One query of each kind.
fn answers(
    collider: &impl Collider,
    Moving { path, half_axis, radius }: Moving,
) -> [Option<Hit>; 7] {
    let (from, to) = (path.origin(), path.at(path.t_max()));
    [
        collider.cast_sphere(path, radius),
        collider.cast_capsule(path, half_axis, radius),
        collider.cast_capsule(path.leaving_surface(), half_axis, radius),
        collider.deepest_overlap(Sphere::new(from, radius)),
        collider.deepest_overlap(Capsule::new(from, to, radius)),
        collider.deepest_overlap(OrientedBox::new(from, [radius; 3])),
        collider.closest_point(from, f32::INFINITY),
    ]
}

#[test]
fn queries_need_no_heap() {
    let (triangles, mut rng, mut found) = (blob(2, 1), Rng::new(20), 0);
    let mesh = mesh(&triangles);
    let allocated = allocations::during(|| {
        for _ in 0..50 {
            let moving @ Moving { path, half_axis, radius } = moving(&mut rng, &triangles, true);
            let walker = Character::capsule(half_axis, radius)
                .walking(Walk::new([0.0, 1.0, 0.0]).step_height(0.1));
            mesh.move_and_slide(&walker, path.origin(), path.direction(), &mut []).unwrap();
            found += answers(&mesh, moving).iter().flatten().count()
                + usize::from(mesh.contains_point(path.origin()));
        }
    });
    assert!(allocated == 0 && found > 100);
}

#[test]
fn scaling_by_a_power_of_two_scales_the_answer() {
    let (triangles, mut rng) = (blob(1, 7), Rng::new(21));
    let original = mesh(&triangles);
    for scale in [-30, -16, 16, 30].map(|power| 2f32.powi(power)) {
        let times = |vector: [f32; 3]| vector.map(|x| x * scale);
        let scaled =
            mesh(&triangles.iter().map(|triangle| triangle.map(times)).collect::<Vec<_>>());
        for _ in 0..60 {
            let small = moving(&mut rng, &triangles, true);
            let path = Ray::new(times(small.path.origin()), times(small.path.direction()));
            let path = path.starting_at(small.path.t_min()).up_to(small.path.t_max());
            let mut expected = answers(&original, small);
            for hit in expected.iter_mut().flatten() {
                (hit.point, hit.depth) = (times(hit.point), hit.depth * scale);
            }
            expected[6].as_mut().unwrap().t *= scale;
            assert_eq!(
                answers(
                    &scaled,
                    Moving {
                        path,
                        half_axis: times(small.half_axis),
                        radius: small.radius * scale
                    }
                ),
                expected
            );
        }
    }
}

#[test]
fn queries_with_bad_numbers_hit_nothing() {
    everywhere!(&cube(), |mesh| {
        let (inside, path) = ([0.9; 3], Ray::new([0.9; 3], DOWN));
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            for axis in 0..3 {
                let mut vector = inside;
                vector[axis] = bad;
                let shape = Moving {
                    path: Ray::new(vector, DOWN).up_to(1.0),
                    half_axis: inside,
                    radius: 1.0,
                };
                assert_eq!(answers(&mesh, shape), [None; 7]);
                assert_eq!(mesh.cast_sphere(Ray::new(inside, vector), 1.0), None);
                assert_eq!(mesh.cast_capsule(path, vector, 1.0), None);
                assert!(!mesh.overlaps(OrientedBox::new(inside, vector)));
                assert!(
                    !mesh.overlaps(
                        OrientedBox::new(inside, inside).with_axes([vector, DOWN, inside])
                    )
                );
                assert!(
                    !mesh.contains_point(vector) && mesh.signed_distance(vector, 9.0).is_none()
                );
            }
        }
        for radius in [f32::NAN, -1.0, f32::INFINITY] {
            assert_eq!(
                answers(&mesh, Moving { path: path.up_to(1.0), half_axis: inside, radius })[..6],
                [None; 6]
            );
        }
        for path in [
            path.up_to(f32::NAN),
            path.up_to(-1.0),
            path.starting_at(f32::NAN),
            path.starting_at(f32::INFINITY),
        ] {
            assert_eq!(mesh.cast_sphere(path, 1.0), None);
        }
        assert_eq!([f32::NAN, -1.0].map(|within| mesh.closest_point([1.0; 3], within)), [None; 2]);
        assert!(!mesh.overlaps(Aabb::EMPTY) && !mesh.overlaps(Aabb::new([f32::NAN; 3], [9.0; 3])));
    });
    everywhere!(&[], |mesh| {
        assert_eq!(answers(&mesh, Moving::at_rest([0.0; 3], DOWN, 1.0)), [None; 7]);
        assert!(!mesh.contains_point([0.0; 3]) && !mesh.overlaps(Aabb::new([-1.0; 3], [1.0; 3])));
    });
}

#[test]
fn extreme_queries_still_answer() {
    everywhere!(&[T], |mesh| {
        for pace in [1e-35, 1e35] {
            let hit = mesh.cast_sphere(Ray::new([1.0, 1.0, 3.0], [0.0, 0.0, -pace]), 1.0);
            assert_eq!(hit.unwrap().t, 2.0 / pace);
        }
        assert_eq!(mesh.cast_sphere(Ray::new([1.0, 1.0, 2e18], DOWN), 1e18).unwrap().t, 1e18);
        assert_eq!(mesh.closest_point([1.0, 1.0, 4e18], f32::INFINITY).unwrap().t, 4e18);
        let above = |z| Aabb::new([f32::NEG_INFINITY, f32::MIN, z], [f32::INFINITY; 3]);
        assert!(mesh.overlaps(above(0.0)) && !mesh.overlaps(above(1e-6)));
    });
    let far = 2f32.powi(40);
    everywhere!(&[[[-far, -far, 0.0], [far, -far, 0.0], [0.0, far, 0.0]]], |mesh| {
        assert_eq!(mesh.cast_sphere(Ray::new([0.0, 0.0, 4096.0], DOWN), 1024.0).unwrap().t, 3072.0);
        assert_eq!(mesh.closest_point([0.0, 0.0, 4096.0], 5000.0).unwrap().t, 4096.0);
    });
}

#[test]
fn masks_and_callbacks_apply_during_the_search() {
    let layers: Vec<_> = (0..64).map(|i| moved(T, [0.0, 0.0, -i as f32])).collect();
    let mut mesh = mesh(&layers);
    mesh.set_attributes(
        Attributes::new().with_masks(&(0..64).map(|i| 1 << (i / 8)).collect::<Vec<_>>()),
    )
    .unwrap();
    let sweep = Sweep::sphere(Ray::new([1.0, 1.0, 5.0], DOWN), 0.5);
    assert_eq!(mesh.query().mask(4).cast_sweep(sweep).map(|hit| hit.t), Some(20.5));
    assert_eq!(
        mesh.query().mask(4).closest_point([1.0, 1.0, 5.0], 99.0).map(|hit| hit.t),
        Some(21.0)
    );
    assert!(!mesh.query().mask(4).overlaps(Sphere::new([1.0, 1.0, 0.0], 15.0)));

    let mut calls = 0;
    let mut stop = |_: &Hit| {
        calls += 1;
        Flow::Stop
    };
    mesh.for_each_sweep_hit(sweep, &mut stop);
    mesh.for_each_overlap(Sphere::new([0.0; 3], 99.0), &mut stop);
    mesh.for_each_overlap(Aabb::new([-99.0; 3], [99.0; 3]), &mut stop);
    assert_eq!(calls, 3);
}

#[test]
fn a_large_sphere_tests_only_the_triangles_near_its_contact() {
    let (floor, counters) = (mesh(&grid(128)), Counters::new());
    let hit = floor.query().count(&counters).cast_sphere(Ray::new([60.3, 70.6, 100.0], DOWN), 40.0);
    assert_eq!(hit.unwrap().t, 60.0);
    // Its bounding box lands on 12,800 of them at once.
    assert!((1..400).contains(&counters.primitives()), "{counters:?}");
}

#[test]
fn a_start_in_many_triangles_finds_the_lowest_without_testing_the_rest() {
    let (floor, counters) = (mesh(&grid(128)), Counters::new());
    let (path, mut lowest) = (Ray::new([60.3, 70.6, 10.0], DOWN), [Hit::default()]);
    // It touches about 9,400 of them.
    let hit = floor.query().count(&counters).cast_sphere(path, 40.0);
    floor.overlap_hits(Sphere::new(path.origin(), 40.0), &mut lowest);
    assert_eq!(hit, Some(lowest[0]));
    assert!((1..400).contains(&counters.primitives()), "{counters:?}");
}

#[test]
fn threaded_batches_agree_and_need_room() {
    let (triangles, mut rng) = (blob(2, 8), Rng::new(22));
    let mesh = mesh(&triangles);
    let sweeps: Vec<_> =
        (0..5000).map(|_| Sweep::sphere(moving(&mut rng, &triangles, false).path, 0.01)).collect();
    let (mut hits, mut blocked) = (vec![None; 5000], vec![false; 5000]);
    mesh.par_cast_sweeps(&sweeps, &mut hits).unwrap();
    mesh.par_blocks_sweeps(&sweeps, &mut blocked).unwrap();
    assert!(sweeps.iter().zip(&hits).all(|(&sweep, hit)| mesh.cast_sweep(sweep) == *hit));
    assert!(hits.iter().map(Option::is_some).eq(blocked));
    let error = mesh.cast_sweeps(&sweeps, &mut hits[..10]).unwrap_err();
    assert_eq!((error.queries, error.room), (5000, 10));

    let mut points: Vec<_> = sweeps.iter().map(|sweep| sweep.path().origin()).collect();
    points[7][1] = f32::NAN;
    mesh.par_closest_points(&points, 0.25, &mut hits).unwrap();
    assert!(points.iter().zip(&hits).all(|(&point, hit)| mesh.closest_point(point, 0.25) == *hit));
    assert!(hits[7].is_none() && hits.iter().any(Option::is_some));
    let error = mesh.closest_points(&points, 0.25, &mut hits[..10]).unwrap_err();
    assert_eq!((error.queries, error.room), (5000, 10));
}

#[test]
fn a_query_of_a_query_keeps_both_masks() {
    let mut mesh = mesh(&[T, moved(T, [0.0, 0.0, -1.0]), moved(T, [0.0, 0.0, -2.0])]);
    mesh.set_attributes(Attributes::new().with_masks(&[1, 4, 2])).unwrap();
    let hit = mesh.query().mask(3).query().mask(6).cast_ray(Ray::new([1.0, 1.0, 5.0], DOWN));
    assert_eq!(hit.map(|hit| hit.primitive), Some(2));
}

#[test]
fn a_buffer_of_any_size_gets_the_lowest_contacts_in_order() {
    let (floor, everything) = (mesh(&grid(200)), Aabb::new([-1.0; 3], [999.0; 3]));
    for room in [0, 1, 2, 7, 1000, 79_999, 80_000, 80_001] {
        let mut hits = vec![Hit::default(); room];
        let written = floor.overlap_hits(everything, &mut hits);
        assert_eq!((written.count, written.more), (room.min(80_000), room < 80_000));
        assert!(hits[..written.count].iter().map(|hit| hit.primitive).eq(0..written.count as u32));
    }
}

#[test]
fn stray_triangles_and_a_floor_do_not_change_what_is_inside() {
    let mut rng = Rng::new(23);
    let floor = [[-1e4, -1e4, -3.0], [1e4, -1e4, -3.0], [0.0, 1e4, -3.0]];
    for round in 0..300 {
        let center = narrow(wide(rng.point(1.0)).normalize() * 50.0);
        let stray = moved([(); 3].map(|()| rng.point(30.0)), center);
        let open = if round % 10 == 0 { floor } else { stray };
        let mesh = mesh(&[&cube()[..], &[open]].concat());
        assert!(mesh.contains_point(rng.point(0.9)), "{open:?}");
        assert!(!mesh.contains_point([2.5, rng.range(-2.0, 2.0), 0.0]), "{open:?}");
    }
}
