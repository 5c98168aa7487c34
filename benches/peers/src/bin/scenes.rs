//! Rebuilding the tree over parts against obvhs, rays at parts against a linear walk, and rays at
//! instances against Embree.
//!
//! Words on the command line choose tables: `rebuild`, `parts`, `instances`.

use hitscan::{Aabb, Collider, Isa, Mesh, Model, Pose, Ray, Scene, Transform};
use hitscan_tests::workloads::{inside_rays, outside_rays};
use hitscan_tests::{Rng, fleet};
use peers::embree::{self, Quality};
use peers::models;
use peers::ploc::Ploc;
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::race;
use std::hint::black_box;
use std::time::{Duration, Instant};

const PARTS: u32 = 200;
const RAYS: usize = 50_000;

fn main() {
    println!("backend: {}", Isa::detect());
    for table in models::chosen(&["rebuild", "parts", "instances"]) {
        match table {
            "rebuild" => rebuild(),
            "parts" => parts(),
            _ => instances(),
        }
    }
}

/// Turns and slides every part but the hull.
fn pose_at(ship: &mut Pose, motions: &[(Transform, [f32; 3])]) {
    let mut edit = ship.edit();
    for (part, &(turn, slide)) in (1..).zip(motions) {
        edit.set_rotation(part, turn).and(edit.set_translation(part, slide)).expect("it is sound");
    }
    edit.commit().expect("the pose is sound");
}

fn motions(rng: &mut Rng) -> Vec<(Transform, [f32; 3])> {
    (1..PARTS).map(|_| (fleet::turn(rng), rng.point(2.0))).collect()
}

/// Each part's mesh and its transform to the model.
fn placed_parts<'a>(model: &'a Model, ship: &Pose) -> Vec<(&'a Mesh, Transform)> {
    let placed = (0..).zip(model.parts()).map(|(index, part)| {
        Some((&model.meshes()[part.mesh_at(0)? as usize], ship.part_to_model(index)?))
    });
    placed.collect::<Option<_>>().expect("every part has a mesh")
}

fn scene_of<'a>(placed: impl IntoIterator<Item = (&'a Mesh, Transform)>) -> Scene<&'a Mesh> {
    let mut scene = Scene::new();
    let mut edit = scene.edit();
    for (mesh, place) in placed {
        edit.insert(mesh, place).expect("it is invertible");
    }
    edit.commit().expect("nothing was changed in place");
    scene
}

fn boxes_of(scene: &Scene<&Mesh>) -> Vec<Aabb> {
    scene.iter().filter_map(|(handle, _)| scene.instance_bounds(handle)).collect()
}

/// A pose's commit also places its parts. A scene's builds the same tree over boxes that are ready,
/// so the rebuild alone is timed there. Each frame needs untimed work first, so both sides are timed
/// by the wall clock, a frame at a time.
fn rebuild() {
    /// Too many for the branch predictor to learn.
    const FRAMES: usize = 500;
    let (model, mut rng) = (fleet::warship(PARTS), Rng::new(1));
    let mut ship = Pose::new(model.clone()).expect("the model is sound");
    let motions: Vec<_> = (0..FRAMES).map(|_| motions(&mut rng)).collect();
    let place = |motions: &Vec<_>| {
        pose_at(&mut ship, motions);
        placed_parts(&model, &ship)
    };
    let frames: Vec<_> = motions.iter().map(place).collect();
    let boxes: Vec<_> = frames.iter().map(|frame| boxes_of(&scene_of(frame.clone()))).collect();
    let (mut ploc, mut scene) = (Ploc::new(&boxes), scene_of(frames[0].clone()));
    let handles: Vec<_> = scene.iter().map(|(handle, _)| handle).collect();

    let mut best = [Duration::MAX; 3];
    for _ in 0..15 {
        let mut totals = [Duration::ZERO; 3];
        for frame in 0..FRAMES {
            ploc.touch(frame);
            totals[0] += timed(|| assert_eq!(ploc.rebuild(frame), PARTS as usize));
        }
        for frame in &frames {
            let mut edit = scene.edit();
            for (&handle, &(_, place)) in handles.iter().zip(frame) {
                edit.set_transform(handle, place).expect("it is invertible");
            }
            totals[1] += timed(|| edit.commit().expect("nothing was changed in place"));
        }
        totals[2] = timed(|| motions.iter().for_each(|motions| pose_at(&mut ship, motions)));
        best = [0, 1, 2].map(|rival| best[rival].min(totals[rival]));
    }
    assert_eq!(boxes_of(&scene), boxes[FRAMES - 1]);

    let [theirs, ours, posed] = best.map(|total| total.as_secs_f64() * 1e6 / FRAMES as f64);
    let columns = [
        Figure("obvhs PLOC, µs", 2),
        Figure("hitscan, µs", 2),
        Ratio("Speed"),
        Figure("hitscan, with posing, µs", 1),
        Ratio("Speed"),
    ];
    let row = [theirs, ours, theirs / ours, posed, theirs / posed];
    Table::new("Rebuild", &columns).row("200 parts", &row);
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// A part as a linear walk sees it.
struct Flat<'a> {
    mesh: &'a Mesh,
    /// The rows of its rotation's inverse, and its pivot.
    axes: [[f32; 3]; 3],
    pivot: [f32; 3],
    own_box: Aabb,
    model_box: Aabb,
}

impl Flat<'_> {
    #[inline(always)]
    fn ray_in(&self, ray: &Ray) -> Ray {
        let turned = |[x, y, z]: [f32; 3]| self.axes.map(|[a, b, c]| a * x + b * y + c * z);
        let offset = [0, 1, 2].map(|axis| ray.origin()[axis] - self.pivot[axis]);
        Ray::new(turned(offset), turned(ray.direction()))
    }

    #[inline(always)]
    fn closest(&self, ray: Ray, best: f32) -> f32 {
        black_box(&self.mesh.cast_ray(ray.up_to(best))).as_ref().map_or(best, |hit| hit.t)
    }
}

#[inline(always)]
fn enters(bounds: &Aabb, origin: [f32; 3], inverse: [f32; 3], limit: f32) -> bool {
    let (least, most) = (|a, b| if a < b { a } else { b }, |a, b| if a > b { a } else { b });
    let (mut near, mut far) = (0.0, limit);
    for axis in 0..3 {
        let low = (bounds.min[axis] - origin[axis]) * inverse[axis];
        let high = (bounds.max[axis] - origin[axis]) * inverse[axis];
        (near, far) = (most(near, least(low, high)), least(far, most(low, high)));
    }
    near <= far
}

/// As engines do: the ray goes into each part's frame to meet its box.
fn walk_own_boxes(parts: &[Flat], ray: &Ray) -> f32 {
    parts.iter().fold(f32::INFINITY, |best, part| {
        let ray = part.ray_in(ray);
        let is_entered = enters(&part.own_box, ray.origin(), ray.direction().map(f32::recip), best);
        if is_entered { part.closest(ray, best) } else { best }
    })
}

/// With each part's box ready in the model's frame.
fn walk_model_boxes(parts: &[Flat], ray: &Ray) -> f32 {
    let inverse = ray.direction().map(f32::recip);
    parts.iter().fold(f32::INFINITY, |best, part| {
        let is_entered = enters(&part.model_box, ray.origin(), inverse, best);
        if is_entered { part.closest(part.ray_in(ray), best) } else { best }
    })
}

fn parts() {
    let model = fleet::warship(PARTS);
    let mut ship = Pose::new(model.clone()).expect("the model is sound");
    pose_at(&mut ship, &motions(&mut Rng::new(1)));
    let placed = placed_parts(&model, &ship);
    let flat = boxes_of(&scene_of(placed.clone())).into_iter().zip(placed);
    let flat = flat.map(|(model_box, (mesh, place))| {
        let [x, y, z, pivot] = place.columns();
        Flat { mesh, axes: [x, y, z], pivot, own_box: mesh.bounds(), model_box }
    });
    let flat: Vec<_> = flat.collect();

    let rays = outside_rays(ship.bounds(), RAYS, 1);
    let [mut ours, mut own, mut ready] = [(); 3].map(|()| vec![0.0; RAYS]);
    let [tree, own_time, ready_time] = race([
        &mut || closest(&ship, &rays, &mut ours),
        &mut || rays.iter().zip(&mut own).for_each(|(ray, t)| *t = walk_own_boxes(&flat, ray)),
        &mut || rays.iter().zip(&mut ready).for_each(|(ray, t)| *t = walk_model_boxes(&flat, ray)),
    ])
    .map(nanoseconds);
    check_agreement(&ours, &own);
    check_agreement(&ours, &ready);
    let columns = [Figure("Walk, ns", 0), Figure("hitscan, ns", 0), Ratio("Speed")];
    let mut table = Table::new("Rays at 200 parts, against a linear walk", &columns);
    table.row("over boxes in the parts' frames", &[own_time, tree, own_time / tree]);
    table.row("over boxes in the model's frame", &[ready_time, tree, ready_time / tree]);
}

fn instances() {
    let bunny = models::load("bunny");
    let mesh = Mesh::build(&bunny.vertices, &bunny.triangles).expect("the model is sound");
    let places = fleet::crowd(bunny.bounds, 1000, 1);
    let scene = scene_of(places.iter().map(|&place| (&mesh, place)));
    let their_mesh = embree::Scene::mesh(&bunny.vertices, &bunny.triangles, Quality::Medium);
    let placed: Vec<_> = places.iter().map(|place| (&their_mesh, place.columns())).collect();
    let embree = embree::Scene::instances(&placed);

    let columns = [
        Figure("Embree, ns", 0),
        Figure("hitscan, ns", 0),
        Ratio("Closest"),
        Ratio("Any"),
        Ratio("Batch against single rays"),
        Ratio("The same for any hit"),
    ];
    let mut table = Table::new("1,000 bunnies", &columns);
    let bounds = scene.bounds();
    for (name, rays) in
        [("rays", outside_rays(bounds, RAYS, 1)), ("inside rays", inside_rays(bounds, RAYS, 2))]
    {
        let [mut ours, mut theirs] = [(); 2].map(|()| vec![0.0; RAYS]);
        let [mut any, mut their_any] = [(); 2].map(|()| vec![false; RAYS]);
        let (mut hits, mut blocked) = (vec![None; RAYS], vec![false; RAYS]);
        let [peer, single, peer_any, single_any, batch, batch_any] = race([
            &mut || embree.closest(&rays, &mut theirs),
            &mut || closest(&scene, &rays, &mut ours),
            &mut || embree.any(&rays, &mut their_any),
            &mut || rays.iter().zip(&mut any).for_each(|(&ray, any)| *any = scene.blocks(ray)),
            &mut || scene.cast_rays(&rays, &mut hits).expect("there is room"),
            &mut || scene.blocks_rays(&rays, &mut blocked).expect("there is room"),
        ])
        .map(nanoseconds);
        check_agreement(&ours, &theirs);
        assert!(hits.iter().map(|hit| hit.map_or(f32::INFINITY, |hit| hit.t)).eq(ours));
        assert!(any == blocked && hits.iter().map(Option::is_some).eq(any));
        let ratios = [peer / single, peer_any / single_any, single / batch, single_any / batch_any];
        table.row(name, &[&[peer, single], &ratios[..]].concat());
    }
}

fn nanoseconds(seconds: f64) -> f64 {
    seconds * 1e9 / RAYS as f64
}

fn closest(collider: &impl Collider, rays: &[Ray], ts: &mut [f32]) {
    for (&ray, t) in rays.iter().zip(ts) {
        *t = black_box(&collider.cast_ray(ray)).as_ref().map_or(f32::INFINITY, |hit| hit.t);
    }
}

/// Each side rounds a transformed ray in its own way, so a few that graze an edge may differ.
fn check_agreement(ours: &[f32], theirs: &[f32]) {
    let differ = ours.iter().zip(theirs).filter(|(a, b)| a != b && (*a - *b).abs() > 0.05).count();
    assert!(differ * 1000 <= ours.len(), "they disagree on {differ} rays");
    assert!(ours.iter().filter(|t| t.is_finite()).count() * 4 >= ours.len(), "too few rays hit");
}
