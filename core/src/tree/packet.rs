//! The traversal of rays that stay close together, which share each step.

use super::walk::prefetch_child;
use hitscan_kernels::{Backend, Child, Heading, Node, PacketSlabs, STACK_ENTRIES};

/// A child that waits to be visited by these rays, none of which enters it before `distance`.
#[derive(Clone, Copy)]
struct Waiting {
    child: Child,
    rays: u32,
    distance: f32,
}

/// Room for a packet's walk. The nearest child is pushed too, and taken off again.
pub(crate) struct PacketStack([Waiting; STACK_ENTRIES + 1]);

impl PacketStack {
    pub const NEW: Self = PacketStack([Waiting { child: Child(0), rays: 0, distance: 0.0 }; _]);
}

/// A packet's tests of leaves. Every method is inlined into a backend's entry.
pub(crate) trait PacketVisitor {
    /// Tests these rays against the leaf with this value, and shortens in `slabs` those that hit.
    /// Returns the rays that are now finished.
    fn leaf<B: Backend>(
        &mut self,
        backend: B,
        leaf: u32,
        rays: u32,
        slabs: &mut PacketSlabs,
    ) -> u32;

    /// Where a leaf's data starts, for prefetching. Any `leaf` may be asked about.
    fn address(&self, leaf: u32) -> *const u8;
}

/// Shows `visitor` every leaf that any of the `active` rays enters before it ends, nearest child first.
/// They all have this `heading`.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn walk_packet<B: Backend, const W: usize>(
    backend: B,
    nodes: &[Node<W>],
    slabs: &mut PacketSlabs,
    (heading, mut active): (Heading, u32),
    PacketStack(stack): &mut PacketStack,
    visitor: &mut impl PacketVisitor,
) {
    let frustum = &slabs.frustum(heading);
    stack[0] = Waiting { child: Child::node(0), rays: active, distance: 0.0 };
    let mut len = usize::from(!nodes.is_empty());
    while len > 0 {
        len -= 1;
        let Waiting { child, rays, distance } = stack[len];
        let rays = rays & active & slabs.reaching(backend, distance);
        if rays == 0 {
            continue;
        }
        let Some(node) = nodes.get(child.index()) else {
            active &= !visitor.leaf(backend, child.value(), rays, slabs);
            continue;
        };
        let entered = slabs.enter(backend, frustum, node, rays);
        let mut slots = entered.slots;
        while slots != 0 {
            let slot = slots.trailing_zeros() as usize % W;
            slots &= slots - 1;
            let child = node.children[slot];
            stack[len + entered.rank(backend, slot)] =
                Waiting { child, rays: entered.rays[slot], distance: entered.distances[slot] };
            prefetch_child(backend, nodes, child, Some(visitor.address(child.value())));
        }
        len += entered.slots.count_ones() as usize;
    }
}
