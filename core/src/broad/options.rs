//! How a tree is built.

use super::{Aabb64, Level};
use crate::workers::Crew;
use crate::{Axis, Workers};

/// The width of the Morton codes by which leaves are sorted.
///
/// Leaves that share a code are sorted again on a finer grid, so the short codes serve any scene.
/// The long ones can save that second sort where a few far-off volumes stretch the bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Codes {
    /// Ten bits an axis.
    #[default]
    Bits32,
    /// 21 bits an axis.
    Bits64,
}

/// How a tree is built. None of this changes what queries find, only what they cost.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Options {
    pub(super) codes: Codes,
    pub(super) bounds: Option<Aabb64>,
    pub(super) ignored: Option<Axis>,
    pub(super) up_to: Option<Level>,
    pub(super) crew: Crew,
}

impl Options {
    /// The whole tree, on one thread, from 32-bit codes over the bounds of the volumes' centres.
    pub const fn new() -> Self {
        Self { codes: Codes::Bits32, bounds: None, ignored: None, up_to: None, crew: Crew::ALONE }
    }

    /// Sets the width of the Morton codes.
    pub const fn codes(self, codes: Codes) -> Self {
        Self { codes, ..self }
    }

    /// Lays the Morton grid over these bounds. Volumes may lie outside them.
    pub fn bounds(self, bounds: impl Into<Aabb64>) -> Self {
        Self { bounds: Some(bounds.into()), ..self }
    }

    /// Leaves one axis out of the Morton codes, such as the height in a top-down game.
    pub const fn ignore_axis(self, axis: Axis) -> Self {
        Self { ignored: Some(axis), ..self }
    }

    /// Builds from the leaves up to this level only. A tree with fewer levels gets just its leaves.
    pub fn up_to(self, level: impl Into<Level>) -> Self {
        Self { up_to: Some(level.into()), ..self }
    }

    /// Shares large builds and refits among these threads. The tree is the same for any number.
    pub const fn workers(self, workers: &'static dyn Workers) -> Self {
        Self { crew: Crew::of(workers), ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
