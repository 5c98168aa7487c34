//! Terrain from signed distance fields, by dual contouring at any level of detail.
//!
//! A [`Field`] says what is solid, and a list of [`Edit`]s changes it. A [`Grid`] lays cells over
//! it, and an [`Octree`] groups them into chunks that are coarser the farther they are from the
//! camera. A [`Mesher`] turns each [`Piece`], the body or the seam of a chunk, into triangles.
//! Pieces need nothing from each other, and fit together without cracks.
//!
//! ```
//! use hitscan_core::contour::{ChunkKey, Field, Grid, Mesher, Piece, Vertex};
//! use hitscan_core::{Line, OrientedBox, Sphere};
//!
//! let die = OrientedBox::new([0.0; 3], [2.5; 3]).subtraction(Sphere::new([0.0, 3.0, 0.0], 1.5));
//! let grid = Grid::with_chunk_cells(1.0, 0, 8)?;
//!
//! let (mut vertices, mut triangles) = ([Vertex::default(); 256], [[0; 3]; 512]);
//! let mut scratch = [Line::ZERO; Mesher::scratch_for(8, 256, 512)];
//! let mut mesher = Mesher::new(&mut vertices, &mut triangles, &mut scratch);
//! let mesh = mesher.mesh(&grid, &die, &[], Piece::whole(ChunkKey::ROOT))?;
//! assert_eq!(mesh.triangles.len(), 2 * mesh.vertices.len() - 4, "closed, with no handles");
//! # Ok::<(), hitscan_core::contour::ContourError>(())
//! ```

mod detail;
mod edit;
mod error;
mod field;
mod grid;
mod key;
mod mesher;
mod octree;
mod piece;

pub use detail::Detail;
pub use edit::{Brush, Edit};
pub use error::{BufferKind, ContourError};
pub use field::{
    BATCH, Combined, Displaced, Field, FromFn, Interval, Noise, Points, Row, Surface, WithMaterial,
};
pub use grid::Grid;
pub use key::ChunkKey;
pub use mesher::{Mesher, PieceMesh, Vertex};
pub use octree::Octree;
pub use piece::Piece;
