//! Where a part or an instance is: its frame, and its bounds as seen from outside that.

use super::error::SceneError;
use super::tight::tighten;
use crate::geometry::{Aabb, Affine, Frame, RANGE, Transform, TransformError};
use crate::search::{ColliderKind, InstanceBounds};
use hitscan_kernels::{Node, PADDING, Vec3, padding};

/// A collider's place in a tree.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Placement {
    /// The tree's box. It comes first, beside `outer`, since each rebuild reads just those two.
    pub padded: Aabb,
    /// In the frame of the pose or scene.
    pub outer: InstanceBounds,
    pub frame: Frame,
}

impl Placement {
    /// For what is already in its group's frame, and in no tree.
    pub const IDENTITY: Self =
        Self { padded: Aabb::EMPTY, outer: InstanceBounds::NOTHING, frame: Frame::IDENTITY };

    /// For an instance of a scene, whose own tree has these `nodes`. `index` is for the error.
    pub fn of_instance(
        inner: &InstanceBounds,
        nodes: &[Node<8>],
        transform: Transform,
        index: Option<u32>,
    ) -> Result<Self, SceneError> {
        if inner.kind == ColliderKind::Scene {
            return Err(SceneError::Nested);
        }
        let placement = Self::new(inner, transform);
        placement.map_err(|cause| SceneError::Transform { instance: index, cause }).map(
            |mut placement| {
                tighten(&mut placement.padded, &placement.frame, placement.outer.margin, nodes);
                placement
            },
        )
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
        let frame = Frame::new(transform)?;
        let outer = inner.through(&frame)?;
        Ok(Self { padded: outer.padded(), outer, frame })
    }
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
