//! The promises that hold for every query: bad input, scale, masks and no heap.

use crate::shape::{Form, Shape, UNTURNED, with_shape};
use crate::subject::{Subject, with_sweep};
use crate::world::World;
use crate::{UP, seeds};
use hitscan::convex::{self, Manifold};
use hitscan::mesh::Attributes;
use hitscan::{
    Aabb, Collider, ConvexHull, Counters, Flow, Hit, Mesh, OrientedBox, OrientedHull,
    ParallelCollider, Ray, Sweep,
};
use hitscan_tests::shapes::{DOWN, T, blob, cube, grid, moved};
use hitscan_tests::{Rng, allocations};

/// One query of each kind that gives a hit.
fn answers(subject: &Subject, shape: &Shape, path: Ray) -> [Option<Hit>; 4] {
    [
        subject.cast(shape, path),
        subject.cast(shape, path.leaving_surface()),
        subject.overlap(shape).first().copied(),
        subject.closest(shape, f32::INFINITY),
    ]
}

#[test]
fn queries_need_no_heap() {
    let (mesh, mut rng, mut found) = (Mesh::from_soup(&blob(3, 1)).unwrap(), Rng::new(1), 0);
    let rock = ConvexHull::build(&[(); 100].map(|()| rng.direction().map(|x| x / 2.0))).unwrap();
    let allocated = allocations::during(|| {
        for _ in 0..8 {
            let (at, turn) = (rng.direction(), crate::shape::rotation(&mut rng));
            let path = Ray::new(at, rng.direction()).leaving_surface();
            let cuboid = OrientedBox::new(at, [0.3; 3]).with_rotation(turn);
            let (hull, mut manifolds) = (OrientedHull::new(&rock, at), [Manifold::default(); 4]);
            let hits = [
                mesh.cast_box(path, [0.3; 3], turn),
                mesh.cast_hull(path, &rock, turn),
                mesh.deepest_overlap(hull),
                mesh.closest_to(hull, 9.0),
                convex::deepest_overlap(hull, hull.with_rotation(turn)),
                convex::time_of_impact(cuboid, UP, hull, DOWN, 9.0),
            ];
            mesh.cast_sweeps(&[Sweep::hull(path, &rock, turn); 3], &mut [None; 3]).unwrap();
            found += hits.iter().flatten().count()
                + mesh.manifolds(cuboid, 0.1, &mut manifolds).count
                + mesh.manifolds(hull, 0.1, &mut manifolds).count
                + usize::from(convex::manifold(cuboid, hull, 0.1).is_some());
        }
    });
    assert!(allocated == 0 && found > 40, "{allocated} {found}");
}

#[test]
fn scaling_by_a_power_of_two_scales_the_answer() {
    for seed in seeds() {
        let (triangles, mut rng) = (blob(1, seed), Rng::new(seed));
        let world = World::mesh(&triangles);
        for scale in [-16, -3, 16].map(|power| 2f32.powi(power)) {
            let times = |vector: [f32; 3]| vector.map(|x| x * scale);
            let scaled =
                Subject::mesh(&triangles.iter().map(|it| it.map(times)).collect::<Vec<_>>());
            for _ in 0..30 {
                let (shape, path) = world.random_query(&mut rng);
                let large = Ray::new(times(path.origin()), times(path.direction()));
                let large = large.starting_at(path.t_min()).up_to(path.t_max());
                let mut expected = answers(&world.subject, &shape, path);
                for hit in expected.iter_mut().flatten() {
                    (hit.point, hit.depth) = (times(hit.point), hit.depth * scale);
                }
                expected[3].as_mut().unwrap().t *= scale;
                let found = answers(&scaled, &shape.scaled(scale), large);
                assert_eq!(found, expected, "{shape:?} {path:?} by {scale}");

                let points = |subject: &Subject, shape: &Shape, margin: f32, by: f32| {
                    let of = |it: &Manifold| {
                        let points = it.points().iter();
                        let points = points.map(|p| (p.point.map(|x| x * by), p.depth * by, p.id));
                        (it.normal, points.collect::<Vec<_>>())
                    };
                    subject.manifolds(shape, margin).iter().map(of).collect::<Vec<_>>()
                };
                assert_eq!(
                    points(&scaled, &shape.scaled(scale), 0.1 * scale, 1.0),
                    points(&world.subject, &shape, 0.1, scale),
                    "{shape:?} by {scale}"
                );
            }
        }
    }
}

#[test]
fn a_quaternion_may_have_any_length() {
    let (mesh, path) = (Subject::mesh(&blob(1, 2)), Ray::new([0.1, 0.2, 3.0], DOWN));
    for shape in Shape::boxes([0.1, 0.2, 0.4]) {
        let cast =
            |length: f32| mesh.cast(&shape.turned([1.0, 2.0, -3.0, 0.5].map(|x| x * length)), path);
        assert!(cast(1.0).is_some());
        assert_eq!([2f32.powi(-100), -1.0, 2f32.powi(100)].map(cast), [cast(1.0); 3]);
    }
}

#[test]
fn queries_with_bad_numbers_hit_nothing() {
    let mut grid = hitscan::VoxelGrid::new(hitscan::voxel::Lattice::UNIT);
    grid.set([0; 3], 1).unwrap();
    let sound = OrientedBox::new([0.0; 3], [1.0; 3]);
    let set = hitscan::SolidSet::build(&[sound.into(), hitscan::Plane::GROUND.into()]).unwrap();
    let mut scene = hitscan::Scene::new();
    let squashed = hitscan::Transform::from_scale([1.0, 1.0, 0.5]);
    scene.edit().insert(Mesh::from_soup(&cube()).unwrap(), squashed).unwrap();
    let subjects =
        [Subject::mesh(&cube()), Subject::of(grid), Subject::of(set), Subject::of(scene)];

    let good = Shape::boxes([0.5; 3]).map(|shape| shape.at([0.9; 3]));
    let mut bad = Vec::from(good.clone().map(|shape| shape.turned([0.0; 4])));
    for number in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for axis in 0..3 {
            let (mut vector, mut rotation) = ([0.9; 3], UNTURNED);
            (vector[axis], rotation[axis]) = (number, number);
            bad.extend(good.iter().flat_map(|it| [it.at(vector), it.turned(rotation)]));
            bad.push(Shape::cuboid(vector).at([0.9; 3]));
        }
    }
    bad.push(Shape::cuboid([0.5, -0.5, 0.5]).at([0.9; 3]));
    for shape in &bad {
        for subject in &subjects {
            assert_eq!(
                answers(subject, shape, Ray::new(shape.origin, DOWN)),
                [None; 4],
                "{shape:?}"
            );
            assert_eq!(subject.manifolds(shape, 1.0), [], "{shape:?}");
        }
        with_shape!(shape, |it| {
            assert!(!convex::overlaps(it, sound) && !convex::overlaps(sound, it), "{shape:?}");
            let hits = [
                convex::deepest_overlap(it, sound),
                convex::closest(sound, it, 9.0),
                convex::time_of_impact(it, DOWN, sound, UP, 9.0),
            ];
            assert_eq!((hits, convex::manifold(sound, it, 1.0)), ([None; 3], None), "{shape:?}");
        });
    }
    let path = Ray::new([0.9; 3], DOWN);
    for (subject, shape) in subjects.iter().flat_map(|it| good.iter().map(move |shape| (it, shape)))
    {
        assert!(subject.cast(shape, path).is_some() && !subject.manifolds(shape, 0.0).is_empty());
        for path in [
            path.up_to(f32::NAN),
            path.up_to(-1.0),
            path.starting_at(f32::NAN),
            path.starting_at(f32::INFINITY),
            Ray::new([0.9; 3], [f32::NAN, 0.0, 1.0]),
            Ray::new([0.9; 3], [f32::INFINITY, 0.0, 1.0]),
        ] {
            assert_eq!(subject.cast(shape, path), None, "{path:?}");
        }
        for limit in [f32::NAN, -1.0] {
            assert_eq!(
                (subject.closest(shape, limit), subject.manifolds(shape, limit)),
                (None, vec![])
            );
        }
    }
    for limit in [f32::NAN, -1.0] {
        assert_eq!(convex::closest(sound, sound, limit), None);
        assert_eq!(convex::manifold(sound, sound, limit), None);
        assert_eq!(convex::time_of_impact(sound, UP, sound, DOWN, limit), None);
    }
    assert_eq!(convex::time_of_impact(sound, UP, sound, [f32::NAN; 3], 1.0), None);
    assert!(!convex::overlaps(Aabb::EMPTY, sound));
    assert_eq!(answers(&Subject::mesh(&[]), &good[1], path), [None; 4]);
}

#[test]
fn extreme_queries_still_answer() {
    let mesh = Subject::mesh(&[T]);
    for shape in &Shape::boxes([1.0; 3]) {
        for pace in [1e-35, 1e35] {
            let hit = mesh.cast(shape, Ray::new([1.0, 1.0, 3.0], [0.0, 0.0, -pace]));
            assert_eq!(hit.map(|hit| hit.t), Some(2.0 / pace), "{shape:?}");
        }
        let (far, huge) = (2f32.powi(36), shape.scaled(2f32.powi(35)));
        let hit = mesh.cast(&huge, Ray::new([1.0, 1.0, far], DOWN));
        assert_eq!(hit.map(|hit| hit.t), Some(far / 2.0), "{shape:?}");
        assert_eq!(mesh.closest(&shape.at([1.0, 1.0, 4e18]), f32::INFINITY).unwrap().t, 4e18);
        let manifolds = mesh.manifolds(&shape.at([1.0, 1.0, 3.0]), f32::INFINITY);
        assert_eq!(manifolds.iter().map(crate::checks::depth_of).collect::<Vec<_>>(), [-2.0]);
    }
}

#[test]
fn masks_predicates_culling_and_callbacks_apply_during_the_search() {
    // Layers that face up and down by turns.
    let layer = |i: usize| moved([T[0], T[1 + i % 2], T[2 - i % 2]], [0.0, 0.0, -(i as f32)]);
    let mut mesh = Mesh::from_soup(&(0..64).map(layer).collect::<Vec<_>>()).unwrap();
    let masks: Vec<_> = (0..64).map(|i| 1 << (i / 8)).collect();
    mesh.set_attributes(Attributes::new().with_masks(&masks)).unwrap();
    let mesh = &*Box::leak(Box::new(mesh));
    let later: fn(&Hit) -> bool = |hit| hit.primitive >= 5;
    for shape in &Shape::boxes([0.25; 3]).map(|it| it.at([1.0, 1.0, 5.0])) {
        let path = Ray::new(shape.origin, DOWN);
        for (subject, first) in [
            (Subject::of(mesh.query().mask(4)), 16),
            (Subject::of(mesh.query().filter(later)), 5),
            (Subject::of(mesh.query().cull_back_faces().filter(later)), 6),
        ] {
            for hit in [subject.cast(shape, path), subject.closest(shape, 99.0)] {
                assert_eq!(hit.map(|it| (it.primitive, it.t)), Some((first, first as f32 + 4.75)));
            }
            for layer in [first - 1, first] {
                let sunk = shape.at([1.0, 1.0, 0.125 - layer as f32]);
                let counts = [subject.overlap(&sunk).len(), subject.manifolds(&sunk, 0.0).len()];
                assert_eq!(counts, [usize::from(layer == first); 2], "{sunk:?}");
            }
        }
        let mut calls = 0;
        let mut stop = |_: &Hit| {
            calls += 1;
            Flow::Stop
        };
        with_sweep!(shape, |sweep| mesh.for_each_sweep_hit(sweep(path), &mut stop));
        with_shape!(&shape.scaled(99.0).at([0.0; 3]), |it| mesh.for_each_overlap(it, &mut stop));
        assert_eq!(calls, 2);
    }
}

#[test]
fn a_turned_shape_tests_only_the_triangles_near_its_contact() {
    let floor = Mesh::from_soup(&grid(128)).unwrap();
    for shape in
        &Shape::boxes([20.0; 3]).map(|it| it.turned([0.3, 0.4, 0.1, 0.8]).at([60.3, 70.6, 50.0]))
    {
        let counters = Counters::new();
        let (floor, path) = (floor.query().count(&counters), Ray::new(shape.origin, DOWN));
        assert!(with_sweep!(shape, |sweep| floor.cast_sweep(sweep(path))).is_some());
        // Its bounding box lands on about 8,000 of them at once.
        assert!((1..800).contains(&counters.primitives()), "{shape:?} {counters:?}");
    }
}

#[test]
fn threaded_batches_agree_and_need_room() {
    let (mesh, mut rng) = (Mesh::from_soup(&blob(2, 8)).unwrap(), Rng::new(2));
    for shape in &Shape::boxes([0.01, 0.02, 0.03]) {
        with_sweep!(shape, |sweep| {
            let sweeps = [(); 1500].map(|()| sweep(Ray::new(rng.point(2.0), rng.direction())));
            let mut hits = vec![None; sweeps.len()];
            mesh.par_cast_sweeps(&sweeps, &mut hits).unwrap();
            assert!(sweeps.iter().zip(&hits).all(|(&sweep, hit)| mesh.cast_sweep(sweep) == *hit));
            let error = mesh.cast_sweeps(&sweeps, &mut hits[..10]).unwrap_err();
            assert_eq!((error.queries, error.room), (1500, 10));
        });
    }
}
