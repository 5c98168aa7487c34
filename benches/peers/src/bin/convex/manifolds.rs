//! The manifolds of a shape that rests on a random triangle, found afresh each time.

use crate::shapes::{Ground, check_agreement};
use glam::{Quat, Vec3};
use hitscan::convex::Manifold;
use hitscan::{Collider, ConvexShape};
use hitscan_tests::Rng;
use jolt_peer::Cast;
use peers::models::rotation;
use peers::parry_manifolds;
use peers::sweeps::Parry;
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::race;
use std::hint::black_box;

/// How far off a contact may be. It is the default of Jolt's physics step.
const MARGIN: f32 = 0.02;
/// As many manifolds as that step keeps.
const ROOM: usize = 32;

/// The origin and rotation that put the lowest part of a shape under the centroid of a triangle, by
/// 1% of the shape's height. If `flat`, its y axis is the triangle's normal.
fn resting(
    ground: &Ground,
    corners: &[[f32; 3]],
    flat: bool,
    rng: &mut Rng,
) -> ([f32; 3], [f32; 4]) {
    let [a, b, c] = ground.model.soup[rng.below(ground.model.soup.len())].map(Vec3::from);
    let up = (b - a).cross(c - a).normalize_or(Vec3::Y);
    let mut turn = rotation(rng);
    if flat {
        turn = (Quat::from_rotation_arc(turn * Vec3::Y, up) * turn).normalize();
    }
    let turned = || corners.iter().map(|&corner| turn * Vec3::from(corner));
    let [low, high] = [f32::min, f32::max]
        .map(|pick| turned().map(|corner| corner.dot(up)).reduce(pick).expect("it has corners"));
    let lowest: Vec<_> = turned().filter(|corner| corner.dot(up) < low + 1e-3).collect();
    let foot = lowest.iter().sum::<Vec3>() / lowest.len() as f32;
    (((a + b + c) / 3.0 - up * 0.01 * (high - low) - foot).to_array(), turn.to_array())
}

/// A shape is resting if it is no deeper than this in any triangle.
const RESTING: f32 = 0.05;

/// A shape that rests on one triangle is often deep in others. There the peers give the way out of each
/// by itself, and hitscan the depth along a face. So the poses that only rest are also timed apart.
pub fn table<S: ConvexShape>(
    name: &str,
    grounds: &[Ground],
    corners: &[[f32; 3]],
    flat: bool,
    place: impl Fn([f32; 3], [f32; 4]) -> S,
    jolt: &jolt_peer::Convex,
    parry: &parry_manifolds::Convex,
) {
    let kinds = [("All poses: peer, µs", "All"), ("Only resting: peer, µs", "Resting")];
    let columns = kinds.map(|(peer, ratio)| {
        let points = [Figure("Jolt's points", 1), Figure("hitscan's", 1)];
        [points[0], points[1], Figure(peer, 2), Figure("hitscan, µs", 2), Ratio(ratio)]
    });
    let mut table = Table::new(&format!("{name}: manifolds"), columns.as_flattened());
    for ground in grounds {
        let (count, mut rng, trimesh) =
            (ground.queries() / 8, Rng::new(5), Parry::new(&ground.model));
        let all: Vec<_> =
            (0..8 * count).map(|_| resting(ground, corners, flat, &mut rng)).collect();
        let mut depths = vec![0.0; all.len()];
        parry.manifolds(&trimesh, MARGIN, &all, &mut depths);
        let row = [false, true].map(|is_resting| {
            let chosen = all.iter().zip(&depths).filter(|&(_, &it)| it <= RESTING || !is_resting);
            let poses: Vec<_> = chosen.map(|(&pose, _)| pose).take(count).collect();
            let casts: Vec<_> = poses
                .iter()
                .map(|&(origin, turn)| Cast::new(origin, [0.0; 3]).with_rotation(turn))
                .collect();
            let [mut ours, mut by_default, mut by_fine, mut by_parry] =
                [(); 4].map(|()| vec![0.0; poses.len()]);
            let (mut found, mut our_points, mut their_points) = ([Manifold::default(); ROOM], 0, 0);
            let [default, fine, by_triangle, single] = race([
                &mut || {
                    their_points = ground.jolt[0].manifolds(jolt, MARGIN, &casts, &mut by_default)
                },
                &mut || _ = ground.jolt[1].manifolds(jolt, MARGIN, &casts, &mut by_fine),
                &mut || parry.manifolds(&trimesh, MARGIN, &poses, &mut by_parry),
                &mut || {
                    our_points = 0;
                    for (&(origin, turn), depth) in poses.iter().zip(&mut ours) {
                        let written =
                            ground.mesh.manifolds(place(origin, turn), MARGIN, &mut found);
                        let points =
                            black_box(&found[..written.count]).iter().flat_map(Manifold::points);
                        our_points += points.clone().count();
                        *depth = points.map(|point| point.depth).fold(f32::NEG_INFINITY, f32::max);
                    }
                },
            ]);
            for (who, mut theirs) in [("Jolt", by_default), ("Jolt", by_fine), ("parry", by_parry)]
            {
                let mut ours = ours.clone();
                if !is_resting {
                    // Of a deep pose they need only agree that it is deep.
                    ours.iter_mut().chain(&mut theirs).for_each(|it| *it = it.min(RESTING));
                }
                check_agreement(who, &ours, &theirs, 20);
            }
            let each = |total: f64| total / poses.len() as f64;
            let [peer, single] =
                [default.min(fine).min(by_triangle), single].map(|it| each(it) * 1e6);
            [each(their_points as f64), each(our_points as f64), peer, single, peer / single]
        });
        table.row(ground.model.name, row.as_flattened());
    }
    table.finish();
}
