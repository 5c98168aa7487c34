//! The borrowed hull that queries take.

use super::layout::Pieces;
use crate::memory::Line;
use core::fmt;

/// One flat side of a hull, before it is rounded off by the radius.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Face<'a> {
    /// The outward unit normal.
    pub normal: [f32; 3],
    /// How far its plane is from the hull's origin along the normal.
    pub offset: f32,
    /// Its outline, anticlockwise from outside, as places in [`HullRef::corners`].
    pub corners: &'a [u32],
}

/// A borrowed convex hull.
#[derive(Clone, Copy, PartialEq)]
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

    /// Its faces: none for a point or a segment, and two, back to back, for a flat hull.
    pub fn faces(self) -> impl ExactSizeIterator<Item = Face<'a>> + Clone {
        let pieces = self.pieces();
        (0..pieces.header.faces as usize).map(move |face| Face {
            normal: pieces.normal(face),
            offset: pieces.offset(face),
            corners: pieces.outline(face),
        })
    }

    /// Its volume, with the rounding.
    pub fn volume(self) -> f32 {
        self.pieces().header.volume
    }

    /// Its centre of mass, with the rounding. With no volume, that is the middle of its area or length.
    pub fn center_of_mass(self) -> [f32; 3] {
        self.pieces().header.center_of_mass
    }

    /// Its inertia tensor about the centre of mass, with the rounding, at a density of 1.
    pub fn inertia(self) -> [[f32; 3]; 3] {
        let [[xx, yy, zz], [yz, zx, xy]] = self.pieces().header.inertia;
        [[xx, xy, zx], [xy, yy, yz], [zx, yz, zz]]
    }

    /// The bytes that it takes.
    pub fn size_in_bytes(self) -> usize {
        size_of_val(self.lines)
    }
}

impl fmt::Debug for HullRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HullRef").field("header", self.pieces().header).finish_non_exhaustive()
    }
}
