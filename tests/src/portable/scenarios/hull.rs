//! Building hulls, and meeting them as solids.

use super::super::{Digest, Rng};
use super::mesh::digest_rays;
use hitscan_core::baked::Bake;
use hitscan_core::hull::{Builder, OrientedHull};
use hitscan_core::{Collider, Isa, Line, solid};

/// The bytes of whole, limited, rounded and flat hulls, and rays at each.
pub(super) fn built(isa: Isa, memory: &mut [Line]) -> Digest {
    let (mut rng, mut digest) = (Rng::new(16), Digest::default());
    let (storage, memory) = memory.split_at_mut(Builder::storage_for(60));
    let (copy, scratch) = memory.split_at_mut(2 * storage.len());
    for (limit, radius, thickness) in [(60, 0.0, 1.0), (14, 0.25, 0.5), (6, 0.5, 0.0)] {
        let points: [_; 60] = core::array::from_fn(|place| {
            let [x, y, z] = rng.point(4.0).map(|x| if place < 30 { libm::roundf(x) } else { x });
            [x, y, z * thickness]
        });
        let builder = Builder::new().max_corners(limit).radius(radius);
        let hull = builder.build(&points, &mut *storage, scratch).expect("there is room");
        let bytes = hull.view().bake_into(copy).expect("there is room");
        bytes.iter().for_each(|&byte| digest.word(byte.into()));

        let placed = OrientedHull::new(&hull, [6.0, 6.0, 0.0]).with_rotation([1.0, 2.0, 3.0, 9.0]);
        let set = solid::Builder::new().build(&[placed.into()], &mut *copy, scratch);
        let rays = digest_rays(&set.expect("there is room").query().isa(isa)).0;
        [rays, rays >> 32].into_iter().for_each(|word| digest.word(word as u32));
    }
    digest
}
