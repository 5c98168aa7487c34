//! The compact layout against Jolt, whose meshes are small too, and against the fast layout.
//!
//! Words on the command line choose tables (`size`, `rays`, `spheres`) and models.

use hitscan::mesh::{Builder, Compact, Indexed, Layout};
use hitscan::{Collider, Hit, Isa, Mesh, Ray};
use hitscan_tests::workloads::outside_rays;
use jolt_peer::Cast;
use peers::models::{self, Model};
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::race;
use std::hint::black_box;

const COMPACT: Builder<Compact> = Builder::new().compact();

/// Jolt's casts have an end. This one is beyond every model, whose diagonal is 100.
const LENGTH: f32 = 128.0;
const RADIUS: f32 = 1.0;

fn main() {
    let models: Vec<_> = models::all().collect();
    println!("backend: {}", Isa::detect());
    for table in models::chosen(&["size", "rays", "spheres"]) {
        match table {
            "size" => size(&models),
            "rays" => casts("Compact rays", &models, 200_000, None),
            _ => casts("Compact sphere sweeps", &models, 5000, Some(RADIUS)),
        }
    }
}

fn mesh_of<L: Layout>(builder: Builder<L>, model: &Model) -> Mesh<L> {
    let source = Indexed::new(&model.vertices, &model.triangles);
    Mesh::build_with(builder, &source).expect("the model is sound")
}

fn size(models: &[Model]) {
    let columns = [
        Figure("Compact", 1),
        Figure("Fast", 1),
        Figure("Jolt, quantised", 1),
        Figure("Jolt, 2 a leaf", 1),
    ];
    let mut table = Table::new("Bytes a triangle", &columns);
    for model in models {
        let jolt = |leaf| jolt_peer::Mesh::new(&model.vertices, &model.triangles, leaf).bytes();
        let (compact, fast) = (mesh_of(COMPACT, model), mesh_of(Builder::new(), model));
        let bytes = [compact.size_in_bytes(), fast.size_in_bytes(), jolt(8), jolt(2)];
        table.row(model.name, &bytes.map(|bytes| bytes as f64 / model.triangles.len() as f64));
    }
}

fn one_by_one(mesh: &impl Collider, rays: &[Ray], radius: Option<f32>, ts: &mut [f32]) {
    let t_of = |hit: &Option<Hit>| hit.as_ref().map_or(f32::INFINITY, |hit| hit.t);
    for (&ray, t) in rays.iter().zip(ts) {
        *t = match radius {
            None => t_of(black_box(&mesh.cast_ray(ray))),
            Some(radius) => t_of(black_box(&mesh.cast_sphere(ray, radius))),
        };
    }
}

fn casts(title: &str, models: &[Model], count: usize, radius: Option<f32>) {
    let columns = [
        Figure("Jolt, ns", 0),
        Figure("Compact, ns", 0),
        Ratio("Against Jolt"),
        Ratio("Against the fast layout"),
    ];
    let mut table = Table::new(title, &columns);
    for model in models {
        let rays = outside_rays(model.bounds, count, 1);
        let rays = Vec::from_iter(rays.into_iter().map(|ray| ray.up_to(LENGTH)));
        let cast = |ray: &Ray| Cast::new(ray.origin(), ray.direction().map(|x| x * LENGTH));
        let casts = Vec::from_iter(rays.iter().map(cast));
        let (compact, fast) = (mesh_of(COMPACT, model), mesh_of(Builder::new(), model));
        let jolts =
            [8, 2].map(|leaf| jolt_peer::Mesh::new(&model.vertices, &model.triangles, leaf));
        let jolt = |mesh: &jolt_peer::Mesh, fractions: &mut [f32]| match radius {
            None => mesh.cast_rays(&casts, fractions),
            Some(radius) => mesh.cast_spheres(radius, &casts, fractions),
        };
        let [mut ours, mut roomy, mut eight, mut two] = [(); 4].map(|()| vec![0.0; count]);
        let [compact, fast, jolt_eight, jolt_two] = race([
            &mut || one_by_one(&compact, &rays, radius, &mut ours),
            &mut || one_by_one(&fast, &rays, radius, &mut roomy),
            &mut || jolt(&jolts[0], &mut eight),
            &mut || jolt(&jolts[1], &mut two),
        ]);
        assert!(ours == roomy);
        for theirs in [eight, two] {
            // Jolt rounds its vertices and leaks through edges, so a few in a thousand may differ.
            let differs = |&(&t, fraction): &(&f32, f32)| (t - fraction * LENGTH).abs() > 0.02;
            let differ = ours.iter().zip(theirs).filter(differs).count();
            assert!(differ * 500 <= count, "Jolt disagrees on {differ} casts");
        }
        let (jolt, ns) = (jolt_eight.min(jolt_two), 1e9 / count as f64);
        table.row(model.name, &[jolt * ns, compact * ns, jolt / compact, fast / compact]);
    }
    table.finish();
}
