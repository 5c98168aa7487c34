//! Bad input is named, and harms nothing.

use hitscan::broad::{Aabb64, Options, Sphere64, Tree};
use hitscan::{Aabb, Ray, Sphere};

use crate::{agreed, sorted};

const BALL: Sphere = Sphere { center: [0.0; 3], radius: 1.0 };

#[test]
fn a_flawed_volume_is_named_and_the_tree_is_kept() {
    let mut tree = Tree::build(&[BALL; 2]).unwrap();
    for (ball, cause) in [
        (Sphere::new([0.0, f32::NAN, 0.0], 1.0), "holds a NaN or an infinity"),
        (Sphere::new([0.0; 3], f32::NAN), "holds a NaN or an infinity"),
        (Sphere::new([0.0; 3], f32::INFINITY), "holds a NaN or an infinity"),
        (Sphere::new([0.0; 3], -1.0), "has a negative radius"),
    ] {
        let mut balls = [BALL; 100];
        (balls[41], balls[77]) = (ball, ball);
        assert_eq!(tree.rebuild(&balls).unwrap_err().to_string(), format!("volume 41 {cause}"));
        assert_eq!(tree.refit(&[BALL, ball]).unwrap_err().to_string(), format!("volume 1 {cause}"));
        assert_eq!(sorted(tree.pairs()), [(0, 1)]);
    }
}

#[test]
fn flaws_are_found_in_every_kind_of_volume() {
    let nan = "volume 0 holds a NaN or an infinity";
    assert_eq!(
        Tree::build(&[Aabb::new([0.0; 3], [1.0, 1.0, f32::NAN])]).unwrap_err().to_string(),
        nan
    );
    assert_eq!(
        Tree::build(&[Aabb64::new([f64::NEG_INFINITY; 3], [1.0; 3])]).unwrap_err().to_string(),
        nan
    );
    assert_eq!(Tree::build(&[Sphere64::new([f64::NAN; 3], 1.0)]).unwrap_err().to_string(), nan);
    let triangle = [[0.0; 3], [f32::NAN, 0.0, 0.0], [1.0; 3]];
    assert_eq!(
        Tree::build(&[<Aabb as hitscan::broad::Volume>::around_triangle(triangle)])
            .unwrap_err()
            .to_string(),
        nan
    );
    let inverted = Aabb::new([0.0; 3], [1.0, -1.0, 1.0]);
    assert_eq!(
        Tree::build(&[inverted]).unwrap_err().to_string(),
        "volume 0 has a min above its max"
    );
    let mut tree: Tree = Tree::new(Options::new().bounds(inverted));
    let message = "the box given as bounds has a min above its max";
    assert_eq!(tree.rebuild(&[BALL]).unwrap_err().to_string(), message);
}

#[test]
fn slices_of_the_wrong_length_are_errors() {
    let mut tree = Tree::build(&[BALL; 2]).unwrap();
    let error = tree.rebuild_with_ids(&[BALL; 3], &[1, 2]).unwrap_err();
    assert_eq!(error.to_string(), "there are 2 ids for 3 volumes");
    let error = tree.refit(&[BALL; 3]).unwrap_err();
    assert!(error.to_string().starts_with("cannot refit 2 leaves to 3 volumes"));
}

#[test]
fn a_query_that_is_not_a_shape_finds_nothing() {
    let tree = Tree::build(&[BALL; 20]).unwrap();
    assert_eq!(agreed(|| tree.touching(Sphere::new([f32::NAN, 0.0, 0.0], 9.0))), [0; 0]);
    assert_eq!(agreed(|| tree.touching(Sphere::new([0.0; 3], -0.5))), [0; 0]);
    assert_eq!(agreed(|| tree.touching(Aabb::new([0.5; 3], [-0.5; 3]))), [0; 0]);
    let rays = [
        Ray::new([0.0; 3], [0.0; 3]),
        Ray::new([0.0; 3], [1.0, f32::NAN, 0.0]),
        Ray::new([f32::NAN, 0.0, 0.0], [1.0; 3]),
        Ray::new([0.0; 3], [1.0; 3]).up_to(f32::NAN),
        Ray::new([0.0; 3], [1.0; 3]).up_to(-0.1),
    ];
    assert_eq!(agreed(|| tree.crossed_by(&rays)), []);
}
