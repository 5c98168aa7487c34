//! Every query against the oracle, on every backend, with radii from a thousandth of a triangle to
//! larger than the mesh.

use crate::oracle::{Moving, survives_clipping};
use crate::{backends, mesh, quad};
use hitscan::{Aabb, Capsule, Collider, Hit, OrientedBox, Ray, Region, Sphere, Sweep, Swept};
use hitscan_tests::oracle::{ACCURACY, check_surface, distance, winding_number};
use hitscan_tests::shapes::{blob, cube, grid, moved, soup, subdivided};
use hitscan_tests::{Digest, Rng, Triangle, V, narrow, wide};

/// Meshes about two units across.
pub fn meshes() -> Vec<Vec<Triangle>> {
    let far_off = blob(1, 3).into_iter().map(|triangle| moved(triangle, [300.0, -200.0, 100.0]));
    let mut flawed = subdivided(&cube());
    flawed.extend([[[0.5; 3]; 3], [[-1.0; 3], [0.0; 3], [1.0; 3]], flawed[0]]);
    vec![blob(2, 1), soup(150, 2), far_off.collect(), flawed]
}

fn power_of_two(rng: &mut Rng, least: i32, most: i32) -> f32 {
    f32::from_bits(((127 + least) as u32 + rng.below((most - least + 1) as usize) as u32) << 23)
}

/// Often along an axis, as the edges of the cube are.
fn direction(rng: &mut Rng) -> V {
    if rng.below(4) == 0 {
        V::AXES[rng.below(3)] * [1.0, -1.0][rng.below(2)]
    } else {
        wide(rng.direction())
    }
}

/// A shape that passes near a corner, an edge or a face of some triangle.
pub fn moving(rng: &mut Rng, triangles: &[Triangle], is_capsule: bool) -> Moving {
    let radius = rng.range(1.0, 2.0) * power_of_two(rng, -13, 2);
    let [a, b, c] = triangles[rng.below(triangles.len())].map(wide);
    let mut share = || f64::from(rng.range(-1.0, 1.0).max(0.0));
    let target = a.lerp(b, share()).lerp(c, share())
        + direction(rng) * f64::from(radius * rng.range(0.0, 1.5));
    let length = if is_capsule { rng.range(1.0, 2.0) * power_of_two(rng, -8, 0) } else { 0.0 };
    let half_axis = narrow(direction(rng) * f64::from(length));
    let run = direction(rng)
        * f64::from((radius + length) * rng.range(0.0, 4.0) + power_of_two(rng, -8, 3));
    let pace = power_of_two(rng, -4, 4);
    let path = Ray::new(narrow(target - run), narrow(run / f64::from(pace)))
        .up_to(pace * rng.range(0.5, 3.0));
    let path = if rng.below(4) == 0 { path.starting_at(pace * rng.range(0.0, 0.5)) } else { path };
    Moving { path, half_axis, radius }
}

fn by_tie_rule(mut hits: Vec<Hit>) -> Vec<Hit> {
    hits.sort_by(|a, b| a.t.total_cmp(&b.t).then(a.primitive.cmp(&b.primitive)));
    hits
}

fn digests(hits: &[Hit]) -> Vec<Digest> {
    hits.iter().map(|hit| Digest::of(Some(hit))).collect()
}

/// Checks that just the triangles that `touches` is sure of are listed, once each.
fn check_listed(
    hits: &[Hit],
    triangles: &[Triangle],
    touches: impl Fn(&Triangle) -> Option<bool>,
    query: impl std::fmt::Debug,
) {
    let mut counts = vec![0; triangles.len()];
    hits.iter().for_each(|hit| counts[hit.primitive as usize] += 1);
    for (triangle, count) in triangles.iter().zip(counts) {
        let is_right =
            touches(triangle).map_or(count <= 1, |touches| count == usize::from(touches));
        assert!(is_right, "listed {count} times: {query:?} {triangle:?}");
    }
}

fn check_sweeps<S: Swept>(is_capsule: bool, sweep_of: impl Fn(&Moving) -> Sweep<S>) {
    let (mut rng, mut kinds) = (Rng::new(10 + u64::from(is_capsule)), [0; 3]);
    for triangles in meshes() {
        let mesh = mesh(&triangles);
        let (mut sweeps, mut closest) = (Vec::new(), Vec::new());
        for _ in 0..400 {
            let moving = moving(&mut rng, &triangles, is_capsule);
            let sweep = sweep_of(&moving);
            let mut all = Vec::new();
            mesh.for_each_sweep_hit(sweep, |hit| all.push(*hit));
            let all = by_tie_rule(all);
            check_listed(
                &all,
                &triangles,
                |triangle| moving.touches(moving.path.t_max(), triangle),
                moving,
            );
            all.iter()
                .take(12)
                .for_each(|hit| moving.check_contact(&triangles[hit.primitive as usize], hit));
            kinds[all.first().map_or(0, |hit| 1 + usize::from(hit.depth > 0.0))] += 1;

            for isa in backends() {
                let (mesh, mut room) = (mesh.query().isa(isa), [Hit::default(); 5]);
                assert_eq!(
                    Digest::of(mesh.cast_sweep(sweep).as_ref()),
                    Digest::of(all.first()),
                    "{moving:?}"
                );
                assert_eq!(mesh.blocks_sweep(sweep), !all.is_empty());
                let written = mesh.sweep_hits(sweep, &mut room);
                assert_eq!(digests(&room[..written.count]), digests(&all[..all.len().min(5)]));
                assert_eq!(written.more, all.len() > 5);
            }
            let odd = mesh.query().filter(|hit| hit.primitive % 2 == 1).cast_sweep(sweep);
            assert_eq!(odd.as_ref(), all.iter().find(|hit| hit.primitive % 2 == 1));
            let front = mesh.query().cull_back_faces().cast_sweep(sweep);
            assert_eq!(front.as_ref(), all.iter().find(|hit| hit.front_face));
            sweeps.push(sweep);
            closest.push(all.first().copied());
        }
        for isa in backends() {
            let (mut hits, mut blocked) = (vec![Some(Hit::default()); 400], vec![true; 400]);
            mesh.query().isa(isa).cast_sweeps(&sweeps, &mut hits).unwrap();
            mesh.query().isa(isa).blocks_sweeps(&sweeps, &mut blocked).unwrap();
            assert!(hits == closest && blocked.into_iter().eq(closest.iter().map(Option::is_some)));
        }
    }
    assert!(kinds.iter().all(|&count| count > 30), "misses, hits and starts in contact: {kinds:?}");
}

#[test]
fn sphere_sweeps_agree_with_the_oracle() {
    check_sweeps(false, |moving| Sweep::sphere(moving.path, moving.radius));
}

#[test]
fn capsule_sweeps_agree_with_the_oracle() {
    check_sweeps(true, |moving| Sweep::capsule(moving.path, moving.half_axis, moving.radius));
}

#[test]
fn skip_option_blocks_just_what_gets_deeper_than_the_contacts_left() {
    let (mut rng, mut skipped) = (Rng::new(12), 0);
    for triangles in meshes() {
        let mesh = mesh(&triangles);
        for _ in 0..300 {
            let is_capsule = rng.below(2) == 0;
            let moving = moving(&mut rng, &triangles, is_capsule);
            let Moving { path, half_axis, radius } = moving;
            let (mut plain, mut blocking) = (Vec::new(), Vec::new());
            mesh.for_each_sweep_hit(Sweep::capsule(path, half_axis, radius), |hit| {
                plain.push(*hit)
            });
            mesh.for_each_sweep_hit(
                Sweep::capsule(path.leaving_surface(), half_axis, radius),
                |hit| blocking.push(*hit),
            );
            let is_left =
                |hit: &&Hit| wide(hit.normal).dot(wide(path.direction()).normalize()) > -1e-7;
            let allowed = plain.iter().filter(is_left).map(|hit| hit.depth).fold(0.0, f32::max);
            if allowed < 0.99 * radius && f64::from(radius) > 1e3 * moving.tolerance(&triangles[0])
            {
                let core = Moving { radius: radius - allowed, ..moving };
                check_listed(
                    &blocking,
                    &triangles,
                    |triangle| core.touches(path.t_max(), triangle),
                    moving,
                );
                assert!(blocking.iter().all(|hit| plain.contains(hit)), "{moving:?}");
                skipped += plain.len() - blocking.len();
            }
        }
    }
    assert!(skipped > 1000);
}

#[test]
fn sliding_over_a_tilted_floor_is_free_at_any_depth() {
    let mut rng = Rng::new(13);
    for _ in 0..40 {
        let up = wide(rng.direction());
        let ((x, y), origin) = (up.any_orthonormal_pair(), wide(rng.point(100.0)));
        let place = |[u, v, w]: [f32; 3]| {
            narrow(origin + x * f64::from(u) + y * f64::from(v) + up * f64::from(w))
        };
        let floor =
            mesh(&grid(8).into_iter().map(|triangle| triangle.map(place)).collect::<Vec<_>>());
        for sunk in [0.0, 1e-3, 0.2] {
            let ball = hitscan::slide::Character::sphere(0.5);
            let from = place([rng.range(1.0, 7.0), rng.range(1.0, 7.0), 0.5 - sunk]);
            let (u, v) = (rng.range(1.0, 7.0), rng.range(1.0, 7.0));
            let motion = narrow(wide(place([u, v, -1.0])) - wide(from));
            let end = floor.move_and_slide(&ball, from, motion, &mut []).unwrap().position;
            crate::assert_near(end, place([u, v, 0.5 + 0.5 / 128.0]), 2e-3);
        }
    }
}

#[test]
fn no_sphere_is_small_enough_to_pass_between_triangles() {
    let triangles = blob(2, 4);
    let mesh = mesh(&triangles);
    for ray in hitscan_tests::workloads::leak_rays(&triangles, [0.01, -0.02, 0.03]) {
        for radius in [0.0, 1e-30, 1e-12, 1e-7, 1e-4] {
            for path in [ray, ray.leaving_surface()] {
                assert!(mesh.blocks_sweep(Sweep::sphere(path, radius)), "{path:?} {radius}");
                assert!(mesh.blocks_sweep(Sweep::capsule(path, [radius, 0.0, 0.0], radius)));
            }
        }
    }
}

/// Every overlap, which each verb and backend must agree on.
fn overlaps(mesh: &hitscan::Mesh, shape: impl Region) -> Vec<Hit> {
    let mut all = Vec::new();
    mesh.for_each_overlap(shape, |hit| all.push(*hit));
    let all = by_tie_rule(all);
    for isa in backends() {
        let (mesh, mut room) = (mesh.query().isa(isa), [Hit::default(); 40]);
        assert_eq!(mesh.overlaps(shape), !all.is_empty());
        let written = mesh.overlap_hits(shape, &mut room);
        assert_eq!(digests(&room[..written.count]), digests(&all[..all.len().min(40)]));
        assert_eq!(written.more, all.len() > 40);
    }
    assert_eq!(
        mesh.deepest_overlap(shape).as_ref(),
        all.iter().min_by(|a, b| b.depth.total_cmp(&a.depth))
    );
    all
}

#[test]
fn sphere_and_capsule_overlaps_agree_with_the_oracle() {
    let (mut rng, mut pierced) = (Rng::new(14), 0);
    for triangles in meshes() {
        let mesh = mesh(&triangles);
        for round in 0..400 {
            let Moving { path, half_axis, radius } = moving(&mut rng, &triangles, round % 2 == 1);
            let center = path.at(path.t_max() / 2.0);
            let shape = Moving::at_rest(center, half_axis, radius);
            let [a, b] = [-1.0, 1.0].map(|side| narrow(wide(center) + wide(half_axis) * side));
            let all = match round % 2 {
                0 => overlaps(&mesh, Sphere::new(center, radius)),
                _ => overlaps(&mesh, Capsule::new(a, b, radius)),
            };
            check_listed(&all, &triangles, |triangle| shape.touches(0.0, triangle), shape);
            all.iter()
                .take(12)
                .for_each(|hit| shape.check_contact(&triangles[hit.primitive as usize], hit));
            pierced += all.iter().filter(|hit| hit.depth > radius).count();
        }
    }
    assert!(pierced > 50);
}

#[test]
fn box_overlaps_agree_with_clipping() {
    let (mut rng, mut found) = (Rng::new(15), 0);
    for triangles in meshes() {
        let mesh = mesh(&triangles);
        for round in 0..120 {
            let Moving { path, radius, .. } = moving(&mut rng, &triangles, false);
            let half_size = [(); 3].map(|()| radius * rng.range(0.0, 3.0));
            let mut cuboid = OrientedBox::new(path.at(path.t_max() / 2.0), half_size);
            let all = if round % 3 == 0 {
                let [low, high] =
                    [-1.0, 1.0].map(|side| narrow(wide(cuboid.center) + wide(half_size) * side));
                overlaps(&mesh, Aabb::new(low, high))
            } else {
                let z = wide(rng.direction());
                let x = z.cross(wide(rng.direction())).normalize();
                cuboid = cuboid.with_axes([x, z.cross(x), z].map(narrow));
                overlaps(&mesh, cuboid)
            };
            let tolerance =
                Moving::at_rest(cuboid.center, half_size, 0.0).tolerance(&[[1.0; 3]; 3]);
            let touches = |triangle: &Triangle| {
                let [tight, loose] = [-tolerance, tolerance]
                    .map(|margin| survives_clipping(triangle, &cuboid, margin));
                (tight == loose).then_some(tight)
            };
            check_listed(&all, &triangles, touches, cuboid);
            for hit in all.iter().take(12) {
                let triangle = &triangles[hit.primitive as usize];
                check_surface(triangle, hit, tolerance);
                assert!(
                    survives_clipping(&[hit.point; 3], &cuboid, tolerance),
                    "{cuboid:?} {hit:?}"
                );
                let pushed = |by: f64| OrientedBox {
                    center: narrow(wide(cuboid.center) + wide(hit.normal) * by),
                    ..cuboid
                };
                let depth = f64::from(hit.depth);
                assert!(
                    survives_clipping(triangle, &pushed(depth), 2.0 * tolerance),
                    "{cuboid:?} {hit:?}"
                );
                assert!(
                    !survives_clipping(triangle, &pushed(depth + 3.0 * tolerance), 0.0),
                    "{cuboid:?} {hit:?}"
                );
            }
            found += all.len();
        }
    }
    assert!(found > 1000);
}

#[test]
fn closest_point_agrees_with_the_oracle() {
    let mut rng = Rng::new(16);
    for triangles in meshes() {
        let (mesh, mut points, mut closest) = (mesh(&triangles), Vec::new(), Vec::new());
        for _ in 0..400 {
            let point = moving(&mut rng, &triangles, false).path.origin();
            let hit = mesh.closest_point(point, f32::INFINITY).unwrap();
            points.push(point);
            closest.push(hit);
            let triangle = &triangles[hit.primitive as usize];
            let tolerance = Moving::at_rest(point, [0.0; 3], 0.0).tolerance(triangle);
            let least = triangles
                .iter()
                .map(|triangle| distance(wide(point), triangle))
                .fold(f64::INFINITY, f64::min);
            check_surface(triangle, &hit, tolerance);
            assert!(
                (f64::from(hit.t) - least).abs() <= least * ACCURACY + 1e-11,
                "{point:?} {hit:?} {least}"
            );
            assert!(
                (wide(hit.point) + wide(hit.normal) * least).distance(wide(point)) <= tolerance
            );
            let earlier = mesh
                .query()
                .filter(|other| other.primitive < hit.primitive)
                .closest_point(point, hit.t);
            assert_eq!(earlier, None, "the tie rule");
            for isa in backends() {
                let mesh = mesh.query().isa(isa);
                for within in [f32::INFINITY, hit.t] {
                    assert_eq!(
                        Digest::of(mesh.closest_point(point, within).as_ref()),
                        Digest::of(Some(&hit))
                    );
                }
                assert_eq!(mesh.closest_point(point, hit.t.next_down()), None);
            }
        }
        for isa in backends() {
            let (mesh, mut hits) = (mesh.query().isa(isa), vec![Some(Hit::default()); 400]);
            mesh.closest_points(&points, f32::INFINITY, &mut hits).unwrap();
            let found: Vec<_> = hits.iter().flatten().copied().collect();
            assert_eq!(digests(&found), digests(&closest));

            let (odd, within) = (mesh.filter(|hit| hit.primitive % 2 == 1), closest[0].t);
            odd.closest_points(&points, within, &mut hits).unwrap();
            assert!(points.iter().map(|&point| odd.closest_point(point, within)).eq(hits));
        }
    }
}

#[test]
fn inside_test_agrees_with_the_winding_number() {
    let inverted = |triangles: Vec<Triangle>| triangles.into_iter().map(|[a, b, c]| [a, c, b]);
    let shrunk =
        blob(1, 6).into_iter().map(|triangle| triangle.map(|corner| corner.map(|x| x / 2.0)));
    let hollow = cube().into_iter().chain(inverted(shrunk.collect())).collect();
    let overlapping =
        cube().into_iter().flat_map(|triangle| [triangle, moved(triangle, [0.5; 3])]).collect();
    let mut rng = Rng::new(17);
    for triangles in [blob(2, 5), inverted(cube()).collect(), hollow, overlapping] {
        let (mesh, mut inside) = (mesh(&triangles), 0);
        for round in 0..400 {
            // Every other point sees a corner or the middle of an edge along the test's first ray.
            let [a, b, _] = triangles[rng.below(triangles.len())].map(wide);
            let behind = a.lerp(b, 0.5 * rng.below(2) as f64)
                - V::new(0.62, 0.71, 0.33) * f64::from(rng.range(0.1, 2.0));
            let point = if round % 2 == 0 { rng.point(1.3) } else { narrow(behind) };
            let is_inside = winding_number(wide(point), &triangles).abs() > 0.5;
            let distance = mesh.closest_point(point, f32::INFINITY).unwrap().t;
            for isa in backends() {
                let mesh = mesh.query().isa(isa);
                assert_eq!(mesh.contains_point(point), is_inside, "{point:?}");
                assert_eq!(
                    mesh.signed_distance(point, 9.0),
                    Some(if is_inside { -distance } else { distance })
                );
            }
            inside += usize::from(is_inside);
        }
        assert!((40..360).contains(&inside));
    }
}

#[test]
fn an_exact_touch_counts_at_any_angle() {
    // The plane 3x + 4z = 0, and shapes whose centres are 5 from it.
    let slope = mesh(&quad([
        [-40.0, -50.0, 30.0],
        [40.0, -50.0, -30.0],
        [40.0, 50.0, -30.0],
        [-40.0, 50.0, 30.0],
    ]));
    for step in -7..7 {
        let [x, y, z] = [3.0 + 4.0 * step as f32, step as f32, 4.0 - 3.0 * step as f32];
        assert_eq!(
            slope.deepest_overlap(Sphere::new([x, y, z], 5.0)).map(|hit| hit.depth),
            Some(0.0)
        );
        assert!(!slope.overlaps(Sphere::new([x, y, z], 5f32.next_down())));
        assert!(slope.overlaps(Aabb::new([x - 3.0, y, z - 4.0], [x, y, z])));
        let arriving = Ray::between([x + 7.0, y - 3.0, z + 11.0], [x, y, z]);
        assert_eq!(slope.cast_sphere(arriving, 5.0).map(|hit| hit.t), Some(1.0));
        let grazing = Ray::new([-77.0, y, 64.0], [4.0, 0.25, -3.0]);
        assert!(slope.cast_sphere(grazing, 5.0).is_some_and(|hit| (hit.t - 10.0).abs() < 1e-4));
    }
}
