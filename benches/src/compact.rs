//! The compact layout of a ball of 12,288 triangles: building it, refitting it, and each kind of walk.

use crate::Job;
use hitscan::mesh::{Builder, Compact, Soup};
use hitscan::{Collider, Hit, Line, Mesh, MeshRef, Query, Ray};
use hitscan_tests::{shapes, workloads};
use std::hint::black_box;

const COMPACT: Builder<Compact> = Builder::new().compact();

fn ball() -> Mesh<Compact> {
    Mesh::build_with(COMPACT, &Soup::new(&shapes::blob(5, 1))).expect("the ball is sound")
}

type Queries = fn(&Query<MeshRef<'_, Compact>>, &[Ray], &mut [Option<Hit>]);

fn each_isa(name: &str, count: usize, queries: Queries) -> Vec<Job> {
    Job::on_each_isa(name, move |isa| {
        let (mesh, mut hits) = (ball(), vec![None; count]);
        let rays = workloads::outside_rays(mesh.bounds(), count, 2);
        Box::new(move || queries(&mesh.query().isa(isa), &rays, black_box(&mut hits)))
    })
}

pub(crate) fn jobs() -> Vec<Job> {
    let build = Job::new("compact/build", || {
        let triangles = shapes::blob(5, 1);
        let mut storage = vec![Line::ZERO; Compact::storage_for(triangles.len())];
        let mut scratch = vec![Line::ZERO; Compact::scratch_for(triangles.len())];
        Box::new(move || {
            let built = COMPACT.build(&Soup::new(&triangles), &mut storage[..], &mut scratch);
            black_box(built.expect("there is room"));
        })
    });
    let refit = Job::new("compact/refit", || {
        let (mut mesh, moved) = (ball(), shapes::blob(5, 2));
        Box::new(move || mesh.refit(&Soup::new(&moved)).expect("no corners have parted"))
    });
    let queries = [
        each_isa("compact/closest", 1000, |mesh, rays, hits| {
            rays.iter().zip(hits).for_each(|(&ray, hit)| *hit = mesh.cast_ray(ray))
        }),
        each_isa("compact/any", 1000, |mesh, rays, _| {
            rays.iter().for_each(|&ray| _ = black_box(mesh.blocks(ray)))
        }),
        each_isa("compact/closest-batch", 1000, |mesh, rays, hits| {
            mesh.cast_rays(rays, hits).expect("there is room")
        }),
        each_isa("compact/sphere", 200, |mesh, rays, hits| {
            rays.iter().zip(hits).for_each(|(&ray, hit)| *hit = mesh.cast_sphere(ray, 0.03))
        }),
        each_isa("compact/closest-point", 100, |mesh, rays, hits| {
            let closest = |ray: &Ray| mesh.closest_point(ray.origin(), f32::INFINITY);
            rays.iter().zip(hits).for_each(|(ray, hit)| *hit = closest(ray))
        }),
    ];
    queries.into_iter().flatten().chain([build, refit]).collect()
}
