//! Builds, queries and edits of a height field 256 samples across.

use crate::Job;
use hitscan::{Collider, HeightField, HeightFieldRef, Query, Ray};
use hitscan_tests::hills::Hills;
use std::hint::black_box;

/// Jobs that run `query` on each backend, for each of some rays.
fn each_isa<T>(
    name: &str,
    rays: fn(&Hills) -> Vec<Ray>,
    query: impl Fn(&Query<HeightFieldRef>, Ray) -> T + Copy + 'static,
) -> Vec<Job> {
    Job::on_each_isa(name, move |isa| {
        let hills = Hills::new(256);
        let (field, rays) = (hills.field(), rays(&hills));
        Box::new(move || {
            let field = field.query().isa(isa);
            rays.iter().for_each(|&ray| _ = black_box(query(&field, ray)));
        })
    })
}

pub(crate) fn jobs() -> Vec<Job> {
    let build = Job::new("heights/build", || {
        let field = Hills::new(256).field();
        Box::new(move || drop(black_box(HeightField::new(field.grid(), field.samples()))))
    });
    let edit = Job::new("heights/edit", || {
        let mut field = Hills::new(256).field();
        Box::new(move || {
            for at in (0..240).step_by(7) {
                field.set_samples(at..at + 8, at..at + 8, &[0; 64]).expect("it is within the grid");
            }
        })
    });
    let few = |hills: &Hills| hills.picking_rays(200);
    let queries = [
        each_isa(
            "heights/long-rays",
            |hills| hills.long_rays(1000),
            |field, ray| field.cast_ray(ray),
        ),
        each_isa("heights/any", |hills| hills.low_rays(1000), |field, ray| field.blocks(ray)),
        each_isa("heights/sphere-sweeps", few, |field, ray| field.cast_sphere(ray, 0.4)),
        each_isa("heights/capsule-sweeps", few, |field, ray| {
            field.cast_capsule(ray, [0.0, 0.5, 0.0], 0.4)
        }),
    ];
    queries.into_iter().flatten().chain([build, edit]).collect()
}
