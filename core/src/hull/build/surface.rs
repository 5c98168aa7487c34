//! A closed surface of triangles, joined by half-edges.

use crate::geometry::area_normal;
use bytemuck::{Pod, Zeroable};
use hitscan_kernels::Vec3;

pub(super) type Vector = Vec3<f64>;

/// No point or triangle.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Point {
    pub at: [f32; 3],
    /// Each step of the build has its own use for this.
    pub link: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Triangle {
    /// Anticlockwise from outside. The first is `NONE` in a slot that is free.
    pub corners: [u32; 3],
    /// The half-edge that runs against the one from each corner.
    pub twins: [u32; 3],
    /// The first of the points outside it while the hull grows, and then its face.
    pub label: u32,
    /// The next in whichever list of triangles it is in.
    pub link: u32,
}

/// The half-edge of a triangle that starts at its first, second or third corner.
#[inline]
pub(super) fn half_edge(triangle: u32, side: u32) -> u32 {
    triangle << 2 | side
}

/// The half-edge that follows in the same triangle.
#[inline]
pub(super) fn next(edge: u32) -> u32 {
    if edge & 2 == 0 { edge + 1 } else { edge - 2 }
}

#[inline]
pub(super) fn widen(point: [f32; 3]) -> Vector {
    Vec3::from(point).widen()
}

/// The item with the greatest score, or the first of those.
#[inline]
pub(super) fn best<T>(
    items: impl Iterator<Item = T>,
    score: impl Fn(&T) -> f64,
) -> Option<(T, f64)> {
    let scored = items.map(|item| (score(&item), item));
    scored.reduce(|a, b| if b.0 > a.0 { b } else { a }).map(|(score, item)| (item, score))
}

pub(super) struct Surface<'a> {
    pub points: &'a mut [Point],
    pub triangles: &'a mut [Triangle],
}

impl Surface<'_> {
    #[inline]
    pub fn at(&self, point: u32) -> [f32; 3] {
        self.points[point as usize].at
    }

    #[inline]
    pub fn link(&mut self, point: u32) -> &mut u32 {
        &mut self.points[point as usize].link
    }

    #[inline]
    pub fn triangle(&mut self, triangle: u32) -> &mut Triangle {
        &mut self.triangles[triangle as usize]
    }

    #[inline]
    pub fn corners(&self, triangle: u32) -> [[f32; 3]; 3] {
        let [a, b, c] = self.triangles[triangle as usize].corners;
        [self.at(a), self.at(b), self.at(c)]
    }

    /// Outward, and twice as long as the triangle's area.
    #[inline]
    pub fn normal(&self, triangle: u32) -> Vector {
        let [a, b, c] = self.corners(triangle);
        area_normal(a, b, c)
    }

    /// The point at which a half-edge starts.
    #[inline]
    pub fn origin(&self, edge: u32) -> u32 {
        self.triangles[(edge >> 2) as usize].corners[(edge & 3) as usize]
    }

    /// The corner of a half-edge's triangle that is not on it.
    #[inline]
    pub fn opposite(&self, edge: u32) -> u32 {
        self.origin(next(next(edge)))
    }

    #[inline]
    pub fn twin(&self, edge: u32) -> u32 {
        self.triangles[(edge >> 2) as usize].twins[(edge & 3) as usize]
    }

    /// The label of a half-edge's triangle.
    #[inline]
    pub fn label(&self, edge: u32) -> u32 {
        self.triangles[(edge >> 2) as usize].label
    }

    /// The label of the triangle on the other side of a half-edge.
    #[inline]
    pub fn across(&self, edge: u32) -> u32 {
        self.label(self.twin(edge))
    }

    /// The half-edge that follows on the border of the triangles that share a label.
    #[inline]
    pub fn next_on_border(&self, edge: u32) -> u32 {
        let (label, mut edge) = (self.label(edge), next(edge));
        while self.across(edge) == label {
            edge = next(self.twin(edge));
        }
        edge
    }

    /// The half-edges of that border, from `first`.
    #[inline]
    pub fn border(&self, first: u32) -> impl Iterator<Item = u32> {
        let following =
            move |&edge: &u32| Some(self.next_on_border(edge)).filter(|&to| to != first);
        core::iter::successors(Some(first), following)
    }
}
