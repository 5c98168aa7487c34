//! The baked files of version 1, which every later release must open. They are never written again.

use hitscan::scene::Selection;
use hitscan::{Collider, MeshRef, Ray, Shape, include_baked};
use hitscan_tests::files::fixtures;
use hitscan_tests::{Digest, Rng};

static SQUARE: &[u8] = include_baked!("../../fixtures/v1/square.hsb");
static GROUND: &[u8] = include_baked!("../../fixtures/v1/ground.hsb");
static SHIP: &[u8] = include_baked!("../../fixtures/v1/ship.hsb");
static SOLIDS: &[u8] = include_baked!("../../fixtures/v1/solids.hsb");

#[test]
fn included_meshes_answer_in_place() {
    let down = |x, y| Ray::new([x, y, 5.0], [0.0, 0.0, -1.0]);
    assert_eq!(<MeshRef>::from_bytes(SQUARE).unwrap().cast_ray(down(1.0, 2.0)).unwrap().t, 5.0);
    let ground = <MeshRef>::from_bytes(GROUND).unwrap();
    for [x, y, z] in hitscan_tests::files::Surface::ground(8, 8).vertices {
        assert_eq!(ground.cast_ray(down(x, y)).unwrap().t, 5.0 - z);
    }
}

#[test]
fn the_included_model_has_its_parts_and_shield() {
    let ship = Shape::from_bytes(SHIP).unwrap();
    let shot = Ray::new([0.125, 20.0, 0.0], [0.0, -1.0, 0.0]);
    let turret = ship.as_pose().unwrap().model().part_named("turret01a");
    assert_eq!(ship.cast_ray(shot).map(|hit| (hit.t, hit.part)), Some(14.0).zip(turret));
    assert_eq!(ship.select(&Selection::new().shield()).cast_ray(shot).unwrap().t, 10.0);
}

#[test]
fn the_included_solids_have_their_heights() {
    let solids = Shape::from_bytes(SOLIDS).unwrap();
    let down = |x| solids.cast_ray(Ray::new([x, 0.0, 5.0], [0.0, 0.0, -1.0])).unwrap().t;
    assert_eq!([0.0, 3.0, 6.0, 9.0, 12.0, 15.0].map(down), [4.0, 4.5, 3.0, 5.0, 5.0, 7.0]);
}

#[test]
fn each_file_answers_as_what_it_was_baked_from() {
    let mut rng = Rng::new(1);
    for (name, source) in fixtures() {
        let opened = Shape::open(format!("{}/fixtures/v1/{name}", env!("CARGO_MANIFEST_DIR")));
        let (opened, mut hits) = (opened.unwrap(), 0);
        for _ in 0..200 {
            let path = Ray::new(rng.point(9.0), rng.direction());
            let ask = |shape: &Shape| {
                let hit = shape.cast_ray(path).or_else(|| shape.closest_point(path.origin(), 99.0));
                hit.map(|hit| (hit, shape.material(&hit), shape.uv(&hit)))
            };
            assert_eq!(ask(&opened), ask(&source), "{name}");
            hits += usize::from(ask(&opened).is_some());
        }
        assert_eq!(hits, 200, "{name}");
    }
}

fn digest(files: impl Iterator<Item = Vec<u8>>) -> u64 {
    let mut digest = Digest::default();
    files.flatten().for_each(|byte| digest.word(byte.into()));
    digest.0
}

#[test]
fn the_files_have_not_changed() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/v1")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "hsb"));
    paths.sort();
    assert_eq!(
        digest(paths.iter().map(|path| std::fs::read(path).unwrap())),
        0x537d_1976_ec7a_cf46
    );
}

/// This runs on every CPU that is tested. A change to a builder may change the digest.
#[test]
fn every_machine_bakes_the_same_bytes() {
    let baked = fixtures().into_iter().map(|(_, shape)| shape.bake().unwrap().to_vec());
    assert_eq!(digest(baked), 0x0183_9a18_8f2a_2546);
}
