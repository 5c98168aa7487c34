//! The faces and edges of a polytope's core.

use super::polytope::{Core, Polytope, highest, widen};
use super::vector::{AXES, THINNEST, Vector, ZERO};
use crate::hull::Pieces;
use hitscan_kernels::{PADDING, Planes, Real};

/// An edge, in the world.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: Vector,
    /// Its direction, at any length.
    pub along: Vector,
    /// A direction from it into each of its faces, or zeros if it has none.
    pub wings: [Vector; 2],
}

impl Polytope<'_> {
    /// The unit normal on the front of a triangle or polygon, in its own frame, unless it has no area.
    fn front(&self) -> Option<Vector> {
        let (mut area, mut span, first) = (ZERO, 0.0, self.corner(0));
        for last in 2..self.corner_count() {
            let (u, v) = (self.corner(last - 1) - first, self.corner(last) - first);
            (area, span) =
                (area + u.cross(v), u.length_squared().larger(v.length_squared()).larger(span));
        }
        area.normalized().filter(|_| area.largest_magnitude() > span * (THINNEST / 16.0))
    }

    /// Shows `visit` the outward normal of each face that `witness` is no more than `depth` behind, and
    /// perhaps of others. `visit` returns a new depth.
    pub(crate) fn faces_near(
        &self,
        witness: Vector,
        mut depth: f64,
        mut visit: impl FnMut(Vector) -> f64,
    ) {
        match self.core {
            Core::Box(_) => {
                for axis in self.axes.0 {
                    visit(axis);
                    visit(-axis);
                }
            }
            Core::Triangle(_) | Core::Polygon(_) => {
                if let Some(front) = self.front() {
                    visit(self.axes.times(front));
                    visit(-self.axes.times(front));
                }
            }
            Core::Hull(hull) => {
                let behind = self.depths_of(hull, witness);
                for face in 0..hull.header.faces as usize {
                    if behind(face) <= depth {
                        depth = visit(self.axes.times(widen(hull.normal(face))));
                    }
                }
            }
        }
    }

    /// Shows `visit` each edge of those faces, likewise.
    pub(super) fn edges_near(
        &self,
        witness: Vector,
        mut depth: f64,
        visit: &mut dyn FnMut(&Edge) -> f64,
    ) {
        let mut show = |from: Vector, along: Vector, [left, right]: [Vector; 2]| {
            let wings = [self.axes.times(left), self.axes.times(right)];
            visit(&Edge { from: self.to_world(from), along: self.axes.times(along), wings })
        };
        match self.core {
            Core::Box(_) => {
                for (axis, along) in AXES.into_iter().enumerate() {
                    let inward = |corner: usize, step: usize| match (axis + step) % 3 {
                        side if corner >> side & 1 == 0 => AXES[side],
                        side => -AXES[side],
                    };
                    for corner in (0..8).filter(|corner| corner >> axis & 1 == 0) {
                        show(self.corner(corner), along, [inward(corner, 1), inward(corner, 2)]);
                    }
                }
            }
            Core::Triangle(_) | Core::Polygon(_) => {
                let (front, count) = (self.front().unwrap_or(ZERO), self.corner_count());
                for corner in 0..count {
                    let along = self.corner((corner + 1) % count) - self.corner(corner);
                    show(self.corner(corner), along, [front.cross(along); 2]);
                }
            }
            Core::Hull(hull) => {
                let (behind, has_faces) = (self.depths_of(hull, witness), hull.header.faces > 0);
                for edge in hull.edges {
                    let [left, right] = edge.faces.map(|face| face as usize);
                    if !has_faces || behind(left).smaller(behind(right)) <= depth {
                        let normal = |face| if has_faces { widen(hull.normal(face)) } else { ZERO };
                        let from = self.corner(edge.from as usize);
                        let along = self.corner(edge.to as usize) - from;
                        depth = show(
                            from,
                            along,
                            [normal(left).cross(along), along.cross(normal(right))],
                        );
                    }
                }
            }
        }
    }

    /// For each face of a hull, a little less than how far `point` is behind it.
    #[inline]
    fn depths_of(&self, hull: Pieces, point: Vector) -> impl Fn(usize) -> f64 {
        let (point, scale) = (self.to_local(point), self.scale);
        let extent = (self.bounds.center - self.origin).largest_magnitude() + self.bounds.size();
        let slack = extent * f64::from(8.0 * PADDING);
        move |face| {
            let offset = hull.planes[face / Planes::LANES].offsets[face % Planes::LANES];
            (f64::from(offset) - widen(hull.normal(face)).dot(point)) * scale - slack
        }
    }

    /// The number and the outward normal of the face that looks most nearly along `direction`, of those
    /// at the farthest corner. Faces 2 i and 2 i + 1 of a box are the low and the high one on axis i.
    pub(crate) fn face_towards(&self, direction: Vector) -> Option<(usize, Vector)> {
        let local = self.axes.dots(direction);
        let (face, normal) = match self.core {
            Core::Box(_) => {
                let axis = highest(local.abs().to_array().into_iter());
                let is_high = local.to_array()[axis] > 0.0;
                (2 * axis + usize::from(is_high), if is_high { AXES[axis] } else { -AXES[axis] })
            }
            Core::Triangle(_) | Core::Polygon(_) => self
                .front()
                .map(|front| if front.dot(local) < 0.0 { (1, -front) } else { (0, front) })?,
            Core::Hull(hull) if hull.header.faces == 0 => return None,
            Core::Hull(hull) => {
                // Another face may look more nearly that way, but it is not the nearest.
                let (corner, mut best) = (self.farthest(direction) as u32, (f64::NEG_INFINITY, 0));
                for edge in
                    hull.edges.iter().filter(|edge| edge.from == corner || edge.to == corner)
                {
                    for face in edge.faces.map(|face| face as usize) {
                        let rise = widen(hull.normal(face)).dot(local);
                        best = if rise > best.0 { (rise, face) } else { best };
                    }
                }
                (best.1, widen(hull.normal(best.1)))
            }
        };
        Some((face, self.axes.times(normal)))
    }

    /// That face, or all of a core that has none.
    pub(crate) fn outline_towards(&self, direction: Vector) -> Outline<'_> {
        let face = self.face_towards(direction);
        let (mut listed, mut box_corners, mut len) = (&[][..], None, self.corner_count());
        match (self.core, face) {
            (Core::Box(half), Some((face, _))) => {
                // A side with no length has one end, not two.
                let bit = |axis: usize| u32::from(half.to_array()[axis % 3] > 0.0) << (axis % 3);
                let (first, u, v) =
                    (bit(face / 2) * (face as u32 % 2), bit(face / 2 + 1), bit(face / 2 + 2));
                box_corners =
                    Some([first, first | if u > 0 { u } else { v }, first | u | v, first | v]);
                len = 1 << (u | v).count_ones();
            }
            (Core::Hull(hull), Some((face, _))) => {
                listed = hull.outline(face);
                len = listed.len();
            }
            _ => {}
        }
        let normal = face.filter(|_| len > 2).map(|(_, normal)| normal);
        Outline { polytope: self, listed, box_corners, len, normal }
    }
}

/// The corners of a face in order, either way round. There may be only one or two.
pub(crate) struct Outline<'a> {
    pub polytope: &'a Polytope<'a>,
    listed: &'a [u32],
    box_corners: Option<[u32; 4]>,
    pub len: usize,
    /// Outward, if it has an area.
    pub normal: Option<Vector>,
}

impl Outline<'_> {
    /// The polytope's number for a corner, and where that is in the world.
    #[inline]
    pub fn corner(&self, at: usize) -> (u32, Vector) {
        let listed = self.box_corners.as_ref().map_or(self.listed, |corners| corners);
        let number = listed.get(at).copied().unwrap_or(at as u32);
        (number, self.polytope.to_world(self.polytope.corner(number as usize)))
    }
}
