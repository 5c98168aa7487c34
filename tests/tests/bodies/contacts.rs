//! Contacts as a game uses them: pushed out frame after frame, with no normals from seams.

use crate::{FAR, UP, at, contacts, mesh, seeds};
use glam::Vec3;
use hitscan::body::{self, Body};
use hitscan::voxel::{CellBox, Lattice};
use hitscan::{Collider, Motion, OrientedBox, Pose, Scene, SolidSet, Transform, VoxelGrid};
use hitscan_tests::shapes::{self, cube, cuboid, subdivided};
use hitscan_tests::{Rng, fleet, wide};

#[test]
fn a_box_that_slides_over_seams_is_only_ever_pushed_up() {
    let (tiles, fine) = (mesh(&shapes::grid(12)), mesh(&subdivided(&subdivided(&cube()))));
    let (coarse, solid) =
        (mesh(&cube()), SolidSet::build(&[OrientedBox::new([0.0; 3], [1.0; 3]).into()]).unwrap());
    let mut voxels = VoxelGrid::new(Lattice::new([0.0; 3], 1.0).unwrap());
    voxels.fill_box(CellBox::new([0, 0, -2], [11, 11, -1]), 1).unwrap();
    for frame in 0..40 {
        let (along, depth) = (3.0 + frame as f32 / 8.0, [0.0625, 0.0][frame / 30]);
        let place = Transform::from_axis_angle(UP, (frame % 3) as f32 * 0.3).translated([
            along,
            0.001 + along,
            1.0 - depth,
        ]);
        for floor in [Body::from(&tiles), Body::from(&voxels)] {
            for crate_ in
                [Body::new(&coarse, place), Body::new(&fine, place), Body::new(&solid, place)]
            {
                let found = contacts(&crate_.unwrap(), &floor);
                assert!(
                    found.len() >= 3 && (found[0].depth - depth).abs() < 1e-6,
                    "{frame} {found:?}"
                );
                assert!(
                    found.iter().all(|hit| wide(hit.b.normal).distance(wide(UP)) < 1e-6),
                    "{frame} {found:?}"
                );
            }
        }
        let under = contacts(&Body::new(&coarse, place).unwrap(), &Body::from(&tiles));
        for corner in [[1.0, 1.0, -1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0; 3]] {
            assert!(
                under
                    .iter()
                    .any(|hit| wide(hit.a.point).distance(wide(place.point(corner))) < 0.07),
                "{frame}"
            );
        }
    }
}

#[test]
fn edges_that_cross_and_boxes_in_a_stack_are_pushed_straight_apart() {
    let (cube, bar) = (mesh(&cube()), mesh(&cuboid([5.0, 1.0, 1.0])));
    let on_edge = Transform::from_axis_angle([1.0, 0.0, 0.0], std::f32::consts::FRAC_PI_4);
    let across =
        (Transform::from_axis_angle(UP, 1.2) * on_edge).translated([0.0, 0.0, 8f32.sqrt() - 0.05]);
    for (a, b) in [
        (Body::new(&bar, across).unwrap(), Body::new(&bar, on_edge).unwrap()),
        (at(&cube, [0.0, 0.0, 1.95]), Body::from(&cube)),
        (at(&cube, [0.5, 0.0, 1.95]), Body::from(&cube)),
    ] {
        let found = contacts(&a, &b);
        assert!((found[0].depth - 0.05).abs() < 1e-3 && found[0].b.normal[2] > 0.999, "{found:?}");
        assert!(found.iter().all(|hit| hit.b.normal[2] > 0.7), "{found:?}");
    }
}

#[test]
fn a_box_in_the_corner_of_a_room_is_pushed_off_the_floor_and_the_wall() {
    let room =
        mesh(&Vec::from_iter(subdivided(&cuboid([4.0; 3])).into_iter().map(|[a, b, c]| [a, c, b])));
    let found = contacts(&at(&mesh(&cube()), [-3.0625, 0.3, -3.125]), &Body::from(&room));
    let pushes = Vec::from_iter(found.iter().map(|hit| (hit.b.normal, hit.depth)));
    assert!(
        pushes.contains(&(UP, 0.125)) && pushes.contains(&([1.0, 0.0, 0.0], 0.0625)),
        "{pushes:?}"
    );
    assert!(
        pushes
            .iter()
            .all(|&([x, y, z], depth)| x >= 0.0 && y.abs() < 0.1 && z >= 0.0 && depth < 0.15),
        "{pushes:?}"
    );
}

#[test]
fn rocks_that_are_driven_together_are_parted_by_a_few_pushes() {
    let rocks = [1, 2].map(|seed| mesh(&shapes::blob(3, seed)));
    for mut rng in seeds().flat_map(|seed| (0..30).map(move |round| Rng::new(seed << 16 | round))) {
        let (still, heading) =
            (Body::new(&rocks[0], fleet::turn(&mut rng)).unwrap(), Vec3::from(rng.direction()));
        let far = fleet::turn(&mut rng).translated(heading * -5.0);
        let t = body::cast(
            &Body::new(&rocks[1], far).unwrap(),
            hitscan::Ray::new([0.0; 3], heading),
            &still,
        )
        .unwrap()
        .t;
        let (sunk, mut moved) = (far.translated(heading * (t + 0.05)), Vec3::ZERO);
        let is_parted = (0..8).any(|_| {
            let found = contacts(&Body::new(&rocks[1], sunk.translated(moved)).unwrap(), &still);
            found
                .first()
                .map(|hit| moved += Vec3::from(hit.b.normal) * (hit.depth + 1e-3))
                .is_none()
        });
        assert!(is_parted && moved.length() < 0.15, "{is_parted} {moved}");
    }
}

#[test]
fn a_ship_that_tumbles_through_a_fleet_far_out_never_enters_another() {
    const TOLERANCE: f32 = 0.05;
    let (rng, far) = (&mut Rng::new(1), Vec3::splat(20_000.0));
    let (ship, mut scene) = (Pose::new(fleet::warship(9)).unwrap(), Scene::new());
    for _ in 0..12 {
        let place = fleet::turn(rng).translated(far + Vec3::from(rng.direction()) * 130.0);
        scene.edit().insert(ship.clone(), place).unwrap();
    }
    let (fleet, mut place, mut bounces) = (Body::from(&scene), Transform::from_translation(far), 0);
    let (mut velocity, mut spin) = (Vec3::ZERO, Vec3::new(0.05, 0.1, 0.0));
    for frame in 0..120 {
        let target =
            scene.iter().nth(frame / 10).map(|(it, _)| scene.transform(it).unwrap()).unwrap();
        velocity +=
            (Vec3::from(target.translation()) - Vec3::from(place.translation())).normalize() * 4.0;
        let motion = Motion::from_velocity(place, velocity, spin);
        let hit = body::time_of_impact(&Body::moving(&ship, motion).unwrap(), &fleet, TOLERANCE);
        place = motion.at(hit.map_or(1.0, |hit| hit.t));
        let body = Body::new(&ship, place).unwrap();
        assert!(!body::overlaps(&body, &fleet), "{frame}");
        if let Some(hit) = hit {
            let nearest = body::closest(&body, &fleet, FAR).unwrap();
            assert!(nearest.t <= 1.1 * TOLERANCE && scene.in_part_frame(&hit.b).is_some());
            place = place.translated(Vec3::from(nearest.b.normal) * 0.5 * nearest.t);
            (velocity, spin, bounces) = (Vec3::from(hit.b.normal) * 8.0, -spin, bounces + 1);
        }
    }
    assert!(bounces > 5, "{bounces}");
}
