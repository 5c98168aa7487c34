//! A small planet, dug into, contoured across two levels and shot at.

use super::super::{Digest, Rng};
use hitscan_core::contour::{ChunkKey, Edit, Field, Grid, Mesher, Noise, Octree, Vertex};
use hitscan_core::mesh::{Builder, Fast, Indexed};
use hitscan_core::{Capsule, Collider, Isa, Line, OrientedBox, Ray, Sphere};

const VERTICES: usize = 256;
const TRIANGLES: usize = 512;

pub(super) fn planet(isa: Isa, memory: &mut [Line]) -> Digest {
    let field = Sphere::new([0.0; 3], 7.0).displaced(Noise::new(1, 5.0, 1.5).octaves(2));
    let turned = [[0.6, 0.8, 0.0], [-0.8, 0.6, 0.0], [0.0, 0.0, 1.0]];
    let edits = [
        Edit::subtract(Capsule::new([-9.0, -2.0, -3.0], [9.0, -1.0, -2.0], 2.2)),
        Edit::add(OrientedBox::new([-2.0, -6.0, -2.0], [2.5; 3]).with_axes(turned), 3),
    ];
    let edits = edits.map(|edit| edit.expect("the brush is valid"));
    let grid = Grid::with_chunk_cells(1.0, 2, 8).expect("the grid is valid");
    let tree = Octree::from_fn(grid, [ChunkKey::ROOT; 2], |node| node.code() <= 8);

    let (scratch, memory) = memory.split_at_mut(Mesher::scratch_for(8, VERTICES, TRIANGLES));
    let (storage, memory) = memory.split_at_mut(Fast::storage_for(TRIANGLES));
    let (mut vertices, mut triangles) = ([Vertex::default(); VERTICES], [[0; 3]; TRIANGLES]);
    let mut mesher = Mesher::new(&mut vertices, &mut triangles, scratch);
    let (mut rng, mut digest) = (Rng::new(1), Digest::default());
    for piece in tree.expect("there is room").pieces() {
        let mesh = mesher.mesh(&grid, &field, &edits, piece).expect("there is room");
        for vertex in mesh.vertices {
            digest.floats([vertex.position, vertex.normal].as_flattened());
            digest.word(vertex.material);
        }
        mesh.triangles.as_flattened().iter().for_each(|&corner| digest.word(corner));

        let source = Indexed::new(mesh.vertices, mesh.triangles);
        let collider = Builder::new().morton().build(&source, &mut *storage, memory);
        let collider = collider.expect("there is room");
        for vertex in mesh.vertices.iter().step_by(16) {
            let ray = Ray::between(rng.point(2.0), vertex.position).up_to(2.0);
            digest.hit(collider.query().isa(isa).cast_ray(ray).as_ref());
        }
    }
    digest
}
