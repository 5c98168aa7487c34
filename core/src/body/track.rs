//! Where one piece of a moving body is at each moment, and how fast its points can be.

use super::placed::Body;
use crate::contact::{Vector, ZERO};
use crate::geometry::{Aabb, Affine, Matrix, Motion, Pace, Transform};
use crate::search::Piece;
use hitscan_kernels::Vec3;

pub(super) struct Track<'a> {
    body: &'a Body<'a>,
    part: Option<u32>,
    /// From the piece's frame to that of the innermost thing that moves it.
    base: Affine,
    /// Of the piece's origin, and of points one unit from it. A pace is linear in that reach.
    paces: [Pace; 2],
    /// The straight line that it follows, unless it turns.
    pub travel: Vector,
    pub turns: bool,
}

impl<'a> Track<'a> {
    pub fn new(body: &'a Body<'a>, piece: &Piece) -> Self {
        let (part, base) =
            (piece.member.part.map(|(part, _)| part), Affine::of(&Transform::IDENTITY));
        let mut track =
            Track { body, part, base, paces: [Pace::at_rest(0.0); 2], travel: ZERO, turns: false };
        for motion in track.motions() {
            track.turns |= !motion.is_translation();
            track.travel = Matrix::of(&motion.start()).times(track.travel) + motion.travel();
        }
        track.base = track.state(0.0).0.inverse().after(piece.to_world);
        let offset = track.base.translation.length();
        let paces = [offset, offset + track.base.stretch()].map(Pace::at_rest);
        track.paces =
            track.motions().fold(paces, |paces, motion| paces.map(|pace| motion.carry(pace)));
        track
    }

    /// From the innermost out.
    fn motions(&self) -> impl Iterator<Item = Motion> + use<'a> {
        let joints = self.body.joints.zip(self.part).map(|(joints, part)| joints.of(part));
        joints.into_iter().flatten().chain([self.body.motion])
    }

    /// The piece's frame at `t`, and its derivative, which takes a point to its velocity.
    pub fn state(&self, t: f64) -> (Affine, Affine) {
        let at_rest = Affine { linear: Matrix([ZERO; 3]), translation: ZERO, mirrors: false };
        self.motions().fold((self.base, at_rest), |(inner, inner_rate), motion| {
            let (outer, outer_rate) = motion.state(t);
            let carried = outer_rate.after(&inner);
            let own = Affine { translation: ZERO, ..outer }.after(&inner_rate);
            let linear = Matrix([0, 1, 2].map(|axis| carried.linear.0[axis] + own.linear.0[axis]));
            (
                outer.after(&inner),
                Affine { linear, translation: carried.translation + own.translation, ..own },
            )
        })
    }

    /// The velocity of the body's origin.
    pub fn drift(&self) -> Vector {
        self.body.motion.travel()
    }

    /// For points within `reach` of the piece's origin: their speed beside the [`drift`](Self::drift),
    /// and their acceleration.
    pub fn pace(&self, reach: f64) -> (f64, f64) {
        let [origin, unit] = self.paces;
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
        let acceleration = self.pace(Pace::of_box(bounds).reach).1;
        (frame, rate.point((low + high) * 0.5), (spread + 0.5 * acceleration * span) * span)
    }
}
