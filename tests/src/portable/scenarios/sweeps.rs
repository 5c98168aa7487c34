//! Sweeps, overlaps, distances and a walking character on the generated ground.

use super::super::{Digest, Rng};
use super::mesh::{ground, ray};
use hitscan_core::mesh::Builder;
use hitscan_core::slide::{Character, Walk};
use hitscan_core::{Capsule, Collider, Isa, Line, OrientedBox, Sphere};

/// Digests every kind of query that has a size.
pub(super) fn digest_sweeps(collider: &impl Collider) -> Digest {
    let (mut rng, mut digest) = (Rng::new(2), Digest::default());
    let walk = Walk::new([0.0, 0.0, 1.0]).max_slope(0.4).step_height(0.2).snap_distance(0.2);
    let (walker, mut position) =
        (Character::capsule([0.0, 0.0, 0.4], 0.3).walking(walk), [6.0, 6.0, 1.0]);
    for _ in 0..100 {
        let (path, half_axis, radius) = (ray(&mut rng), rng.point(0.6), rng.range(0.01, 1.0));
        let (near, beyond) = (path.at(0.97), path.at(1.05));
        let turned = [[0.6, 0.8, 0.0], [-0.8, 0.6, 0.0], [0.0, 0.0, 1.0]];
        for hit in [
            collider.cast_sphere(path, radius),
            collider.cast_capsule(path, half_axis, radius),
            collider.cast_sphere(path.starting_at(0.97).leaving_surface(), radius),
            collider.deepest_overlap(Sphere::new(near, radius)),
            collider.deepest_overlap(Capsule::new(near, beyond, radius)),
            collider.deepest_overlap(OrientedBox::new(near, [radius, 0.2, 0.4]).with_axes(turned)),
            collider.closest_point(path.origin(), 6.0),
        ] {
            digest.hit(hit.as_ref());
        }
        digest.word(collider.contains_point(beyond).into());
        let [x, y, _] = rng.point(0.7);
        let moved = collider
            .move_and_slide(&walker, position, [x, y, -0.1], &mut [])
            .expect("the numbers are sound");
        position = moved.position;
        digest.floats(&position);
        digest.hit(moved.ground.as_ref());
    }
    digest
}

pub(super) fn sweeps(isa: Isa, memory: &mut [Line]) -> Digest {
    digest_sweeps(&ground(Builder::new(), memory).0.query().isa(isa))
}
