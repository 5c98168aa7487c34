//! Editing, and the storage that it takes.

use std::sync::Mutex;

use hitscan::voxel::{
    Brick, CELL_LIMIT, CellBox, Fixed, FixedGrid, Heap, Lattice, MaterialPage, PoolSize, Slices,
    StoredGrid, VoxelError, VoxelGrid,
};
use hitscan::{Collider, Ray, Sphere};
use hitscan_tests::{Rng, allocations};

use crate::oracle::{Cells, cells_in};
use crate::world::{World, between, contents, grid_of};

#[test]
fn random_edits_match_a_list_of_cells_and_leave_no_trace_in_storage() {
    for seed in 0..10 {
        let mut world = World::new(seed);
        for round in 0..40 {
            world.edit([3, 9, 20][round % 3]);
            if round % 8 != 7 {
                continue;
            }
            let World { grid, cells, rng, .. } = &mut world;
            assert_eq!(&contents(grid.view()), cells);
            let mut faces = 0;
            for cell in cells.keys() {
                let near = cell.map(|c| c + between(rng, -5, 5));
                assert_eq!(grid.get(near), cells.get(&near).copied());
                for (axis, step) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
                    let mut neighbour = *cell;
                    neighbour[axis] += step;
                    faces += u64::from(!cells.contains_key(&neighbour));
                }
            }
            let census = grid.view().census();
            assert_eq!((census.voxels, census.faces), (cells.len() as u64, faces));
            for axis in (0..3).filter(|_| !cells.is_empty()) {
                let along = || cells.keys().map(|cell| cell[axis]);
                assert_eq!(
                    (along().min(), along().max()),
                    (Some(census.cells.min[axis]), Some(census.cells.max[axis]))
                );
            }
            let mut fresh = VoxelGrid::new(grid.lattice());
            cells.iter().for_each(|(&cell, &material)| fresh.set(cell, material).unwrap());
            assert_eq!(grid.used(), fresh.used());
        }
    }
}

#[test]
fn stamp_copies_the_solid_cells_to_any_offset() {
    for seed in 0..8 {
        let (mut source, mut target) = (World::new(seed), World::with_cells(seed + 4, 30));
        (0..12).for_each(|_| source.edit(14));
        let offset = [(); 3].map(|()| between(&mut target.rng, -5, 5));
        target.grid.stamp(source.grid.view(), offset).unwrap();
        let moved = source
            .cells
            .iter()
            .map(|(cell, &material)| ([0, 1, 2].map(|i| cell[i] + offset[i]), material));
        target.cells.extend(moved);
        assert_eq!(contents(target.grid.view()), target.cells);
    }
}

#[test]
fn full_pool_is_an_error_that_changes_nothing_and_says_what_would_do() {
    let (mut rng, mut failures) = (Rng::new(1), 0);
    let mut grid = FixedGrid::<12, 4>::new(Lattice::UNIT);
    let mut cells = Cells::new();
    for _ in 0..400 {
        let min = [(); 3].map(|()| between(&mut rng, -12, 40));
        let region = CellBox::new(min, min.map(|c| c + between(&mut rng, 0, 9)));
        let content = [None, Some(1), Some(1), Some(2)][rng.below(4)];
        let before = (grid.used(), grid.bounds());
        match grid.fill_with(region, |_| content) {
            Ok(()) => cells_in(region).for_each(|cell| {
                cells.remove(&cell);
                cells.extend(content.map(|material| (cell, material)));
            }),
            Err(VoxelError::Full { needed, capacity, .. }) => {
                failures += 1;
                assert_eq!(
                    (capacity, (grid.used(), grid.bounds())),
                    (PoolSize::new(12, 4), before)
                );
                assert!(needed.bricks > 12 || needed.pages > 4);
                assert_eq!(contents(grid.view()), cells);
                if failures % 10 == 0 {
                    grid.clear_all();
                    cells.clear();
                }
            }
            Err(error) => panic!("{error}"),
        }
    }
    assert!((50..350).contains(&failures), "{failures}");

    let sphere = Sphere::new([3.0; 3], 30.0);
    let fill = |size| StoredGrid::new_in(Lattice::UNIT, Heap::up_to(size)).fill_sphere(sphere, 1);
    let Err(VoxelError::Full { needed, .. }) = fill(PoolSize::new(2, 0)) else { panic!("it fits") };
    assert_eq!(fill(needed), Ok(()));
    assert!(fill(PoolSize::new(needed.bricks - 1, 0)).is_err());
}

#[test]
fn emptied_bricks_and_pages_are_reused() {
    let mut grid = FixedGrid::<40, 8>::new(Lattice::UNIT);
    for step in 0..2000 {
        let at = [step * 37 % 500, step % 64, -step];
        let region = CellBox::new(at, at.map(|c| c + 2));
        grid.fill_with(region, |[x, ..]| Some(x as u16 % 2)).unwrap();
        assert_eq!(grid.view().census().voxels, 27);
        grid.clear_box(region).unwrap();
        assert!(grid.is_empty() && grid.used() == PoolSize::default() && grid.bounds().is_empty());
    }
}

#[test]
fn storage_for_any_contents_holds_the_worst() {
    const SIZE: PoolSize = PoolSize::for_any_contents([18, 6, 2]);
    let (mut bricks, mut pages) = ([Brick::EMPTY; SIZE.bricks], [MaterialPage::EMPTY; SIZE.pages]);
    for corner in [0, -1, 767, -87_297] {
        let mut grid = StoredGrid::new_in(Lattice::UNIT, Slices::new(&mut bricks, &mut pages));
        let region = CellBox::new([corner; 3], [corner + 17, corner + 5, corner + 1]);
        grid.fill_with(region, |[x, y, z]| Some((x + 3 * y + 9 * z) as u16)).unwrap();
        assert_eq!(grid.view().census().voxels, 18 * 6 * 2);
    }
}

#[test]
fn solid_space_takes_no_room_and_an_edit_in_it_takes_little() {
    let mut grid = FixedGrid::<16, 1>::new(Lattice::UNIT);
    // A cube that is one block of the tree: filling it cell by cell would take a day.
    let cube = CellBox::new([-21_760; 3], [43_775; 3]);
    grid.fill_box(cube, 1).unwrap();
    assert_eq!((grid.used(), grid.view().census().voxels), (PoolSize::default(), 1 << 48));
    grid.clear([5; 3]).unwrap();
    assert_eq!((grid.used().bricks, grid.view().census().faces), (7, (6 << 32) + 6));
    assert_eq!(grid.cast_ray(Ray::new([5.5; 3], [1.0, 0.0, 0.0])).unwrap().t, 0.5);
    grid.set([5; 3], 1).unwrap();
    assert_eq!(grid.used(), PoolSize::default());
}

#[test]
fn vast_edit_fails_promptly() {
    let mut grid = FixedGrid::<16, 1>::new(Lattice::UNIT);
    let error = grid.fill_sphere(Sphere::new([0.0; 3], 1e6), 1).unwrap_err();
    assert!(matches!(error, VoxelError::Full { .. }) && grid.is_empty(), "{error}");
}

#[test]
fn bad_input_is_an_error_that_names_the_cause() {
    let mut grid = grid_of(&[[0; 3]]);
    for far in [CELL_LIMIT, i32::MAX, -CELL_LIMIT - 1, i32::MIN] {
        let error = grid.set([0, far, 0], 1).unwrap_err();
        assert!(
            error.to_string().starts_with(&format!("cell [0, {far}, 0] is outside")),
            "{error}"
        );
        assert_eq!((grid.get([far; 3]), grid.clear([far; 3])), (None, Ok(())));
        assert!(matches!(
            grid.stamp(grid_of(&[[1; 3], [-1; 3]]).view(), [far; 3]),
            Err(VoxelError::OutOfRange { .. })
        ));
    }
    for sphere in [
        Sphere::new([f32::NAN; 3], 1.0),
        Sphere::new([0.0; 3], -1.0),
        Sphere::new([0.0; 3], f32::INFINITY),
    ] {
        assert_eq!(grid.fill_sphere(sphere, 1), Err(VoxelError::BadSphere));
    }
    for size in [0.0, -1.0, f32::NAN, 1e-10, 1e11] {
        assert_eq!(Lattice::new([0.0; 3], size), Err(VoxelError::BadCellSize));
    }
    assert_eq!(Lattice::new([f32::NAN; 3], 1.0), Err(VoxelError::BadOrigin));
    assert_eq!(contents(grid.view()), Cells::from([([0; 3], 1)]));
    grid.clear_sphere(Sphere::new([1e20; 3], f32::MAX)).unwrap();
    assert!(grid.is_empty());
}

#[test]
fn lattice_places_cells_on_either_side_of_its_origin() {
    let lattice = Lattice::with_sides([1.0, 0.0, -2.0], [0.5, 2.0, 1.0]).unwrap();
    assert_eq!(lattice.cell_at([0.75, 4.0, -2.0]), Some([-1, 2, 0]));
    assert_eq!(
        lattice.cell_bounds([-1, 2, 0]),
        hitscan::Aabb::new([0.5, 4.0, -2.0], [1.0, 6.0, -1.0])
    );
    assert_eq!([f32::NAN, 1e9, -1e9].map(|x| lattice.cell_at([x, 0.0, 0.0])), [None; 3]);
}

#[test]
fn static_grid_is_edited_and_queried_with_no_allocation() {
    static GRID: Mutex<FixedGrid<64, 8>> =
        Mutex::new(StoredGrid::new_in(Lattice::UNIT, Fixed::new()));
    let mut grid = GRID.lock().unwrap();
    let allocations = allocations::during(|| {
        grid.fill_sphere(Sphere::new([0.0; 3], 10.0), 1).unwrap();
        let hit = grid.cast_ray(Ray::new([0.5, 20.0, 0.5], [0.0, -1.0, 0.0])).unwrap();
        assert_eq!(hit.t, 10.0);
        grid.clear(hit.cell).unwrap();
        assert!(grid.view().line_of_sight([0.5, 20.0, 0.5], [0.5, 9.0, 0.5]));
    });
    assert_eq!(allocations, 0);
}
