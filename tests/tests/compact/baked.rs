//! Baked compact meshes, sound and forged.

use crate::{COMPACT, built, holds, rays_at};
use hitscan::baked::BakedError;
use hitscan::mesh::{Builder, Compact, Soup};
use hitscan::{Collider, Mesh, MeshRef};
use hitscan_tests::files::baked::{forge, sections};
use hitscan_tests::shapes;

#[test]
fn a_baked_mesh_is_queried_in_place() {
    let triangles = shapes::blob(3, 1);
    let bytes = built(COMPACT, &triangles).bake().unwrap();
    holds(MeshRef::from_bytes(&bytes).unwrap(), &triangles);
}

#[test]
fn the_other_layout_is_an_error_that_says_how_to_bake() {
    let fast = built(Builder::new(), &shapes::Q).bake().unwrap();
    let error = MeshRef::<Compact>::from_bytes(&fast).unwrap_err();
    assert!(error.to_string().contains("--layout compact"), "{error}");
    let compact = built(COMPACT, &shapes::Q).bake().unwrap();
    assert!(matches!(<MeshRef>::from_bytes(&compact), Err(BakedError::Layout { .. })));
}

/// Each half of each word of the header and the tree is changed in turn, under a true checksum.
#[test]
fn a_forged_mesh_is_refused_or_answers_as_its_triangles_do() {
    let triangles = &shapes::blob(1, 1)[..37];
    let (sound, rays) = (built(COMPACT, triangles).bake().unwrap(), rays_at(triangles, 4));
    let (mut refused, mut accepted) = (0, 0);
    for (section, (_, bytes)) in sections(&sound).into_iter().enumerate() {
        for (at, change) in (0..bytes.len()).step_by(2).flat_map(|at| [0, 1, 2].map(|i| (at, i))) {
            let old = u16::from_le_bytes([bytes[at], bytes[at + 1]]);
            let new = [old.wrapping_add(1), old ^ 16, u16::MAX][change];
            let mut forged = sections(&sound);
            forged[section].1[at..at + 2].copy_from_slice(&new.to_le_bytes());
            let Ok(mut mesh) = Mesh::<Compact>::from_bytes(&forge(&sound, &forged)) else {
                refused += 1;
                continue;
            };
            accepted += 1;
            let held = Vec::from_iter(mesh.view().triangles().map(|each| each.corners));
            let fresh = built(Builder::new(), &held);
            for &ray in &rays {
                assert_eq!(mesh.cast_ray(ray).map(|h| h.t), fresh.cast_ray(ray).map(|h| h.t));
            }
            // A forged triple may join corners that the source keeps apart.
            _ = mesh.refit(&Soup::new(triangles));
            mesh.view().validate().unwrap();
        }
    }
    assert!(refused > 500 && accepted > 100, "{refused} refused, {accepted} accepted");
}
