//! Posing a ship of 200 parts, moving a crowd of 1,000 instances, and queries of both.

use crate::Job;
use hitscan::{Collider, Mesh, Pose, Ray, Scene, Transform};
use hitscan_tests::{Rng, fleet, shapes, workloads};
use std::hint::black_box;
use std::sync::Arc;

const PARTS: u32 = 200;

fn ship() -> Pose {
    Pose::new(fleet::warship(PARTS)).expect("the model is sound")
}

/// The crowd, with each instance scaled like this.
fn crowd(scale: [f32; 3]) -> Scene<Arc<Mesh>> {
    let ball = Arc::new(Mesh::from_soup(&shapes::blob(3, 1)).expect("the ball is sound"));
    let mut scene = Scene::new();
    let mut edit = scene.edit();
    for place in fleet::crowd(ball.bounds(), 1000, 1) {
        edit.insert(ball.clone(), place * Transform::from_scale(scale)).expect("it is invertible");
    }
    edit.commit().expect("nothing was changed in place");
    scene
}

/// Jobs that run `$query` on each backend, with `$count` rays at what `$make` makes.
macro_rules! queries {
    ($name:literal, $make:expr, $count:literal, $query:expr) => {
        Job::on_each_isa($name, |isa| {
            let collider = $make;
            let rays = workloads::outside_rays(collider.bounds(), $count, 2);
            Box::new(move || rays.iter().for_each(|&ray| $query(&collider.query().isa(isa), ray)))
        })
    };
}

fn cast(collider: &impl Collider, ray: Ray) {
    black_box(collider.cast_ray(ray));
}

fn sweep(collider: &impl Collider, path: Ray) {
    black_box(collider.cast_sphere(path, 0.2));
}

pub(crate) fn jobs() -> Vec<Job> {
    let edits = [
        Job::new("scenes/pose-and-rebuild", || {
            let (mut ship, mut rng) = (ship(), Rng::new(1));
            let turns: Vec<_> = (0..PARTS).map(|_| fleet::turn(&mut rng)).collect();
            Box::new(move || {
                let mut edit = ship.edit();
                let posed =
                    (0..).zip(&turns).try_for_each(|(part, &to)| edit.set_rotation(part, to));
                posed.and(edit.commit()).expect("rotations are invertible");
            })
        }),
        Job::new("scenes/rebuild", || {
            let mut scene = crowd([1.0; 3]);
            Box::new(move || scene.edit().commit().expect("nothing changed"))
        }),
        Job::new("scenes/pairs", || {
            let scene = crowd([1.0; 3]);
            Box::new(move || scene.for_each_touching_pair(|a, b| _ = black_box((a, b))))
        }),
    ];
    let queries = [
        queries!("scenes/part-rays", ship(), 1000, cast),
        queries!("scenes/instance-rays", crowd([1.0; 3]), 1000, cast),
        queries!("scenes/instance-sweeps", crowd([1.0; 3]), 200, sweep),
        queries!("scenes/uneven-sweeps", crowd([1.2, 1.0, 0.8]), 200, sweep),
    ];
    queries.into_iter().flatten().chain(edits).collect()
}
