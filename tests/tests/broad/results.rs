//! Ids, filters, and the ways to collect results.

use std::ops::ControlFlow;

use hitscan::broad::{BroadError, Found, Tree};
use hitscan::{Aabb, Ray, Sphere};
use hitscan_tests::Rng;
use hitscan_tests::particles::Spread;

use crate::{agreed, sorted};

fn crowd() -> Tree {
    Tree::build(&Spread::Uniform.spheres(2000, &mut Rng::new(12))).unwrap()
}

#[test]
fn the_callers_ids_come_back_smaller_first_and_survive_a_refit() {
    let row = |z: [f32; 3]| z.map(|z| Sphere::new([0.0, 0.0, z], 0.5));
    let mut tree = Tree::<Sphere, u64>::default();
    tree.rebuild_with_ids(&row([9.0, 1.0, 0.0]), &[1 << 40, u64::MAX, 7]).unwrap();
    assert_eq!(agreed(|| tree.pairs()), [(7, u64::MAX)]);
    tree.refit(&row([9.0, 8.0, 0.0])).unwrap();
    assert_eq!(agreed(|| tree.pairs()), [(1 << 40, u64::MAX)]);
    assert_eq!(agreed(|| tree.touching(Aabb::new([0.0; 3], [1.0; 3]))), [7]);
    let other = Tree::build(&row([20.0, 30.0, -1.0])).unwrap();
    assert_eq!(agreed(|| tree.pairs_with(&other)), [(7, 2)]);
}

#[test]
fn the_filter_sees_each_candidate_once_and_decides_it() {
    let tree = crowd();
    let candidates = sorted(tree.pairs());
    let (mut seen, mut found) = (Vec::new(), Found::new());
    let report = found.fill(tree.pairs().filter(|(a, b)| {
        seen.push((a, b));
        (a + b) % 3 == 0
    }));
    seen.sort_unstable();
    found.sort_unstable();
    assert_eq!(seen, candidates);
    assert!(found.iter().eq(candidates.iter().filter(|(a, b)| (a + b) % 3 == 0)));
    assert_eq!((report.candidates, report.found), (seen.len() as u64, found.len() as u64));
    assert!(report.checks > report.candidates);
}

#[test]
fn every_question_takes_a_filter_and_counts_its_checks() {
    let tree = Tree::build(&[Sphere::new([0.0; 3], 1.0); 3]).unwrap();
    let rays = [Ray::new([0.0; 3], [1.0; 3]); 2];
    let reports = [
        tree.pairs_with(&tree).filter(|(a, _)| a == 1).for_each(|_| ()),
        tree.crossed_by(&rays).filter(|(leaf, _)| leaf == 1).for_each(|_| ()),
        tree.touching(Sphere::new([0.0; 3], 0.0)).filter(|leaf| leaf == 1).for_each(|_| ()),
    ];
    let counts = reports.map(|report| (report.found, report.candidates, report.checks));
    assert_eq!(counts, [(3, 9, 24), (2, 6, 16), (1, 3, 8)]);
}

#[test]
fn a_full_buffer_is_reported_with_the_room_needed() {
    let tree = crowd();
    let mut all = Found::new();
    all.fill(tree.pairs());
    let mut buffer = vec![(0, 0); all.len()];
    let error = tree.pairs().write_to(&mut buffer[..100]).unwrap_err();
    assert!(
        matches!(error, BroadError::TooSmall { needed, given: 100, .. } if needed == all.len())
    );
    assert_eq!(buffer[..100], all[..100]);
    assert_eq!(tree.pairs().write_to(&mut buffer).unwrap().found, all.len() as u64);
    assert_eq!(buffer, *all);
    assert!(matches!(
        tree.pairs().breadth_first(&mut [0; 9]),
        Err(BroadError::TooSmall { needed: 512, .. })
    ));
}

#[test]
fn a_callback_can_stop_the_search() {
    let tree = crowd();
    let report = tree.pairs().try_for_each(|_| ControlFlow::Break(()));
    assert_eq!(report.found, 1);
    assert!(report.checks < tree.pairs().for_each(|_| ()).checks / 4);
}

#[test]
fn filter_of_volumes_is_shown_those_that_go_with_the_ids() {
    use hitscan::broad::{Options, Tree};
    use hitscan::{Ray, Sphere};

    let rng = &mut hitscan_tests::Rng::new(7);
    let balls: Vec<_> =
        (0..300).map(|_| Sphere::new(rng.point(6.0), rng.range(0.2, 1.0))).collect();
    let rays: Vec<_> = (0..40).map(|_| Ray::new(rng.point(6.0), rng.direction())).collect();
    let [mut all, mut few] = [(); 2].map(|()| Tree::<Sphere>::new(Options::new()));
    all.rebuild(&balls).and(few.rebuild(&balls[..50])).unwrap();
    let ball = |id: u32| balls[id as usize];

    let by_id = |(a, b)| ball(a).radius < ball(b).radius;
    let by_volume = |(a, b), volumes: (Sphere, Sphere)| {
        assert_eq!(volumes, (ball(a), ball(b)));
        volumes.0.radius < volumes.1.radius
    };
    let report = all.pairs().filter_volumes(by_volume).for_each(|pair| assert!(by_id(pair)));
    assert_eq!(report, all.pairs().filter(by_id).for_each(|_| ()));
    assert!(0 < report.found && report.found < report.candidates);
    for (first, second) in [(&all, &few), (&few, &all)] {
        let mut expected = crate::sorted(first.pairs_with(second));
        expected.retain(|&pair| by_id(pair));
        assert_eq!(crate::agreed(|| first.pairs_with(second).filter_volumes(by_volume)), expected);
    }

    let crossed =
        all.crossed_by(&rays).filter_volumes(|(id, ray), seen| seen == (ball(id), rays[ray]));
    assert_eq!(crate::sorted(crossed), crate::sorted(all.crossed_by(&rays)));
    let probe = Sphere::new([0.0; 3], 3.0);
    let touching = all.touching(probe).filter_volumes(|id, seen| seen == (ball(id), probe));
    assert_eq!(crate::sorted(touching), crate::sorted(all.touching(probe)));
}
