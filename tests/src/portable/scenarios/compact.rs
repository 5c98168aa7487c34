//! Queries of baked compact files, which are part of the program and are used where they lie.

use super::super::{Digest, Rng};
use super::mesh::{digest_rays, ray};
use hitscan_core::baked::File;
use hitscan_core::mesh::Compact;
use hitscan_core::scene::{PartSlot, Slices, Slot, StoredPose};
use hitscan_core::{Collider, Isa, Line, MeshRef, Transform, include_baked};

/// The generated ground.
pub static GROUND: &[u8] = include_baked!("../../../fixtures/v1/ground-compact.hsb");

/// A model: the ground, with a tower on it that carries a turret.
pub static OUTPOST: &[u8] = include_baked!("../../../fixtures/v1/outpost-compact.hsb");

/// What [`digest_casts`] gives on the ground.
pub const CASTS: u64 = 0xff35_76bc_e2f1_212a;

/// Digests rays and spheres, and nothing else. Each query is named and run by `run`, which may measure it.
pub fn digest_casts(
    collider: &impl Collider,
    mut run: impl FnMut(&str, &mut dyn FnMut()),
) -> Digest {
    let (mut rng, mut digest) = (Rng::new(4), Digest::default());
    for _ in 0..100 {
        let (outward, radius) = (ray(&mut rng), rng.range(0.0, 0.5));
        // Starting at the surface brings in the code for contacts, edges and corners.
        let leaving = outward.starting_at(1.0).leaving_surface();
        for path in [outward, leaving] {
            let mut hits = [None; 2];
            run("ray", &mut || hits[0] = collider.cast_ray(path));
            run("sphere", &mut || hits[1] = collider.cast_sphere(path, radius));
            hits.iter().for_each(|hit| digest.hit(hit.as_ref()));
        }
    }
    digest
}

fn ground() -> MeshRef<'static, Compact> {
    MeshRef::from_bytes(GROUND).expect("the fixture is sound")
}

pub(super) fn rays(isa: Isa, _: &mut [Line]) -> Digest {
    digest_rays(&ground().query().isa(isa))
}

pub(super) fn casts(isa: Isa, _: &mut [Line]) -> Digest {
    digest_casts(&ground().query().isa(isa), |_, query| query())
}

pub(super) fn model(isa: Isa, memory: &mut [Line]) -> Digest {
    let (mut meshes, mut slots) = ([MeshRef::<Compact>::EMPTY; 2], [PartSlot::EMPTY; 3]);
    let model = File::open(OUTPOST).and_then(|file| file.model(&mut meshes));
    let model = model.expect("the fixture is sound");
    let mut pose =
        StoredPose::new_in(model, Slices::new(&mut slots, memory)).expect("there is room");
    let mut edit = pose.edit();
    let turned = edit.set_rotation(2, Transform::from_axis_angle([0.0, 0.0, 1.0], 0.6));
    turned.and(edit.commit()).expect("the pose is sound");
    digest_casts(&pose.query().isa(isa), |_, query| query())
}
