//! Building a convex hull, against parry.
//!
//! Words on the command line choose rows.

use hitscan::ConvexHull;
use hitscan_tests::clouds::cloud;
use hitscan_tests::{Rng, wide};
use parry3d::math::Vector;
use parry3d::transformation::try_convex_hull;
use peers::models;
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::race;
use std::hint::black_box;

fn main() {
    let columns = [
        Figure("Points", 0),
        Figure("Corners", 0),
        Figure("hitscan, ms", 2),
        Ratio("Against parry"),
    ];
    let mut table = Table::new("Building a hull", &columns);
    for name in models::chosen(&["ball", "cube", "sphere", "bunny"]) {
        let points = match name {
            "bunny" => models::load(name).vertices,
            _ => cloud(name, 100_000, &mut Rng::new(1)),
        };
        let vectors: Vec<_> = points.iter().copied().map(Vector::from).collect();
        let ours = || ConvexHull::build(&points).expect("the points are sound");
        let theirs = || try_convex_hull(&vectors).expect("parry finds a hull");

        let (hull, (vertices, triangles)) = (ours(), theirs());
        let volume = |[a, b, c]: [u32; 3]| {
            let [a, b, c] = [a, b, c].map(|corner| wide(vertices[corner as usize].into()));
            a.cross(b).dot(c) / 6.0
        };
        let ratio = triangles.into_iter().map(volume).sum::<f64>() / f64::from(hull.volume());
        assert!((ratio - 1.0).abs() < 1e-3, "parry's volume is {ratio} times ours");

        let [peer, own] =
            race([&mut || drop(black_box(theirs())), &mut || drop(black_box(ours()))]);
        table.row(name, &[points.len() as f64, hull.corners().len() as f64, own * 1e3, peer / own]);
    }
    table.finish();
}
