//! The time of impact of bodies that turn.
//!
//! Each pair of primitives gets conservative advancement (Mirtich, 1996) from the start, so its time
//! depends on that pair alone. To find the pairs, the step is cut into slices in which both pieces move
//! nearly in a straight line, and each slice is walked as a sweep with some slack.

use super::best_pair::BestPair;
use super::hit::PairHit;
use super::nearest::QueryKind;
use super::pair::{Candidate, Pair};
use super::placed::Body;
use super::track::Track;
use super::walk::{PairTest, Walk, for_each_piece_pair};
use crate::contact::{PairContact, PairPrimitive, Vector};
use crate::geometry::{Aabb, Affine, MotionBounds};
use crate::search::{DONE, JointVisitor, Piece, UNBOUNDED};
use crate::tree::{Measure, Subtree};
use core::cell::{Cell, RefCell};
use hitscan_kernels::{Real, Vec3};

/// The least tolerance, as a fraction of the speed at which two things can close. Half of it is still
/// several steps of an `f32` time, so every advance gains.
const MIN_TOLERANCE: f64 = 1.0 / (1 << 20) as f64;

/// The shortest slice of a step.
const MIN_SLICE: f32 = 1.0 / 4096.0;

/// The first contact of two bodies as each follows its [`Motion`](crate::Motion), with `t` from 0 to 1.
/// The parts of a pose move too, once it has [begun a step](crate::scene::PoseEdit::begin_step), and so does
/// all that is in a scene seen [through the step](crate::scene::SceneRef::through_step).
///
/// Between parts that do not turn it is exact, as for [`cast`](super::cast). Otherwise it is never late,
/// and at `t` the two primitives are no farther apart than `tolerance`, so a miss by less than that may
/// count. The tolerance is raised to 2⁻²⁰ of the speed at which they could close.
pub fn time_of_impact(a: &Body, b: &Body, tolerance: f32) -> Option<PairHit> {
    if tolerance.is_nan() || tolerance < 0.0 {
        return None;
    }
    let tolerance = f64::from(tolerance.smaller(f32::MAX));
    let (motion, rotation_speed) =
        (a.motion.travel() - b.motion.travel(), rotation_speed(a) + rotation_speed(b));
    let slack = if rotation_speed > 0.0 {
        1.01 * (rotation_speed + tolerance + (motion.length() + rotation_speed) * MIN_TOLERANCE)
    } else {
        0.0
    };
    let limit = &Cell::new(1.0);
    let best = RefCell::new(BestPair::new(limit, 0.0, true));
    for_each_piece_pair(
        [a, b],
        (Measure::Sweep { motion, start: 0.0 }, slack as f32),
        limit,
        &|pieces| {
            let of_a = &|visit: JointVisitor| a.joints(pieces[0], visit);
            let of_b = &|visit: JointVisitor| b.joints(pieces[1], visit);
            let tracks = [Track::new(a, pieces[0], of_a), Track::new(b, pieces[1], of_b)];
            let at_start =
                [0, 1].map(|side| Piece { to_world: &tracks[side].start, ..*pieces[side] });
            let (pieces, best) = (at_start.each_ref(), &mut *best.borrow_mut());
            if tracks[0].turns || tracks[1].turns {
                Turning::new(pieces, &tracks, tolerance, best).walk_slices(pieces);
            } else {
                QueryKind::sweep([tracks[0].travel, tracks[1].travel]).search_pieces(pieces, best);
            }
        },
    );
    best.into_inner().hit
}

/// A bound on how far any point of a body departs from the straight motion of its origin, by turning or
/// by the motion of its parts.
fn rotation_speed(body: &Body) -> f64 {
    let inner_travel = f64::from(body.inner_travel);
    body.motion.rotation_speed(MotionBounds::of_box(body.bounds).reach + inner_travel)
        + body.motion.stretch() * inner_travel
}

/// Two pieces of which at least one turns, in one slice of the step.
struct Turning<'a, 'f> {
    tracks: &'a [Track<'a>; 2],
    /// Around all of each piece that can be touched.
    bounds: [Aabb; 2],
    tolerance: f64,
    best: &'a mut BestPair<'f>,
    slice: [f32; 2],
    /// The slack of the slice, as a length in each piece's frame, while a shorter one may be tried.
    local_slack: [f32; 2],
    is_too_long: bool,
}

impl<'a, 'f> Turning<'a, 'f> {
    fn new(
        pieces: [&Piece; 2],
        tracks: &'a [Track<'a>; 2],
        tolerance: f64,
        best: &'a mut BestPair<'f>,
    ) -> Self {
        let bounds = [0, 1].map(|side| {
            let (own, other) = (pieces[side], pieces[1 - side]);
            if own.tree.root.bounds.largest_magnitude() < UNBOUNDED {
                return own.tree.root.bounds;
            }
            // An unbounded solid, such as a plane, gets finite bounds around all that the other piece
            // can reach.
            let reach = MotionBounds::of_box(other.tree.root.bounds).reach;
            let reach = (own.to_world.translation - other.to_world.translation).length()
                + other.to_world.stretch() * reach
                + (tracks[0].drift() - tracks[1].drift()).length()
                + tracks[1 - side].max_rates(reach).0
                + tracks[side].max_rates(0.0).0;
            let shortest = tracks[side].state(1.0).0.stretch().smaller(own.to_world.stretch());
            Aabb::new([0.0; 3], [0.0; 3]).grown(((reach / shortest) as f32).smaller(UNBOUNDED))
        });
        Turning {
            tracks,
            bounds,
            tolerance,
            best,
            slice: [0.0; 2],
            local_slack: [0.0; 2],
            is_too_long: false,
        }
    }

    /// For points within these reaches: the speed at which they can close, their acceleration, and their
    /// tolerance.
    fn max_rates(&self, reaches: [f64; 2]) -> (f64, f64, f64) {
        let [a, b] = [0, 1].map(|side| self.tracks[side].max_rates(reaches[side]));
        let closing = (self.tracks[0].drift() - self.tracks[1].drift()).length() + (a.0 + b.0);
        (closing, a.1 + b.1, self.tolerance.larger(closing * MIN_TOLERANCE))
    }

    /// Walks the step slice by slice, doubling their length. A slice whose slack is too large to cull
    /// the leaves that it reaches is halved and walked again.
    fn walk_slices(&mut self, pieces: [&Piece; 2]) {
        let tolerance =
            self.max_rates(self.bounds.map(|bounds| MotionBounds::of_box(bounds).reach)).2;
        let (mut start, mut span) = (0.0, 1.0);
        while start <= self.best.limit.get() && start < 1.0 {
            let [(a, of_a, by_a), (b, of_b, by_b)] = [0, 1].map(|side| {
                self.tracks[side].linearized(self.bounds[side], start.into(), span.into())
            });
            let deviation =
                if span > MIN_SLICE && by_a + by_b > tolerance { by_a + by_b } else { 0.0 };
            self.local_slack = [a, b].map(|frame| (deviation / frame.stretch()) as f32);
            (self.slice, self.is_too_long) = ([start, (start + span).smaller(1.0)], false);
            let measure = Measure::Sweep { motion: of_a - of_b, start: start.into() };
            Walk::in_frames(
                pieces,
                [&a, &b],
                measure,
                (1.01 * (by_a + by_b + tolerance)) as f32,
                self,
            );
            (start, span) =
                if self.is_too_long { (start, 0.5 * span) } else { (start + span, 2.0 * span) };
        }
    }

    /// Conservative advancement from `t` to `end`: the first time reached at which the pair is within
    /// `tolerances` times its tolerance. Before that, their gap is never less than `tolerances` − ½
    /// times it.
    fn advance<'c>(
        &self,
        candidates: [&'c Candidate<'c>; 2],
        [mut t, end]: [f32; 2],
        tolerances: f64,
    ) -> Option<(f32, Pair<'c>, PairContact)> {
        let (closing, acceleration, tolerance) = self.max_rates([0, 1].map(|side| {
            let primitive = &candidates[side].primitive;
            let corners = primitive.corners().map(Vec3::length).fold(0.0, Real::larger);
            match primitive.polytope() {
                Some(solid) => corners + solid.radius,
                None => MotionBounds::of_box(self.bounds[side]).reach,
            }
        }));
        // `safe_step` bounds the motion of corners, which says nothing of an inverse sphere or a
        // turning plane.
        let has_corners = (0..2).all(|side| match candidates[side].primitive {
            PairPrimitive::Plane(_) => !self.tracks[side].turns,
            PairPrimitive::InverseSphere(_) => false,
            _ => true,
        });
        while t <= end {
            let states = [0, 1].map(|side| self.tracks[side].state(t.into()));
            let placed = [0, 1].map(|side| candidates[side].primitive.placed(&states[side].0));
            let within = 2.0 * tolerances * tolerance + closing * f64::from(end.next_up() - t);
            let contact = placed[0].separation(&placed[1], within)?;
            if contact.distance <= tolerances * tolerance {
                return Some((t, Pair { candidates, placed }, contact));
            }
            let room = contact.distance - (tolerances - 0.5) * tolerance;
            let mut step = room / closing;
            if has_corners {
                step = step.larger(safe_step(
                    candidates,
                    &placed,
                    &states,
                    contact.normal,
                    room,
                    acceleration,
                ));
            }
            let next = f64::from(t) + step.smaller(2.0);
            t = if f64::from(next as f32) > next { (next as f32).next_down() } else { next as f32 };
        }
        None
    }
}

/// How long it takes at least for two primitives to come `room` closer along `normal`, by each corner's
/// own velocity and the greatest acceleration. That converges as Newton's method does, and takes long
/// steps past a surface that it only skims.
fn safe_step(
    candidates: [&Candidate; 2],
    placed: &[PairPrimitive; 2],
    states: &[(Affine, Affine); 2],
    normal: Vector,
    room: f64,
    acceleration: f64,
) -> f64 {
    // Each corner's height away from the other, and the rate of that.
    let corners = |side: usize| {
        let (away, (frame, rate)) = (if side == 0 { normal } else { -normal }, &states[side]);
        let radius =
            if let PairPrimitive::Convex(solid) = &placed[side] { solid.radius } else { 0.0 };
        let swelling =
            radius * frame.linear.0[0].dot(rate.linear.0[0]) / frame.linear.0[0].length_squared();
        let rates = candidates[side]
            .primitive
            .corners()
            .map(move |corner| rate.point(corner).dot(away) - swelling);
        placed[side].corners().map(move |corner| corner.dot(away)).zip(rates)
    };
    let lowest = [0, 1]
        .map(|side| corners(side).fold(f64::INFINITY, |low, (height, _)| height.smaller(low)));
    let mut step = f64::INFINITY;
    for (height, rate) in corners(0) {
        for (other_height, other_rate) in corners(1) {
            let (room, rate) =
                (room + ((height - lowest[0]) + (other_height - lowest[1])), rate + other_rate);
            let root = (rate * rate + 2.0 * acceleration * room).square_root();
            step = step.smaller(if rate > 0.0 {
                (root + rate) / acceleration
            } else {
                2.0 * room / (root - rate)
            });
        }
    }
    step
}

impl PairTest for Turning<'_, '_> {
    fn limit(&self) -> f32 {
        if self.is_too_long { DONE } else { self.best.limit.get().smaller(self.slice[1]) }
    }

    fn filters_subtrees(&self) -> bool {
        true
    }

    fn wants(&mut self, pieces: [&Piece; 2], subtrees: &[Subtree; 2]) -> bool {
        let is_small = |side: usize| {
            Vec3::from(subtrees[side].bounds.size()).largest_magnitude()
                < 4.0 * self.local_slack[side]
        };
        self.is_too_long =
            subtrees.iter().all(|subtree| subtree.child.is_leaf()) && (0..2).any(is_small);
        !self.is_too_long && (!self.best.has_only_ties() || self.best.wants_tie(pieces, subtrees))
    }

    fn test(&mut self, candidates: [&Candidate; 2]) -> Option<Vector> {
        if !self.best.wants(0.0, candidates) {
            return None;
        } else if self.slice[0] > 0.0 {
            // Most pairs do not come close in this slice, which is quicker to show.
            self.advance(candidates, [self.slice[0], self.limit()], 2.0)?;
        }
        let (t, pair, contact) = self.advance(candidates, [0.0, self.best.limit.get()], 1.0)?;
        self.best.offer(t, true, || pair.hit(&contact, t)).then_some(contact.normal)
    }
}
