//! A posed scene answers as brute force over its triangles moved into the world.

use std::collections::BTreeSet;

use hitscan::{Collider, Hit, OrientedBox, Ray, Sphere, Sweep};
use hitscan_tests::{Digest, Rng, V, oracle, wide};

use crate::world::{Item, Placed, SIZE, World, id, random_transform};
use crate::{mesh, on_each_backend};

macro_rules! test_on_meshes_and_poses {
    ($($name:ident,)*) => {$(
        mod $name {
            #[test]
            fn meshes() {
                super::$name::<hitscan::Mesh>();
            }

            #[test]
            fn poses() {
                super::$name::<hitscan::Pose>();
            }
        }
    )*};
}

test_on_meshes_and_poses! {
    rays_hit_what_they_certainly_cross_and_nothing_else,
    swept_sphere_stops_at_its_first_touch,
    nearest_points_and_overlaps_agree_with_distances,
    capsules_and_boxes_answer_as_against_one_mesh,
    every_backend_and_batch_gives_the_same_bits,
    sweep_that_starts_deep_names_the_lowest_of_its_contacts,
}

/// Two levels of transforms, each of which may magnify the rounding of one mesh a few times.
const TOLERANCE: f64 = 4.0 * oracle::ACCURACY * SIZE as f64;

/// Calls `check` with many worlds, and several random paths through each.
fn for_random_paths<T: Item>(paths: usize, mut check: impl FnMut(&World<T>, Ray, &mut Rng)) {
    for seed in 0..12 {
        let (world, rng) = (World::<T>::random(seed), &mut Rng::new(seed + 100));
        for _ in 0..paths {
            let path = Ray::between(rng.point(SIZE), rng.point(0.5 * SIZE));
            check(&world, if rng.below(2) == 0 { path } else { path.up_to(f32::INFINITY) }, rng);
        }
    }
}

fn along(path: &Ray, t: f64) -> V {
    wide(path.origin()) + wide(path.direction()) * t
}

/// Checks what holds for any hit: its point, weights and face normal are its triangle's.
fn check_surface(world: &World<impl Item>, hit: &Hit) {
    let placed = world.triangle(hit);
    let weighted: V =
        (0..3).map(|i| wide(placed.corners[i]) * f64::from(hit.barycentrics[i])).sum();
    assert!(weighted.distance(wide(hit.point)) <= TOLERANCE, "{hit:?} is not at {weighted}");
    let [a, b, c] = placed.oriented().map(wide);
    let (area, longest) = ((b - a).cross(c - a), a.distance(b).max(a.distance(c)));
    let error = area.normalize().distance(wide(hit.face_normal));
    assert!(error <= TOLERANCE * longest / area.length(), "{hit:?} does not face along {area}");
    assert!((wide(hit.normal).length() - 1.0).abs() < 1e-6);
}

fn rays_hit_what_they_certainly_cross_and_nothing_else<T: Item>() {
    let mut crossed = 0;
    for_random_paths::<T>(300, |world, ray, _| {
        let mut hits = Vec::new();
        world.scene.for_each_hit(ray, |hit| hits.push(*hit));
        for hit in &hits {
            check_surface(world, hit);
            assert!(along(&ray, hit.t.into()).distance(wide(hit.point)) <= TOLERANCE, "{hit:?}");
        }
        for placed in &world.triangles {
            let Some(meeting) = oracle::meet(&ray, &placed.oriented()) else { continue };
            let slack = TOLERANCE / (meeting.cosine.abs() * wide(ray.direction()).length());
            let is_within = slack <= meeting.t && meeting.t + slack <= ray.t_max().into();
            if meeting.clearance > TOLERANCE && is_within {
                let found = hits.iter().filter(|hit| id(hit) == placed.id);
                let sides: Vec<_> = found.map(|hit| hit.front_face).collect();
                assert_eq!(sides, [meeting.cosine < 0.0], "{ray:?} {:?}", placed.id);
                crossed += 1;
            }
        }

        hits.sort_by(|a, b| a.t.total_cmp(&b.t).then(id(a).cmp(&id(b))));
        assert_eq!(world.scene.cast_ray(ray), hits.first().copied());
        assert_eq!(world.scene.blocks(ray), !hits.is_empty());
        let culled = world.scene.query().cull_back_faces().cast_ray(ray);
        assert_eq!(culled, hits.iter().copied().find(|hit| hit.front_face));
        let is_odd = |hit: &Hit| (hit.instance + hit.part) % 2 == 1 && hit.point[0] > 0.0;
        assert_eq!(
            world.scene.query().filter(is_odd).cast_ray(ray),
            hits.iter().copied().find(is_odd)
        );
        let mut nearest = [Hit::default(); 3];
        let count = world.scene.crossings(ray, &mut nearest).count;
        assert_eq!(nearest[..count], hits[..hits.len().min(3)]);
    });
    assert!(crossed > 2000, "only {crossed} triangles were crossed");
}

/// The least distance from a triangle to the path up to `end`, or anything above `matters`.
fn clearance(path: &Ray, end: f64, placed: &Placed, matters: f64) -> f64 {
    let distance = |t| oracle::distance(along(path, t), &placed.corners);
    let (mut low, mut high) = (0.0, end);
    let speed = wide(path.direction()).length();
    // The distance to a convex set is convex along a line, and changes no faster than the point moves.
    loop {
        let [a, b] = [low + (high - low) / 3.0, high - (high - low) / 3.0];
        let (least, span) = (distance(a).min(distance(b)), (high - low) * speed);
        if span < 0.1 * TOLERANCE || least - span > matters {
            return least;
        }
        (low, high) = if distance(a) < distance(b) { (low, b) } else { (a, high) };
    }
}

fn swept_sphere_stops_at_its_first_touch<T: Item>() {
    let mut touches = 0;
    for_random_paths::<T>(30, |world, path, rng| {
        let (path, radius) = (path.up_to(1.0), rng.range(0.01, 1.0));
        let hit = world.scene.cast_sphere(path, radius);
        assert_eq!(world.scene.blocks_sweep(Sweep::sphere(path, radius)), hit.is_some());
        let (radius, end) = (f64::from(radius), hit.map_or(1.0, |hit| hit.t.into()));
        if let Some(hit) = hit {
            check_surface(world, &hit);
            let (center, gap) = (along(&path, end), radius - f64::from(hit.depth));
            assert!(
                (oracle::distance(center, &world.triangle(&hit).corners) - gap).abs() <= TOLERANCE
            );
            assert!(
                center.distance(wide(hit.point) + wide(hit.normal) * gap) <= TOLERANCE,
                "{hit:?}"
            );
            touches += 1;
        }
        let is_clear = |placed| clearance(&path, end, placed, radius) >= radius - TOLERANCE;
        assert!(end == 0.0 || world.triangles.iter().all(is_clear), "{path:?} {radius} {hit:?}");
    });
    assert!(touches > 100, "only {touches} sweeps hit");
}

fn nearest_points_and_overlaps_agree_with_distances<T: Item>() {
    let mut overlaps = 0;
    for_random_paths::<T>(25, |world, path, rng| {
        let (point, radius) = (path.at(0.8), rng.range(0.1, 2.5));
        let distance = |placed: &Placed| oracle::distance(wide(point), &placed.corners);
        let hit = world.scene.closest_point(point, f32::INFINITY).unwrap();
        check_surface(world, &hit);
        let least = world.triangles.iter().map(distance).fold(f64::INFINITY, f64::min);
        assert!((f64::from(hit.t) - least).abs() <= TOLERANCE, "{hit:?} is not at {least}");
        assert!((wide(hit.point).distance(wide(point)) - least).abs() <= TOLERANCE);
        assert_eq!(world.scene.closest_point(point, hit.t), Some(hit), "the limit is closed");

        let mut touched = BTreeSet::new();
        world.scene.for_each_overlap(Sphere::new(point, radius), |hit| {
            let depth = f64::from(radius) - distance(world.triangle(hit));
            assert!(
                (f64::from(hit.depth) - depth).abs() <= TOLERANCE,
                "{hit:?} is not {depth} deep"
            );
            assert!(touched.insert(id(hit)), "{hit:?} came twice");
        });
        let is_sunk = |placed: &&Placed| distance(placed) < f64::from(radius) - TOLERANCE;
        assert!(world.triangles.iter().filter(is_sunk).all(|placed| touched.contains(&placed.id)));
        overlaps += touched.len();
    });
    assert!(overlaps > 1000, "only {overlaps} overlaps");
}

/// Each answer lies between those that one mesh of all the triangles gives for a shape that is a
/// little larger and one that is a little smaller.
fn capsules_and_boxes_answer_as_against_one_mesh<T: Item>() {
    let (margin, mut found) = (TOLERANCE as f32, [0, 0]);
    for seed in 0..12 {
        let (world, rng) = (World::<T>::random(seed), &mut Rng::new(seed));
        let whole = mesh(&world.triangles.iter().map(Placed::oriented).collect::<Vec<_>>());
        for _ in 0..50 {
            let path = Ray::between(rng.point(SIZE), rng.point(0.5 * SIZE));
            let (axis, radius) = (rng.point(1.0), rng.range(0.01, 0.7));
            let t = |hit: Option<Hit>| hit.map_or(f32::INFINITY, |hit| hit.t);
            let bracket =
                [margin, -margin].map(|more| t(whole.cast_capsule(path, axis, radius + more)));
            let hit = world.scene.cast_capsule(path, axis, radius);
            assert!((bracket[0]..=bracket[1]).contains(&t(hit)), "{hit:?} is not in {bracket:?}");
            found[0] += usize::from(hit.is_some());

            let [x, y, z, center] = random_transform(rng, 0, 0.5 * SIZE).columns();
            let cuboid = |more: f32| {
                OrientedBox::new(center, axis.map(|x| x.abs() + 0.5 + more)).with_axes([x, y, z])
            };
            let [mut larger, mut same, mut smaller] = [const { BTreeSet::new() }; 3];
            let id_in_world = |hit: &Hit| world.triangles[hit.primitive as usize].id;
            whole.for_each_overlap(cuboid(margin), |hit| _ = larger.insert(id_in_world(hit)));
            whole.for_each_overlap(cuboid(-margin), |hit| _ = smaller.insert(id_in_world(hit)));
            world.scene.for_each_overlap(cuboid(0.0), |hit| _ = same.insert(id(hit)));
            assert!(smaller.is_subset(&same) && same.is_subset(&larger));
            found[1] += same.len();
        }
    }
    assert!(found[0] > 200 && found[1] > 1000, "only {found:?} were found");
}

fn every_backend_and_batch_gives_the_same_bits<T: Item>() {
    let (world, rng) = (World::<T>::random(7), &mut Rng::new(7));
    let rays: Vec<_> =
        (0..400).map(|_| Ray::between(rng.point(SIZE), rng.point(0.5 * SIZE))).collect();
    let sweeps: Vec<_> = rays.iter().map(|&ray| Sweep::sphere(ray, 0.3)).collect();
    for scene in on_each_backend(&world.scene) {
        let (mut ray_hits, mut sweep_hits) = (vec![None; rays.len()], vec![None; rays.len()]);
        scene.cast_rays(&rays, &mut ray_hits).unwrap();
        scene.cast_sweeps(&sweeps, &mut sweep_hits).unwrap();
        for (i, &ray) in rays.iter().enumerate() {
            let same = |a: Option<Hit>, b: Option<Hit>| {
                assert_eq!(Digest::of(a.as_ref()), Digest::of(b.as_ref()), "{a:?} {b:?}");
            };
            same(ray_hits[i], world.scene.cast_ray(ray));
            same(sweep_hits[i], world.scene.cast_sphere(ray, 0.3));
            same(
                scene.closest_point(ray.at(0.5), 9.0),
                world.scene.closest_point(ray.at(0.5), 9.0),
            );
        }
    }
}

/// Many triangles tie at the start, and a search skips those that cannot win the tie.
fn sweep_that_starts_deep_names_the_lowest_of_its_contacts<T: Item>() {
    let mut ties = 0;
    for_random_paths::<T>(10, |world, path, _| {
        let sweep = Sweep::sphere(Ray::between(path.at(1.0), path.origin()), 3.0);
        let mut hits = Vec::new();
        world.scene.for_each_sweep_hit(sweep, |hit| hits.push(*hit));
        hits.sort_by(|a, b| a.t.total_cmp(&b.t).then(id(a).cmp(&id(b))));
        assert_eq!(world.scene.cast_sweep(sweep), hits.first().copied());
        let is_odd = |hit: &Hit| (hit.part + hit.primitive) % 2 == 1;
        let odd = world.scene.query().filter(is_odd).cast_sweep(sweep);
        assert_eq!(odd, hits.iter().copied().find(is_odd));
        ties += hits.iter().filter(|hit| hit.t == 0.0).count();
    });
    assert!(ties > 1000, "only {ties} contacts tied");
}
