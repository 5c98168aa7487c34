//! A mesher that owns its memory.

use hitscan_core::Line;
use hitscan_core::contour::{
    BufferKind, ContourError, Edit, Field, Grid, Mesher, Piece, PieceMesh, Vertex,
};

/// The mesh of a [`Piece`], on the heap.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct OwnedPieceMesh {
    /// Each is used by some triangle.
    pub vertices: Vec<Vertex>,
    /// Indices of vertices, anticlockwise as seen from outside the solid.
    pub triangles: Vec<[u32; 3]>,
}

impl OwnedPieceMesh {
    /// The material of each triangle: that of two of its vertices, or else of the first.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = u32> {
        self.triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|corner| self.vertices[corner as usize].material);
            if b == c { b } else { a }
        })
    }
}

impl From<PieceMesh<'_>> for OwnedPieceMesh {
    fn from(mesh: PieceMesh<'_>) -> Self {
        Self { vertices: mesh.vertices.to_vec(), triangles: mesh.triangles.to_vec() }
    }
}

/// A [`Mesher`] whose buffers grow as they have to. Keep one for each thread.
#[derive(Clone, Debug, Default)]
pub struct OwnedMesher {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    scratch: Vec<Line>,
}

impl OwnedMesher {
    /// A mesher that has not allocated yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Meshes `piece` of the solid that is `field` after `edits`.
    ///
    /// # Errors
    /// As for [`Mesher::mesh`], except that no buffer is too small.
    pub fn mesh(
        &mut self,
        grid: &Grid,
        field: &dyn Field,
        edits: &[Edit],
        piece: Piece,
    ) -> Result<OwnedPieceMesh, ContourError> {
        // Growing means meshing again, so start with room for a surface folded a few times.
        let mut vertices = 5 * grid.chunk_cells().pow(2) as usize;
        let mut triangles = 2 * vertices;
        loop {
            grow(&mut self.vertices, vertices, Vertex::default());
            grow(&mut self.triangles, triangles, [0; 3]);
            (vertices, triangles) = (self.vertices.len(), self.triangles.len());
            grow(
                &mut self.scratch,
                Mesher::scratch_for(grid.chunk_cells(), vertices, triangles),
                Line::ZERO,
            );
            let mut mesher =
                Mesher::new(&mut self.vertices, &mut self.triangles, &mut self.scratch);
            match mesher.mesh(grid, field, edits, piece) {
                Err(ContourError::TooSmall { buffer: BufferKind::Vertices, needed, .. }) => {
                    vertices = needed + needed / 4;
                }
                Err(ContourError::TooSmall { buffer: BufferKind::Triangles, needed, .. }) => {
                    triangles = needed + needed / 4;
                    vertices = triangles / 2;
                }
                result => return result.map(Into::into),
            }
        }
    }
}

/// Makes a buffer whose contents do not matter at least `len` long.
fn grow<T: Clone>(buffer: &mut Vec<T>, len: usize, filler: T) {
    if buffer.len() < len {
        *buffer = vec![filler; len];
    }
}
