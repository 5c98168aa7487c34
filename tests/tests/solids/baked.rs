//! Baked sets, with their names and tags.

use crate::ask::Ask;
use crate::optimizer::{drop_on, level};
use hitscan::baked::{BakedError, File, Kind};
use hitscan::solid::{Node, SetRef};
use hitscan::{Collider, Counters, Mesh, Shape, SolidSet};
use hitscan_tests::files::baked::reseal;
use hitscan_tests::heap::{self, Piece};
use hitscan_tests::{Rng, shapes};

/// The optimiser's level, with solids of every kind in both trees and in the list.
fn crowded() -> (SolidSet, Vec<Piece>) {
    let rng = &mut Rng::new(1);
    let mut pieces = heap::scattered(30, hitscan::Aabb::new([20.0; 3], [60.0; 3]), 2);
    pieces.extend((0..5).map(|kind| Piece::of_kind(kind, [90.0; 3], 30.0, rng)));
    pieces.push(Piece::of_kind(6, [0.0; 3], 900.0, rng));
    let nodes = pieces.iter().map(|piece| Node::new("piece").with_solid(piece.solid()));
    (SolidSet::optimize(&level().with_children(nodes)).unwrap(), pieces)
}

#[test]
fn baked_set_gives_the_same_hits_names_and_tags_in_place_and_copied() {
    let ((set, pieces), rng) = (crowded(), &mut Rng::new(3));
    let bytes = set.bake().unwrap();
    let shifted = [&[0][..], &bytes].concat();
    let (view, copy) =
        (SetRef::from_bytes(&bytes).unwrap(), SolidSet::from_bytes(&shifted[1..]).unwrap());
    for (kind, piece) in (0..Ask::KINDS).cycle().zip(&pieces) {
        let ask = Ask::of_kind(kind, piece.center.map(|x| x + 0.3), [0.0, 0.0, -1.0], 2.0, rng);
        assert!(ask.on(&set).is_some());
        assert_eq!(
            [ask.best(&view.query().count(&Counters::new())), ask.on(&copy)],
            [ask.on(&set); 2]
        );
    }

    let hit = drop_on(&copy, 10.0, 0.0);
    for labels in [File::open(&bytes).unwrap().labels().unwrap(), copy.labels()] {
        let ball = labels.node(hit.part).unwrap();
        assert_eq!((ball.name(), ball.tag("material")), (Some("ball"), Some("rubber")));
        assert_eq!(
            (ball.inherited_tag("zone"), ball.parent().unwrap().name()),
            (Some("east"), Some("зал"))
        );
    }
    assert!(*copy.bake().unwrap() == *bytes);
    let shape = Shape::from_bytes(&bytes).unwrap();
    assert!(shape.as_solids().is_some() && *shape.bake().unwrap() == *bytes);
}

/// Every later version must open this file.
#[test]
fn committed_file_answers_in_place() {
    let file = File::open(hitscan::include_baked!("../../fixtures/v1/solids-named.hsb")).unwrap();
    let (set, counters) = (file.solid_set().unwrap(), Counters::new());
    let down = |x| Ask::Ray(hitscan::Ray::new([x, 9.0, 0.0], [0.0, -1.0, 0.0]));
    let hit = |x| down(x).best(&set.query().count(&counters)).unwrap();
    for (place, height) in [2.0, 3.0, 4.0, 5.0, 6.0, 7.0, -1.0].into_iter().enumerate() {
        let x = 10.0 * place as f32;
        crate::assert_near(hit(x).point, [x, height, 0.0], 1e-5);
    }
    let moon = file.labels().unwrap().node(hit(50.0).part).unwrap();
    assert_eq!((moon.name(), moon.tag("material")), (Some("moon"), Some("cheese")));
}

#[test]
fn other_kinds_are_refused_by_name() {
    let mesh = Mesh::from_soup(&shapes::cube()).unwrap().bake().unwrap();
    let error = SolidSet::from_bytes(&mesh).unwrap_err();
    assert!(matches!(error, BakedError::Kind { found: Kind::Mesh, expected: Kind::SolidSet, .. }));
}

#[test]
fn forged_set_is_refused_or_answers_as_one_built_from_its_solids() {
    let ((set, pieces), rng) = (crowded(), &mut Rng::new(4));
    let (sound, mut outcomes) = (set.bake().unwrap(), [0; 2]);
    for offset in (64..sound.len()).step_by(4) {
        let word = u32::from_le_bytes(sound[offset..][..4].try_into().unwrap());
        for forged in
            [word.wrapping_add(1), word ^ 1 << rng.below(32), [0, !0, 0x7fc0_0000][rng.below(3)]]
        {
            let mut bytes = sound.to_vec();
            bytes[offset..][..4].copy_from_slice(&forged.to_le_bytes());
            let opened = SolidSet::from_bytes(&reseal(&bytes));
            assert_ne!(opened.as_ref().err(), Some(&BakedError::Checksum));
            outcomes[usize::from(opened.is_ok())] += 1;
            let Ok(opened) = opened else { continue };
            let rebuilt = crate::set_of(&opened.view().solids().collect::<Vec<_>>());
            let [from, to] = [(); 2].map(|()| pieces[rng.below(pieces.len())].center);
            let ask = Ask::of_kind(rng.below(Ask::KINDS), from, to, 30.0, rng);
            let all = |set| crate::ask::with(set, |query| ask.all(&query));
            assert_eq!(all(&opened).len(), all(&rebuilt).len(), "offset {offset}");
            for label in (0..).map_while(|node| opened.labels().node(node)) {
                assert_eq!(label.inherited_tag("no such key"), None);
            }
        }
    }
    assert!(outcomes[0] > 1000 && outcomes[1] > 500, "{outcomes:?}");
}
