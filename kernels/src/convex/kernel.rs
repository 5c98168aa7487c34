//! The batch kernels of a box, or of a hull within one.

use super::axes::{Slab, box_axes, normal_of, triangle_axes};
use super::bound::Bound;
use super::hull::HullKernel;
use crate::round::{Extent, into_frame, least_margin, slot_boxes};
use crate::{Backend, Block, Entered, Lanes, Mask, Node, PADDING, Real, Slabs, Vec3, padding};

/// A convex shape, ready to be tested against nodes and blocks. If it is to `SWEEP`, distances are
/// those of [`Slabs`]. Otherwise they are gaps.
#[derive(Clone, Copy, Debug)]
pub struct ConvexKernel<'a, const SWEEP: bool> {
    slabs: Slabs,
    center: Vec3<f32>,
    axes: [Vec3<f32>; 3],
    half_size: Vec3<f32>,
    /// Half the size of the axis-aligned box around the turned one.
    reach: Vec3<f32>,
    /// The radius with the padding for nodes, and with the query's share of the margin for blocks.
    node_radius: f32,
    block_radius: f32,
    /// The motion in one unit of distance, in the world and in the box's frame.
    heading: Vec3<f32>,
    motion: Vec3<f32>,
    /// The sum of a node's sides below which the turned box saves more than it costs.
    small: f32,
    hull: Option<HullKernel<'a>>,
}

impl<'a, const SWEEP: bool> ConvexKernel<'a, SWEEP> {
    /// All within `radius` of a box, or of a `hull` that lies in it. A sweep takes the box's centre
    /// from `center + t_min * direction` on.
    #[inline]
    pub fn new(
        (center, direction, t_min): (Vec3<f32>, Vec3<f32>, f32),
        (axes, half_size): ([Vec3<f32>; 3], Vec3<f32>),
        radius: f32,
        hull: Option<HullKernel<'a>>,
    ) -> Self {
        let [x, y, z] = axes;
        let reach = x.abs() * half_size.x + y.abs() * half_size.y + z.abs() * half_size.z;
        let size = reach.largest_magnitude() + radius;
        let extent = size + hull.map_or(0.0, |hull| (hull.origin - center).largest_magnitude());
        let scale = direction.largest_magnitude();
        let heading = if scale > 0.0 { direction / scale } else { direction };
        let grown = (reach + Vec3::splat(radius + padding(extent))).to_array();
        ConvexKernel {
            slabs: match SWEEP {
                true => Slabs::new(center.to_array(), direction.to_array(), t_min, grown),
                false => Slabs::default(),
            },
            center,
            axes,
            half_size,
            reach,
            node_radius: radius + padding(center.largest_magnitude() + 2.0 * extent),
            block_radius: radius + least_margin(extent),
            heading,
            motion: Vec3::new(heading.dot(x), heading.dot(y), heading.dot(z)),
            small: 8.0 * size,
            hull,
        }
    }

    /// Half the size of an axis-aligned box around it.
    #[inline]
    pub fn reach(&self) -> Vec3<f32> {
        self.reach + Vec3::splat(self.node_radius)
    }

    /// The distance at which a search that ends at `t` ends.
    #[cfg_attr(optimized, inline(always))]
    pub fn distance(&self, t: f32) -> f32 {
        if SWEEP { self.slabs.distance(t) } else { (t * (1.0 + PADDING)).smaller(f32::MAX) }
    }

    /// Which of a node's boxes the shape may touch no farther than `limit`.
    #[cfg_attr(optimized, inline(always))]
    pub fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        limit: f32,
    ) -> Entered<W> {
        let mut entered = match SWEEP {
            true => backend.enter(&self.slabs, node, limit),
            false => Entered { slots: (1 << W) - 1, distances: [0.0; W] },
        };
        let mut first = 0;
        while first < W {
            let Extent { low, high } = slot_boxes(backend, node, first);
            let size = high - low;
            let is_small = (size.x + size.y + size.z).less(backend.splat(self.small));
            if !SWEEP || entered.slots & is_small.bits() << first != 0 {
                let center = self.center.broadcast(size.x);
                let boxes = Extent { low: low - center, high: high - center };
                let (enter, leave) =
                    (backend.load(&entered.distances, first), backend.splat(limit));
                let bound = match SWEEP {
                    true => self.sweep_boxes(boxes, size, Bound { enter, leave }),
                    false => Bound { enter: self.gap_to_boxes(boxes, size), leave },
                };
                bound.enter.store(&mut entered.distances, first);
                let lanes = (1 << B::Lanes::WIDTH) - 1;
                entered.slots &= !((lanes & !bound.open()) << first);
            }
            first += B::Lanes::WIDTH;
        }
        entered
    }

    /// Some boxes, as the middle and half the size of the box around each in the shape's frame.
    #[cfg_attr(optimized, inline(always))]
    fn turned<L: Lanes>(&self, boxes: Extent<L>, size: Vec3<L>) -> [Vec3<L>; 2] {
        let half = size.x.constant(0.5);
        let (middle, size) = ((boxes.low + boxes.high) * half, size * half);
        let [x, y, z] = &self.axes;
        let (x, y, z) = (x.broadcast(half), y.broadcast(half), z.broadcast(half));
        [
            Vec3::new(middle.fused_dot(x), middle.fused_dot(y), middle.fused_dot(z)),
            Vec3::new(size.fused_dot(x.abs()), size.fused_dot(y.abs()), size.fused_dot(z.abs())),
        ]
    }

    /// Narrows the bounds of some boxes by the shape's own axes.
    #[cfg_attr(optimized, inline(always))]
    fn sweep_boxes<L: Lanes>(
        &self,
        boxes: Extent<L>,
        size: Vec3<L>,
        mut bound: Bound<L, SWEEP>,
    ) -> Bound<L, SWEEP> {
        let [middle, reach] = self.turned(boxes, size);
        let grown = self.half_size + Vec3::splat(self.node_radius);
        let reach = reach + grown.broadcast(size.x);
        box_axes(
            [middle; 3],
            reach,
            self.motion.broadcast(size.x),
            #[cfg_attr(optimized, inline(always))]
            |slab| bound.narrow(slab),
        );
        bound
    }

    /// No more than the gap to each of some boxes. It is infinite for an empty one.
    #[cfg_attr(optimized, inline(always))]
    fn gap_to_boxes<L: Lanes>(&self, boxes: Extent<L>, size: Vec3<L>) -> L {
        let [middle, reach] = self.turned(boxes, size);
        let outer = boxes.low.larger(-boxes.high) - self.reach.broadcast(size.x);
        let own = middle.abs() - reach - self.half_size.broadcast(size.x);
        let gap = length_beyond(own).larger(length_beyond(outer));
        (gap - size.x.constant(self.node_radius)).larger(size.x.constant(0.0))
    }

    /// Which of the first `count` triangles the shape may touch no farther than `limit`, and for
    /// each a distance before which it does not. All traversals share one copy of this.
    #[cfg_attr(optimized, inline(always))]
    pub fn candidates<B: Backend>(
        &self,
        backend: B,
        block: &Block,
        count: usize,
        limit: f32,
    ) -> Entered<8> {
        let mut found = Entered { slots: 0, distances: [0.0; 8] };
        backend.out_of_line(
            #[cfg_attr(optimized, inline(always))]
            || {
                let mut first = 0;
                while first < count.min(Block::LANES) {
                    let used = ((1 << count) - 1) >> first;
                    self.test_lanes(backend, (block, first), used, limit, &mut found);
                    first += B::Lanes::WIDTH;
                }
            },
        );
        found
    }

    /// Adds to `found` those of the triangles from `first` on that are `used` and may be touched.
    #[cfg_attr(optimized, inline(always))]
    fn test_lanes<B: Backend>(
        &self,
        backend: B,
        (block, first): (&Block, usize),
        used: u32,
        limit: f32,
        found: &mut Entered<8>,
    ) {
        let corners = [
            into_frame(block.corner(backend, 0, first), self.center, &self.axes),
            into_frame(block.corner(backend, 1, first), self.center, &self.axes),
            into_frame(block.corner(backend, 2, first), self.center, &self.axes),
        ];
        let extent = Extent::of_triangle(corners);
        let radius = extent.margin(self.block_radius);
        let (half_size, motion) = (self.half_size.broadcast(radius), self.motion.broadcast(radius));
        let grown = half_size + Vec3::splat(radius);
        let (enter, leave) = (backend.splat(self.slabs.start), backend.splat(limit));
        let mut bound = Bound::<_, SWEEP> { enter, leave };
        if SWEEP {
            box_axes(
                corners,
                grown,
                motion,
                #[cfg_attr(optimized, inline(always))]
                |slab| bound.narrow(slab),
            );
        } else {
            let gap = length_beyond(extent.low.larger(-extent.high) - half_size);
            bound.enter = (gap - radius).larger(enter);
        }
        if used & bound.open() == 0 {
            return;
        }
        triangle_axes(
            corners,
            normal_of(corners),
            grown,
            motion,
            #[cfg_attr(optimized, inline(always))]
            |slab: Slab<_>| bound.narrow(slab),
        );
        let open = used & bound.open();
        match &self.hull {
            Some(hull) if open != 0 => {
                hull.narrow(backend, (block, first), (radius, self.heading), (bound, open), found);
            }
            _ => {
                bound.enter.store(&mut found.distances, first);
                found.slots |= open << first;
            }
        }
    }
}

/// The length of the positive part of each vector. A NaN counts as zero.
#[cfg_attr(optimized, inline(always))]
fn length_beyond<L: Lanes>(gaps: Vec3<L>) -> L {
    let gaps = gaps.larger(Vec3::splat(gaps.x.constant(0.0)));
    gaps.fused_dot(gaps).square_root()
}
