//! A flat floor has one normal, however it is cut up and however a shape lies on it.

use crate::checks::{check_form, depth_of, is_contact};
use crate::seeds;
use crate::shape::{Shape, rotation};
use crate::subject::Subject;
use glam::Quat;
use hitscan::solid::Solid;
use hitscan::voxel::{CellBox, Lattice};
use hitscan::{Aabb, Mesh, OrientedBox, Scene, SolidSet, Transform, VoxelGrid};
use hitscan_tests::oracle::ACCURACY;
use hitscan_tests::shapes::{grid, moved, subdivided};
use hitscan_tests::{Rng, Triangle, V, wide};

const MARGIN: f32 = 0.05;
/// The side of the smallest squares that floors are cut into.
const CELL: f32 = 0.25;

/// Where a floor over [0, 6]² at z = 0 is put: as it is, tilted, far away, and both.
fn places() -> [Transform; 4] {
    let tilted = Transform::from_axis_angle([0.6, 0.8, 0.1], 0.5);
    let far = [1000.0, -500.0, 250.0];
    [Transform::IDENTITY, tilted, Transform::from_translation(far), tilted.translated(far)]
}

fn squares(side: f32) -> Vec<Triangle> {
    let scaled = |it: Triangle| it.map(|corner| corner.map(|x| x * side));
    grid((6.0 / side) as usize).into_iter().map(scaled).collect()
}

/// A shape in the floor's own frame, which is often level or all but level, and whether it is a post.
fn shape(rng: &mut Rng) -> (Shape, bool) {
    let kind = rng.below(10);
    let shape = match kind {
        0 => Shape::sphere(rng.range(0.15, 0.8)),
        1 => Shape::capsule(0.5, rng.range(0.15, 0.4)).turned([1.0, 0.0, 0.0, 1.0]),
        2 => Shape::rock(rng, 24, 0.8, 0.0),
        3 => Shape::rock(rng, 12, 0.6, 0.15),
        4 => Shape::box_hull([0.5, 0.25, 0.3], [0.0, 0.1][rng.below(2)]),
        5 => Shape::boxes([0.02, 0.02, 0.9])[rng.below(2)].clone(),
        6 => Shape::cuboid([0.5; 3]),
        _ => Shape::cuboid([(); 3].map(|()| rng.range(0.15, 0.8))),
    };
    let spin = Quat::from_rotation_z([0.0, rng.range(0.0, 3.0)][rng.below(2)]);
    let own = Quat::from_array(shape.rotation).normalize();
    (shape.turned(Quat::from_array(rotation(rng)) * spin * own), kind == 5)
}

/// Checks shapes that rest on the floor, are sunk in it, or are within the margin. Each of `members`
/// instances may have a manifold of its own.
fn check(floor: &Subject, place: Transform, members: usize) {
    let [x, y, up, origin] = place.columns().map(wide);
    let turn = Quat::from_mat3(&glam::DMat3::from_cols(x, y, up).as_mat3());
    let tolerance = ACCURACY * (origin.abs().max_element() + 10.0);
    // The rounded corners of one small triangle tilt it.
    let tilt = tolerance / f64::from(CELL);
    for seed in seeds() {
        let mut rng = Rng::new(seed);
        for _ in 0..150 {
            // Its lowest corner is often over a seam, or just beside one.
            let [u, v] = [(); 2].map(|()| {
                let beside = [0.0, 1e-6, 1e-3, 1.0][rng.below(4)] * rng.range(-0.25, 0.25);
                f64::from(2.5 + CELL * rng.below(5) as f32 + beside)
            });
            let (shape, is_post) = shape(&mut rng);
            let shape = shape.turned(turn * Quat::from_array(shape.rotation));
            let corners = shape.polytope().corners;
            let lowest = corners.iter().min_by(|a, b| a.dot(up).total_cmp(&b.dot(up))).unwrap();
            let under = origin + x * u + y * v - lowest.reject_from(up);
            let deep = -0.4 * shape.polytope().reach(-up);
            let height = [0.0, 0.0, -1e-3, -0.005, deep, 0.01, 0.04][rng.below(7)];
            let shape = shape.over(under, up, height);

            let manifolds = floor.manifolds(&shape, MARGIN);
            let check = |holds: bool, what: &str| {
                assert!(holds, "{what}: {shape:?} at {height} over {place:?}: {manifolds:#?}");
            };
            for manifold in &manifolds {
                check_form(manifold, &shape);
                check(wide(manifold.normal).distance(up) <= tilt, "a ghost normal");
                for point in manifold.points() {
                    let (on_floor, depth) = (wide(point.point), f64::from(point.depth));
                    check((on_floor - origin).dot(up).abs() <= tolerance, "a point off the floor");
                    let on_shape = on_floor - up * depth;
                    check(
                        is_contact(&shape.polytope(), on_shape, -up, 4.0 * tolerance),
                        "a wrong depth",
                    );
                }
            }
            check((1..=members).contains(&manifolds.len()), "too few or too many manifolds");
            let error = f64::from(depth_of(&manifolds[0])) + height;
            // A slender shape that leans may have its tip under a triangle that it does not touch.
            let lean = if height == deep { -deep * if is_post { 0.99 } else { 0.1 } } else { 0.0 };
            check(error.abs() <= 4.0 * tolerance + lean, "the deepest point is missing");
        }
    }
}

fn check_mesh(triangles: &[Triangle]) {
    for place in places() {
        let placed: Vec<_> = triangles.iter().map(|it| it.map(|p| place.point(p))).collect();
        check(&Subject::mesh(&placed), place, 1);
    }
}

/// Checks the members as instances, and one that is alone also as a collider.
fn check_members(members: &[hitscan::Shape]) {
    if let [member] = members {
        check(&Subject::of(member.clone()), Transform::IDENTITY, 1);
    }
    for place in places() {
        let mut scene = Scene::<hitscan::Shape>::new();
        for member in members {
            scene.edit().insert(member.clone(), place).unwrap();
        }
        check(&Subject::of(scene), place, members.len());
    }
}

fn tile(i: usize) -> Solid<'static> {
    let [x, y] = [i % 12, i / 12].map(|it| it as f32 / 2.0);
    OrientedBox::from(Aabb::new([x, y, -1.0], [x + 0.5, y + 0.5, 0.0])).into()
}

#[test]
fn none_on_a_finely_cut_floor() {
    check_mesh(&squares(CELL));
}

#[test]
fn none_on_a_post_that_leans_through_the_floor() {
    let floor = Subject::mesh(&squares(CELL));
    for post in Shape::boxes([0.02, 0.02, 0.9]) {
        let post = post.turned(Quat::from_rotation_x(0.8)).at([2.6, 3.1, 0.1]);
        let manifolds = floor.manifolds(&post, MARGIN);
        assert_eq!(manifolds.iter().map(|it| it.normal).collect::<Vec<_>>(), [crate::UP]);
        assert!(depth_of(&manifolds[0]) > 0.02, "{manifolds:?}");
    }
}

#[test]
fn none_on_a_floor_whose_triangles_face_either_way() {
    let mut triangles = squares(1.0);
    triangles.iter_mut().step_by(3).for_each(|it| it.reverse());
    check_mesh(&triangles);
}

#[test]
fn none_at_t_junctions() {
    let cut = |(i, it): (usize, Triangle)| (0..i % 3).fold(vec![it], |it, _| subdivided(&it));
    check_mesh(&squares(1.0).into_iter().enumerate().flat_map(cut).collect::<Vec<_>>());
}

#[test]
fn none_round_the_hub_of_a_fan() {
    let rim = |i: usize| {
        let (sine, cosine) = ((i % 48) as f32 * std::f32::consts::TAU / 48.0).sin_cos();
        [5.0 * cosine, 5.0 * sine, 0.0]
    };
    let slice = |i| moved([[0.0; 3], rim(i), rim(i + 1)], [3.0, 3.0, 0.0]);
    check_mesh(&(0..48).map(slice).collect::<Vec<_>>());
}

#[test]
fn none_between_voxels() {
    let mut grid = VoxelGrid::new(Lattice::new([0.0; 3], CELL).unwrap());
    grid.fill_box(CellBox::new([0, 0, -8], [23, 23, -1]), 1).unwrap();
    check_members(&[grid.into()]);
}

#[test]
fn none_between_boxes_that_abut() {
    check_members(&[SolidSet::build(&(0..144).map(tile).collect::<Vec<_>>()).unwrap().into()]);
}

#[test]
fn none_between_meshes_that_meet() {
    let quarter = |i: usize| {
        let is_in = |it: &Triangle| {
            let middle = it.map(wide).iter().sum::<V>() / 3.0;
            usize::from(middle.x > 3.0) + 2 * usize::from(middle.y > 3.0) == i
        };
        let triangles = squares([CELL, 1.0, 0.5, 3.0][i]).into_iter().filter(is_in);
        Mesh::from_soup(&triangles.collect::<Vec<_>>()).unwrap().into()
    };
    check_members(&[0, 1, 2, 3].map(quarter));
}
