//! The convex pieces of a collider that lie near a shape.

use crate::contact::{Contact, Convex, Core, PieceVisitor, Polygon, Polytope, Round, Vector, ZERO};
use crate::search::{Collector, ConvexDistance, Hit, Search};
use core::cell::{Cell, RefCell};
use hitscan_kernels::{PADDING, Real};

/// Any collider, with its filters.
pub(super) type World<'a> = &'a dyn for<'q> Search<ConvexDistance<'q>>;

/// Identifies a piece within a collider.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PieceId {
    /// The instance and the part.
    pub body: [u32; 2],
    pub primitive: u32,
    /// Of the primitive, and of whatever else tells apart the pieces of one body.
    pub hash: u64,
}

/// A primitive or a part of one, in the world.
#[derive(Clone, Copy)]
pub(super) enum ConvexPiece<'a> {
    /// By far the most common, and the only kind that is small enough to keep.
    Triangle(&'a [Vector; 3]),
    /// With the normal of its contact, if it stands for an unbounded primitive, such as a plane.
    Other(&'a Polytope<'a>, Option<Vector>),
}

impl ConvexPiece<'_> {
    /// How far rounding may have moved it.
    #[inline]
    pub fn rounding(self) -> f64 {
        let extent = match self {
            ConvexPiece::Triangle([a, b, c]) => {
                a.abs().larger(b.abs()).larger(c.abs()).largest_magnitude()
            }
            ConvexPiece::Other(polytope, _) => polytope.extent(),
        };
        extent * f64::from(PADDING / 2.0)
    }

    /// How far it reaches along `normal` from `origin`.
    #[inline]
    pub fn height(self, normal: Vector, origin: Vector) -> f64 {
        let of = |point: Vector| (point - origin).dot(normal);
        match self {
            ConvexPiece::Triangle(&[a, b, c]) => of(a).larger(of(b)).larger(of(c)),
            ConvexPiece::Other(polytope, _) => of(polytope.support(normal)) + polytope.radius,
        }
    }

    /// The normal of the side that `point` is on, if it is flat and has an area.
    #[inline]
    pub fn side_towards(self, point: Vector) -> Option<Vector> {
        match self {
            ConvexPiece::Triangle(corners) => {
                let front = Polygon(corners).front()?;
                Some(if front.dot(point - corners[0]) < 0.0 { -front } else { front })
            }
            ConvexPiece::Other(polygon, _) if self.is_flat() => {
                Some(polygon.face_towards(point - polygon.to_world(polygon.corner(0)))?.1)
            }
            ConvexPiece::Other(..) => None,
        }
    }

    #[inline]
    pub fn is_flat(self) -> bool {
        matches!(
            self,
            ConvexPiece::Triangle(_)
                | ConvexPiece::Other(Polytope { core: Core::Polygon(_), .. }, _)
        )
    }

    /// Whether `point` is in it, or no more than `within` from it.
    pub fn is_near(self, point: Vector, within: f64) -> bool {
        let point = Round::<false> { center: point, half_axis: ZERO, radius: 0.0 };
        let nearest = match self {
            ConvexPiece::Triangle(corners) => Some(Polygon(*corners).separation(&point)),
            ConvexPiece::Other(polytope, _) => polytope.polytope_separation(&point.into(), within),
        };
        nearest.is_some_and(|nearest| nearest.distance <= within)
    }

    /// Its contact with `shape`, as if nothing else were there. A gap beyond `within` may be left out.
    pub fn contact(self, shape: &Polytope, within: f64) -> Option<Contact> {
        match self {
            ConvexPiece::Triangle(corners) => Polygon(*corners).polytope_separation(shape, within),
            ConvexPiece::Other(polytope, None) => polytope.polytope_separation(shape, within),
            ConvexPiece::Other(_, Some(normal)) => {
                let lowest = shape.support(-normal) - normal * shape.radius;
                let gap = -self.height(normal, lowest);
                Some(Contact::across(gap, 0.0, lowest - normal * gap, normal))
            }
        }
    }
}

/// Shows `visit` each piece within `margin` of `shape`, in no promised order. It may also show some
/// that are a little farther, and which ones depends on the backend and the tree.
pub(super) fn for_each_piece(
    world: World,
    shape: &Polytope,
    margin: f32,
    visit: &mut dyn FnMut(&PieceId, ConvexPiece),
) {
    let (last, visit) = (Cell::new(None), RefCell::new(visit));
    let observer = |show: &dyn Fn(PieceVisitor)| {
        // There is none if a filter has turned the hit away.
        let Some(id) = last.take() else { return };
        show(&|piece, normal| {
            let mut visit = visit.borrow_mut();
            match (&piece.core, normal) {
                (Core::Triangle(corners), _) => visit(&id, ConvexPiece::Triangle(corners)),
                (_, None) => visit(&id, ConvexPiece::Other(piece, None)),
                (_, Some(towards)) => {
                    let hash = mix(id.hash, [shape.farthest(-towards) as u32, 0]);
                    visit(&PieceId { hash, ..id }, ConvexPiece::Other(piece, normal));
                }
            }
        });
    };
    if let Some(query) = ConvexDistance::new(shape, margin) {
        world.search(&query.observed(&observer), &mut LastId(&last));
    }
}

/// Keeps the id of the last hit.
struct LastId<'a>(&'a Cell<Option<PieceId>>);

impl Collector for LastId<'_> {
    fn limit(&self) -> f32 {
        f32::INFINITY
    }

    fn take(&mut self, &Hit { instance, part, primitive, solid, cell, .. }: &Hit) {
        let [x, y, z] = cell.map(i32::cast_unsigned);
        let hash = [[primitive, solid], [x, y], [z, 0]].into_iter().fold(0, mix);
        self.0.set(Some(PieceId { body: [instance, part], primitive, hash }));
    }

    #[cfg(not(microcontroller))]
    fn needs_contacts(&self) -> bool {
        false
    }
}

/// Mixes two words into a hash.
#[inline]
pub(super) fn mix(hash: u64, [low, high]: [u32; 2]) -> u64 {
    let stirred = (hash ^ (u64::from(high) << 32 | u64::from(low))).wrapping_add(1);
    let stirred = stirred.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    stirred ^ stirred >> 29
}
