//! Why a hull cannot be built.

use core::fmt;

/// The most points that a hull is built from.
pub const MAX_POINTS: usize = 1 << 24;

/// Why a hull cannot be built. Whatever storage was given is left as it was.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum HullError {
    /// There is not even one point.
    NoPoints,
    /// There are more `points` than [`MAX_POINTS`].
    #[non_exhaustive]
    TooManyPoints { points: usize },
    /// The first `point`, by its place in the list, whose `position` holds a NaN or is beyond
    /// [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    #[non_exhaustive]
    BadPoint { point: usize, position: [f32; 3] },
    /// The `radius` is negative, NaN or beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    #[non_exhaustive]
    BadRadius { radius: f32 },
    /// The `limit` on corners is below the number `needed` to hold these points.
    #[non_exhaustive]
    TooFewCorners { limit: usize, needed: usize },
    /// To keep to the `limit`, corners would lie beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    #[non_exhaustive]
    CornersOutOfRange { limit: usize },
    /// The scratch has `given` lines of the `needed`.
    #[non_exhaustive]
    ScratchTooSmall { needed: usize, given: usize },
    /// The storage has `given` lines of those `needed` for this hull, which has so many `corners`.
    #[non_exhaustive]
    StorageTooSmall { needed: usize, given: usize, corners: usize },
}

impl fmt::Display for HullError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NoPoints => f.write_str("a hull needs at least one point"),
            Self::TooManyPoints { points } => {
                write!(
                    f,
                    "there are {points} points, but a hull is built from at most {MAX_POINTS}"
                )
            }
            Self::BadPoint { point, position } => {
                write!(f, "point {point} is at {position:?}, but must be finite and within ±2^40")
            }
            Self::BadRadius { radius } => {
                write!(f, "the radius is {radius:?}, but must be from 0 to 2^40")
            }
            Self::TooFewCorners { limit, needed } => {
                write!(
                    f,
                    "the limit on corners is {limit}, but it takes {needed} to hold these points"
                )
            }
            Self::CornersOutOfRange { limit } => {
                write!(f, "a hull of {limit} corners around these points would reach beyond ±2^40")
            }
            Self::ScratchTooSmall { needed, given } => {
                write!(f, "the build needs {needed} lines of scratch, but was given {given}")
            }
            Self::StorageTooSmall { needed, given, corners } => write!(
                f,
                "the hull has {corners} corners and needs {needed} lines of storage, but was given \
                 {given}; give it more, or limit its corners"
            ),
        }
    }
}

impl core::error::Error for HullError {}
