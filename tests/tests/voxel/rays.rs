//! Rays against testing every solid cell as a closed box.

use hitscan::voxel::Lattice;
use hitscan::{Collider, Feature, Flow, Hit, Isa, Ray};
use hitscan_tests::{Digest, Rng, wide};

use crate::oracle::{Cell, Cells, ExactRay, QUARTERS, TICKS, Touch, corners, point_in_world};
use crate::world::{World, awkward_ray};

fn time(ticks: i64) -> f32 {
    (ticks as f64 / TICKS as f64) as f32
}

/// Checks every field of a hit on a cell that the ray touches.
fn check(hit: &Hit, ray: &ExactRay, touch: &Touch, cells: &Cells, lattice: &Lattice) {
    assert_eq!((hit.t, hit.primitive), (time(touch.enter), cells[&touch.cell].into()), "{ray:?}");
    let point = ray.at(touch.enter);
    for (axis, found) in hit.point.map(f64::from).into_iter().enumerate() {
        let size = f64::from(lattice.cell_size()[axis]);
        let exact = f64::from(lattice.origin()[axis]) + point[axis] as f64 / TICKS as f64 * size;
        assert!((found - exact).abs() <= 1e-7 * exact.abs() + 1e-12 * size, "{ray:?} {hit:?}");
    }
    let open = ray.open_sides(touch, cells);
    match hit.cell_before() {
        Some(before) => {
            assert!(open.contains(&before), "{ray:?} {hit:?}");
            assert_eq!(hit.normal, [0, 1, 2].map(|axis| (before[axis] - hit.cell[axis]) as f32));
        }
        None => assert!(open.is_empty(), "{ray:?} {hit:?}"),
    }
    let inside = open.is_empty() && hit.t == ray.t_min as f32 / QUARTERS as f32;
    assert_eq!(hit.feature == Feature::Inside, inside, "{ray:?} {hit:?}");
}

/// Runs `test` on awkward rays in many worlds, with edits in between.
fn for_awkward_rays(count: usize, mut test: impl FnMut(&World, &ExactRay, &[Touch])) {
    const WORLDS: usize = 20;
    const ROUNDS: usize = 10;
    let mut touches = Vec::new();
    for seed in 0..WORLDS as u64 {
        let mut world = World::with_cells(seed, 20);
        for _ in 0..ROUNDS {
            let cells: Vec<Cell> = world.cells.keys().copied().collect();
            for _ in 0..count / (WORLDS * ROUNDS) {
                let aim = cells.get(world.rng.below(cells.len())).copied().unwrap_or_default();
                let ray = awkward_ray(&mut world.rng, aim);
                ray.touches(&cells, &mut touches);
                test(&world, &ray, &touches);
            }
            (0..3).for_each(|_| world.edit(3));
        }
    }
}

#[test]
fn no_miss_in_a_million_rays_along_faces_and_edges_and_through_corners() {
    // Other processors are emulated in CI, many times more slowly.
    let count = if cfg!(target_arch = "x86_64") { 1_000_000 } else { 60_000 };
    let (isas, mut cast, mut hits) = (Isa::available().collect::<Vec<_>>(), 0, 0);
    for_awkward_rays(count, |World { grid, cells, .. }, ray, touches| {
        cast += 1;
        let hit = grid.query().isa(isas[cast % isas.len()]).cast_ray(ray.in_world(&grid.lattice()));
        let first = touches.iter().map(|touch| touch.enter).min();
        assert_eq!(hit.map(|hit| hit.t), first.map(time), "{ray:?}");
        let Some(hit) = hit else { return };
        hits += 1;
        let tied = touches.iter().filter(|touch| Some(touch.enter) == first);
        let rank = |touch: &&Touch| {
            (ray.open_sides(touch, cells).is_empty(), cells[&touch.cell], touch.cell)
        };
        let winner = tied.min_by_key(rank).unwrap();
        assert_eq!(hit.cell, winner.cell, "{ray:?}");
        check(&hit, ray, winner, cells, &grid.lattice());
    });
    assert!(cast == count && hits > count / 2 && hits < count, "{hits} hits of {cast}");
}

#[test]
fn every_cell_crossed_is_visited_once_on_every_backend() {
    for_awkward_rays(10_000, |World { grid, cells, .. }, ray, touches| {
        let (lattice, mut buffer) = (grid.lattice(), [Hit::default(); 3]);
        let in_world = ray.in_world(&lattice);
        for isa in Isa::available() {
            let (query, mut hits) = (grid.query().isa(isa), Vec::new());
            query.for_each_hit(in_world, |hit| hits.push(*hit));
            hits.sort_by_key(|hit| hit.cell);
            assert!(
                hits.iter().map(|hit| hit.cell).eq(touches.iter().map(|touch| touch.cell)),
                "{ray:?}"
            );
            hits.iter()
                .zip(touches)
                .for_each(|(hit, touch)| check(hit, ray, touch, cells, &lattice));
            assert_eq!(query.blocks(in_world), !touches.is_empty());

            let crossings = query.crossings(in_world, &mut buffer);
            assert_eq!((crossings.count, crossings.more), (hits.len().min(3), hits.len() > 3));
            hits.sort_by(|a, b| a.t.total_cmp(&b.t));
            assert!(buffer[..crossings.count].iter().zip(&hits).all(|(a, b)| a.t == b.t));
            assert_eq!(buffer[..crossings.count].first(), query.cast_ray(in_world).as_ref());
        }
        let mut visits = 0;
        grid.for_each_hit(in_world, |_| {
            visits += 1;
            Flow::Stop
        });
        assert_eq!(visits, touches.len().min(1));
    });
}

#[test]
fn line_of_sight_ignores_a_touch_at_an_end_alone() {
    let (mut clear, mut at_end) = (0, 0);
    for_awkward_rays(40_000, |World { grid, .. }, ray, touches| {
        let Some(end) = ray.t_max.filter(|&end| end > ray.t_min) else { return };
        let at = |t: i64| {
            point_in_world(
                [0, 1, 2].map(|axis| ray.origin[axis] + ray.direction[axis] * t),
                &grid.lattice(),
            )
        };
        let expected = touches.iter().all(|touch| touch.enter == end * TICKS / QUARTERS);
        assert_eq!(grid.view().line_of_sight(at(ray.t_min), at(end)), expected, "{ray:?}");
        assert_eq!(grid.view().line_of_sight(at(end), at(ray.t_min)), expected, "{ray:?}");
        clear += usize::from(expected);
        at_end += usize::from(expected && !touches.is_empty());
    });
    assert!(clear > at_end && at_end > 100, "{clear} {at_end}");
}

/// A ray that no one could decide exactly: aimed, with rounding, at a corner or edge of a cell.
fn rounded_ray(rng: &mut Rng, cell: Cell, lattice: &Lattice) -> Ray {
    let box_ = corners(cell, lattice);
    let mut aim = [0, 1, 2].map(|axis| box_[rng.below(2)][axis] as f32);
    aim[rng.below(3)] += lattice.cell_size()[0] * rng.range(-1.0, 1.0) * rng.below(2) as f32;
    let reach = lattice.cell_size()[0] * [3.0, 100.0, 1e4, 1e6][rng.below(4)];
    let from = (wide(aim) + wide(rng.direction()) * f64::from(reach)).as_vec3();
    Ray::between(from, aim).up_to([1.0, f32::INFINITY][rng.below(2)])
}

/// The padded walk must lead to every cell that a slab test in `f64` accepts.
#[test]
fn rounded_rays_hit_what_testing_every_cell_hits_with_the_same_bits_everywhere() {
    let mut hits = 0;
    for seed in 0..12 {
        let World { grid: exact, cells, mut rng, .. } = World::with_cells(seed, 40);
        let lattice = Lattice::new(rng.point(50.0), rng.range(0.01, 3.0)).unwrap();
        let mut grid = hitscan::voxel::VoxelGrid::new(lattice);
        grid.stamp(exact.view(), [0; 3]).unwrap();
        let boxes: Vec<_> = cells.keys().map(|&cell| (cell, corners(cell, &lattice))).collect();
        let rays: Vec<Ray> = (0..3000)
            .map(|at| rounded_ray(&mut rng, boxes[at % boxes.len()].0, &lattice))
            .collect();
        let mut batch = vec![None; rays.len()];
        grid.cast_rays(&rays, &mut batch).unwrap();
        for (ray, hit) in rays.iter().zip(&batch) {
            let (origin, direction) = (wide(ray.origin()), wide(ray.direction()));
            if direction.abs().min_element() == 0.0 {
                continue;
            }
            let entries = boxes.iter().filter_map(|(_, planes)| {
                let [a, b] =
                    planes.map(|corner| (hitscan_tests::V::from(corner) - origin) / direction);
                let (enter, exit) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
                (enter <= exit && exit > 0.0 && enter as f32 <= ray.t_max()).then_some(enter as f32)
            });
            assert_eq!(hit.map(|hit| hit.t), entries.min_by(f32::total_cmp), "{ray:?}");
            for isa in Isa::available() {
                let single = grid.query().isa(isa).cast_ray(*ray);
                assert_eq!(Digest::of(single.as_ref()), Digest::of(hit.as_ref()), "{ray:?}");
            }
            let (a, b) = (ray.origin(), ray.at(1.5));
            assert_eq!(grid.view().line_of_sight(a, b), grid.view().line_of_sight(b, a));
            hits += usize::from(hit.is_some());
        }
    }
    assert!(hits > 20_000, "{hits}");
}
