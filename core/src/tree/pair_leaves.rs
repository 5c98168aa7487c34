//! The contents of two leaves along the axes of a [`PairBoxes`].

use super::pair_boxes::{ACROSS, Bound, Measure, PairBoxes};
use super::pair_triangles::{Spans, corners, heights, loose_dot, narrow};
use crate::geometry::Aabb;
use hitscan_kernels::{Backend, Block, Entered, Lanes, Mask, Real, Vec3, padding};

impl PairBoxes {
    /// Whether there is an axis across the contact.
    #[cfg_attr(optimized, inline(always))]
    pub fn is_aimed(&self) -> bool {
        !matches!(self.measure, Measure::Touch)
    }

    /// The centre and the half width along that axis of the first `count` triangles of a block in `frame`,
    /// which are within `bounds`. Near the contact that is far less than their box's.
    #[cfg_attr(optimized, inline(always))]
    pub fn across<B: Backend>(
        &self,
        backend: B,
        frame: usize,
        (block, count): (&Block, usize),
        bounds: &Aabb,
    ) -> [f32; 2] {
        const LANES: [f32; 8] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];

        let ([x, y, z], none) = (&self.for_boxes.rows[frame & 1], backend.splat(f32::MAX));
        let row = Vec3::new(x[ACROSS], y[ACROSS], z[ACROSS]).broadcast(none);
        let (mut lowest, mut below_highest, mut first) = (none, none, 0);
        while first < Block::LANES {
            let is_used = backend.load(&LANES, first).less(backend.splat(count as f32));
            let (low, high) = heights(&corners(backend, block, first), row);
            lowest = Real::select(is_used, low, none).smaller(lowest);
            below_highest = Real::select(is_used, -high, none).smaller(below_highest);
            first += B::Lanes::WIDTH;
        }
        let (low, high) = (lowest.least(), -below_highest.least());
        [high + low, high - low + self.gains[frame & 1] * padding(bounds.largest_magnitude())]
    }

    /// Whether the extents of two leaves across the contact show their gap to be beyond `distance`.
    #[cfg_attr(optimized, inline(always))]
    pub fn are_apart(&self, [a, b]: [[f32; 2]; 2], distance: f32) -> bool {
        let gap =
            (self.for_boxes.offsets[ACROSS] + a[0] + b[0]).abs() - (self.padding + a[1] + b[1]);
        matches!(self.measure, Measure::Gap) && gap > 0.0 && gap * gap > distance
    }

    /// Where a box in `frame` lies along the axes for triangles, in the first lane.
    pub fn box_spans(&self, frame: usize, bounds: &Aabb, spans: &mut Spans) {
        let ([x, y, z], [low, high]) =
            (&self.for_triangles.rows[frame], bounds.corners().map(Vec3::from));
        for (axis, [centers, radii]) in spans.extents.iter_mut().enumerate() {
            let row = Vec3::new(x[axis], y[axis], z[axis]);
            let offset = if frame == 0 { self.for_triangles.offsets[axis] } else { 0.0 };
            centers[0] = row.dot(high + low) + offset;
            radii[0] = row.abs().dot(high - low) + 0.5 * self.padding;
        }
    }

    /// Where the triangles of a block in `frame`, which are within `bounds`, lie along those axes.
    #[cfg_attr(optimized, inline(always))]
    pub fn spans<B: Backend>(
        &self,
        backend: B,
        frame: usize,
        block: &Block,
        bounds: &Aabb,
        spans: &mut Spans,
    ) {
        let slack = 0.5 * self.padding + self.gains[frame] * padding(bounds.largest_magnitude());
        let ([x, y, z], mut first) = (&self.for_triangles.rows[frame], 0);
        spans.slack = slack;
        while first < Block::LANES {
            let [a, b, c] = corners(backend, block, first);
            for (axis, [centers, radii]) in spans.extents.iter_mut().enumerate() {
                let row = Vec3::new(x[axis], y[axis], z[axis]).broadcast(a.x);
                let (a, b, c) = (loose_dot(row, a), loose_dot(row, b), loose_dot(row, c));
                let (low, high) = (a.smaller(b).smaller(c), a.larger(b).larger(c));
                let offset =
                    backend.splat(if frame == 0 { self.for_triangles.offsets[axis] } else { 0.0 });
                let scale = backend.splat(if frame == 0 { 2.0 } else { -2.0 });
                for (height, row) in [a, b, c].into_iter().zip(&mut spans.corners[axis]) {
                    height.loose_mul_add(scale, offset).store(row, first);
                }
                let (center, radius) = (high + low + offset, high - low + backend.splat(slack));
                center.store(centers, first);
                radius.store(radii, first);
            }
            first += B::Lanes::WIDTH;
        }
    }

    /// Which of the first `count` in the second frame's spans are within `distance` of the one in `lane`
    /// of the first's.
    #[cfg_attr(optimized, inline(always))]
    pub fn near<B: Backend>(
        &self,
        backend: B,
        spans @ [ones, others]: &[Spans; 2],
        (lane, count): (usize, usize),
        are_triangles: bool,
        distance: f32,
    ) -> Entered<8> {
        let (mut near, mut first) = (Entered { slots: 0, distances: [0.0; 8] }, 0);
        while first < Block::LANES {
            let mut bound = Bound::new(backend, distance);
            macro_rules! along_each {
                ($fold:ident) => {
                    for axis in 0..3 {
                        let center = backend.splat(ones.extents[axis][0][lane])
                            + backend.load(&others.extents[axis][0], first);
                        let radius = backend.splat(ones.extents[axis][1][lane])
                            + backend.load(&others.extents[axis][1], first);
                        bound.$fold(center, radius, self.for_triangles.inverses[axis]);
                    }
                };
            }
            match self.measure {
                Measure::Touch => along_each!(touch),
                Measure::Gap => {
                    along_each!(gap);
                    bound.close_sum(1.0);
                }
                Measure::Sweep { .. } => along_each!(sweep),
            }
            near.slots |= bound.passes().bits() << first;
            bound.least.store(&mut near.distances, first);
            first += B::Lanes::WIDTH;
        }
        near.slots &= (1 << count) - 1;
        if near.slots != 0 && are_triangles && !matches!(self.measure, Measure::Sweep { .. }) {
            narrow(backend, spans, lane, distance, &mut near);
        }
        near
    }
}
