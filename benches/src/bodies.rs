//! Two ships of 25 parts, of which about a third of the poses cross, and a mesh against itself.

use crate::Job;
use hitscan::body::{self, Body, PairHit};
use hitscan::{Collider, Mesh, Motion, Pose, Ray};
use hitscan_tests::{Rng, fleet, shapes};
use std::hint::black_box;

/// Jobs that run `$query` on each backend, for `$count` poses of a ship that heads for another.
macro_rules! queries {
    ($name:literal, $count:literal, |$a:ident, $b:ident, $path:pat_param| $query:expr) => {
        Job::on_each_isa($name, |isa| {
            let (ship, mut rng) =
                (Pose::new(fleet::warship(25)).expect("it is sound"), Rng::new(1));
            let courses =
                [(); $count].map(|()| (fleet::turn(&mut rng), rng.point(40.0), rng.point(0.1)));
            Box::new(move || {
                let ship = ship.query().isa(isa);
                for (turn, origin, spin) in courses {
                    let velocity = origin.map(|x| -0.25 * x);
                    let motion = Motion::from_velocity(turn.translated(origin), velocity, spin);
                    let $a = &Body::moving(&ship, motion).expect("it is rigid");
                    let ($b, $path) = (&Body::from(&ship), Ray::between([0.0; 3], velocity));
                    black_box($query);
                }
            })
        })
    };
}

pub(crate) fn jobs() -> Vec<Job> {
    let itself = Job::new("bodies/self-intersections", || {
        let mesh = Mesh::from_soup(&shapes::blob(4, 1)).expect("it is sound");
        Box::new(move || body::for_each_self_intersection(&mesh, |hit| _ = black_box(hit)))
    });
    let queries = [
        queries!("bodies/touches", 100, |a, b, _| body::touches(a, b)),
        queries!("bodies/closest", 10, |a, b, _| body::closest(a, b, f32::INFINITY)),
        queries!("bodies/contacts", 10, |a, b, _| body::contacts(
            a,
            b,
            &mut [PairHit::default(); 16]
        )),
        queries!("bodies/casts", 10, |a, b, path| body::cast(a, path, b)),
        queries!("bodies/turning", 10, |a, b, _| body::time_of_impact(a, b, 0.01)),
    ];
    queries.into_iter().flatten().chain([itself]).collect()
}
