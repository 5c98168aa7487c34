//! The borrowed hull that queries take.

use super::layout::{Header, Pieces};
use crate::geometry::{OrientedBox, UNTURNED};
use crate::memory::{Line, lines_for, take};
use bytemuck::{Pod, Zeroable};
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
    /// Exactly those of a valid hull.
    pub(crate) lines: &'a [Line],
}

impl<'a> HullRef<'a> {
    /// The hull at the start of some lines, if they are as many as its header says. Unless a builder
    /// wrote them, it must be validated.
    pub(crate) fn at_start_of(lines: &'a [Line]) -> Option<Self> {
        let header = &take::<Header>(&mut lines.get(..lines_for::<Header>(1))?, 1)[0];
        Some(HullRef { lines: lines.get(..header.lines())? })
    }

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

    /// The area of its surface, with the rounding. Both sides of a flat hull count.
    pub fn area(self) -> f32 {
        self.pieces().header.area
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

/// The lines of a point at the origin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Origin(Header, [u8; Origin::REST]);

impl Origin {
    const REST: usize = Header::lines_for(1) * size_of::<Line>() - size_of::<Header>();
}

static ORIGIN: [Origin; 1] = [Origin(
    Header {
        corners: 1,
        edges: 0,
        faces: 0,
        radius: 0.0,
        bounds: OrientedBox { center: [0.0; 3], axes: UNTURNED, half_size: [0.0; 3] },
        center_of_mass: [0.0; 3],
        area: 0.0,
        volume: 0.0,
        inertia: [[0.0; 3]; 2],
    },
    [0; Origin::REST],
)];

impl Default for HullRef<'_> {
    /// A single point at the origin.
    #[inline]
    fn default() -> Self {
        HullRef { lines: bytemuck::cast_slice(&ORIGIN) }
    }
}

impl fmt::Debug for HullRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HullRef").field("header", self.pieces().header).finish_non_exhaustive()
    }
}
