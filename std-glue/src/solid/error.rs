//! Why a hierarchy cannot be optimised.

use std::fmt;

use super::{Flaw, MAX_SOLIDS};
use crate::scene::TransformError;

/// Why a hierarchy cannot be optimised.
///
/// A `node` is counted depth first from 0, and its `path` is the names from the root down to it,
/// between slashes. A `solid` is counted within its node, with visible triangles after the others.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the type explains its fields")]
pub enum OptimizeError {
    /// A solid cannot take its node's transform, together with those above, for this `cause`.
    #[non_exhaustive]
    Transform { node: u32, path: String, solid: usize, cause: TransformError },
    /// A solid, once placed, has this `flaw`.
    #[non_exhaustive]
    BadSolid { node: u32, path: String, solid: usize, flaw: Flaw },
    /// There are more than [`MAX_SOLIDS`] solids or nodes, or 4 GiB of names or of tags.
    TooLarge,
    /// The progress callback asked to stop.
    Cancelled,
}

impl fmt::Display for OptimizeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Transform { path, solid, cause: TransformError::NotUniform, .. } => write!(
                f,
                "node {path:?}, solid {solid}: the transform would squash or shear it; a sphere, \
                 capsule or rounded hull needs an even scale, and a box a scale along its own axes"
            ),
            Self::Transform { path, solid, cause, .. } => {
                write!(f, "node {path:?}, solid {solid}: {cause}")
            }
            Self::BadSolid { path, solid, flaw, .. } => {
                write!(f, "node {path:?}, solid {solid}: {flaw}")
            }
            Self::TooLarge => write!(
                f,
                "a set holds {MAX_SOLIDS} solids or nodes, and 4 GiB of names or tags; split the level"
            ),
            Self::Cancelled => f.write_str("optimising was cancelled"),
        }
    }
}

impl std::error::Error for OptimizeError {}
