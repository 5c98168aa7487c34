//! Where one piece of a moving body is at each moment, and how fast its points can be.

use super::placed::Body;
use crate::contact::Vector;
use crate::geometry::{Aabb, Affine, MotionBounds};
use crate::placement::{Trajectory, composed};
use crate::search::{Chain, Piece};
use hitscan_kernels::Vec3;

pub(super) struct Track<'a> {
    body: &'a Body<'a>,
    /// The way that its part or instance takes within the body, if that moves.
    within: Option<Trajectory<'a>>,
    /// From the piece's frame to that of the innermost thing that moves it.
    base: Affine,
    /// Of the piece's origin, and of points one unit from it. The bounds are linear in that distance.
    motion_bounds: [MotionBounds; 2],
    /// Its frame at `t` = 0.
    pub start: Affine,
    /// The straight line that it follows, unless it turns.
    pub travel: Vector,
    pub turns: bool,
}

impl<'a> Track<'a> {
    /// A piece is shown where its `joints` end, in a body that is at its start.
    pub fn new(body: &'a Body<'a>, piece: &Piece, joints: Chain<'a>) -> Self {
        let mut moves = false;
        joints(&mut |[start, end]| moves |= start != end);
        let (within, motion) = (moves.then(|| Trajectory::new(joints)), &body.motion);
        let shown = within.as_ref().map_or(body.frame, |way| body.frame.after(&way.state(1.0).0));
        let base = shown.inverse().after(piece.to_world);
        let offset = base.translation.length();
        let motion_bounds = [offset, offset + base.stretch()].map(|reach| {
            motion.bounds_to_outer(
                within
                    .as_ref()
                    .map_or(MotionBounds::at_rest(reach), |way| way.motion_bounds(reach)),
            )
        });
        let turns = !motion.is_translation() || within.as_ref().is_some_and(Trajectory::turns);
        let (start, travel) = (*piece.to_world, motion.travel());
        let mut track = Track { body, within, base, motion_bounds, start, travel, turns };
        if moves {
            let (start, rate) = track.state(0.0);
            (track.start, track.travel) = (start, rate.translation);
        }
        track
    }

    /// The piece's frame at `t`, and its derivative, which takes a point to its velocity.
    pub fn state(&self, t: f64) -> (Affine, Affine) {
        let outer = self.body.motion.state(t);
        let (frame, rate) = self.within.as_ref().map_or(outer, |way| composed(way.state(t), outer));
        (frame.after(&self.base), rate.after(&self.base))
    }

    /// The velocity of the body's origin.
    pub fn drift(&self) -> Vector {
        self.body.motion.travel()
    }

    /// For points within `reach` of the piece's origin: their speed beside the [`drift`](Self::drift),
    /// and their acceleration.
    pub fn max_rates(&self, reach: f64) -> (f64, f64) {
        let [origin, unit] = self.motion_bounds;
        (
            origin.speed + (unit.speed - origin.speed) * reach - self.drift().length(),
            origin.acceleration + (unit.acceleration - origin.acceleration) * reach,
        )
    }

    /// The frame at `t`, the velocity there of the centre of a box, and how far any point of the box
    /// strays from that velocity within `span`.
    pub fn linearized(&self, bounds: Aabb, t: f64, span: f64) -> (Affine, Vector, f64) {
        let ((frame, rate), [low, high]) =
            (self.state(t), bounds.corners().map(|corner| Vec3::from(corner).widen()));
        let spread = rate.linear.spread((high - low) * 0.5).length();
        let acceleration = self.max_rates(MotionBounds::of_box(bounds).reach).1;
        (frame, rate.point((low + high) * 0.5), (spread + 0.5 * acceleration * span) * span)
    }
}
