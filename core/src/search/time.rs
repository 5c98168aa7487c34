//! What a query needs to meet things that move within a step.

use crate::geometry::{Frame, Ray, Transform64};
use hitscan_kernels::Vec3;

/// How much something moves within the step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Movement {
    Still,
    Slides,
    /// It rotates, or changes its scale.
    Turns,
}

/// A chain of joints. It calls a visitor with the start and end transforms of each, innermost first.
pub(crate) type Chain<'a> = &'a dyn Fn(JointVisitor);

/// The callback for the joints of a [`Chain`].
pub type JointVisitor<'a> = &'a mut dyn FnMut([Transform64; 2]);

/// The path of a ray or a sweep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    /// The path of some point of the shape. Its `leaving` is only a flag here: the value is unused.
    pub path: Ray,
    /// How far the shape reaches from that point.
    pub size: f32,
}

impl Course {
    /// The query's part of the gap at which it may hit a rotating member early.
    pub fn tolerance(&self) -> f32 {
        let length = Vec3::from(self.path.direction).widen().length() as f32;
        self.size / (1 << 9) as f32 + length / (1 << 19) as f32
    }
}

/// A change to a ray or a sweep.
#[derive(Clone, Copy, Debug)]
pub struct Redirection {
    /// At `t` it is moved by `offset + velocity * t`.
    pub(crate) offset: Vec3<f64>,
    pub(crate) velocity: Vec3<f64>,
    /// Its new least and greatest `t`.
    pub(crate) span: [f32; 2],
    /// What is added to its radius. A ray ignores this.
    pub(crate) growth: f64,
    /// What is added to the depth that it may skip if it is leaving a surface. With none, it skips nothing.
    pub(crate) allowance: Option<f64>,
}

impl Redirection {
    /// Changes the span alone.
    pub(crate) fn to_span(span: [f32; 2]) -> Self {
        let (offset, velocity) = (Vec3::splat(0.0), Vec3::splat(0.0));
        Self { offset, velocity, span, growth: 0.0, allowance: Some(0.0) }
    }
}

/// A part or an instance that moves, as one query meets it.
pub(crate) struct Moving<'a> {
    /// The joints from its own frame to its group's.
    pub joints: Chain<'a>,
    /// Its frame at the end of the step.
    pub end: &'a Frame,
    /// How far it reaches from its own origin, in its own frame. It may be infinite.
    pub reach: f32,
    /// The query's path, if it is a ray or a sweep.
    pub course: Option<Course>,
}
