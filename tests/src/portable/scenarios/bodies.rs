//! The generated ground against a smaller copy of itself.

use super::super::{Digest, Rng};
use super::mesh::ground;
use hitscan_core::body::{self, Body, PairHit};
use hitscan_core::mesh::Builder;
use hitscan_core::{Collider, Isa, Line, Motion, Ray, Transform};

fn add(digest: &mut Digest, hit: Option<&PairHit>) {
    digest.hit(hit.map(|hit| &hit.a));
    digest.hit(hit.map(|hit| &hit.b));
    digest.floats(hit.and_then(|hit| hit.segment).unwrap_or_default().as_flattened());
}

/// From above, where they are apart, and from among the loose triangles, where they cross.
pub(super) fn two_grounds(isa: Isa, memory: &mut [Line]) -> Digest {
    let (mesh, _) = ground(Builder::new(), memory);
    let (mut rng, mut digest, mesh) = (Rng::new(4), Digest::default(), mesh.query().isa(isa));
    let (still, fall) = (&Body::from(&mesh), [0.5, 0.0, -6.0]);
    for height in [7.0, 0.3, 6.0, 3.0] {
        let turn = Transform::from_axis_angle(rng.direction(), rng.range(0.0, 0.5));
        let start =
            (turn * Transform::from_scale([0.25, -0.2, 0.25])).translated([4.0, 6.0, height]);
        let motion = Motion::from_velocity(start, fall, rng.point(0.3));
        let moving = &Body::moving(&mesh, motion).expect("the motion is sound");
        add(&mut digest, body::closest(moving, still, 9.0).as_ref());
        add(&mut digest, body::cast(moving, Ray::new([0.0; 3], fall), still).as_ref());
        add(&mut digest, body::time_of_impact(moving, still, 0.01).as_ref());
        let mut contacts = [PairHit::default(); 4];
        let count = body::contacts(moving, still, &mut contacts).count;
        contacts[..count].iter().for_each(|hit| add(&mut digest, Some(hit)));
    }
    // Callbacks come in any order, so their digests are summed.
    let mut sum = 0u64;
    body::for_each_self_intersection(&mesh, |hit| {
        let mut own = Digest::default();
        add(&mut own, Some(hit));
        sum = sum.wrapping_add(own.0);
    });
    Digest(digest.0 ^ sum)
}
