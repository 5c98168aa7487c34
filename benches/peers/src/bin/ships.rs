//! Rays and spheres at POF ships with every part turned, against Embree and Jolt.
//!
//! Embree gets an instance for each part, as hitscan does. Jolt gets the pose flattened into one
//! mesh, which spares it a level and could not be posed again.
//!
//! Words on the command line choose tables (`rays`, `spheres`) and ships.

use hitscan::scene::{PoseRef, Selection};
use hitscan::{Collider, Counters, Hit, Isa, Mesh, Pose, Ray};
use hitscan_tests::wide;
use hitscan_tests::workloads::outside_rays;
use jolt_peer::Cast;
use peers::embree::{self, Quality};
use peers::models::{self, Model};
use peers::ships;
use peers::table::Column::{self, Figure, Ratio};
use peers::table::Table;
use peers::timing::race;
use std::hint::black_box;

const RAYS: usize = 50_000;
const SPHERES: usize = 10_000;

/// 1% of a ship's diagonal.
const RADIUS: f32 = 1.0;

fn main() {
    println!("backend: {}", Isa::detect());
    for table in models::chosen(&["rays", "spheres"]) {
        let (parts, stack) = (Figure("Parts", 0), Figure("Deepest stack", 0));
        let (embree, jolt) = (Ratio("Against Embree"), Ratio("Against Jolt"));
        if table == "rays" {
            let batch = Ratio("Batch against single rays");
            let columns = [parts, Figure("Ray, ns", 0), embree, jolt, batch, stack];
            print("Rays at posed ships", &columns, Target::rays);
        } else {
            let columns = [parts, Figure("Sweep, µs", 2), jolt, stack];
            print("Spheres at posed ships", &columns, Target::spheres);
        }
    }
}

fn print(title: &str, columns: &[Column], measure: fn(&Target) -> Vec<f64>) {
    let mut table = Table::new(title, columns);
    for name in models::chosen(&ships::NAMES) {
        let asset = ships::load(name, 100.0);
        let pose = ships::posed(&asset);
        let target = |shield| Target::new(&pose, ships::pieces(&asset, &pose, shield), shield);
        table.row(name, &measure(&target(false)));
        if asset.shield.is_some() {
            table.row(&format!("{name}, shield"), &measure(&target(true)));
        }
    }
    table.finish();
}

/// A ship's hull or its shield, and the shots at it.
struct Target {
    pose: Pose,
    shield: bool,
    pieces: Vec<(u32, Model)>,
    /// With eight triangles a leaf, and with two.
    jolt: [jolt_peer::Mesh; 2],
    rays: Vec<Ray>,
    /// The same rays for Jolt, whose unit of `t` is `length`.
    casts: Vec<Cast>,
    length: f32,
}

impl Target {
    fn new(pose: &Pose, pieces: Vec<(u32, Model)>, shield: bool) -> Target {
        let flat = ships::flattened(pose, &pieces);
        let jolt = [8, 2].map(|leaf| jolt_peer::Mesh::new(&flat.vertices, &flat.triangles, leaf));
        // Jolt's casts must have an end. This one is past the far side of the bounding sphere.
        let length = wide(flat.bounds.size()).length() as f32;
        let rays: Vec<Ray> =
            outside_rays(flat.bounds, RAYS, 1).iter().map(|ray| ray.up_to(length)).collect();
        let as_cast = |ray: &Ray| Cast::new(ray.origin(), ray.direction().map(|x| x * length));
        let casts = rays.iter().map(as_cast).collect();
        Target { pose: pose.clone(), shield, pieces, jolt, rays, casts, length }
    }

    fn ship(&self) -> PoseRef<'_, Mesh> {
        const LAYERS: [Selection; 2] = [Selection::new(), Selection::new().shield()];
        self.pose.select(&LAYERS[usize::from(self.shield)])
    }

    fn rays(&self) -> Vec<f64> {
        let (ship, Target { pose, pieces, jolt, rays, casts, length, .. }) = (self.ship(), self);
        let as_mesh = |(_, piece): &(_, Model)| {
            embree::Scene::mesh(&piece.vertices, &piece.triangles, Quality::Medium)
        };
        let meshes: Vec<_> = pieces.iter().map(as_mesh).collect();
        let places = pieces.iter().flat_map(|&(part, _)| Some(pose.part_to_model(part)?.columns()));
        let instances = embree::Scene::instances(&meshes.iter().zip(places).collect::<Vec<_>>());
        // A shield is one mesh that never moves, so Embree needs no instance for it.
        let embree = if self.shield { &meshes[0] } else { &instances };

        let [mut ours, mut embrees, mut coarse, mut fine] = [(); 4].map(|()| vec![0.0; RAYS]);
        let mut hits = vec![None; RAYS];
        let [ray, batch, by_embree, by_coarse, by_fine] = race([
            &mut || each(rays, &mut ours, |ray| ship.cast_ray(ray)),
            &mut || ship.cast_rays(rays, &mut hits).expect("there is room"),
            &mut || embree.closest(rays, &mut embrees),
            &mut || jolt[0].cast_rays(casts, &mut coarse),
            &mut || jolt[1].cast_rays(casts, &mut fine),
        ]);
        check_agreement(&ours, &[(&embrees, 1.0), (&coarse, *length), (&fine, *length)]);
        assert!(rays.iter().map(|&ray| ship.cast_ray(ray)).eq(hits));

        let counters = Counters::new();
        each(rays, &mut ours, |ray| ship.query().count(&counters).cast_ray(ray));
        vec![
            pieces.len() as f64,
            ray * 1e9 / RAYS as f64,
            by_embree / ray,
            by_coarse.min(by_fine) / ray,
            ray / batch,
            counters.deepest_stack() as f64,
        ]
    }

    fn spheres(&self) -> Vec<f64> {
        let (ship, Target { pieces, jolt, rays, casts, length, .. }) = (self.ship(), self);
        let [mut ours, mut coarse, mut fine] = [(); 3].map(|()| vec![0.0; SPHERES]);
        let [sphere, by_coarse, by_fine] = race([
            &mut || each(rays, &mut ours, |ray| ship.cast_sphere(ray, RADIUS)),
            &mut || jolt[0].cast_spheres(RADIUS, &casts[..SPHERES], &mut coarse),
            &mut || jolt[1].cast_spheres(RADIUS, &casts[..SPHERES], &mut fine),
        ]);
        check_agreement(&ours, &[(&coarse, *length), (&fine, *length)]);

        let counters = Counters::new();
        each(rays, &mut ours, |ray| ship.query().count(&counters).cast_sphere(ray, RADIUS));
        vec![
            pieces.len() as f64,
            sphere * 1e6 / SPHERES as f64,
            by_coarse.min(by_fine) / sphere,
            counters.deepest_stack() as f64,
        ]
    }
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
