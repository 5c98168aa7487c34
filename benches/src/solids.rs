//! Building a heap of 5,000 mixed solids, and each kind of query of it.

use crate::Job;
use hitscan::solid::Node;
use hitscan::{Collider, SolidSet, Transform};
use hitscan_tests::heap::{self, Piece};
use hitscan_tests::workloads;
use std::hint::black_box;

const COUNT: usize = 5000;

fn pieces() -> Vec<Piece> {
    heap::scattered(COUNT, heap::cube(COUNT), 1)
}

/// Jobs that run `$query` on each backend, with `$count` rays and as many spheres.
macro_rules! queries {
    ($name:literal, $count:literal, |$set:ident, $ray:pat_param, $ball:pat_param| $query:expr) => {
        Job::on_each_isa($name, |isa| {
            let pieces = pieces();
            let (set, balls) = (heap::set(&pieces), heap::probes(&pieces, $count, 2));
            let rays = workloads::inside_rays(heap::cube(COUNT), $count, 3);
            Box::new(move || {
                let $set = set.query().isa(isa);
                rays.iter().zip(&balls).for_each(|(&$ray, &$ball)| _ = black_box($query));
            })
        })
    };
}

pub(crate) fn jobs() -> Vec<Job> {
    let builds = [
        Job::new("solids/build", || {
            let pieces = pieces();
            Box::new(move || _ = black_box(heap::set(&pieces)))
        }),
        Job::new("solids/optimize", || {
            let place = Transform::from_axis_angle([1.0, 2.0, 3.0], 0.5);
            let node = |piece: &Piece| {
                Node::new("piece").with_tag("material", "stone").with_solid(piece.solid())
            };
            let root = Node::new("level").with_transform(place);
            let root = root.with_children(pieces().iter().map(node));
            Box::new(move || _ = black_box(SolidSet::optimize(&root).expect("the level is sound")))
        }),
    ];
    let queries = [
        queries!("solids/rays", 1000, |set, ray, _| set.cast_ray(ray)),
        queries!("solids/sphere-sweeps", 300, |set, ray, _| set.cast_sphere(ray, 0.5)),
        queries!("solids/overlaps", 1000, |set, _, ball| set.deepest_overlap(ball)),
        queries!("solids/closest", 300, |set, ray, _| set.closest_point(ray.origin(), 99.0)),
    ];
    queries.into_iter().flatten().chain(builds).collect()
}
