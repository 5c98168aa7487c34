//! Posing a ship of 200 parts, moving a crowd of 1,000 instances, and queries of both.

use crate::Job;
use hitscan::scene::{ContactEvent, Contacts, Handle};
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
            let handles: Vec<_> = scene.iter().map(|(handle, _)| handle).collect();
            Box::new(move || {
                let mut edit = scene.edit();
                let changed = handles.iter().try_for_each(|&handle| edit.set_mask(handle, 1));
                changed.and(edit.commit()).expect("they are all there");
            })
        }),
        Job::new("scenes/small-commits", || {
            let (mut scene, mut rng) = (crowd([1.0; 3]), Rng::new(1));
            Box::new(move || {
                for frame in 0..20 {
                    let (gone, mut edit) =
                        (scene.handle(999 - frame).expect("it is there"), scene.edit());
                    for handle in (0..20).map(Handle::from_bits) {
                        let at =
                            edit.transform64(handle).expect("it is there").relative_to([0.0; 3]);
                        edit.set_transform(handle, at.translated(rng.point(0.3)))
                            .expect("it is sound");
                    }
                    let ball = edit.remove(gone).expect("it is there");
                    let inserted = edit.insert(ball, Transform::from_translation(rng.point(20.0)));
                    inserted.and(edit.commit()).expect("it is sound");
                }
            })
        }),
        Job::new("scenes/far-rays", || {
            let scene = crowd([1.0; 3]);
            let rays = workloads::outside_rays(scene.bounds(), 1000, 2);
            Box::new(move || rays.iter().for_each(|&ray| cast(&scene.relative_to([0.5; 3]), ray)))
        }),
        Job::new("scenes/step-rays", || {
            let (mut scene, mut rng) = (crowd([1.0; 3]), Rng::new(1));
            for handle in (0..1000).map(Handle::from_bits) {
                let angle = if handle.index() % 2 == 0 { 0.0 } else { 0.02 };
                let end = scene.transform(handle).expect("it is there")
                    * Transform::from_axis_angle(rng.direction(), angle);
                scene.edit().move_to(handle, end.translated(rng.point(0.3))).expect("it is sound");
            }
            let shots: Vec<_> =
                (0..200).map(|_| Ray::between(rng.point(20.0), rng.point(20.0))).collect();
            Box::new(move || shots.iter().for_each(|&shot| cast(&scene.through_step(), shot)))
        }),
        Job::new("scenes/contact-events", || {
            let (scene, mut contacts) = (crowd([1.0; 3]), Contacts::between(1, 1));
            let mut events = vec![ContactEvent::default(); 2000];
            Box::new(move || {
                contacts.clear();
                black_box(contacts.update(&scene, &mut events).expect("there is room"));
            })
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
