//! The mesher's entry: it divides the scratch, and runs the steps for a body or a seam.

use super::body::{self, mesh_body};
use super::builder::MeshBuilder;
use super::neighbourhood::Neighbourhood;
use super::qef::Qef;
use super::sampler::Sampler;
use super::seam::{self, mesh_seam};
use super::signs::{Bits, Signs};
use super::vertex::{PieceMesh, Vertex};
use crate::contour::edit::{Edit, Edited};
use crate::contour::error::{BufferKind, ContourError};
use crate::contour::field::Field;
use crate::contour::grid::Grid;
use crate::contour::piece::{Neighbour, Part, Piece};
use crate::memory::{Line, lines_for, take_mut};

/// Meshes pieces, one after another, in the caller's memory.
///
/// A smooth sheet across a chunk of n³ cells has one to three n² vertices, and twice as many
/// triangles. [`max_vertices`](Self::max_vertices) and [`max_triangles`](Self::max_triangles)
/// are enough for any field, but far more than a terrain needs.
#[derive(Debug)]
pub struct Mesher<'a> {
    vertices: &'a mut [Vertex],
    triangles: &'a mut [[u32; 3]],
    scratch: &'a mut [Line],
}

impl<'a> Mesher<'a> {
    /// How many [`Line`]s of scratch go with chunks `chunk_cells` across and buffers of these
    /// lengths.
    pub const fn scratch_for(chunk_cells: u32, vertices: usize, triangles: usize) -> usize {
        let (cells, corners) = (supported(chunk_cells), triangles.saturating_mul(2));
        let body = lines_for::<body::Cell>(2 * cells * cells);
        let seam = lines_for::<seam::Corner>(corners).saturating_add(lines_for::<u32>(corners));
        lines_for::<Bits>(Signs::count(cells))
            .saturating_add(lines_for::<Qef>(vertices))
            .saturating_add(if body > seam { body } else { seam })
    }

    /// A length of vertex buffer that no piece exceeds.
    pub const fn max_vertices(chunk_cells: u32) -> usize {
        // Four cycles a cell; but in a seam, which is three cells thick, up to sixteen.
        let across = supported(chunk_cells) + 2;
        4 * across * across * across + 12 * 12 * across * across
    }

    /// A length of triangle buffer that no piece exceeds.
    pub const fn max_triangles(chunk_cells: u32) -> usize {
        6 * (supported(chunk_cells) + 1).pow(3)
    }

    /// A mesher that writes to `vertices` and `triangles`, and works in `scratch`. What they hold
    /// beforehand does not matter.
    pub fn new(
        vertices: &'a mut [Vertex],
        triangles: &'a mut [[u32; 3]],
        scratch: &'a mut [Line],
    ) -> Self {
        Self { vertices, triangles, scratch }
    }

    /// Meshes `piece` of the solid that is `field` after `edits`.
    ///
    /// Each edit costs a box test for every batch of samples. To spare that, pass only those that
    /// [touch](Edit::touches) the piece: the result is the same.
    ///
    /// # Errors
    /// A buffer is too small, the field is NaN or contradicts itself at a point that is sampled,
    /// or the piece belongs to a deeper grid.
    pub fn mesh(
        &mut self,
        grid: &Grid,
        field: &dyn Field,
        edits: &[Edit],
        piece: Piece,
    ) -> Result<PieceMesh<'_>, ContourError> {
        let Self { vertices, triangles, scratch } = self;
        let has_finer = matches!(piece.part, Part::Seam(all) if all.bits_of(Neighbour::Finer) != 0);
        let fits = piece.chunk().depth() + u32::from(has_finer) <= grid.depth();
        ContourError::require(fits, "the piece", "no deeper than the grid")?;
        let needed = Self::scratch_for(grid.chunk_cells(), vertices.len(), triangles.len());
        ContourError::require_room(BufferKind::Scratch, scratch.len(), needed)?;

        let frame = grid.frame(piece.chunk());
        let field = Edited { field, edits, reach: grid.cell_size() };
        let sampler = Sampler { field: &field, frame, tolerance: grid.tolerance() };
        if sampler.uniformly_solid([0; 3], [frame.cells; 3]).is_some() {
            return Ok(PieceMesh::default());
        }
        let (scratch, cells) = (&mut &mut **scratch, frame.cells as usize);
        let (lines, corners) = (take_mut(scratch, Signs::count(cells)), 2 * triangles.len());
        let mut builder = MeshBuilder::new(take_mut(scratch, vertices.len()), triangles);
        match piece.part {
            Part::Seam(neighbours) => {
                let signs = Signs::of_shell(&sampler, lines)?;
                let neighbourhood = Neighbourhood::new(neighbours, frame.cells);
                let lists = (take_mut(scratch, corners), take_mut(scratch, corners));
                mesh_seam(&sampler, &signs, &neighbourhood, lists, &mut builder)?;
            }
            Part::Whole | Part::Body => {
                let signs = Signs::of_chunk(&sampler, lines)?;
                let inset = i32::from(piece.part == Part::Body);
                let layers = take_mut(scratch, 2 * cells * cells);
                mesh_body(&sampler, &signs, inset, layers, &mut builder)?;
            }
        }
        builder.finish(&frame, vertices)
    }
}

/// No grid has larger chunks, so sizes need not grow, or overflow, beyond them.
const fn supported(chunk_cells: u32) -> usize {
    if chunk_cells < 64 { chunk_cells as usize } else { 64 }
}
