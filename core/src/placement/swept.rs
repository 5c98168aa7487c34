//! How far something that moves can be, within the step, from where it ends.

use crate::geometry::{Matrix, Pace, Transform64, stray_between};
use crate::search::{InstanceBounds, Movement};
use hitscan_kernels::{Real, Vec3};

/// A member's share of how early a cast may meet it while it turns, as a fraction of its reach.
pub(super) const TOLERANCE: f64 = 1.0 / (1 << 13) as f64;

/// Bounds for the points of a member, in the frame that some of its joints lead to.
pub(crate) struct Stray {
    /// How far they reach from the member's origin, in its own frame.
    pub own_reach: f64,
    pub movement: Movement,
    /// The most by which the joints multiply a length.
    stretch: f64,
    /// How far they ever are from this frame's origin.
    reach: f64,
    /// How far they ever are from where they end: for the last joint's translation, and for all else.
    travel: f64,
    swing: f64,
}

impl Stray {
    pub fn at_rest(of: &InstanceBounds) -> Self {
        let reach = match of.is_unbounded() {
            true => f64::INFINITY,
            false => Pace::of_box(of.bounds).reach + f64::from(2.0 * of.margin + of.radius),
        };
        let movement = Movement::Still;
        Self { own_reach: reach, movement, stretch: 1.0, reach, travel: 0.0, swing: 0.0 }
    }

    /// Goes out through one more joint.
    pub fn carry(&mut self, [start, end]: &[Transform64; 2]) {
        let (from, to) = (Vec3::from(start.position), Vec3::from(end.position));
        let mut stretch = Matrix::of_axes(&end.axes).stretch();
        let mut swing = 0.0;
        if start.axes != end.axes {
            stretch = stretch.larger(Matrix::of_axes(&start.axes).stretch());
            swing = stray_between(&start.at_origin(), &end.at_origin()) * self.reach;
            self.movement = Movement::Turns;
        } else if start.position != end.position {
            self.movement = self.movement.max(Movement::Slides);
        }
        (self.swing, self.travel) = (swing + stretch * self.whole(), (to - from).length());
        self.reach = stretch * self.reach + from.length().larger(to.length());
        self.stretch *= stretch;
    }

    /// How far they ever are from where they end.
    pub fn whole(&self) -> f64 {
        self.travel + self.swing
    }

    /// The same, once the last joint's translation is taken away.
    pub fn swing(&self) -> f64 {
        self.swing
    }

    /// How much farther off they may be met.
    pub fn tolerance(&self) -> f64 {
        if self.movement == Movement::Turns {
            TOLERANCE * self.stretch * self.own_reach
        } else {
            0.0
        }
    }
}
