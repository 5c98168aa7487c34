//! Building a mesh by the surface area heuristic: against Embree, and on a second thread.
//!
//! Words on the command line choose models.

use hitscan::Mesh;
use hitscan::mesh::{Builder, Indexed};
use peers::embree::{Quality, Scene};
use peers::models;
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::{race, race_wall};
use std::hint::black_box;

fn main() {
    let columns = [
        Figure("Triangles", 0),
        Figure("Bytes a triangle", 1),
        Figure("hitscan, ms", 1),
        Ratio("Against Embree"),
        Ratio("From a second thread"),
        Ratio("Two builds at once"),
    ];
    let mut table = Table::new("Build, against Embree's medium quality", &columns);
    rayon::ThreadPoolBuilder::new().num_threads(2).build_global().expect("threads start");
    for model in models::all() {
        let source = Indexed::new(&model.vertices, &model.triangles);
        let alone = || black_box(Mesh::from_source(&source).expect("the model is sound"));
        let shared = || black_box(Mesh::par_build_with(Builder::new(), &source));
        let [peer, ours] = race([
            &mut || drop(Scene::mesh(&model.vertices, &model.triangles, Quality::Medium)),
            &mut || drop(alone()),
        ]);
        // Two builds that share nothing show what the machine's second core is worth.
        let pair = || rayon::join(|| drop(alone()), || drop(alone()));
        let [one, two, both] =
            race_wall([&mut || drop(alone()), &mut || drop(shared()), &mut || _ = pair()]);
        let (triangles, bytes) = (model.triangles.len() as f64, alone().size_in_bytes() as f64);
        table.row(
            model.name,
            &[triangles, bytes / triangles, ours * 1e3, peer / ours, one / two, 2.0 * one / both],
        );
    }
    table.finish();
}
