//! A sweep, overlap or distance query against a mesh's boxes and triangles.

use super::Attributes;
use super::view::Blocks;
use crate::Hit;
use crate::contact::Polygon;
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
    #[inline(never)]
    fn settle(&mut self, block: &Block, found: &Entered<8>) {
        let mut left = found.slots;
        while left != 0 {
            let lane = nearest(left, &found.distances);
            if found.distances[lane] > self.distance {
                return;
            }
            left &= !(1 << lane);
            let primitive = block.ids[lane];
            if primitive >= self.ceiling || !self.attributes.admits(primitive, self.options.mask) {
                continue;
            }
            let triangle = Polygon::triangle(block.triangle(lane));
            let Some((t, contact)) = self.sensor.get().test(&triangle, self.limit) else {
                continue;
            };
            if self.options.cull_back_faces && !contact.is_in_front()
                || t == self.limit && !self.sink.wants(t, primitive)
            {
                continue;
            }
            self.options.offer(self.sink, || Hit {
                primitive,
                barycentrics: triangle.barycentrics(&contact),
                ..contact.to_hit(t)
            });
            self.limit = self.limit.smaller(self.sink.limit());
            self.distance = self.sensor.get().distance(self.limit);
            if self.limit <= self.sensor.get().start()
                && !self.sink.wants(self.limit, primitive + 1)
            {
                self.ceiling = primitive;
            }
        }
    }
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
            self.settle(block, &found);
        }
    }
}
