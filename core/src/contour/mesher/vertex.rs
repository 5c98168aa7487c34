//! What a mesher gives.

use bytemuck::{Pod, Zeroable};

/// A vertex of a contoured surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In the terrain's frame, and strictly inside its cell. No other vertex has it, and every
    /// piece that uses this vertex has the same bits.
    pub position: [f32; 3],
    /// A unit vector out of the solid: the mean of the field's normals around the vertex.
    pub normal: [f32; 3],
    /// The material at most of the crossings around the vertex, or failing that at one of them.
    pub material: u32,
}

/// The position, so that a mesh can be built straight from vertices.
impl From<Vertex> for [f32; 3] {
    #[inline]
    fn from(vertex: Vertex) -> Self {
        vertex.position
    }
}

/// The mesh of a [`Piece`](crate::contour::Piece).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PieceMesh<'a> {
    /// Each is used by some triangle.
    pub vertices: &'a [Vertex],
    /// Indices of vertices, anticlockwise as seen from outside the solid.
    pub triangles: &'a [[u32; 3]],
}
