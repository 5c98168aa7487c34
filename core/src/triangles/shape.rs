//! A sweep, overlap or distance query against the triangles of leaves.

use super::deferred::Deferred;
use super::leaf::{Leaves, Run};
use super::masks::Masks;
use super::triangle::Triangle;
use crate::contact::{Contact, Polygon, Vector, ZERO};
use crate::search::{Collector, Hit, Options, ShapeQuery};
use core::borrow::Borrow;
use core::hint::select_unpredictable;
use core::marker::PhantomData;
use hitscan_kernels::{Backend, Block, Entered, Real};

pub(super) const ANY_ID: u32 = u32::MAX;

/// Whether exact tests may be deferred. On a microcontroller that costs too much stack and flash.
pub(super) const DEFERRING: bool = !cfg!(microcontroller);

/// A query `S`, ready for triangles. `H` borrows it or, in a batch, owns it.
pub(crate) struct ShapeTest<'a, S, H> {
    shape: (H, PhantomData<S>),
    /// The least of the shape's limit and the collector's.
    pub(super) limit: f32,
    /// The limit in the shape's own measure, or any estimate that is less.
    pub(super) distance: f32,
    /// After a hit at the very start, only a triangle with an id below this can win the tie. Until then
    /// it is [`ANY_ID`].
    pub(super) id_limit: u32,
    /// The candidates that wait for the end of the walk, if any may.
    deferred: [Option<Deferred>; DEFERRING as usize],
    masks: &'a Masks<'a>,
    pub(super) options: &'a Options<'a>,
    collector: &'a mut dyn Collector,
}

impl<'a, S: ShapeQuery, H: Borrow<S>> ShapeTest<'a, S, H> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(
        shape: H,
        masks: &'a Masks<'a>,
        options: &'a Options<'a>,
        collector: &'a mut dyn Collector,
    ) -> Self {
        let limit = shape.borrow().limit().smaller(collector.limit());
        // For a sweep that skips what it grazes, the estimate would often be wrong.
        let defers = S::ESTIMATES
            && !shape.borrow().is_leaving()
            && masks.0.is_empty()
            && options.wants_only_closest(collector);
        let deferred = [defers.then_some(Deferred::NONE); _];
        let (distance, shape) = (distance_of(shape.borrow(), limit), (shape, PhantomData));
        ShapeTest { shape, limit, distance, id_limit: ANY_ID, deferred, masks, options, collector }
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn shape(&self) -> &S {
        self.shape.0.borrow()
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn deferred(&mut self) -> Option<&mut Deferred> {
        self.deferred.first_mut().filter(|_| S::ESTIMATES)?.as_mut()
    }

    /// Rules triangles out in lanes, and gives the rest the exact test.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn run<B: Backend, L: Leaves, const GENERAL: bool>(
        &mut self,
        backend: B,
        run: &Run<L>,
    ) {
        if cfg!(microcontroller) && !GENERAL {
            let mut found = run.with_block(backend, |block, count| {
                self.shape().candidates(backend, block, count, self.distance)
            });
            found.slots &= run.filled_lanes();
            return self.exact_tests(|lane| run.triangle(lane), &found);
        }
        run.with_block(
            backend,
            #[cfg_attr(optimized, inline(always))]
            |block, count| {
                let (mut block, mut moved) = (block, None);
                if GENERAL && let Some(affine) = self.options.affine {
                    let copy = moved.insert(*block);
                    affine.move_triangles(backend, copy);
                    block = copy;
                }
                let (mut candidates, start) =
                    self.shape().estimates(backend, block, count, self.distance);
                candidates.found.slots &= run.filled_lanes();
                if candidates.found.slots == 0 {
                    return;
                }
                if let Some(deferred) = self.deferred()
                    && deferred.push(backend, run.place(), &candidates, start)
                {
                    self.distance = deferred.estimate.smaller(self.distance);
                } else {
                    self.exact_tests(lanes_of(block), &{ candidates.found });
                }
            },
        );
    }

    /// Tests the deferred candidates. Returns whether they confirmed the estimate.
    #[inline(never)]
    pub(super) fn test_deferred<L: Leaves>(&mut self, data: &L::Data<'_>) -> bool {
        let Some(deferred) = self.deferred.first_mut().and_then(Option::take) else { return true };
        // Most are ties, of which the lowest id wins.
        let mut lowest = (u32::MAX, 0, 0);
        deferred.for_each(|leaf, index| {
            let primitive = L::triangle(data, leaf, index).primitive;
            lowest = select_unpredictable(primitive < lowest.0, (primitive, leaf, index), lowest);
        });
        let mut normal = ZERO;
        let mut test = |test: &mut Self, leaf: u32, index: usize| {
            let (primitive, triangle) = widened(&|index| L::triangle(data, leaf, index), index);
            if normal == ZERO || test.may_improve(primitive, &triangle, normal) {
                test.test_and_note(primitive, &triangle, &mut normal);
            }
        };
        if lowest.0 != u32::MAX {
            test(self, lowest.1, lowest.2);
        }
        deferred.for_each(|leaf, index| {
            if (leaf, index) != (lowest.1, lowest.2) {
                test(self, leaf, index);
            }
        });
        self.distance = distance_of(self.shape(), self.limit);
        self.distance <= deferred.estimate
    }

    /// Whether a triangle could give a better hit, as far as a plane with this normal shows.
    #[cfg_attr(optimized, inline(always))]
    fn may_improve(&self, primitive: u32, triangle: &Polygon<[Vector; 3]>, normal: Vector) -> bool {
        let earliest = self.shape().earliest(triangle, normal);
        earliest < self.limit || earliest == self.limit && self.collector.wants(earliest, primitive)
    }

    /// The exact test, which leaves the normal of a hit that is offered in `normal`.
    #[inline(never)]
    fn test_and_note(
        &mut self,
        primitive: u32,
        triangle: &Polygon<[Vector; 3]>,
        normal: &mut Vector,
    ) {
        self.exact_test(|| (primitive, *triangle), |contact| *normal = contact.normal);
    }

    /// The most promising triangle goes first, since its hit usually spares the rest. One copy serves
    /// every backend.
    #[cfg_attr(not(microcontroller), inline(never))]
    #[cfg_attr(microcontroller, inline(always))]
    fn exact_tests(&mut self, triangle_in: impl Fn(usize) -> Triangle, found: &Entered<8>) {
        let mut left = found.slots;
        while left != 0 {
            let lane = nearest(left, &found.distances);
            if found.distances[lane] > self.distance {
                return;
            }
            left &= !(1 << lane);
            self.exact_test(|| widened(&triangle_in, lane), |_| {});
        }
    }

    /// Shows `offered` the contact, if the collector is offered one.
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn exact_test(
        &mut self,
        triangle: impl FnOnce() -> (u32, Polygon<[Vector; 3]>),
        offered: impl FnOnce(&Contact),
    ) {
        let &(primitive, ref triangle) = &triangle();
        if primitive >= self.id_limit || !self.masks.admits(primitive, self.options.mask) {
            return;
        }
        if S::IS_OBSERVED && self.options.skips_tests(self.collector) {
            self.collector.take(&Hit { primitive, ..Hit::default() });
            return self.shape().offered(triangle);
        }
        let mut contact = Contact::BLANK;
        let Some(t) = self.shape().test_into(triangle, self.limit, &mut contact) else { return };
        if self.options.cull_back_faces && !contact.is_in_front()
            || t == self.limit && !self.collector.wants(t, primitive)
        {
            return;
        }
        self.offer(primitive, triangle, t, &contact);
        self.shape().offered(triangle);
        offered(&contact);
        self.limit = self.limit.smaller(self.collector.limit());
        self.distance = distance_of(self.shape(), self.limit).smaller(self.distance);
        if self.limit <= self.shape().start() && !self.collector.wants(self.limit, primitive + 1) {
            self.id_limit = primitive;
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn offer(
        &mut self,
        primitive: u32,
        triangle: &Polygon<[Vector; 3]>,
        t: f32,
        contact: &Contact,
    ) {
        self.options.offer(self.collector, || {
            let mut hit = contact.to_hit(t);
            (hit.primitive, hit.barycentrics) = (primitive, triangle.barycentrics(contact));
            hit
        });
    }
}

/// A limit in a shape's own measure. It is negative if the limit is, even for a sweep that does not move.
#[cfg_attr(optimized, inline(always))]
fn distance_of(shape: &impl ShapeQuery, limit: f32) -> f32 {
    if limit < 0.0 { -1.0 } else { shape.distance(limit) }
}

#[cfg_attr(for_speed, inline(always))]
#[cfg_attr(microcontroller, inline(never))]
fn widened(triangle_in: &impl Fn(usize) -> Triangle, lane: usize) -> (u32, Polygon<[Vector; 3]>) {
    let Triangle { primitive, corners } = triangle_in(lane);
    (primitive, Polygon::triangle(corners))
}

/// A function of its own so that the closure has one type, and not one for each backend.
#[cfg_attr(optimized, inline(always))]
fn lanes_of(block: &Block) -> impl Fn(usize) -> Triangle {
    |lane| Triangle::of(block, lane)
}

/// The lane with the least distance, among some.
#[cfg_attr(optimized, inline(always))]
fn nearest(mut lanes: u32, distances: &[f32; Block::LANES]) -> usize {
    let mut least = u64::MAX;
    while lanes != 0 {
        let lane = lanes.trailing_zeros() % Block::LANES as u32;
        least = least.min(u64::from(distances[lane as usize].to_bits()) << 32 | u64::from(lane));
        lanes &= lanes - 1;
    }
    least as usize % Block::LANES
}
