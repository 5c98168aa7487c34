//! What rays cost, in steps, and what terrain costs, in storage.

use hitscan::voxel::{CellBox, VoxelGrid};
use hitscan::{Collider, Counters, Ray};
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
        (steps[500], grid.used().bytes())
    });
    assert!(large.0 <= 2 * small.0, "{small:?} {large:?}");
    assert!(large.1 <= 20 * small.1, "{small:?} {large:?}");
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
            let around: Vec<&CellBox> =
                trace.iter().filter(|step| step.contains(hit.cell)).collect();
            let sides: Vec<i32> =
                around.iter().rev().map(|step| step.max[0] - step.min[0] + 1).collect();
            assert_eq!(sides, [1, 4, 16, 64][..sides.len().max(2)]);
        }
    }
}
