//! Where a collider's hits can lie, as seen from the tree above it.
//!
//! A query is rounded on its way into an instance, so it may hit there what it narrowly misses in the
//! world. Unless the boxes above allow for that, answers depend on the tree and seams leak.

use super::time::Movement;
use crate::geometry::{Aabb, Frame};
use hitscan_kernels::{PADDING, Real, padding};

/// What a collider is, as far as placing it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ColliderKind {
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

impl ColliderKind {
    #[inline]
    pub(crate) fn is_rigid(self) -> bool {
        matches!(self, Self::Rigid | Self::RigidModel)
    }

    /// The scale of `frame`, if it is uniform enough for a sphere to stay a sphere.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn uniform_scale(self, frame: &Frame) -> Option<f32> {
        frame.uniform_scale(if self.is_rigid() { Frame::DRIFTED } else { Frame::ROUNDED })
    }
}

/// Every hit lies within `margin + slack * padding(q)` of `bounds`, where q is the magnitude of the
/// query's coordinates and size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InstanceBounds {
    /// For an unbounded solid, such as a plane, this is still finite, so that it has a centre.
    pub(crate) bounds: Aabb,
    pub(crate) margin: f32,
    pub(crate) slack: f32,
    /// The greatest radius among the bounding spheres of its models.
    pub(crate) radius: f32,
    pub(crate) kind: ColliderKind,
    /// `bounds` are those at the step's end, and `margin` allows for the rest of it.
    pub(crate) movement: Movement,
    /// Whether a mesh in it may have an open edge, and so a winding number outside its bounds.
    pub(crate) may_be_open: bool,
}

impl InstanceBounds {
    pub(crate) const NOTHING: Self = Self {
        bounds: Aabb::EMPTY,
        margin: 0.0,
        slack: 0.0,
        radius: 0.0,
        kind: ColliderKind::Mesh,
        movement: Movement::Still,
        may_be_open: false,
    };

    /// The bounds of primitives within `bounds`, which may be empty or infinite, under a padded tree.
    #[inline]
    pub(crate) fn new(bounds: Aabb, kind: ColliderKind) -> Self {
        let new = Self { bounds, slack: 1.0, kind, ..Self::NOTHING };
        if bounds.is_empty() {
            Self { kind, ..Self::NOTHING }
        } else if new.is_unbounded() {
            Self { bounds: Aabb::EVERYWHERE, ..new }
        } else {
            Self { margin: padding(bounds.largest_magnitude()), ..new }
        }
    }

    /// The bounds of primitives that include unbounded ones, all defined by coordinates of up to `reach`.
    pub(crate) fn unbounded(reach: f32, kind: ColliderKind) -> Self {
        Self { margin: padding(reach), ..Self::new(Aabb::EVERYWHERE, kind) }
    }

    /// No less than the coordinates that define its primitives, bounded or not.
    pub(crate) fn reach(&self) -> f32 {
        self.margin / PADDING
    }

    #[inline]
    pub(crate) fn is_unbounded(&self) -> bool {
        self.bounds.largest_magnitude() >= f32::MAX
    }

    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            bounds: self.bounds.union(other.bounds),
            margin: self.margin.larger(other.margin),
            slack: self.slack.larger(other.slack),
            radius: self.radius.larger(other.radius),
            kind: self.kind.max(other.kind),
            movement: self.movement.max(other.movement),
            may_be_open: self.may_be_open | other.may_be_open,
        }
    }

    /// The box that a tree stores.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn padded(&self) -> Aabb {
        match self.bounds {
            bounds if bounds.is_empty() || self.is_unbounded() => bounds,
            bounds => bounds.grown(self.margin).padded(),
        }
    }
}
