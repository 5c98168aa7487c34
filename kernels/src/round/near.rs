//! The batch kernels of a sphere or capsule at rest, for overlaps and nearest points.
//!
//! Distances in and out are squared, and measured from the centre or the axis.

use super::{
    Around, Candidates, Extent, Fuse, Gauge, LARGEST, MARGIN, SMALLEST, heights, least_margin,
    slot_boxes,
};
use crate::{Backend, Block, Entered, Lanes, Mask, Node, Real, Vec3, padding};

/// A sphere or capsule, ready to be tested against nodes and blocks.
#[derive(Clone, Copy, Debug)]
pub struct NearKernel<const CAPSULE: bool> {
    center: Vec3<f32>,
    half_axis: Vec3<f32>,
    across: [Vec3<f32>; 2],
    /// With the padding for nodes.
    radius: f32,
    margin: f32,
}

impl<const CAPSULE: bool> NearKernel<CAPSULE> {
    /// The points within `radius` of the segment `center` ± `half_axis`. For a capsule, `across`
    /// are unit vectors at right angles to that and to each other.
    #[cfg_attr(optimized, inline(always))]
    pub fn new(
        center: Vec3<f32>,
        half_axis: Vec3<f32>,
        across: [Vec3<f32>; 2],
        radius: f32,
    ) -> Self {
        let size = half_axis.largest_magnitude();
        let radius = radius + padding(center.largest_magnitude() + size + radius);
        Self { center, half_axis, across, radius, margin: least_margin(size) }
    }

    /// The distance at which a search ends that reaches `gap` beyond the shape's surface.
    #[cfg_attr(optimized, inline(always))]
    pub fn distance(&self, gap: f32) -> f32 {
        if gap < 0.0 {
            return -1.0;
        }
        let reach = gap + self.radius;
        (reach * reach + f32::MIN_POSITIVE).smaller(f32::MAX)
    }

    /// Which of a node's boxes are no farther than `limit`.
    #[cfg_attr(optimized, inline(always))]
    pub fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        limit: f32,
    ) -> Entered<W> {
        let mut entered = Entered { slots: 0, distances: [0.0; W] };
        let (limit, mut first) = (backend.splat(limit), 0);
        let center = self.center.broadcast(limit);
        while first < W {
            let Extent { low, high } = slot_boxes(backend, node, first);
            let distance = self.box_distance(Extent { low: low - center, high: high - center });
            distance.store(&mut entered.distances, first);
            entered.slots |=
                (distance.less_equal(limit) & low.x.less_equal(high.x)).bits() << first;
            first += B::Lanes::WIDTH;
        }
        entered.slots &= (1 << W) - 1;
        entered
    }

    /// From the box around the axis to `extent`; always finite.
    #[cfg_attr(optimized, inline(always))]
    fn box_distance<L: Lanes>(&self, extent: Extent<L>) -> L {
        let any = extent.low.x;
        let mut gap = extent.low.larger(-extent.high);
        if CAPSULE {
            gap = gap - self.half_axis.abs().broadcast(any);
        }
        let gap = gap.larger(Vec3::splat(any.constant(0.0)));
        gap.fused_dot(gap).smaller(any.constant(f32::MAX))
    }

    /// Which of the first `count` triangles may be no farther than `limit`, and for each a distance
    /// that it is not within.
    #[cfg_attr(optimized, inline(always))]
    pub fn candidates<B: Backend>(
        &self,
        backend: B,
        block: &Block,
        count: usize,
        limit: f32,
    ) -> Candidates {
        let Candidates { mut found, mut estimates } = Candidates::NONE;
        let reach = backend.splat(limit.square_root());
        let (limit, zero, mut first) = (backend.splat(limit), backend.splat(0.0), 0);
        let center = self.center.broadcast(limit);
        while first < count.min(Block::LANES) {
            let corners = [
                block.corner(backend, 0, first) - center,
                block.corner(backend, 1, first) - center,
                block.corner(backend, 2, first) - center,
            ];
            let extent = Extent::of_triangle(corners);
            let margin = extent.margin(self.margin);
            let near =
                self.is_near(corners, extent, reach + margin).bits() & ((1 << count) - 1) >> first;
            if near != 0 {
                let gap = (self.triangle_distance(corners, margin) - margin).larger(zero);
                let in_range =
                    extent.magnitude().larger(backend.splat(self.half_axis.largest_magnitude()));
                let distance = Real::select(in_range.less(backend.splat(LARGEST)), gap * gap, zero);
                distance.store(&mut found.distances, first);
                let estimate = margin.fused(backend.splat(4.0), gap + backend.splat(self.slack()));
                (estimate * estimate).store(&mut estimates, first);
                found.slots |= (near & distance.less_equal(limit).bits()) << first;
            }
            first += B::Lanes::WIDTH;
        }
        Candidates { found, estimates }
    }

    /// More than the padding that [`distance`](Self::distance) adds.
    #[cfg_attr(optimized, inline(always))]
    fn slack(&self) -> f32 {
        2.0 * padding(self.center.largest_magnitude() + self.radius)
    }

    /// No less than the distance of a candidate that the shape touches.
    #[cfg_attr(optimized, inline(always))]
    pub fn start(&self) -> f32 {
        self.distance(0.0)
    }

    /// The early exit: whether each triangle is within `reach`, along the way to the nearest point of its
    /// box. That rules out all that the box does, and far more where a triangle faces the query.
    #[cfg_attr(optimized, inline(always))]
    fn is_near<L: Lanes>(&self, corners: [Vec3<L>; 3], extent: Extent<L>, reach: L) -> L::Mask {
        let (Extent { mut low, mut high }, zero) = (extent, reach.constant(0.0));
        if CAPSULE {
            let size = self.half_axis.abs().broadcast(zero);
            (low, high) = (low - size, high + size);
        }
        let way = Vec3::splat(zero).larger(low).smaller(high);
        let (mut height, _) = heights(corners, way);
        if CAPSULE {
            height = height - way.fused_dot(self.half_axis.broadcast(zero)).abs();
        }
        // The left side cannot underflow, and if it overflows nothing is ruled out.
        let length_squared = way.fused_dot(way) + zero.constant(SMALLEST * SMALLEST);
        !(reach * reach * length_squared).less(height * height.abs())
    }

    /// The distance from the axis to each triangle, not squared.
    #[cfg_attr(optimized, inline(always))]
    fn triangle_distance<L: Lanes>(&self, corners: [Vec3<L>; 3], margin: L) -> L {
        let [a, b, c] = corners;
        let edges = [b - a, c - b, a - c];
        let (zero, half_axis) = (a.x.constant(0.0), self.half_axis.broadcast(a.x));

        let to_edge = Self::to_edge(a, edges[0], half_axis)
            .smaller(Self::to_edge(b, edges[1], half_axis))
            .smaller(Self::to_edge(c, edges[2], half_axis));

        let normal = edges[0].fused_cross(edges[1]);
        let (lowest, highest) = heights(corners, normal);
        let length = (normal.fused_dot(normal) + zero.constant(f32::MIN_POSITIVE)).square_root();
        let mut height = lowest.larger(-highest);
        let on_face = if CAPSULE {
            let lean = normal.fused_dot(half_axis);
            height = height - lean.abs();
            let end = Vec3::select(lean.less(zero), -half_axis, half_axis);
            let end = Vec3::select(lowest.less(zero), -end, end);
            // A needle's normal may be too rough to say which end is nearer. The plane's bound
            // holds either way.
            let error = edges[0].largest_magnitude()
                * edges[1].largest_magnitude()
                * zero.constant(self.half_axis.largest_magnitude() * MARGIN);
            let is_unsure = lean.abs().larger(margin * length).less(error);
            crosses([a - end, b - end, c - end], edges, normal)
                | self.is_pierced(corners)
                | is_unsure
        } else {
            crosses(corners, edges, normal)
        };
        L::select(on_face, height / length, to_edge.square_root())
    }

    /// Where the line of the axis goes through the triangle. Looking along the axis keeps this
    /// accurate when an edge is nearly parallel to it.
    #[cfg_attr(optimized, inline(always))]
    fn is_pierced<L: Lanes>(&self, [a, b, c]: [Vec3<L>; 3]) -> L::Mask {
        let (x, y) = (self.across[0].broadcast(a.x), self.across[1].broadcast(a.x));
        let a = Vec3::new(a.fused_dot(x), a.fused_dot(y), a.z);
        let b = Vec3::new(b.fused_dot(x), b.fused_dot(y), b.z);
        let c = Vec3::new(c.fused_dot(x), c.fused_dot(y), c.z);
        agree(a.flat_cross(b - a), b.flat_cross(c - b), c.flat_cross(a - c))
    }

    /// Squared.
    #[cfg_attr(optimized, inline(always))]
    fn to_edge<L: Lanes>(start: Vec3<L>, edge: Vec3<L>, half_axis: Vec3<L>) -> L {
        let (_, offset) = Around.on_edge::<CAPSULE>(start, edge, half_axis);
        offset.fused_dot(offset)
    }
}

/// Where the line through the origin along the triangle's `normal` meets it.
#[cfg_attr(optimized, inline(always))]
fn crosses<L: Lanes>(
    [a, b, c]: [Vec3<L>; 3],
    [ab, bc, ca]: [Vec3<L>; 3],
    normal: Vec3<L>,
) -> L::Mask {
    agree(
        a.fused_cross(ab).fused_dot(normal),
        b.fused_cross(bc).fused_dot(normal),
        c.fused_cross(ca).fused_dot(normal),
    )
}

/// Where three edge values do not have opposite signs, so that a point is within the outline.
#[cfg_attr(optimized, inline(always))]
fn agree<L: Real>(u: L, v: L, w: L) -> L::Mask {
    let zero = u.constant(0.0);
    zero.less_equal(u.smaller(v).smaller(w)) | u.larger(v).larger(w).less_equal(zero)
}
