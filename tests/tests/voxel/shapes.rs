//! Sweeps, overlaps and distances, against a numerical search over every solid cell.

use hitscan::voxel::{CellBox, Lattice, VoxelGrid};
use hitscan::{Aabb, Capsule, Collider, Feature, Hit, Isa, Ray, Sphere};
use hitscan_tests::{Digest, Rng, V, narrow, wide};

use crate::oracle::{Cell, cells_in, corners, distance, minimum};
use crate::world::World;

const TOLERANCE: f64 = 2e-4;

/// Some cells near the origin, on a lattice whose planes are not round numbers.
fn scene(seed: u64) -> (VoxelGrid, Vec<Cell>, Rng) {
    let World { grid: source, cells, mut rng, .. } = World::with_cells(4 * seed, 14);
    let sides = [(); 3].map(|()| rng.range(0.6, 1.4));
    let mut grid = VoxelGrid::new(Lattice::with_sides(rng.point(1.0), sides).unwrap());
    grid.stamp(source.view(), [0; 3]).unwrap();
    (grid, cells.into_keys().collect(), rng)
}

/// A capsule, or as often one with no axis, from far thinner than a cell to far thicker.
fn capsule(rng: &mut Rng, center: [f32; 3]) -> Capsule {
    let half_axis = wide(rng.point(1.5)) * rng.below(2) as f64;
    let radius = [0.001, 0.1, 0.5, 3.0][rng.below(4)] * rng.range(0.5, 1.0);
    Capsule::new(narrow(wide(center) - half_axis), narrow(wide(center) + half_axis), radius)
}

/// The gap between a cell and a capsule that has moved by `offset`.
fn gap(grid: &VoxelGrid, cell: Cell, capsule: &Capsule, offset: V) -> f64 {
    let (a, b, cell) =
        (wide(capsule.a) + offset, wide(capsule.b) + offset, corners(cell, &grid.lattice()));
    let to_axis = if a == b {
        distance(a.into(), cell)
    } else {
        minimum(|at| distance(a.lerp(b, at).into(), cell)).1
    };
    to_axis - f64::from(capsule.radius)
}

/// A query's result, which must be the same on every backend.
fn everywhere(
    grid: &VoxelGrid,
    query: impl Fn(hitscan::Query<hitscan::voxel::GridRef>) -> Option<Hit>,
) -> Option<Hit> {
    let hit = query(grid.query());
    for isa in Isa::available() {
        assert_eq!(Digest::of(query(grid.query().isa(isa)).as_ref()), Digest::of(hit.as_ref()));
    }
    hit
}

#[test]
fn sweep_stops_at_its_first_touch() {
    let mut outcomes = [0; 3];
    for seed in 0..6 {
        let (grid, cells, mut rng) = scene(seed);
        for _ in 0..60 {
            let (from, to) = (rng.point(6.0), rng.point(3.0).map(|part| part - 1.0));
            let (shape, ray) = (capsule(&mut rng, from), Ray::between(from, to));
            let hit = everywhere(&grid, |query| match shape.a == shape.b {
                true => query.cast_sphere(ray, shape.radius),
                false => query.cast_capsule(
                    ray,
                    narrow((wide(shape.b) - wide(shape.a)) / 2.0),
                    shape.radius,
                ),
            });
            let (motion, end) = (wide(ray.direction()), hit.map_or(1.0, |hit| f64::from(hit.t)));
            outcomes[hit.map_or(0, |hit| if hit.t == 0.0 { 1 } else { 2 })] += 1;
            if let Some(hit) = hit {
                assert!(
                    gap(&grid, hit.cell, &shape, motion * end) < TOLERANCE,
                    "{shape:?} {hit:?}"
                );
            }
            if end == 0.0 {
                continue;
            }
            for &cell in &cells {
                let closest = minimum(|at| gap(&grid, cell, &shape, motion * (at * end))).1;
                assert!(closest > -TOLERANCE, "{shape:?} {ray:?} passes through {cell:?}");
            }
            if let Some(hit) = hit {
                let center =
                    wide(hit.point) + wide(hit.normal) * f64::from(shape.radius) - motion * end;
                let off_axis =
                    minimum(|at| wide(shape.a).lerp(wide(shape.b), at).distance(center)).1;
                assert!(off_axis < TOLERANCE, "{shape:?} {hit:?}");
                assert!(
                    distance(wide(hit.point).into(), corners(hit.cell, &grid.lattice()))
                        < TOLERANCE
                );
                assert!(hit.cell_before().is_some_and(|cell| grid.get(cell).is_none()), "{hit:?}");
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 15), "{outcomes:?}");
}

#[test]
fn overlaps_list_the_cells_touched_with_their_depths() {
    let mut touched = 0;
    for seed in 0..6 {
        let (grid, cells, mut rng) = scene(seed);
        for _ in 0..100 {
            let center = rng.point(3.0).map(|part| part - 1.0);
            let (shape, mut hits) = (capsule(&mut rng, center), Vec::new());
            match shape.a == shape.b {
                true => {
                    grid.for_each_overlap(Sphere::new(shape.a, shape.radius), |hit| hits.push(*hit))
                }
                false => grid.for_each_overlap(shape, |hit| hits.push(*hit)),
            }
            for &cell in &cells {
                let gap = gap(&grid, cell, &shape, V::ZERO);
                let found: Vec<&Hit> = hits.iter().filter(|hit| hit.cell == cell).collect();
                assert!(
                    gap.abs() < 1e-6 || found.len() == usize::from(gap < 0.0),
                    "{shape:?} {cell:?}"
                );
                if let ([hit], true) = (&found[..], gap > TOLERANCE - f64::from(shape.radius)) {
                    assert!((f64::from(hit.depth) + gap).abs() < TOLERANCE, "{shape:?} {hit:?}");
                }
            }
            assert!(
                hits.iter().all(|hit| grid.get(hit.cell).map(u32::from) == Some(hit.primitive))
            );
            assert_eq!(
                everywhere(&grid, |query| query.deepest_overlap(shape)).is_some(),
                !hits.is_empty()
            );
            touched += hits.len();

            let (aabb, mut boxed) = (Aabb::around([shape.a, rng.point(3.0)]), Vec::new());
            grid.for_each_overlap(aabb, |hit| boxed.push(hit.cell));
            boxed.sort_unstable();
            let meets = |cell: &&Cell| {
                let [low, high] = corners(**cell, &grid.lattice()).map(V::from);
                low.cmple(wide(aabb.max)).all() && high.cmpge(wide(aabb.min)).all()
            };
            assert!(boxed.iter().eq(cells.iter().filter(meets)), "{aabb:?}");
        }
    }
    assert!(touched > 500, "{touched}");
}

#[test]
fn closest_point_is_on_the_nearest_cell_or_from_inside_on_the_nearest_empty_one() {
    let mut buried = 0;
    for seed in 0..6 {
        let (mut grid, _, mut rng) = scene(seed);
        grid.fill_box(CellBox::new([-1, -2, -1], [5, 5, 8]), 1).unwrap();
        grid.fill_box(CellBox::new([1, 1, 1], [2, 1, 4]), 7).unwrap();
        let (ignored, lattice) = (&[7][..seed as usize % 2], grid.lattice());
        let is_solid =
            |cell: &Cell| grid.get(*cell).is_some_and(|material| !ignored.contains(&material));
        let (solid, empty): (Vec<Cell>, Vec<Cell>) =
            cells_in(CellBox::new([-8; 3], [9; 3])).partition(is_solid);
        let view = grid.view().ignoring(ignored);
        for round in 0..60 {
            let point = rng.point([3.0, 3.0, 40.0][round % 3]).map(|part| part + 2.0);
            let nearest = |cells: &[Cell]| {
                cells
                    .iter()
                    .map(|&cell| distance(wide(point).into(), corners(cell, &lattice)))
                    .fold(f64::MAX, f64::min)
            };
            let outside = nearest(&solid);
            let expected = if outside > 0.0 { outside } else { -nearest(&empty) };
            let hit = view.closest_point(point, f32::INFINITY).unwrap();
            assert!(
                (f64::from(hit.t - hit.depth) - expected).abs() < 1e-5,
                "{point:?} {hit:?} {expected}"
            );
            assert!((wide(hit.point) + wide(hit.normal) * expected).distance(wide(point)) < 1e-4);
            assert_eq!(view.signed_distance(point, f32::INFINITY), Some(hit.t - hit.depth));
            assert_eq!(
                (view.contains_point(point), hit.feature == Feature::Inside),
                (outside == 0.0, outside == 0.0)
            );
            assert_eq!(view.closest_point(point, 0.99 * hit.t).is_some(), outside == 0.0);
            everywhere(&grid, |query| query.closest_point(point, f32::INFINITY));
            buried += usize::from(expected < -1.0);
        }
    }
    assert!(buried > 20, "{buried}");
}

#[test]
fn point_on_a_seam_of_the_surface_gets_the_surface_normal() {
    let mut grid = VoxelGrid::new(Lattice::UNIT);
    grid.fill_box(CellBox::new([-9, -9, -9], [9, -1, 9]), 1).unwrap();
    for height in [0.0, 0.5] {
        let hit = grid.closest_point([2.0, height, 3.0], 1.0).unwrap();
        assert_eq!((hit.t, hit.depth, hit.normal), (height, 0.0, [0.0, 1.0, 0.0]));
        assert_eq!(hit.cell_before(), Some([hit.cell[0], 0, hit.cell[2]]));
    }
}

#[test]
fn a_start_in_a_billion_cells_finds_the_lowest_without_testing_the_rest() {
    let (mut rock, counters) = (VoxelGrid::new(Lattice::UNIT), hitscan::Counters::new());
    rock.fill_box(CellBox::new([-2048; 3], [2047; 3]), 3).unwrap();
    let path = Ray::new([0.5; 3], [1.0, 0.0, 0.0]);
    let hit = rock.query().count(&counters).cast_sphere(path, 699.5).unwrap();
    // The sphere just touches the middle of this cell's face.
    assert_eq!((hit.t, hit.cell), (0.0, [-700, 0, 0]));
    assert!(counters.primitives() < 100_000, "{counters:?}");

    rock.set([9, 8, 7], 2).unwrap();
    assert_eq!(rock.cast_sphere(path, 699.5).unwrap().cell, [9, 8, 7]);
    let beyond = rock.query().filter(|hit| hit.cell[0] > -3).cast_sphere(path, 3.5).unwrap();
    let mut lowest = [Hit::default()];
    rock.query()
        .filter(|hit| hit.cell[0] > -3)
        .overlap_hits(Sphere::new([0.5; 3], 3.5), &mut lowest);
    assert_eq!(beyond.cell, lowest[0].cell);
}

#[test]
fn signed_distance_keeps_to_its_limit_inside() {
    let mut rock = VoxelGrid::new(Lattice::UNIT);
    rock.fill_box(CellBox::new([0; 3], [19; 3]), 3).unwrap();
    let found = [2.0, 2.5].map(|within| rock.signed_distance([2.5, 9.5, 9.5], within));
    assert_eq!(found, [None, Some(-2.5)]);
}

#[test]
fn a_buried_start_gives_the_first_of_all_its_contacts() {
    let mut rng = Rng::new(77);
    for _ in 0..40 {
        let mut rock = VoxelGrid::new(Lattice::UNIT);
        rock.fill_box(CellBox::new([-16; 3], [15; 3]), 3).unwrap();
        rock.fill_sphere(Sphere::new(rng.point(20.0), 3.0), 1 + 4 * rng.below(2) as u16).unwrap();
        rock.clear_sphere(Sphere::new(rng.point(20.0), 2.0)).unwrap();
        let (center, radius, mut first) = (rng.point(8.0), rng.range(1.0, 12.0), [Hit::default()]);
        let sweep = hitscan::Sweep::sphere(Ray::new(center, [0.0; 3]), radius);
        let count = rock.sweep_hits(sweep, &mut first).count;
        assert_eq!(rock.cast_sweep(sweep), first[..count].first().copied());
    }
}
