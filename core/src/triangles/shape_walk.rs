//! A sweep, overlap or distance query on its way through a tree of triangles.
//!
//! Under shear or uneven scale, each box and triangle is first moved out to the query by
//! [`Options::affine`].

use super::leaf::{Leaves, Run, TriangleVisitor};
use super::masks::Masks;
use super::shape::{ANY_ID, DEFERRING, ShapeTest};
use super::unmirrored::Unmirrored;
use crate::search::{Collector, Options, ShapeQuery};
use crate::tree::{BoxTest, Hierarchy, Visitor, walk};
use core::borrow::Borrow;
use hitscan_kernels::{Backend, Entered, Node};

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
        if S::ESTIMATES { t } else { self.test.shape().distance(t) }
    }
}

impl<L: Leaves, S: ShapeQuery, H: Borrow<S>, const GENERAL: bool> Visitor
    for TriangleVisitor<'_, '_, L, ShapeTest<'_, S, H>, GENERAL>
{
    const DEFERS: bool = S::ESTIMATES && DEFERRING;
    const HAS_SLOW_LEAVES: bool = !cfg!(microcontroller);

    #[cfg_attr(optimized, inline(always))]
    fn boxes(&self) -> &impl BoxTest {
        self
    }

    /// An estimate is a distance, so a shape that has them gives the walker that in place of a `t`.
    #[cfg_attr(optimized, inline(always))]
    fn limit(&self) -> f32 {
        if S::ESTIMATES { self.test.distance } else { self.test.limit }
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

    #[cfg_attr(optimized, inline(always))]
    fn finish(&mut self) -> bool {
        self.test.deferred().is_none_or(|deferred| deferred.is_empty())
            || self.test.test_deferred::<L>(self.data)
    }
}
