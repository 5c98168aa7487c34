//! The batch kernels of a swept sphere or capsule.
//!
//! Triangles are turned so that the path runs along z through the origin. Distances in and out are
//! those of [`Slabs`].

use super::{
    Ahead, Candidates, Extent, Fuse, Gauge, LARGEST, heights, into_frame, least_margin, slot_boxes,
};
use crate::{Backend, Block, Entered, Lanes, Mask, Node, Real, Slabs, Vec3, padding};

/// Rounding off only saves time, and a microcontroller would rather have its kilobyte.
const ROUNDS_OFF: bool = !cfg!(microcontroller);

/// A sphere or capsule on a straight path, ready to be tested against nodes and blocks.
#[derive(Clone, Copy, Debug)]
pub struct SweepKernel<const CAPSULE: bool> {
    slabs: Slabs,
    origin: Vec3<f32>,
    /// The motion in one unit of distance, its length, and the inverse of that.
    heading: Vec3<f32>,
    stride: f32,
    per_stride: f32,
    axes: [Vec3<f32>; 3],
    half_axis: Vec3<f32>,
    turned_half_axis: Vec3<f32>,
    radius: f32,
    /// The radius with the padding for nodes, and with the query's share of the margin for blocks.
    node_radius: f32,
    block_radius: f32,
    /// The sum of a box's sides below which rounding off saves more than it costs.
    small: f32,
}

impl<const CAPSULE: bool> SweepKernel<CAPSULE> {
    /// The shape whose centre runs from `origin + t_min * direction` on. `axes` are at right angles,
    /// and the last is along `direction` unless that is zero.
    #[cfg_attr(optimized, inline(always))]
    pub fn new(
        (origin, direction, t_min): (Vec3<f32>, Vec3<f32>, f32),
        axes: [Vec3<f32>; 3],
        half_axis: Vec3<f32>,
        radius: f32,
    ) -> Self {
        let reach = half_axis.abs() + Vec3::splat(radius);
        let size = reach.largest_magnitude();
        let scale = if ROUNDS_OFF { direction.largest_magnitude() } else { 0.0 };
        let heading = if scale > 0.0 { direction / scale } else { direction };
        let per_stride = axes[2].largest_magnitude();
        Self {
            slabs: Slabs::new(origin.to_array(), direction.to_array(), t_min, reach.to_array()),
            origin,
            heading,
            stride: 1.0 / per_stride,
            per_stride,
            axes,
            half_axis,
            turned_half_axis: match CAPSULE {
                false => Vec3::splat(0.0),
                true => Vec3::new(
                    half_axis.dot(axes[0]),
                    half_axis.dot(axes[1]),
                    half_axis.dot(axes[2]),
                ),
            },
            radius,
            node_radius: match ROUNDS_OFF {
                true => radius + padding(origin.largest_magnitude() + 2.0 * size),
                false => radius,
            },
            block_radius: radius + least_margin(size),
            small: 6.0 * size,
        }
    }

    /// The distance at which a search that ends at `t` ends.
    #[cfg_attr(optimized, inline(always))]
    pub fn distance(&self, t: f32) -> f32 {
        self.slabs.distance(t)
    }

    /// Which of a node's boxes the shape may touch no farther than `limit`.
    #[cfg_attr(optimized, inline(always))]
    pub fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        limit: f32,
    ) -> Entered<W> {
        let mut entered = backend.enter(&self.slabs, node, limit);
        let mut first = 0;
        while first < W && ROUNDS_OFF {
            let boxes = slot_boxes(backend, node, first);
            let size = boxes.high - boxes.low;
            let is_small = (size.x + size.y + size.z).less(backend.splat(self.small));
            if entered.slots & is_small.bits() << first != 0 {
                let entry = self.round_off(boxes, backend.load(&entered.distances, first));
                entry.store(&mut entered.distances, first);
                entered.slots &= !(backend.splat(limit).less(entry).bits() << first);
            }
            first += B::Lanes::WIDTH;
        }
        entered
    }

    /// The slab test takes the shape for its bounding box. Where the real shape is still clear of a
    /// box at that `entry`, a plane separates them, and nothing happens until it is crossed.
    #[cfg_attr(optimized, inline(always))]
    fn round_off<L: Lanes>(&self, boxes: Extent<L>, entry: L) -> L {
        let (zero, heading) = (entry.constant(0.0), self.heading.broadcast(entry));
        let center = self.origin.broadcast(entry).advanced(heading, entry);
        let boxes = Extent { low: boxes.low - center, high: boxes.high - center };
        let Plane { normal, length_squared, height } =
            if CAPSULE { self.facing_axis(boxes) } else { self.facing_touch(boxes) };
        let length = (length_squared + entry.constant(f32::MIN_POSITIVE)).square_root();
        let gap = length.fused(entry.constant(-self.node_radius), height);
        let closing = normal.fused_dot(heading).larger(zero);
        entry + (gap / closing).larger(zero)
    }

    /// The plane that faces the point of a capsule's axis nearest to the middle of each box.
    #[cfg_attr(optimized, inline(always))]
    fn facing_axis<L: Lanes>(&self, Extent { low, high }: Extent<L>) -> Plane<L> {
        let (one, half_axis) = (low.x.constant(1.0), self.half_axis.broadcast(low.x));
        let per_length = one.constant(0.5 / self.half_axis.length_squared());
        let along = (low + high).fused_dot(half_axis) * per_length;
        let nearest = half_axis * along.larger(-one).smaller(one);
        let corner = nearest.larger(low).smaller(high);
        let normal = corner - nearest;
        let height = normal.fused_dot(corner) - normal.fused_dot(half_axis).abs();
        Plane { normal, length_squared: normal.fused_dot(normal), height }
    }

    /// The plane that a sphere would have at its touch with the point of each box that is now the
    /// nearest. If it passes that point by, the plane lies along the path, and is never crossed.
    #[cfg_attr(optimized, inline(always))]
    fn facing_touch<L: Lanes>(&self, Extent { low, high }: Extent<L>) -> Plane<L> {
        let (zero, direction) = (low.x.constant(0.0), self.axes[2].broadcast(low.x));
        let radius_squared = zero.constant(self.node_radius * self.node_radius);
        let nearest = Vec3::splat(zero).larger(low).smaller(high);
        let (ahead, apart_squared) = (nearest.fused_dot(direction), nearest.fused_dot(nearest));
        let lead_squared = ahead.fused(ahead, radius_squared - apart_squared).larger(zero);
        // A point that is level, behind or already in the sphere is faced as it is.
        let lead = lead_squared.square_root().smaller(ahead);
        let normal = nearest.advanced(direction, lead - ahead);
        let aside_squared = ahead.fused(-ahead, apart_squared);
        let length_squared = L::select(
            ahead.less(zero),
            apart_squared,
            (aside_squared + lead_squared).smaller(apart_squared),
        );
        let height = (normal.x * low.x).smaller(normal.x * high.x)
            + (normal.y * low.y).smaller(normal.y * high.y)
            + (normal.z * low.z).smaller(normal.z * high.z);
        Plane { normal, length_squared, height }
    }

    /// Which of the first `count` triangles the shape may touch no farther than `limit`, and for
    /// each a distance before which it does not.
    #[cfg_attr(optimized, inline(always))]
    pub fn candidates<B: Backend>(
        &self,
        backend: B,
        block: &Block,
        count: usize,
        limit: f32,
    ) -> Candidates {
        /// The more glancing a touch, the longer its margin takes to cross. Few take as long as this.
        const MARGINS: f32 = 64.0;
        let Candidates { mut found, mut estimates } = Candidates::NONE;
        let (start, end) =
            (backend.splat(self.slabs.start * self.stride), backend.splat(limit * self.stride));
        let mut first = 0;
        while first < count.min(Block::LANES) {
            let corners = [
                into_frame(block.corner(backend, 0, first), self.origin, &self.axes),
                into_frame(block.corner(backend, 1, first), self.origin, &self.axes),
                into_frame(block.corner(backend, 2, first), self.origin, &self.axes),
            ];
            let extent = Extent::of_triangle(corners);
            let radius = extent.margin(self.block_radius);
            let near = self.passes(extent, radius, start, end).bits() & ((1 << count) - 1) >> first;
            if near != 0 {
                let travel = self.travel(corners, extent, radius, start);
                let mut size = extent.magnitude().larger(radius);
                if CAPSULE {
                    size = size.larger(backend.splat(self.half_axis.largest_magnitude()));
                }
                let in_range = size.less(backend.splat(LARGEST));
                let travel = Real::select(in_range, travel, backend.splat(0.0));
                let distance = (travel * backend.splat(self.per_stride))
                    .larger(backend.splat(self.slabs.start));
                distance.store(&mut found.distances, first);
                let slack = (radius - backend.splat(self.radius))
                    .fused(backend.splat(MARGINS), backend.splat(self.node_radius - self.radius));
                (distance + slack).store(&mut estimates, first);
                found.slots |= (near & distance.less_equal(backend.splat(limit)).bits()) << first;
            }
            first += B::Lanes::WIDTH;
        }
        Candidates { found, estimates }
    }

    /// The distance of a candidate that the shape may touch where it starts.
    #[cfg_attr(optimized, inline(always))]
    pub fn start(&self) -> f32 {
        self.slabs.start
    }

    /// The early exit: whether the path from `start` to `end` comes near each triangle's box.
    #[cfg_attr(optimized, inline(always))]
    fn passes<L: Lanes>(
        &self,
        Extent { low, high }: Extent<L>,
        radius: L,
        start: L,
        end: L,
    ) -> L::Mask {
        let mut gap = Vec3::new(
            low.x.larger(-high.x),
            low.y.larger(-high.y),
            (low.z - end).larger(start - high.z),
        );
        if CAPSULE {
            gap = gap - self.turned_half_axis.abs().broadcast(radius);
        }
        let gap = gap.larger(Vec3::splat(radius.constant(0.0)));
        gap.fused_dot(gap).less_equal(radius * radius)
    }

    /// The z at which the shape first touches each triangle: infinite if it never does, or has
    /// left its plane by `start`.
    #[cfg_attr(optimized, inline(always))]
    fn travel<L: Lanes>(&self, corners: [Vec3<L>; 3], extent: Extent<L>, radius: L, start: L) -> L {
        let [a, b, c] = corners;
        let (ab, bc, ca) = (b - a, c - b, a - c);
        let (zero, never) = (radius.constant(0.0), radius.constant(f32::INFINITY));
        let half_axis = self.turned_half_axis.broadcast(radius);

        // An edge that runs along the path is touched on the sphere's very rim, where rounding could
        // make a miss. So the point is chosen with half of the margin, and measured with all of it.
        let inner = (radius + radius.constant(self.radius)) * radius.constant(0.5);
        let radii = [inner, radius];
        let to_edge = Self::to_edge(a, ab, half_axis, radii).smaller(never);
        let to_edge = Self::to_edge(b, bc, half_axis, radii).smaller(to_edge);
        let to_edge = Self::to_edge(c, ca, half_axis, radii).smaller(to_edge);

        let normal = ab.fused_cross(bc);
        let normal =
            normal * L::select(normal.z.less(zero), zero.constant(-1.0), zero.constant(1.0));
        let length = (normal.fused_dot(normal) + zero.constant(f32::MIN_POSITIVE)).square_root();
        let (mut reach, mut touch) = (radius * length, normal * (inner / length));
        if CAPSULE {
            let lean = normal.fused_dot(half_axis);
            reach = reach + lean.abs();
            touch = touch + Vec3::select(lean.less(zero), -half_axis, half_axis);
        }
        let (lowest, highest) = heights(corners, normal);
        // The edges' bound holds only if that same inner shape misses the face. The plane's always
        // holds, so a doubt goes to the face.
        let (u, v, w) =
            (ab.flat_cross(touch - a), bc.flat_cross(touch - b), ca.flat_cross(touch - c));
        let size = extent.high - extent.low;
        let doubt = (radius - inner) * (size.x + size.y);
        let on_face = (-u.smaller(v).smaller(w)).smaller(u.larger(v).larger(w)).less_equal(doubt);
        let travel = L::select(on_face, (lowest - reach) / normal.z.abs(), to_edge);
        L::select((highest + reach).less(normal.z * start), never, travel)
    }

    /// NaN for a miss.
    #[cfg_attr(for_speed, inline(always))]
    fn to_edge<L: Lanes>(
        start: Vec3<L>,
        edge: Vec3<L>,
        half_axis: Vec3<L>,
        [inner, radius]: [L; 2],
    ) -> L {
        let gauge = Ahead { radius: inner, least_tilt_squared: 1.0 / (1u64 << 44) as f32 };
        let (along, mut point) = gauge.on_edge::<CAPSULE>(start, edge, half_axis);
        if CAPSULE {
            // That point may itself be on the inner rim, so the axis is searched with more room.
            let gauge = Ahead { radius: (inner + radius) * radius.constant(0.5), ..gauge };
            let end = (start - half_axis).advanced(edge, along);
            (_, point) = gauge.on_segment(end, half_axis + half_axis);
        }
        point.z - Ahead { radius, ..gauge }.lead_squared(point).square_root()
    }
}

/// A plane that has a box behind it, as seen from a shape's centre.
struct Plane<L> {
    /// Away from the shape, and of any length.
    normal: Vec3<L>,
    length_squared: L,
    /// How far the box is along `normal` from the centre or axis, times the length of `normal`.
    height: L,
}
