//! A sweep, overlap or distance query against boxes and triangles.
//!
//! Under shear or uneven scale, each box and triangle is first moved out to the query by
//! [`Options::affine`].

use super::leaf::{Leaves, Run, TriangleVisitor};
use super::masks::Masks;
use super::triangle::Triangle;
use crate::contact::{Contact, Polygon, Vector};
use crate::geometry::Feature;
use crate::search::{Collector, Hit, Options, Predicate, ShapeQuery};
use crate::tree::{BoxTest, Hierarchy, Visitor, walk};
use core::borrow::Borrow;
use core::marker::PhantomData;
use hitscan_kernels::{Backend, Block, Entered, Node, Real};

/// Offers `collector` the hits of `shape` on the triangles under `nodes`.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn query_shape<L: Leaves, S: ShapeQuery, const W: usize, const GENERAL: bool>(
    backend: impl Backend,
    (nodes, data, masks): (impl Hierarchy<W>, &L::Data<'_>, &Masks),
    shape: &S,
    options: &Options,
    collector: &mut dyn Collector,
) {
    let (unfiltered, mut unmirrored);
    let (mut options, mut collector): (_, &mut dyn Collector) = (options, collector);
    if GENERAL && options.affine.is_some_and(|affine| affine.mirrors) {
        unmirrored = Unmirrored { predicate: options.predicate, collector };
        unfiltered = Options { predicate: None, ..*options };
        (options, collector) = (&unfiltered, &mut unmirrored);
    }
    let test = ShapeTest::<S, _>::new(shape, masks, options, collector);
    let visitor = &mut TriangleVisitor::<L, _, GENERAL> { data, test };
    walk(backend, nodes, options.stats::<GENERAL>(), visitor);
}

impl<L: Leaves, S: ShapeQuery, H: Borrow<S>, const GENERAL: bool> BoxTest
    for TriangleVisitor<'_, '_, L, ShapeTest<'_, S, H>, GENERAL>
{
    #[cfg_attr(optimized, inline(always))]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        let (test, mut node, mut moved) = (&self.test, node, None);
        if GENERAL && let Some(affine) = test.options.affine {
            let copy = moved.insert(*node);
            affine.move_boxes(backend, copy);
            node = copy;
        }
        let mut entered = test.shape().enter(backend, node, distance);
        if test.id_limit != ANY_ID {
            // A spare word is the least id below its slot, or less.
            // The limit has stopped falling, so distances only set the order: lowest ids first.
            for slot in 0..W {
                entered.slots &= !(u32::from(node.spare[slot] >= test.id_limit) << slot);
                entered.distances[slot] = node.spare[slot] as f32;
            }
        }
        entered
    }

    #[cfg_attr(optimized, inline(always))]
    fn distance(&self, t: f32) -> f32 {
        self.test.shape().distance(t)
    }
}

impl<L: Leaves, S: ShapeQuery, H: Borrow<S>, const GENERAL: bool> Visitor
    for TriangleVisitor<'_, '_, L, ShapeTest<'_, S, H>, GENERAL>
{
    #[cfg_attr(optimized, inline(always))]
    fn boxes(&self) -> &impl BoxTest {
        self
    }

    #[cfg_attr(optimized, inline(always))]
    fn limit(&self) -> f32 {
        self.test.limit
    }

    #[cfg_attr(optimized, inline(always))]
    fn leaf<B: Backend>(&mut self, backend: B, leaf: u32) {
        let test = &mut self.test;
        Run::<L>::for_each(
            self.data,
            leaf,
            test.options.stats::<GENERAL>(),
            #[cfg_attr(optimized, inline(always))]
            |run| test.run::<B, L, GENERAL>(backend, run),
        );
    }

    #[cfg_attr(optimized, inline(always))]
    fn address(&self, leaf: u32) -> Option<*const u8> {
        Some(L::address(self.data, leaf))
    }
}

const ANY_ID: u32 = u32::MAX;

/// A query `S`, ready for triangles. `H` borrows it or, in a batch, owns it.
pub(crate) struct ShapeTest<'a, S, H> {
    shape: (H, PhantomData<S>),
    /// The least of the shape's limit and the collector's.
    limit: f32,
    /// The limit in the shape's own measure.
    distance: f32,
    /// Once a hit is at the very start, only the tie rule can prefer another, and that wants an id
    /// below this. Until then it is [`ANY_ID`].
    id_limit: u32,
    masks: &'a Masks<'a>,
    options: &'a Options<'a>,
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
        let (distance, shape) = (shape.borrow().distance(limit), (shape, PhantomData));
        ShapeTest { shape, limit, distance, id_limit: ANY_ID, masks, options, collector }
    }

    #[cfg_attr(optimized, inline(always))]
    fn shape(&self) -> &S {
        self.shape.0.borrow()
    }

    /// Rules triangles out in lanes, and gives the rest the exact test.
    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend, L: Leaves, const GENERAL: bool>(&mut self, backend: B, run: &Run<L>) {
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
                let mut found = self.shape().candidates(backend, block, count, self.distance);
                found.slots &= run.filled_lanes();
                if found.slots != 0 {
                    self.exact_tests(lanes_of(block), &found);
                }
            },
        );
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
            self.exact_test(&triangle_in, lane);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn exact_test(&mut self, triangle_in: &impl Fn(usize) -> Triangle, lane: usize) {
        let &(primitive, ref triangle) = &widened(triangle_in, lane);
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
        self.limit = self.limit.smaller(self.collector.limit());
        self.distance = self.shape().distance(self.limit);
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

#[cfg_attr(for_speed, inline(always))]
#[cfg_attr(microcontroller, inline(never))]
fn widened(triangle_in: &impl Fn(usize) -> Triangle, lane: usize) -> (u32, Polygon<[Vector; 3]>) {
    let Triangle { primitive, corners } = triangle_in(lane);
    (primitive, Polygon::triangle(corners))
}

/// Of one type for every backend, which a closure in a backend's own code would not be.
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

/// A mirror swaps two corners of each triangle. This names them as the mesh does again, before the
/// predicate or the collector sees a hit.
struct Unmirrored<'a> {
    predicate: Option<&'a dyn Predicate>,
    collector: &'a mut dyn Collector,
}

impl Collector for Unmirrored<'_> {
    fn limit(&self) -> f32 {
        self.collector.limit()
    }

    fn take(&mut self, hit: &Hit) {
        let mut hit = *hit;
        hit.barycentrics.swap(1, 2);
        hit.feature = match hit.feature {
            Feature::Vertex(corner) => Feature::Vertex((3 - corner) % 3),
            Feature::Edge(edge) => Feature::Edge(2 - edge),
            other => other,
        };
        if self.predicate.is_none_or(|predicate| predicate.accepts(&hit)) {
            self.collector.take(&hit);
        }
    }

    fn take_without_details(&mut self) -> bool {
        self.predicate.is_none() && self.collector.take_without_details()
    }

    #[cfg(not(microcontroller))]
    fn needs_contacts(&self) -> bool {
        self.predicate.is_some() || self.collector.needs_contacts()
    }

    fn wants(&self, t: f32, primitive: u32) -> bool {
        self.collector.wants(t, primitive)
    }
}
