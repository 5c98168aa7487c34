//! The shape of the implicit tree.

use hitscan::Aabb;
use hitscan::broad::{BroadError, Options, Tree};
use hitscan_tests::Rng;
use hitscan_tests::particles::{Spread, bounds};

fn boxes(count: usize) -> Vec<Aabb> {
    Spread::Uniform.spheres(count, &mut Rng::new(11)).iter().map(bounds).collect()
}

fn built(count: usize, options: Options) -> Tree<Aabb> {
    let mut tree = Tree::new(options);
    tree.rebuild(&boxes(count)).unwrap();
    tree
}

#[test]
fn each_node_is_the_bounds_of_its_run_of_leaves() {
    for count in (1..70).chain([511, 512, 513, 4100]) {
        let tree = built(count, Options::new());
        let view = tree.view();
        assert_eq!(view.levels(), (count as f64).log2().ceil() as u32 + 1);
        let leaves: Vec<_> = view.leaves().map(|(aabb, _)| aabb).collect();
        for level in 1..=view.levels() {
            let runs = leaves.chunks(1 << (view.levels() - level));
            let expected = runs.map(|run| run.iter().copied().fold(Aabb::EMPTY, Aabb::union));
            assert!(view.nodes(level).unwrap().eq(expected), "level {level} over {count}");
        }
    }
    assert_eq!(built(0, Options::new()).view().nodes(1).unwrap().len(), 0);
}

#[test]
fn leaves_lie_in_morton_order() {
    // A 4 × 4 × 4 lattice, in which the place along the curve is given by the interleaved bits.
    let corner =
        |place: u32| [2, 1, 0].map(|bit| ((place >> bit & 1) + (place >> (bit + 2) & 2)) as f32);
    let places: Vec<u32> = (0..64).map(|at| at * 37 % 64).collect();
    let points: Vec<_> = places.iter().map(|&place| Aabb::around([corner(place)])).collect();
    let mut tree = Tree::<Aabb>::default();
    tree.rebuild_with_ids(&points, &places).unwrap();
    assert!(tree.view().leaves().map(|(_, id)| id).eq(0..64));
}

#[test]
fn a_level_is_a_number_or_a_fraction_of_the_height() {
    let built_level = |options| built(1000, options).view().built_level();
    assert_eq!(built_level(Options::new()), 1);
    assert_eq!(built_level(Options::new().up_to(4)), 4);
    assert_eq!(built_level(Options::new().up_to(99)), 11);
    let fractions =
        [0.0, 0.5, 0.7, 1.0].map(|fraction| built_level(Options::new().up_to(fraction)));
    assert_eq!(fractions, [11, 6, 4, 1]);
}

#[test]
fn start_level_outside_the_built_range_is_an_error() {
    let tree = built(1000, Options::new().up_to(4));
    assert_eq!(tree.view().start_level(), 4);
    assert_eq!(tree.view().starting_at(11).unwrap().start_level(), 11);
    for level in [3, 12] {
        let message = format!("cannot start at level {level}, as levels 4 to 11 are built");
        assert_eq!(tree.view().starting_at(level).unwrap_err().to_string(), message);
        assert!(tree.view().nodes(level).is_err());
    }
    assert_eq!(tree.view().starting_at(0).unwrap_err(), BroadError::BadLevel);
    for fraction in [-0.1, 1.1, f32::NAN] {
        assert_eq!(tree.view().starting_at(fraction).unwrap_err(), BroadError::BadLevel);
        let mut tree = Tree::<Aabb>::new(Options::new().up_to(fraction));
        assert_eq!(tree.rebuild(&boxes(5)), Err(BroadError::BadLevel));
    }
}

#[test]
fn starting_at_the_leaves_checks_every_pair() {
    let tree = built(1000, Options::new());
    let checks =
        |level: u32| tree.view().starting_at(level).unwrap().pairs().for_each(|_| ()).checks;
    assert!(checks(11) >= 499_500);
    assert!(checks(1) < 499_500 / 10);
}
