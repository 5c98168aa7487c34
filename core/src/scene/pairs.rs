//! The pairs of instances whose bounds touch: each instance's box, walked down the scene's own tree.

use hitscan_kernels::{Backend, Entered, Job, Node, Real};

use super::{Handle, SceneRef};
use crate::tree::{Leaves, Probe, walk};
use crate::{Aabb, Isa};

impl<T> SceneRef<'_, T> {
    pub(super) fn touching_pairs(&self, visit: &mut dyn FnMut(Handle, Handle)) {
        let bounds_of = |index| Some(self.instance(index)?.sound_bounds());
        let handle = |index: u32| self.slots[index as usize].handle(index);
        for first in 0..self.slots.len() as u32 {
            let Some(bounds) = bounds_of(first) else { continue };
            // The tree's boxes are padded, so the instances' own have the last word.
            let found = &mut |second| {
                if first < second && bounds_of(second).is_some_and(|other| touch(bounds, other)) {
                    visit(handle(first), handle(second));
                }
            };
            Touching { nodes: self.nodes, bounds, found }.dispatch(Isa::detect());
        }
    }
}

fn touch(a: Aabb, b: Aabb) -> bool {
    (0..3).all(|axis| a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis])
}

/// Finds the leaves whose boxes touch `bounds`.
struct Touching<'a> {
    nodes: &'a [Node<8>],
    bounds: Aabb,
    found: &'a mut dyn FnMut(u32),
}

impl Job for Touching<'_> {
    type Output = ();

    #[inline(always)]
    fn run<B: Backend>(mut self, backend: B) {
        walk(backend, self.nodes, (), &mut self);
    }
}

impl Probe for Touching<'_> {
    #[inline(always)]
    fn enter<B: Backend, const W: usize>(&self, backend: B, node: &Node<W>, _: f32) -> Entered<W> {
        use hitscan_kernels::{Lanes, Mask};
        let (mut slots, mut first) = (0, 0);
        while first < W {
            let mut lanes = (1 << B::Lanes::WIDTH.min(W)) - 1;
            for axis in 0..3 {
                let [low, high] = &node.planes[axis];
                let (min, max) = (self.bounds.min[axis], self.bounds.max[axis]);
                lanes &= (backend.load(low, first).less_equal(backend.splat(max))
                    & backend.splat(min).less_equal(backend.load(high, first)))
                .bits();
            }
            slots |= lanes << first;
            first += B::Lanes::WIDTH;
        }
        Entered { slots, distances: [0.0; W] }
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        0.0
    }

    #[inline(always)]
    fn distance(&self, t: f32) -> f32 {
        t
    }
}

impl Leaves for Touching<'_> {
    #[inline(always)]
    fn leaf<B: Backend>(&mut self, _: B, leaf: u32) {
        (self.found)(leaf);
    }
}
