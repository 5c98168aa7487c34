//! Tells the real features of a collider from the seams between its primitives.
//!
//! No adjacency is stored, and none would cover meshes that meet. So this asks the collider what else
//! lies at a contact's point.

use super::touch::{Touch, World, for_each_touch, height, rounding, widen};
use crate::contact::{Convex, Core, Cuboid, Polytope, Vector, overlap_along};
use hitscan_kernels::Real;

/// Normals whose cosine is at least this differ only by their rounding.
const SAME: f64 = 1.0 - 1.0 / (1 << 22) as f64;

/// A piece that a shape touches, among its neighbours.
pub(super) struct Surroundings<'a> {
    pub world: World<'a>,
    pub shape: &'a Polytope<'a>,
    pub touch: &'a Touch,
    pub piece: &'a Polytope<'a>,
}

/// The normal that a contact is to have.
#[derive(Clone, Copy)]
pub(super) enum Verdict {
    /// Its own, up to rounding.
    Real([f32; 3]),
    /// Its own leads into a neighbour, so it takes that of a face.
    Ghost([f32; 3]),
    /// None: its neighbours speak for it.
    Hidden,
}

impl Surroundings<'_> {
    pub fn verdict(&self) -> Verdict {
        let (piece, normal) = (self.piece, widen(self.touch.normal));
        let face = piece.face_towards(normal).filter(|_| piece.radius == 0.0);
        let face = face.map(|(_, face)| face).filter(|face| face.dot(normal) >= SAME);
        match face {
            Some(face) if is_flat(piece) || self.is_open(face) => Verdict::Real(face.to_result()),
            Some(_) => self.open_face(),
            None => self.at_edge(normal),
        }
    }

    /// Shows `visit` all that is within about `tolerance` of a point.
    fn around(&self, point: Vector, tolerance: f64, visit: &mut dyn FnMut(&Polytope)) {
        let point = &Cuboid::between(point, point).into();
        for_each_touch(self.world, point, tolerance as f32, &mut |_, other| visit(other));
    }

    /// The contact of an edge or a corner is a ghost if a neighbour rises above its plane.
    fn at_edge(&self, normal: Vector) -> Verdict {
        let (piece, point) = (self.piece, widen(self.touch.point));
        let face = self.flat_face(piece);
        let (mut is_ghost, mut is_outdone) = (false, false);
        self.around(point, rounding(piece), &mut |other| {
            let tolerance = rounding(piece) + rounding(other);
            is_ghost |= height(other, normal, point) > tolerance;
            // At a ridge, the way out is by the face that is the less deep.
            if let Some((normal, overlap)) = face
                && height(other, normal, point) <= tolerance
            {
                is_outdone |=
                    self.flat_face(other).is_some_and(|(_, less)| less < overlap - tolerance);
            }
        });
        match face {
            _ if !is_ghost => Verdict::Real(self.touch.normal),
            Some((normal, _)) if !is_outdone => Verdict::Ghost(normal.to_result()),
            _ if is_flat(piece) || piece.radius > 0.0 => Verdict::Hidden,
            _ => self.open_face(),
        }
    }

    /// The side of a flat piece that the shape's centre is on, and how deep the shape is along that.
    fn flat_face(&self, piece: &Polytope) -> Option<(Vector, f64)> {
        let corner = is_flat(piece).then(|| piece.to_world(piece.corner(0)))?;
        let (_, normal) = piece.face_towards(self.shape.center() - corner)?;
        Some((normal, overlap_along(piece, self.shape, normal)))
    }

    /// The least deep of a solid piece's open faces, of those that look towards the shape's centre if
    /// any do.
    fn open_face(&self) -> Verdict {
        let (piece, center) = (self.piece, self.shape.center());
        let (mut is_outside, mut best) = (false, (f64::INFINITY, Verdict::Hidden));
        piece.faces_near(center, 0.0, |normal, _| {
            is_outside |= height(piece, normal, center) < 0.0;
            0.0
        });
        let depth = if is_outside { 0.0 } else { f64::INFINITY };
        piece.faces_near(center, depth, |normal, _| {
            let overlap = overlap_along(piece, self.shape, normal);
            if height(piece, normal, center) < depth && overlap < best.0 && self.is_open(normal) {
                best = (overlap, Verdict::Ghost(normal.to_result()));
            }
            depth
        });
        best.1
    }

    /// Whether nothing lies against a face of a solid piece, where it is nearest to the contact or to
    /// the shape's centre.
    fn is_open(&self, normal: Vector) -> bool {
        /// From so many times its size away, the nearest point of a piece is on the face in question.
        const FAR: f64 = 1024.0;
        let (piece, tolerance) = (self.piece, rounding(self.piece));
        [widen(self.touch.point), self.shape.center()].into_iter().any(|near| {
            let far = near + normal * (FAR * (piece.size() + self.shape.size()));
            let nearest =
                piece.polytope_separation(&Cuboid::between(far, far).into(), f64::INFINITY);
            let point = nearest.map_or(near, |nearest| nearest.point);
            // A little in from the rim, where something may stand beside the face without covering it.
            let inward = normal.cross(piece.center() - point).cross(normal);
            let inward = inward * (8.0 * tolerance / inward.length()).smaller(1.0);
            let mut is_open = true;
            self.around(point + inward + normal * (3.0 * tolerance), tolerance, &mut |_| {
                is_open = false
            });
            is_open
        })
    }
}

fn is_flat(piece: &Polytope) -> bool {
    matches!(piece.core, Core::Triangle(_) | Core::Polygon(_))
}
