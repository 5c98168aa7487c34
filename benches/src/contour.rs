//! Contouring a chunk of 64³ cells, and the Morton build of a ball of 12,288 triangles.

use crate::{Job, Work};
use hitscan::contour::{ChunkKey, Field, Grid, Mesher, Noise, Octree, Piece, Vertex};
use hitscan::mesh::{Builder, Fast, Soup};
use hitscan::{Line, Plane, Sphere};
use hitscan_tests::shapes;
use std::hint::black_box;

fn meshing(field: impl Field + 'static, grid: Grid, piece: Piece) -> Work {
    let (mut vertices, mut triangles) = (vec![Vertex::default(); 20_000], vec![[0; 3]; 40_000]);
    let mut scratch = vec![Line::ZERO; Mesher::scratch_for(64, vertices.len(), triangles.len())];
    Box::new(move || {
        let mut mesher = Mesher::new(&mut vertices, &mut triangles, &mut scratch);
        let mesh = mesher.mesh(&grid, &field, &[], piece).expect("there is room");
        assert!(!black_box(mesh).triangles.is_empty());
    })
}

/// The body or the seam of a chunk of hills that has a coarser neighbour.
fn hills(seam: bool) -> Work {
    let grid = Grid::new(1.0, 2).expect("the grid is valid");
    let tree = Octree::from_fn(grid, [ChunkKey::ROOT; 2], |node| node.code() <= 8);
    let chunk = ChunkKey::new(2, [1, 1, 0]);
    let wanted = |piece: &Piece| Some(piece.chunk()) == chunk && piece.is_seam() == seam;
    let piece = tree.expect("there is room").pieces().find(wanted).expect("it is a chunk");
    let ground = Plane::new([0.0, -32.0, 0.0], [0.0, 1.0, 0.0]);
    meshing(ground.displaced(Noise::new(1, 64.0, 12.0)), grid, piece)
}

pub(crate) fn jobs() -> Vec<Job> {
    vec![
        Job::new("contour/sphere", || {
            let grid = Grid::new(1.0, 0).expect("the grid is valid");
            meshing(Sphere::new([0.3, -0.2, 0.1], 28.0), grid, Piece::whole(ChunkKey::ROOT))
        }),
        Job::new("contour/hills-body", || hills(false)),
        Job::new("contour/hills-seam", || hills(true)),
        Job::new("mesh/build-morton", || {
            let triangles = shapes::blob(5, 1);
            let mut storage = vec![Line::ZERO; Fast::storage_for(triangles.len())];
            let mut scratch = vec![Line::ZERO; Fast::scratch_for(triangles.len())];
            Box::new(move || {
                let (builder, soup) = (Builder::new().morton(), Soup::new(&triangles));
                black_box(
                    builder.build(&soup, &mut storage[..], &mut scratch).expect("there is room"),
                );
            })
        }),
    ]
}
