//! What queries cost, in nodes visited and solids tested.

use crate::DOWN;
use crate::ask::Ask;
use hitscan::solid::Builder;
use hitscan::{Aabb, Axis, Collider, Counters, Ray, SolidSet, Sphere};
use hitscan_tests::Rng;
use hitscan_tests::heap::{self, Piece};

fn steps(set: &SolidSet, mask: u32, asks: &[Ask]) -> f64 {
    let counters = Counters::new();
    asks.iter().for_each(|ask| _ = ask.best(&set.query().mask(mask).count(&counters)));
    (counters.nodes() + counters.primitives()) as f64 / asks.len() as f64
}

fn probes(pieces: &[Piece]) -> Vec<Ask> {
    heap::probes(pieces, 1000, 2).into_iter().map(Ask::Sphere).collect()
}

#[test]
fn sphere_among_50_000_takes_16_steps_and_giants_add_no_more_than_their_number() {
    let level = heap::cube(50_000);
    let pieces = heap::scattered(50_000, level, 1);
    let asks = probes(&pieces);
    let plain = steps(&heap::set(&pieces), u32::MAX, &asks);
    assert!((6.0..=16.0).contains(&plain), "{plain}");

    let looped = heap::without_trees(&heap::set(&pieces));
    assert_eq!(steps(&looped, u32::MAX, &asks[..2]), 50_000.0);

    let rng = &mut Rng::new(3);
    let turned = heap::ground_and_giants(level, 3);
    let (mut all_round, mut floors) = (turned.clone(), turned.clone());
    all_round[1..]
        .iter_mut()
        .for_each(|giant| giant.solid = level.grown(rng.range(0.0, 9.0)).into());
    for (storey, floor) in floors.iter_mut().enumerate().skip(1) {
        let height = 20.0 * storey as f32;
        floor.solid = Aabb::new([0.0, 0.0, height], [200.0, 200.0, height + 1.0]).into();
    }
    for (giants, most) in [(turned, 11.0), (all_round, 11.0), (floors, 4.0)] {
        let added = steps(&heap::set(&[&pieces[..], &giants].concat()), u32::MAX, &asks) - plain;
        assert!((1.0..=most + 1e-9).contains(&added), "{added} of {most}");
    }
}

#[test]
fn stray_solid_far_away_neither_blurs_the_tree_nor_hides_the_giants() {
    let level = heap::cube(5000);
    let mut pieces = heap::scattered(5000, level, 4);
    let asks = probes(&pieces);
    let plain = steps(&heap::set(&pieces), u32::MAX, &asks);
    pieces.extend(heap::ground_and_giants(level, 5));
    pieces.push(Piece::of_kind(0, [1e7; 3], 1.0, &mut Rng::new(6)));
    let strayed = steps(&heap::set(&pieces), u32::MAX, &asks);
    assert!(strayed <= plain + 11.0 + 3.0, "{strayed} against {plain}");
}

#[test]
fn flat_world_is_no_slower() {
    let flat = heap::scattered(5000, Aabb::new([0.0; 3], [400.0, 400.0, 0.0]), 7);
    let cost = steps(&heap::set(&flat), u32::MAX, &probes(&flat));
    assert!(cost <= 9.0, "{cost}");
}

#[test]
fn masks_prune_whole_subtrees() {
    let mut pieces = heap::scattered(5000, heap::cube(5000), 8);
    for (i, piece) in pieces.iter_mut().enumerate() {
        piece.solid.mask = if i == 77 { 2 } else { 1 };
    }
    let (set, everything) = (heap::set(&pieces), [Ask::Sphere(Sphere::new([0.0; 3], 1000.0))]);
    assert!(steps(&set, 1, &everything) > 5000.0);
    assert!((2.0..=8.0).contains(&steps(&set, 2, &everything)));
    assert_eq!(steps(&set, 4, &everything), 1.0);
}

#[test]
fn ignoring_an_axis_speeds_queries_along_it() {
    let level = Aabb::new([0.0; 3], [300.0, 300.0, 100.0]);
    let (pieces, mut rng) = (heap::scattered(8000, level, 9), Rng::new(10));
    let from_above = |[x, y, _]: [f32; 3]| Ask::Ray(Ray::new([x, y, 200.0], DOWN));
    let asks: Vec<_> = (0..500).map(|_| from_above(rng.point_in(level))).collect();
    let cost = |builder| {
        steps(&SolidSet::build_with(builder, &heap::solids(&pieces)).unwrap(), u32::MAX, &asks)
    };
    let (plain, top_down) = (cost(Builder::new()), cost(Builder::new().ignore_axis(Axis::Z)));
    assert!(top_down < 0.7 * plain, "{top_down} against {plain}");
}
