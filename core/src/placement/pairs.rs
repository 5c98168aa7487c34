//! The leaves of a scene's tree whose boxes touch a box.

use crate::geometry::Aabb;
use crate::tree::{BoxTest, FnVisitor, Stats, walk};
use hitscan_kernels::{Backend, Entered, Isa, Job, Lanes, Mask, Node, Real};

/// A box, and perhaps a mask that a leaf's must share a bit with.
pub(super) struct MaskedBox {
    pub bounds: Aabb,
    pub mask: Option<u32>,
}

/// Calls `found` with each leaf whose box touches `bounds`.
pub(super) fn touching_leaves(nodes: &[Node<8>], bounds: MaskedBox, found: &mut dyn FnMut(u32)) {
    Touching { nodes, bounds, found }.dispatch(Isa::detect());
}

struct Touching<'a> {
    nodes: &'a [Node<8>],
    bounds: MaskedBox,
    found: &'a mut dyn FnMut(u32),
}

impl Job for Touching<'_> {
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Touching { nodes, bounds, found } = self;
        let leaf = |leaf, limit| {
            found(leaf);
            limit
        };
        walk(backend, nodes, Stats::NONE, &mut FnVisitor::new(bounds, 0.0, |_| None, leaf));
    }
}

/// Every distance is zero.
impl BoxTest for MaskedBox {
    #[cfg_attr(optimized, inline(always))]
    fn enter<B: Backend, const W: usize>(&self, backend: B, node: &Node<W>, _: f32) -> Entered<W> {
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
        let slots = self.mask.map_or(slots, |mask| backend.slots_sharing(node, slots, mask));
        Entered { slots, distances: [0.0; W] }
    }

    #[cfg_attr(optimized, inline(always))]
    fn distance(&self, t: f32) -> f32 {
        t
    }
}
