//! The points at which a face of a shape lies over a face of a piece, as seen along a normal.
//!
//! They are the corners of either that lie within the other, and the crossings of their edges. Each is
//! named for those features, which is what makes it persist.

use super::touch::{mix, rounding};
use crate::contact::{Outline, Polytope, Vector, perpendiculars};
use crate::geometry::Matrix;
use hitscan_kernels::Vec3;

/// A point of contact, in a [`Patch`]'s frame.
#[derive(Clone, Copy)]
pub(super) struct Point {
    /// On the piece's surface.
    pub at: Vector,
    pub depth: f64,
    /// Whether it is at a corner of the shape, and so has the same id on any piece.
    pub is_corner: bool,
    pub id: u64,
}

/// The side of a shape that is turned to a contact, in a frame whose z is the normal.
pub(super) struct Patch<'a> {
    /// It turns with the shape, so that the same points stay the outermost.
    pub frame: Matrix,
    pub origin: Vector,
    face: Outline<'a>,
}

impl<'a> Patch<'a> {
    pub fn new(shape: &'a Polytope<'a>, normal: Vector) -> Self {
        let across = shape.axes.0.into_iter().map(|axis| axis.cross(normal));
        let x = across.clone().find(|across| across.length_squared() > 0.4);
        let x = x.and_then(Vec3::normalized).unwrap_or(perpendiculars(normal)[0]);
        let frame = Matrix([x, normal.cross(x), normal]);
        Patch { frame, origin: shape.origin, face: shape.outline_towards(-normal) }
    }

    /// Shows `visit` the points over the piece that has this `name`.
    pub fn clip(&self, piece: &Polytope, name: u64, visit: &mut dyn FnMut(&Point)) {
        let (shape, tolerance) = (self.face.polytope, rounding(piece) / 8.0);
        let (mut rooms, other) =
            ([[(0, Vec3::splat(0.0)); KEPT]; 2], piece.outline_towards(self.frame.0[2]));
        let [first, second] = &mut rooms;
        let (own, other) = (Flat::new(self, &self.face, first), Flat::new(self, &other, second));
        let mut show = |at: Vector, top: f64, bottom: f64, id: u64, is_corner: bool| {
            let at = Vec3 { z: top + piece.radius, ..at };
            visit(&Point { at, depth: at.z - bottom + shape.radius, is_corner, id });
        };
        for (corner, at) in own.corners() {
            if let Some(top) = other.height_at(at, tolerance) {
                show(at, top, at.z, corner_id(corner), true);
            }
        }
        for (corner, at) in other.corners() {
            if let Some(bottom) = own.height_at(at, tolerance) {
                show(at, at.z, bottom, mix(name, [corner, u32::MAX]), false);
            }
        }
        for (edge, from, along) in other.edges() {
            for (own_edge, own_from, own_along) in own.edges() {
                let (offset, turn) = (own_from - from, along.cross(own_along).z);
                let (u, v) = (offset.cross(own_along).z * turn, offset.cross(along).z * turn);
                let whole = turn * turn;
                if (u > 0.0) & (u < whole) & (v > 0.0) & (v < whole) {
                    let (at, under) =
                        (from + along * (u / whole), own_from + own_along * (v / whole));
                    show(at, at.z, under.z, mix(mix(name, edge), own_edge), false);
                }
            }
        }
    }

    /// A point of the world in this frame.
    #[inline]
    pub fn to_local(&self, point: Vector) -> Vector {
        self.frame.dots(point - self.origin)
    }

    /// The id of a point that is at no pair of features.
    pub fn plain_id(&self) -> u64 {
        corner_id(if self.face.len == 1 { self.face.corner(0).0 } else { u32::MAX })
    }
}

fn corner_id(corner: u32) -> u64 {
    mix(0, [corner, u32::MAX - 1])
}

/// How many corners of a face are turned into the frame only once.
const KEPT: usize = 4;

/// A face in a patch's frame.
struct Flat<'a> {
    patch: &'a Patch<'a>,
    outline: &'a Outline<'a>,
    kept: &'a [(u32, Vector); KEPT],
    normal: Option<Vector>,
}

impl<'a> Flat<'a> {
    #[inline]
    fn new(patch: &'a Patch, outline: &'a Outline, kept: &'a mut [(u32, Vector); KEPT]) -> Self {
        /// A steeper face is as good as seen edge on.
        const STEEPEST: f64 = 1.0 / 256.0;
        for (at, kept) in kept.iter_mut().enumerate().take(outline.len) {
            let (number, corner) = outline.corner(at);
            *kept = (number, patch.to_local(corner));
        }
        let normal = outline.normal.map(|normal| patch.frame.dots(normal));
        Flat { patch, outline, kept, normal: normal.filter(|normal| normal.z.abs() > STEEPEST) }
    }

    #[inline]
    fn corner(&self, at: usize) -> (u32, Vector) {
        self.kept.get(at).copied().unwrap_or_else(|| {
            let (number, corner) = self.outline.corner(at);
            (number, self.patch.to_local(corner))
        })
    }

    #[inline]
    fn corners(&self) -> impl Iterator<Item = (u32, Vector)> {
        (0..self.outline.len).map(|at| self.corner(at))
    }

    /// Each edge: the numbers of its ends, lower first, where it starts, and the step along it.
    #[inline]
    fn edges(&self) -> impl Iterator<Item = ([u32; 2], Vector, Vector)> {
        let len = self.outline.len;
        (0..if len > 2 { len } else { len - 1 }).map(move |at| {
            let ((i, from), (j, to)) =
                (self.corner(at), self.corner(if at + 1 < len { at + 1 } else { 0 }));
            ([i.min(j), i.max(j)], from, to - from)
        })
    }

    /// Its z over a point, if that is within about `tolerance` of it.
    #[inline]
    fn height_at(&self, point: Vector, tolerance: f64) -> Option<f64> {
        let (mut is_left, mut is_right) = (false, false);
        for (_, from, along) in self.edges() {
            let (side, slack) =
                (along.cross(point - from).z, (along.x.abs() + along.y.abs()) * tolerance);
            (is_left, is_right) = (is_left | (side > slack), is_right | (side < -slack));
        }
        let first = self.corner(0).1;
        let offset = point - first;
        if self.outline.len == 2 {
            let along = self.corner(1).1 - first;
            let flat = Vec3 { z: 0.0, ..along };
            let part = offset.dot(flat) / flat.length_squared();
            return (!is_left & !is_right & (0.0..=1.0).contains(&part))
                .then_some(first.z + along.z * part);
        }
        let normal = self.normal.filter(|_| is_left != is_right)?;
        Some(first.z - (normal.x * offset.x + normal.y * offset.y) / normal.z)
    }
}
