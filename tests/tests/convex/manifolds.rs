//! Manifolds: their points, their ids, and the real features that must keep their contacts.

use crate::checks::{depth_of, ids_of};
use crate::properties::{lattice_mesh, meshes};
use crate::shape::Shape;
use crate::subject::Subject;
use crate::world::World;
use crate::{UP, assert_near, quad, seeds};
use glam::Quat;
use hitscan::convex::Manifold;
use hitscan::voxel::{CellBox, Lattice};
use hitscan::{Aabb, Collider, OrientedBox, Plane, SolidSet, VoxelGrid};
use hitscan_tests::shapes::{blob, cuboid, grid, moved, subdivided};
use hitscan_tests::{Rng, Triangle, V, narrow, wide};
use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4, SQRT_2};

const SUNK: f32 = 1.0 / 128.0;

fn finely_cut(triangles: &[Triangle], times: usize) -> Vec<Triangle> {
    (0..times).fold(triangles.to_vec(), |triangles, _| subdivided(&triangles))
}

/// Blocks with whole coordinates as a coarse mesh, a fine one, solids and voxels.
fn blocks(blocks: &[[[i32; 3]; 2]]) -> [Subject; 4] {
    let (mut triangles, mut solids) = (Vec::new(), Vec::new());
    let mut grid = VoxelGrid::new(Lattice::UNIT);
    for &[low, high] in blocks {
        let block = OrientedBox::from(Aabb::new(low.map(|x| x as f32), high.map(|x| x as f32)));
        triangles.extend(cuboid(block.half_size).into_iter().map(|it| moved(it, block.center)));
        solids.push(block.into());
        grid.fill_box(CellBox::new(low, high.map(|x| x - 1)), 1).unwrap();
    }
    let set = SolidSet::build(&solids).unwrap();
    let fine = finely_cut(&triangles, 4);
    [Subject::mesh(&triangles), Subject::mesh(&fine), Subject::of(set), Subject::of(grid)]
}

const FLOOR: [[i32; 3]; 2] = [[-4, -4, -2], [4, 4, 0]];

/// Checks that there is one manifold for each normal, in any order, with this depth.
#[track_caller]
fn assert_contacts(
    subject: &Subject,
    shape: &Shape,
    expected: &[([f32; 3], f32)],
) -> Vec<Manifold> {
    let manifolds = subject.manifolds(shape, 0.02);
    let is_found = |&(normal, depth): &([f32; 3], f32)| {
        manifolds.iter().any(|it| {
            wide(it.normal).distance(wide(normal)) < 1e-4 && (depth_of(it) - depth).abs() < 1e-5
        })
    };
    let is_right = manifolds.len() == expected.len() && expected.iter().all(is_found);
    assert!(is_right, "{shape:?} should have {expected:?}: {manifolds:#?}");
    manifolds
}

#[track_caller]
fn assert_points(manifold: &Manifold, expected: &[[f32; 3]]) {
    let is_found = |it: &[f32; 3]| {
        manifold.points().iter().any(|point| wide(point.point).distance(wide(*it)) < 1e-4)
    };
    let is_right = manifold.points().len() == expected.len() && expected.iter().all(is_found);
    assert!(is_right, "the points should be {expected:?}: {manifold:#?}");
}

#[test]
fn points_agree_with_the_oracle() {
    let mut count = 0;
    for seed in seeds() {
        let mut rng = Rng::new(seed);
        for world in meshes(seed).iter().map(|triangles| World::mesh(triangles)) {
            for round in 0..100 {
                let (shape, path) = world.random_query(&mut rng);
                let t = world.subject.cast(&shape, path).map_or(0.0, |hit| hit.t);
                let shape = if round % 4 == 0 { Shape::round(&mut rng, 0.2) } else { shape };
                let shape = shape.at(path.at(t * rng.range(0.98, 1.05)));
                count += world.check_manifolds(&shape, [0.0, 1e-3, 0.1][round % 3]).len();
            }
        }
        let world = World::mesh(&lattice_mesh(&mut rng));
        for round in 0..200 {
            let shape = World::lattice_query(&mut rng).0;
            count += world.check_manifolds(&shape, [0.0, 0.5][round % 2]).len();
        }
    }
    assert!(count > 300);
}

#[test]
fn a_shape_that_has_just_landed_has_a_contact_that_stops_it() {
    for seed in seeds() {
        let (ground, mut rng) = (Subject::mesh(&blob(3, seed)), Rng::new(seed));
        for round in 0..150 {
            let shape = Shape::random(&mut rng, [0.02, 0.2, 1.0][round % 3]);
            let start = wide(rng.direction()) * 6.0;
            let path = hitscan::Ray::new(narrow(start), narrow(-start / 6.0));
            let Some(hit) = ground.cast(&shape, path) else { continue };
            // Just short of it, or a shape with no thickness could be on either side.
            let shape = shape.at(path.at(hit.t - 1e-5));
            let manifolds = ground.manifolds(&shape, 1e-3);
            // Beside a corner or an edge, the nearest feature may by now be another.
            let nearest = ground.closest(&shape, 1.0).unwrap().normal;
            let stops = |it: &Manifold| {
                let is_along = |normal| wide(it.normal).distance(wide(normal)) < 0.06;
                depth_of(it).abs() < 1e-4 && (is_along(hit.normal) || is_along(nearest))
            };
            assert!(manifolds.iter().any(stops), "{shape:?} {hit:?} {manifolds:#?}");
        }
    }
}

#[test]
fn a_box_stands_on_its_corners_its_edge_or_its_tip() {
    let plane = SolidSet::build(&[Plane::new([0.0; 3], UP).into()]).unwrap();
    let on_edge = Quat::from_rotation_x(FRAC_PI_4);
    let on_tip = Quat::from_rotation_arc(glam::Vec3::ONE.normalize(), glam::Vec3::Z);
    for floor in blocks(&[FLOOR]).iter().chain([&Subject::of(plane)]) {
        let shapes = Shape::boxes([1.0; 3]).into_iter().chain([Shape::box_hull([1.0; 3], 0.25)]);
        for shape in shapes {
            for height in [0.0, -SUNK, SUNK] {
                for turn in [Quat::IDENTITY, Quat::from_rotation_z(0.3), on_edge, on_tip] {
                    let shape = shape.turned(turn).over(V::new(0.3, 0.1, 0.0), V::Z, height.into());
                    let core = shape.polytope();
                    let low = core.corners.iter().filter(|it| it.z < core.radius + 0.02);
                    let corners: Vec<_> = low.map(|it| narrow(it.with_z(0.0))).collect();
                    assert_points(&assert_contacts(floor, &shape, &[(UP, -height)])[0], &corners);
                }
            }
            assert_contacts(floor, &shape.over(V::ZERO, V::Z, 0.021), &[]);
        }
    }
}

#[test]
fn a_sphere_has_one_point_and_a_lying_capsule_its_two_ends() {
    for floor in &blocks(&[FLOOR]) {
        let ball = Shape::sphere(0.5).at([0.3, 0.1, 0.5 - SUNK]);
        assert_points(&assert_contacts(floor, &ball, &[(UP, SUNK)])[0], &[[0.3, 0.1, 0.0]]);
        let log = Shape::capsule(1.0, 0.5).turned([1.0, 0.0, 0.0, 1.0]).at(ball.origin);
        let ends = [[0.3, -0.9, 0.0], [0.3, 1.1, 0.0]];
        assert_points(&assert_contacts(floor, &log, &[(UP, SUNK)])[0], &ends);
    }
}

#[test]
fn a_box_over_a_ledge_stands_on_the_part_that_is_held() {
    for ledge in &blocks(&[FLOOR]) {
        for shape in Shape::boxes([1.0; 3]).map(|it| it.at([4.25, 0.5, 1.0 - SUNK])) {
            let held = [[3.25, -0.5, 0.0], [3.25, 1.5, 0.0], [4.0, -0.5, 0.0], [4.0, 1.5, 0.0]];
            assert_points(&assert_contacts(ledge, &shape, &[(UP, SUNK)])[0], &held);
        }
    }
}

#[test]
fn a_real_edge_and_a_real_corner_give_their_own_normals() {
    let out = V::new(0.6, 0.0, 0.8);
    for ledge in &blocks(&[FLOOR]) {
        for (point, out) in [([4.0, 0.5, 0.0], out), ([4.0, 4.0, 0.0], V::new(2.0, 1.0, 2.0) / 3.0)]
        {
            let turn = Quat::from_rotation_arc(glam::Vec3::Z, out.as_vec3());
            let shapes = Shape::boxes([1.0; 3]).into_iter().chain([Shape::sphere(1.0)]);
            for shape in shapes.map(|it| it.turned(turn).over(wide(point), out, (-SUNK).into())) {
                assert_contacts(ledge, &shape, &[(narrow(out), SUNK)]);
            }
        }
    }
}

#[test]
fn walls_and_kerbs_keep_their_contacts_beside_the_floors() {
    let (west, south) = ([-1.0, 0.0, 0.0], [0.0, -1.0, 0.0]);
    let shapes = Shape::boxes([0.5; 3]).into_iter().chain([Shape::sphere(0.5)]).collect::<Vec<_>>();
    for room in &blocks(&[FLOOR, [[2, -4, 0], [4, 4, 2]], [[-4, 2, 0], [2, 4, 2]]]) {
        for shape in &shapes {
            for wall in [-SUNK, 0.0, SUNK / 2.0, 2.0 * SUNK] {
                let shape = shape.at([1.5 + wall, 0.1, 0.5 - SUNK]);
                assert_contacts(room, &shape, &[(UP, SUNK), (west, wall)]);
                let cornered = shape.at([1.5 + wall, 1.5, 0.5 - SUNK]);
                assert_contacts(room, &cornered, &[(UP, SUNK), (west, wall), (south, 0.0)]);
            }
        }
    }
    // The box is forty times as tall as the kerb.
    for street in &blocks(&[[[-64, -32, -2], [8, 32, 0]], [[0, -32, 0], [8, 32, 1]]]) {
        for shape in Shape::boxes([20.0; 3]).map(|it| it.at([SUNK - 20.0, 0.0, 20.0 - SUNK])) {
            assert_contacts(street, &shape, &[(UP, SUNK), (west, SUNK)]);
        }
    }
}

#[test]
fn a_crease_holds_a_shape_from_both_sides() {
    let side = |x: f32| quad([[0.0, -4.0, 0.0], [x, -4.0, 4.0], [x, 4.0, 4.0], [0.0, 4.0, 0.0]]);
    let normals = [-1.0, 1.0].map(|x| ([x * FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2], SUNK));
    for times in [0, 4] {
        let crease = Subject::mesh(&finely_cut([side(-4.0), side(4.0)].as_flattened(), times));
        let at = |reach: f32| [0.0, 0.3, (reach - SUNK) * SQRT_2];
        assert_contacts(&crease, &Shape::sphere(1.0).at(at(1.0)), &normals);
        for shape in Shape::boxes([1.0; 3]) {
            assert_contacts(&crease, &shape.at(at(SQRT_2)), &normals);
            assert_contacts(
                &crease,
                &shape.turned(Quat::from_rotation_y(FRAC_PI_4)).at(at(1.0)),
                &normals,
            );
        }
    }
}

#[test]
fn spikes_hold_up_a_slab() {
    let spike = |[x, y]: [f32; 2]| {
        let foot = [[0.2, 0.0], [-0.1, 0.2], [-0.1, -0.2]].map(|[u, v]| [x + u, y + v, -1.0]);
        [0, 1, 2].map(|i| [[x, y, 0.0], foot[i], foot[(i + 1) % 3]])
    };
    let tips = [[1.0, 0.0], [-1.0, 1.0], [-0.5, -1.0]];
    for count in 1..=3 {
        let spikes = Subject::mesh(&tips.map(spike).as_flattened()[..3 * count]);
        for slab in Shape::boxes([2.0, 2.0, 0.5]).map(|it| it.at([0.0, 0.0, 0.5 - SUNK])) {
            let manifolds = assert_contacts(&spikes, &slab, &[(UP, SUNK)]);
            let is_tip = |it: &&[f32; 2]| {
                manifolds[0].points().iter().any(|p| p.point == [it[0], it[1], 0.0])
            };
            assert_eq!(tips.iter().filter(is_tip).count(), count, "{manifolds:#?}");
        }
    }
}

#[test]
fn ids_persist_while_a_shape_trembles() {
    let mut rng = Rng::new(4);
    for floor in &blocks(&[FLOOR]) {
        let log = Shape::capsule(0.7, 0.3).turned(Quat::from_rotation_x(2.0 * FRAC_PI_4));
        let [cuboid, hull] = Shape::boxes([0.7, 0.7, 0.3]);
        // The last hangs over the edge. No corner is near a seam.
        for (shape, x, count) in
            [(&cuboid, 0.15, 4), (&hull, 0.15, 4), (&log, 0.15, 2), (&cuboid, 3.85, 4)]
        {
            let mut ids = Vec::new();
            for _ in 0..20 {
                let turn = Quat::from_scaled_axis(rng.point(2e-3).into())
                    * Quat::from_array(shape.rotation);
                let shape =
                    shape.turned(turn).at(narrow(wide([x, 0.42, 0.3]) + wide(rng.point(2e-3))));
                ids.push(floor.manifolds(&shape, 0.02).iter().flat_map(ids_of).collect::<Vec<_>>());
            }
            assert!(
                ids.iter().all(|it| it.len() == count && *it == ids[0]),
                "{shape:?} at {x}: {ids:?}"
            );
        }
    }
}

#[test]
fn ids_persist_while_a_box_slides_along_a_ledge() {
    for ledge in &blocks(&[FLOOR]) {
        for shape in Shape::boxes([0.7, 0.7, 0.3]) {
            let ids = |step: u8| -> Vec<_> {
                let shape = shape.at([3.85, f32::from(step) * 0.037 - 2.0, 0.3 - SUNK]);
                ledge.manifolds(&shape, 0.02).iter().flat_map(ids_of).collect()
            };
            assert_eq!(ids(0).len(), 4);
            (1..20).for_each(|step| assert_eq!(ids(step), ids(0), "{shape:?} at step {step}"));
        }
    }
}

#[test]
fn filters_that_pass_everything_change_nothing() {
    let all: fn(&hitscan::Hit) -> bool = |_| true;
    let triangles = blob(4, 3);
    let mesh = &*Box::leak(Box::new(hitscan::Mesh::from_soup(&triangles).unwrap()));
    let (plain, filtered) = (Subject::mesh(&triangles), Subject::of(mesh.query().filter(all)));
    let floor = &*Box::leak(Box::new(hitscan::Mesh::from_soup(&grid(8)).unwrap()));
    let (two_sided, culled) = (Subject::of(floor), Subject::of(floor.query().cull_back_faces()));
    for seed in seeds() {
        let mut rng = Rng::new(seed);
        for round in 0..40 {
            // The largest touches more triangles than a query keeps.
            let shape = Shape::random(&mut rng, [0.1, 0.7][round % 2]).at(rng.direction());
            assert_eq!(
                filtered.manifolds(&shape, 0.01),
                plain.manifolds(&shape, 0.01),
                "{shape:?}"
            );
            let [x, y, _] = rng.point(0.01);
            let shape = Shape::rock(&mut rng, 12, 0.5, 0.0);
            let shape = shape.over(wide([4.0 + x, 4.0 + y, 0.0]), V::Z, -0.02);
            let normals =
                |it: &Subject| it.manifolds(&shape, 0.05).iter().map(|it| it.normal).collect();
            assert_eq!([&culled, &two_sided].map::<_, Vec<_>>(normals), [[UP]; 2], "{shape:?}");
        }
    }
}

#[test]
fn a_full_buffer_keeps_the_deepest_and_says_that_there_are_more() {
    for room in &blocks(&[FLOOR, [[2, -4, 0], [4, 4, 2]], [[-4, 2, 0], [2, 4, 2]]]) {
        let shape = Shape::cuboid([0.5; 3]).at([1.5 + SUNK, 1.5 + 3.0 * SUNK, 0.5 - 2.0 * SUNK]);
        let all = room.manifolds(&shape, 0.0);
        assert_eq!(
            all.iter().map(depth_of).collect::<Vec<_>>(),
            [3.0, 2.0, 1.0].map(|it| it * SUNK)
        );
        for count in 0..=3 {
            assert_eq!(room.manifolds_in(&shape, 0.0, count), (all[..count].to_vec(), count < 3));
        }
    }
}

#[test]
fn a_shape_on_thousands_of_triangles_has_the_same_contacts_in_any_tree() {
    let floor = Subject::mesh(&grid(48));
    for shape in Shape::boxes([20.0, 18.0, 1.0]).map(|it| it.at([24.25, 23.5, 1.0 - SUNK])) {
        let corners = [[4.25, 5.5, 0.0], [44.25, 5.5, 0.0], [4.25, 41.5, 0.0], [44.25, 41.5, 0.0]];
        assert_points(&assert_contacts(&floor, &shape, &[(UP, SUNK)])[0], &corners);
    }
    let bump = |[x, y, _]: [f32; 3]| [x, y, Rng::new((x * 99.0 + y) as u64).range(-0.2, 0.0)];
    let rough = Subject::mesh(&grid(40).iter().map(|it| it.map(bump)).collect::<Vec<_>>());
    let slab = Shape::cuboid([18.0, 18.0, 1.0]).at([20.0, 20.0, 0.98]);
    let manifolds = rough.manifolds(&slab, 0.2);
    assert_near(manifolds[0].normal, UP, 0.06);
    assert!((depth_of(&manifolds[0]) - 0.02).abs() < 1e-3, "{:?}", manifolds[0]);
    // A sphere that all but fills a closed mesh has more normals than any buffer holds.
    let shell = Subject::mesh(&blob(4, 1));
    assert!(shell.manifolds_in(&Shape::sphere(0.8), 0.6, 4).1);
}
