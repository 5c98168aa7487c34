//! The committed baked files, which every later version must open.
//!
//! Until the first release, `cargo run -p hitscan-tests --example bake_fixtures` writes them anew.

use hitscan::scene::Selection;
use hitscan::{Collider, MeshRef, Ray, Shape, include_baked};
use hitscan_tests::files::fixtures;

static SQUARE: &[u8] = include_baked!("../../fixtures/square.hsb");
static GROUND: &[u8] = include_baked!("../../fixtures/ground.hsb");
static SHIP: &[u8] = include_baked!("../../fixtures/ship.hsb");
static SOLIDS: &[u8] = include_baked!("../../fixtures/solids.hsb");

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

/// This runs on every CPU that is tested, and the fixtures came from one of them.
#[test]
fn every_machine_bakes_the_same_bytes() {
    for (name, shape) in fixtures() {
        let path = format!("{}/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
        let committed = std::fs::read(path).unwrap();
        assert!(
            shape.bake().unwrap()[..] == *committed,
            "{name} differs; if a builder has changed, run the example bake_fixtures"
        );
    }
}
