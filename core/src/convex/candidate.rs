//! What is known of a shape's contact with one piece. The exact test is costly, so it runs only when a
//! lower bound on the gap cannot decide.

use super::piece::{ConvexPiece, PieceId};
use crate::contact::{Contact, Convex, Core, Cuboid, Polytope, Vector};
use core::array::from_fn;
use hitscan_kernels::{PADDING, Planes, Real, Vec3};

/// A shape whose manifolds are wanted.
pub(super) struct QueryShape<'a> {
    pub shape: &'a Polytope<'a>,
    pub center: Vector,
    pub margin: f64,
    /// How far rounding may have moved it.
    pub rounding: f64,
    /// How far a point may miss a face or the margin. It is well within what the kernels pass.
    pub slack: f64,
}

impl<'a> QueryShape<'a> {
    pub fn new(shape: &'a Polytope<'a>, margin: f32) -> Self {
        let rounding = ConvexPiece::Other(shape, None).rounding();
        let slack = (shape.size() + rounding) * f64::from(PADDING / 8.0);
        QueryShape { shape, center: shape.center(), margin: margin.into(), rounding, slack }
    }

    /// Its lowest point along a normal.
    #[inline]
    pub fn lowest(&self, normal: Vector) -> Vector {
        self.shape.support(-normal) - normal * self.shape.radius
    }

    /// The gap along a normal between it and a piece.
    #[inline]
    pub fn gap_along(&self, piece: ConvexPiece, normal: Vector) -> f64 {
        -piece.height(normal, self.lowest(normal))
    }

    /// The widest gap between a triangle and a plane of the shape.
    fn gap_beyond_faces(&self, corners: &[Vector; 3]) -> f64 {
        let shape = self.shape;
        let local = |corner: usize| shape.axes.transpose_times(corners[corner] - shape.origin);
        let (a, b, c) = (local(0), local(1), local(2));
        let gap = match shape.core {
            Core::Box(half) => {
                let gaps = a.smaller(b).smaller(c).larger(-a.larger(b).larger(c)) - half;
                gaps.x.larger(gaps.y).larger(gaps.z)
            }
            Core::Hull(hull) => {
                let (a, b, c, mut gaps) = (a.narrow(), b.narrow(), c.narrow(), [f32::MIN; _]);
                for Planes { normals: [x, y, z], offsets } in hull.planes {
                    gaps = from_fn::<_, { Planes::LANES }, _>(|lane| {
                        let normal = Vec3::new(x[lane], y[lane], z[lane]);
                        let least = a.dot(normal).smaller(b.dot(normal)).smaller(c.dot(normal));
                        (least - offsets[lane]).larger(gaps[lane])
                    });
                }
                gaps.into_iter().fold(f32::MIN, Real::larger).into()
            }
            _ => f64::NEG_INFINITY,
        };
        gap - shape.radius
    }

    /// Whether a corner of a piece is plainly inside it.
    pub fn holds_corner_of(&self, piece: ConvexPiece) -> bool {
        let ConvexPiece::Triangle(corners) = piece else { return false };
        // With fewer corners it has no planes to be behind.
        self.shape.corner_count() > 3
            && corners.iter().any(|&corner| {
                let gap = self.gap_beyond_faces(&[corner; 3]) + self.shape.radius;
                gap < -4.0 * self.rounding
            })
    }

    /// The contact along a flat piece's normal at the place where the shape passes through it, if it does.
    /// A slender shape that leans has no face over any piece that it touches.
    pub fn piercing(&self, piece: ConvexPiece) -> Option<PieceContact> {
        let face = piece.side_towards(self.center)?;
        let lowest = self.lowest(face);
        let share = piece.height(face, lowest) / (self.center - lowest).dot(face);
        let point = lowest + (self.center - lowest) * share;
        if !((0.0..=1.0).contains(&share) && piece.is_near(point, piece.rounding())) {
            return None;
        }
        let length = 4.0 * self.shape.size();
        let below = Cuboid::between(point - face * length, point - face * length);
        let gap =
            (self.shape.polytope_touch(&below.into(), face, length)?.distance - length) as f32;
        Some(PieceContact { gap, point: point.to_result(), normal: face.to_result() })
    }

    /// The contact of the lowest point with a triangle's `face`, if it is plainly over that, and so is
    /// the place where the shape goes in.
    fn face_contact(&self, corners: &[Vector; 3], face: Vector) -> Option<Contact> {
        let lowest = self.lowest(face);
        let (gap, rise) = ((lowest - corners[0]).dot(face), (self.center - lowest).dot(face));
        let (foot, depth) = (lowest - face * gap, (-gap).larger(0.0));
        let entry = if gap < 0.0 { lowest + (self.center - lowest) * (depth / rise) } else { foot };
        let is_over = (0..3).all(|from| {
            let along = corners[(from + 1) % 3] - corners[from];
            let inward = face.cross(along);
            let sign = inward.dot(corners[(from + 2) % 3] - corners[from]).signum();
            [foot, entry].into_iter().all(|point| {
                let inset = inward.dot(point - corners[from]) * sign;
                inset >= 0.0 && inset * inset >= depth * depth * along.length_squared()
            })
        });
        is_over.then(|| Contact::across(gap, self.shape.size(), foot, face))
    }
}

/// The contact of a shape with one piece, as if nothing else were there.
#[derive(Clone, Copy)]
pub(super) struct PieceContact {
    /// Negative for an overlap.
    pub gap: f32,
    pub point: [f32; 3],
    pub normal: [f32; 3],
}

impl From<Contact> for PieceContact {
    #[inline]
    fn from(Contact { distance, depth, point, normal, .. }: Contact) -> PieceContact {
        PieceContact {
            gap: (distance - depth) as f32,
            point: point.to_result(),
            normal: normal.to_result(),
        }
    }
}

/// A total order of pieces, deepest first.
pub(super) type Rank = (f32, PieceId);

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub id: PieceId,
    /// A lower bound on the gap, up to rounding. The exact test raises it.
    pub gap: f32,
    /// The side of a flat piece that the shape's centre is on, or zeros, and the gap along that.
    pub face: [f32; 3],
    pub face_gap: f32,
    /// The rounding error of the piece and the shape together.
    pub rounding: f32,
    /// The exact test's answer, once it has been needed: none if it is beyond the margin.
    pub contact: Option<Option<PieceContact>>,
    /// Whether it has had its chance to start a manifold.
    pub is_considered: bool,
}

impl Candidate {
    #[inline]
    pub fn new(query: &QueryShape, id: &PieceId, piece: ConvexPiece) -> Candidate {
        let face = piece.side_towards(query.center);
        let face_gap = face.map_or(f32::MIN, |face| query.gap_along(piece, face) as f32);
        Candidate {
            id: *id,
            gap: face_gap,
            face: face.map_or([0.0; 3], Vec3::to_result),
            face_gap,
            rounding: (query.rounding + piece.rounding()) as f32,
            contact: None,
            is_considered: false,
        }
    }

    #[inline]
    pub fn rank(&self) -> Rank {
        (self.gap, self.id)
    }

    /// Raises the bound on its gap, by whichever axes are cheap to try.
    pub fn tighten(&mut self, query: &QueryShape, piece: ConvexPiece) {
        let gap = match piece {
            ConvexPiece::Triangle(corners) => query.gap_beyond_faces(corners),
            ConvexPiece::Other(Polytope { bounds, .. }, _) => {
                let gap = |axis: Vector| {
                    query.gap_along(piece, axis * axis.dot(query.center - bounds.center).signum())
                };
                bounds.axes.map(gap).into_iter().fold(f64::MIN, Real::larger)
            }
        };
        self.gap = (gap as f32).larger(self.gap);
    }

    /// The exact test.
    pub fn exact_contact(
        &mut self,
        query: &QueryShape,
        piece: ConvexPiece,
    ) -> Option<PieceContact> {
        if let Some(known) = self.contact {
            return known;
        }
        // The contact can be on the triangle's face only if no other axis gives a wider gap.
        let plain = match piece {
            ConvexPiece::Triangle(corners) if self.gap <= self.face_gap + self.rounding => {
                piece.side_towards(query.center).and_then(|face| query.face_contact(corners, face))
            }
            _ => None,
        };
        let contact = plain.or_else(|| piece.contact(query.shape, query.margin + query.slack));
        let contact = contact
            .map(PieceContact::from)
            .filter(|contact| f64::from(contact.gap) <= query.margin);
        // A bound that is within rounding of the exact gap is kept, so that pieces which tie with it
        // need no test.
        let gap = contact.map_or(f32::INFINITY, |contact| contact.gap);
        if gap > self.gap + self.rounding {
            self.gap = gap;
        }
        *self.contact.insert(contact)
    }
}
