//! The first contact with a member that turns, found by straight sweeps.
//!
//! Each sweep approximates a slice of the step. Its shape is grown by the greatest error of that
//! approximation, so a miss is a true miss. After a hit the slices shorten, until the error is within the
//! tolerance; after a miss they lengthen.

use crate::contact::Vector;
use crate::search::{Collector, Hit, Options, Predicate, Redirection};
use hitscan_kernels::Real;

/// No slice is shorter. Only a scale that changes by thousands needs that.
const SHORTEST: f32 = 1.0 / (1 << 16) as f32;

/// A straight sweep that approximates part of the step.
pub(super) struct Slice<H> {
    /// The fixed frame that the member has during the slice.
    pub held: H,
    pub to: Redirection,
    /// The greatest error in the position of a point of the member near the shape. It may be infinite.
    pub error: f64,
    /// The speed of the redirected sweep.
    pub speed: f64,
}

/// One ray or sweep at one member.
pub(super) trait Slicing {
    type Held;

    /// The greatest error of a slice whose hits are within the tolerance.
    fn allowed_error(&self) -> f64;

    /// `None` if the member cannot be placed then.
    fn slice(&self, span: [f32; 2]) -> Option<Slice<Self::Held>>;

    /// Casts the sweep of a slice.
    fn search(&self, held: &Self::Held, to: &Redirection, _: &Options, first: &mut Option<Hit>);

    /// Moves a slice's hit to where the member really is at the hit's `t`.
    fn actual_hit(&self, slice: &Slice<Self::Held>, hit: &Hit) -> Hit;

    /// Whether a hit is on the surface that the path is leaving, and arises only because the shape was
    /// grown.
    fn is_left(&self, _: &Slice<Self::Held>, _: &Hit) -> bool {
        false
    }
}

/// Offers `collector` the first contact within a span that passes the filters.
pub(super) fn cast_in_slices(
    cast: &impl Slicing,
    [mut from, end]: [f32; 2],
    is_leaving: bool,
    options: &Options,
    collector: &mut dyn Collector,
) {
    let (mut length, allowed) = (end - from, cast.allowed_error());
    while from <= end.smaller(collector.limit()) {
        let until = if length < end - from { from + length } else { end };
        let Some(slice) = &cast.slice([from, until]) else { return };
        let Slice { held, to, error, speed } = slice;
        let (taken, mut first) = (until - from, None::<Hit>);
        if *error <= allowed || length <= SHORTEST {
            let filter = Filter { cast, slice, outer: options.predicate };
            let is_filtered = options.predicate.is_some() || is_leaving;
            let predicate = is_filtered.then_some(&filter as &dyn Predicate);
            cast.search(held, to, &Options { predicate, ..*options }, &mut first);
            if let Some(hit) = &first {
                if hit.t <= collector.limit() {
                    collector.take(&cast.actual_hit(slice, hit));
                }
                return;
            }
        } else if error.is_finite() {
            let options = Options { predicate: None, cull_back_faces: false, ..*options };
            cast.search(held, &Redirection { allowance: None, ..*to }, &options, &mut first);
        } else {
            length = 0.5 * taken;
            continue;
        }
        if let Some(hit) = &first {
            // Shorten the slice to meet the tolerance, but not below the likely time to the real surface.
            let fine = 0.9 * f64::from(taken) * (allowed / error).square_root();
            let likely = fine.larger(2.0 * to.growth / speed) as f32;
            (from, length) = (hit.t, likely.smaller(0.5 * taken).larger(SHORTEST));
        } else if until < end {
            (from, length) = (until, 2.0 * length);
        } else {
            return;
        }
    }
}

/// The part of `span` in which `offset + velocity * t` is within `radius` of the origin, if any.
#[inline]
pub(super) fn span_within(
    (offset, velocity): (Vector, Vector),
    radius: f64,
    span: [f32; 2],
) -> Option<[f32; 2]> {
    // With no speed the times are NaN, and the span stays whole.
    let slowness = 1.0 / velocity.length_squared();
    let nearest = -offset.dot(velocity) * slowness;
    let depth = radius * radius - (offset + velocity * nearest).length_squared();
    let half = (depth.larger(0.0) * slowness).square_root();
    if depth < 0.0 { None } else { narrowed(span, [nearest - half, nearest + half]) }
}

/// The intersection of `span` with another interval, rounded outward, unless it is empty. A NaN end is
/// ignored.
#[inline]
pub(super) fn narrowed([from, to]: [f32; 2], [first, last]: [f64; 2]) -> Option<[f32; 2]> {
    let from = (first as f32 - f32::EPSILON).larger(from);
    let to = (last as f32 + f32::EPSILON).smaller(to);
    (from <= to).then_some([from, to])
}

/// The query's filters, for the hits of a slice.
struct Filter<'a, C: Slicing> {
    cast: &'a C,
    slice: &'a Slice<C::Held>,
    outer: Option<&'a dyn Predicate>,
}

impl<C: Slicing> Predicate for Filter<'_, C> {
    fn accepts(&self, hit: &Hit) -> bool {
        !self.cast.is_left(self.slice, hit)
            && self.outer.is_none_or(|outer| outer.accepts(&self.cast.actual_hit(self.slice, hit)))
    }
}
