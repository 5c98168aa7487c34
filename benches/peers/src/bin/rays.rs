//! Rays against Embree, tinybvh, obvhs and parry.
//!
//! Words on the command line choose tables (`outside`, `tinybvh`, `rust`, `inside`, `camera`, `coherent`)
//! and models.

use glam::Vec3;
use hitscan::{Collider, Hit, Isa, Mesh, Ray};
use hitscan_tests::Rng;
use hitscan_tests::workloads::{camera_rays, inside_rays, outside_rays};
use peers::embree::{Quality, Scene};
use peers::models::{self, Model};
use peers::rust_rays::{Obvhs, Parry};
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::race;
use std::f32::consts::TAU;
use std::hint::black_box;

const RAYS: usize = 200_000;

fn main() {
    let models: Vec<_> = models::all().collect();
    println!("backend: {}", Isa::detect());
    for table in models::chosen(&["outside", "tinybvh", "rust", "inside", "camera", "coherent"]) {
        match table {
            "outside" => against_embree("Rays, against Embree", &models, |model| {
                outside_rays(model.bounds, RAYS, 1)
            }),
            "inside" => against_embree("Inside rays, against Embree", &models, |model| {
                inside_rays(model.bounds, RAYS, 2)
            }),
            "rust" => against_rust(&models),
            "tinybvh" => against_tinybvh(&models),
            "camera" => camera(&models),
            _ => coherent(&models),
        }
    }
}

fn mesh_of(model: &Model) -> Mesh {
    Mesh::build(&model.vertices, &model.triangles).expect("the model is sound")
}

fn t_of(hit: &Option<Hit>) -> f32 {
    hit.as_ref().map_or(f32::INFINITY, |hit| hit.t)
}

fn one_by_one(mesh: &impl Collider, rays: &[Ray], ts: &mut [f32]) {
    for (&ray, t) in rays.iter().zip(ts) {
        *t = t_of(black_box(&mesh.cast_ray(ray)));
    }
}

/// Peers leak through edges now and then, so a few rays in ten thousand may differ.
fn check_agreement(who: &str, ours: &[f32], theirs: &[f32]) {
    let differ = ours.iter().zip(theirs).filter(|(a, b)| a != b && (*a - *b).abs() > 0.01).count();
    assert!(differ * 2000 <= ours.len(), "{who} disagrees on {differ} rays");
}

fn against_embree(title: &str, models: &[Model], rays: impl Fn(&Model) -> Vec<Ray>) {
    let columns = [
        Figure("Embree, ns", 0),
        Figure("hitscan, ns", 0),
        Ratio("Closest"),
        Ratio("Batched"),
        Ratio("Any"),
        Ratio("Any, batched"),
    ];
    let mut table = Table::new(title, &columns);
    for model in models {
        let (mesh, rays) = (mesh_of(model), rays(model));
        let embree = Scene::mesh(&model.vertices, &model.triangles, Quality::Medium);
        let [mut ours, mut theirs] = [(); 2].map(|()| vec![0.0; RAYS]);
        let [mut any, mut batch_any, mut their_any] = [(); 3].map(|()| vec![false; RAYS]);
        let mut hits = vec![None; RAYS];
        let [peer, single, batch, peer_any, single_any, batched_any] = race([
            &mut || embree.closest(&rays, &mut theirs),
            &mut || one_by_one(&mesh, &rays, &mut ours),
            &mut || mesh.cast_rays(&rays, &mut hits).expect("there is room"),
            &mut || embree.any(&rays, &mut their_any),
            &mut || rays.iter().zip(&mut any).for_each(|(&ray, any)| *any = mesh.blocks(ray)),
            &mut || mesh.blocks_rays(&rays, &mut batch_any).expect("there is room"),
        ]);
        check_agreement("Embree", &ours, &theirs);
        assert!(hits.iter().map(t_of).eq(ours.iter().copied()));
        assert!(ours.iter().map(|t| t.is_finite()).eq(any.iter().copied()) && any == batch_any);
        assert!(any.iter().zip(&their_any).filter(|(a, b)| a != b).count() * 2000 <= RAYS);
        let ns = 1e9 / RAYS as f64;
        table.row(
            model.name,
            &[
                peer * ns,
                single * ns,
                peer / single,
                peer / batch,
                peer_any / single_any,
                peer_any / batched_any,
            ],
        );
    }
    table.finish();
}

fn against_tinybvh(models: &[Model]) {
    let columns = [
        Figure("tinybvh, ns", 0),
        Ratio("Closest"),
        Ratio("Batched"),
        Ratio("Any"),
        Ratio("Any, batched"),
    ];
    let mut table = Table::new("Rays, against tinybvh", &columns);
    for model in models {
        let (mesh, rays) = (mesh_of(model), outside_rays(model.bounds, RAYS, 1));
        let tinybvh = tinybvh_peer::Mesh::new(&model.soup);
        let convert =
            |ray: &Ray| tinybvh_peer::Ray { origin: ray.origin(), direction: ray.direction() };
        let their_rays: Vec<_> = rays.iter().map(convert).collect();
        let [mut ours, mut theirs] = [(); 2].map(|()| vec![0.0; RAYS]);
        let [mut any, mut batch_any, mut their_any] = [(); 3].map(|()| vec![false; RAYS]);
        let mut hits = vec![None; RAYS];
        let [peer, single, batch, peer_any, single_any, batched_any] = race([
            &mut || tinybvh.closest(&their_rays, &mut theirs),
            &mut || one_by_one(&mesh, &rays, &mut ours),
            &mut || mesh.cast_rays(&rays, &mut hits).expect("there is room"),
            &mut || tinybvh.any(&their_rays, &mut their_any),
            &mut || rays.iter().zip(&mut any).for_each(|(&ray, any)| *any = mesh.blocks(ray)),
            &mut || mesh.blocks_rays(&rays, &mut batch_any).expect("there is room"),
        ]);
        check_agreement("tinybvh", &ours, &theirs);
        assert!(any.iter().zip(&their_any).filter(|(a, b)| a != b).count() * 2000 <= RAYS);
        let ns = peer * 1e9 / RAYS as f64;
        table.row(
            model.name,
            &[ns, peer / single, peer / batch, peer_any / single_any, peer_any / batched_any],
        );
    }
    table.finish();
}

fn against_rust(models: &[Model]) {
    let columns = [
        Figure("obvhs, ns", 0),
        Figure("parry, ns", 0),
        Ratio("Against obvhs"),
        Ratio("Against parry"),
        Ratio("SSE4.1 against obvhs"),
    ];
    let mut table = Table::new("Single rays, against Rust peers", &columns);
    let sse41: Isa = "sse4.1".parse().expect("the CPU has SSE4.1");
    for model in models {
        let (mesh, rays) = (mesh_of(model), outside_rays(model.bounds, RAYS, 1));
        let (obvhs, parry) = (Obvhs::new(model), Parry::new(model));
        let [mut a, mut b, mut ours, mut narrow] = [(); 4].map(|()| vec![0.0; RAYS]);
        let [obvhs, parry, best, sse] = race([
            &mut || obvhs.closest(&rays, &mut a),
            &mut || parry.closest(&rays, &mut b),
            &mut || one_by_one(&mesh, &rays, &mut ours),
            &mut || one_by_one(&mesh.query().isa(sse41), &rays, &mut narrow),
        ]);
        check_agreement("obvhs", &ours, &a);
        check_agreement("parry", &ours, &b);
        assert!(ours == narrow);
        let ns = 1e9 / RAYS as f64;
        table.row(model.name, &[obvhs * ns, parry * ns, obvhs / best, parry / best, obvhs / sse]);
    }
    table.finish();
}

fn camera(models: &[Model]) {
    let columns = [Figure("Embree, ns", 0), Ratio("Single"), Ratio("Batched")];
    let mut table = Table::new("Camera rays, against Embree's 8-ray packets", &columns);
    for model in models {
        // Packets do best on tiles, so both sides get the rays in tiles of 4 × 2.
        let rows = camera_rays(model.bounds, 512);
        let pixel = |i: usize| (i / 1024 * 2 + i / 4 % 2) * 512 + i % 1024 / 8 * 4 + i % 4;
        let rays: Vec<_> = (0..rows.len()).map(|i| rows[pixel(i)]).collect();
        let mesh = mesh_of(model);
        let embree = Scene::mesh(&model.vertices, &model.triangles, Quality::Medium);
        let [mut ours, mut theirs] = [(); 2].map(|()| vec![0.0; rays.len()]);
        let mut hits = vec![None; rays.len()];
        let [peer, single, batch] = race([
            &mut || embree.closest_in_packets(&rays, &mut theirs),
            &mut || one_by_one(&mesh, &rays, &mut ours),
            &mut || mesh.cast_rays(&rays, &mut hits).expect("there is room"),
        ]);
        check_agreement("Embree", &ours, &theirs);
        assert!(hits.iter().map(t_of).eq(ours.iter().copied()));
        table.row(model.name, &[peer * 1e9 / rays.len() as f64, peer / single, peer / batch]);
    }
    table.finish();
}

/// Other rays that come in close runs. Embree casts each kind the faster way: singly or in packets.
fn coherent(models: &[Model]) {
    let columns = [Ratio("Scanlines"), Ratio("Lidar"), Ratio("Shadows"), Ratio("Pellets")];
    let mut table =
        Table::new("Batches, against the faster of Embree's rays and packets", &columns);
    for model in models {
        let mesh = mesh_of(model);
        let embree = Scene::mesh(&model.vertices, &model.triangles, Quality::Medium);
        let view = camera_rays(model.bounds, 512);
        // 64 rings of 1,024 beams, from the middle of the model.
        let beam = |i: usize| {
            let (around, up) = ((i % 1024) as f32 * TAU / 1024.0, (i / 1024) as f32 * 0.01 - 0.32);
            Ray::new(model.bounds.center(), [around.cos(), up, around.sin()])
        };
        // From just off each point in view, to a lamp.
        let shadow = |hit: Hit| {
            let from = Vec3::from(hit.point) + Vec3::from(hit.normal) * 0.01;
            Ray::new(from, (Vec3::new(100.0, 200.0, -30.0) - from).normalize())
        };
        // Twelve to a shot, each about a degree off its aim.
        let mut rng = Rng::new(3);
        let mut pellet = |shot: Ray| {
            let turned = Vec3::from(shot.direction()) + Vec3::from(rng.direction()) * 0.02;
            Ray::new(shot.origin(), turned.normalize())
        };
        let kinds: [Vec<Ray>; 4] = [
            view.clone(),
            (0..64 * 1024).map(beam).collect(),
            view.iter().filter_map(|&ray| mesh.cast_ray(ray)).map(shadow).collect(),
            outside_rays(model.bounds, 4096, 1)
                .into_iter()
                .flat_map(|shot| [shot; 12])
                .map(&mut pellet)
                .collect(),
        ];
        let ratios = kinds.map(|rays| {
            let rays = &rays[..rays.len() / 8 * 8];
            let [mut alone, mut together] = [(); 2].map(|()| vec![0.0; rays.len()]);
            let mut hits = vec![None; rays.len()];
            let [single, packets, batch] = race([
                &mut || embree.closest(rays, &mut alone),
                &mut || embree.closest_in_packets(rays, &mut together),
                &mut || mesh.cast_rays(rays, &mut hits).expect("there is room"),
            ]);
            check_agreement("Embree", &hits.iter().map(t_of).collect::<Vec<_>>(), &together);
            single.min(packets) / batch
        });
        table.row(model.name, &ratios);
    }
    table.finish();
}
