//! Meshes that are queried where their baked bytes lie: in the program's image, and in memory.

use super::super::Digest;
use super::mesh::{digest_rays, ground};
use hitscan_core::baked::{Bake, BakedError};
use hitscan_core::mesh::Builder;
use hitscan_core::{Collider, Isa, Line, MeshRef, Ray, include_baked};

static SQUARE: &[u8] = include_baked!("../../../fixtures/v1/square.hsb");

pub(super) fn run(isa: Isa, memory: &mut [Line]) -> Digest {
    let (built, rest) = ground(Builder::new(), memory);
    let bytes = built.view().bake_into(rest).expect("there is room");
    let mut digest =
        digest_rays(&<MeshRef>::from_bytes(bytes).expect("it is sound").query().isa(isa));

    let down = Ray::new([1.0, 2.0, 5.0], [0.0, 0.0, -1.0]);
    let square = <MeshRef>::from_bytes(SQUARE).expect("it is sound");
    digest.hit(square.query().isa(isa).cast_ray(down).as_ref());
    for offset in 0..64 {
        let copy = &mut Line::bytes_mut(rest)[offset..][..SQUARE.len()];
        copy.copy_from_slice(SQUARE);
        match <MeshRef>::from_bytes(copy) {
            Ok(square) => digest.hit(square.query().isa(isa).cast_ray(down).as_ref()),
            Err(BakedError::Misaligned { offset, .. }) => digest.word(offset as u32),
            Err(error) => panic!("{error}"),
        }
    }
    digest
}
