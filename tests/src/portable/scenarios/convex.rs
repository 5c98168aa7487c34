//! The queries of boxes and hulls at the generated ground and at each other.

use super::super::{Digest, Rng};
use super::mesh::{ground, ray};
use hitscan_core::convex::{self, Manifold};
use hitscan_core::hull::{self, HullRef};
use hitscan_core::mesh::{Builder, Layout};
use hitscan_core::{Capsule, Collider, Isa, Line, OrientedBox, OrientedHull};

/// What [`queries`] gives in either layout.
pub(super) const QUERIES: u64 = 0x2de3_e086_cc17_170e;

const POINTS: usize = 60;

/// A rock, the hull of points on a lattice, and a rounded rock with a limit on its corners.
fn build(kind: usize, memory: &mut [Line], then: &mut dyn FnMut(HullRef)) {
    let mut rng = Rng::new(kind as u64);
    let points = [(); POINTS].map(|()| match kind {
        1 => [(); 3].map(|()| rng.below(4) as f32 / 4.0 - 0.5),
        _ => rng.direction().map(|x| 0.6 * x),
    });
    let builder = hull::Builder::new();
    let builder = if kind == 2 { builder.max_corners(12).radius(0.1) } else { builder };
    let (storage, scratch) = memory.split_at_mut(hull::Builder::storage_for(POINTS));
    then(builder.build(&points, storage, scratch).expect("there is room").view());
}

pub(super) fn fast(isa: Isa, memory: &mut [Line]) -> Digest {
    queries(Builder::new(), isa, memory)
}

pub(super) fn compact(isa: Isa, memory: &mut [Line]) -> Digest {
    queries(Builder::new().compact(), isa, memory)
}

fn queries<L: Layout>(builder: Builder<L>, isa: Isa, memory: &mut [Line]) -> Digest {
    let (ground, memory) = ground(builder, memory);
    let (ground, mut rng, mut digest) = (ground.query().isa(isa), Rng::new(9), Digest::default());
    for kind in 0..3 {
        build(kind, memory, &mut |hull| {
            (0..12).for_each(|_| digest_queries(&ground, hull, &mut rng, &mut digest));
        });
    }
    digest
}

fn digest_queries(ground: &impl Collider, shape: HullRef, rng: &mut Rng, digest: &mut Digest) {
    let (path, half_size, [x, y, z]) = (ray(rng), rng.point(0.7).map(f32::abs), rng.point(1.0));
    let rotation = [[x, y, z, 0.5], [0.0, 0.0, 0.0, 1.0]][rng.below(2)];
    let landing = ground.cast_hull(path, shape, rotation);
    let t = landing.map_or(1.0, |hit| 1.01 * hit.t);
    let hull = OrientedHull::new(shape, path.at(t)).with_rotation(rotation);
    let cuboid = OrientedBox::new(path.at(1.03 * t), half_size).with_rotation([z, x, y, 0.5]);
    let afar = OrientedHull::new(shape, path.origin());
    let capsule = Capsule::new(hull.origin, cuboid.center, 0.4);
    for hit in [
        landing,
        ground.cast_box(path, half_size, rotation),
        ground.cast_box(path.starting_at(t).leaving_surface(), half_size, rotation),
        ground.deepest_overlap(hull),
        ground.closest_to(afar, 9.0),
        convex::deepest_overlap(hull, cuboid),
        convex::closest(afar, capsule, 99.0),
        convex::time_of_impact(afar, path.direction(), hull, [0.0, 0.0, 0.1], 99.0),
    ] {
        digest.hit(hit.as_ref());
    }
    let mut room = [Manifold::default(); 4];
    let count = ground.manifolds(hull, 0.05, &mut room).count;
    digest.manifolds(&room[..count]);
    let count = ground.manifolds(cuboid, 0.05, &mut room).count;
    digest.manifolds(&room[..count]);
    let count = ground.manifolds(capsule, 0.05, &mut room).count;
    digest.manifolds(&room[..count]);
    digest.manifolds(convex::manifold(cuboid, hull, 0.05).as_slice());
}
