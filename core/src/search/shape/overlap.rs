//! A box at rest.

use super::query::{ShapeQuery, at_rest, in_range};
use crate::contact::{Contact, Convex, Cuboid};
use crate::geometry::{Frame, Ray};
use crate::tree::BoxTest;
use hitscan_kernels::{Backend, Block, CuboidKernel, Entered, Node, Vec3};

/// An overlap query. Its `t` is always zero.
#[derive(Clone, Copy, Debug)]
pub struct BoxOverlap {
    kernel: CuboidKernel,
    cuboid: Cuboid,
}

impl BoxOverlap {
    /// `None` if it can touch nothing.
    #[inline]
    pub(crate) fn new(cuboid: Cuboid) -> Option<Self> {
        let Cuboid { center, axes, half_size } = cuboid;
        let is_valid = [center, half_size].into_iter().chain(axes).all(in_range);
        (is_valid && half_size.to_array().iter().all(|&half| half >= 0.0)).then(|| {
            // The kernel's centre is the nearest `f32`, so its box must be larger by the difference.
            let drift = (center - center.narrow().widen()).largest_magnitude();
            let half_size = (half_size + Vec3::splat(2.0 * drift)).narrow();
            BoxOverlap {
                kernel: CuboidKernel::new(center.narrow(), axes.map(Vec3::narrow), half_size),
                cuboid,
            }
        })
    }
}

impl BoxTest for BoxOverlap {
    #[cfg_attr(optimized, inline(always))]
    fn enter<B: Backend, const W: usize>(&self, backend: B, node: &Node<W>, _: f32) -> Entered<W> {
        self.kernel.enter(backend, node)
    }

    #[cfg_attr(optimized, inline(always))]
    fn distance(&self, t: f32) -> f32 {
        t
    }
}

impl ShapeQuery for BoxOverlap {
    const SWEEPS: bool = false;

    #[cfg_attr(optimized, inline(always))]
    fn start(&self) -> f32 {
        0.0
    }

    #[cfg_attr(optimized, inline(always))]
    fn limit(&self) -> f32 {
        0.0
    }

    #[cfg_attr(optimized, inline(always))]
    fn candidates<B: Backend>(
        &self,
        backend: B,
        block: &Block,
        count: usize,
        _: f32,
    ) -> Entered<8> {
        self.kernel.candidates(backend, block, count)
    }

    #[inline]
    fn test(&self, primitive: &impl Convex, limit: f32) -> Option<(f32, Contact)> {
        primitive.box_contact(&self.cuboid).filter(|_| limit >= 0.0).map(|contact| (0.0, contact))
    }

    #[inline]
    fn envelope(&self, _: f32) -> (Vec3<f32>, Ray) {
        (self.kernel.reach(), at_rest(self.cuboid.center))
    }

    #[inline]
    fn moved(&self, frame: &Frame, scale: f64) -> Option<Self> {
        let Cuboid { center, axes, half_size } = self.cuboid;
        Self::new(Cuboid::new(
            frame.point_in(center),
            axes.map(|axis| frame.vector_in(axis)),
            half_size * scale,
        ))
    }
}
