//! A query with a size against a mesh that is sheared or unevenly scaled.

use super::view::Blocks;
use crate::scene::Warp;
use crate::tree::Probe;
use hitscan_kernels::{Backend, Block, Entered, Node};

/// Shows `test` each box and triangle as `warp` places it, or with none, as it is. A branch that
/// always goes one way costs next to nothing, and spares each sensor a second copy of the walk.
pub(super) struct Warped<'a, Q> {
    pub warp: Option<&'a Warp>,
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
        let (mut node, mut moved) = (node, None);
        if let Some(warp) = self.warp {
            let copy = moved.insert(*node);
            warp.move_boxes(backend, copy);
            node = copy;
        }
        self.test.enter(backend, node, distance)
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
        let (mut block, mut moved) = (block, None);
        if let Some(warp) = self.warp {
            let copy = moved.insert(*block);
            warp.move_triangles(backend, copy);
            block = copy;
        }
        self.test.block(backend, block, count);
    }
}
