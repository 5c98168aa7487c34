//! Meshes under the same transform are as watertight together as one mesh.

use hitscan::scene::Part;
use hitscan::{Collider, Hit, Mesh, Model, Pose, Ray, Transform};
use hitscan_tests::shapes::{blob, cube, moved};
use hitscan_tests::{Rng, Triangle, wide, workloads};

use crate::world::random_transform;
use crate::{at, mesh, on_each_backend, scene_of};

/// Closed meshes round a point, and transforms that round a ray in every way.
fn hard_placements() -> Vec<(Vec<Triangle>, [f32; 3], Transform)> {
    let rng = &mut Rng::new(5);
    let far = [3000.0, -7000.0, 5000.0];
    let mut transforms: Vec<_> = (0..5).map(|kind| random_transform(rng, kind, 10.0)).collect();
    transforms.extend([
        at(far),
        at([0.1, 0.2, 0.3]) * Transform::from_scale([1000.0, 0.001, 3.0]),
        random_transform(rng, 0, 100.0) * Transform::from_scale([0.01, 300.0, -1.0]),
        Transform::from_scale([0.01, 30.0, 1.0]) * random_transform(rng, 0, 1.0),
    ]);
    let mut placements = Vec::new();
    for transform in transforms {
        placements.push((blob(1, 3), [0.0; 3], transform));
        placements.push((cube(), [0.0; 3], transform));
        // Far out in its own frame, and brought back.
        let outlying = cube().into_iter().map(|triangle| moved(triangle, far)).collect();
        placements.push((outlying, far, transform * at(far.map(|x| -x))));
    }
    placements
}

/// With each triangle a mesh of its own, every edge is a seam and lies in the face of a box.
fn shards(triangles: &[Triangle]) -> Vec<Mesh> {
    triangles.iter().map(|&triangle| mesh(&[triangle])).collect()
}

#[test]
fn shards_answer_with_the_same_bits_as_the_whole_mesh() {
    let rng = &mut Rng::new(1);
    for (triangles, center, transform) in hard_placements() {
        let (whole, shards) = (mesh(&triangles), shards(&triangles));
        let whole = scene_of([(&whole, transform)]);
        let instances = scene_of(shards.iter().map(|shard| (shard, transform)));
        let parts = || (0..shards.len() as u32).map(|shard| Part::new().mesh(shard));
        let pose =
            |parts: Vec<Part>| Pose::new(Model::new(parts, shards.clone()).unwrap()).unwrap();
        let placed_parts = pose(parts().map(|part| part.placed(transform)).collect());
        let placed_pose = scene_of([(pose(parts().collect()), transform)]);

        let surface =
            |hit: Hit| (hit.t, hit.point, hit.normal, hit.instance + hit.part + hit.primitive);
        for aim in workloads::leak_rays(&triangles, center) {
            let (inside, mark) = (transform.point(center), transform.point(aim.at(1.0)));
            let (near, afar) = (Ray::between(inside, mark), Ray::between(rng.point(1e5), mark));
            for ray in [near, afar].map(|ray| ray.up_to(f32::INFINITY)) {
                let expected = whole.cast_ray(ray).map(surface);
                assert!(expected.is_some() || ray.origin() != inside, "{ray:?} leaks");
                for instances in on_each_backend(&instances) {
                    assert_eq!(instances.cast_ray(ray).map(surface), expected, "{transform:?}");
                }
                assert_eq!(placed_parts.cast_ray(ray).map(surface), expected, "{transform:?}");
                assert_eq!(placed_pose.cast_ray(ray).map(surface), expected, "{transform:?}");

                let expected = whole.cast_sphere(ray, 0.0).map(surface);
                assert!(expected.is_some() || ray.origin() != inside, "the sweep {ray:?} leaks");
                assert_eq!(instances.cast_sphere(ray, 0.0).map(surface), expected, "{transform:?}");
                assert_eq!(
                    placed_pose.cast_sphere(ray, 0.0).map(surface),
                    expected,
                    "{transform:?}"
                );
            }
        }
    }
}

#[test]
fn ray_through_a_seam_crosses_once() {
    let shards = shards(&cube());
    let scene = scene_of(shards.iter().map(|shard| (shard, at([8.0, 16.0, 0.0]))));
    for (origin, direction) in [([8.0, 16.0, 5.0], [0.0, 0.0, -1.0]), ([3.0, 11.0, -5.0], [1.0; 3])]
    {
        let mut hits = [Hit::default(); 12];
        let count = scene.crossings(Ray::new(origin, direction), &mut hits).count;
        assert_eq!(hits[..count].iter().map(|hit| hit.t).collect::<Vec<_>>(), [4.0, 6.0]);
    }
}

#[test]
fn bounce_leaves_its_surface_however_far_out_the_instance_is() {
    let (cube, rng) = (mesh(&cube()), &mut Rng::new(2));
    for kind in 0..200 {
        let transform = random_transform(rng, kind, 5000.0);
        let scene = scene_of([(&cube, transform)]);
        let center = transform.translation();
        let hit = scene.cast_ray(Ray::new(center, rng.direction())).unwrap();
        let outward = Ray::new(hit.point, hit.face_normal).leaving_surface();
        assert_eq!(scene.cast_ray(outward), None, "the cube is convex");
        let back = Ray::between(hit.point, center).up_to(9.0).leaving_surface();
        let opposite = scene.cast_ray(back).map(|hit| hit.t);
        assert!(opposite.is_some_and(|t| (t - 2.0).abs() < 0.01), "{opposite:?}");
    }
}

#[test]
fn bounce_off_a_flattened_instance_still_meets_its_nearby_wall() {
    // A room 2,000 wide and 1 high, and a bounce off the floor a twentieth from a wall.
    let cube = mesh(&cube());
    let scene = scene_of([(&cube, Transform::from_scale([1000.0, 0.5, 1000.0]))]);
    let bounce = Ray::new([999.95, -0.5, 3.0], [1.0, 1.0, 0.0]).leaving_surface();
    let hit = scene.cast_ray(bounce).unwrap();
    assert!(wide(hit.point).distance(wide([1000.0, -0.45, 3.0])) < 1e-3, "{hit:?}");
}

/// The scene's box round a turned mesh is taken from the mesh's tree, and must lose nothing.
#[test]
fn ray_that_grazes_a_turned_mesh_hits_just_as_it_does_under_a_loose_box() {
    let (rng, triangles) = (&mut Rng::new(5), blob(3, 2));
    let mut grazes = 0;
    for kind in 0..60 {
        let center = rng.point([0.0, 300.0][kind % 2]);
        let triangles: Vec<_> = triangles.iter().map(|&at| moved(at, center)).collect();
        let (ball, reach) = (mesh(&triangles), [1.0, 10.0, 1e4][kind % 3]);
        let transform = random_transform(rng, kind, reach);
        let part = Part::new().mesh(0).placed(transform);
        let model = Model::new(vec![part], vec![ball.clone()]).unwrap();
        let (loose, scene) = (Pose::new(model).unwrap(), scene_of([(&ball, transform)]));

        let corners: Vec<_> = triangles.concat().iter().map(|&at| transform.point(at)).collect();
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let order =
                |a: &&[f32; 3], b: &&[f32; 3]| (sign * a[axis]).total_cmp(&(sign * b[axis]));
            let farthest = *corners.iter().max_by(order).unwrap();
            for _ in 0..8 {
                let mut from = Transform::from_translation(rng.point(3.0)).point(farthest);
                from[axis] = farthest[axis];
                let ray = Ray::between(from, farthest).up_to(2.0);
                assert_eq!(scene.cast_ray(ray), loose.cast_ray(ray), "{ray:?}");
                grazes += usize::from(scene.blocks(ray));
            }
        }
    }
    assert!(grazes > 200, "only {grazes} rays hit");
}
