//! The batch kernels of an oriented box. Like those for round shapes, they only discard.

use crate::convex::normal_of;
use crate::round::{Extent, heights, into_frame, least_margin, slot_boxes};
use crate::{Backend, Block, Entered, Lanes, Mask, Node, Real, Vec3, padding};

/// An oriented box, ready to be tested against nodes and blocks. Every distance is zero.
#[derive(Clone, Copy, Debug)]
pub struct CuboidKernel {
    center: Vec3<f32>,
    axes: [Vec3<f32>; 3],
    half_size: Vec3<f32>,
    /// Half the size of the padded box around it.
    reach: Vec3<f32>,
    margin: f32,
}

impl CuboidKernel {
    /// The points whose offset from `center` along each of `axes` is at most `half_size`.
    #[cfg_attr(optimized, inline(always))]
    pub fn new(center: Vec3<f32>, axes: [Vec3<f32>; 3], half_size: Vec3<f32>) -> Self {
        let reach =
            axes[0].abs() * half_size.x + axes[1].abs() * half_size.y + axes[2].abs() * half_size.z;
        let size = reach.largest_magnitude();
        let reach = reach + Vec3::splat(padding(center.largest_magnitude() + size));
        Self { center, axes, half_size, reach, margin: least_margin(size) }
    }

    /// Half the size of an axis-aligned box around it.
    #[cfg_attr(optimized, inline(always))]
    pub fn reach(&self) -> Vec3<f32> {
        self.reach
    }

    /// Which of a node's boxes it may touch.
    #[cfg_attr(optimized, inline(always))]
    pub fn enter<B: Backend, const W: usize>(&self, backend: B, node: &Node<W>) -> Entered<W> {
        let (mut slots, mut first, any) = (0, 0, backend.splat(0.0));
        while first < W {
            let Extent { low, high } = slot_boxes(backend, node, first);
            let center = self.center.broadcast(any);
            let boxes = Extent { low: low - center, high: high - center };
            let mut touched = within(boxes, self.reach.broadcast(any));
            // Along the box's own axes, with everything doubled.
            let (middle, size) = (boxes.low + boxes.high, high - low);
            let margin = boxes.margin(self.margin);
            let mut axis = 0;
            while axis < 3 {
                let direction = self.axes[axis].broadcast(any);
                let reach = margin + backend.splat(self.half_size.to_array()[axis]);
                let gap = middle.fused_dot(direction).abs() - size.fused_dot(direction.abs());
                touched = touched & !(reach + reach).less(gap);
                axis += 1;
            }
            slots |= touched.bits() << first;
            first += B::Lanes::WIDTH;
        }
        Entered { slots: slots & ((1 << W) - 1), distances: [0.0; W] }
    }

    /// Which of the first `count` triangles neither a face of the box nor their own separates.
    #[cfg_attr(optimized, inline(always))]
    pub fn candidates<B: Backend>(&self, backend: B, block: &Block, count: usize) -> Entered<8> {
        let (mut slots, mut first) = (0, 0);
        while first < count.min(Block::LANES) {
            let a = into_frame(block.corner(backend, 0, first), self.center, &self.axes);
            let b = into_frame(block.corner(backend, 1, first), self.center, &self.axes);
            let c = into_frame(block.corner(backend, 2, first), self.center, &self.axes);
            let extent = Extent::of_triangle([a, b, c]);
            let half_size = self.half_size.broadcast(a.x) + Vec3::splat(extent.margin(self.margin));
            let normal = normal_of([a, b, c]);
            let (lowest, highest) = heights([a, b, c], normal);
            let apart = normal.abs().fused_dot(half_size).less(lowest.larger(-highest));
            slots |= (within(extent, half_size) & !apart).bits() << first;
            first += B::Lanes::WIDTH;
        }
        Entered { slots: slots & ((1 << count) - 1), distances: [0.0; 8] }
    }
}

/// Where `extent` touches the box of `half_size` about the origin.
#[cfg_attr(optimized, inline(always))]
fn within<L: Lanes>(extent: Extent<L>, half_size: Vec3<L>) -> L::Mask {
    let gap = extent.low.larger(-extent.high);
    gap.x.less_equal(half_size.x) & gap.y.less_equal(half_size.y) & gap.z.less_equal(half_size.z)
}
