//! Small inputs that break voxel casts, on every backend.

use hitscan::voxel::{CELL_LIMIT, CellBox, Lattice, VoxelGrid};
use hitscan::{Collider, Feature, Hit, Isa, Ray};
use hitscan_tests::{Digest, Rng};

use crate::world::grid_of;

/// The closest hit, on which all backends and `blocks` must agree.
#[track_caller]
fn cast(grid: &impl Collider, ray: Ray) -> Option<Hit> {
    let hit = grid.cast_ray(ray);
    for isa in Isa::available() {
        let query = grid.query().isa(isa);
        assert_eq!(Digest::of(query.cast_ray(ray).as_ref()), Digest::of(hit.as_ref()));
        assert_eq!(query.blocks(ray), hit.is_some());
    }
    hit
}

#[test]
fn ray_from_outside_gives_cell_point_normal_material_and_the_cell_before() {
    let mut grid = VoxelGrid::new(Lattice::UNIT);
    grid.set([1, 0, 0], 700).unwrap();
    let hit = cast(&grid, Ray::new([5.0, 0.5, 0.5], [-1.0, 0.0, 0.0])).unwrap();
    assert_eq!((hit.t, hit.point, hit.normal), (3.0, [2.0, 0.5, 0.5], [1.0, 0.0, 0.0]));
    assert_eq!((hit.cell, hit.cell_before(), hit.primitive), ([1, 0, 0], Some([2, 0, 0]), 700));
    assert_eq!((hit.feature, hit.front_face), (Feature::Face, true));
}

#[test]
fn ray_that_starts_on_a_face_hits_going_in_and_is_free_going_out() {
    let grid = grid_of(&[[1, 0, 0]]);
    let hit = cast(&grid, Ray::new([2.0, 0.5, 0.5], [-1.0, 0.0, 0.0])).unwrap();
    assert_eq!((hit.t, hit.normal, hit.feature), (0.0, [1.0, 0.0, 0.0], Feature::Face));
    assert_eq!(cast(&grid, Ray::new([2.0, 0.5, 0.5], [1.0, 0.0, 0.0])), None);
    let sliding = cast(&grid, Ray::new([2.0, 0.5, 0.5], [0.0, 1.0, 0.0])).unwrap();
    assert_eq!((sliding.t, sliding.normal), (0.0, [1.0, 0.0, 0.0]));
}

#[test]
fn ray_that_starts_inside_is_flagged() {
    let hit = cast(&grid_of(&[[1, 0, 0]]), Ray::new([1.5, 0.5, 0.5], [0.5, -1.0, 0.0])).unwrap();
    assert_eq!((hit.t, hit.feature, hit.cell_before()), (0.0, Feature::Inside, None));
    assert_eq!((hit.point, hit.normal), ([1.5, 0.5, 0.5], [0.0, 1.0, 0.0]));
}

#[test]
fn negative_coordinates_and_negative_zeros_work() {
    let grid = grid_of(&[[-1, 0, 0]]);
    for [x, z] in [[0.0, 0.0], [-0.0, 0.0], [0.0, -0.0], [-0.0, -0.0]] {
        let hit = cast(&grid, Ray::new([-0.5, 5.5, 0.5], [x, -1.0, z])).unwrap();
        assert_eq!((hit.t, hit.normal, hit.cell), (4.5, [0.0, 1.0, 0.0], [-1, 0, 0]));
        for edge in [[-1.0, 0.0], [-1.0, 1.0], [0.0, 0.0], [0.0, 1.0]] {
            let hit = cast(&grid, Ray::new([edge[0], 5.5, edge[1]], [x, -1.0, z])).unwrap();
            assert_eq!(hit.t, 4.5);
        }
    }
}

#[test]
fn endless_ray_in_empty_space_ends() {
    for grid in [grid_of(&[]), grid_of(&[[-CELL_LIMIT; 3], [CELL_LIMIT - 1; 3]])] {
        assert_eq!(cast(&grid, Ray::new([0.5; 3], [1.0, 0.25, 0.0])), None);
    }
}

#[test]
fn ray_exactly_through_a_corner_is_blocked_both_ways() {
    let (a, b) = ([0.5, 0.5, 0.5], [1.5, 1.5, 0.5]);
    for solid in [&[[1, 0, 0], [0, 1, 0]][..], &[[1, 0, 0]], &[[0, 1, 0]]] {
        let grid = grid_of(solid);
        for (from, to) in [(a, b), (b, a)] {
            assert_eq!(cast(&grid, Ray::between(from, to)).unwrap().t, 0.5);
            assert!(!grid.view().line_of_sight(from, to));
        }
    }
}

#[test]
fn ray_into_a_seam_of_a_floor_gets_the_floor_normal() {
    let mut grid = VoxelGrid::new(Lattice::UNIT);
    grid.fill_box(CellBox::new([-4, -2, -4], [4, -1, 4]), 1).unwrap();
    for [x, z] in [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]] {
        let hit = cast(&grid, Ray::new([0.0, 2.0, 0.0], [x, -1.0, z])).unwrap();
        assert_eq!((hit.t, hit.normal), (2.0, [0.0, 1.0, 0.0]));
    }
}

#[test]
fn ignored_materials_hide_nothing_and_count_as_empty() {
    const GLASS: u16 = 2;
    let mut grid = grid_of(&[[3, 0, 0]]);
    grid.set([2, 0, 0], GLASS).unwrap();
    let (ray, masks) = (Ray::new([0.0, 0.5, 0.5], [1.0, 0.0, 0.0]), [0, 0b11, 0b10]);
    let masked = grid.view().with_masks(&masks);
    for hit in [cast(&grid.view().ignoring(&[GLASS]), ray), cast(&masked.query().mask(0b01), ray)] {
        assert_eq!(hit.map(|hit| (hit.t, hit.cell_before())), Some((3.0, Some([2, 0, 0]))));
    }
    assert_eq!(cast(&masked.query().mask(0b10), ray).unwrap().t, 2.0);
    assert_eq!(cast(&masked.query().mask(0b100), ray), None);
    let behind = cast(&grid.query().filter(|hit| hit.primitive != u32::from(GLASS)), ray).unwrap();
    assert_eq!((behind.t, behind.cell_before()), (3.0, None));
    assert!(grid.view().ignoring(&[GLASS]).line_of_sight([0.0, 0.5, 0.5], [3.0, 0.5, 0.5]));
}

#[test]
fn culling_back_faces_lets_a_ray_out_of_the_solid_that_it_starts_in() {
    let grid = grid_of(&[[0, 0, 0], [1, 0, 0], [5, 0, 0]]);
    let hit = cast(&grid.query().cull_back_faces(), Ray::new([0.5; 3], [1.0, 0.0, 0.0])).unwrap();
    assert_eq!((hit.t, hit.cell), (4.5, [5, 0, 0]));
}

#[test]
fn bounce_from_a_rounded_hit_point_leaves_its_surface() {
    let mut grid = VoxelGrid::new(Lattice::new([0.3, 0.7, -0.9], 0.1).unwrap());
    grid.fill_box(CellBox::new([-500, -3, -500], [500, 6, 500]), 1).unwrap();
    grid.fill_box(CellBox::new([-500, 20, -500], [500, 20, 500]), 2).unwrap();
    let mut rng = Rng::new(7);
    for _ in 0..500 {
        let [x, _, z] = rng.point(1.0);
        let floor = cast(&grid, Ray::new([0.0, 2.0, 0.0], [x, -1.0, z])).unwrap();
        let ceiling = cast(&grid, Ray::new(floor.point, [x, 1.0, z]).leaving_surface()).unwrap();
        let back = cast(&grid, Ray::new(ceiling.point, [x, -1.0, z]).leaving_surface()).unwrap();
        assert_eq!([floor.cell[1], ceiling.cell[1], back.cell[1]], [6, 20, 6]);
        assert_eq!(cast(&grid, Ray::new(floor.point, [x, 0.0, z]).leaving_surface()), None);
    }
}

#[test]
fn far_origins_and_extreme_directions_give_the_first_cell() {
    let mut grid = VoxelGrid::new(Lattice::UNIT);
    grid.fill_box(CellBox::new([0; 3], [40; 3]), 1).unwrap();
    for distance in [1e3, 1e6, 1e9, 1e12, 1e15] {
        for speed in [1e-18, 1.0, 1e30] {
            let hit = cast(&grid, Ray::new([distance, 7.5, 8.5], [-speed, 0.0, 0.0])).unwrap();
            assert_eq!((hit.cell, hit.point), ([40, 7, 8], [41.0, 7.5, 8.5]), "{distance} {speed}");
        }
    }
    // From this far even an `f64` cannot tell the planes apart, but the grid is still hit.
    assert!(cast(&grid, Ray::new([1e18, 7.5, 8.5], [-1.0, 0.0, 0.0])).is_some());
    let hit = cast(&grid, Ray::new([-1e6, -1e6, 0.5], [1.0, 1.0, f32::MIN_POSITIVE])).unwrap();
    assert_eq!((hit.t, hit.cell), (1e6, [0, 0, 0]));
}

#[test]
fn cells_at_the_ends_of_the_range_are_hit() {
    let (low, high) = ([-CELL_LIMIT; 3], [CELL_LIMIT - 1; 3]);
    let grid = grid_of(&[low, high]);
    assert_eq!(cast(&grid, Ray::new([0.0; 3], [1.0; 3])).unwrap().cell, high);
    assert_eq!(cast(&grid, Ray::new([0.0; 3], [-1.0; 3])).unwrap().cell, low);
}

#[test]
fn rays_that_are_not_numbers_hit_nothing() {
    let grid = grid_of(&[[0, 0, 0]]);
    let ray = Ray::new([0.5, 0.5, -1.0], [0.0, 0.0, 1.0]);
    for bad in [f32::NAN, f32::INFINITY] {
        assert_eq!(cast(&grid, Ray::new([bad, 0.5, 0.5], [-1.0, 0.0, 0.0])), None);
        assert_eq!(cast(&grid, Ray::new([0.5; 3], [bad, 0.0, 0.0])), None);
        assert_eq!(cast(&grid, ray.starting_at(bad)), None);
        assert!(grid.view().line_of_sight([0.5; 3], [bad; 3]));
    }
    assert_eq!(cast(&grid, ray.up_to(f32::NAN)), None);
    assert_eq!(cast(&grid, Ray::new([0.5; 3], [0.0; 3])), None);
}
