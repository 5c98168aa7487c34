//! Why a mesh cannot be built.

use core::fmt;

/// The most triangles in one mesh.
pub const MAX_TRIANGLES: usize = (1 << 27) - 1;

/// Why a mesh cannot be built. Whatever storage was given is left as it was.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum BuildError {
    /// A corner is NaN, infinite or beyond [`MAX_COORDINATE`](crate::geometry::MAX_COORDINATE).
    #[non_exhaustive]
    BadVertex {
        /// The first triangle with such a corner.
        triangle: usize,
        /// The corner.
        position: [f32; 3],
    },
    /// An index is beyond the vertices.
    #[non_exhaustive]
    BadIndex {
        /// The first triangle with such an index.
        triangle: usize,
        /// The index.
        index: u32,
        /// How many vertices there are.
        vertices: usize,
    },
    /// Strided vertices would overlap.
    #[non_exhaustive]
    BadStride {
        /// The stride in bytes.
        stride: usize,
    },
    /// There are more than [`MAX_TRIANGLES`].
    #[non_exhaustive]
    TooManyTriangles {
        /// How many there are.
        triangles: usize,
    },
    /// The scratch is too small.
    #[non_exhaustive]
    ScratchTooSmall {
        /// How many lines would do.
        needed: usize,
        /// How many were given.
        given: usize,
    },
    /// The storage is too small.
    #[non_exhaustive]
    StorageTooSmall {
        /// How many lines would do for these triangles.
        needed: usize,
        /// How many were given.
        given: usize,
    },
    /// A refit was given a different number of triangles.
    #[non_exhaustive]
    TriangleCount {
        /// How many were given.
        given: usize,
        /// How many the mesh has.
        triangles: usize,
    },
    /// A refit of a compact mesh would part corners that share a vertex, as all do that were in one
    /// place when it was built.
    #[non_exhaustive]
    Parted {
        /// The triangle of one such corner.
        triangle: usize,
        /// The triangle of the other.
        other: usize,
    },
    /// An attribute does not have one value for each triangle.
    #[non_exhaustive]
    AttributeCount {
        /// Which attribute.
        attribute: &'static str,
        /// How many values it has.
        values: usize,
        /// How many triangles there are.
        triangles: usize,
    },
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::BadVertex { triangle, position: [x, y, z] } => write!(
                f,
                "triangle {triangle} has a corner at ({x:?}, {y:?}, {z:?}), but coordinates must be finite and within ±2^40"
            ),
            Self::BadIndex { triangle, index, vertices } => {
                write!(
                    f,
                    "triangle {triangle} uses vertex {index}, but there are {vertices} vertices"
                )
            }
            Self::BadStride { stride } => {
                write!(f, "the vertex stride is {stride} bytes, but a position takes 12")
            }
            Self::TooManyTriangles { triangles } => {
                write!(
                    f,
                    "there are {triangles} triangles, but a mesh holds {MAX_TRIANGLES}; split it"
                )
            }
            Self::ScratchTooSmall { needed, given } => {
                write!(f, "the build needs {needed} lines of scratch, but was given {given}")
            }
            Self::StorageTooSmall { needed, given } => {
                write!(f, "the mesh needs {needed} lines of storage, but was given {given}")
            }
            Self::TriangleCount { given, triangles } => {
                write!(
                    f,
                    "the refit has {given} triangles, but the mesh has {triangles}; build it anew"
                )
            }
            Self::Parted { triangle, other } => write!(
                f,
                "triangles {other} and {triangle} share a vertex of the compact mesh, but the refit parts them; build it anew"
            ),
            Self::AttributeCount { attribute, values, triangles } => {
                write!(
                    f,
                    "there are {values} {attribute} for {triangles} triangles; give one for each"
                )
            }
        }
    }
}

impl core::error::Error for BuildError {}
