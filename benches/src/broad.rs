//! The broad phase: building over 10,000 uniform spheres, and each query of them.

use std::hint::black_box;

use hitscan::broad::{Found, Tree};
use hitscan::{Isa, Sphere};
use hitscan_tests::particles::Spread;
use hitscan_tests::{Rng, workloads};

use crate::{Job, Work};

fn spheres_and_tree(seed: u64) -> (Vec<Sphere>, Tree) {
    let spheres = Spread::Uniform.spheres(10_000, &mut Rng::new(seed));
    let tree = Tree::build(&spheres).expect("the spheres are sound");
    (spheres, tree)
}

/// Work that fills a buffer, which is given its size beforehand.
fn filling<T: 'static>(mut fill: impl FnMut(&mut Found<T>) + 'static) -> Work {
    let mut found = Found::new();
    fill(&mut found);
    Box::new(move || fill(black_box(&mut found)))
}

fn pairs(isa: Isa) -> Work {
    let (_, tree) = spheres_and_tree(1);
    filling(move |found| _ = found.fill(tree.pairs().isa(isa)))
}

pub(crate) fn jobs() -> Vec<Job> {
    let mut jobs = Job::on_each_isa("broad/pairs", pairs);
    jobs.extend([
        Job::new("broad/rebuild", || {
            let (spheres, mut tree) = spheres_and_tree(1);
            Box::new(move || black_box(&mut tree).rebuild(&spheres).expect("they were sound"))
        }),
        Job::new("broad/refit", || {
            let (spheres, mut tree) = spheres_and_tree(1);
            Box::new(move || black_box(&mut tree).refit(&spheres).expect("they were sound"))
        }),
        Job::new("broad/breadth-first", || {
            let ((_, tree), mut scratch) = (spheres_and_tree(1), vec![0; 4096]);
            filling(move |found| {
                found.fill(tree.pairs().breadth_first(&mut scratch).expect("there is room"));
            })
        }),
        Job::new("broad/leaf-against-tree", || {
            let (_, tree) = spheres_and_tree(1);
            filling(move |found| _ = found.fill(tree.pairs().leaf_against_tree()))
        }),
        Job::new("broad/two-trees", || {
            let [(_, tree), (_, other)] = [1, 2].map(spheres_and_tree);
            filling(move |found| _ = found.fill(tree.pairs_with(&other)))
        }),
        Job::new("broad/rays", || {
            let (_, tree) = spheres_and_tree(1);
            let root = tree.view().nodes(1).ok().and_then(|mut nodes| nodes.next());
            let rays = workloads::outside_rays(root.expect("the root is built"), 1000, 3);
            filling(move |found| _ = found.fill(tree.crossed_by(&rays)))
        }),
        Job::new("broad/touching", || {
            let (spheres, tree) = spheres_and_tree(1);
            filling(move |found| {
                spheres[..1000].iter().for_each(|&ball| _ = found.fill(tree.touching(ball)))
            })
        }),
    ]);
    jobs
}
