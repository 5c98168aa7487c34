//! A sweep, overlap or distance query against a mesh's boxes and triangles.

use super::view::Blocks;
use super::{Attributes, Triangle};
use crate::Hit;
use crate::contact::{Contact, Polygon, Vector};
use crate::query::{Options, Sink};
use crate::sensor::Sensor;
use crate::tree::Probe;
use hitscan_kernels::{Backend, Block, Entered, Node, Real};

const ANY_ID: u32 = u32::MAX;

/// A sensor that is lent, for a single query, or owned, for one of a batch.
pub(crate) trait Holder {
    type Sensor: Sensor;

    fn get(&self) -> &Self::Sensor;
}

impl<S: Sensor> Holder for &S {
    type Sensor = S;

    #[inline(always)]
    fn get(&self) -> &S {
        self
    }
}

impl<S: Sensor> Holder for [S; 1] {
    type Sensor = S;

    #[inline(always)]
    fn get(&self) -> &S {
        &self[0]
    }
}

/// One sensor on its way through one mesh.
pub(crate) struct SensorTest<'a, S, T> {
    sensor: S,
    /// The least of the sensor's limit and the sink's.
    limit: f32,
    /// The limit in the sensor's own measure.
    distance: f32,
    /// Once a hit is at the very start, only the tie rule can prefer another, and that wants an id
    /// below this. Until then it is [`ANY_ID`].
    ceiling: u32,
    attributes: &'a Attributes<'a>,
    options: &'a Options<'a, T>,
    sink: &'a mut dyn Sink,
}

impl<'a, S: Holder, T> SensorTest<'a, S, T> {
    #[inline(always)]
    pub(crate) fn new(
        sensor: S,
        attributes: &'a Attributes<'a>,
        options: &'a Options<'a, T>,
        sink: &'a mut dyn Sink,
    ) -> Self {
        let limit = sensor.get().limit().smaller(sink.limit());
        let distance = sensor.get().distance(limit);
        SensorTest { sensor, limit, distance, ceiling: ANY_ID, attributes, options, sink }
    }

    /// Gives the exact test to the triangles that the kernel could not rule out. The most promising
    /// goes first, since its hit usually spares the rest. One copy serves every backend.
    #[cfg_attr(not(microcontroller), inline(never))]
    #[cfg_attr(microcontroller, inline(always))]
    fn settle(&mut self, triangle_in: impl Fn(usize) -> Triangle, found: &Entered<8>) {
        let mut left = found.slots;
        while left != 0 {
            let lane = nearest(left, &found.distances);
            if found.distances[lane] > self.distance {
                return;
            }
            left &= !(1 << lane);
            self.settle_lane(&triangle_in, lane);
        }
    }

    #[cfg_attr(not(microcontroller), inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn settle_lane(&mut self, triangle_in: &impl Fn(usize) -> Triangle, lane: usize) {
        let &(primitive, ref triangle) = &widened(triangle_in, lane);
        if primitive >= self.ceiling || !self.attributes.admits(primitive, self.options.mask) {
            return;
        }
        let mut contact = Contact::BLANK;
        let Some(t) = self.sensor.get().test_into(triangle, self.limit, &mut contact) else {
            return;
        };
        if self.options.cull_back_faces && !contact.is_in_front()
            || t == self.limit && !self.sink.wants(t, primitive)
        {
            return;
        }
        self.offer(primitive, triangle, t, &contact);
        self.limit = self.limit.smaller(self.sink.limit());
        self.distance = self.sensor.get().distance(self.limit);
        if self.limit <= self.sensor.get().start() && !self.sink.wants(self.limit, primitive + 1) {
            self.ceiling = primitive;
        }
    }

    #[cfg_attr(not(microcontroller), inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn offer(
        &mut self,
        primitive: u32,
        triangle: &Polygon<[Vector; 3]>,
        t: f32,
        contact: &Contact,
    ) {
        self.options.offer(self.sink, || Hit {
            primitive,
            barycentrics: triangle.barycentrics(contact),
            ..contact.to_hit(t)
        });
    }
}

#[cfg_attr(not(microcontroller), inline(always))]
#[cfg_attr(microcontroller, inline(never))]
fn widened(triangle_in: &impl Fn(usize) -> Triangle, lane: usize) -> (u32, Polygon<[Vector; 3]>) {
    let Triangle { primitive, corners } = triangle_in(lane);
    (primitive, Polygon::triangle(corners))
}

/// Of one type for every backend, which a closure in a backend's own code would not be.
#[inline(always)]
fn lanes_of(block: &Block) -> impl Fn(usize) -> Triangle {
    |lane| Triangle::of(block, lane)
}

/// The lane with the least distance, among some.
#[inline(always)]
fn nearest(mut lanes: u32, distances: &[f32; Block::LANES]) -> usize {
    let mut least = u64::MAX;
    while lanes != 0 {
        let lane = lanes.trailing_zeros() % Block::LANES as u32;
        least = least.min(u64::from(distances[lane as usize].to_bits()) << 32 | u64::from(lane));
        lanes &= lanes - 1;
    }
    least as usize % Block::LANES
}

impl<S: Holder, T> Probe for SensorTest<'_, S, T> {
    #[inline(always)]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        let mut entered = self.sensor.get().enter(backend, node, distance);
        if self.ceiling != ANY_ID {
            // A spare word is the least id below its slot, or less.
            // The limit has stopped falling, so distances only set the order: lowest ids first.
            for slot in 0..W {
                entered.slots &= !(u32::from(node.spare[slot] >= self.ceiling) << slot);
                entered.distances[slot] = node.spare[slot] as f32;
            }
        }
        entered
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(always)]
    fn distance(&self, t: f32) -> f32 {
        self.sensor.get().distance(t)
    }
}

impl<S: Holder, T> Blocks for SensorTest<'_, S, T> {
    #[inline(always)]
    fn block<B: Backend>(&mut self, backend: B, block: &Block, count: usize) {
        let found = self.sensor.get().candidates(backend, block, count, self.distance);
        if found.slots != 0 {
            self.settle(lanes_of(block), &found);
        }
    }

    #[cfg(microcontroller)]
    #[inline(always)]
    fn stored<B: Backend, L: super::Layout>(
        &mut self,
        backend: B,
        stored: &super::view::Stored<'_, '_, L>,
    ) {
        let found = stored.sift(backend, |block, count| {
            self.sensor.get().candidates(backend, block, count, self.distance)
        });
        self.settle(|lane| stored.triangle(lane), &found);
    }
}
