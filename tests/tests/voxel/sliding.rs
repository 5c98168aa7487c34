//! Characters on voxel floors.

use hitscan::slide::{Character, Walk};
use hitscan::voxel::{CellBox, Lattice, VoxelGrid};
use hitscan::{Capsule, Collider, Hit, Ray};
use hitscan_tests::hills::Hills;
use hitscan_tests::{Rng, wide};

const UP: [f32; 3] = [0.0, 1.0, 0.0];

/// A chequered floor whose top is at y = 0.
fn floor(cell_size: f32) -> VoxelGrid {
    let mut grid = VoxelGrid::new(Lattice::new([0.3, 0.0, -0.7], cell_size).unwrap());
    grid.fill_with(CellBox::new([-40, -6, -40], [40, -1, 40]), |[x, _, z]| {
        Some((x + z) as u16 % 2)
    })
    .unwrap();
    grid
}

#[test]
fn sweep_that_skips_its_floor_passes_over_every_seam_but_not_a_wall() {
    let mut grid = floor(1.0);
    grid.set([20, 0, 0], 1).unwrap();
    for height in [0.5, 0.5 - 1.0 / 1024.0] {
        let free = Ray::between([-9.2, height, 7.1], [11.0, height, -4.0]);
        assert_eq!(grid.cast_sphere(free.leaving_surface(), 0.5), None);
        let wall = grid
            .cast_sphere(Ray::new([0.3, height, -0.2], [1.0, 0.0, 0.0]).leaving_surface(), 0.5)
            .unwrap();
        assert_eq!((wall.t, wall.normal), (19.5, [-1.0, 0.0, 0.0]));
    }
}

#[test]
fn character_under_gravity_does_not_catch_on_the_seams_of_a_flat_floor() {
    let (mut rng, mut contacts) = (Rng::new(17), [Hit::default(); 8]);
    let capsule = Character::capsule([0.0, 0.5, 0.0], 0.4);
    let walker = capsule.walking(Walk::new(UP).step_height(0.3).snap_distance(0.3));
    for grid in [floor(1.0), floor(0.3)] {
        for (character, height) in [(Character::sphere(0.5), 0.5), (capsule, 0.9), (walker, 0.9)] {
            let mut position = [0.3, height, -0.7];
            for step in 0..150 {
                // Half of the moves run along the seams, or from corner to corner.
                let [x, _, z] =
                    rng.point(1.5).map(|part| if step < 75 { part.round() } else { part });
                let back = |part: f32, at: f32| {
                    if at.abs() > 8.0 { -part.abs() * at.signum() } else { part }
                };
                let motion = [back(x, position[0]), -0.2, back(z, position[2])];
                let moved =
                    grid.move_and_slide(&character, position, motion, &mut contacts).unwrap();
                let lost =
                    (wide(position) + wide(motion) - wide(moved.position)).with_y(0.0).length();
                assert!(lost < 1e-4, "caught by {lost} at {position:?}, moving {motion:?}");
                assert!((-1e-5..0.03).contains(&(moved.position[1] - height)), "{moved:?}");
                let surface = contacts[..moved.contacts.count].iter().chain(&moved.ground);
                assert!(
                    surface.clone().all(|hit| wide(hit.normal).distance(wide(UP)) < 1e-5),
                    "{contacts:?}"
                );
                position = moved.position;
            }
        }
    }
}

#[test]
fn buried_character_comes_up_through_the_floor() {
    let grid = floor(1.0);
    let shapes = [(Character::sphere(0.4), 0.4), (Character::capsule([0.0, 0.5, 0.0], 0.4), 0.9)];
    for (character, height) in shapes {
        for [x, y, z] in [[2.5, -2.2, 3.3], [2.3, -1.0, 0.3], [-4.0, -0.3, 0.0], [1.0, 0.0, 1.0]] {
            let moved = grid.move_and_slide(&character, [x, y, z], [0.0; 3], &mut []).unwrap();
            let off = wide(moved.position).distance(wide([x, height, z]));
            assert!(!moved.squeezed && off < 0.03, "from {:?} to {moved:?}", [x, y, z]);
        }
    }
}

#[test]
fn character_roams_rough_terrain_and_never_sinks_in() {
    let (hills, mut rng) = (Hills::new(64), Rng::new(26));
    let grid = hills.grid();
    let character = Character::capsule([0.0, 0.5, 0.0], 0.4)
        .walking(Walk::new(UP).step_height(1.1).snap_distance(1.1));
    let (mut position, mut travelled) = ([32.0, 40.0, 32.0], 0.0);
    for _ in 0..600 {
        let [x, _, z] = rng.point(1.0);
        let motion = [x + (32.0 - position[0]) / 25.0, -1.0, z + (32.0 - position[2]) / 25.0];
        let [x, y, z] =
            grid.move_and_slide(&character, position, motion, &mut []).unwrap().position;
        assert!(
            !grid.overlaps(Capsule::new([x, y - 0.5, z], [x, y + 0.5, z], 0.399)),
            "{position:?} {motion:?}"
        );
        travelled += (x - position[0]).hypot(z - position[2]);
        position = [x, y, z];
    }
    assert!(travelled > 300.0, "{travelled}");
}
