//! Where a part or an instance is: its frame, and its bounds as seen from outside that.

use super::swept::{Displacement, reach_of};
use crate::geometry::{Aabb, Affine, Frame, RANGE, Transform, TransformError};
use crate::search::{ColliderKind, InstanceBounds, Movement};
use hitscan_kernels::{PADDING, Vec3, padding};

/// The frame and the bounds of one part or instance.
#[derive(Clone, Copy, Debug)]
#[repr(C)] // What queries read comes last, beside the collider.
pub(crate) struct Placement {
    /// Its box in the tree. An instance's depends on its earlier moves, so it must never affect a result.
    pub padded: Aabb,
    /// How far the collider is from leaving that box, at the least. Negative if that is not known.
    pub clearance: f32,
    /// If it moves, how far it reaches from its origin in its own frame.
    pub reach: f32,
    /// Its bounds in the frame of the pose or scene.
    pub outer: InstanceBounds,
    /// Whether `padded` leaves out the rounding that grows with distance from the origin. Queries must
    /// then [shift](super::shift) the boxes, which adds what their own base calls for.
    pub is_far: bool,
    /// Whether a scene's tree already has this box, with the instance's mask.
    pub is_in_tree: bool,
    pub frame: Frame,
}

impl Placement {
    /// For what is already in its group's frame, and in no tree.
    pub const IDENTITY: Self = Self {
        padded: Aabb::EMPTY,
        outer: InstanceBounds::NOTHING,
        frame: Frame::IDENTITY,
        is_far: false,
        is_in_tree: false,
        clearance: -1.0,
        reach: 0.0,
    };

    /// Grows the box of a part with these bounds of its `own`, to hold it all through the step.
    pub fn sweep_part(&mut self, own: &InstanceBounds, displacement: &Displacement) {
        self.allow_for(own, displacement, self.outer.slack);
        self.padded = self.outer.padded();
    }

    /// Grows `outer` to cover a motion whose two ends have no more than this `slack`. Returns the part of
    /// that growth which is for rounding and for the tolerance of casts at rotating members.
    pub(super) fn allow_for(
        &mut self,
        own: &InstanceBounds,
        displacement: &Displacement,
        slack: f32,
    ) -> f64 {
        // A rotation on the way may mix the axes that those at the ends keep apart.
        let mixing = if displacement.movement == Movement::Turns { 3.0 } else { 1.0 };
        (self.reach, self.outer.slack) = (reach_of(own), mixing * slack);
        self.outer.movement = self.outer.movement.max(displacement.movement);
        if self.outer.is_unbounded() {
            return 0.0;
        }
        let (reach, max_distance) =
            (f64::from(self.reach), displacement.max_distance(self.reach.into()));
        let offset = if self.is_far { 0.0 } else { self.frame.translation().largest_magnitude() };
        let magnitude = offset + max_distance + self.frame.linear().stretch() * reach;
        let rounding =
            f64::from(4.0 * self.outer.slack) * padding(magnitude) + displacement.tolerance(reach);
        self.outer.margin += (max_distance + rounding) as f32;
        rounding
    }

    /// The same, as seen from `base`.
    #[inline]
    pub fn relative_to(&self, base: Vec3<f64>) -> Self {
        // A query's own padding covers the rounding of the sides that are near it.
        let moved = |corner: [f32; 3]| (Vec3::from(corner).widen() - base).narrow().to_array();
        let bounds = Aabb::new(moved(self.padded.min), moved(self.padded.max));
        let outer = InstanceBounds { bounds, ..self.outer };
        Self { outer, frame: self.frame.at(self.frame.translation() - base), ..*self }
    }

    /// The same placement, in a frame from earlier in its motion.
    #[inline]
    pub fn with_frame(&self, frame: &Frame) -> Self {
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

    /// The scale, if it is uniform enough for a sphere to stay a sphere.
    #[cfg_attr(optimized, inline(always))]
    pub fn uniform_scale(&self) -> Option<f32> {
        self.outer.kind.uniform_scale(&self.frame)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn new(inner: &InstanceBounds, transform: Transform) -> Result<Self, TransformError> {
        let frame = Frame::of(&transform.into())?;
        let outer = inner.through(&frame)?;
        Ok(Self { padded: outer.padded(), outer, frame, ..Self::IDENTITY })
    }
}

impl InstanceBounds {
    /// The same bounds, seen from outside `frame`.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn through(&self, frame: &Frame) -> Result<Self, TransformError> {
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
        let scale_error = if is_uniform { 4.0 * f64::from(frame.unevenness()) } else { 0.0 };
        let slack = gain * (f64::from(self.slack) + ROUNDING) + scale_error / f64::from(PADDING);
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
        let inner = f64::from(self.margin) + (ROUNDING + scale_error / f64::from(PADDING)) * inner;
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
