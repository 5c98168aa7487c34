//! Why a set cannot be built.

use super::form::{MAX_CORNERS, MAX_SOLIDS};
use core::fmt;

/// What is wrong with one solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// It holds a NaN, or reaches beyond [`MAX_COORDINATE`](crate::geometry::MAX_COORDINATE).
    OutOfRange,
    /// A radius or a half size is below zero.
    NegativeSize,
    /// A box's or a hull's axes are not unit vectors at right angles.
    Axes,
    /// A plane's normal is zero.
    NoNormal,
    /// A polygon has fewer than 3 corners, or more than [`MAX_CORNERS`].
    CornerCount,
    /// A polygon encloses nothing.
    NoArea,
    /// A polygon's corners are not in one plane.
    NotFlat,
    /// A polygon has a dent, or crosses itself.
    NotConvex,
    /// It is a hull, and the `hull-solids` feature is off.
    HullsLeftOut,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OutOfRange => "its numbers must be finite, and keep it within ±2^40",
            Self::NegativeSize => "a radius or a size is negative",
            Self::Axes => "its axes must be unit vectors at right angles",
            Self::NoNormal => "the plane's normal is zero",
            Self::CornerCount => {
                return write!(f, "a polygon must have from 3 to {MAX_CORNERS} corners");
            }
            Self::NoArea => "the polygon has no area; are its corners in order?",
            Self::NotFlat => "the polygon is not flat; split it into triangles",
            Self::NotConvex => "the polygon is not convex; put its corners in order, or split it",
            Self::HullsLeftOut => "a hull needs the `hull-solids` feature",
        })
    }
}

impl core::error::Error for Flaw {}

/// Why a set cannot be built. Whatever storage was given is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum SolidError {
    /// The first invalid `solid`, by its place in the list, and its `flaw`.
    #[non_exhaustive]
    BadSolid { solid: usize, flaw: Flaw },
    /// There are more `solids` than [`MAX_SOLIDS`].
    #[non_exhaustive]
    TooManySolids { solids: usize },
    /// The hulls of the solids take more than 128 GiB.
    TooLarge,
    /// The scratch has `given` lines of the `needed`.
    #[non_exhaustive]
    ScratchTooSmall { needed: usize, given: usize },
    /// The storage has `given` lines of those `needed` for these solids.
    #[non_exhaustive]
    StorageTooSmall { needed: usize, given: usize },
}

impl fmt::Display for SolidError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::BadSolid { solid, flaw } => write!(f, "solid {solid}: {flaw}"),
            Self::TooManySolids { solids } => {
                write!(f, "there are {solids} solids, but a set holds {MAX_SOLIDS}; split it")
            }
            Self::TooLarge => f.write_str("the solids take more than 128 GiB; split the set"),
            Self::ScratchTooSmall { needed, given } => {
                write!(f, "the build needs {needed} lines of scratch, but was given {given}")
            }
            Self::StorageTooSmall { needed, given } => {
                write!(f, "the set needs {needed} lines of storage, but was given {given}")
            }
        }
    }
}

impl core::error::Error for SolidError {}
