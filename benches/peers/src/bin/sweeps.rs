//! Sphere and capsule sweeps against Jolt, and closest points against parry and PhysX.
//!
//! Words on the command line choose tables (`spheres`, `capsules`, `closest`) and models. PhysX is
//! measured only if the feature `physx` is on.

use hitscan::{Collider, Hit, Isa, Mesh, Ray, Sweep, Swept};
use hitscan_tests::Rng;
use hitscan_tests::workloads::{outside_rays, short_paths};
use jolt_peer::Cast;
use peers::models::{self, Model};
use peers::sweeps::Parry;
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::race;
use std::hint::black_box;

/// 1% of a model's diagonal.
const RADIUS: f32 = 1.0;

/// Jolt takes up to hundreds of microseconds for each, so there are fewer than there are rays.
const SPHERES: usize = 10_000;
const CAPSULES: usize = 2_000;
const POINTS: usize = 20_000;

fn main() {
    let models: Vec<_> = models::all().collect();
    println!("backend: {}", Isa::detect());
    for table in models::chosen(&["spheres", "capsules", "closest"]) {
        match table {
            "spheres" => against_jolt(
                "Sphere sweeps, against Jolt",
                &models,
                SPHERES,
                |path, _| Sweep::sphere(path, RADIUS),
                |jolt, casts, out| jolt.cast_spheres(RADIUS, casts, out),
            ),
            "capsules" => against_jolt(
                "Capsule sweeps, against Jolt",
                &models,
                CAPSULES,
                |path, axis| Sweep::capsule(path, axis.map(|x| 2.0 * RADIUS * x), RADIUS),
                |jolt, casts, out| jolt.cast_capsules(RADIUS, 2.0 * RADIUS, casts, out),
            ),
            _ => closest(&models),
        }
    }
}

fn mesh_of(model: &Model) -> Mesh {
    Mesh::build(&model.vertices, &model.triangles).expect("the model is sound")
}

fn t_of(hit: &Option<Hit>) -> f32 {
    hit.as_ref().map_or(f32::INFINITY, |hit| hit.t)
}

/// Jolt quantises its vertices and stops iterating at a tolerance, so a graze may come out otherwise.
fn check_agreement(who: &str, ours: &[f32], theirs: impl Iterator<Item = f32>) {
    let differ = ours.iter().zip(theirs).filter(|&(&a, b)| a != b && (a - b).abs() > 0.02).count();
    assert!(differ * 200 <= ours.len(), "{who} disagrees on {differ} of {} queries", ours.len());
}

fn against_jolt<S: Swept>(
    title: &str,
    models: &[Model],
    count: usize,
    sweep: impl Fn(Ray, [f32; 3]) -> Sweep<S>,
    cast: impl Fn(&jolt_peer::Mesh, &[Cast], &mut [f32]),
) {
    let columns = [
        Figure("Long: Jolt, µs", 2),
        Figure("hitscan, µs", 2),
        Ratio("Long"),
        Ratio("Batched"),
        Figure("Short: Jolt, µs", 2),
        Figure("hitscan, µs", 2),
        Ratio("Short"),
        Ratio("Batched"),
    ];
    let mut table = Table::new(title, &columns);
    for model in models {
        let mesh = mesh_of(model);
        let [default, fine] =
            [8, 2].map(|leaf| jolt_peer::Mesh::new(&model.vertices, &model.triangles, leaf));
        // Jolt's sweeps must have an end. This one is past the far side of the bounding sphere.
        let long =
            outside_rays(model.bounds, count, 1).into_iter().map(|ray| ray.up_to(100.0)).collect();
        let short = short_paths(&model.soup, 2.0 * RADIUS, 5.0, count, 2);
        let row = [long, short].map(|paths: Vec<Ray>| {
            let (mut rng, length) = (Rng::new(3), paths[0].t_max());
            let both = |&path: &Ray| {
                let (axis, motion) = (rng.direction(), path.direction().map(|x| x * length));
                (sweep(path, axis), Cast::new(path.origin(), motion).with_axis(axis))
            };
            let (sweeps, casts): (Vec<_>, Vec<_>) = paths.iter().map(both).unzip();
            let [mut ours, mut by_default, mut by_fine] = [(); 3].map(|()| vec![0.0; count]);
            let mut hits = vec![None; count];
            let [default, fine, single, batched] = race([
                &mut || cast(&default, &casts, &mut by_default),
                &mut || cast(&fine, &casts, &mut by_fine),
                &mut || {
                    sweeps
                        .iter()
                        .zip(&mut ours)
                        .for_each(|(&sweep, t)| *t = t_of(black_box(&mesh.cast_sweep(sweep))))
                },
                &mut || mesh.cast_sweeps(&sweeps, &mut hits).expect("there is room"),
            ]);
            assert!(hits.iter().map(t_of).eq(ours.iter().copied()), "the batch disagrees");
            for fractions in [by_default, by_fine] {
                check_agreement(
                    "Jolt",
                    &ours,
                    fractions.into_iter().map(|fraction| fraction * length),
                );
            }
            let (peer, micros) = (default.min(fine), 1e6 / count as f64);
            [peer * micros, single * micros, peer / single, peer / batched]
        });
        table.row(model.name, row.as_flattened());
    }
    table.finish();
}

fn closest(models: &[Model]) {
    let columns = [
        Figure("parry, µs", 2),
        #[cfg(feature = "physx")]
        Figure("PhysX, µs", 2),
        Figure("hitscan, µs", 2),
        Ratio("Single"),
        Ratio("Batched"),
    ];
    let peers = if cfg!(feature = "physx") { "the faster of parry and PhysX" } else { "parry" };
    let mut table = Table::new(&format!("Closest point, against {peers}"), &columns);
    for model in models {
        let (mesh, parry, mut rng) = (mesh_of(model), Parry::new(model), Rng::new(4));
        let points: Vec<_> = (0..POINTS).map(|_| rng.point_in(model.bounds)).collect();
        let [mut ours, mut theirs] = [(); 2].map(|()| vec![0.0; POINTS]);
        let mut hits = vec![None; POINTS];
        #[cfg(feature = "physx")]
        let [mut default, mut tuned] = [false, true].map(|tuned| {
            (physx_peer::Mesh::new(&model.vertices, &model.triangles, tuned), vec![0.0; POINTS])
        });
        let nearest = |point| t_of(black_box(&mesh.closest_point(point, f32::INFINITY)));
        let [single, batched, by_parry, by_physx @ ..] = race([
            &mut || points.iter().zip(&mut ours).for_each(|(&point, t)| *t = nearest(point)),
            &mut || mesh.closest_points(&points, f32::INFINITY, &mut hits).expect("there is room"),
            &mut || parry.distances(&points, &mut theirs),
            #[cfg(feature = "physx")]
            &mut || default.0.distances(&points, &mut default.1),
            #[cfg(feature = "physx")]
            &mut || tuned.0.distances(&points, &mut tuned.1),
        ])
        .map(|seconds| seconds * 1e6 / POINTS as f64);
        assert!(hits.iter().map(t_of).eq(ours.iter().copied()), "the batch disagrees");
        check_agreement("parry", &ours, theirs.into_iter());
        #[cfg(feature = "physx")]
        for (_, theirs) in [default, tuned] {
            check_agreement("PhysX", &ours, theirs.into_iter());
        }
        let by_physx = by_physx.into_iter().fold(f64::INFINITY, f64::min);
        let peer = by_parry.min(by_physx);
        let row = [
            by_parry,
            #[cfg(feature = "physx")]
            by_physx,
            single,
            peer / single,
            peer / batched,
        ];
        table.row(model.name, &row);
    }
    table.finish();
}
