//! Rays over voxel terrain, against flat stepping and parry. Arguments choose the sides: `256 1024`.

use std::hint::black_box;
use std::time::Instant;

use hitscan::{Capsule, Collider, Counters, Ray, Sphere, VoxelGrid};
use hitscan_tests::hills::Hills;
use peers::table::{Column, Table};
use peers::timing::race;
use peers::voxels::{Bitset, Parry};

const RAYS: usize = 50_000;

fn main() {
    let sides: Vec<usize> =
        std::env::args().skip(1).map(|side| side.parse().expect("a side")).collect();
    for side in if sides.is_empty() { vec![256, 1024] } else { sides } {
        let hills = Hills::new(side);
        let start = Instant::now();
        let grid = hills.grid();
        let (seconds, megabytes) =
            (start.elapsed().as_secs_f64(), |bytes: usize| bytes as f64 / 1e6);
        let bitset = Bitset::new(&hills);
        println!(
            "\n## {side}³ terrain\n\nBuilt in {seconds:.2} s. Occupancy: {:.2} MB, against {:.1} MB as a bitset.",
            megabytes(grid.size_in_bytes()),
            megabytes(bitset.bytes()),
        );
        let workloads = [
            ("long", hills.long_rays(RAYS)),
            ("low", hills.low_rays(RAYS)),
            ("picking", hills.picking_rays(RAYS)),
        ];
        rays(&hills, &grid, &bitset, &workloads);
        steps(&grid, &workloads);
        others(&grid, &workloads[2].1);
    }
}

fn rays(hills: &Hills, grid: &VoxelGrid, bitset: &Bitset, workloads: &[(&str, Vec<Ray>)]) {
    let parry = Parry::new(hills);
    let columns = [
        Column::Figure("hit, %", 0),
        Column::Figure("hitscan, ns", 0),
        Column::Figure("batched, ns", 0),
        Column::Ratio("stepper"),
        Column::Ratio("stepper, batched"),
        Column::Ratio("parry"),
    ];
    let mut table = Table::new("Rays", &columns);
    for (name, rays) in workloads {
        let mut ts = [(); 4].map(|()| vec![0.0; rays.len()]);
        let mut batch = vec![None; 256];
        let [ours, a, b, c] = &mut ts;
        let [single, batched, branching, branchless, parry] = race([
            &mut || {
                for (ray, t) in rays.iter().zip(&mut *ours) {
                    *t = black_box(&grid.cast_ray(*ray)).map_or(f32::INFINITY, |hit| hit.t);
                }
            },
            &mut || {
                rays.chunks(256)
                    .for_each(|rays| grid.cast_rays(rays, black_box(&mut batch)).unwrap())
            },
            &mut || bitset.closest_branching(rays, a),
            &mut || bitset.closest_branchless(rays, b),
            &mut || parry.closest(rays, c),
        ]);
        for theirs in &ts[1..] {
            // The peers' rounding adds up along a ray, so now and then they clip another corner.
            let differ =
                ts[0].iter().zip(theirs).filter(|&(a, b)| a != b && (a - b).abs() > 0.05).count();
            assert!(differ < rays.len() / 200, "a peer disagrees on {differ} {name} rays");
        }
        let count = rays.len() as f64;
        let hits = ts[0].iter().filter(|t| t.is_finite()).count() as f64;
        let stepper = branching.min(branchless);
        let ratios = [stepper / single, stepper / batched, parry / single];
        table.row(
            name,
            &[&[100.0 * hits / count, single * 1e9 / count, batched * 1e9 / count][..], &ratios]
                .concat(),
        );
    }
}

/// A step is a block entered or a cell tested.
fn steps(grid: &VoxelGrid, workloads: &[(&str, Vec<Ray>)]) {
    let measure = |ray: &Ray| {
        let counters = Counters::new();
        let hit = grid.query().count(&counters).cast_ray(*ray);
        (hit.map(|hit| hit.t), counters.nodes() + counters.primitives())
    };
    let mut table = Table::new(
        "Steps",
        &["rays", "median", "99th percentile"].map(|name| Column::Figure(name, 0)),
    );
    let mut row = |name: &str, mut steps: Vec<u64>| {
        steps.sort_unstable();
        if let count @ 100.. = steps.len() {
            table.row(
                name,
                &[count as f64, steps[count / 2] as f64, steps[count * 99 / 100] as f64],
            );
        }
    };
    let mut all = Vec::new();
    for (name, rays) in workloads {
        let measured: Vec<_> = rays.iter().map(measure).collect();
        row(name, measured.iter().map(|&(_, steps)| steps).collect());
        all.extend(measured);
    }
    for lengths in [0.0, 8.0, 32.0, 128.0, 512.0, 2048.0].windows(2) {
        let within =
            all.iter().filter(|(t, _)| t.is_some_and(|t| (lengths[0]..lengths[1]).contains(&t)));
        row(
            &format!("hit after {} to {} cells", lengths[0], lengths[1]),
            within.map(|&(_, steps)| steps).collect(),
        );
    }
}

/// Work that has no peer here.
fn others(grid: &VoxelGrid, picking: &[Ray]) {
    let rays = &picking[..picking.len() / 10];
    let mut edited = grid.clone();
    let time =
        |work: &mut dyn FnMut(Ray)| race([&mut || rays.iter().for_each(|&ray| work(ray))])[0];
    let capsule = |[x, y, z]: [f32; 3]| Capsule::new([x, y + 0.5, z], [x, y + 1.5, z], 0.4);
    let times = [
        (
            "sphere sweep, radius 0.4, 8 cells",
            time(&mut |ray| _ = black_box(grid.cast_sphere(ray, 0.4))),
        ),
        (
            "closest point",
            time(&mut |ray| _ = black_box(grid.closest_point(ray.origin(), f32::INFINITY))),
        ),
        (
            "capsule overlap",
            time(&mut |ray| _ = black_box(grid.deepest_overlap(capsule(ray.at(2.0))))),
        ),
        (
            "set and clear a cell",
            time(&mut |ray| {
                let cell = ray.origin().map(|part| part as i32);
                edited.set(cell, 1).and_then(|()| edited.clear(cell)).unwrap();
            }),
        ),
        (
            "dig and refill a sphere, radius 4",
            time(&mut |ray| {
                let sphere = Sphere::new(ray.origin(), 4.0);
                edited.clear_sphere(sphere).and_then(|()| edited.fill_sphere(sphere, 1)).unwrap();
            }),
        ),
    ];
    let mut table = Table::new("Other work", &[Column::Figure("µs", 2)]);
    times.iter().for_each(|(name, seconds)| table.row(name, &[seconds * 1e6 / rays.len() as f64]));
}
