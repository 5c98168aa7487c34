//! Setting an instance's transform, and computing its box for the scene's tree.
//!
//! The box of a slow instance is fattened, as in Box2D. While the instance stays inside that box, a move
//! neither recomputes it nor touches the tree.

use super::error::SceneError;
use super::placed::Placement;
use super::swept::Displacement;
use super::tight::tightened;
use crate::geometry::{Aabb, Frame, Transform64, TransformError};
use crate::search::{ColliderKind, InstanceBounds, Movement};
use hitscan_kernels::{Node, Real, Vec3, padding};

/// An instance's new transform or motion, and the options for its box.
pub(crate) struct PlacementRequest {
    /// Where it is when the step begins, if it moves.
    pub start: Option<Transform64>,
    pub end: Transform64,
    /// Whether it may be [far](Placement::is_far). That is for positions in `f64`, and would only slow
    /// the queries of a program that has none.
    pub may_be_far: bool,
    /// Whether its box may be made larger than it need be, to last for the next few moves.
    pub may_fatten: bool,
}

/// Where an instance that moves was when the step began.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Start {
    pub at: Transform64,
    /// Its angular velocity if it turns as a rigid body, or else zero.
    pub spin: [f32; 3],
}

/// Updates `placement` for a collider with the bounds `inner` and the tree `nodes`, and `start` too if it
/// moves. On an error neither changes. `index` is only for the error.
#[cfg_attr(feature = "std", multiversion::multiversion(targets("x86_64+avx2")))]
pub(crate) fn place_instance(
    placement: &mut Placement,
    inner: &InstanceBounds,
    nodes: &[Node<8>],
    request: &PlacementRequest,
    start: &mut Start,
    index: Option<u32>,
) -> Result<(), SceneError> {
    /// Nearer than this, rounding adds no more than a few hundredths to a box.
    const FAR: f64 = 8192.0;

    if inner.kind == ColliderKind::Scene {
        return Err(SceneError::Nested);
    }
    let unfit = |cause| SceneError::Transform { instance: index, cause };
    let frame = Frame::of(&request.end).map_err(unfit)?;
    let outer = inner.through(&frame).map_err(unfit)?;
    let slack = request.start.as_ref().map(|start| slack_at_start(inner, start, frame.mirrors()));
    let moves = request.start.as_ref().zip(slack.transpose().map_err(unfit)?);

    let (size, offset) =
        (inner.bounds.largest_magnitude(), frame.translation().largest_magnitude());
    // Empty bounds have no finite size either.
    let is_bounded = size < f32::MAX;
    let is_far = request.may_be_far & is_bounded & (offset > FAR);
    let (mut moved, mut left) = (0.0, 0.0);
    // A character's substeps depend on the boxes of what moves within the step, so those stay tight.
    let may_fatten =
        request.may_fatten & request.start.is_none() & (inner.movement == Movement::Still);
    if may_fatten & is_bounded & (is_far == placement.is_far) & (placement.clearance >= 0.0) {
        moved = distance(&placement.frame.transform(), &request.end, size + inner.margin);
        // No less than all that a new box would be padded by.
        let gain = frame.linear().gain() as f32;
        let magnitude = gain * size + if is_far { 0.0 } else { offset as f32 };
        left = placement.clearance - 4.0 * (gain * inner.margin + outer.slack * padding(magnitude));
    }
    (placement.outer, placement.frame, placement.is_far) = (outer, frame, is_far);

    let sweep = moves.map(|(at, slack)| placement.begin_at(at, inner, slack, start));
    // An instance that has come to rest gets a tight box again.
    if moved > 0.0 && moved < left {
        placement.clearance = (placement.clearance - moved) * (1.0 - f32::EPSILON);
    } else {
        placement.enclose((inner, nodes), outer.margin, sweep.filter(|_| is_bounded));
        if moved > 0.0 {
            placement.fatten(moved);
        }
    }
    Ok(())
}

impl Placement {
    /// Computes a tight box. `margin` is that of the bounds at the end of the step alone. For a moving
    /// instance, `sweep` is the offset from its end to its start, and how far it can deviate from that
    /// line.
    #[inline(never)]
    fn enclose(
        &mut self,
        (inner, nodes): (&InstanceBounds, &[Node<8>]),
        margin: f32,
        sweep: Option<(Vec3<f64>, f32)>,
    ) {
        let far = if self.is_far { self.far_box(inner, nodes) } else { None };
        let near = || tightened(&InstanceBounds { margin, ..self.outer }, &self.frame, nodes);
        let mut padded = far.unwrap_or_else(near);
        if let Some((back, growth)) = sweep {
            padded = padded.union(padded.shifted(back)).grown(growth).shifted(Vec3::splat(0.0));
        }
        (self.padded, self.clearance, self.is_in_tree) = (padded, 0.0, false);
    }

    /// Fattens the box, if it would then outlast a move that uses up `pace` of its clearance.
    #[inline(never)]
    fn fatten(&mut self, pace: f32) {
        /// It is grown for this many moves, but by no more than this fraction of its shortest side.
        const MOVES: f32 = 8.0;
        const FATTEST: f32 = 0.125;

        let ([x, y, z], magnitude) = (self.padded.size(), self.padded.largest_magnitude());
        let clearance = (FATTEST * x.smaller(y).smaller(z)).smaller(MOVES * pace);
        let rounding = f32::EPSILON * magnitude;
        if pace + rounding < clearance {
            (self.padded, self.clearance) = (self.padded.grown(clearance), clearance - rounding);
        }
    }

    /// The box of a far instance: computed at the origin, then translated.
    #[inline(never)]
    fn far_box(&self, inner: &InstanceBounds, nodes: &[Node<8>]) -> Option<Aabb> {
        let frame = self.frame.at(Vec3::splat(0.0));
        let own = inner.through(&frame).ok()?;
        // Its origin may be this much farther from a base than its box is.
        let growth = own.slack * padding(own.bounds.largest_magnitude());
        Some(tightened(&own, &frame, nodes).grown(growth).shifted(self.frame.translation()))
    }

    /// Grows the bounds for a motion that starts at `at`, where the instance has this `slack`. Returns
    /// the `sweep` that [`enclose`](Self::enclose) takes.
    #[inline(never)]
    fn begin_at(
        &mut self,
        at: &Transform64,
        inner: &InstanceBounds,
        slack: f32,
        start: &mut Start,
    ) -> (Vec3<f64>, f32) {
        let (displacement, spin) = Displacement::of(&[*at, self.frame.transform()]);
        *start = Start { at: *at, spin };
        let rounding = self.allow_for(inner, &displacement, slack.larger(self.outer.slack));
        let rotation_travel = f64::from(displacement.rotation_travel) * f64::from(self.reach);
        (Vec3::from(at.position) - self.frame.translation(), (rotation_travel + rounding) as f32)
    }
}

/// How far, on any axis, a point with no coordinate beyond `size` goes from one transform to another.
#[cfg_attr(for_speed, inline(always))]
fn distance(from: &Transform64, to: &Transform64, size: f32) -> f32 {
    let turn = |axis: usize| (Vec3::from(to.axes[axis]) - from.axes[axis].into()).abs();
    let slide = (Vec3::from(to.position) - from.position.into()).abs().narrow();
    (slide + (turn(0) + turn(1) + turn(2)) * size).largest_magnitude()
}

/// The slack of an instance at the start of its motion. It is an error if that transform is unusable, or
/// if only one of the start and the end `mirrors`.
#[inline(never)]
fn slack_at_start(
    inner: &InstanceBounds,
    start: &Transform64,
    mirrors: bool,
) -> Result<f32, TransformError> {
    let start = Frame::of(start)?;
    let slack = inner.through(&start)?.slack;
    if start.mirrors() == mirrors { Ok(slack) } else { Err(TransformError::NotInvertible) }
}
