//! Touching, distance and straight sweeps: the queries that want one pair.

use super::first::First;
use super::hit::PairHit;
use super::pair::{Candidate, Pair};
use super::placed::Body;
use super::walk::{PairTest, Walk, for_each_piece_pair};
use crate::contact::{Meeting, Primitive, Vector, ZERO};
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
/// just if they [touch](touches), and the search ends there.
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
    search([a, b], First::new(&limit, t_min, true), Question::sweep([velocity, ZERO])).1
}

fn nearest(bodies: [&Body; 2], within: f32, is_named: bool) -> (Option<f32>, Option<PairHit>) {
    if within.is_nan() || within < 0.0 {
        return (None, None);
    }
    let limit = Cell::new(within.abs().smaller(f32::MAX));
    search(bodies, First::new(&limit, 0.0, is_named), Question::Gap)
}

fn search(bodies: [&Body; 2], first: First, question: Question) -> (Option<f32>, Option<PairHit>) {
    let (limit, measure) = (first.limit, question.measure(&first));
    let first = RefCell::new(first);
    for_each_piece_pair(bodies, (measure, 0.0), limit, &|pieces| {
        question.ask(pieces, &mut first.borrow_mut())
    });
    let First { t, hit, .. } = first.into_inner();
    (t, hit)
}

/// What `t` stands for.
#[derive(Clone, Copy)]
pub(super) enum Question {
    Gap,
    /// Each body has a velocity, and the first gains on the second at `speed` along the unit vector
    /// `direction`, which is zero if the speed is.
    Sweep {
        velocities: [Vector; 2],
        direction: Vector,
        speed: f64,
    },
}

impl Question {
    pub fn sweep(velocities @ [a, b]: [Vector; 2]) -> Question {
        Question::Sweep {
            velocities,
            direction: (a - b).normalized().unwrap_or(ZERO),
            speed: (a - b).length(),
        }
    }

    /// Offers `first` the pairs of two pieces.
    pub fn ask(&self, pieces: [&Piece; 2], first: &mut First) {
        Walk::at_start(
            pieces,
            self.measure(first),
            0.0,
            &mut Nearest { question: self, first, normal: None },
        );
    }

    fn measure(&self, first: &First) -> Measure {
        match *self {
            _ if first.limit.get() <= first.start => Measure::Touch,
            Question::Gap => Measure::Gap,
            Question::Sweep { speed: 0.0, .. } => Measure::Touch,
            Question::Sweep { velocities: [a, b], .. } => {
                Measure::Sweep { motion: a - b, start: first.start.into() }
            }
        }
    }

    /// The `t` of a gap, or of a length travelled. Only what touches at the start has the start's.
    #[inline]
    fn t_after(&self, length: f64, start: f32) -> f32 {
        let elapsed =
            if let Question::Sweep { speed, .. } = self { length / speed } else { length };
        let later = start.next_up().larger(f32::MIN_POSITIVE);
        if length > 0.0 { ((f64::from(start) + elapsed) as f32).larger(later) } else { start }
    }
}

struct Nearest<'a, 'f> {
    question: &'a Question,
    first: &'a mut First<'f>,
    /// That of the best pair of these pieces so far.
    normal: Option<Vector>,
}

impl Nearest<'_, '_> {
    /// No more than the `t` of two triangles, from their gap along the best normal. Where many pairs
    /// share the closest points, this spares all but the first.
    #[inline]
    fn least_t(&self, pair: &Pair) -> f32 {
        /// Beyond the rounding of a distance, and the tolerance of a sweep, for each unit of a coordinate.
        const SLACK: [f64; 2] = [1.0 / (1u64 << 44) as f64, 1.0 / (1u64 << 32) as f64];

        let ([Primitive::Triangle(a, _), Primitive::Triangle(b, _)], Some(normal)) =
            (&pair.placed, self.normal)
        else {
            return self.first.start;
        };
        let (mut low, mut high, mut reach) = (f64::INFINITY, f64::NEG_INFINITY, ZERO);
        for (a, b) in a.iter().zip(b) {
            (low, high) = (a.dot(normal).smaller(low), b.dot(normal).larger(high));
            reach = a.abs().larger(b.abs()).larger(reach);
        }
        let gap = |slack: f64| (low - high - reach.largest_magnitude() * slack).larger(0.0);
        let length = match self.question {
            Question::Gap => gap(SLACK[0]),
            Question::Sweep { direction, .. } => {
                gap(SLACK[1]) / ((-direction.dot(normal)).larger(0.0) + SLACK[0])
            }
        };
        self.question.t_after(length, self.first.start)
    }

    fn meeting(&self, pair: &Pair) -> Option<Meeting> {
        let ([a, b], First { start, limit, .. }) = (&pair.placed, &*self.first);
        let left = f64::from(limit.get().next_up()) - f64::from(*start);
        match *self.question {
            _ if limit.get() <= *start => pair.contact(),
            Question::Gap => a.separation(b, left),
            Question::Sweep { speed: 0.0, .. } => pair.contact(),
            Question::Sweep { direction, speed, .. } => a.first_touch(b, direction, left * speed),
        }
    }
}

impl PairTest for Nearest<'_, '_> {
    fn limit(&self) -> f32 {
        self.first.limit.get()
    }

    fn is_choosy(&self) -> bool {
        self.first.has_only_ties()
    }

    fn wants(&mut self, pieces: [&Piece; 2], subtrees: &[Subtree; 2]) -> bool {
        self.first.wants_tie(pieces, subtrees)
    }

    fn test(&mut self, candidates: [&Candidate; 2]) -> Option<Vector> {
        let (pair, start) = (&Pair::new(candidates), self.first.start);
        if !self.first.wants(self.least_t(pair), candidates) {
            return None;
        } else if self.limit() <= start && !self.first.is_named && !pair.is_filtered() {
            if pair.touches() {
                self.first.offer(start, false, || None);
            }
            return None;
        }
        let meeting = &self.meeting(pair)?;
        let t = self.question.t_after(meeting.distance, start);
        let describe = || match *self.question {
            Question::Sweep { velocities, speed, .. } if t > start => pair.shifted_hit(
                meeting,
                t,
                velocities.map(|velocity| velocity * (meeting.distance / speed)),
            ),
            _ => pair.hit(meeting, t),
        };
        let is_lower = self.first.t.is_none_or(|best| t < best) || self.normal.is_none();
        if !(self.first.wants(t, candidates)
            && self.first.offer(t, pair.is_filtered(), describe)
            && is_lower
            && t > start)
        {
            return None;
        }
        self.normal = Some(meeting.normal);
        self.normal
    }
}
