//! Long and short sweeps. Those that start in contact stand apart, because there hitscan finds a
//! depth and the peers stop at the first triangle that they touch.

use crate::shapes::{Ground, check_agreement};
use hitscan::{Collider, Hit, Ray, Sweep, Swept};
use hitscan_tests::Rng;
use hitscan_tests::workloads::{outside_rays, short_paths};
use peers::models::rotation;
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::race;
use std::hint::black_box;

/// A path, and the rotation of the shape that follows it.
type Motion = (Ray, [f32; 4]);

pub fn against_jolt<S: Swept>(
    name: &str,
    grounds: &[Ground],
    sweep: impl Fn(Ray, [f32; 4]) -> Sweep<S>,
    shape: &jolt_peer::Convex,
) {
    let mut table = table(&format!("{name} sweeps, against Jolt"));
    for ground in grounds {
        let convert = |&(path, rotation): &Motion| {
            let motion = path.direction().map(|x| x * path.t_max());
            jolt_peer::Cast::new(path.origin(), motion).with_rotation(rotation)
        };
        let cast = |tree: usize, casts: &[_], out: &mut [f32]| {
            ground.jolt[tree].cast_convex(shape, casts, out);
        };
        let row = row(ground, &sweep, convert, cast, |fraction, path| fraction * path.t_max());
        table.row(ground.model.name, row.as_flattened());
    }
    table.finish();
}

#[cfg(feature = "physx")]
pub fn against_physx<S: Swept>(grounds: &[Ground], sweep: impl Fn(Ray, [f32; 4]) -> Sweep<S>) {
    let mut table = table("Box sweeps, against PhysX");
    for ground @ Ground { model, .. } in grounds {
        let trees = [false, true]
            .map(|tuned| physx_peer::Mesh::new(&model.vertices, &model.triangles, tuned));
        let convert = |&(path, rotation): &Motion| physx_peer::Cast {
            rotation,
            origin: path.origin(),
            direction: path.direction(),
            length: path.t_max(),
        };
        let cast = |tree: usize, casts: &[_], out: &mut [f32]| {
            trees[tree].cast_boxes(crate::shapes::HALF_SIZE, casts, out);
        };
        table.row(model.name, row(ground, &sweep, convert, cast, |t, _| t).as_flattened());
    }
    table.finish();
}

fn table(title: &str) -> Table {
    let kinds = [
        ("Long: peer, µs", "Long"),
        ("Short: peer, µs", "Short"),
        ("In contact: peer, µs", "In contact"),
    ];
    let columns = kinds.map(|(peer, ratio)| {
        [Figure(peer, 2), Figure("hitscan, µs", 2), Ratio(ratio), Ratio("Batched")]
    });
    Table::new(title, columns.as_flattened())
}

fn t_of(hit: &Option<Hit>) -> f32 {
    hit.as_ref().map_or(f32::INFINITY, |hit| hit.t)
}

/// Long sweeps that start free, short ones that do, and short ones that start in contact.
fn motions(ground: &Ground, touches: impl Fn(&Motion) -> bool) -> [Vec<Motion>; 3] {
    let (count, mut rng) = (ground.queries(), Rng::new(3));
    // The peers' sweeps must have an end. This one is past the far side of the bounding sphere.
    let long = outside_rays(ground.model.bounds, 2 * count, 1);
    let long = long.into_iter().map(|ray| ray.up_to(100.0)).collect();
    let short = short_paths(&ground.model.soup, 2.0, 5.0, 100 * count, 2);
    [(&long, false), (&short, false), (&short, true)].map(|(paths, touching): (&Vec<Ray>, _)| {
        let motions = paths.iter().map(|&path| (path, rotation(&mut rng).to_array()));
        motions.filter(|motion| touches(motion) == touching).take(count).collect()
    })
}

/// Races hitscan against the faster of a peer's two trees. `distance` reads one of its answers.
fn row<S: Swept, C>(
    ground: &Ground,
    sweep: impl Fn(Ray, [f32; 4]) -> Sweep<S>,
    convert: impl Fn(&Motion) -> C,
    cast: impl Fn(usize, &[C], &mut [f32]),
    distance: impl Fn(f32, Ray) -> f32,
) -> [[f64; 4]; 3] {
    let mesh = &ground.mesh;
    let touches = |&(path, turn): &Motion| mesh.blocks_sweep(sweep(path.up_to(0.0), turn));
    motions(ground, touches).map(|motions| {
        let sweeps: Vec<_> = motions.iter().map(|&(path, turn)| sweep(path, turn)).collect();
        let casts: Vec<_> = motions.iter().map(&convert).collect();
        let [mut ours, mut by_default, mut by_tuned] = [(); 3].map(|()| vec![0.0; casts.len()]);
        let mut hits = vec![None; casts.len()];
        let [default, tuned, single, batched] = race([
            &mut || cast(0, &casts, &mut by_default),
            &mut || cast(1, &casts, &mut by_tuned),
            &mut || {
                for (&(path, turn), t) in motions.iter().zip(&mut ours) {
                    *t = t_of(black_box(&mesh.cast_sweep(sweep(path, turn))));
                }
            },
            &mut || mesh.cast_sweeps(&sweeps, &mut hits).expect("there is room"),
        ]);
        assert!(hits.iter().map(t_of).eq(ours.iter().copied()), "the batch disagrees");
        for answers in [by_default, by_tuned] {
            let read = |(answer, motion): (f32, &Motion)| distance(answer, motion.0);
            let theirs: Vec<_> = answers.into_iter().zip(&motions).map(read).collect();
            check_agreement("the peer", &ours, &theirs, 200);
        }
        let (peer, micros) = (default.min(tuned), 1e6 / casts.len() as f64);
        [peer * micros, single * micros, peer / single, peer / batched]
    })
}
