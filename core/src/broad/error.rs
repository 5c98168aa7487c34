//! What can go wrong in the broad phase.

use core::fmt;

use super::layout::MAX_LEAVES;

/// Why a tree could not be built or a query could not finish. A tree is unchanged by an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BroadError {
    /// A volume is not a shape.
    #[non_exhaustive]
    BadVolume {
        /// The first such volume's place in the input.
        index: usize,
        /// What is wrong with it.
        flaw: Flaw,
    },
    /// The bounds given in the options are not a box.
    BadBounds(Flaw),
    /// There are more volumes than [`MAX_LEAVES`].
    TooManyVolumes,
    /// There is not one id for each volume.
    #[non_exhaustive]
    IdCount {
        /// How many volumes were given.
        volumes: usize,
        /// How many ids were given.
        ids: usize,
    },
    /// A refit was not given one volume for each leaf.
    #[non_exhaustive]
    LeafCount {
        /// How many volumes were given.
        volumes: usize,
        /// How many leaves the tree has.
        leaves: usize,
    },
    /// A level is 0, or a fraction outside 0 to 1.
    BadLevel,
    /// A traversal was to start at a level that is not built.
    #[non_exhaustive]
    LevelNotBuilt {
        /// The level that was asked for.
        level: u32,
        /// The built level nearest the root.
        built: u32,
        /// The level of the leaves.
        levels: u32,
    },
    /// A buffer is too short.
    #[non_exhaustive]
    TooSmall {
        /// Which: `leaves`, `groups`, `words`, `scratch` or `results`.
        buffer: &'static str,
        /// The length that would do.
        needed: usize,
        /// The length that it has.
        given: usize,
    },
}

/// What keeps a volume from being a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// One of its numbers is NaN or infinite.
    NotFinite,
    /// Its radius is negative.
    NegativeRadius,
    /// Its `min` exceeds its `max` on some axis.
    Inverted,
}

impl BroadError {
    pub(super) fn check_room(
        buffer: &'static str,
        needed: usize,
        given: usize,
    ) -> Result<(), Self> {
        if needed <= given { Ok(()) } else { Err(Self::TooSmall { buffer, needed, given }) }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::NotFinite => "holds a NaN or an infinity",
            Self::NegativeRadius => "has a negative radius",
            Self::Inverted => "has a min above its max",
        })
    }
}

impl fmt::Display for BroadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::BadVolume { index, flaw } => write!(f, "volume {index} {flaw}"),
            Self::BadBounds(flaw) => write!(f, "the box given as bounds {flaw}"),
            Self::TooManyVolumes => write!(f, "a tree holds at most {MAX_LEAVES} volumes"),
            Self::IdCount { volumes, ids } => {
                write!(f, "there are {ids} ids for {volumes} volumes")
            }
            Self::LeafCount { volumes, leaves } => write!(
                f,
                "cannot refit {leaves} leaves to {volumes} volumes; rebuild to change their number"
            ),
            Self::BadLevel => {
                f.write_str("a level is a number from 1 up, or a fraction from 0 to 1")
            }
            Self::LevelNotBuilt { level, built, levels } => {
                write!(f, "cannot start at level {level}, as levels {built} to {levels} are built")
            }
            Self::TooSmall { buffer, needed, given } => {
                write!(f, "the buffer for {buffer} has room for {given}, but needs {needed}")
            }
        }
    }
}

impl core::error::Error for BroadError {}
