//! The faces and edges of a polytope's core.

use super::polytope::{Core, Polytope};
use super::vector::{AXES, THINNEST, Vector, ZERO, highest, widen};
use core::array::from_fn;
use hitscan_kernels::{PADDING, Planes, Real, Vec3};

/// An edge, in the world.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub from: Vector,
    /// Its direction, at any length.
    pub along: Vector,
    /// A direction from it into each of its faces, or zeros if it has none.
    pub into_faces: [Vector; 2],
}

/// The flag of a hull's face that is within the depth being searched. Of the other flags, bit i is set
/// if the face's normal may point along view direction i, and bit 3 + i if it may point against it.
const NEAR: u32 = 1 << 6;

/// How many rows of faces have their flags cached.
const KNOWN_ROWS: usize = 16;

/// A point in a hull's frame, for measuring its depth behind the hull's planes. Plain `f32` is the same
/// on every CPU.
struct LocalPoint {
    point: Vec3<f32>,
    slack: f32,
    per_unit: f64,
}

impl LocalPoint {
    /// A length of the world, in the hull's frame.
    #[inline]
    fn local(&self, length: f64) -> f32 {
        (length * self.per_unit) as f32
    }

    /// A little less than how far it is behind each plane.
    #[inline]
    fn behind(&self, planes: &Planes) -> [f32; Planes::LANES] {
        let heights = heights(planes, self.point);
        from_fn(|lane| planes.offsets[lane] - heights[lane] - self.slack)
    }

    #[inline]
    fn classify(
        &self,
        planes: &Planes,
        depth: f64,
        views: Option<&[Vec3<f32>; 3]>,
    ) -> [u32; Planes::LANES] {
        let (behind, depth) = (self.behind(planes), self.local(depth));
        let mut classes = behind.map(|behind| if behind <= depth { NEAR } else { 0 });
        let Some(views) = views else { return classes.map(|class| class | (NEAR - 1)) };
        for (bit, &view) in views.iter().enumerate() {
            for (class, rise) in classes.iter_mut().zip(heights(planes, view)) {
                *class |=
                    u32::from(rise >= -PADDING) << bit | u32::from(rise <= PADDING) << (3 + bit);
            }
        }
        classes
    }
}

#[inline]
fn heights(Planes { normals: [x, y, z], .. }: &Planes, of: Vec3<f32>) -> [f32; Planes::LANES] {
    from_fn(|lane| x[lane] * of.x + y[lane] * of.y + z[lane] * of.z)
}

#[inline]
fn bits(flags: [bool; Planes::LANES]) -> u32 {
    flags.iter().enumerate().fold(0, |bits, (lane, &flag)| bits | u32::from(flag) << lane)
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
    /// perhaps of others, with a little less than how far behind it is. `visit` returns a new depth.
    #[inline]
    pub(crate) fn faces_near(
        &self,
        witness: Vector,
        mut depth: f64,
        mut visit: impl FnMut(Vector, f64) -> f64,
    ) {
        match self.core {
            Core::Box(_) => {
                for axis in self.axes.0 {
                    visit(axis, f64::NEG_INFINITY);
                    visit(-axis, f64::NEG_INFINITY);
                }
            }
            Core::Triangle(_) | Core::Polygon(_) => {
                if let Some(front) = self.front() {
                    visit(self.axes.times(front), f64::NEG_INFINITY);
                    visit(-self.axes.times(front), f64::NEG_INFINITY);
                }
            }
            Core::Hull(hull) => {
                let local_point = self.local_point(witness);
                for (row, planes) in hull.planes.iter().enumerate() {
                    let behind = local_point.behind(planes);
                    let mut lanes = bits(behind.map(|behind| behind <= local_point.local(depth)));
                    while lanes != 0 {
                        let lane = lanes.trailing_zeros() as usize % Planes::LANES;
                        lanes &= lanes - 1;
                        if row * Planes::LANES + lane < hull.header.faces as usize {
                            let normal = self.axes.times(widen(planes.normal(lane)));
                            depth = visit(normal, f64::from(behind[lane]) * self.scale);
                        }
                    }
                }
            }
        }
    }

    /// Shows `visit` each edge of those faces. Of a hull, it may leave out any that is on the silhouette
    /// from none of the directions `seen_along`.
    pub(super) fn edges_near(
        &self,
        (witness, depth): (Vector, f64),
        seen_along: Option<[Vector; 3]>,
        visit: &mut dyn FnMut(&Edge),
    ) {
        let mut show = |from: Vector, along: Vector, [left, right]: [Vector; 2]| {
            let into_faces = [self.axes.times(left), self.axes.times(right)];
            visit(&Edge { from: self.to_world(from), along: self.axes.times(along), into_faces })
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
                let (local_point, has_faces) = (self.local_point(witness), hull.header.faces > 0);
                let views = seen_along.map(|views| {
                    views.map(|view| {
                        self.axes.transpose_times(view.normalized().unwrap_or(ZERO)).narrow()
                    })
                });
                let classify =
                    |planes: &Planes| local_point.classify(planes, depth, views.as_ref());
                let mut known = [[0; Planes::LANES]; KNOWN_ROWS];
                known.iter_mut().zip(hull.planes).for_each(|(row, planes)| *row = classify(planes));
                let class = |face: usize| match known.as_flattened().get(face) {
                    Some(&class) => class,
                    None => classify(&hull.planes[face / Planes::LANES])[face % Planes::LANES],
                };
                for edge in hull.edges {
                    let [left, right] = edge.faces.map(|face| face as usize);
                    let both = class(left) | class(right);
                    if !has_faces | (both & NEAR != 0) & (both & both >> 3 & 7 != 0) {
                        let normal = |face| if has_faces { widen(hull.normal(face)) } else { ZERO };
                        let from = self.corner(edge.from as usize);
                        let along = self.corner(edge.to as usize) - from;
                        show(from, along, [normal(left).cross(along), along.cross(normal(right))]);
                    }
                }
            }
        }
    }

    /// The directions of its edges, if there are only three.
    pub(super) fn edge_directions(&self) -> Option<[Vector; 3]> {
        match self.core {
            Core::Box(_) => Some(self.axes.0),
            Core::Triangle([a, b, c]) => Some([b - a, c - b, a - c]),
            _ => None,
        }
    }

    #[inline]
    fn local_point(&self, point: Vector) -> LocalPoint {
        let extent = (self.bounds.center - self.origin).largest_magnitude() + self.bounds.size();
        let (point, per_unit) = (self.to_local(point).narrow(), 1.0 / self.scale);
        let slack = ((extent * per_unit) as f32 + point.largest_magnitude()) * (4.0 * PADDING);
        LocalPoint { point, slack, per_unit }
    }

    /// The number and the outward normal of the face whose normal is closest to `direction`, of those
    /// at the farthest corner. Faces 2 i and 2 i + 1 of a box are the low and the high one on axis i.
    pub(crate) fn face_towards(&self, direction: Vector) -> Option<(usize, Vector)> {
        let local = self.axes.transpose_times(direction);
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
                // Only the faces at the support point count: another may have a closer normal, but lies
                // farther back.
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

    /// The corners of that face, or all corners of a core that has no faces.
    pub(crate) fn supporting_face(&self, direction: Vector) -> SupportingFace<'_> {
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
        SupportingFace { polytope: self, listed, box_corners, len, normal }
    }
}

/// The corners of a face in order, either way round. There may be only one or two.
pub(crate) struct SupportingFace<'a> {
    pub polytope: &'a Polytope<'a>,
    listed: &'a [u32],
    box_corners: Option<[u32; 4]>,
    pub len: usize,
    /// Outward, if it has an area.
    pub normal: Option<Vector>,
}

impl SupportingFace<'_> {
    /// The polytope's number for a corner, and where that is in the world.
    #[inline]
    pub fn corner(&self, at: usize) -> (u32, Vector) {
        let listed = self.box_corners.as_ref().map_or(self.listed, |corners| corners);
        let number = listed.get(at).copied().unwrap_or(at as u32);
        (number, self.polytope.to_world(self.polytope.corner(number as usize)))
    }
}
