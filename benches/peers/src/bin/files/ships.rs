//! Rays and spheres at POF ships with every part turned, against Embree and Jolt.
//!
//! Embree gets an instance for each part, as hitscan does. Jolt gets the pose flattened into one
//! mesh, which spares it a level and could not be posed again.

use hitscan::load::Asset;
use hitscan::scene::Selection;
use hitscan::{Collider, Counters, Hit, Pose, Ray};
use hitscan_tests::wide;
use hitscan_tests::workloads::outside_rays;
use jolt_peer::Cast;
use peers::embree::{self, Quality};
use peers::models::Model;
use peers::ships;
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::race;
use std::hint::black_box;

const RAYS: usize = 50_000;
const SPHERES: usize = 10_000;

/// 1% of a ship's diagonal.
const RADIUS: f32 = 1.0;

pub fn against_peers() {
    let columns = [
        Figure("Parts", 0),
        Figure("Ray, ns", 0),
        Ratio("Against Embree"),
        Ratio("Against Jolt"),
        Figure("Sphere, µs", 2),
        Ratio("Against Jolt"),
        Figure("Deepest stack", 0),
    ];
    let mut table = Table::new("Posed ships", &columns);
    for name in ships::NAMES {
        let asset = ships::load(name, 100.0);
        let pose = ships::posed(&asset);
        table.row(name, &measure(&asset, &pose, false));
        if asset.shield.is_some() {
            table.row(&format!("{name}, shield"), &measure(&asset, &pose, true));
        }
    }
    table.finish();
}

fn measure(asset: &Asset, pose: &Pose, shield: bool) -> [f64; 7] {
    let selection = if shield { Selection::new().shield() } else { Selection::new() };
    let (ship, pieces) = (pose.select(&selection), ships::pieces(asset, pose, shield));
    let as_mesh = |(_, piece): &(_, Model)| {
        embree::Scene::mesh(&piece.vertices, &piece.triangles, Quality::Medium)
    };
    let meshes: Vec<_> = pieces.iter().map(as_mesh).collect();
    let places = pieces.iter().flat_map(|&(part, _)| Some(pose.part_to_model(part)?.columns()));
    let instances = embree::Scene::instances(&meshes.iter().zip(places).collect::<Vec<_>>());
    // A shield is one mesh that never moves, so Embree needs no instance for it.
    let embree = if shield { &meshes[0] } else { &instances };
    let flat = ships::flattened(pose, &pieces);
    let jolt = [8, 2].map(|leaf| jolt_peer::Mesh::new(&flat.vertices, &flat.triangles, leaf));

    // Jolt's casts must have an end. This one is past the far side of the bounding sphere.
    let length = wide(flat.bounds.size()).length() as f32;
    let rays: Vec<Ray> =
        outside_rays(flat.bounds, RAYS, 1).iter().map(|ray| ray.up_to(length)).collect();
    let as_cast = |ray: &Ray| Cast::new(ray.origin(), ray.direction().map(|x| x * length));
    let casts: Vec<_> = rays.iter().map(as_cast).collect();

    let [mut ours, mut embrees, mut coarse, mut fine] = [(); 4].map(|()| vec![0.0; RAYS]);
    let [ray, by_embree, by_coarse, by_fine] = race([
        &mut || each(&rays, &mut ours, |ray| ship.cast_ray(ray)),
        &mut || embree.closest(&rays, &mut embrees),
        &mut || jolt[0].cast_rays(&casts, &mut coarse),
        &mut || jolt[1].cast_rays(&casts, &mut fine),
    ]);
    check_agreement(&ours, &[(&embrees, 1.0), (&coarse, length), (&fine, length)]);

    let [mut ours, mut coarse, mut fine] = [(); 3].map(|()| vec![0.0; SPHERES]);
    let [sphere, coarse_sphere, fine_sphere] = race([
        &mut || each(&rays, &mut ours, |ray| ship.cast_sphere(ray, RADIUS)),
        &mut || jolt[0].cast_spheres(RADIUS, &casts[..SPHERES], &mut coarse),
        &mut || jolt[1].cast_spheres(RADIUS, &casts[..SPHERES], &mut fine),
    ]);
    check_agreement(&ours, &[(&coarse, length), (&fine, length)]);

    let counters = Counters::new();
    each(&rays, &mut embrees, |ray| ship.query().count(&counters).cast_ray(ray));
    each(&rays, &mut ours, |ray| ship.query().count(&counters).cast_sphere(ray, RADIUS));
    [
        pieces.len() as f64,
        ray * 1e9 / RAYS as f64,
        by_embree / ray,
        by_coarse.min(by_fine) / ray,
        sphere * 1e6 / SPHERES as f64,
        coarse_sphere.min(fine_sphere) / sphere,
        counters.deepest_stack() as f64,
    ]
}

fn each(rays: &[Ray], ts: &mut [f32], cast: impl Fn(Ray) -> Option<Hit>) {
    for (&ray, t) in rays.iter().zip(ts) {
        *t = black_box(&cast(ray)).as_ref().map_or(f32::INFINITY, |hit| hit.t);
    }
}

/// Each peer's results come with the length of their unit. A few grazes may come out otherwise.
fn check_agreement(ours: &[f32], peers: &[(&[f32], f32)]) {
    assert!(ours.iter().filter(|t| t.is_finite()).count() * 5 >= ours.len(), "too few hit");
    for &(theirs, unit) in peers {
        let differ = ours.iter().zip(theirs).filter(|&(a, b)| (a - b * unit).abs() > 0.02).count();
        assert!(differ * 200 <= ours.len(), "a peer disagrees on {differ} of {}", ours.len());
    }
}
