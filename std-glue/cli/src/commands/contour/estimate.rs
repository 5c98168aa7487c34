//! Refuses a scene that is too large before it is meshed, from a sample of its pieces.

use std::hint::black_box;
use std::path::Path;

use hitscan::contour::{ChunkKey, Octree, OwnedMesher, Piece};
use rayon::prelude::*;

use super::scene::Scene;
use crate::error::{Error, Result};

/// The command's peak memory for each triangle: the pieces, their trees, and the welded mesh.
const BYTES_PER_TRIANGLE: u64 = 200;

/// Fails if the scene in the file at `path` has more triangles than `limit`, or than memory holds.
pub fn check_size(scene: &Scene, path: &Path, limit: u32) -> Result {
    let triangles = triangles(scene)?;
    let bytes = triangles * BYTES_PER_TRIANGLE;
    let cause = if triangles > limit.into() {
        format!("the limit `triangles` is {limit}; raise it with --limit triangles=N, or")
    } else if !can_allocate(bytes) {
        format!("there is no memory for their {} MB;", bytes.div_ceil(1_000_000))
    } else {
        return Ok(());
    };
    let advice = "give a smaller size or range, or a larger cell_size";
    Err(Error::in_file(path, format_args!("about {triangles} triangles, but {cause} {advice}")))
}

fn triangles(scene: &Scene) -> Result<u64> {
    let Scene { field, edits, grid, detail, camera } = scene;
    let storage = vec![ChunkKey::ROOT; detail.storage_for(grid.depth())];
    let pieces: Vec<Piece> =
        Octree::around(*grid, *camera, detail, None, storage)?.pieces().collect();
    let samples = pieces.len().div_ceil(16).min(2048);
    // Multiples of the golden ratio spread evenly, and fall in step with no pattern of the octree.
    let sample =
        |i: usize| pieces[((i as f64 * 0.618_033_988_75).fract() * pieces.len() as f64) as usize];
    let counts = (0..samples).into_par_iter().map_init(OwnedMesher::new, |mesher, i| {
        // Meshing the whole will report an error.
        mesher.mesh(grid, field, edits, sample(i)).map_or(0, |mesh| mesh.triangles.len() as u64)
    });
    Ok(counts.sum::<u64>() * pieces.len() as u64 / samples as u64)
}

/// Asks for the memory without touching it, and gives it back.
fn can_allocate(bytes: u64) -> bool {
    let mut memory = Vec::<u8>::new();
    let is_granted =
        usize::try_from(bytes).is_ok_and(|bytes| memory.try_reserve_exact(bytes).is_ok());
    black_box(memory);
    is_granted
}
