//! Winding numbers about the generated ground.

use super::super::{Digest, Rng};
use super::mesh::{ground, ray};
use hitscan_core::mesh::Builder;
use hitscan_core::{Collider, Isa, Line};

/// With and without a list of the open edges, and under a filter. Many points are straight above an
/// edge or a vertex.
pub(super) fn numbers(isa: Isa, memory: &mut [Line]) -> Digest {
    let (mesh, spare) = ground(Builder::new(), memory);
    let listed = mesh.view().with_open_edges(spare).expect("there is room");
    let (mut rng, mut digest) = (Rng::new(3), Digest::default());
    for _ in 0..20 {
        let [x, y, _] = ray(&mut rng).at(1.0);
        let point = [x, y, rng.range(-1.0, 4.0)];
        digest.floats(&[
            mesh.query().isa(isa).winding_number(point),
            listed.query().isa(isa).winding_number(point),
            mesh.query().isa(isa).filter(|hit| hit.primitive % 3 != 0).winding_number(point),
        ]);
    }
    digest
}
