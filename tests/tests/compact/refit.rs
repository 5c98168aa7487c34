//! Refitting, where corners share their vertices.

use crate::{COMPACT, built, holds};
use hitscan::Collider;
use hitscan::mesh::{BuildError, Soup};
use hitscan_tests::{Rng, allocations, shapes};

#[test]
fn a_refit_answers_as_a_build_does() {
    for [before, after] in
        [[1, 2].map(|seed| shapes::blob(3, seed)), [1, 2].map(|seed| shapes::soup(300, seed))]
    {
        let mut mesh = built(COMPACT, &before);
        assert_eq!(allocations::during(|| mesh.refit(&Soup::new(&after)).unwrap()), 0);
        holds(mesh.view(), &after);
    }
}

#[test]
fn parting_corners_is_an_error_that_changes_nothing() {
    // The loose triangles add so many vertices that the check needs several passes.
    let ball = shapes::blob(2, 1);
    let before = [ball.clone(), shapes::soup(400, 1)].concat();
    let mut mesh = built(COMPACT, &before);
    let (bytes, mut rng) = (mesh.bake().unwrap(), Rng::new(1));
    for torn in 0..ball.len() {
        let mut after = Vec::from_iter(before.iter().map(|&t| shapes::moved(t, [1.0; 3])));
        after[torn][rng.below(3)][rng.below(3)] += 0.5;
        let error = mesh.refit(&Soup::new(&after)).unwrap_err();
        let BuildError::Parted { triangle, other, .. } = error else { panic!("{error}") };
        assert!(triangle == torn || other == torn, "{error}");
        assert!(before[triangle].iter().any(|corner| before[other].contains(corner)), "{error}");
        assert!(mesh.bake().unwrap()[..] == bytes[..]);
    }
}
