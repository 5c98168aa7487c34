//! The WebAssembly SIMD backend: a node or block in two halves.
//!
//! Relaxed SIMD is left alone: not every engine has it.

use crate::axes::{F32x4, M32x4};
use crate::backend::sealed::Sealed;
use crate::four::{self, FourLanes};
use crate::real::intrinsics;
use crate::{Backend, Block, Entered, Job, Node, Shear, Slabs, Stack, Vec3};
use core::arch::wasm32::*;

pub(crate) const NAME: &str = "simd128";

/// Proof that the engine has SIMD: one that lacks it refuses the whole module.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Simd128(());

impl Simd128 {
    /// # Safety
    /// None is needed; the signature is that of the other backends.
    pub(crate) unsafe fn new() -> Self {
        Simd128(())
    }

    /// Sort keys for four slots: the distance with the slot in its lowest bits.
    #[cfg_attr(optimized, inline(always))]
    fn keys<const W: usize>(self, entered: &Entered<W>, first: usize) -> v128 {
        let distances = v128_and(self.load(&entered.distances, first).0, i32x4_splat(!7));
        v128_or(distances, v128_or(i32x4(0, 1, 2, 3), i32x4_splat(first as i32)))
    }
}

impl FourLanes for Simd128 {
    intrinsics! {
        fn masked_out(self, words: [u32; 4], mask: u32) -> M32x4 {
            let [a, b, c, d] = words;
            M32x4(i32x4_eq(v128_and(u32x4(a, b, c, d), u32x4_splat(mask)), i32x4_splat(0)))
        }

        // Among values that are not negative, integers order as the floats do, and their `min` and
        // `max` are one instruction on every host.
        fn clip(self, near: [F32x4; 4], far: [F32x4; 4]) -> (F32x4, M32x4) {
            let ([a, b, c, d], [e, f, g, h]) = (near, far);
            let near = i32x4_max(i32x4_max(a.0, b.0), i32x4_max(c.0, d.0));
            let far = i32x4_min(i32x4_min(e.0, f.0), i32x4_min(g.0, h.0));
            (F32x4(near), M32x4(i32x4_le(near, far)))
        }

        // A host such as AArch64 has no instruction for the bits of a mask, so the halves share one.
        fn bits_of_eight(self, low: M32x4, high: M32x4) -> u32 {
            i16x8_bitmask(i16x8_narrow_i32x4(low.0, high.0)).into()
        }
    }
}

impl Sealed for Simd128 {}

impl Backend for Simd128 {
    type Lanes = F32x4;

    const PREFETCHES: bool = false;

    #[inline(never)]
    fn call<J: Job>(self, job: J) -> J::Output {
        job.run(self)
    }

    intrinsics! {
        fn splat(self, value: f32) -> F32x4 { F32x4(f32x4_splat(value)) }
    }

    #[cfg_attr(optimized, inline(always))]
    fn load<const W: usize>(self, row: &[f32; W], first: usize) -> F32x4 {
        four::load(row, first)
    }

    #[cfg_attr(optimized, inline(always))]
    fn transpose<'a>(self, point: impl Fn(usize) -> &'a [f32; 4]) -> Vec3<F32x4> {
        let (a, b) = (self.load(point(0), 0).0, self.load(point(1), 0).0);
        let (c, d) = (self.load(point(2), 0).0, self.load(point(3), 0).0);
        let (xy_ab, xy_cd) = (i32x4_shuffle::<0, 4, 1, 5>(a, b), i32x4_shuffle::<0, 4, 1, 5>(c, d));
        let (z_ab, z_cd) = (i32x4_shuffle::<2, 6, 3, 7>(a, b), i32x4_shuffle::<2, 6, 3, 7>(c, d));
        Vec3::new(
            F32x4(i64x2_shuffle::<0, 2>(xy_ab, xy_cd)),
            F32x4(i64x2_shuffle::<1, 3>(xy_ab, xy_cd)),
            F32x4(i64x2_shuffle::<0, 2>(z_ab, z_cd)),
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn prefetch(self, _: *const u8) {}

    #[cfg_attr(optimized, inline(always))]
    fn enter<const W: usize>(self, slabs: &Slabs, node: &Node<W>, limit: f32) -> Entered<W> {
        four::enter(self, slabs, node, limit)
    }

    /// Each child goes straight to its place, which is the number of those that are farther.
    #[cfg_attr(optimized, inline(always))]
    fn push_sorted<const W: usize>(
        self,
        stack: &mut Stack,
        node: &Node<W>,
        entered: &Entered<W>,
        _: bool,
    ) {
        let (low, high) = (self.keys(entered, 0), self.keys(entered, W - 4));
        let slots = entered.slots & ((1 << W) - 1);
        let mut left = slots;
        while left != 0 {
            let slot = left.trailing_zeros() as usize % W;
            let key = u32x4_splat(entered.distances[slot].to_bits() & !7 | slot as u32);
            let farther = self.bits_of_eight(M32x4(i32x4_gt(low, key)), M32x4(i32x4_gt(high, key)));
            // No two keys are equal, so every place up to the new top is written.
            let place = stack.len + (farther & slots).count_ones() as usize;
            stack.children[place].write(node.children[slot]);
            stack.distances[place].write(entered.distances[slot]);
            left &= left - 1;
        }
        stack.len += slots.count_ones() as usize;
    }

    #[cfg_attr(optimized, inline(always))]
    fn slots_sharing<const W: usize>(self, node: &Node<W>, slots: u32, mask: u32) -> u32 {
        four::slots_sharing(self, node, slots, mask)
    }

    #[cfg_attr(optimized, inline(always))]
    fn candidates(self, shear: &Shear, block: &Block, count: usize) -> u32 {
        four::candidates(self, shear, block, count)
    }
}
