//! Winding numbers around a ball of 12,288 triangles that has holes, and building it.

use crate::Job;
use hitscan::mesh::{Builder, Soup};
use hitscan::{Collider, Mesh};
use hitscan_tests::{Rng, Triangle, shapes};
use std::hint::black_box;

/// The ball without one triangle in a hundred.
fn holed() -> Vec<Triangle> {
    let kept = shapes::blob(5, 1).into_iter().enumerate().filter(|(index, _)| index % 100 != 0);
    kept.map(|(_, triangle)| triangle).collect()
}

fn each_isa(name: &str, points: usize, builder: Builder) -> Vec<Job> {
    Job::on_each_isa(name, move |isa| {
        let mesh = Mesh::build_with(builder, &Soup::new(&holed())).expect("the ball is sound");
        let mut rng = Rng::new(2);
        let points: Vec<_> = (0..points).map(|_| rng.point_in(mesh.bounds())).collect();
        Box::new(move || {
            let mesh = mesh.query().isa(isa);
            points.iter().for_each(|&point| _ = black_box(mesh.winding_number(point)));
        })
    })
}

pub(crate) fn jobs() -> Vec<Job> {
    let build = Job::new("winding/build-with-holes", || {
        let triangles = holed();
        Box::new(move || drop(black_box(Mesh::from_soup(&triangles))))
    });
    let listed = each_isa("winding/open-edges", 200, Builder::new());
    let unlisted = each_isa("winding/every-edge", 2, Builder::new().morton());
    listed.into_iter().chain(unlisted).chain([build]).collect()
}
