//! Where a collider's hits can lie, as seen from the tree above it.
//!
//! A query is rounded on its way into an instance, so it may hit there what it narrowly misses in the
//! world. Unless the boxes above allow for that, answers depend on the tree and seams leak.

use hitscan_kernels::{PADDING, Real, padding};

use super::frame::{Frame, RANGE};
use super::{TransformError, Warp};
use crate::Aabb;

/// What a collider is, as far as placing it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Triangles, which take any transform.
    Mesh,
    /// Solids or voxels, which must keep their shape.
    Rigid,
    /// Parts that are all meshes.
    Model,
    /// Parts of which some must keep their shape.
    RigidModel,
    /// Instances, which cannot be placed again.
    Scene,
}

impl Kind {
    #[inline]
    fn is_rigid(self) -> bool {
        matches!(self, Self::Rigid | Self::RigidModel)
    }

    /// The scale of `frame`, if it is even enough for a sphere to go in as a sphere.
    #[inline(always)]
    fn uniform_scale(self, frame: &Frame) -> Option<f32> {
        frame.uniform_scale(if self.is_rigid() { Frame::DRIFTED } else { Frame::ROUNDED })
    }
}

/// Every hit lies within `margin + slack * padding(q)` of `bounds`, where q is the magnitude of the
/// query's coordinates and size.
#[derive(Clone, Copy, Debug)]
pub struct Cover {
    pub(crate) bounds: Aabb,
    pub(crate) margin: f32,
    pub(crate) slack: f32,
    /// No bounding sphere of a model in it has a greater radius.
    pub(crate) girth: f32,
    pub(crate) kind: Kind,
}

/// The box of something without end. It is finite, so that it has a centre.
const EVERYWHERE: Aabb = Aabb { min: [f32::MIN; 3], max: [f32::MAX; 3] };

impl Cover {
    pub(crate) const NOTHING: Self =
        Self { bounds: Aabb::EMPTY, margin: 0.0, slack: 0.0, girth: 0.0, kind: Kind::Mesh };

    /// Of primitives within `bounds`, which may be empty or infinite, under a padded tree.
    pub(crate) fn new(bounds: Aabb, kind: Kind) -> Self {
        let cover = Self { bounds, margin: 0.0, slack: 1.0, girth: 0.0, kind };
        if bounds.is_empty() {
            Self { kind, ..Self::NOTHING }
        } else if cover.is_endless() {
            Self { bounds: EVERYWHERE, ..cover }
        } else {
            Self { margin: padding(bounds.largest_magnitude()), ..cover }
        }
    }

    /// Of primitives without end, and others, all placed by coordinates of up to `reach`.
    pub(crate) fn endless(reach: f32, kind: Kind) -> Self {
        Self { margin: padding(reach), ..Self::new(EVERYWHERE, kind) }
    }

    /// No less than the coordinates that place what it covers, whether or not that has an end.
    pub(crate) fn reach(&self) -> f32 {
        self.margin / PADDING
    }

    #[inline]
    fn is_endless(&self) -> bool {
        self.bounds.largest_magnitude() >= f32::MAX
    }

    #[inline(always)]
    pub(super) fn union(self, other: Self) -> Self {
        Self {
            bounds: self.bounds.union(other.bounds),
            margin: self.margin.larger(other.margin),
            slack: self.slack.larger(other.slack),
            girth: self.girth.larger(other.girth),
            kind: self.kind.max(other.kind),
        }
    }

    /// The box that a tree stores.
    pub(super) fn padded(&self) -> Aabb {
        match self.bounds {
            bounds if bounds.is_empty() || self.is_endless() => bounds,
            bounds => bounds.grown(self.margin).padded(),
        }
    }

    /// The same cover, seen from outside `frame`.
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
            Kind::Mesh => frame.round_trip_gain(),
            _ => linear.gain() * frame.inverse().gain(),
        };
        // A sphere taken in as a sphere is that much off, and so is a distance.
        let stray = if is_uniform { 4.0 * f64::from(frame.unevenness()) } else { 0.0 };
        let slack = gain * (f64::from(self.slack) + ROUNDING) + stray / f64::from(PADDING);
        if self.is_endless() {
            let offset = frame.translation().largest_magnitude() * f64::from(PADDING);
            let margin = linear.gain() * f64::from(self.margin) + offset;
            return Ok(Self { margin: margin as f32, slack: slack as f32, ..*self });
        }

        let bounds = Warp::new(frame, None).bounds(self.bounds);
        if f64::from(bounds.largest_magnitude()) > RANGE {
            return Err(TransformError::OutOfRange);
        }
        let inner = f64::from(padding(self.bounds.largest_magnitude()));
        let inner = f64::from(self.margin) + (ROUNDING + stray / f64::from(PADDING)) * inner;
        let offset = frame.translation().largest_magnitude() * f64::from(PADDING);
        let margin = linear.gain() * inner + slack * offset;
        let girth = if self.girth > 0.0 { f64::from(self.girth) * linear.stretch() } else { 0.0 };
        Ok(Self {
            bounds,
            margin: margin as f32,
            slack: slack as f32,
            girth: girth as f32,
            ..*self
        })
    }
}

/// A collider's place in a tree.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Placed {
    /// The tree's box. First, and together, is what each rebuild reads.
    pub padded: Aabb,
    pub cover: Cover,
    pub frame: Frame,
}

impl Placed {
    /// For what is already in its group's frame, and in no tree.
    pub const UNMOVED: Self =
        Self { padded: Aabb::EMPTY, cover: Cover::NOTHING, frame: Frame::IDENTITY };

    /// The scale, if a sphere can go in as a sphere.
    #[inline(always)]
    pub fn uniform_scale(&self) -> Option<f32> {
        self.cover.kind.uniform_scale(&self.frame)
    }

    pub fn new(inner: &Cover, frame: Frame) -> Result<Self, TransformError> {
        let cover = inner.through(&frame)?;
        Ok(Self { padded: cover.padded(), cover, frame })
    }
}
