//! Every kind of leaf and node, under every traversal, against brute force.

use hitscan::broad::{Aabb64, Codes, Encloses, Options, Sphere64, Tree, Volume};
use hitscan::{Aabb, Axis, Sphere};
use hitscan_tests::particles::{Spread, jostle};
use hitscan_tests::{Rng, wide};

use crate::oracle::{Exact, Segment, Whole, pairs, pairs_within};
use crate::{agreed, sorted};

fn random_options(rng: &mut Rng) -> Options {
    let options = Options::new().codes([Codes::Bits32, Codes::Bits64][rng.below(2)]);
    match rng.below(6) {
        0 => options.ignore_axis([Axis::X, Axis::Y, Axis::Z][rng.below(3)]),
        1 => options.bounds(Aabb::new([-3.0; 3], [5.0; 3])),
        2 => options.up_to(rng.range(0.0, 1.0)),
        _ => options,
    }
}

fn random_tree<V: Exact, N: Encloses<V>>(
    count: usize,
    scale: f64,
    rng: &mut Rng,
) -> (Vec<Whole>, Tree<V, u32, N>) {
    let wholes = V::scatter(count, rng);
    let mut tree = Tree::new(random_options(rng));
    tree.rebuild(&V::all(&wholes, scale)).unwrap();
    (wholes, tree)
}

/// Asks every question of trees with leaves `V` and `W`, both under nodes `N`.
fn check<V: Exact, W: Exact, N: Encloses<V> + Encloses<W>>(
    count: usize,
    scale: f64,
    rng: &mut Rng,
) {
    let context = format!("{count} of {} at scale {scale:e}", std::any::type_name::<(V, W, N)>());
    let (ours, mut tree) = random_tree::<V, N>(count, scale, rng);
    let (theirs, other) = random_tree::<W, N>(rng.below(2 * count + 10), scale, rng);
    let mut start = |built: u32, levels: u32| match rng.below(2) {
        0 => built,
        _ => built + rng.below((levels - built + 1) as usize) as u32,
    };
    let (view, other) = (tree.view(), other.view());
    let view = view.starting_at(start(view.built_level(), view.levels())).unwrap();
    let other = other.starting_at(start(other.built_level(), other.levels())).unwrap();

    assert_eq!(agreed(|| view.pairs()), pairs_within(&ours), "{context}");
    assert_eq!(
        agreed(|| view.pairs_with(other)),
        pairs(&ours, &theirs, Whole::touches),
        "{context}"
    );

    for (ball, aabb) in Sphere::scatter(2, rng).iter().zip(&Aabb::scatter(2, rng)) {
        let touching = |probe| {
            pairs(&ours, &[probe], Whole::touches).iter().map(|pair| pair.0).collect::<Vec<_>>()
        };
        assert_eq!(
            agreed(|| view.touching(Sphere64::scaled(ball, scale))),
            touching(*ball),
            "{context}"
        );
        assert_eq!(
            agreed(|| view.touching(Aabb64::scaled(aabb, scale))),
            touching(*aabb),
            "{context}"
        );
    }

    let segments: Vec<_> = (0..rng.below(40)).map(|_| Segment::random(rng)).collect();
    let rays: Vec<_> = segments.iter().map(|segment| segment.ray(scale)).collect();
    let crossings = agreed(|| view.crossed_by(&rays));
    assert!(crossings.is_sorted_by(|a, b| a < b), "a crossing is repeated: {context}");
    for (leaf, ray) in pairs(&ours, &segments, |_, _| true) {
        let (whole, segment) = (ours[leaf as usize], segments[ray as usize]);
        if let Some(expected) = segment.meets(&whole, V::ROUND) {
            let found = crossings.binary_search(&(leaf, ray as usize)).is_ok();
            assert_eq!(found, expected, "{segment:?} and {whole:?}: {context}");
        }
    }

    let moved = V::scatter(count, rng);
    tree.refit(&V::all(&moved, scale)).unwrap();
    assert_eq!(sorted(tree.pairs()), pairs_within(&moved), "refitted: {context}");
}

fn check_all<V: Exact, W: Exact, N: Encloses<V> + Encloses<W>>(exponents: &[i32]) {
    let mut rng = Rng::new(4);
    for count in (0..=18).chain([31, 63, 64, 65, 130, 513]) {
        check::<V, W, N>(count, 1.0, &mut rng);
    }
    for &exponent in exponents {
        check::<V, W, N>(70, libm::exp2(exponent.into()), &mut rng);
    }
}

/// From the least subnormal to near the greatest finite value.
const SINGLE: &[i32] = &[-149, -70, 70, 121];
const DOUBLE: &[i32] = &[-1060, -600, -160, 127, 600, 1017];

#[test]
fn single_precision_leaves_under_boxes() {
    check_all::<Sphere, Aabb, Aabb>(SINGLE);
    check_all::<Aabb, Sphere64, Aabb>(SINGLE);
}

#[test]
fn double_precision_leaves_under_single_precision_boxes() {
    check_all::<Sphere64, Aabb64, Aabb>(DOUBLE);
    check_all::<Aabb64, Aabb64, Aabb>(DOUBLE);
}

#[test]
fn double_precision_leaves_under_double_precision_boxes() {
    check_all::<Sphere64, Aabb64, Aabb64>(DOUBLE);
    check_all::<Aabb64, Sphere64, Aabb64>(DOUBLE);
}

#[test]
fn spheres_under_spheres() {
    check_all::<Sphere, Sphere64, Sphere>(SINGLE);
    check_all::<Sphere64, Sphere64, Sphere>(DOUBLE);
    check_all::<Sphere64, Sphere64, Sphere64>(DOUBLE);
}

/// The pairs that touch, found by sweeping along x.
fn swept(spheres: &[Sphere]) -> Vec<(u32, u32)> {
    let side = |at: u32, sign: f64| {
        wide(spheres[at as usize].center).x + sign * f64::from(spheres[at as usize].radius)
    };
    let mut order: Vec<_> = (0..spheres.len() as u32).collect();
    order.sort_by(|&a, &b| side(a, -1.0).total_cmp(&side(b, -1.0)));
    let mut found = Vec::new();
    for (rank, &a) in order.iter().enumerate() {
        for &b in order[rank + 1..].iter().take_while(|&&b| side(b, -1.0) <= side(a, 1.0)) {
            let (p, q) = (spheres[a as usize], spheres[b as usize]);
            let reach = f64::from(p.radius) + f64::from(q.radius);
            if wide(p.center).distance_squared(wide(q.center)) <= reach * reach {
                found.push((a.min(b), a.max(b)));
            }
        }
    }
    found.sort_unstable();
    found
}

#[test]
fn deep_trees_find_every_pair_as_their_spheres_move() {
    let mut rng = Rng::new(5);
    let mut tree: Tree = Tree::default();
    for (spread, count) in Spread::ALL.into_iter().zip([34_000, 9000, 5000]) {
        let mut spheres = spread.spheres(count, &mut rng);
        tree.rebuild(&spheres).unwrap();
        jostle(&mut spheres, &mut rng);
        tree.refit(&spheres).unwrap();
        let expected = swept(&spheres);
        assert!(expected.len() > count / 2);
        assert!(agreed(|| tree.pairs()) == expected, "{spread:?}");

        // Against itself as a second tree, each pair comes both ways and each sphere meets itself.
        let mirrored = expected.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        let mut both: Vec<_> = mirrored.chain((0..count as u32).map(|at| (at, at))).collect();
        both.sort_unstable();
        assert!(sorted(tree.pairs_with(&tree)) == both, "{spread:?}");
    }
}

#[test]
fn nodes_round_outward_around_leaves_that_f32_cannot_tell_apart() {
    // A chain in which each sphere exactly touches the next, a thousandth of an `f32` step apart.
    let step = libm::exp2(-33.0);
    let link = |at| Sphere64::new([1.0 + f64::from(at) * step, 0.1, -0.3], step / 2.0);
    let chain: Vec<_> = (0..300).map(link).collect();
    let expected: Vec<_> = (0..299).map(|at| (at, at + 1)).collect();
    let tree = Tree::build(&chain).unwrap();
    assert_eq!(agreed(|| tree.pairs()), expected);
    for (node, (ball, _)) in tree.view().nodes(0.0).unwrap().zip(tree.view().leaves()) {
        let Aabb64 { min, max } = node.into();
        assert!((0..3).all(|axis| min[axis] <= ball.center[axis] - ball.radius));
        assert!((0..3).all(|axis| max[axis] >= ball.center[axis] + ball.radius));
    }
}

#[test]
fn volumes_around_triangles_are_the_least_that_hold_them() {
    let near = |ball: Sphere, center: [f32; 3], radius: f32| {
        wide(ball.center).distance(wide(center)) < 1e-6
            && (radius..=radius + 1e-5).contains(&ball.radius)
    };
    let acute = [[5.0, 0.0, 1.0], [-3.0, 4.0, 1.0], [-3.0, -4.0, 1.0f32]];
    assert!(near(Sphere::around_triangle(acute), [0.0, 0.0, 1.0], 5.0));
    assert_eq!(Aabb::around_triangle(acute), Aabb::new([-3.0, -4.0, 1.0], [5.0, 4.0, 1.0]));
    let obtuse = [[0.0, 0.0, 0.0], [1.0, 1.0, 0.0], [8.0, 0.0, 0.0f32]];
    assert!(near(Sphere::around_triangle(obtuse), [4.0, 0.0, 0.0], 4.0));
    let line = [[0.0, 0.0, 0.0], [0.0, 6.0, 0.0], [0.0, 1.0, 0.0f32]];
    assert!(near(Sphere::around_triangle(line), [0.0, 3.0, 0.0], 3.0));
    assert!(near(Sphere::around_triangle([[7.0f32; 3]; 3]), [7.0; 3], 0.0));

    let mut rng = Rng::new(6);
    for _ in 0..1000 {
        let corners = [(); 3].map(|()| rng.point(1.0).map(|x| f64::from(x) / 3.0 + 1000.0));
        let ball = Sphere64::from(Sphere::around_triangle(corners));
        let Aabb64 { min, max } = Aabb::around_triangle(corners).into();
        for corner in corners {
            assert!(hitscan_tests::V::from(corner).distance(ball.center.into()) <= ball.radius);
            assert!((0..3).all(|axis| (min[axis]..=max[axis]).contains(&corner[axis])));
        }
    }
}
