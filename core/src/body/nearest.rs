//! Touching, distance and straight sweeps: the queries that want one pair.

use super::best_pair::BestPair;
use super::hit::PairHit;
use super::pair::{Candidate, Pair};
use super::placed::Body;
use super::walk::{PairTest, Walk, for_each_piece_pair};
use crate::contact::{PairContact, PairPrimitive, Vector, ZERO};
use crate::geometry::{Affine, Ray};
use crate::search::Piece;
use crate::tree::{Measure, Subtree};
use core::cell::{Cell, RefCell};
use hitscan_kernels::{Real, Vec3};

/// Whether two bodies touch. For triangles that is decided exactly.
///
/// A body that is wholly inside a closed mesh does not touch it: see [`overlaps`](super::overlaps).
pub fn touches(a: &Body, b: &Body) -> bool {
    distance(a, b, 0.0).is_some()
}

/// The distance between two bodies, if it is no more than `within`, which may be infinite. It is zero
/// if and only if they [touch](touches), and the search ends there.
pub fn distance(a: &Body, b: &Body, within: f32) -> Option<f32> {
    nearest([a, b], within, false).0
}

/// The closest points of two bodies, whose `t` is their [`distance`]. If they touch, it is the touching
/// pair that wins the tie.
pub fn closest(a: &Body, b: &Body, within: f32) -> Option<PairHit> {
    nearest([a, b], within, true).1
}

/// The first contact of `a` with `b`, as `a` is moved from where it is by `path.origin + t *
/// path.direction` without turning. Bodies that start in contact give their [`closest`] pair, even if
/// the path is [leaving a surface](Ray::leaving_surface).
pub fn cast(a: &Body, path: Ray, b: &Body) -> Option<PairHit> {
    let Ray { origin, direction, t_min, t_max, .. } = path;
    let velocity = Vec3::from(direction).widen();
    let offset = Vec3::from(origin).widen() + velocity * f64::from(t_min);
    if !(Ray::new(offset.to_result(), direction).is_in_range() && t_min <= t_max) {
        return None;
    }
    let a = &a.placed_at(Affine { translation: a.frame.translation + offset, ..a.frame });
    let limit = Cell::new(if velocity == ZERO { t_min } else { t_max.smaller(f32::MAX) });
    search([a, b], BestPair::new(&limit, t_min, true), QueryKind::sweep([velocity, ZERO])).1
}

fn nearest(bodies: [&Body; 2], within: f32, needs_hit: bool) -> (Option<f32>, Option<PairHit>) {
    if within.is_nan() || within < 0.0 {
        return (None, None);
    }
    let limit = Cell::new(within.abs().smaller(f32::MAX));
    search(bodies, BestPair::new(&limit, 0.0, needs_hit), QueryKind::Gap)
}

fn search(bodies: [&Body; 2], best: BestPair, kind: QueryKind) -> (Option<f32>, Option<PairHit>) {
    let (limit, measure) = (best.limit, kind.measure(&best));
    let best = RefCell::new(best);
    for_each_piece_pair(bodies, (measure, 0.0), limit, &|pieces| {
        kind.search_pieces(pieces, &mut best.borrow_mut())
    });
    let BestPair { t, hit, .. } = best.into_inner();
    (t, hit)
}

/// Whether `t` is a distance, or the time of a sweep.
#[derive(Clone, Copy)]
pub(super) enum QueryKind {
    Gap,
    /// Each body has a velocity, and the first's relative to the second's is `speed` along the unit
    /// vector `direction`, which is zero if the speed is.
    Sweep {
        velocities: [Vector; 2],
        direction: Vector,
        speed: f64,
    },
}

impl QueryKind {
    pub fn sweep(velocities @ [a, b]: [Vector; 2]) -> QueryKind {
        QueryKind::Sweep {
            velocities,
            direction: (a - b).normalized().unwrap_or(ZERO),
            speed: (a - b).length(),
        }
    }

    /// Offers `best` the pairs of two pieces.
    pub fn search_pieces(&self, pieces: [&Piece; 2], best: &mut BestPair) {
        Walk::at_start(
            pieces,
            self.measure(best),
            0.0,
            &mut Nearest { kind: self, best, normal: None },
        );
    }

    fn measure(&self, best: &BestPair) -> Measure {
        match *self {
            _ if best.limit.get() <= best.start => Measure::Touch,
            QueryKind::Gap => Measure::Gap,
            QueryKind::Sweep { speed: 0.0, .. } => Measure::Touch,
            QueryKind::Sweep { velocities: [a, b], .. } => {
                Measure::Sweep { motion: a - b, start: best.start.into() }
            }
        }
    }

    /// The `t` of a gap, or of a length travelled. It is later than `start` unless the length is zero,
    /// so only an initial overlap gives `start`.
    #[inline]
    fn t_after(&self, length: f64, start: f32) -> f32 {
        let elapsed =
            if let QueryKind::Sweep { speed, .. } = self { length / speed } else { length };
        let later = start.next_up().larger(f32::MIN_POSITIVE);
        if length > 0.0 { ((f64::from(start) + elapsed) as f32).larger(later) } else { start }
    }
}

struct Nearest<'a, 'f> {
    kind: &'a QueryKind,
    best: &'a mut BestPair<'f>,
    /// The normal of the best pair of these pieces so far.
    normal: Option<Vector>,
}

impl Nearest<'_, '_> {
    /// A lower bound on the `t` of two triangles, with the best normal as a separating axis. Where many
    /// pairs share the closest points, this spares all but the first an exact test.
    #[inline]
    fn least_t(&self, pair: &Pair) -> f32 {
        /// As fractions of the largest coordinate, bounds on the error of a distance and of a sweep.
        const SLACK: [f64; 2] = [1.0 / (1u64 << 44) as f64, 1.0 / (1u64 << 32) as f64];

        let ([PairPrimitive::Triangle(a, _), PairPrimitive::Triangle(b, _)], Some(normal)) =
            (&pair.placed, self.normal)
        else {
            return self.best.start;
        };
        let (mut low, mut high, mut reach) = (f64::INFINITY, f64::NEG_INFINITY, ZERO);
        for (a, b) in a.iter().zip(b) {
            (low, high) = (a.dot(normal).smaller(low), b.dot(normal).larger(high));
            reach = a.abs().larger(b.abs()).larger(reach);
        }
        let gap = |slack: f64| (low - high - reach.largest_magnitude() * slack).larger(0.0);
        let length = match self.kind {
            QueryKind::Gap => gap(SLACK[0]),
            QueryKind::Sweep { direction, .. } => {
                gap(SLACK[1]) / ((-direction.dot(normal)).larger(0.0) + SLACK[0])
            }
        };
        self.kind.t_after(length, self.best.start)
    }

    fn contact(&self, pair: &Pair) -> Option<PairContact> {
        let ([a, b], BestPair { start, limit, .. }) = (&pair.placed, &*self.best);
        let left = f64::from(limit.get().next_up()) - f64::from(*start);
        match *self.kind {
            _ if limit.get() <= *start => pair.contact(),
            QueryKind::Gap => a.separation(b, left),
            QueryKind::Sweep { speed: 0.0, .. } => pair.contact(),
            QueryKind::Sweep { direction, speed, .. } => a.first_touch(b, direction, left * speed),
        }
    }
}

impl PairTest for Nearest<'_, '_> {
    fn limit(&self) -> f32 {
        self.best.limit.get()
    }

    fn filters_subtrees(&self) -> bool {
        self.best.has_only_ties()
    }

    fn wants(&mut self, pieces: [&Piece; 2], subtrees: &[Subtree; 2]) -> bool {
        self.best.wants_tie(pieces, subtrees)
    }

    fn test(&mut self, candidates: [&Candidate; 2]) -> Option<Vector> {
        let (pair, start) = (&Pair::new(candidates), self.best.start);
        if !self.best.wants(self.least_t(pair), candidates) {
            return None;
        } else if self.limit() <= start && !self.best.needs_hit && !pair.is_filtered() {
            if pair.touches() {
                self.best.offer(start, false, || None);
            }
            return None;
        }
        let contact = &self.contact(pair)?;
        let t = self.kind.t_after(contact.distance, start);
        let describe = || match *self.kind {
            QueryKind::Sweep { velocities, speed, .. } if t > start => pair.shifted_hit(
                contact,
                t,
                velocities.map(|velocity| velocity * (contact.distance / speed)),
            ),
            _ => pair.hit(contact, t),
        };
        let is_lower = self.best.t.is_none_or(|least| t < least) || self.normal.is_none();
        if !(self.best.wants(t, candidates)
            && self.best.offer(t, pair.is_filtered(), describe)
            && is_lower
            && t > start)
        {
            return None;
        }
        self.normal = Some(contact.normal);
        self.normal
    }
}
