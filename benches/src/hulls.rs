//! Building convex hulls, and rays at hulls in a set.

use crate::Job;
use hitscan::hull::Builder;
use hitscan::{Collider, ConvexHull, OrientedHull, SolidSet};
use hitscan_tests::clouds::cloud;
use hitscan_tests::{Rng, heap, workloads};
use std::hint::black_box;

pub(crate) fn jobs() -> Vec<Job> {
    let build = |name, kind, count, builder| {
        Job::new(name, move || {
            let points = cloud(kind, count, &mut Rng::new(1));
            Box::new(move || _ = black_box(ConvexHull::build_with(builder, &points)))
        })
    };
    let rays = Job::new("hulls/rays", || {
        let (rng, level) = (&mut Rng::new(2), heap::cube(1000));
        let rock = ConvexHull::build(&cloud("sphere", 24, rng)).expect("the points are sound");
        let rocks = (0..1000).map(|_| OrientedHull::new(&rock, rng.point_in(level)).into());
        let set = SolidSet::build(&Vec::from_iter(rocks)).expect("the rocks are sound");
        let rays = workloads::inside_rays(level, 1000, 3);
        Box::new(move || rays.iter().for_each(|&ray| _ = black_box(set.cast_ray(ray))))
    });
    vec![
        build("hulls/build", "ball", 10_000, Builder::new()),
        build("hulls/build-limited", "sphere", 1000, Builder::new().max_corners(64).radius(0.1)),
        rays,
    ]
}
