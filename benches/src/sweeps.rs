//! Each query that has a size, 200 times at a ball of 12,288 triangles, and refitting the ball.

use crate::Job;
use hitscan::mesh::{MeshRef, Soup};
use hitscan::slide::{Character, Walk};
use hitscan::{Capsule, Collider, Mesh, OrientedBox, Query, Ray, Sphere, Sweep};
use hitscan_tests::{shapes, workloads};
use std::hint::black_box;

const QUERIES: usize = 200;
pub(crate) const RADIUS: f32 = 0.03;
const HALF_AXIS: [f32; 3] = [0.02, 0.05, 0.03];

/// Where the paths start.
#[derive(Clone, Copy)]
pub(crate) enum Start {
    Outside,
    /// So many radii off the surface.
    Off(f32),
}

pub(crate) fn each_isa<R: 'static>(
    name: &str,
    start: Start,
    query: fn(&Query<MeshRef<'_>>, Ray) -> R,
) -> Vec<Job> {
    Job::on_each_isa(name, move |isa| {
        let triangles = shapes::blob(5, 1);
        let mesh = Mesh::from_soup(&triangles).expect("the ball is sound");
        let paths = match start {
            Start::Outside => workloads::outside_rays(mesh.bounds(), QUERIES, 2),
            Start::Off(radii) => {
                workloads::short_paths(&triangles, radii * RADIUS, 5.0 * RADIUS, QUERIES, 3)
            }
        };
        Box::new(move || {
            let mesh = mesh.query().isa(isa);
            paths.iter().for_each(|&path| _ = black_box(query(&mesh, path)));
        })
    })
}

pub(crate) fn jobs() -> Vec<Job> {
    use Start::{Off, Outside};
    let refit = Job::new("mesh/refit", || {
        let (mut mesh, moved) =
            (Mesh::from_soup(&shapes::blob(5, 1)).expect("the ball is sound"), shapes::blob(5, 2));
        Box::new(move || mesh.refit(&Soup::new(&moved)).expect("the count is the same"))
    });
    let batch = Job::on_each_isa("sweeps/sphere-batch", |isa| {
        let mesh = Mesh::from_soup(&shapes::blob(5, 1)).expect("the ball is sound");
        let paths = workloads::outside_rays(mesh.bounds(), QUERIES, 2);
        let sweeps: Vec<_> = paths.into_iter().map(|path| Sweep::sphere(path, RADIUS)).collect();
        let mut hits = vec![None; QUERIES];
        Box::new(move || {
            mesh.query().isa(isa).cast_sweeps(&sweeps, black_box(&mut hits)).expect("there is room")
        })
    });
    let queries = [
        batch,
        each_isa("sweeps/sphere-long", Outside, |mesh, path| mesh.cast_sphere(path, RADIUS)),
        each_isa("sweeps/sphere-short", Off(2.0), |mesh, path| mesh.cast_sphere(path, RADIUS)),
        each_isa("sweeps/sphere-any", Outside, |mesh, path| {
            mesh.blocks_sweep(Sweep::sphere(path, RADIUS))
        }),
        each_isa("sweeps/capsule-long", Outside, |mesh, path| {
            mesh.cast_capsule(path, HALF_AXIS, RADIUS)
        }),
        each_isa("sweeps/capsule-short", Off(2.0), |mesh, path| {
            mesh.cast_capsule(path, HALF_AXIS, RADIUS)
        }),
        each_isa("sweeps/overlap-sphere", Off(0.5), |mesh, path| {
            mesh.deepest_overlap(Sphere::new(path.origin(), RADIUS))
        }),
        each_isa("sweeps/overlap-capsule", Off(0.5), |mesh, path| {
            mesh.deepest_overlap(Capsule::new(path.origin(), path.at(RADIUS), RADIUS))
        }),
        each_isa("sweeps/overlap-box", Off(0.5), |mesh, path| {
            mesh.deepest_overlap(OrientedBox::new(path.origin(), [RADIUS / 2.0; 3]))
        }),
        each_isa("sweeps/closest-point", Off(8.0), |mesh, path| {
            mesh.closest_point(path.origin(), f32::INFINITY)
        }),
        each_isa("sweeps/contains-point", Off(-2.0), |mesh, path| {
            mesh.contains_point(path.origin())
        }),
        each_isa("sweeps/move-and-slide", Off(2.0), |mesh, path| {
            let walker =
                Character::sphere(RADIUS).walking(Walk::new([0.0, 1.0, 0.0]).step_height(RADIUS));
            mesh.move_and_slide(
                &walker,
                path.origin(),
                path.direction().map(|x| 3.0 * RADIUS * x),
                &mut [],
            )
        }),
    ];
    queries.into_iter().flatten().chain([refit]).collect()
}
