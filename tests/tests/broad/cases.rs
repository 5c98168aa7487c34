//! Small inputs whose answers follow from geometry.

use hitscan::broad::{Codes, Encloses, Options, Ray64, Sphere64, Tree, Volume};
use hitscan::{Aabb, Axis, Ray, Sphere};
use hitscan_tests::Rng;
use hitscan_tests::particles::Spread;

use crate::oracle::pairs;
use crate::{agreed, sorted};

/// The example in the manual of ImplicitBVH.jl, indexed from 0. The last two spheres are tangent.
fn five_spheres<V: Volume, N: Encloses<V>>(sphere: impl Fn(f64, f64) -> V) {
    let radii = [0.5, 0.6, 0.5, 0.4, 0.6];
    let tree = |places: &[usize], options| {
        let mut tree = Tree::<V, u32, N>::new(options);
        let spheres: Vec<_> = places.iter().map(|&at| sphere(at as f64, radii[at])).collect();
        tree.rebuild(&spheres).map(|()| tree).unwrap()
    };
    let rays = [1.0, -1.0].map(|z| Ray::new([0.0, 0.0, -1.0], [0.0, 0.0, z]));
    let all = [0, 1, 2, 3, 4];
    let (whole, partial) = (tree(&all, Options::new()), tree(&all, Options::new().up_to(2)));
    assert_eq!((partial.view().built_level(), partial.view().levels()), (2, 4));
    for view in [whole.view(), partial.view().starting_at(3).unwrap()] {
        assert_eq!(agreed(|| view.pairs()), [(0, 1), (1, 2), (3, 4)]);
        assert_eq!(agreed(|| view.crossed_by(&rays)), [0, 1, 2, 3, 4].map(|leaf| (leaf, 0)));
    }

    let (left, right) = (tree(&[0, 3], Options::new()), tree(&[1, 2, 4], Options::new()));
    assert_eq!(agreed(|| left.pairs_with(&right)), [(0, 0), (1, 2)]);
    let (left, right) = (left.view().starting_at(2).unwrap(), right.view().starting_at(3).unwrap());
    assert_eq!(agreed(|| left.pairs_with(right)), [(0, 0), (1, 2)]);
}

#[test]
fn five_spheres_in_a_row_touch_as_documented() {
    let single = |z: f64, radius: f64| Sphere::new([0.0, 0.0, z as f32], radius as f32);
    let double = |z, radius| Sphere64::new([0.0, 0.0, z], radius);
    five_spheres::<_, Aabb>(single);
    five_spheres::<_, Sphere>(single);
    five_spheres::<_, Aabb>(double);
    five_spheres::<_, Sphere64>(double);
}

#[test]
fn ray_that_starts_inside_a_volume_crosses_it() {
    let ray = [Ray::new([1.0, 0.0, 0.0], [1.0, 0.0, 0.0])];
    let ball = Tree::build(&[Sphere::new([0.0; 3], 2.0)]).unwrap();
    assert_eq!(agreed(|| ball.crossed_by(&ray)), [(0, 0)]);
    let cube = Tree::build(&[Aabb::new([-2.0; 3], [2.0; 3])]).unwrap();
    assert_eq!(agreed(|| cube.crossed_by(&ray)), [(0, 0)]);
}

#[test]
fn ray_counts_only_within_its_closed_interval() {
    let tree = Tree::build(&[Sphere::new([0.0; 3], 2.0)]).unwrap();
    let ray = Ray::new([-10.0, 0.0, -0.0], [2.0, -0.0, 0.0]);
    let tangent = Ray::new([-10.0, 2.0, 0.0], [3.0, 0.0, 0.0]);
    let rays =
        [ray.up_to(4.0), ray.up_to(3.99), ray.starting_at(6.0), ray.starting_at(6.01), tangent];
    assert_eq!(agreed(|| tree.crossed_by(&rays)), [(0, 0), (0, 2), (0, 4)]);
    let rays = [-2.0, -2.001].map(|x| Ray64::between([-9.0, 0.0, 0.0], [x, 0.0, 0.0]));
    assert_eq!(agreed(|| tree.crossed_by(&rays)), [(0, 0)]);
}

#[test]
fn a_thousand_equal_boxes_give_each_pair_once() {
    let tree = Tree::build(&[Aabb::new([1.0; 3], [2.0; 3]); 1000]).unwrap();
    let expected: Vec<_> = (0..1000).flat_map(|a| (a + 1..1000).map(move |b| (a, b))).collect();
    assert_eq!(expected.len(), 499_500);
    assert!(agreed(|| tree.pairs()) == expected);
}

#[test]
fn giants_touch_what_they_cover_and_nothing_else() {
    let cubes =
        [(0.0, 1.0), (0.5, 2.0), (-1e38, 1e38)].map(|(min, max)| Aabb::new([min; 3], [max; 3]));
    let tree = Tree::build(&cubes).unwrap();
    assert_eq!(agreed(|| tree.pairs()), [(0, 1), (0, 2), (1, 2)]);

    // Their boxes overflow, and so would the squares of their distances.
    let most = f64::MAX;
    let balls = [([most; 3], most), ([-most; 3], most), ([most, most, 0.0], 1.0), ([0.0; 3], most)];
    let tree = Tree::build(&balls.map(|(center, radius)| Sphere64::new(center, radius))).unwrap();
    assert_eq!(agreed(|| tree.pairs()), [(0, 2), (0, 3), (1, 3)]);
}

/// Spheres of radius ½ with about two contacts each, on `dimensions` axes.
fn world(count: usize, dimensions: usize, rng: &mut Rng) -> Vec<Sphere> {
    let ball = [1.0, 2.0, std::f32::consts::PI, 4.18879][dimensions];
    let half = 0.5 * libm::powf(count as f32 * ball / 2.0, 1.0 / dimensions.max(1) as f32);
    let center =
        |_| [0, 1, 2].map(|axis| if axis < dimensions { rng.range(-half, half) } else { 7.0 });
    (0..count).map(center).map(|center| Sphere::new(center, 0.5)).collect()
}

fn shifted(spheres: Vec<Sphere>, by: f32) -> Vec<Sphere> {
    spheres.iter().map(|ball| Sphere::new(ball.center.map(|x| x + by), ball.radius)).collect()
}

#[test]
fn flat_and_negative_worlds_give_the_pairs_of_brute_force() {
    let mut rng = Rng::new(7);
    for dimensions in 0..=3 {
        let spheres = shifted(world(300, dimensions, &mut rng), -1000.0);
        let touch = |a: &Sphere, b: &Sphere| {
            hitscan_tests::wide(a.center).distance_squared(hitscan_tests::wide(b.center)) <= 1.0
        };
        let expected: Vec<_> =
            pairs(&spheres, &spheres, touch).into_iter().filter(|(a, b)| a < b).collect();
        let tree = Tree::build(&spheres).unwrap();
        assert_eq!(agreed(|| tree.pairs()), expected, "{dimensions} dimensions");
    }
}

fn checks(spheres: &[Sphere], options: Options) -> u64 {
    let mut tree: Tree = Tree::new(options);
    tree.rebuild(spheres).unwrap();
    tree.pairs().for_each(|_| ()).checks
}

#[test]
fn flat_negative_and_stretched_worlds_take_no_more_checks() {
    let (count, mut rng) = (40_000, Rng::new(8));
    let usual = checks(&world(count, 3, &mut rng), Options::new());
    let mut stretched = world(count, 3, &mut rng);
    stretched[17].center = [1e30, -1e20, 0.0];
    let negative = shifted(world(count, 3, &mut rng), -1000.0);
    for spheres in [world(count, 2, &mut rng), world(count, 1, &mut rng), negative, stretched] {
        for codes in [Codes::Bits32, Codes::Bits64] {
            let checks = checks(&spheres, Options::new().codes(codes));
            assert!(checks < usual + usual / 10, "{checks} against {usual}");
        }
    }
    // At one point every pair touches, and few checks are spent on anything else.
    assert!(checks(&world(1000, 0, &mut rng), Options::new()) < 499_500 * 5 / 4);
}

#[test]
fn ignoring_the_height_helps_among_tall_columns() {
    let mut rng = Rng::new(9);
    let columns: Vec<_> = (world(5000, 2, &mut rng).iter())
        .map(|&Sphere { center: [x, y, _], .. }| {
            Aabb::new([x, y, 0.0], [x + 1.0, y + 1.0, rng.range(1.0, 1000.0)])
        })
        .collect();
    let [plain, flat] = [Options::new(), Options::new().ignore_axis(Axis::Z)].map(|options| {
        let mut tree = Tree::<Aabb>::new(options);
        tree.rebuild(&columns).unwrap();
        (sorted(tree.pairs()), tree.pairs().for_each(|_| ()).checks)
    });
    assert_eq!(plain.0, flat.0);
    assert!(2 * flat.1 < plain.1, "{} against {}", flat.1, plain.1);
}

#[test]
fn breadth_first_makes_the_fewest_checks() {
    let tree = Tree::build(&Spread::Uniform.spheres(40_000, &mut Rng::new(10))).unwrap();
    let mut scratch = vec![0; 4096];
    let queries = [
        tree.pairs().breadth_first(&mut scratch).unwrap(),
        tree.pairs(),
        tree.pairs().leaf_against_tree(),
    ];
    let checks = queries.map(|query| query.for_each(|_| ()).checks);
    assert!(checks.is_sorted_by(|a, b| a < b), "{checks:?}");
}
