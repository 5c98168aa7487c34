//! Baked hulls, alone and in sets.

use super::{box_corners, rounded};
use crate::ask::Ask;
use crate::{DOWN, ground, set_of};
use hitscan::baked::{BakedError, Kind};
use hitscan::solid::SetRef;
use hitscan::{ConvexHull, HullRef, OrientedHull, Ray, Shape, SolidSet, include_baked};
use hitscan_tests::Rng;
use hitscan_tests::files::baked::{query_untrusted, reseal};
use hitscan_tests::files::hull_samples;

/// Every later version must open these files.
#[test]
fn committed_files_answer_in_place() {
    let hull = HullRef::from_bytes(include_baked!("../../../fixtures/v1/hulls/hull.hsb")).unwrap();
    assert_eq!((hull.corners().len(), hull.faces().len(), hull.radius()), (5, 5, 0.0));
    assert_eq!((hull.volume(), hull.center_of_mass()), (4.0, [0.0, 0.0, 0.75]));
    let set = SetRef::from_bytes(include_baked!("../../../fixtures/v1/hulls/set.hsb")).unwrap();
    let set = SolidSet::from(set);
    for (x, height) in [(0.5, 1.5), (3.0, 0.5), (6.0, 1.0)] {
        let hit = Ask::Ray(Ray::new([x, 0.0, 9.0], DOWN)).on(&set).unwrap();
        crate::assert_near(hit.point, [x, 0.0, height], 1e-6);
    }
}

#[test]
fn baked_hull_opens_as_a_set_of_one_and_other_kinds_are_refused_by_name() {
    let bytes = rounded(&box_corners([1.0; 3]), 0.5).bake().unwrap();
    let shape = Shape::from_bytes(&bytes).unwrap();
    let hit = Ask::Ray(Ray::new([0.0, 0.0, 9.0], DOWN)).on(shape.as_solids().unwrap());
    assert_eq!(hit.unwrap().t, 7.5);
    let error = ConvexHull::from_bytes(&set_of(&[ground()]).bake().unwrap()).unwrap_err();
    assert!(matches!(error, BakedError::Kind { expected: Kind::ConvexHull, .. }));
}

#[test]
fn baked_set_gives_its_hulls_back() {
    let hull = rounded(&box_corners([1.0; 3]), 0.5);
    let turned = OrientedHull::new(&hull, [1.0; 3]).with_rotation([1.0, 2.0, 3.0, 4.0]);
    let set = set_of(&[turned.into(), ground()]);
    let bytes = set.bake().unwrap();
    let first = SetRef::from_bytes(&bytes).unwrap().solids().next();
    assert_eq!(first.unwrap().form, hitscan::solid::Form::Hull(turned));
}

#[test]
fn file_with_any_word_forged_is_refused_or_answers() {
    let (rng, mut outcomes) = (&mut Rng::new(1), [0; 2]);
    for sound in hull_samples() {
        for offset in (64..sound.len()).step_by(4) {
            let word = u32::from_le_bytes(sound[offset..][..4].try_into().unwrap());
            let extreme = [0, !0, 0x7f7f_ffff, 0x5300_0000][rng.below(4)];
            for forged in [word.wrapping_add(1), word ^ 1 << rng.below(32), extreme] {
                let mut bytes = sound.clone();
                bytes[offset..][..4].copy_from_slice(&forged.to_le_bytes());
                outcomes[usize::from(query_untrusted(&reseal(&bytes)).is_ok())] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 500), "{outcomes:?}");
}
