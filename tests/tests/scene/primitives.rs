//! One solid as a collider, and as an instance.

use hitscan::solid::{Flaw, Solid};
use hitscan::{Capsule, Collider, ConvexHull, OrientedBox, OrientedHull, Plane, Primitive, Ray};
use hitscan::{Scene, Shape, SolidSet, Sphere};
use hitscan_tests::shapes::{DOWN, T};
use hitscan_tests::{Digest, Rng, allocations};

use crate::at;

fn answers(collider: &impl Collider) -> (Digest, usize) {
    let (rng, mut digest, mut struck) = (&mut Rng::new(1), Digest::default(), 0);
    digest.floats([collider.bounds().min, collider.bounds().max].as_flattened());
    for mask in (0..100).map(|round| 1 + round % 3) {
        let (world, point) = (collider.query().mask(mask), rng.point(1.5));
        let ray = Ray::between(rng.point(4.0), point);
        for hit in [
            world.cast_ray(ray),
            world.cast_capsule(ray, [0.1, 0.2, 0.0], 0.2),
            world.cast_box(ray, [0.2; 3], [0.1, 0.2, 0.3, 0.9]),
            world.closest_point(point, 1.0),
            world.deepest_overlap(OrientedBox::new(point, [0.5; 3])),
        ] {
            digest.hit(hit.as_ref());
            struck += usize::from(hit.is_some());
        }
        digest.word(world.contains_point(point).into());
        let mut manifolds = [Default::default(); 2];
        world.manifolds(OrientedBox::new(point, [0.5; 3]), 0.1, &mut manifolds);
        digest.manifolds(&manifolds);
    }
    (digest, struck)
}

#[test]
fn primitive_answers_as_a_set_of_it_alone() {
    let rng = &mut Rng::new(2);
    let hull = ConvexHull::build(&[(); 20].map(|()| rng.point(1.0))).unwrap();
    for solid in [
        Solid::from(Sphere::new([0.1; 3], 1.0)),
        Solid::from(Capsule::new([-1.0; 3], [0.5; 3], 0.5)).with_id(7).with_part(3).with_mask(2),
        Solid::from(OrientedBox::new([0.2; 3], [1.0, 0.5, 0.7])),
        Solid::from(OrientedHull::new(&hull, [0.3; 3])),
        Solid::from(Plane::new([0.0; 3], [0.0, 1.0, 2.0])),
        Solid::inverse_sphere([0.0; 3], 1.5),
        Solid::triangle(T),
    ] {
        let expected = answers(&SolidSet::build(&[solid]).unwrap());
        assert!(expected.1 > 50);
        assert_eq!(answers(&Primitive::new(solid).unwrap()), expected, "{solid:?}");
    }
    assert_eq!(Primitive::new(Sphere::new([0.0; 3], -1.0)), Err(Flaw::NegativeSize));
}

#[test]
fn lone_shapes_come_and_go_without_allocating() {
    let corners = [[0.0, 0.0, 1.5], [1.0, 0.0, 0.0], [-1.0, 1.0, 0.0], [-1.0, -1.0, 0.0]];
    let hull = Shape::from(ConvexHull::build(&corners).unwrap());
    let mut scene = Scene::new();
    let first = scene.edit().insert(hull.clone(), at([0.0; 3])).unwrap();
    scene.edit().remove(first).unwrap();
    let frames = || {
        let lone = |solid: Solid<'static>| Shape::from(Primitive::new(solid).unwrap());
        for shape in [
            lone(Sphere::new([0.0; 3], 1.5).into()),
            lone(Capsule::new([0.0, 0.0, -1.0], [0.0, 0.0, 1.0], 0.5).into()),
            lone(OrientedBox::new([0.0; 3], [1.5; 3]).into()),
            hull.clone(),
        ] {
            let handle = scene.edit().insert(shape, at([7.0, 0.0, 1.0])).unwrap();
            let hit = scene.cast_ray(Ray::new([7.0, 0.0, 5.0], DOWN)).unwrap();
            crate::assert_near(hit.point, [7.0, 0.0, 2.5]);
            scene.edit().remove(handle).unwrap();
        }
    };
    assert_eq!(allocations::during(frames), 0);
}
