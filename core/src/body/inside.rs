//! Bodies that are inside one another without touching.
//!
//! Each primitive is then wholly in or wholly out, and so is any box that the other's surface does not
//! enter. One point decides for all that is in such a box, so a mesh may have any number of islands.

use super::nearest::touches;
use super::pair::Candidate;
use super::placed::Body;
use super::walk::{PairTest, Walk, for_each_piece_near};
use crate::contact::{InverseSphere, PairPrimitive, Vector, ZERO};
use crate::geometry::{Aabb, Affine};
use crate::search::{Contents, DONE, Piece, SingleSolid, UNBOUNDED};
use crate::tree::{Measure, Subtree, Tree};
use core::cell::Cell;
use hitscan_kernels::Vec3;

/// Whether two bodies [touch](touches), or any of one is inside the other, as
/// [`contains_point`](crate::Collider::contains_point) has it. This is the test for a trigger.
pub fn overlaps(a: &Body, b: &Body) -> bool {
    touches(a, b) || a.has_meshes && has_any(b, true, a) || b.has_meshes && has_any(a, true, b)
}

/// Whether all of `inner`, which is not empty, is inside the closed meshes of `outer` and touches nothing.
pub fn encloses(outer: &Body, inner: &Body) -> bool {
    outer.has_meshes
        && !touches(outer, inner)
        && !has_any(inner, false, outer)
        && has_any(inner, true, outer)
}

/// Whether any primitive of `inner` is inside `outer`, or else whether any is outside.
fn has_any(inner: &Body, is_inside: bool, outer: &Body) -> bool {
    let bounds = if is_inside { outer.bounds } else { Aabb::new([-UNBOUNDED; 3], [UNBOUNDED; 3]) };
    let limit = &Cell::new(0.0);
    inner.pieces_near((bounds, &outer.frame), (Measure::Touch, 0.0), &|| limit.get(), &|piece| {
        let search = &mut Search {
            outer,
            is_inside,
            to_outer: outer.frame.inverse().after(piece.to_world),
            limit,
        };
        if let Contents::BoundsOnly = piece.contents {
            return search.may_hold_match(piece, piece.tree.root.bounds);
        }
        // The walk needs a second piece, but reads only its box, so any primitive will do.
        let stand_in = &SingleSolid(
            PairPrimitive::InverseSphere(InverseSphere { center: ZERO, radius: 0.0 }),
            &|hit| hit,
        );
        let (tree, contents) = (Tree::leaf(0, bounds), Contents::Solids(stand_in));
        let region = &Piece { tree, contents, to_world: &outer.frame, ..*piece };
        Walk::at_start([piece, region], Measure::Touch, 0.0, search);
        false
    });
    limit.get() == DONE
}

/// Searches one piece for a primitive that is inside `outer`, or for one that is outside, as
/// `is_inside` says.
struct Search<'a> {
    outer: &'a Body<'a>,
    is_inside: bool,
    to_outer: Affine,
    limit: &'a Cell<f32>,
}

impl Search<'_> {
    fn is_match(&self, point: Vector) -> bool {
        self.outer.contains(self.to_outer.point(point).to_result()) == self.is_inside
    }

    fn may_hold_match(&self, piece: &Piece, bounds: Aabb) -> bool {
        let bare_box =
            &Piece { tree: Tree::leaf(0, bounds), contents: Contents::BoundsOnly, ..*piece };
        for_each_piece_near(bare_box, self.outer, (Measure::Touch, 0.0), &Cell::new(0.0), &|_| ())
            || self.is_match(Vec3::from(bounds.center()).widen())
    }
}

impl PairTest for Search<'_> {
    fn limit(&self) -> f32 {
        self.limit.get()
    }

    fn filters_subtrees(&self) -> bool {
        true
    }

    fn wants(&mut self, [piece, _]: [&Piece; 2], [subtree, _]: &[Subtree; 2]) -> bool {
        self.may_hold_match(piece, subtree.bounds)
    }

    fn test(&mut self, [own, _]: [&Candidate; 2]) -> Option<Vector> {
        let placed = &own.placed();
        let normal = placed.front().unwrap_or(Vec3::new(0.0, 0.0, 1.0));
        if self.is_match(own.primitive.corners().next()?) {
            own.hit(placed, [placed.corners().next()?, normal, ZERO], 0.0, 0.0)?;
            self.limit.set(DONE);
        }
        None
    }
}
