//! Refitting a mesh whose vertices have moved.

use crate::mesh;
use crate::properties::moving;
use hitscan::Collider;
use hitscan::mesh::{BuildError, Soup};
use hitscan_tests::shapes::{T, blob, soup};
use hitscan_tests::{Rng, allocations};

#[test]
fn refitted_mesh_answers_as_a_new_one_however_far_it_moved() {
    let mut rng = Rng::new(30);
    for count in [0, 1, 7, 9, 300] {
        let mut refitted = mesh(&soup(count, 1));
        for moved in [soup(count, 2), blob(3, 3)[..count].to_vec()] {
            assert_eq!(allocations::during(|| refitted.refit(&Soup::new(&moved)).unwrap()), 0);
            refitted.view().validate().unwrap();
            let built = mesh(&moved);
            assert_eq!(refitted.bounds(), built.bounds());
            for _ in 0..count.min(100) {
                let shape = moving(&mut rng, &moved, false);
                let (path, point) = (shape.path, shape.path.origin());
                assert_eq!(refitted.cast_ray(path), built.cast_ray(path));
                assert_eq!(
                    refitted.cast_sphere(path, shape.radius),
                    built.cast_sphere(path, shape.radius)
                );
                assert_eq!(refitted.closest_point(point, 9.0), built.closest_point(point, 9.0));
            }
        }
    }
}

#[test]
fn failed_refit_names_the_cause_and_changes_nothing() {
    let (original, mut moved) = (soup(50, 1), soup(50, 2));
    let mut mesh = mesh(&original);
    moved[31][2][0] = f32::NAN;
    assert!(matches!(
        mesh.refit(&Soup::new(&moved)),
        Err(BuildError::BadVertex { triangle: 31, .. })
    ));
    let error = mesh.refit(&Soup::new(&[T])).unwrap_err();
    assert!(matches!(error, BuildError::TriangleCount { given: 1, triangles: 50, .. }), "{error}");
    assert!(
        mesh.view()
            .triangles()
            .all(|triangle| triangle.corners == original[triangle.primitive as usize])
    );
    mesh.view().validate().unwrap();
}
