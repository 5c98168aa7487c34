//! A packet prepared for the slab test against a node's boxes.
//!
//! Each ray has the padding and the measure of distance that [`Slabs`](crate::Slabs) would give it,
//! and is rounded as often. So no box is missed that holds a triangle which the ray would hit.

use super::rays::{Heading, PacketRays, Row, firsts};
use crate::slab::{STEEPEST_INVERSE, distance, padding};
use crate::{Backend, Lanes, Mask, Node, Real, Vec3};

/// The distance to a plane at p is `p * inverse + offset`. The first of each pair is for the planes by
/// which boxes are entered, and the second for those by which they are left.
#[derive(Clone, Copy, Debug)]
struct Terms<T> {
    inverse: [T; 2],
    offset: [T; 2],
}

/// Where boxes are entered, and whether that is within `span` and before they are left.
#[cfg_attr(optimized, inline(always))]
fn clip<L: Lanes>(planes: [[L; 2]; 3], axes: [Terms<L>; 3], span: [L; 2]) -> (L, L::Mask) {
    let [x, y, z] = each_axis!(|axis| {
        let ([near, far], Terms { inverse, offset }) = (planes[axis], axes[axis]);
        [near.loose_mul_add(inverse[0], offset[0]), far.loose_mul_add(inverse[1], offset[1])]
    });
    let near = x[0].larger(y[0]).larger(z[0].larger(span[0]));
    (near, near.less_equal(x[1].smaller(y[1]).smaller(z[1].smaller(span[1]))))
}

/// On each axis, a node's row of planes that is met first, and then the other.
type Planes<'a, const W: usize> = [[&'a [f32; W]; 2]; 3];

/// The boxes from slot `first` on.
#[cfg_attr(optimized, inline(always))]
fn boxes<B: Backend, const W: usize>(
    backend: B,
    planes: Planes<W>,
    first: usize,
) -> [[B::Lanes; 2]; 3] {
    each_axis!(|axis| [backend.load(planes[axis][0], first), backend.load(planes[axis][1], first)])
}

/// The least and the greatest of many lanes.
#[derive(Clone, Copy)]
struct Range<L>(L, L);

impl<L: Lanes> Range<L> {
    #[cfg_attr(optimized, inline(always))]
    fn empty(backend: impl Backend<Lanes = L>) -> Self {
        Range(backend.splat(f32::INFINITY), backend.splat(f32::NEG_INFINITY))
    }

    #[cfg_attr(optimized, inline(always))]
    fn add(&mut self, low: L, high: L) {
        *self = Range(self.0.smaller(low), self.1.larger(high));
    }

    #[cfg_attr(optimized, inline(always))]
    fn ends(self) -> [f32; 2] {
        [self.0.least(), -(-self.1).least()]
    }
}

/// A packet, ready to be tested against nodes.
#[derive(Debug, Default)]
pub struct PacketSlabs {
    /// For each axis, the inverse and the two offsets.
    axes: [[Row; 3]; 3],
    start: Row,
    /// The distance at which each ray ends. It is below zero once the ray is finished.
    pub(super) end: Row,
    /// For each axis, the range of the origins, and that of the inverses' magnitudes.
    ranges: [[[f32; 2]; 2]; 3],
    /// The least start and the greatest end.
    span: [f32; 2],
}

/// Bounds, by interval arithmetic, on the rays of a packet that have one heading.
#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    axes: [Terms<f32>; 3],
    heading: Heading,
}

/// Which rays of a packet enter each child of a node.
#[derive(Clone, Copy, Debug)]
pub struct PacketEntered<const W: usize> {
    /// Bit i is set if any ray enters slot i.
    pub slots: u32,
    /// For each slot, the rays that enter it.
    pub rays: [u32; W],
    /// For each slot entered, a distance before which none of them does. It is never negative or NaN.
    pub distances: [f32; W],
}

impl<const W: usize> PacketEntered<W> {
    const NONE: Self = PacketEntered { slots: 0, rays: [0; W], distances: [0.0; W] };

    /// How many of the slots entered are farther than this one. No two of them get the same number.
    #[cfg_attr(optimized, inline(always))]
    pub fn rank<B: Backend>(&self, backend: B, slot: usize) -> usize {
        let (own, mut farther) = (backend.splat(self.distances[slot]), 0);
        for part in 0..W.div_ceil(B::Lanes::WIDTH) {
            let first = part * B::Lanes::WIDTH;
            let others = backend.load(&self.distances, first);
            farther |= own.less(others).bits() << first;
            farther |= own.equal(others).bits() << first & ((1 << slot) - 1);
        }
        (farther & self.slots).count_ones() as usize
    }
}

impl PacketSlabs {
    /// Prepares castable rays.
    #[cfg_attr(optimized, inline(always))]
    pub fn set<B: Backend>(&mut self, backend: B, rays: &PacketRays) {
        let (mut span, mut paddings) = (Range::empty(backend), Row::default());
        for first in firsts::<B>() {
            let origin = each_axis!(|axis| rays.origin[axis].load(backend, first));
            paddings.store(first, padding(Vec3::from(origin).largest_magnitude()));
            let scale = rays.scale.load(backend, first);
            let start = rays.t_min.load(backend, first) * scale;
            let end = distance(rays.t_max.load(backend, first), scale);
            self.start.store(first, start);
            self.end.store(first, end);
            span.add(start, end);
        }
        self.span = span.ends();
        for (axis, [inverses, near, far]) in self.axes.iter_mut().enumerate() {
            let (mut origins, mut magnitudes) = (Range::empty(backend), Range::empty(backend));
            for first in firsts::<B>() {
                let origin = rays.origin[axis].load(backend, first);
                let direction = rays.direction[axis].load(backend, first);
                let magnitude = (rays.scale.load(backend, first) / direction.abs())
                    .smaller(backend.splat(STEEPEST_INVERSE));
                let inverse =
                    Real::select(direction.less(backend.splat(0.0)), -magnitude, magnitude);
                let (offset, grow) = (origin * inverse, paddings.load(backend, first) * magnitude);
                inverses.store(first, inverse);
                near.store(first, -grow - offset);
                far.store(first, grow - offset);
                origins.add(origin, origin);
                magnitudes.add(magnitude, magnitude);
            }
            self.ranges[axis] = [origins.ends(), magnitudes.ends()];
        }
    }

    /// The rays that have not ended before `distance`.
    #[cfg_attr(optimized, inline(always))]
    pub fn reaching<B: Backend>(&self, backend: B, distance: f32) -> u32 {
        let mut rays = 0;
        for first in firsts::<B>() {
            rays |=
                backend.splat(distance).less_equal(self.end.load(backend, first)).bits() << first;
        }
        rays
    }

    /// The frustum of the rays that have this heading.
    #[cfg_attr(optimized, inline(always))]
    pub fn frustum(&self, heading: Heading) -> Frustum {
        let largest = each_axis!(|axis| {
            let [low, high] = self.ranges[axis][0];
            high.larger(-low)
        });
        let grow = padding(Vec3::from(largest).largest_magnitude());
        // A box is entered no sooner than from the foremost origin at the least inverse. If it starts
        // behind that origin the distance is too great, but below zero, so the start counts instead.
        let axes = each_axis!(|axis| {
            let [[low, high], [least, most]] = self.ranges[axis];
            let (low, high) = (low - grow, high + grow);
            let (origin, inverse) = match heading.falls[axis] {
                true => ([low, high], [-least, -most]),
                false => ([high, low], [least, most]),
            };
            Terms { inverse, offset: [-origin[0] * inverse[0], -origin[1] * inverse[1]] }
        });
        Frustum { axes, heading }
    }

    /// Which of `rays`, all of them in `frustum`, enter each of a node's boxes.
    #[cfg_attr(optimized, inline(always))]
    pub fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        frustum: &Frustum,
        node: &Node<W>,
        rays: u32,
    ) -> PacketEntered<W> {
        /// Up to so many rays, it is less work to test each against all the boxes.
        const FEW: u32 = 6;

        let planes = each_axis!(|axis| {
            let near = usize::from(frustum.heading.falls[axis]);
            [&node.planes[axis][near], &node.planes[axis][near ^ 1]]
        });
        match rays.count_ones() <= FEW {
            true => self.enter_by_ray(backend, planes, rays),
            false => self.enter_by_box(backend, frustum, planes, rays),
        }
    }

    /// Tests the frustum against all the boxes, and the rays against each that it meets.
    #[cfg_attr(optimized, inline(always))]
    fn enter_by_box<B: Backend, const W: usize>(
        &self,
        backend: B,
        frustum: &Frustum,
        planes: Planes<W>,
        rays: u32,
    ) -> PacketEntered<W> {
        let axes = each_axis!(|axis| {
            let Terms { inverse: [a, b], offset: [c, d] } = frustum.axes[axis];
            Terms {
                inverse: [backend.splat(a), backend.splat(b)],
                offset: [backend.splat(c), backend.splat(d)],
            }
        });
        let span = [backend.splat(self.span[0]), backend.splat(self.span[1])];
        let (mut entered, mut slots) = (PacketEntered::NONE, 0);
        for part in 0..W.div_ceil(B::Lanes::WIDTH) {
            let first = part * B::Lanes::WIDTH;
            let (near, meets) = clip(boxes(backend, planes, first), axes, span);
            near.store(&mut entered.distances, first);
            slots |= meets.bits() << first & ((1 << W) - 1);
        }
        let parts = rays.trailing_zeros() as usize / B::Lanes::WIDTH
            ..rays.ilog2() as usize / B::Lanes::WIDTH + 1;
        while slots != 0 {
            let slot = slots.trailing_zeros() as usize % W;
            slots &= slots - 1;
            let planes = each_axis!(|axis| [
                backend.splat(planes[axis][0][slot]),
                backend.splat(planes[axis][1][slot])
            ]);
            let mut inside = 0;
            for part in parts.clone() {
                let first = part * B::Lanes::WIDTH;
                let axes = each_axis!(|axis| {
                    let [inverse, near, far] = &self.axes[axis];
                    Terms {
                        inverse: [inverse.load(backend, first); 2],
                        offset: [near.load(backend, first), far.load(backend, first)],
                    }
                });
                let span = [self.start.load(backend, first), self.end.load(backend, first)];
                inside |= clip(planes, axes, span).1.bits() << first;
            }
            entered.rays[slot] = inside & rays;
            entered.slots |= u32::from(inside & rays != 0) << slot;
        }
        entered
    }

    #[cfg_attr(optimized, inline(always))]
    fn enter_by_ray<B: Backend, const W: usize>(
        &self,
        backend: B,
        planes: Planes<W>,
        rays: u32,
    ) -> PacketEntered<W> {
        let mut entered = PacketEntered::NONE;
        for part in 0..W.div_ceil(B::Lanes::WIDTH) {
            let first = part * B::Lanes::WIDTH;
            let (planes, mut nearest, mut left) =
                (boxes(backend, planes, first), backend.splat(f32::MAX), rays);
            while left != 0 {
                let ray = left.trailing_zeros() as usize;
                left &= left - 1;
                let axes = each_axis!(|axis| {
                    let [inverse, near, far] = &self.axes[axis];
                    Terms {
                        inverse: [backend.splat(inverse[ray]); 2],
                        offset: [backend.splat(near[ray]), backend.splat(far[ray])],
                    }
                });
                let (near, meets) = clip(
                    planes,
                    axes,
                    [backend.splat(self.start[ray]), backend.splat(self.end[ray])],
                );
                nearest = Real::select(meets, near.smaller(nearest), nearest);
                entered.slots |= meets.bits() << first & ((1 << W) - 1);
                // Lanes only carry the ray's bit: nothing is computed from it.
                let (bit, mut bits) = (backend.splat(f32::from_bits(1 << ray)), [0.0; W]);
                B::Lanes::select(meets, bit, backend.splat(0.0)).store(&mut bits, first);
                for (rays, bit) in entered.rays.iter_mut().zip(bits) {
                    *rays |= bit.to_bits();
                }
            }
            nearest.store(&mut entered.distances, first);
        }
        entered
    }
}
