//! A sphere or capsule at rest, and what lies within a distance of it.

use super::query::{LARGEST, ShapeQuery, at_rest, in_range, scaled_limit};
use crate::contact::{Contact, Convex, Polygon, Round, Vector, perpendiculars};
use crate::geometry::{Frame, Ray};
use crate::tree::BoxTest;
use hitscan_kernels::{Backend, Block, Candidates, Entered, NearKernel, Node, Real, Vec3};

/// An overlap or distance query. Its `t` is the gap between the surfaces, and zero in contact.
#[derive(Clone, Copy, Debug)]
pub struct DistanceQuery<const CAPSULE: bool> {
    kernel: NearKernel<CAPSULE>,
    shape: Round<CAPSULE>,
    within: f32,
}

pub type SphereDistance = DistanceQuery<false>;
pub type CapsuleDistance = DistanceQuery<true>;

impl<const CAPSULE: bool> DistanceQuery<CAPSULE> {
    /// Finds what is no farther from `shape` than `within`. `None` if it can find nothing.
    #[inline]
    pub(crate) fn new(shape: Round<CAPSULE>, within: f32) -> Option<Self> {
        let Round { center, half_axis, radius } = shape;
        let is_valid = in_range(center) & in_range(half_axis) & (0.0..=LARGEST).contains(&radius);
        (is_valid & (within >= 0.0)).then(|| {
            let along = if CAPSULE { half_axis.normalized() } else { None };
            let across =
                perpendiculars(along.unwrap_or(Vec3::new(0.0, 0.0, 1.0))).map(Vec3::narrow);
            let kernel =
                NearKernel::new(center.narrow(), half_axis.narrow(), across, radius as f32);
            DistanceQuery { kernel, shape, within: within.smaller(f32::MAX) }
        })
    }
}

impl<const CAPSULE: bool> BoxTest for DistanceQuery<CAPSULE> {
    #[cfg_attr(optimized, inline(always))]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        self.kernel.enter(backend, node, distance)
    }

    #[cfg_attr(optimized, inline(always))]
    fn distance(&self, t: f32) -> f32 {
        self.kernel.distance(t)
    }
}

impl<const CAPSULE: bool> ShapeQuery for DistanceQuery<CAPSULE> {
    const SWEEPS: bool = false;
    const ESTIMATES: bool = true;

    #[cfg_attr(optimized, inline(always))]
    fn start(&self) -> f32 {
        0.0
    }

    #[cfg_attr(optimized, inline(always))]
    fn limit(&self) -> f32 {
        self.within
    }

    #[cfg_attr(optimized, inline(always))]
    fn candidates<B: Backend>(
        &self,
        backend: B,
        block: &Block,
        count: usize,
        distance: f32,
    ) -> Entered<8> {
        self.kernel.candidates(backend, block, count, distance).found
    }

    #[cfg_attr(optimized, inline(always))]
    fn estimates<B: Backend>(
        &self,
        backend: B,
        block: &Block,
        count: usize,
        distance: f32,
    ) -> (Candidates, f32) {
        (self.kernel.candidates(backend, block, count, distance), self.kernel.start())
    }

    #[cfg_attr(optimized, inline(always))]
    fn earliest(&self, triangle: &Polygon<[Vector; 3]>, normal: Vector) -> f32 {
        triangle.least_distance(&self.shape, normal) as f32
    }

    #[inline]
    fn test(&self, primitive: &impl Convex, limit: f32) -> Option<(f32, Contact)> {
        let contact = primitive.separation(&self.shape);
        let t = contact.distance as f32;
        (t <= limit).then_some((t, contact))
    }

    #[inline]
    fn envelope(&self, limit: f32) -> (Vec3<f32>, Ray) {
        let reach = self.shape.radius + f64::from(limit.smaller(self.within));
        ((self.shape.half_axis.abs() + Vec3::splat(reach)).narrow(), at_rest(self.shape.center))
    }

    #[inline]
    fn round(&self) -> Option<Round<true>> {
        let Round { center, half_axis, radius } = self.shape;
        Some(Round { center, half_axis, radius })
    }

    #[inline]
    fn moved(&self, frame: &Frame, scale: f64) -> Option<Self> {
        let Round { center, half_axis, radius } = self.shape;
        let shape = Round {
            center: frame.point_in(center),
            half_axis: frame.vector_in(half_axis),
            radius: radius * scale,
        };
        Self::new(shape, scaled_limit(self.within, scale))
    }
}
