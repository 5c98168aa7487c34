//! What rays cost, in steps, and what terrain costs, in storage.

use hitscan::voxel::{CellBox, Lattice, VoxelGrid};
use hitscan::{Collider, Counters, Ray};
use hitscan_tests::Rng;
use hitscan_tests::hills::Hills;

fn steps(grid: &VoxelGrid, ray: Ray) -> u64 {
    let counters = Counters::new();
    grid.query().count(&counters).cast_ray(ray);
    counters.nodes() + counters.primitives()
}

#[test]
fn terrain_four_times_as_wide_costs_rays_little_more_and_storage_as_its_surface() {
    let [small, large] = [64, 256].map(|side| {
        let hills = Hills::new(side);
        let grid = hills.grid();
        let mut steps: Vec<u64> =
            hills.long_rays(1001).into_iter().map(|ray| steps(&grid, ray)).collect();
        steps.sort_unstable();
        (steps[500], grid.size_in_bytes())
    });
    assert!(large.0 <= 2 * small.0, "{small:?} {large:?}");
    assert!(large.1 <= 20 * small.1, "{small:?} {large:?}");
}

#[test]
fn batch_in_a_grid_large_enough_to_fetch_ahead_matches_single_rays() {
    let hills = Hills::new(64);
    let mut grid = hills.grid();
    (0..1500).for_each(|at| grid.set([at % 40 * 16, -1, at / 40 * 16], 1).unwrap());
    let mut rays = hills.picking_rays(200);
    rays[50] = Ray::new([f32::NAN; 3], [f32::INFINITY; 3]).up_to(f32::NAN);
    rays[60] = Ray::new([-1e30; 3], [0.0; 3]);
    let mut hits = vec![None; rays.len()];
    grid.cast_rays(&rays, &mut hits).unwrap();
    assert!(grid.size_in_bytes() > 1 << 20 && hits.iter().flatten().count() > 100);
    assert!(rays.iter().map(|&ray| grid.cast_ray(ray)).eq(hits));
}

#[test]
fn trace_lists_the_steps_and_ends_at_the_hit() {
    let hills = Hills::new(64);
    let grid = hills.grid();
    for ray in hills.low_rays(300) {
        let mut trace = Vec::new();
        let hit = grid.view().trace_ray(ray, |step| trace.push(step));
        assert_eq!((hit, trace.len() as u64), (grid.cast_ray(ray), steps(&grid, ray)));
        if let Some(hit) = hit {
            let around = trace.iter().rev().filter(|step| step.contains(hit.cell));
            let sides: Vec<i32> = around.map(|step| step.max[0] - step.min[0] + 1).collect();
            assert_eq!(sides, [1, 4, 16, 64][..sides.len().max(1)]);
        }
    }
}

/// Short rays step from cell to cell, with rounding, until that leaves the next one in doubt. One
/// that starts later than zero never does, so it gives the answers that `rays` holds to the oracle.
#[test]
fn stepping_past_edges_and_corners_changes_no_bit() {
    let (mut rng, mut stepped, mut cast) = (Rng::new(81), 0, 0);
    for (base, sides) in
        [(0, [1.0; 3]), (-48, [0.1, 0.7, 0.3]), (752, [3.0; 3]), (20_000, [0.9; 3])]
    {
        let lattice = Lattice::with_sides(rng.point(9.0), sides).unwrap();
        let mut grid = VoxelGrid::new(lattice);
        // Bricks that are scattered, empty, solid, and solid but ignored.
        let brick =
            |at: [i32; 3]| CellBox::new(at.map(|c| base + 16 * c), at.map(|c| base + 16 * c + 15));
        for _ in 0..3000 {
            let cell = [(); 3].map(|()| base + rng.below(32) as i32);
            grid.set(cell, rng.below(3) as u16).unwrap();
        }
        grid.clear_box(brick([0, 1, 0])).unwrap();
        grid.fill_box(brick([1, 0, 0]), 1).unwrap();
        grid.fill_box(brick([0, 0, 1]), 2).unwrap();
        let grid = grid.view().ignoring(&[2]);
        for _ in 0..8000 {
            let corner = lattice.cell_bounds([(); 3].map(|()| base + rng.below(33) as i32)).min;
            let off =
                |rng: &mut Rng| rng.range(-1.0, 1.0) * [0.0, 1e-6, 1e-4, 1e-2, 1.0][rng.below(5)];
            let aim = [0, 1, 2].map(|axis| corner[axis] + off(&mut rng) * sides[axis]);
            let from = [0, 1, 2].map(|axis| {
                aim[axis] + rng.range(-9.0, 9.0) * sides[axis] * [1.0, 1.0, 1.0, 1e-3][rng.below(4)]
            });
            let ray = Ray::between(from, aim).up_to([1.0, 2.0, f32::INFINITY][rng.below(3)]);
            let (walked, hit) = (ray.starting_at(f32::MIN_POSITIVE), grid.cast_ray(ray));
            if hit.is_some_and(|hit| hit.t == 0.0) {
                continue;
            }
            assert_eq!(hit, grid.cast_ray(walked), "{ray:?}");
            let all = |ray| {
                let mut hits = Vec::new();
                grid.for_each_hit(ray, |hit| hits.push(*hit));
                hits.sort_by_key(|hit| hit.cell);
                hits
            };
            assert_eq!(all(ray), all(walked), "{ray:?}");
            let mut first = None;
            grid.trace_ray(ray, |step| first = first.or(Some(step)));
            stepped += usize::from(first.is_some_and(|step| step.min == step.max));
            cast += 1;
        }
    }
    assert!(stepped > cast / 3, "{stepped} of {cast}");
}
