//! Draco and meshopt.

use hitscan::load::{Format, Limits, Loader};
use hitscan_tests::files::{draco_cubes, meshopt_cubes};

use crate::{assert_damaged, world};

fn cubes() -> Vec<Vec<u8>> {
    [draco_cubes(), meshopt_cubes()].concat()
}

fn replaced(file: &[u8], from: &[u8], to: &[u8]) -> Vec<u8> {
    let at = file.windows(from.len()).position(|window| window == from).unwrap();
    [&file[..at], to, &file[at + from.len()..]].concat()
}

#[test]
fn a_compressed_cube_is_the_cube() {
    for cube in cubes().into_iter().map(world) {
        assert_eq!((cube.triangles.len(), cube.area(), cube.volume()), (12, 24.0, 8.0));
        assert_eq!(cube.bounds(), hitscan::Aabb::new([-1.0; 3], [1.0; 3]));
        assert!(cube.survey().is_closed());
    }
}

#[test]
fn draco_uvs_are_normalised_and_stay_with_their_corners() {
    for cube in draco_cubes().map(world) {
        let uv = |[x, y, _]: [f32; 3]| [(x + 1.0) / 2.0, (y + 1.0) / 2.0];
        assert_eq!(cube.uvs, cube.soup().map(|corners| corners.map(uv)).collect::<Vec<_>>());
    }
}

#[test]
fn limits_apply_to_the_decoded_size() {
    for file in cubes() {
        let exceeded = |more_bytes: u64, triangles| {
            let mut limits = Limits::default();
            (limits.bytes, limits.triangles) = (file.len() as u64 + more_bytes, triangles);
            Loader::new().limits(limits).parse(&file).err().map(|error| error.limit())
        };
        assert_eq!(exceeded(1000, 12), None);
        assert_eq!(exceeded(1000, 11), Some(Some("triangles")));
        assert_eq!([exceeded(0, 12), exceeded(150, 12)], [Some(Some("bytes")); 2]);
    }
}

#[test]
fn damaged_streams_are_named() {
    let ([draco, _], [meshopt, _]) = (draco_cubes(), meshopt_cubes());
    let broken = |file, from: &str, to: &str, words| {
        assert_damaged(Format::Gltf, replaced(file, from.as_bytes(), to.as_bytes()), words)
    };
    broken(&draco, "DRACO", "DRAGO", "bufferViews[0]: its Draco data cannot be decoded");
    broken(&draco, r#""TEXCOORD_0":1"#, r#""TEXCOORD_0":0"#, "no TEXCOORD_0 of 2 numbers");
    broken(&meshopt, r#""count":36"#, r#""count":99"#, "bufferViews[1]: its meshopt data cannot");
    broken(&meshopt, "NONE", "SOME", "filter SOME");
    broken(
        &meshopt,
        r#""count":8,"byteStride":12,"mode":"ATTRIBUTES","filter":"NONE""#,
        r#""count":8e7,"byteStride":12,"mode":"ATTRIBUTES","extras":"  ""#,
        "cannot hold 960000000",
    );
}
