//! Every other kind of collider, against the oracle.

use crate::checks::travel;
use crate::seeds;
use crate::shape::{Form, Shape, lattice_point, rotation};
use crate::subject::Subject;
use crate::world::{Key, World, polytopes};
use hitscan::mesh::Builder;
use hitscan::scene::{Part, Selection};
use hitscan::solid::Solid;
use hitscan::voxel::{CellBox, Lattice};
use hitscan::{
    Capsule, Mesh, Model, OrientedBox, OrientedHull, Plane, Pose, Ray, Scene, SolidSet, Sphere,
    Transform, VoxelGrid,
};
use hitscan_tests::oracle::ACCURACY;
use hitscan_tests::polytope::Polytope;
use hitscan_tests::shapes::{DOWN, blob, cube};
use hitscan_tests::{Rng, V, narrow, wide};

type Pieces = Vec<(Key, Polytope)>;

fn solid(shape: &Shape) -> Solid<'_> {
    let Shape { origin, rotation, .. } = *shape;
    match &shape.form {
        Form::Sphere(radius) => Sphere::new(origin, *radius).into(),
        Form::Capsule(_, radius) => {
            let ends = shape.polytope().corners;
            Capsule::new(narrow(ends[0]), narrow(ends[1]), *radius).into()
        }
        Form::Box(half) => OrientedBox::new(origin, *half).with_rotation(rotation).into(),
        Form::Hull(hull, _) => OrientedHull::new(&**hull, origin).with_rotation(rotation).into(),
    }
}

/// Solids of every form that is convex and has an end.
fn solids(rng: &mut Rng, on_lattice: bool) -> (SolidSet, Pieces) {
    let shape = |i| match (i % 3, on_lattice) {
        (0, _) => Shape::round(rng, 0.5).at(lattice_point(rng, 4)),
        (_, true) => Shape::on_lattice(rng).at(lattice_point(rng, 4)),
        (_, false) => Shape::random(rng, 0.7).at(rng.point(2.0)),
    };
    let shapes: Vec<_> = (0..12).map(shape).collect();
    let pentagon = [[0.0, 0.0], [2.0, -0.5], [3.0, 1.0], [1.5, 3.0], [-0.5, 1.5]];
    let pentagon = pentagon.map(|[x, y]| [x, y, (x + y) / 4.0 - 1.0]);
    let triangle = [(); 3].map(|()| lattice_point(rng, 4));
    let flat = [Solid::polygon(&pentagon), Solid::triangle(triangle)];
    let set = SolidSet::build(&shapes.iter().map(solid).chain(flat).collect::<Vec<_>>()).unwrap();
    let flat =
        [&pentagon[..], &triangle].map(|it| Polytope::new(it.iter().copied().map(wide), 0.0));
    let pieces = shapes.iter().map(Shape::polytope).chain(flat);
    (set, (0..).zip(pieces).map(|(id, piece)| ([0, 0, id], piece)).collect())
}

/// Cells that do not touch, each of its own material.
fn voxels(rng: &mut Rng, sides: [f32; 3]) -> (VoxelGrid, Pieces) {
    let mut grid = VoxelGrid::new(Lattice::with_sides([0.0; 3], sides).unwrap());
    let mut pieces = Vec::new();
    for material in (0..27).filter(|&i| i == 13 || rng.below(2) == 0) {
        let cell = [material % 3, material / 3 % 3, material / 9].map(|i| 2 * i - 2);
        grid.set(cell, material as u16).unwrap();
        let center = V::from(cell.map(f64::from)) + 0.5;
        let piece = Polytope::cuboid(V::splat(0.5)).mapped(|it| (it + center) * wide(sides));
        pieces.push(([0, 0, material as u32], piece));
    }
    (grid, pieces)
}

/// The pieces under a transform, with one number of their keys replaced.
fn placed(pieces: &Pieces, transform: Transform, (slot, number): (usize, u32)) -> Pieces {
    let [x, y, z, offset] = transform.columns().map(wide);
    let place = |(key, piece): &(Key, Polytope)| {
        let (mut key, mut piece) = (*key, piece.mapped(|p| x * p.x + y * p.y + z * p.z + offset));
        (key[slot], piece.radius) = (number, piece.radius * x.length());
        (key, piece)
    };
    pieces.iter().map(place).collect()
}

fn transform(rng: &mut Rng, scale: [f32; 3]) -> Transform {
    let [x, y, z, _] = Transform::from_quaternion(rotation(rng)).columns();
    let [x, y, z] = [(x, 0), (y, 1), (z, 2)].map(|(axis, i)| axis.map(|it| it * scale[i]));
    Transform::from_columns([x, y, z, rng.point(3.0)])
}

const EVEN: [[f32; 3]; 3] = [[1.0; 3], [0.6; 3], [-1.7, 1.7, 1.7]];
const UNEVEN: [[f32; 3]; 2] = [[2.0, 0.3, 1.0], [0.5, -1.5, 1.0]];

fn ball(seed: u64) -> (Mesh, Pieces) {
    let triangles = blob(0, seed);
    let pieces = polytopes(&triangles).map(|(index, piece)| ([0, 0, index], piece)).collect();
    (Mesh::from_soup(&triangles).unwrap(), pieces)
}

/// A part under each kind of transform.
fn pose(rng: &mut Rng) -> (Pose, Pieces) {
    let (mesh, pieces) = ball(rng.bits());
    let transforms: Vec<_> = EVEN.iter().chain(&UNEVEN).map(|&it| transform(rng, it)).collect();
    let parts = transforms.iter().map(|&it| Part::new().placed(it).mesh(0)).collect::<Vec<_>>();
    let pieces = (0..).zip(transforms).flat_map(|(part, it)| placed(&pieces, it, (1, part)));
    (Pose::new(Model::new(parts, vec![mesh]).unwrap()).unwrap(), pieces.collect())
}

/// Checks every query on the worlds that `make` gives.
fn check(on_lattice: bool, make: impl Fn(&mut Rng) -> World) {
    let (mut outcomes, mut manifolds) = ([0; 3], 0);
    for seed in seeds() {
        let mut rng = Rng::new(seed);
        for _ in 0..2 {
            let world = make(&mut rng);
            for round in 0..40 {
                let (shape, path) = match on_lattice {
                    true => World::lattice_query(&mut rng),
                    false => world.random_query(&mut rng),
                };
                world.check_queries(&shape, path, &mut outcomes);
                let t = world.subject.cast(&shape, path).map_or(0.0, |hit| hit.t);
                let round_shape = Shape::round(&mut rng, 0.3).at(path.at(t));
                world.check_closest(&round_shape);
                let shape = if round % 4 == 0 { round_shape } else { shape.at(path.at(t)) };
                manifolds += world.check_manifolds(&shape, 0.01).len();
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 1) && manifolds > 15, "{outcomes:?} {manifolds}");
}

#[test]
fn solids_agree_with_the_oracle() {
    for on_lattice in [false, true] {
        check(on_lattice, |rng| {
            let (set, pieces) = solids(rng, on_lattice);
            World::new(Subject::of(set), pieces)
        });
    }
}

#[test]
fn voxels_agree_with_the_oracle() {
    for (on_lattice, sides) in [(false, [0.7, 1.1, 0.4]), (true, [1.0; 3])] {
        check(on_lattice, |rng| {
            let (grid, pieces) = voxels(rng, sides);
            World::new(Subject::of(grid), pieces)
        });
    }
}

#[test]
fn poses_agree_with_the_oracle() {
    check(false, |rng| {
        let (pose, pieces) = pose(rng);
        World::new(Subject::of(pose), pieces)
    });
}

#[test]
fn scenes_agree_with_the_oracle() {
    check(false, |rng| {
        let (mut scene, mut all) = (Scene::<hitscan::Shape>::new(), Vec::new());
        let mut add = |rng: &mut Rng, member: hitscan::Shape, pieces: Pieces, scales: &[_]| {
            let scale = scales[rng.below(scales.len())];
            let transform = transform(rng, scale);
            let instance = scene.edit().insert(member, transform).unwrap().index();
            all.extend(placed(&pieces, transform, (0, instance)));
        };
        for scales in [&EVEN[..], &UNEVEN] {
            let (mesh, pieces) = ball(rng.bits());
            add(
                rng,
                mesh.rebuilt(Builder::new().compact()).unwrap().into(),
                pieces.clone(),
                scales,
            );
            add(rng, mesh.into(), pieces, scales);
        }
        let (set, pieces) = solids(rng, false);
        add(rng, set.into(), pieces, &EVEN);
        let (grid, pieces) = voxels(rng, [0.7, 1.1, 0.4]);
        add(rng, grid.into(), pieces, &EVEN);
        let (pose, pieces) = pose(rng);
        add(rng, pose.into(), pieces, &[EVEN[1], UNEVEN[1]]);
        World::new(Subject::of(scene), all)
    });
}

#[test]
fn a_plane_and_an_inverse_sphere_meet_the_farthest_corner() {
    let up = V::new(0.6, 0.0, 0.8);
    let floor = Solid::from(Plane::new(narrow(up * -5.0), [3.0, 0.0, 4.0]));
    let below = |shape: &Polytope| 5.0 - shape.reach(-up);
    let around = |shape: &Polytope| {
        5.0 - shape.radius - shape.corners.iter().map(|it| it.length()).fold(0.0, f64::max)
    };
    type Gap<'a> = &'a dyn Fn(&Polytope) -> f64;
    let gaps: [(_, Gap); 2] = [(floor, &below), (Solid::inverse_sphere([0.0; 3], 5.0), &around)];
    let tolerance = 16.0 * ACCURACY;
    for seed in seeds() {
        let mut rng = Rng::new(seed);
        for (solid, gap) in gaps {
            let set = Subject::of(SolidSet::build(&[solid]).unwrap());
            for _ in 0..100 {
                let shape = Shape::random(&mut rng, 0.5).at(rng.point(1.0));
                let path = Ray::new(shape.origin, narrow(wide(rng.point(0.5)) - up));
                let hit = set.cast(&shape, path).unwrap();
                let left = gap(&shape.polytope().moved(travel(path, hit.t)));
                assert!(left.abs() <= tolerance, "{shape:?} {path:?} {hit:?}");

                for share in [0.5, 1.05] {
                    let shape = shape.at(path.at(share * hit.t));
                    let (expected, hit) =
                        (gap(&shape.polytope()), set.closest(&shape, 9.0).unwrap());
                    let check = |error: f64| assert!(error.abs() <= tolerance, "{shape:?} {hit:?}");
                    // In a sphere, one corner may have to come out along another's normal.
                    let at_least =
                        |error: f64| check(error - error.clamp(0.0, -0.1 * expected.min(0.0)));
                    at_least(f64::from(hit.depth - hit.t) + expected);
                    check(gap(&Polytope::point(wide(hit.point))));
                    assert_eq!(set.overlap(&shape).len(), usize::from(expected < 0.0), "{shape:?}");
                    let deepest = set.manifolds(&shape, 0.0).first().map(crate::checks::depth_of);
                    at_least(f64::from(deepest.unwrap_or(0.0)) + expected.min(0.0));
                }
            }
        }
    }
}

#[test]
fn rough_voxel_ground_is_met_where_its_cells_are() {
    for seed in seeds() {
        let mut rng = Rng::new(seed);
        let (mut grid, mut cells) = (VoxelGrid::new(Lattice::UNIT), Vec::new());
        for [x, y] in (0..144).map(|i| [i % 12 - 6, i / 12 - 6]) {
            let top = rng.below(3) as i32;
            grid.fill_box(CellBox::new([x, y, -3], [x, y, top]), 1).unwrap();
            let [low, high] = [[x, y, -3], [x + 1, y + 1, top + 1]].map(|it| it.map(|i| i as f32));
            cells.push(Solid::from(OrientedBox::from(hitscan::Aabb::new(low, high))));
        }
        let (grid, columns) = (Subject::of(grid), Subject::of(SolidSet::build(&cells).unwrap()));
        for round in 0..60 {
            let [x, y, _] = rng.point(3.0);
            let shape = Shape::random(&mut rng, [0.01, 0.3, 1.0][round % 3]).at([x, y, 8.0]);
            let path = Ray::new(shape.origin, narrow(wide(rng.point(0.2)) + wide(DOWN)));
            let ask = |it: &Subject| [it.cast(&shape, path), it.closest(&shape, 99.0)];
            for (found, expected) in ask(&grid).into_iter().zip(ask(&columns)) {
                let error = found.unwrap().t - expected.unwrap().t;
                assert!(error.abs() < 1e-4, "{shape:?} {path:?} {found:?} {expected:?}");
            }
        }
    }
}

#[test]
fn the_box_and_sphere_that_stand_for_a_model_are_solid() {
    let model = Model::new(vec![Part::new().mesh(0)], vec![Mesh::from_soup(&cube()).unwrap()]);
    let mut scene = Scene::new();
    let place = Transform::from_scale([2.0; 3]).translated([0.0, 0.0, -2.0]);
    scene.edit().insert(Pose::new(model.unwrap()).unwrap(), place).unwrap();
    let scene = &*Box::leak(Box::new(scene));
    for (selection, top) in [
        (Selection::new().part_boxes(), 0.0),
        (Selection::new().bounding_sphere(), 12f32.sqrt() - 2.0),
    ] {
        let proxy = Subject::of(scene.select(Box::leak(Box::new(selection))));
        for shape in &Shape::boxes([0.5; 3]) {
            let is_near = |found: f32, expected: f32| (found - expected).abs() < 1e-4;
            let hit = proxy.cast(shape, Ray::new([0.25, 0.0, 5.0], DOWN)).unwrap();
            assert!(is_near(hit.t, 4.5 - top), "{hit:?}");
            assert!(is_near(proxy.closest(&shape.at([0.25, 0.0, 5.0]), 9.0).unwrap().t, 4.5 - top));
            let sunk = shape.at([0.0, 0.0, top + 0.25]);
            assert!(is_near(proxy.overlap(&sunk)[0].depth, 0.25));
            assert!(is_near(crate::checks::depth_of(&proxy.manifolds(&sunk, 0.0)[0]), 0.25));
            assert_eq!(proxy.overlap(&shape.at([0.0, 0.0, -2.0])).len(), 1);
        }
    }
}
