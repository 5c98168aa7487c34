//! Winding numbers at uniform points in the bounds, against libigl's fast ones.
//!
//! Words on the command line choose models, and the tables: `holes` and `others`.

use hitscan::{Collider, Mesh};
use hitscan_tests::{Rng, Triangle, wide};
use peers::libigl::Libigl;
use peers::models::{self, Model};
use peers::table::Column::{Figure, Ratio};
use peers::table::Table;
use peers::timing::race_wall;
use std::cell::RefCell;
use std::collections::HashMap;

/// One surface each. The others are assemblies and levels, of many open pieces.
const SURFACES: [&str; 4] = ["fandisk", "bunny", "koala", "subdivided"];

/// Without the triangles within 3% of the diagonal of five random corners.
fn with_holes(model: &Model) -> Model {
    let mut rng = Rng::new(1);
    let centers = [(); 5].map(|()| wide(model.soup[rng.below(model.soup.len())][0]));
    let is_kept = |[a, ..]: &Triangle| centers.iter().all(|&at| (wide(*a) - at).length() > 3.0);
    Model::new(model.name, model.soup.iter().copied().filter(is_kept).collect())
}

fn open_edges(model: &Model) -> u32 {
    let mut balance = HashMap::<_, i32>::new();
    for (from, to) in model.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
        *balance.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
    }
    balance.into_values().map(i32::unsigned_abs).sum()
}

fn compare(title: &str, models: impl Iterator<Item = Model>) {
    let columns = [
        Figure("Open edges", 0),
        Figure("libigl, µs", 2),
        Figure("hitscan, µs", 2),
        Ratio("Ratio"),
        Figure("libigl's error", 4),
        Figure("hitscan's", 7),
    ];
    let mut table = Table::new(title, &columns);
    for model in models {
        let mesh = Mesh::build(&model.vertices, &model.triangles).expect("the model is sound");
        let (mut rng, edges) = (Rng::new(2), open_edges(&model));
        // Enough that libigl's queries are not lost beside its build, which is subtracted.
        let count = (model.soup.len() / 2).max(50_000);
        let points: Vec<_> = (0..count).map(|_| rng.point_in(model.bounds)).collect();
        let libigl = RefCell::new(Libigl::new(&model, &points));
        // Where each point is slow, fewer measure it as well.
        let (mut theirs, mut ours) = (Vec::new(), vec![0.0; count / (1 + edges as usize / 1000)]);
        let [all, build, time] = race_wall([
            &mut || theirs = libigl.borrow_mut().winding_numbers(count),
            &mut || drop(libigl.borrow_mut().winding_numbers(1)),
            &mut || ours.iter_mut().zip(&points).for_each(|(w, &at)| *w = mesh.winding_number(at)),
        ]);
        let apart = ours.iter().zip(&theirs).filter(|&(a, b)| (a - b).abs() > 0.1).count();
        assert!(apart * 1000 <= ours.len(), "libigl disagrees at {apart} points");

        let exact = |&point| hitscan_tests::oracle::winding_number(wide(point), &model.soup);
        let exact: Vec<_> = points[..20].iter().map(exact).collect();
        let [their_error, our_error] = [&theirs, &ours].map(|numbers| {
            let errors = exact.iter().zip(numbers).map(|(a, &b)| (a - f64::from(b)).abs());
            errors.fold(0.0, f64::max)
        });
        let (peer, time) = ((all - build) * 1e6 / count as f64, time * 1e6 / ours.len() as f64);
        table.row(model.name, &[edges.into(), peer, time, peer / time, their_error, our_error]);
    }
    table.finish();
}

fn main() {
    let (surfaces, others): (Vec<_>, _) =
        models::all().partition(|model| SURFACES.contains(&model.name));
    let tables = models::chosen(&["holes", "others"]);
    if tables.contains(&"holes") {
        compare("With five holes cut", surfaces.iter().map(with_holes));
    }
    if tables.contains(&"others") {
        compare("As they come", others.into_iter());
    }
}
