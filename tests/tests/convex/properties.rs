//! Boxes and hulls at meshes against the oracle, from a thousandth of a triangle to larger than the
//! mesh.

use crate::checks::{Pair, travel};
use crate::seeds;
use crate::shape::{Form, with_shape};
use crate::shape::{Shape, lattice_point};
use crate::subject::{Subject, digests, with_sweep};
use crate::world::{World, middle};
use hitscan::{Collider, Hit, Mesh, Ray, Sweep};
use hitscan_tests::polytope::Polytope;
use hitscan_tests::shapes::{blob, cube, moved, soup, subdivided};
use hitscan_tests::{Rng, Triangle, narrow, wide};

/// Meshes about two units across: closed, full of slivers, far from the origin, and flawed.
pub fn meshes(seed: u64) -> Vec<Vec<Triangle>> {
    let far_off = blob(1, seed).into_iter().map(|it| moved(it, [3000.0, -200.0, 100.0]));
    let mut flawed = subdivided(&cube());
    flawed.extend([[[0.5; 3]; 3], [[-1.0; 3], [0.0; 3], [1.0; 3]], flawed[0]]);
    vec![blob(1, seed + 1), soup(60, seed), far_off.collect(), flawed]
}

/// Triangles with corners at multiples of a half.
pub fn lattice_mesh(rng: &mut Rng) -> Vec<Triangle> {
    let triangle = |_| moved([(); 3].map(|()| lattice_point(rng, 2)), lattice_point(rng, 5));
    (0..30).map(triangle).chain(cube()).collect()
}

#[test]
fn queries_agree_with_the_oracle() {
    let mut outcomes = [0; 3];
    for seed in seeds() {
        let mut rng = Rng::new(seed);
        for world in meshes(seed).iter().map(|triangles| World::mesh(triangles)) {
            for _ in 0..100 {
                let (shape, path) = world.random_query(&mut rng);
                world.check_queries(&shape, path, &mut outcomes);
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}

#[test]
fn queries_on_a_lattice_agree_with_the_oracle() {
    let mut outcomes = [0; 3];
    for seed in seeds() {
        let mut rng = Rng::new(seed);
        let world = World::mesh(&lattice_mesh(&mut rng));
        for _ in 0..400 {
            let (shape, path) = World::lattice_query(&mut rng);
            world.check_queries(&shape, path, &mut outcomes);
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}

#[test]
fn distances_of_spheres_and_capsules_agree_with_the_oracle() {
    for seed in seeds() {
        let mut rng = Rng::new(seed);
        for world in meshes(seed).iter().map(|triangles| World::mesh(triangles)) {
            for round in 0..60 {
                let origin = world.random_query(&mut rng).1.origin();
                world.check_closest(&Shape::round(&mut rng, 0.5f32.powi(round % 10)).at(origin));
            }
        }
    }
}

#[test]
fn a_mesh_gives_the_bits_of_its_triangles_alone() {
    for seed in seeds() {
        let mut rng = Rng::new(seed);
        for (on_lattice, triangles) in [(true, lattice_mesh(&mut rng)), (false, soup(40, seed))] {
            let world = World::mesh(&triangles);
            // With two far points beside it, no box rules the triangle out.
            let alone = |&it| Mesh::from_soup(&[it, [[-1e3; 3]; 3], [[1e3; 3]; 3]]).unwrap();
            let alone: Vec<_> = triangles.iter().map(alone).collect();
            let one_by_one = |ask: &dyn Fn(&Mesh) -> Option<Hit>| {
                let named = |(primitive, mesh)| {
                    let mut hit = ask(mesh).filter(|hit| hit.primitive == 0)?;
                    hit.primitive = primitive;
                    Some(hit)
                };
                let mut hits: Vec<_> = (0..).zip(&alone).filter_map(named).collect();
                hits.sort_by(|a, b| a.t.total_cmp(&b.t));
                digests(&hits)
            };
            for _ in 0..100 {
                let (shape, path) = match on_lattice {
                    true => World::lattice_query(&mut rng),
                    false => world.random_query(&mut rng),
                };
                let swept =
                    one_by_one(&|it| with_sweep!(&shape, |sweep| it.cast_sweep(sweep(path))));
                assert_eq!(
                    digests(&world.subject.sweep(&shape, path)),
                    swept,
                    "{shape:?} {path:?}"
                );
                let met = one_by_one(&|mesh| with_shape!(&shape, |it| mesh.deepest_overlap(it)));
                assert_eq!(digests(&world.subject.overlap(&shape)), met, "{shape:?}");
                let near = one_by_one(&|mesh| with_shape!(&shape, |it| mesh.closest_to(it, 99.0)));
                let closest = world.subject.closest(&shape, 99.0);
                assert_eq!(digests(closest.as_slice()), near[..1], "{shape:?}");
            }
        }
    }
}

#[test]
fn a_batch_gives_the_bits_of_its_sweeps_alone() {
    for seed in seeds() {
        let (world, mut rng) = (World::mesh(&blob(2, seed)), Rng::new(seed));
        for round in 0..8 {
            let shape = Shape::random(&mut rng, 0.5f32.powi(round));
            let path = |i| match (i % 5, world.random_query(&mut rng).1) {
                (0, path) => path.leaving_surface(),
                (1, path) if i % 3 == 0 => path.up_to(f32::NAN),
                (_, path) => path,
            };
            let paths: Vec<_> = (0..50).map(path).collect();
            let alone: Vec<_> = paths.iter().map(|&it| world.subject.cast(&shape, it)).collect();
            assert_eq!(world.subject.cast_all(&shape, &paths), alone, "{shape:?}");
        }
    }
}

#[test]
fn a_limit_just_at_a_hit_keeps_it() {
    for seed in seeds() {
        let mut rng = Rng::new(seed);
        for world in meshes(seed).iter().map(|triangles| World::mesh(triangles)) {
            for _ in 0..60 {
                let (shape, path) = world.random_query(&mut rng);
                let Some(hit) = world.subject.cast(&shape, path) else { continue };
                for limit in [hit.t, f32::INFINITY] {
                    let again = world.subject.cast(&shape, path.up_to(limit));
                    assert_eq!(again, Some(hit), "{shape:?} {path:?}");
                }
            }
        }
    }
}

/// The greatest depth of a shape in a piece along a path. Depth is concave in `t`.
fn deepest_on(path: Ray, shape: &Polytope, piece: &Polytope) -> f64 {
    let depth = |offset| -shape.moved(offset).gap(piece);
    let (mut from, mut to) = (travel(path, path.t_min()), travel(path, path.t_max()));
    for _ in 0..30 {
        let (early, late) = (from.lerp(to, 0.45), from.lerp(to, 0.55));
        if depth(early) < depth(late) { from = early } else { to = late }
    }
    depth(from)
}

#[test]
fn skip_option_blocks_just_what_gets_deeper_than_the_contacts_left() {
    let mut outcomes = [0; 2];
    for seed in seeds() {
        let (world, mut rng) = (World::mesh(&blob(1, seed)), Rng::new(seed));
        for round in 0..150 {
            let half = [(); 3].map(|()| rng.range(0.1, 0.3));
            let rounded = Shape::box_hull(half, 0.05);
            let shape = [&Shape::boxes(half)[..], &[rounded]].concat()[round % 3]
                .turned(crate::shape::rotation(&mut rng));
            let under = middle(&world.pieces[&[0, 0, rng.below(48) as u32]]);
            let shape = shape.over(under, under.normalize(), rng.range(-0.04, 0.01).into());
            let motion = narrow(wide(rng.direction()) * 0.5 + under * 0.1);
            let path = Ray::new(shape.origin, motion).up_to(1.0);

            let plain = world.subject.sweep(&shape, path);
            let blocking = world.subject.sweep(&shape, path.leaving_surface());
            assert!(blocking.iter().all(|hit| plain.contains(hit)), "{shape:?} {path:?}");
            let is_left = |hit: &&Hit| wide(hit.normal).dot(wide(motion)) > 0.0;
            let below_face = |hit: &Hit| {
                let (point, face) = (wide(hit.point), wide(hit.face_normal));
                let face = face * face.dot(wide(shape.origin) - point).signum();
                let sunk = (shape.polytope().reach(-face) + point.dot(face)) as f32;
                (sunk <= 4.0 * hit.depth && face.dot(wide(motion)) > 0.0).then_some(sunk)
            };
            let depths = plain.iter().filter(is_left).map(|hit| hit.depth);
            let starts = plain.iter().filter(|hit| hit.t == 0.0);
            let allowed = depths.chain(starts.filter_map(below_face)).fold(0.0, f32::max);
            // Any deeper, and what the centre passes through would block as well.
            for hit in plain.iter().take(4).filter(|_| allowed < 0.09) {
                let pair = Pair::new(&shape, &world.pieces[&[0, 0, hit.primitive]]);
                let excess = deepest_on(path, &shape.polytope(), pair.piece) - f64::from(allowed);
                let is_only_left = hit.depth > 0.0 && is_left(&hit);
                if is_only_left || excess.abs() > 8.0 * pair.tolerance {
                    let blocks = !is_only_left && excess > 0.0;
                    assert_eq!(blocking.contains(hit), blocks, "{pair:?} {path:?} by {excess}");
                    outcomes[usize::from(blocks)] += 1;
                }
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}

#[test]
fn sliding_over_a_tilted_floor_is_free_at_any_depth() {
    for seed in seeds() {
        let mut rng = Rng::new(seed);
        for _ in 0..300 {
            // The plane 3x + 4z = 0 through whole numbers, so that the floor is truly flat.
            let origin = lattice_point(&mut rng, 200);
            let place = |[u, v, _]: [f32; 3]| narrow(wide(origin) + wide([u, v, -0.75 * u]));
            let floor: Vec<_> =
                hitscan_tests::shapes::grid(12).iter().map(|it| it.map(place)).collect();
            let floor = Subject::mesh(&floor);
            for height in [0.0, -1e-3, -0.1] {
                let shape = match rng.below(3) {
                    0 => Shape::cuboid([0.5, 0.3, 0.7]),
                    kind => Shape::rock(&mut rng, 20, 0.8, 0.1 * (kind - 1) as f32),
                };
                let start = wide(place([rng.range(4.0, 8.0), rng.range(4.0, 8.0), 0.0]));
                let shape = shape.turned(crate::shape::rotation(&mut rng));
                let shape = shape.over(start, wide([0.6, 0.0, 0.8]), height);
                let [u, v, _] = lattice_point(&mut rng, 4);
                let path = Ray::new(shape.origin, [u, v, -0.75 * u]).up_to(1.0).leaving_surface();
                assert_eq!(floor.cast(&shape, path), None, "{shape:?} {path:?} {origin:?}");
            }
        }
    }
}
