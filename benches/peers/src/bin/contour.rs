//! Contouring against fast-surface-nets, the Morton builder against Embree's, and a whole terrain.
//!
//! Words on the command line choose tables (`chunk`, `build`, `terrain`, `levels`) and models.

use hitscan::contour::{
    BATCH, ChunkKey, Detail, Edit, Field, Grid, Interval, Mesher, Noise, OwnedMesher, Piece,
    Points, Row, Surface, Terrain, Vertex,
};
use hitscan::mesh::{Builder, Indexed};
use hitscan::{Aabb, Capsule, Collider, Line, Mesh, OrientedBox, Plane, Ray, Sphere, Transform};
use hitscan_tests::Rng;
use hitscan_tests::workloads::outside_rays;
use peers::embree::{Quality, Scene};
use peers::models;
use peers::surface_nets::{Csg, SurfaceNets};
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::{race, race_wall};
use std::cell::Cell;
use std::collections::BTreeSet;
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

/// A terrain 4,096 cells across that may use six levels.
#[derive(Clone, Copy)]
struct Setting {
    chunk_cells: u32,
    range: f32,
    /// Where the camera stands on the ground.
    spot: [f32; 2],
}

/// The defaults, and the camera that gives the most chunks. With chunks this large, each of the
/// coarsest touches the centre, and is split for any camera that is not at the very edge.
const LARGE_CHUNKS: Setting = Setting { chunk_cells: 64, range: 2.0, spot: [0.0; 2] };
/// This one has all six levels at once.
const SMALL_CHUNKS: Setting = Setting { chunk_cells: 32, range: 3.0, spot: [700.0, 300.0] };

impl Setting {
    fn load(self, height: f32) -> Terrain {
        let grid = Grid::with_chunk_cells(1.0, (4096 / self.chunk_cells).ilog2(), self.chunk_cells);
        let mut terrain = Terrain::new(mountains(), grid.expect("the grid is valid"));
        terrain.set_detail(Detail::new().range(self.range).levels(6)).expect("the detail is valid");
        terrain.set_camera([self.spot[0], height, self.spot[1]]).expect("the camera is finite");
        terrain.update().expect("the field is sound");
        terrain
    }

    fn ground_height(self) -> f32 {
        ground(&self.load(0.0), self.spot[0], self.spot[1])[1]
    }
}

fn terrain() {
    let columns = [
        Figure("Levels in use", 0),
        Figure("Chunks", 0),
        Figure("Triangles", 0),
        Figure("Nothing to collidable, s", 2),
        Figure("Edit, median ms", 1),
        Figure("Edit, worst ms", 1),
    ];
    let title = format!("Terrain, on {} threads", rayon::current_num_threads());
    let mut table = Table::new(&title, &columns);
    for setting in [LARGE_CHUNKS, SMALL_CHUNKS] {
        let ([x, z], height) = (setting.spot, setting.ground_height());
        let mut terrain = setting.load(height);
        let levels: BTreeSet<_> =
            terrain.meshes().map(|(piece, _)| terrain.grid().level(piece.chunk())).collect();
        let triangles: usize = terrain.meshes().map(|(_, mesh)| mesh.triangles.len()).sum();
        let chunks = terrain.meshes().filter(|(piece, _)| !piece.is_seam()).count();
        let [seconds] = race_wall([&mut || _ = black_box(ground(&setting.load(height), x, z))]);

        let mut rng = Rng::new(1);
        let dig = |_| {
            let [dx, _, dz] = rng.point(60.0);
            let spot = ground(&terrain, x + dx, z + dz);
            let start = Instant::now();
            terrain.apply(Edit::subtract(Sphere::new(spot, 3.0)).expect("the brush is valid"));
            terrain.update().expect("the field is sound");
            assert!(ground(&terrain, spot[0], spot[2])[1] < spot[1] - 2.0);
            start.elapsed().as_secs_f64() * 1e3
        };
        let mut times: Vec<f64> = (0..101).map(dig).collect();
        times.sort_by(f64::total_cmp);
        let [levels, chunks, triangles] = [levels.len(), chunks, triangles].map(|n| n as f64);
        let name = format!("{}³ chunks, range {}", setting.chunk_cells, setting.range);
        table.row(&name, &[levels, chunks, triangles, seconds, times[50], times[100]]);
    }
}

/// Counts, so it is the same on every machine.
fn levels() {
    let terrain = SMALL_CHUNKS.load(SMALL_CHUNKS.ground_height());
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
