//! Every verb gives the bits that it gives on the mesh.

use hitscan::body::{self, Body, PairHit};
use hitscan::convex::Manifold;
use hitscan::slide::{Character, Walk};
use hitscan::{
    Capsule, Collider, ConvexHull, Hit, Isa, Mesh, OrientedBox, Ray, Scene, Sphere, Sweep,
    Transform,
};
use hitscan_tests::{Rng, shapes};

use crate::ground::Ground;

/// Each size with each kind of relief.
const SEEDS: std::ops::Range<u64> = 0..55;

/// The answers to a ray. As text, they tell −0 from 0.
fn ray_answers(collider: &impl Collider, ray: Ray) -> String {
    let (hit, mut crossings, mut all) = (collider.cast_ray(ray), [Hit::default(); 3], Vec::new());
    let written = collider.crossings(ray, &mut crossings);
    collider.for_each_hit(ray, |hit| all.push((hit.primitive, hit.t.to_bits())));
    all.sort_unstable();
    let (mut batch, mut blocked) = ([Some(Hit::default())], [true]);
    collider.cast_rays(&[ray], &mut batch).and(collider.blocks_rays(&[ray], &mut blocked)).unwrap();
    assert_eq!((batch[0], blocked[0], collider.blocks(ray)), (hit, hit.is_some(), hit.is_some()));
    let material = hit.map(|hit| collider.material(&hit));
    format!("{hit:?}\n{material:?}\n{written:?} {crossings:?}\n{all:?}")
}

/// The answers to each query that has a size, which is about `size`, along `path` or at `point`.
fn shape_answers(
    collider: &impl Collider,
    hull: &ConvexHull,
    (path, point): (Ray, [f32; 3]),
    size: f32,
    mut rng: Rng,
) -> String {
    let (radius, axis) = (size * [0.0, 0.3, 1.0, 2.5][rng.below(4)], rng.point(size));
    let (half, [x, y, z]) = (rng.point(size).map(f32::abs), rng.point(1.0));
    let (turn, capsule) =
        ([x, y, z, 0.5], Capsule::new(point, [0, 1, 2].map(|i| point[i] + axis[i]), radius));
    let cuboid = OrientedBox::new(point, half).with_rotation(turn);
    let hits = [
        collider.cast_sphere(path, radius),
        collider.cast_capsule(path, axis, radius),
        collider.cast_box(path, half, turn),
        collider.cast_hull(path, hull, turn),
        collider.closest_point(point, f32::INFINITY),
        collider.closest_to(capsule, size),
        collider.closest_to(cuboid, 2.0 * size),
        collider.deepest_overlap(Sphere::new(point, radius)),
        collider.deepest_overlap(cuboid),
    ];
    let (mut swept, mut touched, mut manifolds) =
        ([Hit::default(); 2], [Hit::default(); 2], [Manifold::default(); 4]);
    let written = [
        collider.sweep_hits(Sweep::sphere(path, radius), &mut swept),
        collider.overlap_hits(capsule, &mut touched),
        collider.manifolds(cuboid, 0.1 * size, &mut manifolds),
    ];
    let any =
        (collider.blocks_sweep(Sweep::capsule(path, axis, radius)), collider.overlaps(cuboid));
    let inside = (
        collider.winding_number(point),
        collider.contains_point(point),
        collider.signed_distance(point, size),
    );
    let hits = hits.map(|hit| format!("{hit:?}")).join("\n");
    format!("{hits}\n{swept:?}\n{touched:?}\n{manifolds:?}\n{written:?} {any:?}\n{inside:?}")
}

#[track_caller]
fn assert_same([field, mesh]: [String; 2], case: impl std::fmt::Debug) {
    for (line, (field, mesh)) in field.lines().zip(mesh.lines()).enumerate() {
        assert_eq!(field, mesh, "answer {line} of {case:?}");
    }
}

fn isa(round: usize) -> Isa {
    Isa::available().cycle().nth(round).unwrap()
}

fn pebble(size: f32) -> ConvexHull {
    let rng = &mut Rng::new(1);
    ConvexHull::build(&Vec::from_iter((0..9).map(|_| rng.point(size)))).unwrap()
}

#[test]
fn rays_answer_as_on_the_mesh() {
    let mut hits = 0;
    for seed in SEEDS {
        let (ground, rng) = (Ground::random(seed), &mut Rng::new(seed));
        for round in 0..150 {
            let ray = ground.ray(rng);
            let ask = |view: &_| {
                let query = Collider::query(view)
                    .isa(isa(round))
                    .filter(|hit| round % 4 != 0 || hit.primitive % 3 != 0);
                ray_answers(&if round % 5 == 0 { query.cull_back_faces() } else { query }, ray)
            };
            assert_same(ground.both().each_ref().map(ask), (seed, ray));
            hits += usize::from(ground.field.blocks(ray));
        }
    }
    assert!(hits > 40 * SEEDS.count(), "only {hits} rays hit");
}

#[test]
fn a_batch_with_many_rays_in_flight_answers_as_single_rays_do() {
    for seed in SEEDS {
        let (ground, rng) = (Ground::random(seed), &mut Rng::new(seed));
        let mut rays = Vec::from_iter((0..100).map(|_| ground.ray(rng)));
        rays[7] = Ray::new([f32::NAN; 3], [1.0; 3]);
        let field = ground.field.query().isa(isa(seed as usize));
        let (mut hits, mut blocked) = ([Some(Hit::default()); 101], [true; 101]);
        field.cast_rays(&rays, &mut hits).and(field.blocks_rays(&rays, &mut blocked)).unwrap();
        for (at, &ray) in rays.iter().enumerate() {
            let hit = field.cast_ray(ray);
            assert_eq!(
                format!("{:?}", (hits[at], blocked[at])),
                format!("{:?}", (hit, hit.is_some()))
            );
        }
        assert_eq!((hits[100], blocked[100]), (Some(Hit::default()), true));
    }
}

#[test]
fn shapes_answer_as_on_the_mesh() {
    for seed in SEEDS {
        let (ground, rng) = (Ground::random(seed), &mut Rng::new(seed));
        let hull = pebble(ground.cell());
        for round in 0..9 {
            let case = (ground.ray(rng), ground.point(rng));
            let ask = |view: &_| {
                let query = Collider::query(view).isa(isa(round));
                shape_answers(
                    &query,
                    &hull,
                    case,
                    ground.cell(),
                    Rng::new(seed << 8 | round as u64),
                )
            };
            assert_same(ground.both().each_ref().map(ask), (seed, round, case));
        }
    }
}

/// Motion for one frame, from near the ground: it may cross into the next block, and is far from unit length.
#[test]
fn short_sweeps_answer_as_on_the_mesh() {
    let mut later_hits = 0;
    for seed in SEEDS {
        let (ground, rng) = (Ground::random(seed), &mut Rng::new(seed));
        let size = ground.cell();
        for round in 0..200 {
            let (motion, scale) = (rng.point(1.5 * size), [1.0, 0.01, 100.0][round % 3]);
            let path = Ray::new(ground.point(rng), motion.map(|part| part * scale));
            let (path, axis) = (path.up_to(1.0 / scale), rng.point(0.2 * size));
            let radius = rng.range(0.01, 0.3) * size;
            let hits = ground.both().map(|view| {
                let query = view.query().isa(isa(round / 3));
                [query.cast_sphere(path, radius), query.cast_capsule(path, axis, radius)]
            });
            later_hits += hits[1].iter().flatten().filter(|hit| hit.t > 0.0).count();
            assert_same(hits.map(|hits| format!("{hits:?}")), (seed, path, axis, radius));
        }
    }
    assert!(later_hits > 10 * SEEDS.count(), "only {later_hits} hit after the start");
}

#[test]
fn a_filtered_winding_number_is_the_meshs() {
    for seed in SEEDS {
        let ground = Ground::random(seed);
        let point = ground.point(&mut Rng::new(seed));
        let ask = |view: &_| {
            Collider::query(view).filter(|hit| hit.primitive % 7 > 1).winding_number(point)
        };
        let [field, mesh] = ground.both().each_ref().map(ask);
        assert_eq!(field.to_bits(), mesh.to_bits(), "seed {seed}: {field} and {mesh}");
    }
}

fn transform(rng: &mut Rng, size: f32) -> Transform {
    let scale = [[1.0; 3], [1.5; 3], [1.0, -1.0, 1.0], [0.6, 2.0, -1.3]][rng.below(4)];
    let shear = Transform::from_axis_angle(rng.direction(), [0.0, 1.0][rng.below(2)]);
    let turn = Transform::from_axis_angle(rng.direction(), rng.range(0.0, 6.0));
    (turn * Transform::from_scale(scale) * shear).translated(rng.point(100.0 * size))
}

#[test]
fn an_instance_answers_as_the_mesh_does_under_any_transform() {
    for seed in SEEDS {
        let (ground, rng) = (Ground::random(seed), &mut Rng::new(seed));
        let (placed, hull) = (transform(rng, ground.cell()), pebble(ground.cell()));
        let scenes = ground.both().map(|view| {
            let mut scene = Scene::new();
            let mut edit = scene.edit();
            edit.insert(view, placed).unwrap();
            edit.commit().unwrap();
            scene
        });
        for round in 0..4 {
            let [from, to] = [(); 2].map(|()| placed.point(ground.point(rng)));
            let ray = Ray::between(from, to);
            let ask = |scene: &Scene<_>| {
                let query = scene.query().isa(isa(round));
                ray_answers(&query, ray)
                    + &shape_answers(&query, &hull, (ray, to), ground.cell(), Rng::new(seed))
            };
            assert_same(scenes.each_ref().map(ask), (seed, placed, ray));
        }
    }
}

#[test]
fn a_body_meets_the_field_as_it_does_the_mesh() {
    let (rock, mut touching) = (Mesh::from_soup(&shapes::blob(1, 3)).unwrap(), 0);
    for seed in SEEDS {
        let (ground, rng) = (Ground::random(seed), &mut Rng::new(seed));
        let (placed, size) = (transform(rng, ground.cell()), ground.cell());
        for _ in 0..3 {
            let at =
                Transform::from_scale([1.5 * size; 3]).translated(placed.point(ground.point(rng)));
            let (rock, path) = (
                Body::new(&rock, at).unwrap(),
                Ray::new([0.0; 3], rng.point(4.0 * size)).up_to(1.0),
            );
            let ask = |view: &_| {
                let (ground, mut pairs, mut contacts) =
                    (Body::new(view, placed).unwrap(), Vec::new(), [PairHit::default(); 4]);
                body::for_each_pair(&rock, &ground, |hit| {
                    pairs.push((hit.a.primitive, hit.b.primitive))
                });
                pairs.sort_unstable();
                touching += usize::from(body::touches(&ground, &rock));
                let written = body::contacts(&rock, &ground, &mut contacts);
                let (closest, cast) = (
                    body::closest(&ground, &rock, f32::INFINITY),
                    body::cast(&rock, path, &ground),
                );
                format!(
                    "{pairs:?}\n{closest:?}\n{cast:?}\n{written:?} {contacts:?}\n{}",
                    body::overlaps(&rock, &ground)
                )
            };
            assert_same(ground.both().each_ref().map(ask), (seed, at));
        }
    }
    assert!(touching > SEEDS.count(), "only {touching} touch");
}

#[test]
fn a_character_walks_the_same_path_as_on_the_mesh() {
    for seed in SEEDS.filter(|seed| seed % 5 == 1) {
        let (ground, rng) = (Ground::random(seed), &mut Rng::new(seed));
        let size = ground.cell();
        let walk = Walk::new([0.0, 1.0, 0.0]).step_height(0.3 * size).snap_distance(0.2 * size);
        let character = Character::capsule([0.0, 0.5 * size, 0.0], 0.4 * size).walking(walk);
        let [x, y, z] = ground.point(rng);
        let (mut position, mut heading) = ([x, y + 2.0 * size, z], [0.0; 3]);
        for frame in 0..120 {
            heading = if frame % 30 == 0 { rng.point(0.2 * size) } else { heading };
            let motion = [heading[0], -0.2 * size, heading[2]];
            let moves = ground
                .both()
                .map(|view| view.move_and_slide(&character, position, motion, &mut []));
            assert_same(moves.each_ref().map(|moved| format!("{moved:?}")), (seed, frame));
            position = moves[0].as_ref().map_or(position, |moved| moved.position);
        }
    }
}
