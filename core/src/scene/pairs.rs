//! The pairs of instances whose bounds touch: each instance's box, walked down the scene's own tree.

use hitscan_kernels::{Backend, Entered, Job, Node, Real};

use super::{Handle, SceneRef};
use crate::tree::{Leaves, Probe, walk};
use crate::{Aabb, Isa};

impl<T> SceneRef<'_, T> {
    pub(super) fn touching_pairs(&self, visit: &mut dyn FnMut(Handle, Handle)) {
        let placed = |index| {
            let instance = self.instance(index)?;
            let bounds = instance.sound_bounds();
            (!bounds.is_empty()).then_some((bounds, &instance.placed))
        };
        let handle = |index: u32| self.slots[index as usize].handle(index);
        for first in 0..self.slots.len() as u32 {
            let Some((bounds, own)) = placed(first) else { continue };
            // Bounds may reach out of the tree's boxes. Each pair is left to the one whose bounds
            // reach farther, since looking that far is sure to find the other.
            let overhang = own.overhang();
            let found = &mut |second| {
                if let Some((other, theirs)) = placed(second)
                    && touch(bounds, other)
                    && (theirs.overhang(), first) < (overhang, second)
                {
                    visit(handle(first.min(second)), handle(first.max(second)));
                }
            };
            let bounds = if overhang > 0.0 { bounds.grown(overhang).padded() } else { bounds };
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
