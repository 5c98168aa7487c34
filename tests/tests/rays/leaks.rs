//! From inside a closed mesh, every ray hits.

use crate::Subject;
use hitscan::{Collider, Mesh, Ray};
use hitscan_tests::{Rng, Triangle, data, shapes, wide, workloads};

fn assert_no_leaks(triangles: &[Triangle], origins: &[[f32; 3]]) {
    let subject = Subject::new(triangles);
    for &origin in origins {
        let rays = workloads::leak_rays(triangles, origin);
        assert!(rays.len() > triangles.len());
        let leaks = subject.cast_all(&rays).iter().filter(|hit| hit.is_none()).count();
        assert_eq!(leaks, 0, "from {origin:?}");
    }
}

#[test]
fn generated_closed_meshes_do_not_leak() {
    let origins = [[0.0; 3], [0.3, -0.2, 0.1], [-0.125, 0.25, 0.5]];
    assert_no_leaks(&shapes::blob(4, 1), &origins);
    assert_no_leaks(
        &shapes::subdivided(&shapes::subdivided(&shapes::cuboid([1.0, 0.6, 3000.0]))),
        &origins,
    );
    let far = [5000.0, -300.0, 20.0];
    let moved: Vec<_> =
        shapes::blob(3, 2).into_iter().map(|triangle| shapes::moved(triangle, far)).collect();
    assert_no_leaks(&moved, &shapes::moved(origins, far));
}

#[test]
fn ray_bouncing_inside_a_closed_mesh_stays_inside() {
    let (mesh, mut rng) = (Mesh::from_soup(&shapes::blob(3, 3)).unwrap(), Rng::new(4));
    let mut ray = Ray::new([0.0; 3], rng.direction());
    for _ in 0..10_000 {
        let hit = mesh.cast_ray(ray).unwrap();
        assert!(!hit.front_face, "{ray:?} got out");
        let direction = wide(hit.normal) * 1.1 + wide(rng.direction());
        ray = Ray::new(hit.point, direction.as_vec3()).leaving_surface();
    }
}

#[test]
#[ignore = "needs HITSCAN_DATA"]
fn real_closed_meshes_do_not_leak() {
    for file in ["meshes/koala.obj", "meshes/fandisk.obj"] {
        let (triangles, mut rng) = (data::triangles(file), Rng::new(5));
        let bounds = shapes::bounds(&triangles);
        let points = std::iter::repeat_with(|| rng.point_in(bounds)).take(200);
        let inside: Vec<_> = points
            .filter(|&point| hitscan_tests::oracle::winding_number(wide(point), &triangles) > 0.99)
            .take(4)
            .collect();
        assert_eq!(inside.len(), 4);
        assert_no_leaks(&triangles, &inside);
    }
}
