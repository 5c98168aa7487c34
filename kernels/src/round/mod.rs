//! Spheres and capsules against nodes and blocks.
//!
//! The kernels solve each query in `f32` lanes for a shape that is larger by a margin, which gives
//! every triangle a bound that its true answer cannot be below. The caller tests the one or two
//! that can still win in `f64`, with the same [`Gauge`]s. Since no lane's value reaches a result,
//! each backend may fuse and round as it likes.
//!
//! Nothing here depends on a normal being accurate, which a sliver's is not. A face is bounded by
//! the plane through whichever corner is nearest along the computed normal, and that holds for any
//! direction at all.

mod gauge;
mod near;
mod sweep;

pub use gauge::{Ahead, Around, Gauge};
pub use near::NearKernel;
pub use sweep::SweepKernel;

use crate::{Backend, Entered, Lanes, Node, Real, Vec3};

/// The margin, as a fraction of the distance from the query to a triangle's farthest corner.
const MARGIN: f32 = 1.0 / (1 << 19) as f32;

/// A normal's squared length is of the fourth degree. To keep it in range, the margin is at least
/// `SMALLEST`, and a triangle is bounded by its box alone if it, the radius or the axis is over `LARGEST`.
const SMALLEST: f32 = 1.0 / (1 << 28) as f32;
const LARGEST: f32 = (1 << 28) as f32;

/// The triangles of a block that a query may touch.
#[derive(Clone, Copy, Debug)]
pub struct Candidates {
    /// Which they are, and for each a distance before which it is not touched.
    pub found: Entered<8>,
    /// For each, a distance that its exact test almost certainly brings the search's limit within.
    pub estimates: [f32; 8],
}

impl Candidates {
    const NONE: Self =
        Self { found: Entered { slots: 0, distances: [0.0; 8] }, estimates: [0.0; 8] };
}

/// The box around a triangle in each lane, in the query's frame.
#[derive(Clone, Copy)]
pub(crate) struct Extent<L> {
    pub(crate) low: Vec3<L>,
    pub(crate) high: Vec3<L>,
}

impl<L: Lanes> Extent<L> {
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn of_triangle([a, b, c]: [Vec3<L>; 3]) -> Self {
        Self { low: a.smaller(b).smaller(c), high: a.larger(b).larger(c) }
    }

    /// The largest coordinate.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn magnitude(self) -> L {
        let Self { low, high } = self;
        high.x.larger(high.y).larger(high.z).larger(-low.x.smaller(low.y).smaller(low.z))
    }

    /// The margin for a triangle in this box, of which `least` is the query's own share.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn margin(self, least: f32) -> L {
        let magnitude = self.magnitude();
        magnitude.fused(magnitude.constant(MARGIN), magnitude.constant(least))
    }
}

/// The boxes of a node's slots from `first` on.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn slot_boxes<B: Backend, const W: usize>(
    backend: B,
    node: &Node<W>,
    first: usize,
) -> Extent<B::Lanes> {
    let [x, y, z] = &node.planes;
    Extent {
        low: Vec3::new(
            backend.load(&x[0], first),
            backend.load(&y[0], first),
            backend.load(&z[0], first),
        ),
        high: Vec3::new(
            backend.load(&x[1], first),
            backend.load(&y[1], first),
            backend.load(&z[1], first),
        ),
    }
}

/// The query's own share of the margin, given its size.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn least_margin(size: f32) -> f32 {
    size * MARGIN + SMALLEST
}

/// The least and greatest heights of three corners along `normal`.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn heights<L: Lanes>([a, b, c]: [Vec3<L>; 3], normal: Vec3<L>) -> (L, L) {
    let (a, b, c) = (a.fused_dot(normal), b.fused_dot(normal), c.fused_dot(normal));
    (a.smaller(b).smaller(c), a.larger(b).larger(c))
}

/// Numbers that the formulas here run on: lanes, which may fuse, and `f64`, which never does.
pub trait Fuse: Real {
    /// `self * factor + addend`.
    fn fused(self, factor: Self, addend: Self) -> Self;
}

impl<L: Lanes> Fuse for L {
    #[cfg_attr(optimized, inline(always))]
    fn fused(self, factor: L, addend: L) -> L {
        self.loose_mul_add(factor, addend)
    }
}

impl Fuse for f64 {
    #[cfg_attr(optimized, inline(always))]
    fn fused(self, factor: f64, addend: f64) -> f64 {
        self * factor + addend
    }
}

impl<T: Fuse> Vec3<T> {
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn fused_dot(self, other: Self) -> T {
        self.z.fused(other.z, self.flat_dot(other))
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn fused_cross(self, other: Self) -> Self {
        Self::new(
            self.y.fused(other.z, -(self.z * other.y)),
            self.z.fused(other.x, -(self.x * other.z)),
            self.flat_cross(other),
        )
    }

    /// `self + step * times`.
    #[cfg_attr(for_speed, inline(always))]
    pub fn advanced(self, step: Self, times: T) -> Self {
        Self::new(
            step.x.fused(times, self.x),
            step.y.fused(times, self.y),
            step.z.fused(times, self.z),
        )
    }

    /// The scalar product of x and y alone.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn flat_dot(self, other: Self) -> T {
        self.y.fused(other.y, self.x * other.x)
    }

    /// The z of the vector product.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn flat_cross(self, other: Self) -> T {
        self.x.fused(other.y, -(self.y * other.x))
    }
}

/// A point of the world, seen from `origin` along three `axes`.
#[cfg_attr(for_speed, inline(always))]
pub(crate) fn into_frame<L: Lanes>(
    point: Vec3<L>,
    origin: Vec3<f32>,
    axes: &[Vec3<f32>; 3],
) -> Vec3<L> {
    let (offset, proof) = (point - origin.broadcast(point.x), point.x);
    Vec3::new(
        offset.fused_dot(axes[0].broadcast(proof)),
        offset.fused_dot(axes[1].broadcast(proof)),
        offset.fused_dot(axes[2].broadcast(proof)),
    )
}
