//! Any convex shape at rest, and what lies within a distance of it.

use super::polytope::{kernel_of, moved_in};
use super::query::{ShapeQuery, at_rest, scaled_limit};
use super::travel::ROUNDING;
use crate::contact::{Contact, Convex, PieceVisitor, Polytope, ZERO};
use crate::geometry::{Affine, Frame, Ray};
use crate::tree::BoxTest;
use core::fmt;
use hitscan_kernels::{Backend, Block, ConvexKernel, Entered, Node, Real, Vec3};

/// An overlap or distance query. Its `t` is the gap between the surfaces, and zero in contact.
#[derive(Clone, Copy, Debug)]
pub struct ConvexDistance<'a> {
    kernel: ConvexKernel<'a, false>,
    shape: Polytope<'a>,
    within: f32,
    /// The callback for the geometry of each hit, and the transform to the frame that it expects.
    observer: Option<(Observer<'a>, Option<Affine>)>,
}

#[derive(Clone, Copy)]
struct Observer<'a>(Observe<'a>);

/// A callback that receives a function to list the convex pieces of one primitive.
type Observe<'a> = &'a dyn Fn(&dyn Fn(PieceVisitor));

impl fmt::Debug for Observer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Observer")
    }
}

impl<'a> ConvexDistance<'a> {
    /// Finds what is no farther from `shape` than `within`. `None` if it can find nothing.
    pub(crate) fn new(shape: &Polytope<'a>, within: f32) -> Option<Self> {
        let kernel = kernel_of(shape, ZERO, 0.0).filter(|_| within >= 0.0)?;
        Some(ConvexDistance {
            kernel,
            shape: *shape,
            within: within.smaller(f32::MAX),
            observer: None,
        })
    }

    /// Offers `observer` the pieces of each primitive, in the present frame, just after the collector has
    /// been offered its hit.
    pub(crate) fn observed(self, observer: Observe<'a>) -> Self {
        ConvexDistance { observer: Some((Observer(observer), None)), ..self }
    }
}

impl BoxTest for ConvexDistance<'_> {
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

impl ShapeQuery for ConvexDistance<'_> {
    const SWEEPS: bool = false;
    const IS_OBSERVED: bool = true;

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
        self.kernel.candidates(backend, block, count, distance)
    }

    #[inline]
    fn test(&self, primitive: &impl Convex, limit: f32) -> Option<(f32, Contact)> {
        let within = f64::from(limit) * (1.0 + ROUNDING) + f64::from(f32::MIN_POSITIVE);
        let contact = primitive.polytope_separation(&self.shape, within)?;
        let t = contact.distance as f32;
        (t <= limit).then_some((t, contact))
    }

    #[inline]
    fn offered(&self, primitive: &impl Convex) {
        let Some((Observer(observer), to_outer)) = &self.observer else { return };
        let margin = self.within.into();
        observer(&|visit| {
            let Some(affine) = to_outer else {
                return primitive.pieces(&self.shape, margin, visit);
            };
            primitive.pieces(&self.shape, margin, &|piece, normal| {
                let (vector, scale) =
                    (|vector| affine.linear.times(vector), affine.linear.0[0].length());
                let piece = piece.mapped(|point| affine.point(point), vector, scale);
                visit(&piece, normal.and_then(|normal| vector(normal).normalized()));
            });
        });
    }

    #[inline]
    fn envelope(&self, limit: f32) -> (Vec3<f32>, Ray) {
        let reach = self.kernel.reach() + Vec3::splat(limit.smaller(self.within));
        (reach, at_rest(self.shape.bounds.center))
    }

    fn moved(&self, frame: &Frame, scale: f64) -> Option<Self> {
        let moved =
            Self::new(&moved_in(&self.shape, frame, scale), scaled_limit(self.within, scale))?;
        let observer = self.observer.as_ref();
        let observer = observer.map(|(to, outer)| (*to, Some(Affine::new(frame, outer.as_ref()))));
        Some(ConvexDistance { observer, ..moved })
    }
}
