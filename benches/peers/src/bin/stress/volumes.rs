//! Large broad phases.

use hitscan::Sphere;
use hitscan::broad::{Found, Tree};
use hitscan_tests::particles::Spread;
use hitscan_tests::{Rng, wide};
use peers::table::Column::Figure;
use peers::table::Table;
use rayon::prelude::*;

use crate::{SIZES, measure};

/// How many spheres are checked against all the others.
const SAMPLE: usize = 48;

pub fn run() {
    let columns = [
        Figure("Spheres", 0),
        Figure("Pairs", 0),
        Figure("Checks a sphere", 0),
        Figure("Build and pairs, ms", 0),
        Figure("ns / (n log₂ n)", 1),
        Figure("Peak bytes a sphere", 0),
    ];
    let mut table = Table::new("Volumes", &columns);
    for spread in Spread::ALL {
        for count in SIZES {
            let spheres = spread.spheres(count, &mut Rng::new(1));
            let ((report, pairs), [time, growth, bytes]) = measure(count, || {
                let (tree, mut found) =
                    (Tree::build(&spheres).expect("they are sound"), Found::new());
                (found.fill(tree.pairs()), Vec::from(found))
            });
            let checks = report.checks as f64 / count as f64;
            let row = [count as f64, pairs.len() as f64, checks, time, growth, bytes];
            check_pairs(&spheres, pairs);
            table.row(&format!("{spread:?}"), &row);
        }
    }
}

fn touch(a: &Sphere, b: &Sphere) -> bool {
    let reach = f64::from(a.radius) + f64::from(b.radius);
    wide(a.center).distance_squared(wide(b.center)) <= reach * reach
}

/// Every pair must touch and come once, and the last spheres, which lie anywhere, must lack none.
fn check_pairs(spheres: &[Sphere], mut pairs: Vec<(u32, u32)>) {
    assert!(
        pairs.par_iter().all(|&(a, b)| a < b && touch(&spheres[a as usize], &spheres[b as usize]))
    );
    pairs.par_sort_unstable_by_key(|&(a, b)| (b, a));
    assert!(pairs.windows(2).all(|two| two[0] != two[1]), "a pair came twice");

    let first = spheres.len() - SAMPLE;
    let partners = |b: usize| {
        (0..b).filter(move |&a| touch(&spheres[a], &spheres[b])).map(move |a| (a as u32, b as u32))
    };
    let expected: Vec<_> = (first..spheres.len()).into_par_iter().flat_map_iter(partners).collect();
    assert!(!expected.is_empty(), "the sample touches nothing");
    assert_eq!(pairs[pairs.partition_point(|&(_, b)| (b as usize) < first)..], expected);
}
