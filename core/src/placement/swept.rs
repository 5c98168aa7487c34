//! Bounds on how far a moving part or instance can be, during the step, from where it ends.

use crate::geometry::{Matrix, Motion, MotionBounds, Transform, Transform64};
use crate::search::{InstanceBounds, Movement};
use hitscan_kernels::{Real, Vec3};

/// A cast may hit a rotating member early, by a gap of this fraction of the member's reach.
/// [`Course::tolerance`](crate::search::Course::tolerance) adds to that.
pub(super) const TOLERANCE: f64 = 1.0 / (1 << 13) as f64;

/// How far a collider's hits reach from its origin.
pub(super) fn reach_of(own: &InstanceBounds) -> f32 {
    match own.is_unbounded() {
        true => f32::INFINITY,
        false => rounded_up(
            MotionBounds::of_box(own.bounds).reach + f64::from(2.0 * own.margin + own.radius),
        ),
    }
}

/// Bounds for the points of a frame, as some joints move it. A point at a distance `r` from its origin is
/// never farther than `rotation_travel * r + travel` from where it ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Displacement {
    pub movement: Movement,
    /// The most by which the joints multiply a length.
    stretch: f32,
    pub rotation_travel: f32,
    travel: f32,
}

impl Displacement {
    /// The bounds for a frame that does not move.
    pub fn at_rest(at: &Transform) -> Self {
        let stretch = rounded_up(Matrix::of(at).stretch());
        Self { movement: Movement::Still, stretch, rotation_travel: 0.0, travel: 0.0 }
    }

    /// The bounds for one joint, and its angular velocity if it turns as a rigid body, or else zero.
    pub fn of([start, end]: &[Transform64; 2]) -> (Self, [f32; 3]) {
        let travel = rounded_up((Vec3::from(end.position) - start.position.into()).length());
        if start.axes == end.axes {
            let movement = if start == end { Movement::Still } else { Movement::Slides };
            return (Self { movement, travel, ..Self::at_rest(&end.at_origin()) }, [0.0; 3]);
        }
        let turn = Motion::between(start.at_origin(), end.at_origin());
        let [stretch, rotation_travel] = [turn.stretch(), turn.rotation_travel()].map(rounded_up);
        (Self { movement: Movement::Turns, stretch, rotation_travel, travel }, turn.rigid_spin())
    }

    /// The bounds for a child frame, which `joint` attaches to this one.
    pub fn after(&self, joint: &[Transform64; 2]) -> Self {
        let (inner, _) = Self::of(joint);
        let [first, last] = joint.map(|at| Vec3::from(at.position).length());
        let carried = |distance: f32| f64::from(self.stretch) * f64::from(distance);
        Self {
            movement: self.movement.max(inner.movement),
            stretch: rounded_up(carried(inner.stretch)),
            rotation_travel: rounded_up(
                carried(inner.rotation_travel)
                    + f64::from(self.rotation_travel) * f64::from(inner.stretch),
            ),
            travel: rounded_up(carried(inner.travel) + self.max_distance(first.larger(last))),
        }
    }

    /// How far the points within `reach` ever are from where they end.
    pub fn max_distance(&self, reach: f64) -> f64 {
        f64::from(self.rotation_travel) * reach + f64::from(self.travel)
    }

    /// The extra distance at which a cast may hit those points, if they rotate.
    pub fn tolerance(&self, reach: f64) -> f64 {
        if self.movement == Movement::Turns {
            TOLERANCE * f64::from(self.stretch) * reach
        } else {
            0.0
        }
    }
}

fn rounded_up(length: f64) -> f32 {
    (length * (1.0 + f64::from(f32::EPSILON))) as f32
}
