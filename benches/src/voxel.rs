//! Queries and edits of a voxel terrain 64 cells across.

use crate::Job;
use hitscan::voxel::GridRef;
use hitscan::{Collider, Query, Ray, Sphere};
use hitscan_tests::hills::Hills;
use std::hint::black_box;

/// Jobs that run `query` on each backend, for each of some rays.
fn each_isa<T>(
    name: &str,
    rays: fn(&Hills) -> Vec<Ray>,
    query: impl Fn(&Query<GridRef>, Ray) -> T + Copy + 'static,
) -> Vec<Job> {
    Job::on_each_isa(name, move |isa| {
        let hills = Hills::new(64);
        let (grid, rays) = (hills.grid(), rays(&hills));
        Box::new(move || {
            let grid = grid.query().isa(isa);
            rays.iter().for_each(|&ray| _ = black_box(query(&grid, ray)));
        })
    })
}

pub(crate) fn jobs() -> Vec<Job> {
    let edit = Job::new("voxel/edit", || {
        let hills = Hills::new(64);
        let (mut grid, rays) = (hills.grid(), hills.picking_rays(50));
        Box::new(move || {
            for ray in &rays {
                let (cell, sphere) =
                    (ray.origin().map(|part| part as i32), Sphere::new(ray.at(4.0), 3.0));
                grid.set(cell, 2).and_then(|()| grid.clear(cell)).expect("there is room");
                grid.clear_sphere(sphere)
                    .and_then(|()| grid.fill_sphere(sphere, 1))
                    .expect("there is room");
            }
        })
    });
    let few = |hills: &Hills| hills.picking_rays(200);
    let queries = [
        each_isa("voxel/long-rays", |hills| hills.long_rays(1000), |grid, ray| grid.cast_ray(ray)),
        each_isa(
            "voxel/picking-rays",
            |hills| hills.picking_rays(1000),
            |grid, ray| grid.cast_ray(ray),
        ),
        each_isa("voxel/any", |hills| hills.low_rays(1000), |grid, ray| grid.blocks(ray)),
        each_isa("voxel/sphere-sweeps", few, |grid, ray| grid.cast_sphere(ray, 0.4)),
        each_isa("voxel/capsule-sweeps", few, |grid, ray| {
            grid.cast_capsule(ray, [0.0, 0.5, 0.0], 0.4)
        }),
        each_isa("voxel/closest-point", few, |grid, ray| {
            grid.closest_point(ray.origin(), f32::INFINITY)
        }),
    ];
    queries.into_iter().flatten().chain([edit]).collect()
}
