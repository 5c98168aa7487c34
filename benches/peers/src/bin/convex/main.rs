//! Sweeps of boxes and hulls against Jolt and PhysX, and their manifolds against Jolt and parry.
//!
//! Words on the command line choose models, jobs (`sweeps`, `manifolds`) and shapes (`box`,
//! `hull12`, `hull64`). PhysX is measured only if the feature `physx` is on.

mod manifolds;
mod shapes;
mod sweeps;

use hitscan::{Isa, OrientedBox, OrientedHull, Sweep};
use peers::models;
use peers::parry_manifolds;
use shapes::{Ground, HALF_SIZE};

fn main() {
    let grounds: Vec<_> = models::all().map(Ground::new).collect();
    println!("backend: {}", Isa::detect());
    for job in models::chosen(&["sweeps", "manifolds"]) {
        for shape in models::chosen(&["box", "hull12", "hull64"]) {
            match shape {
                "box" => cuboid(job, &grounds),
                "hull12" => hull(job, 12, &grounds),
                _ => hull(job, 64, &grounds),
            }
        }
    }
}

fn cuboid(job: &str, grounds: &[Ground]) {
    let jolt = jolt_peer::Convex::cuboid(HALF_SIZE);
    if job == "sweeps" {
        let sweep = |path, rotation| Sweep::oriented_box(path, HALF_SIZE, rotation);
        sweeps::against_jolt("Box", grounds, sweep, &jolt);
        #[cfg(feature = "physx")]
        sweeps::against_physx(grounds, sweep);
    } else {
        let place = |origin, rotation| OrientedBox::new(origin, HALF_SIZE).with_rotation(rotation);
        let parry = parry_manifolds::Convex::cuboid(HALF_SIZE);
        for (name, flat) in [("Box", false), ("Box on its face", true)] {
            manifolds::table(name, grounds, &shapes::box_corners(), flat, place, &jolt, &parry);
        }
    }
}

fn hull(job: &str, count: usize, grounds: &[Ground]) {
    let corners = shapes::hull_corners(count);
    let hull = hitscan::ConvexHull::build(&corners).expect("the points are sound");
    assert_eq!(hull.view().corners().len(), count);
    let (name, jolt) = (format!("Hull of {count}"), jolt_peer::Convex::hull(&corners));
    if job == "sweeps" {
        sweeps::against_jolt(&name, grounds, |path, turn| Sweep::hull(path, &hull, turn), &jolt);
    } else {
        let place = |origin, rotation| OrientedHull::new(&hull, origin).with_rotation(rotation);
        let parry = parry_manifolds::Convex::hull(&corners);
        manifolds::table(&name, grounds, &corners, false, place, &jolt, &parry);
    }
}
