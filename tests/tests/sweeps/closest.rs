//! A search for the closest hit alone defers its exact tests. It must find what one that tests all does.

use crate::properties::moving;
use crate::{everywhere, quad};
use hitscan::{Collider, Ray, Sweep};
use hitscan_tests::{Digest, Rng, awkward, narrow, wide};

#[test]
fn a_very_near_miss_hides_nothing_behind_it() {
    let wall = |x: f32, z: f32| quad([[x, -9.0, z], [9.0, -9.0, z], [9.0, 9.0, z], [x, 9.0, z]]);
    // The sphere clears the first wall's edge by far less than single precision can see from its start.
    let walls = [wall(1.0f32.next_up(), 100.0), wall(-9.0, 200.0)].concat();
    let walls: Vec<_> = walls.iter().flat_map(|&triangle| [triangle; 8]).collect();
    let sweep = Sweep::sphere(Ray::new([0.0, 1.0, 0.0], [0.0, 0.0, 1.0]), 1.0);
    everywhere!(&walls, |mesh| {
        let mut hits = [None; 40];
        mesh.cast_sweeps(&[sweep; 40], &mut hits).unwrap();
        assert_eq!(hits, [mesh.cast_sweep(sweep); 40]);
        assert_eq!(hits[0].map(|hit| hit.t), Some(199.0));
    });
}

#[test]
fn the_closest_hit_is_that_of_a_filtered_search_among_ties_and_slivers() {
    let mut rng = Rng::new(23);
    let mut meshes = awkward::meshes(24);
    // More ties than can wait at once.
    meshes.push(meshes[1][..3].repeat(100));
    for triangles in meshes {
        let mut query = || {
            let (shape, corner) = (moving(&mut rng, &triangles, true), triangles[rng.below(99)][0]);
            (shape, narrow(wide(corner) + wide(rng.point(2.0)).round()))
        };
        let queries: Vec<_> = (0..40).map(|_| query()).collect();
        everywhere!(&triangles, |mesh| {
            let all = mesh.filter(|_| true);
            for (shape, point) in &queries {
                let sphere = Sweep::sphere(shape.path, shape.radius);
                let capsule = Sweep::capsule(shape.path, shape.half_axis, shape.radius);
                for (deferred, at_once) in [
                    (mesh.cast_sweep(sphere), all.cast_sweep(sphere)),
                    (mesh.cast_sweep(capsule), all.cast_sweep(capsule)),
                    (mesh.closest_point(*point, 9.0), all.closest_point(*point, 9.0)),
                ] {
                    let digests = [deferred, at_once].map(|hit| Digest::of(hit.as_ref()));
                    assert_eq!(digests[0], digests[1], "{shape:?} {point:?}");
                }
            }
        });
    }
}
