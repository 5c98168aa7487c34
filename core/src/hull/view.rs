//! The borrowed hull that queries take.

use super::layout::Pieces;
use crate::memory::Line;

/// A borrowed convex hull.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HullRef<'a> {
    /// Exactly those of a sound hull.
    pub(crate) lines: &'a [Line],
}

impl<'a> HullRef<'a> {
    #[inline]
    pub(crate) fn pieces(self) -> Pieces<'a> {
        Pieces::of(self.lines)
    }

    /// Its corners, before they are rounded off by the radius.
    pub fn corners(self) -> &'a [[f32; 3]] {
        self.pieces().corners
    }

    /// How far its surface lies outside the hull of its corners.
    pub fn radius(self) -> f32 {
        self.pieces().header.radius
    }
}
