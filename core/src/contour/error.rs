//! What can go wrong while contouring.

use core::fmt;

/// A buffer that the caller supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BufferKind {
    /// The vertices of a [`Mesher`](crate::contour::Mesher).
    Vertices,
    /// The triangles of a [`Mesher`](crate::contour::Mesher).
    Triangles,
    /// The working memory of a [`Mesher`](crate::contour::Mesher).
    Scratch,
    /// The storage of an [`Octree`](crate::contour::Octree).
    Octree,
}

/// Why a grid, an edit, an octree or a mesh could not be made.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ContourError {
    /// The field returned NaN.
    #[non_exhaustive]
    NotANumber {
        /// Where it was sampled, in the terrain's frame.
        position: [f32; 3],
    },
    /// The field called a point both solid and empty: its samples depend on something besides
    /// their position, or its bound is wrong.
    #[non_exhaustive]
    Inconsistent {
        /// One end of the cell edge where this showed, in the terrain's frame.
        position: [f32; 3],
    },
    /// A buffer is too small.
    #[non_exhaustive]
    TooSmall {
        /// Which one.
        buffer: BufferKind,
        /// The length that it needs.
        needed: usize,
    },
    /// A setting is out of range.
    #[non_exhaustive]
    Invalid {
        /// The setting.
        what: &'static str,
        /// What it has to be.
        must_be: &'static str,
    },
}

impl ContourError {
    /// Fails with [`Self::Invalid`] unless `valid`.
    pub(super) fn require(
        valid: bool,
        what: &'static str,
        must_be: &'static str,
    ) -> Result<(), Self> {
        if valid { Ok(()) } else { Err(Self::Invalid { what, must_be }) }
    }

    /// Fails with [`Self::TooSmall`] unless `len` is at least `needed`.
    pub(super) fn require_room(buffer: BufferKind, len: usize, needed: usize) -> Result<(), Self> {
        if len >= needed { Ok(()) } else { Err(Self::TooSmall { buffer, needed }) }
    }
}

impl fmt::Display for ContourError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NotANumber { position: [x, y, z] } => {
                write!(f, "the field is NaN at ({x}, {y}, {z})")
            }
            Self::Inconsistent { position: [x, y, z] } => write!(
                f,
                "the field is both solid and empty near ({x}, {y}, {z}): a sample must depend on \
                 its position alone, and lie within the field's bound"
            ),
            Self::TooSmall { buffer, needed } => {
                let name = match buffer {
                    BufferKind::Vertices => "vertex buffer",
                    BufferKind::Triangles => "triangle buffer",
                    BufferKind::Scratch => "scratch",
                    BufferKind::Octree => "octree's storage",
                };
                write!(f, "the {name} is too small: it needs a length of {needed}")
            }
            Self::Invalid { what, must_be } => write!(f, "{what} must be {must_be}"),
        }
    }
}

impl core::error::Error for ContourError {}
