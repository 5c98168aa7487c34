//! Grids as bytes.

use hitscan::baked::Buffer;
use hitscan::voxel::{FixedGrid, GridRef, Lattice, VoxelGrid};
use hitscan::{Collider, Ray, Shape, include_baked};
use hitscan_tests::Digest;

use crate::world::{World, awkward_ray, contents, grid_of};

#[test]
fn baked_grid_answers_alike_in_place_and_its_bytes_depend_on_the_cells_alone() {
    for seed in 0..8 {
        let mut world = World::with_cells(seed, 1);
        (0..15).for_each(|_| world.edit(10));
        let bytes = Buffer::bake(&world.grid).unwrap();
        let baked = GridRef::from_bytes(&bytes).unwrap();
        assert_eq!((contents(baked), baked.lattice()), (world.cells.clone(), world.grid.lattice()));
        for _ in 0..100 {
            let aim = world.any_solid_cell();
            let ray = awkward_ray(&mut world.rng, aim).in_world(&baked.lattice());
            assert_eq!(
                Digest::of(baked.cast_ray(ray).as_ref()),
                Digest::of(world.grid.cast_ray(ray).as_ref())
            );
        }

        let mut fresh = VoxelGrid::new(baked.lattice());
        world.cells.iter().rev().for_each(|(&cell, &material)| fresh.set(cell, material).unwrap());
        assert!(Buffer::bake(&fresh).unwrap()[..] == bytes[..]);

        world.grid = VoxelGrid::from_bytes(&bytes).unwrap();
        (0..5).for_each(|_| world.edit(10));
        assert_eq!(contents(world.grid.view()), world.cells);
    }
}

#[test]
fn empty_grid_is_baked_and_a_copy_that_does_not_fit_changes_nothing() {
    let bytes = Buffer::bake(&grid_of(&[]).view()).unwrap();
    assert!(GridRef::from_bytes(&bytes).unwrap().is_empty());
    assert!(hitscan::Mesh::<hitscan::mesh::Fast>::from_bytes(&bytes).is_err());

    let mut small = FixedGrid::<1, 0>::new(Lattice::UNIT);
    small.set([3; 3], 9).unwrap();
    assert!(small.copy_from(grid_of(&[[0; 3], [100; 3]]).view()).is_err());
    assert_eq!(contents(small.view()), [([3; 3], 9)].into());
    let bytes = Buffer::bake(&grid_of(&[[0; 3], [100; 3]])).unwrap();
    let error = FixedGrid::<1, 0>::from_bytes(&bytes).unwrap_err().to_string();
    assert_eq!(error, "room for 5 bricks is needed, but there is room for 1");
}

#[test]
fn committed_file_holds_its_cells() {
    static CAVE: &[u8] = include_baked!("../../fixtures/v1/cave.hsb");
    let (grid, source) = (GridRef::from_bytes(CAVE).unwrap(), hitscan_tests::hills::cave());
    assert_eq!((contents(grid), grid.lattice()), (contents(source.view()), source.lattice()));
    assert_eq!(Shape::from_bytes(CAVE).unwrap().as_voxels().unwrap().used(), source.used());
    let down = |x| grid.cast_ray(Ray::new([x, 9.0, 3.25], [0.0, -1.0, 0.0])).unwrap();
    let found = [-2.25, 2.25].map(down).map(|hit| (hit.t, hit.cell, hit.primitive));
    assert_eq!(found, [(7.0, [-7, -1, 0], 1), (8.0, [2, -3, 0], 700)]);
}
