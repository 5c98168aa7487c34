//! The parts of a primitive.

/// The part of a primitive that was struck.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// A face, away from its outline, or a curved surface.
    #[default]
    Face,
    /// An edge. Edge i of a triangle runs from its corner i to the next.
    Edge(u8),
    /// A corner.
    Vertex(u8),
    /// No surface: the query began inside a solid or a voxel.
    Inside,
}
