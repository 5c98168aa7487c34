//! A query with a size against a mesh that is sheared or unevenly scaled.

use super::view::Blocks;
use crate::scene::Warp;
use crate::tree::Probe;
use hitscan_kernels::{Backend, Block, Entered, Node};

/// Shows `test` each box and triangle as `warp` places it.
pub(super) struct Warped<'a, Q> {
    pub warp: &'a Warp,
    pub test: Q,
}

impl<Q: Probe> Probe for Warped<'_, Q> {
    #[inline(always)]
    fn enter<B: Backend, const W: usize>(
        &self,
        backend: B,
        node: &Node<W>,
        distance: f32,
    ) -> Entered<W> {
        let mut moved = *node;
        self.warp.move_boxes(&mut moved);
        self.test.enter(backend, &moved, distance)
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.test.limit()
    }

    #[inline(always)]
    fn distance(&self, t: f32) -> f32 {
        self.test.distance(t)
    }
}

impl<Q: Blocks> Blocks for Warped<'_, Q> {
    #[inline(always)]
    fn block<B: Backend>(&mut self, backend: B, block: &Block, count: usize) {
        self.test.block(backend, &self.warp.block(block), count);
    }
}
