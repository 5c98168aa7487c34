//! Every pair of primitives that touch.

use super::hit::PairHit;
use super::pair::{Candidate, Pair};
use super::placed::Body;
use super::walk::{PairTest, Walk, for_each_piece_pair};
use crate::collider::Collider;
use crate::contact::{PairPrimitive, Vector, touch_beyond_shared};
use crate::search::{Flow, Piece};
use crate::tree::Measure;
use core::cell::{Cell, RefCell};

/// Calls back for every pair of primitives that touch, in no promised order. The callback returns `()`,
/// or a [`Flow`] to end the search.
///
/// Each normal and depth is the shortest way to part those two primitives alone, without pushing a
/// triangle behind the other. To move a body, use [`contacts`](super::contacts).
#[inline]
pub fn for_each_pair<R: Into<Flow>>(a: &Body, b: &Body, mut callback: impl FnMut(&PairHit) -> R) {
    report([a, b], &|_| true, &mut |hit| callback(hit).into());
}

/// Calls back once for every two triangles of a collider that touch anywhere but at the corners, or the
/// edge, that they share. The lesser by the tie rule is `a`.
///
/// Corners are shared if they are in the same place, whatever their indices. Triangles with no area are
/// left out, and a triangle that is given twice touches its twin.
#[inline]
pub fn for_each_self_intersection<R: Into<Flow>>(
    collider: &impl Collider,
    mut callback: impl FnMut(&PairHit) -> R,
) {
    self_intersections(&Body::from(collider), &mut |hit| callback(hit).into());
}

fn self_intersections(body: &Body, callback: &mut dyn FnMut(&PairHit) -> Flow) {
    let counts = |Pair { candidates, placed }: &Pair| match placed {
        [PairPrimitive::Triangle(a, _), PairPrimitive::Triangle(b, _)] => {
            candidates[0].rank() < candidates[1].rank() && touch_beyond_shared(a, b)
        }
        _ => false,
    };
    report([body; 2], &counts, callback);
}

fn report(
    bodies: [&Body; 2],
    counts: &dyn Fn(&Pair) -> bool,
    callback: &mut dyn FnMut(&PairHit) -> Flow,
) {
    let (limit, callback) = (&Cell::new(0.0), RefCell::new(callback));
    for_each_piece_pair(bodies, (Measure::Touch, 0.0), limit, &|pieces| {
        for_each_close_pair(pieces, limit, &mut |pair| {
            if counts(pair)
                && let Some(hit) = pair.contact().and_then(|contact| pair.hit(&contact, 0.0))
            {
                limit.set(callback.borrow_mut()(&hit).applied_to(0.0));
            }
        });
    });
}

/// Shows `visit` the pairs of two pieces that may touch, until `limit` is below zero.
pub(super) fn for_each_close_pair(
    pieces: [&Piece; 2],
    limit: &Cell<f32>,
    visit: &mut dyn FnMut(&Pair),
) {
    struct Every<'a>(&'a Cell<f32>, &'a mut dyn FnMut(&Pair));

    impl PairTest for Every<'_> {
        fn limit(&self) -> f32 {
            self.0.get()
        }

        fn test(&mut self, candidates: [&Candidate; 2]) -> Option<Vector> {
            self.1(&Pair::new(candidates));
            None
        }
    }
    Walk::at_start(pieces, Measure::Touch, 0.0, &mut Every(limit, visit));
}
