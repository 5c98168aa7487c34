//! Where a part or an instance is: its frame, and its bounds as seen from outside that.

use super::error::SceneError;
use super::swept::Stray;
use super::tight::tighten;
use crate::geometry::{Aabb, Affine, Frame, RANGE, Transform, Transform64, TransformError};
use crate::search::{ColliderKind, InstanceBounds, Movement};
use hitscan_kernels::{Node, PADDING, Real, Vec3, padding};

/// A collider's place in a tree.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Placement {
    /// The tree's box. It comes first, beside `outer`, since each rebuild reads just those two.
    pub padded: Aabb,
    /// In the frame of the pose or scene.
    pub outer: InstanceBounds,
    /// Whether `padded` leaves out the rounding that grows with distance from the origin. Queries must
    /// then [shift](super::shift) the boxes, which adds what their own base calls for.
    pub is_far: bool,
    /// If it moves, how far it reaches from its origin in its own frame.
    pub reach: f32,
    pub frame: Frame,
}

/// Where an instance is put.
pub(crate) struct Way {
    /// Where it is when the step begins, if it moves.
    pub start: Option<Transform64>,
    pub end: Transform64,
    /// Whether it may be [far](Placement::is_far). That is for positions in `f64`, and would only slow
    /// the queries of a program that has none.
    pub may_be_far: bool,
}

impl Placement {
    /// For what is already in its group's frame, and in no tree.
    pub const IDENTITY: Self = Self {
        padded: Aabb::EMPTY,
        outer: InstanceBounds::NOTHING,
        frame: Frame::IDENTITY,
        is_far: false,
        reach: 0.0,
    };

    /// Becomes the place of an instance whose own tree has these `nodes`, or on an error stays as it is.
    /// `index` is for the error.
    pub fn put(
        &mut self,
        inner: &InstanceBounds,
        nodes: &[Node<8>],
        way: &Way,
        index: Option<u32>,
    ) -> Result<(), SceneError> {
        if inner.kind == ColliderKind::Scene {
            return Err(SceneError::Nested);
        }
        let unfit = |cause| SceneError::Transform { instance: index, cause };
        let frame = Frame::of(&way.end).map_err(unfit)?;
        let outer = inner.through(&frame).map_err(unfit)?;
        let start = way.start.as_ref().map(|start| slack_at_start(inner, start, frame.mirrors()));
        let start = way.start.as_ref().zip(start.transpose().map_err(unfit)?);

        (self.padded, self.outer, self.frame, self.is_far) = (outer.padded(), outer, frame, false);
        if !(way.may_be_far && self.place_far(inner, nodes)) {
            tighten(&mut self.padded, &self.frame, outer.margin, nodes);
        }
        if let Some((start, slack)) = start {
            self.sweep(inner, &[*start, way.end], slack);
        }
        Ok(())
    }

    /// Takes its box as if it were at the origin, and then moves that, if it is far enough to gain.
    #[inline(never)]
    fn place_far(&mut self, inner: &InstanceBounds, nodes: &[Node<8>]) -> bool {
        /// Nearer than this, rounding adds no more than a few hundredths to a box.
        const FAR: f64 = 8192.0;

        if self.frame.translation().largest_magnitude() > FAR
            && self.holds_anything()
            && !self.outer.is_unbounded()
            && let frame = self.frame.at(Vec3::splat(0.0))
            && let Ok(own) = inner.through(&frame)
        {
            let mut padded = own.padded();
            tighten(&mut padded, &frame, own.margin, nodes);
            // Its origin may be this much farther from a base than its box is.
            let padded = padded.grown(own.slack * padding(own.bounds.largest_magnitude()));
            (self.padded, self.is_far) = (padded.shifted(self.frame.translation()), true);
        }
        self.is_far
    }

    /// Grows an instance's box to hold it all the way from the start of `joint`, where it has this `slack`.
    #[inline(never)]
    fn sweep(&mut self, inner: &InstanceBounds, joint: &[Transform64; 2], slack: f32) {
        let mut stray = Stray::at_rest(inner);
        stray.carry(joint);
        let growth = self.allow_for(&stray, slack.larger(self.outer.slack), stray.swing());
        if self.holds_anything() && !self.outer.is_unbounded() {
            let first =
                self.padded.shifted(Vec3::from(joint[0].position) - self.frame.translation());
            self.padded = self.padded.union(first).grown(growth).shifted(Vec3::splat(0.0));
        }
    }

    /// Grows a part's box to hold it all through the step.
    pub fn sweep_part(&mut self, stray: &Stray) {
        self.allow_for(stray, self.outer.slack, 0.0);
        self.padded = self.outer.padded();
    }

    /// Makes `outer` allow for a motion between two ends that have no more than this `slack`. Returns
    /// `distance` with what rounding and turning add to it.
    fn allow_for(&mut self, stray: &Stray, slack: f32, distance: f64) -> f32 {
        // A rotation on the way may mix the axes that those at the ends keep apart.
        let mixing = if stray.movement == Movement::Turns { 3.0 } else { 1.0 };
        (self.reach, self.outer.slack) = (stray.own_reach as f32, mixing * slack);
        self.outer.movement = self.outer.movement.max(stray.movement);
        if self.outer.is_unbounded() {
            return 0.0;
        }
        let offset = if self.is_far { 0.0 } else { self.frame.translation().largest_magnitude() };
        let magnitude = offset + stray.whole() + self.frame.linear().stretch() * stray.own_reach;
        let rounding = f64::from(4.0 * self.outer.slack) * padding(magnitude) + stray.tolerance();
        self.outer.margin += (stray.whole() + rounding) as f32;
        (distance + rounding) as f32
    }

    /// The same, as seen from `base`.
    #[inline]
    pub fn relative_to(&self, base: Vec3<f64>) -> Self {
        let outer = InstanceBounds { bounds: self.padded.shifted(-base), ..self.outer };
        Self { outer, frame: self.frame.at(self.frame.translation() - base), ..*self }
    }

    /// The same, in a frame that it passes through on its way here.
    #[inline]
    pub fn on_the_way(&self, frame: &Frame) -> Self {
        // Between two scales that are just even enough, rounding may make one that is not.
        let frame = if self.outer.kind.is_rigid() { frame.as_even_as(&self.frame) } else { *frame };
        Self { frame, ..*self }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn holds_anything(&self) -> bool {
        self.padded.min[0] <= self.padded.max[0]
    }

    /// How far its bounds reach out of the tree's box, rounded up.
    pub fn overhang(&self) -> f32 {
        let bounds = self.outer.bounds;
        let below = Vec3::from(self.padded.min) - bounds.min.into();
        let above = Vec3::from(bounds.max) - self.padded.max.into();
        let most = below.larger(above).larger(Vec3::splat(0.0)).largest_magnitude();
        if most > 0.0 { most + padding(bounds.largest_magnitude()) } else { 0.0 }
    }

    /// The scale, if a sphere can go in as a sphere.
    #[cfg_attr(optimized, inline(always))]
    pub fn uniform_scale(&self) -> Option<f32> {
        self.outer.kind.uniform_scale(&self.frame)
    }

    pub fn new(inner: &InstanceBounds, transform: Transform) -> Result<Self, TransformError> {
        let frame = Frame::of(&transform.into())?;
        let outer = inner.through(&frame)?;
        Ok(Self { padded: outer.padded(), outer, frame, is_far: false, reach: 0.0 })
    }
}

/// The slack of an instance at the start of its motion, if that can place it and can lead to an end
/// that `mirrors` or does not.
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

impl ColliderKind {
    #[inline]
    pub(crate) fn is_rigid(self) -> bool {
        matches!(self, Self::Rigid | Self::RigidModel)
    }

    /// The scale of `frame`, if it is even enough for a sphere to go in as a sphere.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn uniform_scale(self, frame: &Frame) -> Option<f32> {
        frame.uniform_scale(if self.is_rigid() { Frame::DRIFTED } else { Frame::ROUNDED })
    }
}

impl InstanceBounds {
    /// The same bounds, seen from outside `frame`.
    #[cfg_attr(for_speed, inline(always))]
    fn through(&self, frame: &Frame) -> Result<Self, TransformError> {
        /// What rounding a query on the way in, and its hit on the way out, adds to the padding.
        const ROUNDING: f64 = 0.25;

        let is_uniform = self.kind.uniform_scale(frame).is_some();
        if self.kind.is_rigid() && !is_uniform {
            return Err(TransformError::NotUniform);
        }
        if self.bounds.is_empty() {
            return Ok(*self);
        }

        let linear = frame.linear();
        // A ray's error against a triangle is relative to each axis alone, so a floor made of a
        // flattened cube costs no slack. Within a model, the parts' rotations mix the axes.
        let gain = match self.kind {
            ColliderKind::Mesh => frame.round_trip_gain(),
            _ => linear.gain() * frame.inverse().gain(),
        };
        // Treating a nearly uniform scale as uniform puts radii and distances off by this fraction.
        let stray = if is_uniform { 4.0 * f64::from(frame.unevenness()) } else { 0.0 };
        let slack = gain * (f64::from(self.slack) + ROUNDING) + stray / f64::from(PADDING);
        if self.is_unbounded() {
            let offset = frame.translation().largest_magnitude() * f64::from(PADDING);
            let margin = linear.gain() * f64::from(self.margin) + offset;
            return Ok(Self { margin: margin as f32, slack: slack as f32, ..*self });
        }

        let bounds = Affine::new(frame, None).bounds(self.bounds);
        if f64::from(bounds.largest_magnitude()) > RANGE {
            return Err(TransformError::OutOfRange);
        }
        let inner = f64::from(padding(self.bounds.largest_magnitude()));
        let inner = f64::from(self.margin) + (ROUNDING + stray / f64::from(PADDING)) * inner;
        let offset = frame.translation().largest_magnitude() * f64::from(PADDING);
        let margin = linear.gain() * inner + slack * offset;
        let radius =
            if self.radius > 0.0 { f64::from(self.radius) * linear.stretch() } else { 0.0 };
        Ok(Self {
            bounds,
            margin: margin as f32,
            slack: slack as f32,
            radius: radius as f32,
            ..*self
        })
    }
}
