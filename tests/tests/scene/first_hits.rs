//! The closest hit and any hit, singly and in batches, are the first of all a ray's hits, to the bit.

use hitscan::mesh::{Attributes, Builder};
use hitscan::scene::{Part, Selection};
use hitscan::{Collider, Hit, Mesh, Model, Pose, Ray, Transform};
use hitscan_tests::{Digest, Rng, shapes};

use crate::world::random_transform;
use crate::{at, mesh, on_each_backend, scene_of};

const GLASS: u32 = 2;

/// Its triangles have several masks, and some are glass.
fn patchwork(triangles: &[hitscan_tests::Triangle]) -> Mesh {
    let masks: Vec<_> = (0..triangles.len()).map(|id| [1, 3, 3, 2, 3][id % 5]).collect();
    let materials: Vec<_> = (0..triangles.len() as u32).map(|id| id % 7).collect();
    let mut mesh = mesh(triangles);
    mesh.set_attributes(Attributes::new().with_masks(&masks).with_materials(&materials)).unwrap();
    mesh
}

/// Its hull is not the first part, and ties with the cubes that come before and after it.
fn ship(turrets: usize, rng: &mut Rng) -> Model {
    let mut parts = vec![
        Part::new().at([2.0, 0.0, 1.0]).mesh(1).mask(1),
        Part::new().mesh(0).coarser(1, 2),
        Part::new().at([-2.0, 1.0, 1.0]).mesh(1).collide_invisible(),
        Part::new().placed(Transform::from_scale([5.0; 3])).mesh(2).shield(),
    ];
    let turret = |kind| Part::new().child_of(1).placed(random_transform(rng, kind, 2.5)).mesh(2);
    parts.extend((0..turrets).map(turret));
    let soups =
        [shapes::subdivided(&shapes::cuboid([4.0, 4.0, 2.0])), shapes::cube(), shapes::blob(1, 1)];
    let model = Model::new(parts, soups.iter().map(|soup| patchwork(soup)).collect());
    model.unwrap().with_invisible_materials(vec![GLASS])
}

/// Segments and endless rays, some along an axis through edges and corners, some from a surface, and some bad.
fn rays(target: &impl Collider, rng: &mut Rng) -> Vec<Ray> {
    let ray = |kind| {
        let ray = Ray::between(rng.point(9.0), rng.point(4.0));
        let [x, y, _] = rng.point(4.0).map(f32::round);
        match (kind % 16, target.cast_ray(ray)) {
            (0..4, _) => Ray::new([x, y, 8.0], [-0.0, 0.0, -1.0]),
            (4 | 5, Some(hit)) => Ray::new(hit.point, rng.direction()).leaving_surface(),
            (6, Some(hit)) => ray.up_to(hit.t),
            (7, _) => ray.starting_at(0.7).up_to(f32::INFINITY),
            (8, _) => Ray::new(ray.origin(), [[0.0, f32::NAN][rng.below(2)]; 3]),
            _ => ray,
        }
    };
    (0..160).map(ray).collect()
}

fn check(target: &impl Collider, rng: &mut Rng) {
    let (rays, mut met) = (rays(target, rng), 0);
    for filtered in [target.query(), target.query().mask(2), target.query().cull_back_faces()] {
        let first_of_all = |&ray: &Ray| {
            let mut hits = Vec::new();
            filtered.for_each_hit(ray, |hit| hits.push(*hit));
            let rank = |hit: &Hit| (hit.t.to_bits(), hit.instance, hit.part, hit.primitive);
            hits.into_iter().min_by_key(rank)
        };
        let expected: Vec<_> = rays.iter().map(first_of_all).collect();
        met += expected.iter().flatten().count();
        for target in on_each_backend(&filtered) {
            // What the results held before must not matter.
            let (mut hits, mut blocked) = ([Some(Hit::default()); 160], [true; 160]);
            for range in [0..3, 3..20, 20..160] {
                target.cast_rays(&rays[range.clone()], &mut hits[range.clone()]).unwrap();
                target.blocks_rays(&rays[range.clone()], &mut blocked[range]).unwrap();
            }
            for (i, (&ray, expected)) in rays.iter().zip(&expected).enumerate() {
                for found in [hits[i], target.cast_ray(ray)] {
                    assert_eq!(&found, expected, "{ray:?}");
                    assert_eq!(Digest::of(found.as_ref()), Digest::of(expected.as_ref()));
                }
                assert_eq!([blocked[i], target.blocks(ray)], [expected.is_some(); 2], "{ray:?}");
            }
        }
    }
    assert!(met > 30, "only {met} rays hit");
}

const SELECTIONS: [Selection; 6] = [
    Selection::new(),
    Selection::new().shield(),
    Selection::new().hull_and_shield(),
    Selection::new().invisible().skip_parts(&[1]),
    Selection::new().detail(1),
    Selection::new().part_boxes(),
];

#[test]
fn in_a_pose_of_either_layout() {
    let rng = &mut Rng::new(1);
    for turrets in [0, 3, 30] {
        let model = ship(turrets, rng);
        let pose = Pose::new(model.clone()).unwrap();
        SELECTIONS.iter().for_each(|selection| check(&pose.select(selection), rng));
        check(&Pose::new(model.rebuilt(Builder::new().compact()).unwrap()).unwrap(), rng);
    }
}

#[test]
fn in_a_scene_of_meshes_or_of_poses() {
    let rng = &mut Rng::new(2);
    let mut places = vec![at([1.0, 0.0, 3.0]), Transform::IDENTITY, at([0.0, 1.0, 3.0])];
    places.extend((0..30).map(|kind| random_transform(rng, kind, 4.0)));

    let cube = patchwork(&shapes::cube());
    check(&scene_of(places.iter().map(|&place| (&cube, place))), rng);
    check(&scene_of(places.iter().map(|&place| (cube.query().mask(1), place))), rng);
    let pose = Pose::new(ship(3, rng)).unwrap();
    let fleet = scene_of(places[..5].iter().map(|&place| (&pose, place)));
    SELECTIONS.iter().for_each(|selection| check(&fleet.select(selection), rng));
}
