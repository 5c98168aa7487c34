//! Height fields against Jolt's: memory, rays and sweeps. Also edits, and how a build scales.
//!
//! Words on the command line choose tables (`rays`, `batches`, `spheres`, `capsules`, `scale`) and sides (`1024`, `4096`).

use glam::Vec3;
use hitscan::height::Grid;
use hitscan::{Collider, HeightField, Hit, Isa, Ray};
use hitscan_tests::Rng;
use hitscan_tests::hills::Hills;
use jolt_peer::Cast;
use peers::models::chosen;
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::race;
use std::hint::black_box;

/// In cells: a character's and a vehicle's, and how many sweeps of each there are. A capsule stands
/// upright, with an axis of two radii.
const RADII: [(f32, usize); 2] = [(0.5, 10_000), (4.0, 1_000)];

/// One landscape, in each library. Jolt has it in blocks of 2 cells, its default, and of 4.
struct Ground {
    hills: Hills,
    ours: HeightField,
    theirs: [jolt_peer::Mesh; 2],
}

impl Ground {
    fn new(side: usize) -> Ground {
        let hills = Hills::new(side);
        let ours = hills.field();
        let height = |&sample: &u16| f32::from(sample) * ours.grid().height_scale();
        let heights = Vec::from_iter(ours.samples().iter().map(height));
        let theirs = [2, 4].map(|block| jolt_peer::Mesh::height_field(&heights, block));
        let [default, coarse, own] = [theirs[0].bytes(), theirs[1].bytes(), ours.size_in_bytes()]
            .map(|bytes| bytes as f64 / heights.len() as f64);
        println!(
            "{side}², bytes a sample: hitscan {own:.3}; Jolt {default:.2}, or {coarse:.2} in blocks of 4"
        );
        Ground { hills, ours, theirs }
    }

    /// Each kind of path, raised by `lift` so that few shapes start in the ground. Jolt's must have an
    /// end, so the long ones end beyond the field.
    fn paths(&self, count: usize, lift: f32) -> [(&'static str, Vec<Ray>); 3] {
        let Ground { hills, .. } = self;
        let raised = |ray: Ray| {
            let ([x, y, z], end) = (ray.origin(), ray.t_max().min(2.0 * hills.side as f32));
            Ray::new([x, y + lift, z], ray.direction()).up_to(end)
        };
        [
            ("from above", hills.long_rays(count)),
            ("low", hills.low_rays(count)),
            ("short", hills.picking_rays(count)),
        ]
        .map(|(name, rays)| (name, rays.into_iter().map(raised).collect()))
    }
}

fn main() {
    println!("backend: {}", Isa::detect());
    let tables = chosen(&["rays", "batches", "spheres", "capsules", "scale"]);
    let sides = if tables == ["scale"] { Vec::new() } else { chosen(&["1024", "4096"]) };
    let grounds =
        Vec::from_iter(sides.iter().map(|side| Ground::new(side.parse().expect("it is a number"))));
    for table in tables {
        match table {
            "rays" => against_jolt(
                "Rays",
                &grounds,
                (50_000, 0.0),
                one_by_one(|field, ray| field.cast_ray(ray)),
                |jolt, casts, out| jolt.cast_rays(casts, out),
            ),
            "batches" => against_jolt(
                "Rays in batches, against Jolt's single rays",
                &grounds,
                (50_000, 0.0),
                in_batches,
                |jolt, casts, out| jolt.cast_rays(casts, out),
            ),
            "spheres" => RADII.into_iter().for_each(|(radius, count)| {
                against_jolt(
                    &format!("Spheres of radius {radius}"),
                    &grounds,
                    (count, 1.5 * radius),
                    one_by_one(|field, path| field.cast_sphere(path, radius)),
                    |jolt, casts, out| jolt.cast_spheres(radius, casts, out),
                )
            }),
            "capsules" => RADII.into_iter().for_each(|(radius, count)| {
                against_jolt(
                    &format!("Capsules of radius {radius}"),
                    &grounds,
                    (count / 2, 2.5 * radius),
                    one_by_one(|field, path| field.cast_capsule(path, [0.0, radius, 0.0], radius)),
                    |jolt, casts, out| jolt.cast_capsules(radius, radius, casts, out),
                )
            }),
            _ => scale(),
        }
    }
}

fn t_of(hit: &Option<Hit>) -> f32 {
    black_box(hit).as_ref().map_or(f32::INFINITY, |hit| hit.t)
}

fn one_by_one(
    cast: impl Fn(&HeightField, Ray) -> Option<Hit>,
) -> impl Fn(&HeightField, &[Ray], &mut [f32]) {
    move |field, paths, ts| {
        paths.iter().zip(ts).for_each(|(&path, t)| *t = t_of(&cast(field, path)))
    }
}

fn in_batches(field: &HeightField, rays: &[Ray], ts: &mut [f32]) {
    let mut hits = [None; 1000];
    for (rays, ts) in rays.chunks(hits.len()).zip(ts.chunks_mut(hits.len())) {
        field.cast_rays(rays, &mut hits).expect("there is room");
        ts.iter_mut().zip(&hits).for_each(|(t, hit)| *t = t_of(hit));
    }
}

fn against_jolt(
    title: &str,
    grounds: &[Ground],
    (count, lift): (usize, f32),
    cast: impl Fn(&HeightField, &[Ray], &mut [f32]),
    jolt_cast: impl Fn(&jolt_peer::Mesh, &[Cast], &mut [f32]),
) {
    let columns = [
        Figure("Hit, %", 0),
        Figure("Jolt, ns", 0),
        Figure("hitscan, ns", 0),
        Ratio("Against Jolt"),
    ];
    let mut table = Table::new(title, &columns);
    for ground in grounds {
        for (name, paths) in ground.paths(count, lift) {
            let length = paths[0].t_max();
            let to_cast = |path: &Ray, from: f32| {
                let (origin, way) = (Vec3::from(path.origin()), Vec3::from(path.direction()));
                Cast::new((origin + way * from).into(), (way * (length - from)).into())
            };
            let casts = Vec::from_iter(paths.iter().map(|path| to_cast(path, 0.0)));
            let [mut ours, mut by_default, mut by_coarse] = [(); 3].map(|()| vec![0.0; count]);
            let [default, coarse, own] = race([
                &mut || jolt_cast(&ground.theirs[0], &casts, &mut by_default),
                &mut || jolt_cast(&ground.theirs[1], &casts, &mut by_coarse),
                &mut || cast(&ground.ours, &paths, &mut ours),
            ]);
            for (jolt, fractions) in ground.theirs.iter().zip([by_default, by_coarse]) {
                let recast = |path: &Ray, from: f32| {
                    let mut fraction = [0.0];
                    jolt_cast(jolt, &[to_cast(path, from)], &mut fraction);
                    from + fraction[0] * (length - from)
                };
                let differ = (0..count)
                    .filter(|&i| {
                        !agree(ours[i], fractions[i] * length, |from| recast(&paths[i], from))
                    })
                    .count();
                assert!(differ * 200 <= count, "Jolt disagrees on {differ} of {count} queries");
            }
            let hits = ours.iter().filter(|t| t.is_finite()).count() as f64;
            let (peer, nanos) = (default.min(coarse), 1e9 / count as f64);
            let row = [100.0 * hits / count as f64, peer * nanos, own * nanos, peer / own];
            table.row(&format!("{}², {name}", ground.hills.side), &row);
        }
    }
    table.finish();
}

/// Whether two hits are within half a cell. Jolt rounds its heights, which moves the hit of a path that
/// grazes a slope. It also solves for a sphere's touch with an edge or a vertex from the start of the
/// path, in `f32`, where the square of a long way swamps that of the radius. So where they differ,
/// `recast` asks it again from shortly before the earlier of them.
fn agree(ours: f32, mut theirs: f32, recast: impl Fn(f32) -> f32) -> bool {
    let is_close = |theirs: f32| ours == theirs || (ours - theirs).abs() <= 0.5;
    for _ in 0..4 {
        if !is_close(theirs) {
            theirs = recast((ours.min(theirs) - 8.0).max(0.0));
        }
    }
    is_close(theirs)
}

/// Builds, queries and edits ridges that are the same at every size.
fn scale() {
    const QUERIES: usize = 20_000;
    let columns = [
        Figure("Build, ms", 1),
        Figure("ns a sample", 2),
        Figure("Bytes a sample", 3),
        Figure("Ray down, ns", 0),
        Figure("Edit of 16 × 16, µs", 2),
    ];
    let mut table = Table::new("Scale", &columns);
    for side in [1024, 4096, 16384] {
        let ridge = |at: usize| (at % 200).abs_diff(100) as u16;
        let samples =
            Vec::from_iter((0..side * side).map(|at| ridge(at % side) + ridge(at / side)));
        let build = || HeightField::new(Grid::new(side, side), &samples).expect("it is sound");
        let [built] = race([&mut || drop(black_box(build()))]);
        let (mut field, mut rng) = (build(), Rng::new(1));
        let places = Vec::from_iter((0..QUERIES).map(|_| [(); 2].map(|()| rng.below(side - 16))));
        let [rays] = race([&mut || {
            for &[x, z] in &places {
                let hit = field.cast_ray(Ray::new([x as f32, 300.0, z as f32], [0.0, -1.0, 0.0]));
                assert_eq!(hit.map(|hit| hit.point[1]), Some(samples[z * side + x].into()));
            }
        }]);
        let [edits] = race([&mut || {
            for &[x, z] in &places {
                field.set_samples(x..x + 16, z..z + 16, &[50; 256]).expect("it is within the grid");
            }
        }]);
        let (count, queries) = (samples.len() as f64, QUERIES as f64);
        let bytes = field.size_in_bytes() as f64 / count;
        table.row(
            &format!("{side}²"),
            &[built * 1e3, built * 1e9 / count, bytes, rays * 1e9 / queries, edits * 1e6 / queries],
        );
    }
    table.finish();
}
