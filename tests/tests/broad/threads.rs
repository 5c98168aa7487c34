//! Any number of threads gives the same tree, and the same results in the same order.

use hitscan::broad::{Codes, Found, Options, Tree};
use hitscan::{Ray, Sphere, Threads};
use hitscan_tests::Rng;
use hitscan_tests::particles::Spread;

fn on_threads(count: usize, work: impl FnOnce() + Send) {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(work);
}

#[test]
fn threaded_builds_give_the_same_leaves_and_nodes() {
    let mut rng = Rng::new(16);
    let mut stretched = Spread::Uniform.spheres(17_000, &mut rng);
    stretched[5].center = [1e20; 3];
    let sets = [
        (Spread::Clustered.spheres(140_001, &mut rng), Codes::Bits32),
        (Spread::Uniform.spheres(17_000, &mut rng), Codes::Bits64),
        (stretched, Codes::Bits32),
    ];
    for (mut spheres, codes) in sets {
        let mut alone: Tree = Tree::new(Options::new().codes(codes));
        alone.rebuild(&spheres).unwrap();
        on_threads(3, || {
            let mut shared: Tree = Tree::new(Options::new().codes(codes).workers(&Threads));
            shared.rebuild(&spheres).unwrap();
            shared.refit(&spheres).unwrap();
            let (alone, view) = (alone.view(), shared.view());
            assert!(view.leaves().eq(alone.leaves()));
            for level in (1..=alone.levels()).rev().step_by(3) {
                assert!(view.nodes(level).unwrap().eq(alone.nodes(level).unwrap()));
            }
            (spheres[9000].radius, spheres[16_000].radius) = (f32::NAN, f32::NAN);
            assert!(shared.rebuild(&spheres).unwrap_err().to_string().starts_with("volume 9000 "));
        });
    }
}

#[test]
fn threaded_queries_keep_the_order_of_one_thread() {
    let mut rng = Rng::new(17);
    let [tree, other] =
        [34_000, 3000].map(|count| Tree::build(&Spread::Uniform.spheres(count, &mut rng)).unwrap());
    let rays: Vec<_> = (0..300).map(|_| Ray::new(rng.point(5.0), rng.direction())).collect();
    macro_rules! same {
        ($query:expr) => {{
            let (mut alone, mut shared) = (Found::new(), Found::new());
            assert_eq!(shared.par_fill($query), alone.fill($query));
            assert!(!alone.is_empty() && *alone == *shared);
        }};
    }
    for threads in [1, 2, 5] {
        on_threads(threads, || {
            let mut scratch = vec![0; 5000];
            same!(tree.pairs().filter(|(a, _)| a % 2 == 0));
            same!(tree.pairs().breadth_first(&mut scratch).unwrap());
            same!(other.pairs().leaf_against_tree());
            same!(tree.pairs_with(&other));
            same!(tree.crossed_by(&rays));
            same!(tree.touching(Sphere::new([0.0; 3], 4.0)));
        });
    }
}
