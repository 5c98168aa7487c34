//! Every kind of query, against a set with every kind of solid.

use super::super::{Digest, Rng};
use super::mesh::{digest_rays, ray};
use hitscan_core::slide::Character;
use hitscan_core::solid::{Builder, Solid};
use hitscan_core::{Capsule, Collider, Isa, Line, OrientedBox, Plane, Ray, Sphere, Transform};

const PENTAGON: [[f32; 3]; 5] =
    [[2.0, 2.0, 4.0], [6.0, 1.0, 4.5], [8.0, 4.0, 4.75], [5.0, 8.0, 4.375], [1.0, 5.0, 3.875]];

fn turned_box(rng: &mut Rng, center: [f32; 3]) -> OrientedBox {
    let [x, y, z, _] = Transform::from_axis_angle(rng.direction(), rng.range(0.0, 3.0)).columns();
    OrientedBox::new(center, rng.point(0.9).map(f32::abs)).with_axes([x, y, z])
}

/// Solids over [0, 12]², on a tilted floor and under a dome.
pub(super) fn set(isa: Isa, memory: &mut [Line]) -> Digest {
    let mut rng = Rng::new(7);
    let solids: [Solid; 40] = core::array::from_fn(|place| {
        let [x, y, z] = rng.point(6.0);
        let center = [x + 6.0, y + 6.0, z / 3.0 + 2.0];
        let mut near = || Transform::from_translation(center).point(rng.point(1.0));
        match (place, place % 4) {
            (0, _) => Plane::new([0.0; 3], [0.05, 0.0, 1.0]).into(),
            (1, _) => Solid::inverse_sphere([6.0, 6.0, 2.0], 13.0),
            (2, _) => Solid::polygon(&PENTAGON),
            (_, 0) => Solid::triangle([near(), near(), near()]),
            (_, 1) => Capsule::new(near(), near(), 0.4).into(),
            (_, 2) => turned_box(&mut rng, center).into(),
            _ => Solid::from(Sphere::new(center, 0.8)).with_id(3),
        }
    });
    let (storage, scratch) = memory.split_at_mut(Builder::storage_for(solids.len(), 5));
    let set = Builder::new().build(&solids, storage, scratch).expect("there is room");

    let query = set.query().isa(isa);
    let mut digest = digest_rays(&query);
    for _ in 0..40 {
        let (ray, radius) = (ray(&mut rng), rng.range(0.05, 0.7));
        let (at, beside) = (ray.at(0.8), ray.at(0.9));
        digest.hit(query.cast_sphere(ray, radius).as_ref());
        digest.hit(query.cast_capsule(ray, rng.point(0.5), radius).as_ref());
        digest.hit(query.closest_point(at, 9.0).as_ref());
        digest.hit(query.deepest_overlap(Capsule::new(at, beside, radius)).as_ref());
        digest.hit(query.deepest_overlap(turned_box(&mut rng, beside)).as_ref());
        let moved = query.move_and_slide(&Character::sphere(radius), at, rng.point(3.0), &mut []);
        digest.floats(&moved.expect("the numbers are in range").position);
    }
    // Only a hollow solid can be left and then met again.
    let across = Ray::new([6.0, 6.0, 14.5], [0.8, 0.0, -0.3]).leaving_surface();
    digest.hit(query.cast_sphere(across, 0.5).as_ref());
    digest
}
