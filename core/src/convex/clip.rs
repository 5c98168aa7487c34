//! Face clipping: the points at which a face of a shape lies over a face of a piece, as seen along a
//! normal.
//!
//! They are the corners of either that lie within the other, and the crossings of their edges. A
//! point's id comes from its feature of the shape, if it has one, so it persists as the shape slides.

use super::candidate::QueryShape;
use super::piece::{ConvexPiece, mix};
use crate::contact::{SupportingFace, Vector, ZERO, perpendiculars};
use crate::geometry::Matrix;
use hitscan_kernels::{Real, Vec3};

/// The most corners of a face that are used. A face with more is taken at even steps.
const MAX_CORNERS: usize = 16;

/// A point of contact, in a [`Patch`]'s frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Point {
    /// On the piece's surface.
    pub at: Vector,
    pub depth: f64,
    pub id: u64,
    /// Whether it is at a corner of the shape.
    pub is_corner: bool,
}

/// The side of a shape that is turned to a contact, in a frame whose z is the normal.
pub(super) struct Patch<'a> {
    pub query: &'a QueryShape<'a>,
    /// It turns with the shape, so that the same points stay the outermost.
    pub frame: Matrix,
    face: Face<MAX_CORNERS>,
    /// The corners of a box around the face, with the slack.
    bounds: [Vector; 2],
}

impl<'a> Patch<'a> {
    pub fn new(query: &'a QueryShape<'a>, normal: Vector) -> Self {
        let mut across = query.shape.axes.0.into_iter().map(|axis| axis.cross(normal));
        let x = across.find(|across| across.length_squared() > 0.4).and_then(Vec3::normalized);
        let x = x.unwrap_or_else(|| perpendiculars(normal)[0]);
        let frame = Matrix([x, normal.cross(x), normal]);
        let face = Face::of(&query.shape.supporting_face(-normal), &frame, query.shape.origin);
        let around = |[low, high]: [Vector; 2], &at: &Vector| [at.smaller(low), at.larger(high)];
        let [low, high] = face.corners().iter().fold([face.corners[0]; 2], around);
        let slack = Vec3::splat(query.slack);
        Patch { query, frame, face, bounds: [low - slack, high + slack] }
    }

    /// A point of the world in this frame.
    #[inline]
    pub fn to_local(&self, point: Vector) -> Vector {
        self.frame.transpose_times(point - self.query.shape.origin)
    }

    /// The id of a point that is at no pair of features.
    pub fn plain_id(&self) -> u64 {
        let corner = if self.face.len == 1 { self.face.numbers[0] } else { u32::MAX };
        mix(0, [corner, corner])
    }

    /// Shows `visit` the points within the margin over a piece, whose id has this `hash`.
    pub fn clip(&self, piece: ConvexPiece, hash: u64, visit: &mut dyn FnMut(&Point)) {
        match piece {
            ConvexPiece::Triangle(&[a, b, c]) => {
                let (a, b, c) = (self.to_local(a), self.to_local(b), self.to_local(c));
                let [low, high] = self.bounds;
                let gaps = (a.smaller(b).smaller(c) - high).larger(low - a.larger(b).larger(c));
                if gaps.x.larger(gaps.y) > 0.0 {
                    return;
                }
                let normal = (b - a).cross(c - b);
                let face = Face { corners: [a, b, c], numbers: [0, 1, 2], len: 3, normal };
                self.clip_face(&face, 0.0, hash, visit);
            }
            ConvexPiece::Other(polytope, _) => {
                let outline = &polytope.supporting_face(self.frame.0[2]);
                let face = Face::<MAX_CORNERS>::of(outline, &self.frame, self.query.shape.origin);
                self.clip_face(&face, polytope.radius, hash, visit);
            }
        }
    }

    #[inline]
    fn clip_face<const N: usize>(
        &self,
        other: &Face<N>,
        radius: f64,
        hash: u64,
        visit: &mut dyn FnMut(&Point),
    ) {
        let (own, &QueryShape { shape, margin, slack, .. }) = (&self.face, self.query);
        let mut show = |at: Vector, top: f64, bottom: f64, id: u64, is_corner: bool| {
            let at = Vec3 { z: top + radius, ..at };
            let depth = at.z - bottom + shape.radius;
            if depth >= -margin - slack {
                visit(&Point { at, depth, id, is_corner });
            }
        };
        let other_sides = own.sides_of(other, slack);
        for (at, &corner) in other.corners().iter().enumerate() {
            if let Some(bottom) = own.height_at(corner, other_sides[at]) {
                show(corner, corner.z, bottom, mix(hash, [other.numbers[at], u32::MAX]), false);
            }
        }
        let is_within = |it: &Sides| it.is_left != it.is_right && !it.is_on;
        if own.len > 2 && other_sides[..other.corners().len()].iter().all(is_within) {
            return;
        }
        let own_sides = other.sides_of(own, slack);
        for (at, &corner) in own.corners().iter().enumerate() {
            if let Some(top) = other.height_at(corner, own_sides[at]) {
                show(corner, top, corner.z, mix(0, [own.numbers[at]; 2]), true);
            }
        }
        for (edge, next) in other.edges() {
            let mut crossed = other_sides[edge].left ^ other_sides[next].left;
            while crossed != 0 {
                let own_edge = crossed.trailing_zeros() as usize % MAX_CORNERS;
                let own_next = own.after(own_edge);
                crossed &= crossed - 1;
                if (own_sides[own_edge].left ^ own_sides[own_next].left) >> edge & 1 == 0 {
                    continue;
                }
                let (from, own_from) = (other.corners[edge], own.corners[own_edge]);
                let (along, own_along) =
                    (other.corners[next] - from, own.corners[own_next] - own_from);
                let share = (own_from - from).cross(own_along).z / along.cross(own_along).z;
                let at = from + along * share.larger(0.0).smaller(1.0);
                if let Some(bottom) = height_along(own_from, own_along, at) {
                    let (i, j) = (own.numbers[own_edge], own.numbers[own_next]);
                    show(at, at.z, bottom, mix(0, [i.min(j), i.max(j)]), false);
                }
            }
        }
    }
}

/// A face in a patch's frame, with its corners in order. It may have only one or two.
struct Face<const N: usize> {
    corners: [Vector; N],
    numbers: [u32; N],
    len: usize,
    /// Of any length, and zero if it has no area.
    normal: Vector,
}

/// Where a point lies among the edges of a face.
#[derive(Clone, Copy, Default)]
struct Sides {
    /// Bit i is set if it is to the left of edge i.
    left: u16,
    /// Whether it is clearly to the left of any, to the right of any, and on the line of any.
    is_left: bool,
    is_right: bool,
    is_on: bool,
}

impl<const N: usize> Face<N> {
    #[inline]
    fn of(outline: &SupportingFace, frame: &Matrix, origin: Vector) -> Self {
        let (len, normal) =
            (outline.len.min(N), frame.transpose_times(outline.normal.unwrap_or(ZERO)));
        let mut face = Face { corners: [ZERO; N], numbers: [0; N], len, normal };
        for at in 0..len {
            let (number, corner) = outline.corner(at * outline.len.max(N) / N);
            (face.numbers[at], face.corners[at]) = (number, frame.transpose_times(corner - origin));
        }
        face
    }

    #[inline]
    fn corners(&self) -> &[Vector] {
        &self.corners[..self.len.min(N)]
    }

    #[inline]
    fn after(&self, corner: usize) -> usize {
        if corner + 1 < self.len.min(N) { corner + 1 } else { 0 }
    }

    /// The corners at the ends of each edge.
    #[inline]
    fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let count = if self.len > 2 { self.len.min(N) } else { self.len - 1 };
        (0..count).map(|from| (from, self.after(from)))
    }

    /// Where the corners of `other` lie. Within about `slack` of an edge is not clear of it.
    #[inline]
    fn sides_of<const M: usize>(&self, other: &Face<M>, slack: f64) -> [Sides; M] {
        let mut sides = [Sides::default(); M];
        for (edge, next) in self.edges() {
            let (from, along) = (self.corners[edge], self.corners[next] - self.corners[edge]);
            let slack = along.x.abs().larger(along.y.abs()) * slack;
            for (sides, &corner) in sides.iter_mut().zip(other.corners()) {
                let side = along.cross(corner - from).z;
                sides.left |= u16::from(side > 0.0) << edge;
                sides.is_left |= side > slack;
                sides.is_right |= side < -slack;
                sides.is_on |= side.abs() <= slack;
            }
        }
        sides
    }

    /// Its z at a point that has these `sides`, if that is within it.
    #[inline]
    fn height_at(&self, point: Vector, Sides { is_left, is_right, .. }: Sides) -> Option<f64> {
        /// A steeper face is as good as seen edge on.
        const STEEPEST: f64 = 1.0 / 256.0;
        let (first, normal) = (self.corners[0], self.normal);
        if self.len == 2 && !is_left && !is_right {
            return height_along(first, self.corners[1] - first, point);
        }
        let offset = point - first;
        (is_left != is_right && normal.z.abs() > STEEPEST * normal.largest_magnitude())
            .then(|| first.z - (normal.x * offset.x + normal.y * offset.y) / normal.z)
    }
}

/// The z of a segment at a point on its line, if that is between its ends.
#[inline]
fn height_along(from: Vector, along: Vector, point: Vector) -> Option<f64> {
    let flat = Vec3 { z: 0.0, ..along };
    let share = (point - from).dot(flat) / flat.length_squared();
    (0.0..=1.0).contains(&share).then_some(from.z + along.z * share)
}
