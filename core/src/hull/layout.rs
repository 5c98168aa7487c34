//! How a hull lies in its lines: a header, and then each of its [`Pieces`] from a new line.
//!
//! The shape is the convex hull of the corners, grown by the radius. Queries take every distance from
//! the corners. Faces and edges only supply separating axes, early outs and the polygons that manifolds
//! clip. A corner that stands out of a face or an edge only by rounding is in no outline.

use crate::geometry::OrientedBox;
use crate::memory::{Line, lines_for, take, take_mut};
use bytemuck::{Pod, Zeroable};
use hitscan_kernels::Planes;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Header {
    /// At least one.
    pub corners: u32,
    pub edges: u32,
    /// None for a point or a segment, and two, back to back, for a flat hull.
    pub faces: u32,
    pub radius: f32,
    /// A tight box around the corners, without the radius. Its axes are at right angles to within
    /// rounding.
    pub bounds: OrientedBox,
    pub center_of_mass: [f32; 3],
    pub area: f32,
    pub volume: f32,
    /// The diagonal, and then the yz, zx and xy entries.
    pub inertia: [[f32; 3]; 2],
}

impl Header {
    /// How many lines the hull takes. An impossible number saturates.
    pub fn lines(&self) -> usize {
        lines_of(self.corners as usize, self.edges as usize, self.faces as usize)
    }

    /// How many lines hold any hull of so many corners, by Euler's formula.
    pub const fn lines_for(corners: usize) -> usize {
        let spare = corners.saturating_sub(2);
        let edges = if corners == 2 { 1 } else { spare.saturating_mul(3) };
        lines_of(corners, edges, spare.saturating_mul(2))
    }
}

const fn lines_of(corners: usize, edges: usize, faces: usize) -> usize {
    lines_for::<Header>(1)
        .saturating_add(lines_for::<Planes>(faces.div_ceil(Planes::LANES)))
        .saturating_add(lines_for::<[f32; 3]>(corners))
        .saturating_add(lines_for::<Edge>(edges))
        .saturating_add(lines_for::<u32>(faces.saturating_add(1)))
        .saturating_add(lines_for::<[u32; 2]>(if faces == 0 { 0 } else { edges }))
}

/// An edge, and the faces on its left and right as seen from outside. The outline of the left one
/// runs from `from` to `to`. A hull with no faces has zeros for them.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Edge {
    pub from: u32,
    pub to: u32,
    pub faces: [u32; 2],
}

/// The pieces of a hull.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pieces<'a> {
    pub header: &'a Header,
    /// The planes of the faces, eight at a time. Spare lanes repeat the last.
    pub planes: &'a [Planes],
    pub corners: &'a [[f32; 3]],
    pub edges: &'a [Edge],
    /// Where each face starts in `outlines`, and where the last one ends.
    pub starts: &'a [u32],
    /// The corners of each face in turn, anticlockwise from outside.
    pub outlines: &'a [u32],
}

impl<'a> Pieces<'a> {
    /// Of lines that hold a whole hull.
    #[inline]
    pub fn of(mut lines: &'a [Line]) -> Self {
        let lines = &mut lines;
        let header = &take::<Header>(lines, 1)[0];
        let (edges, faces) = (header.edges as usize, header.faces as usize);
        Pieces {
            header,
            planes: take(lines, faces.div_ceil(Planes::LANES)),
            corners: take(lines, header.corners as usize),
            edges: take(lines, edges),
            starts: take(lines, faces + 1),
            outlines: take(lines, if faces == 0 { 0 } else { 2 * edges }),
        }
    }

    /// The outward unit normal of a face.
    #[inline]
    pub fn normal(&self, face: usize) -> [f32; 3] {
        self.planes[face / Planes::LANES].normal(face % Planes::LANES)
    }

    /// How far a face's plane is from the origin along its normal.
    #[inline]
    pub fn offset(&self, face: usize) -> f32 {
        self.planes[face / Planes::LANES].offsets[face % Planes::LANES]
    }

    /// The corners of a face.
    #[inline]
    pub fn outline(&self, face: usize) -> &'a [u32] {
        &self.outlines[self.starts[face] as usize..self.starts[face + 1] as usize]
    }
}

/// The [`Pieces`] after the header, for writing.
pub(super) struct PiecesMut<'a> {
    pub planes: &'a mut [Planes],
    pub corners: &'a mut [[f32; 3]],
    pub edges: &'a mut [Edge],
    pub starts: &'a mut [u32],
    pub outlines: &'a mut [u32],
}

impl<'a> PiecesMut<'a> {
    /// Writes the header at the start of lines that are enough for its hull.
    pub fn of(header: Header, mut lines: &'a mut [Line]) -> Self {
        let (lines, edges, faces) = (&mut lines, header.edges as usize, header.faces as usize);
        take_mut(lines, 1)[0] = header;
        PiecesMut {
            planes: take_mut(lines, faces.div_ceil(Planes::LANES)),
            corners: take_mut(lines, header.corners as usize),
            edges: take_mut(lines, edges),
            starts: take_mut(lines, faces + 1),
            outlines: take_mut(lines, if faces == 0 { 0 } else { 2 * edges }),
        }
    }
}
