//! Building a mesh, and each query of a ray: 1,000 rays at a ball of 12,288 triangles.

use crate::Job;
use hitscan::mesh::{Builder, Fast, Soup};
use hitscan::{Collider, Hit, Line, Mesh, Ray};
use hitscan_tests::{shapes, workloads};
use std::hint::black_box;

const RAYS: usize = 1000;

/// Jobs that run `query` on each backend.
macro_rules! each_isa {
    ($name:literal, $out:ident = $empty:expr, |$mesh:ident, $rays:ident| $query:expr) => {
        Job::on_each_isa($name, |isa| {
            let ((mesh, $rays), mut $out) = (ball_and_rays(), $empty);
            Box::new(move || {
                let $mesh = mesh.query().isa(isa);
                $query;
                black_box(&mut $out);
            })
        })
    };
}

fn ball_and_rays() -> (Mesh, Vec<Ray>) {
    let mesh = Mesh::from_soup(&shapes::blob(5, 1)).expect("the ball is sound");
    let rays = workloads::outside_rays(mesh.bounds(), RAYS, 2);
    (mesh, rays)
}

pub(crate) fn jobs() -> Vec<Job> {
    let build = Job::new("mesh/build", || {
        let triangles = shapes::blob(5, 1);
        let mut storage = vec![Line::ZERO; Fast::storage_for(triangles.len())];
        let mut scratch = vec![Line::ZERO; Fast::scratch_for(triangles.len())];
        Box::new(move || {
            let built =
                Builder::new().build(&Soup::new(&triangles), &mut storage[..], &mut scratch);
            black_box(built.expect("there is room"));
        })
    });
    let queries = [
        each_isa!("rays/closest", hits = vec![None; RAYS], |mesh, rays| {
            rays.iter().zip(&mut hits).for_each(|(&ray, hit)| *hit = mesh.cast_ray(ray))
        }),
        each_isa!("rays/any", blocked = vec![false; RAYS], |mesh, rays| {
            rays.iter().zip(&mut blocked).for_each(|(&ray, blocked)| *blocked = mesh.blocks(ray))
        }),
        each_isa!("rays/crossings", hits = [Hit::default(); 8], |mesh, rays| {
            rays.iter().for_each(|&ray| _ = black_box(mesh.crossings(ray, &mut hits)))
        }),
        each_isa!("rays/visit", seen = 0, |mesh, rays| {
            rays.iter().for_each(|&ray| mesh.visit(ray, 0.0, |triangle| seen ^= triangle.primitive))
        }),
        each_isa!("rays/closest-batch", hits = vec![None; RAYS], |mesh, rays| {
            mesh.cast_rays(&rays, &mut hits).expect("there is room")
        }),
        each_isa!("rays/any-batch", blocked = vec![false; RAYS], |mesh, rays| {
            mesh.blocks_rays(&rays, &mut blocked).expect("there is room")
        }),
    ];
    queries.into_iter().flatten().chain([build]).collect()
}
