//! Why a grid could not be made or edited.

use super::block::CELL_LIMIT;
use super::storage::PoolSize;
use core::fmt;

/// Why a grid could not be made or edited. A failed edit leaves the grid as it was.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum VoxelError {
    /// The edit needs more storage than the grid has or can get.
    #[non_exhaustive]
    Full {
        /// What the grid needs in all. Counting stops far beyond the capacity, so for a vast edit
        /// this is a lower bound.
        needed: PoolSize,
        /// What it has, or may grow to.
        capacity: PoolSize,
    },
    /// The edit would fill a cell beyond [`CELL_LIMIT`].
    #[non_exhaustive]
    OutOfRange {
        /// A corner of the edit that is out of range.
        cell: [i32; 3],
    },
    /// A sphere has a centre or radius that is not finite, or a negative radius.
    BadSphere,
    /// A side of the cells is not within 2⁻³⁰ … 2³⁴.
    BadCellSize,
    /// The origin is not finite, or lies beyond 2⁴⁰.
    BadOrigin,
}

impl fmt::Display for VoxelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Full { needed, capacity } => write!(
                f,
                "the voxel grid needs at least {} bricks and {} material pages, but has room for {} and {}",
                needed.bricks, needed.pages, capacity.bricks, capacity.pages
            ),
            Self::OutOfRange { cell } => write!(
                f,
                "cell {cell:?} is outside the range {} to {}; use larger cells or move the grid's origin",
                -CELL_LIMIT,
                CELL_LIMIT - 1
            ),
            Self::BadSphere => {
                f.write_str("a sphere needs a finite centre and a finite radius of 0 or more")
            }
            Self::BadCellSize => f.write_str("each side of a cell must be between 2^-30 and 2^34"),
            Self::BadOrigin => {
                f.write_str("a grid's origin must be finite and within 2^40 of zero")
            }
        }
    }
}

impl core::error::Error for VoxelError {}
