//! A set gives the bits that testing each of its solids alone would.

use crate::ask::{Ask, with};
use crate::set_of;
use hitscan::solid::{Builder, Solid};
use hitscan::{Aabb, Axis, Collider, Hit, Isa, Ray, SolidSet};
use hitscan_tests::heap::{self, Piece};
use hitscan_tests::{Digest, Rng, narrow, wide};

fn digests<'a>(hits: impl IntoIterator<Item = &'a Hit>) -> Vec<Digest> {
    hits.into_iter().map(|hit| Digest::of(Some(hit))).collect()
}

/// Puts queries of every kind to the set, however built, and returns how many hit.
fn check(pieces: &[Piece], bounds: Aabb, queries: usize) -> usize {
    let rng = &mut Rng::new(pieces.len() as u64);
    let masked = |solid: Solid<'_>| solid.mask & [u32::MAX, 1, 2, 6, 0][rng.below(5)];
    let masks: Vec<u32> = heap::solids(pieces).into_iter().map(masked).collect();
    let solids: Vec<Solid> =
        pieces.iter().zip(masks).map(|(p, m)| p.solid().with_mask(m)).collect();
    let singles: Vec<_> =
        (0..).zip(&solids).map(|(id, solid)| set_of(&[solid.with_id(id)])).collect();
    let builders =
        [Builder::new(), Builder::new().ignore_axis([Axis::X, Axis::Y, Axis::Z][rng.below(3)])];
    let sets = builders.map(|builder| SolidSet::build_with(builder, &solids).unwrap());
    sets.iter().for_each(|set| assert!(set.view().validate().unwrap() <= 64));

    let mut hit = 0;
    for kind in (0..Ask::KINDS).cycle().take(queries) {
        let to = pieces.get(rng.below(pieces.len())).map_or([0.0; 3], |piece| piece.center);
        let from = match rng.below(2) {
            0 => rng.point_in(bounds.grown(3.0)),
            _ => narrow(wide(to) + wide(rng.point(1.5))),
        };
        let (ask, mask) = (Ask::of_kind(kind, from, to, 1.0, rng), [u32::MAX, 1, 4][rng.below(3)]);
        let admitted = singles.iter().zip(&solids).filter(|(_, solid)| solid.mask & mask != 0);
        let each: Vec<Hit> = admitted.filter_map(|(one, _)| with(one, |q| ask.best(&q))).collect();
        let rank = |hit: &&Hit| if ask.is_overlap() { -hit.depth } else { hit.t };
        let best = each.iter().min_by(|a, b| rank(a).total_cmp(&rank(b)));
        for (set, isa) in sets.iter().flat_map(|set| Isa::available().map(move |isa| (set, isa))) {
            with(set, |query| {
                let query = query.isa(isa).mask(mask);
                assert_eq!(digests(&ask.best(&query)), digests(best), "{ask:?} on {isa}");
                if !matches!(ask, Ask::Nearest(_)) {
                    assert_eq!(digests(&ask.all(&query)), digests(&each), "{ask:?} on {isa}");
                }
            });
        }
        hit += usize::from(best.is_some());
    }
    hit
}

#[test]
fn a_heap_answers_as_its_solids_do() {
    let bounds = Aabb::new([-20.0; 3], [20.0; 3]);
    assert!(check(&heap::scattered(700, bounds, 1), bounds, 400) > 120);
}

#[test]
fn sets_of_every_small_size_answer_as_their_solids_do() {
    let bounds = Aabb::new([0.0; 3], [9.0; 3]);
    assert_eq!(check(&[], bounds, 16), 0);
    let hits: usize =
        (1..=70).map(|n| check(&heap::scattered(n, bounds, n as u64), bounds, 16)).sum();
    assert!(hits > 400, "{hits}");
}

#[test]
fn flat_thin_stacked_and_distant_worlds_answer_as_their_solids_do() {
    let worlds = [
        Aabb::new([-30.0, -30.0, 0.0], [30.0, 30.0, 0.0]),
        Aabb::new([0.0, -200.0, 0.0], [0.0, 200.0, 0.0]),
        Aabb::new([5.0; 3], [5.0; 3]),
        Aabb::new([-90_020.0; 3], [-90_000.0; 3]),
    ];
    for bounds in worlds {
        assert!(check(&heap::scattered(200, bounds, 2), bounds, 120) > 50, "{bounds:?}");
    }
}

#[test]
fn giants_and_endless_solids_answer_as_they_do_alone() {
    let (bounds, rng) = (Aabb::new([0.0; 3], [40.0; 3]), &mut Rng::new(3));
    // Few that cover everything are listed, and the rest get a tree.
    for (giants, size) in [(1, 40.0), (6, 400.0), (10, 30.0), (80, 30.0)] {
        let mut pieces = heap::scattered(200, bounds, 4);
        for giant in 0..giants {
            let giant = Piece::of_kind(giant % 5, rng.point_in(bounds), size, rng);
            pieces.insert(rng.below(pieces.len()), giant);
        }
        pieces.insert(3, Piece::of_kind(5, [2.0; 3], 1.0, rng));
        pieces.insert(90, Piece::of_kind(6, bounds.center(), 60.0, rng));
        assert!(check(&pieces, bounds, 120) > 60);
    }
}

#[test]
fn batches_and_any_hit_agree_with_single_rays() {
    let level = heap::cube(2000);
    let pieces = [heap::scattered(2000, level, 5), heap::ground_and_giants(level, 6)].concat();
    let mut rays = hitscan_tests::workloads::inside_rays(level, 600, 7);
    rays[3] = Ray::new([f32::NAN; 3], crate::UP);
    for (set, isa) in [&pieces[..2000], &pieces]
        .map(heap::set)
        .iter()
        .flat_map(|set| Isa::available().map(move |isa| (set, isa)))
    {
        with(set, |query| {
            let (query, mut hits) = (query.isa(isa), vec![Some(Hit::default()); rays.len()]);
            let mut blocked = vec![true; rays.len()];
            query.cast_rays(&rays, &mut hits).unwrap();
            query.blocks_rays(&rays, &mut blocked).unwrap();
            for ((&ray, hit), blocked) in rays.iter().zip(&hits).zip(blocked) {
                assert_eq!(*hit, query.cast_ray(ray));
                assert_eq!([blocked, query.blocks(ray)], [hit.is_some(); 2]);
            }
            assert!((50..590).contains(&hits.iter().flatten().count()));
        });
    }
}

#[test]
fn solids_that_share_an_id_tie_by_their_order() {
    let pieces = heap::scattered(300, Aabb::new([0.0; 3], [0.2; 3]), 8);
    let solids: Vec<_> = pieces.iter().map(|piece| piece.solid().with_id(9)).collect();
    let ask = Ask::Nearest([0.1; 3]);
    let first =
        solids.iter().filter_map(|&solid| ask.on(&set_of(&[solid]))).find(|hit| hit.t == 0.0);
    assert!(first.is_some());
    assert_eq!(digests(&ask.on(&set_of(&solids))), digests(&first));
}
