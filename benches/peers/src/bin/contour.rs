//! Contouring against fast-surface-nets, the Morton builder against Embree's, and a whole terrain.
//!
//! Words on the command line choose tables (`chunk`, `build`, `terrain`, `levels`) and models.

use hitscan::contour::{
    BATCH, ChunkKey, Detail, Edit, Field, Grid, Interval, Mesher, Noise, OwnedMesher, Piece, Plane,
    Points, Row, Surface, Terrain, Vertex,
};
use hitscan::mesh::{Builder, Indexed};
use hitscan::{Aabb, Capsule, Collider, Line, Mesh, OrientedBox, Ray, Sphere, Transform};
use hitscan_tests::Rng;
use hitscan_tests::workloads::outside_rays;
use peers::embree::{Quality, Scene};
use peers::models;
use peers::surface_nets::{Csg, SurfaceNets};
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::{race, race_wall};
use std::cell::Cell;
use std::hint::black_box;
use std::time::Instant;

fn main() {
    for table in models::chosen(&["chunk", "build", "terrain", "levels"]) {
        match table {
            "chunk" => chunks(),
            "build" => builds(),
            "terrain" => terrain(),
            _ => levels(),
        }
    }
}

/// A field that counts the points it is asked about, and may hide its bound.
struct Watched<'a> {
    field: &'a dyn Field,
    bounded: bool,
    points: Cell<usize>,
}

impl Field for Watched<'_> {
    fn sample(&self, points: &Points, distances: &mut Row) {
        self.points.update(|count| count + BATCH);
        self.field.sample(points, distances);
    }

    fn bound(&self, region: Aabb) -> Interval {
        if self.bounded { self.field.bound(region) } else { Interval::UNKNOWN }
    }

    fn describe(&self, points: &Points, step: f32, surface: &mut Surface) {
        self.points.update(|count| count + BATCH);
        self.field.describe(points, step, surface);
    }
}

fn chunks() {
    let ball = Sphere::new([0.3, -0.2, 0.1], 28.0);
    let [x, y, z, _] = Transform::from_axis_angle([1.0, 2.0, 3.0], 0.6).columns();
    let csg @ Csg { block, hole, bar } = Csg {
        block: OrientedBox::new([0.3, -0.2, 0.1], [18.0; 3]).with_axes([x, y, z]),
        hole: Sphere::new([6.0, 8.0, 5.0], 19.3),
        bar: Capsule::new([-24.0, -20.0, 9.0], [22.0, 24.0, -5.0], 5.2),
    };
    let columns = [
        Figure("Triangles", 0),
        Figure("fast-surface-nets, ms", 2),
        Figure("hitscan, ms", 2),
        Ratio("Speed"),
        Ratio("With no bound"),
    ];
    let mut table = Table::new("Sampling and meshing 64³ cells", &columns);
    table.row("sphere", &chunk(&ball, &|nets| nets.sphere(ball)));
    table.row("CSG", &chunk(&block.subtraction(hole).union(bar), &|nets| nets.csg(csg)));
    table.finish();
}

fn chunk(field: &dyn Field, peer: &dyn Fn(&mut SurfaceNets) -> usize) -> [f64; 5] {
    const REPEATS: usize = 20;
    let grid = Grid::new(1.0, 0).expect("the grid is valid");
    let hitscan = |field| {
        let (mut vertices, mut triangles) = (vec![Vertex::default(); 30_000], vec![[0; 3]; 60_000]);
        let mut scratch = vec![Line::ZERO; Mesher::scratch_for(64, 30_000, 60_000)];
        move || {
            let mut mesher = Mesher::new(&mut vertices, &mut triangles, &mut scratch);
            let mesh = mesher.mesh(&grid, field, &[], Piece::whole(ChunkKey::ROOT));
            black_box(mesh.expect("there is room")).triangles.len()
        }
    };
    let unbounded = Watched { field, bounded: false, points: Cell::new(0) };
    let (mut nets, mut ours, mut dense) =
        (SurfaceNets::default(), hitscan(field), hitscan(&unbounded));
    // Both make two triangles for each crossed edge.
    let triangles = ours();
    assert_eq!([peer(&mut nets), dense()], [triangles; 2]);
    let [theirs, ours, dense] = race([
        &mut || (0..REPEATS).for_each(|_| _ = peer(&mut nets)),
        &mut || (0..REPEATS).for_each(|_| _ = ours()),
        &mut || (0..REPEATS).for_each(|_| _ = dense()),
    ]);
    let milliseconds = 1e3 / REPEATS as f64;
    [triangles as f64, theirs * milliseconds, ours * milliseconds, theirs / ours, theirs / dense]
}

fn builds() {
    let columns = [
        Figure("Embree low quality, ms", 2),
        Figure("Morton, ms", 2),
        Ratio("Build"),
        Figure("Bytes a triangle", 0),
        Ratio("Rays, against Embree's tree"),
        Ratio("Rays, against the SAH tree"),
    ];
    let mut table = Table::new("Quick builds", &columns);
    for model in models::all() {
        let source = Indexed::new(&model.vertices, &model.triangles);
        let build = |builder| Mesh::build_with(builder, &source).expect("the model is sound");
        let embree = || Scene::mesh(&model.vertices, &model.triangles, Quality::Low);
        let [theirs, ours] = race([&mut || drop(black_box(embree())), &mut || {
            drop(black_box(build(Builder::new().morton())))
        }]);

        let (scene, quick, sah) = (embree(), build(Builder::new().morton()), build(Builder::new()));
        let rays = outside_rays(model.bounds, 50_000, 1);
        let cast = |mesh: &Mesh| {
            rays.iter().filter(|&&ray| black_box(mesh.cast_ray(ray)).is_some()).count()
        };
        let mut ts = vec![0.0; rays.len()];
        let [embree_rays, quick_rays, sah_rays] =
            race([&mut || scene.closest(&rays, &mut ts), &mut || _ = cast(&quick), &mut || {
                _ = cast(&sah)
            }]);
        let embree_hits = ts.iter().filter(|t| t.is_finite()).count();
        assert!(cast(&quick) == cast(&sah) && cast(&quick).abs_diff(embree_hits) < 25);

        let bytes = quick.size_in_bytes() as f64 / model.triangles.len() as f64;
        let (against_embree, against_sah) = (embree_rays / quick_rays, sah_rays / quick_rays);
        table.row(
            model.name,
            &[theirs * 1e3, ours * 1e3, theirs / ours, bytes, against_embree, against_sah],
        );
    }
    table.finish();
}

/// The field of the command's `terrain` preset.
fn mountains() -> impl Field + Send + Sync + 'static {
    Plane::GROUND.displaced(Noise::new(1, 700.0, 220.0).octaves(7).gain(0.45))
}

fn ground(terrain: &Terrain, x: f32, z: f32) -> [f32; 3] {
    terrain.cast_ray(Ray::new([x, 1e3, z], [0.0, -1.0, 0.0])).expect("there is ground").point
}

fn load(camera: [f32; 3]) -> Terrain {
    let mut terrain = Terrain::new(mountains(), Grid::new(1.0, 6).expect("the grid is valid"));
    terrain.set_detail(Detail::new().levels(6)).expect("the detail is valid");
    terrain.set_camera(camera).expect("the camera is finite");
    terrain.update().expect("the field is sound");
    terrain
}

/// On the ground, and off centre, or nothing would be far enough away for the sixth level.
fn camera() -> [f32; 3] {
    ground(&load([1e5; 3]), 700.0, 300.0)
}

fn terrain() {
    let camera = camera();
    let mut terrain = load(camera);
    let grid = *terrain.grid();
    let mut levels: Vec<_> = terrain.meshes().map(|(piece, _)| grid.level(piece.chunk())).collect();
    levels.dedup();
    assert_eq!(levels, [5, 4, 3, 2, 1, 0]);
    let [seconds] = race_wall([&mut || _ = black_box(ground(&load(camera), 0.0, 0.0))]);
    let triangles: usize = terrain.meshes().map(|(_, mesh)| mesh.triangles.len()).sum();
    let bodies = terrain.meshes().filter(|(piece, _)| !piece.is_seam()).count();
    println!(
        "\nA terrain 4,096 cells across in six levels, on {} threads",
        rayon::current_num_threads()
    );
    println!(
        "- from nothing to collidable: {seconds:.3} s, for {triangles} triangles in {bodies} chunks"
    );

    let mut rng = Rng::new(1);
    let dig = |_| {
        let [x, _, z] = rng.point(60.0);
        let spot = ground(&terrain, camera[0] + x, camera[2] + z);
        let start = Instant::now();
        terrain.apply(Edit::subtract(Sphere::new(spot, 3.0)).expect("the brush is valid"));
        terrain.update().expect("the field is sound");
        assert!(ground(&terrain, spot[0], spot[2])[1] < spot[1] - 2.0);
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<f64> = (0..101).map(dig).collect();
    times.sort_by(f64::total_cmp);
    println!(
        "- one edit of radius 3 to collidable: median {:.1} ms, worst of 101 {:.1} ms",
        times[50], times[100]
    );
}

/// Counts, so it is the same on every machine.
fn levels() {
    let terrain = load(camera());
    let (grid, field) = (terrain.grid(), mountains());
    let field = Watched { field: &field, bounded: true, points: Cell::new(0) };
    let columns =
        [Figure("Chunks", 0), Figure("Triangles a chunk", 0), Figure("Samples a chunk", 0)];
    let (mut table, mut mesher) = (Table::new("Level", &columns), OwnedMesher::new());
    for level in 0..6 {
        let (mut chunks, mut triangles) = (0.0, 0.0);
        for (piece, _) in terrain.meshes().filter(|(piece, _)| grid.level(piece.chunk()) == level) {
            let mesh = mesher.mesh(grid, &field, &[], piece).expect("the field is sound");
            chunks += f64::from(u8::from(!piece.is_seam()));
            triangles += mesh.triangles.len() as f64;
        }
        table.row(
            &level.to_string(),
            &[chunks, triangles / chunks, field.points.take() as f64 / chunks],
        );
    }
}
