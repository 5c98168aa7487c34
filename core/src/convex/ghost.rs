//! Tells the real features of a collider from the seams between its primitives.
//!
//! No adjacency is stored, and none would cover meshes that meet. So this asks the collider what else
//! lies at a contact's point.

use super::candidate::{Subject, Touch};
use super::piece::{Piece, World, for_each_piece, widen};
use crate::contact::{Convex, Cuboid, Polytope, Vector};
use hitscan_kernels::Real;

/// A piece that a shape touches, among its neighbours.
pub(super) struct Surroundings<'a> {
    pub world: World<'a>,
    pub subject: &'a Subject<'a>,
    pub touch: &'a Touch,
    pub piece: Piece<'a>,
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
        let (face, solid) = match piece {
            Piece::Other(solid, _) if !piece.is_flat() => match solid.radius {
                0.0 => (solid.face_towards(normal).map(|(_, face)| face), Some(solid)),
                _ => (None, None),
            },
            _ => (piece.side_towards(self.subject.center), None),
        };
        // A normal is the face's if rounding could account for the tilt between them, up to 3°.
        let span = self.subject.shape.size() + f64::from(self.touch.gap.abs());
        let tilt = (16.0 * piece.rounding() / span).larger(1.0 / 1024.0).smaller(0.05);
        let same = 1.0 - tilt * tilt / 2.0;
        match (face, solid) {
            (Some(face), Some(solid)) if face.dot(normal) >= same && !self.is_open(solid, face) => {
                self.open_face(solid)
            }
            (Some(face), _) if face.dot(normal) >= same => Verdict::Real(face.to_result()),
            (_, Some(solid)) => self.at_edge(None).unwrap_or_else(|| self.open_face(solid)),
            _ => self.at_edge(face).unwrap_or(Verdict::Hidden),
        }
    }

    /// Shows `visit` all that is within `tolerance` of a point, and perhaps more.
    fn around(&self, point: Vector, tolerance: f64, visit: &mut dyn FnMut(Piece)) {
        let point = &Cuboid::between(point, point).into();
        for_each_piece(self.world, point, 2.0 * tolerance as f32, &mut |_, other| visit(other));
    }

    /// The contact of an edge or a corner is a ghost if a neighbour rises above its plane. Then it takes
    /// the normal of `face`, unless that is none or is not the way out.
    fn at_edge(&self, face: Option<Vector>) -> Option<Verdict> {
        let (subject, rounding) = (self.subject, self.piece.rounding());
        let (point, normal) = (widen(self.touch.point), widen(self.touch.normal));
        let (mut is_ghost, mut face) =
            (false, face.map(|it| (it, subject.gap_along(self.piece, it))));
        self.around(point, rounding, &mut |other| {
            let tolerance = rounding + other.rounding();
            let rises = !is_ghost && other.height(normal, point) > tolerance;
            // At a ridge, the way out is by the face that is much the less deep.
            let outdoes = face.is_some_and(|(face, gap)| {
                other.height(face, point) <= tolerance
                    && other.side_towards(subject.center).is_some_and(|side| {
                        subject.gap_along(other, side) > gap.larger(gap / 2.0) + tolerance
                    })
            });
            if (rises || outdoes) && other.is_near(point, rounding) {
                (is_ghost, face) = (is_ghost || rises, face.filter(|_| !outdoes));
            }
        });
        match is_ghost {
            true => face.map(|(face, _)| Verdict::Ghost(face.to_result())),
            false => Some(Verdict::Real(self.touch.normal)),
        }
    }

    /// The least deep of a solid's open faces, of those that look towards the shape's centre if any do.
    fn open_face(&self, solid: &Polytope) -> Verdict {
        let (piece, center) = (self.piece, self.subject.center);
        let (mut is_outside, mut best) = (false, (f64::NEG_INFINITY, Verdict::Hidden));
        solid.faces_near(center, 0.0, |normal, _| {
            is_outside |= piece.height(normal, center) < 0.0;
            0.0
        });
        let depth = if is_outside { 0.0 } else { f64::INFINITY };
        solid.faces_near(center, depth, |normal, _| {
            let gap = self.subject.gap_along(piece, normal);
            if piece.height(normal, center) < depth && gap > best.0 && self.is_open(solid, normal) {
                best = (gap, Verdict::Ghost(normal.to_result()));
            }
            depth
        });
        best.1
    }

    /// Whether nothing lies against a face of a solid, where it is nearest to the contact or to the
    /// shape's centre.
    fn is_open(&self, solid: &Polytope, normal: Vector) -> bool {
        /// From so many times its size away, the nearest point of a solid is on the face in question.
        const FAR: f64 = 1024.0;
        let tolerance = self.piece.rounding();
        [widen(self.touch.point), self.subject.center].into_iter().any(|near| {
            let far = near + normal * (FAR * (solid.size() + self.subject.shape.size()));
            let nearest =
                solid.polytope_separation(&Cuboid::between(far, far).into(), f64::INFINITY);
            let point = nearest.map_or(near, |nearest| nearest.point);
            // A little in from the rim, where something may stand beside the face without covering it.
            let inward = normal.cross(solid.center() - point).cross(normal);
            let inward = inward * (8.0 * tolerance / inward.length()).smaller(1.0);
            let (above, mut is_open) = (point + inward + normal * (3.0 * tolerance), true);
            self.around(above, tolerance, &mut |other| {
                is_open = is_open && !other.is_near(above, tolerance);
            });
            is_open
        })
    }
}
