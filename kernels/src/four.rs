//! What the backends of four lanes share: a node or a block is taken in two halves.

use crate::axes::{Axes, F32x4, M32x4};
use crate::backend::{Backend, Entered};
use crate::block::Block;
use crate::node::Node;
use crate::real::{Lanes, Mask, Real};
use crate::shear::Shear;
use crate::slab::Slabs;

/// The steps for which SSE4.1, NEON and WebAssembly each have their own best instructions.
pub(crate) trait FourLanes: Backend<Lanes = F32x4> {
    /// The latest entry distance, and the lanes where it is no later than the earliest exit. At least
    /// one of the entry distances is not negative.
    fn clip(self, near: [F32x4; 4], far: [F32x4; 4]) -> (F32x4, M32x4);

    /// Where a word shares no bit with `mask`.
    fn masked_out(self, words: [u32; 4], mask: u32) -> M32x4;

    /// Where one of three edge values is negative and another positive.
    #[cfg_attr(optimized, inline(always))]
    fn mixed_signs(self, [u, v, w]: [F32x4; 3]) -> M32x4 {
        let zero = self.splat(0.0);
        u.smaller(v).smaller(w).less(zero) & zero.less(u.larger(v).larger(w))
    }

    /// One bit a lane from two masks.
    fn bits_of_eight(self, low: M32x4, high: M32x4) -> u32;
}

/// [`Backend::load`].
#[cfg_attr(optimized, inline(always))]
pub(crate) fn load<const W: usize>(row: &[f32; W], first: usize) -> F32x4 {
    F32x4::from_array(row.as_chunks().0[first / 4])
}

/// [`Backend::enter`].
#[cfg_attr(optimized, inline(always))]
pub(crate) fn enter<const W: usize>(
    backend: impl FourLanes,
    slabs: &Slabs,
    node: &Node<W>,
    limit: f32,
) -> Entered<W> {
    let mut distances = [0.0; W];
    let (near, low) = enter_half(backend, slabs, node, limit, 0);
    near.store(&mut distances, 0);
    if W == 4 {
        return Entered { slots: low.bits(), distances };
    }
    let (near, high) = enter_half(backend, slabs, node, limit, 4);
    near.store(&mut distances, 4);
    Entered { slots: backend.bits_of_eight(low, high), distances }
}

/// The entry distances of four boxes, and which are entered.
#[cfg_attr(optimized, inline(always))]
fn enter_half<const W: usize>(
    backend: impl FourLanes,
    slabs: &Slabs,
    node: &Node<W>,
    limit: f32,
    first: usize,
) -> (F32x4, M32x4) {
    let [x, y, z] = [
        slab(backend, slabs, node, 0, first),
        slab(backend, slabs, node, 1, first),
        slab(backend, slabs, node, 2, first),
    ];
    backend.clip(
        [x[0], y[0], z[0], backend.splat(slabs.start)],
        [x[1], y[1], z[1], backend.splat(limit)],
    )
}

/// The distances to four boxes' near and far planes on one axis.
#[cfg_attr(optimized, inline(always))]
fn slab<const W: usize>(
    backend: impl FourLanes,
    slabs: &Slabs,
    node: &Node<W>,
    axis: usize,
    first: usize,
) -> [F32x4; 2] {
    let ((near, far), inverse) = (slabs.rows(node, axis), backend.splat(slabs.inverse[axis]));
    [
        load(near, first).loose_mul_add(inverse, backend.splat(slabs.near_offset[axis])),
        load(far, first).loose_mul_add(inverse, backend.splat(slabs.far_offset[axis])),
    ]
}

/// [`Backend::candidates`].
#[cfg_attr(optimized, inline(always))]
pub(crate) fn candidates(
    backend: impl FourLanes,
    shear: &Shear,
    block: &Block,
    count: usize,
) -> u32 {
    let low = backend.mixed_signs(shear.edge_values(backend, block, 0));
    let high = backend.mixed_signs(shear.edge_values(backend, block, 4));
    !backend.bits_of_eight(low, high) & ((1 << count) - 1)
}

/// [`Backend::slots_sharing`].
#[cfg_attr(optimized, inline(always))]
pub(crate) fn slots_sharing<const W: usize>(
    backend: impl FourLanes,
    node: &Node<W>,
    slots: u32,
    mask: u32,
) -> u32 {
    let halves = node.spare.as_chunks().0;
    let (low, high) =
        (backend.masked_out(halves[0], mask), backend.masked_out(halves[W / 8], mask));
    slots & !backend.bits_of_eight(low, high)
}
