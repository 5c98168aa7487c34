//! Trees in the caller's memory, and steps that allocate nothing.

use std::sync::Mutex;

use hitscan::broad::{
    Codes, Found, Group, Leaf, Options, Slices, StoredTree, Tree, groups_for, words_for,
};
use hitscan::{Aabb, Sphere, fixed_tree};
use hitscan_tests::particles::{Spread, jostle};
use hitscan_tests::{Rng, allocations};

use crate::sorted;

#[test]
fn steps_after_the_first_allocate_nothing() {
    let mut rng = Rng::new(13);
    let mut spheres = Spread::Clustered.spheres(5000, &mut rng);
    let (mut tree, mut found) = (Tree::build(&spheres).unwrap(), Found::new());
    found.fill(tree.pairs());
    let allocated = allocations::during(|| {
        for step in 0..10 {
            jostle(&mut spheres, &mut rng);
            let spheres = &spheres[step % 3..];
            tree.rebuild(spheres).unwrap();
            tree.refit(spheres).unwrap();
            assert!(found.fill(tree.pairs()).found > 1000);
        }
    });
    assert_eq!(allocated, 0);
}

#[test]
fn a_static_tree_holds_its_capacity_and_says_when_that_is_passed() {
    static TREE: Mutex<fixed_tree!(Sphere; 100)> =
        Mutex::new(StoredTree::fixed(Options::new().codes(Codes::Bits64)));
    let mut tree = TREE.lock().unwrap();
    let spheres = Spread::Uniform.spheres(101, &mut Rng::new(14));
    assert_eq!(sorted(tree.pairs()), []);
    for count in 0..=100 {
        assert_eq!(allocations::during(|| tree.rebuild(&spheres[..count]).unwrap()), 0);
    }
    let error = tree.rebuild(&spheres).unwrap_err();
    assert_eq!(error.to_string(), "the buffer for leaves has room for 100, but needs 101");
    assert_eq!(sorted(tree.pairs()), sorted(Tree::build(&spheres[..100]).unwrap().pairs()));
}

#[test]
fn slices_of_the_stated_sizes_suffice_and_shorter_ones_are_named() {
    let spheres = Spread::Uniform.spheres(600, &mut Rng::new(15));
    let build = |short: [usize; 3]| {
        let mut leaves = vec![Leaf::<Sphere>::EMPTY; 600 - short[0]];
        let mut groups = vec![Group::<Aabb>::EMPTY; groups_for(600) - short[1]];
        let mut words = vec![0; words_for(600, Codes::Bits32) - short[2]];
        let mut tree =
            StoredTree::new_in(Slices::new(&mut leaves, &mut groups, &mut words), Options::new());
        tree.rebuild(&spheres).map(|()| sorted(tree.pairs())).map_err(|error| error.to_string())
    };
    assert_eq!(build([0; 3]), Ok(sorted(Tree::build(&spheres).unwrap().pairs())));
    assert!(build([1, 0, 0]).unwrap_err().contains("leaves"));
    assert!(build([0, 1, 0]).unwrap_err().contains("groups"));
    assert!(build([0, 0, 1]).unwrap_err().contains("words"));
    // Virtual nodes take no room: 600, 75, 10 and 2 real ones, in groups of eight.
    assert_eq!(groups_for(600), 75 + 10 + 2 + 1);
}
