//! How a tree is built.

use super::double::Aabb64;
use super::error::BroadError;
use super::layout::height;
use crate::morton::Axis;
use crate::workers::{Scheduler, Workers};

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

/// How many words a tree of up to this many leaves needs, to sort them and to remember their order.
pub const fn words_for(leaves: usize, codes: Codes) -> usize {
    leaves.saturating_mul(match codes {
        Codes::Bits32 => 4,
        Codes::Bits64 => 6,
    })
}

/// A level of the binary tree. A `u32` or an `f32` converts to one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Level {
    /// Counted down from the root, which is level 1.
    Number(u32),
    /// The nearest level to this fraction of the height: 0 is the leaves, and 1 the root.
    Fraction(f32),
}

impl From<u32> for Level {
    fn from(number: u32) -> Self {
        Self::Number(number)
    }
}

impl From<f32> for Level {
    fn from(fraction: f32) -> Self {
        Self::Fraction(fraction)
    }
}

impl Level {
    /// Its number in a tree of this many leaves. That may lie below the leaves.
    pub(super) fn number(self, leaves: usize) -> Result<u32, BroadError> {
        match self {
            Self::Number(number @ 1..) => Ok(number),
            Self::Fraction(fraction @ 0.0..=1.0) => {
                Ok(1 + height(leaves) - (fraction * height(leaves) as f32 + 0.5) as u32)
            }
            _ => Err(BroadError::BadLevel),
        }
    }
}

/// How a tree is built. None of this changes what queries find, only what they cost.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Options {
    pub(super) codes: Codes,
    pub(super) bounds: Option<Aabb64>,
    pub(super) ignored: Option<Axis>,
    pub(super) up_to: Option<Level>,
    pub(super) scheduler: Scheduler,
}

impl Options {
    /// The whole tree, on one thread, from 32-bit codes over the bounds of the volumes' centres.
    pub const fn new() -> Self {
        Self {
            codes: Codes::Bits32,
            bounds: None,
            ignored: None,
            up_to: None,
            scheduler: Scheduler::SERIAL,
        }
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
        Self { scheduler: Scheduler::of(workers), ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
