//! Ghost contacts: tells the real edges of a collider from the internal ones between its primitives.
//!
//! No adjacency is stored, and none would cover meshes that meet. So this asks the collider what else
//! lies at a contact's point.

use super::candidate::{PieceContact, QueryShape};
use super::piece::{ConvexPiece, World, for_each_piece};
use crate::contact::{Convex, Cuboid, Polytope, Vector, widen};
use hitscan_kernels::Real;

/// Tests a shape's contact with one piece against that piece's neighbours.
pub(super) struct GhostTest<'a> {
    pub world: World<'a>,
    pub query: &'a QueryShape<'a>,
    pub contact: &'a PieceContact,
    pub piece: ConvexPiece<'a>,
}

/// The normal that a contact is to have.
#[derive(Clone, Copy)]
pub(super) enum ContactNormal {
    /// The contact is real, and keeps its normal, up to rounding.
    Real([f32; 3]),
    /// Its normal leads into a neighbour, so it takes that of a face.
    Ghost([f32; 3]),
    /// The contact is dropped: those of its neighbours cover it.
    Hidden,
}

impl GhostTest<'_> {
    pub fn classify(&self) -> ContactNormal {
        let (piece, normal) = (self.piece, widen(self.contact.normal));
        let (face, solid) = match piece {
            ConvexPiece::Other(solid, _) if !piece.is_flat() => match solid.radius {
                0.0 => (solid.face_towards(normal).map(|(_, face)| face), Some(solid)),
                _ => (None, None),
            },
            _ => (piece.side_towards(self.query.center), None),
        };
        // A normal is the face's if rounding could account for the tilt between them, up to 3°.
        let span = self.query.shape.size() + f64::from(self.contact.gap.abs());
        let tilt = (16.0 * piece.rounding() / span).larger(1.0 / 1024.0).smaller(0.05);
        let same = 1.0 - tilt * tilt / 2.0;
        match (face, solid) {
            (Some(face), Some(solid)) if face.dot(normal) >= same && !self.is_open(solid, face) => {
                self.open_face(solid)
            }
            (Some(face), _) if face.dot(normal) >= same => ContactNormal::Real(face.to_result()),
            (_, Some(solid)) => self.at_edge(None).unwrap_or_else(|| self.open_face(solid)),
            _ => self.at_edge(face).unwrap_or(ContactNormal::Hidden),
        }
    }

    /// Shows `visit` all that is within `tolerance` of a point, and perhaps more.
    fn around(&self, point: Vector, tolerance: f64, visit: &mut dyn FnMut(ConvexPiece)) {
        let point = &Cuboid::between(point, point).into();
        for_each_piece(self.world, point, 2.0 * tolerance as f32, &mut |_, other| visit(other));
    }

    /// The contact of an edge or a corner is a ghost if a neighbour rises above its plane. It then
    /// takes the normal of `face`. The result is `None` if there is no such face, or a neighbour's is
    /// much less deep.
    fn at_edge(&self, face: Option<Vector>) -> Option<ContactNormal> {
        let (query, rounding) = (self.query, self.piece.rounding());
        let (point, normal) = (widen(self.contact.point), widen(self.contact.normal));
        let (mut is_ghost, mut face) =
            (false, face.map(|it| (it, query.gap_along(self.piece, it))));
        self.around(point, rounding, &mut |other| {
            let tolerance = rounding + other.rounding();
            let rises = !is_ghost && other.height(normal, point) > tolerance;
            // At a ridge, a neighbouring face that is less than half as deep gives the normal instead.
            let is_shallower = face.is_some_and(|(face, gap)| {
                other.height(face, point) <= tolerance
                    && other.side_towards(query.center).is_some_and(|side| {
                        query.gap_along(other, side) > gap.larger(gap / 2.0) + tolerance
                    })
            });
            if (rises || is_shallower) && other.is_near(point, rounding) {
                (is_ghost, face) = (is_ghost || rises, face.filter(|_| !is_shallower));
            }
        });
        match is_ghost {
            true => face.map(|(face, _)| ContactNormal::Ghost(face.to_result())),
            false => Some(ContactNormal::Real(self.contact.normal)),
        }
    }

    /// The least deep of a solid's open faces, of those that point towards the shape's centre if any
    /// do.
    fn open_face(&self, solid: &Polytope) -> ContactNormal {
        let (piece, center) = (self.piece, self.query.center);
        let (mut is_outside, mut best) = (false, (f64::NEG_INFINITY, ContactNormal::Hidden));
        solid.faces_near(center, 0.0, |normal, _| {
            is_outside |= piece.height(normal, center) < 0.0;
            0.0
        });
        let depth = if is_outside { 0.0 } else { f64::INFINITY };
        solid.faces_near(center, depth, |normal, _| {
            let gap = self.query.gap_along(piece, normal);
            if piece.height(normal, center) < depth && gap > best.0 && self.is_open(solid, normal) {
                best = (gap, ContactNormal::Ghost(normal.to_result()));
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
        [widen(self.contact.point), self.query.center].into_iter().any(|near| {
            let far = near + normal * (FAR * (solid.size() + self.query.shape.size()));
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
