//! The AArch64 NEON backend: a node or block in two halves.

use crate::axes::{F32x4, M32x4, words};
use crate::backend::sealed::Sealed;
use crate::four::{self, FourLanes};
use crate::real::intrinsics;
use crate::{Backend, Block, Entered, Job, Node, Shear, Slabs, Stack, Vec3};
use core::arch::aarch64::*;

pub(crate) const NAME: &str = "neon";

/// Proof that the CPU has NEON, which this file is compiled only if the target guarantees.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon(());

impl Neon {
    /// # Safety
    /// None is needed; the signature is that of the other backends.
    pub(crate) unsafe fn new() -> Self {
        Neon(())
    }

    /// Sort keys for four slots: the distance with the slot in its lowest bits, or 0 if not entered.
    #[cfg_attr(optimized, inline(always))]
    fn keys<const W: usize>(self, entered: &Entered<W>, first: usize) -> uint32x4_t {
        // SAFETY: `self` proves NEON.
        unsafe {
            let slot = vaddq_u32(words([0, 1, 2, 3]), vdupq_n_u32(first as u32));
            let live = vtstq_u32(vdupq_n_u32(entered.slots >> first), words([1, 2, 4, 8]));
            let distance = vreinterpretq_u32_f32(self.load(&entered.distances, first).0);
            let key = vbslq_u32(vdupq_n_u32(7), slot, vorrq_u32(distance, vdupq_n_u32(1 << 31)));
            vandq_u32(key, live)
        }
    }
}

impl FourLanes for Neon {
    intrinsics! {
        fn masked_out(self, row: [u32; 4], mask: u32) -> M32x4 {
            M32x4(vceqzq_u32(vandq_u32(words(row), vdupq_n_u32(mask))))
        }

        fn clip(self, near: [F32x4; 4], far: [F32x4; 4]) -> (F32x4, M32x4) {
            let ([a, b, c, d], [e, f, g, h]) = (near, far);
            let near = vmaxq_f32(vmaxq_f32(a.0, b.0), vmaxq_f32(c.0, d.0));
            let far = vminq_f32(vminq_f32(e.0, f.0), vminq_f32(g.0, h.0));
            (F32x4(near), M32x4(vcleq_f32(near, far)))
        }

        // A NaN spreads through NEON's `min` and `max`, and leaves its triangle in.
        fn mixed_signs(self, edges: [F32x4; 3]) -> M32x4 {
            let [F32x4(u), F32x4(v), F32x4(w)] = edges;
            let (least, greatest) = (vminq_f32(vminq_f32(u, v), w), vmaxq_f32(vmaxq_f32(u, v), w));
            M32x4(vandq_u32(vcltzq_f32(least), vcgtzq_f32(greatest)))
        }

        // NEON has no instruction for this, so the halves share one sum.
        fn bits_of_eight(self, low: M32x4, high: M32x4) -> u32 {
            let (low_bits, high_bits) = (words([1, 2, 4, 8]), words([16, 32, 64, 128]));
            vaddvq_u32(vorrq_u32(vandq_u32(low.0, low_bits), vandq_u32(high.0, high_bits)))
        }
    }
}

impl Sealed for Neon {}

impl Backend for Neon {
    type Lanes = F32x4;

    #[inline(never)]
    fn call<J: Job>(self, job: J) -> J::Output {
        job.run(self)
    }

    intrinsics! {
        fn splat(self, value: f32) -> F32x4 { F32x4(vdupq_n_f32(value)) }
    }

    #[cfg_attr(optimized, inline(always))]
    fn load<const W: usize>(self, row: &[f32; W], first: usize) -> F32x4 {
        four::load(row, first)
    }

    #[cfg_attr(optimized, inline(always))]
    fn transpose<'a>(self, point: impl Fn(usize) -> &'a [f32; 4]) -> Vec3<F32x4> {
        let (a, b) = (self.load(point(0), 0).0, self.load(point(1), 0).0);
        let (c, d) = (self.load(point(2), 0).0, self.load(point(3), 0).0);
        // SAFETY: `self` proves NEON.
        unsafe {
            let (xy_ac, xy_bd) = (vzip1q_f32(a, c), vzip1q_f32(b, d));
            Vec3::new(
                F32x4(vzip1q_f32(xy_ac, xy_bd)),
                F32x4(vzip2q_f32(xy_ac, xy_bd)),
                F32x4(vzip1q_f32(vzip2q_f32(a, c), vzip2q_f32(b, d))),
            )
        }
    }

    #[cfg_attr(optimized, inline(always))]
    #[expect(clippy::pointers_in_nomem_asm_block, reason = "a prefetch reads nothing")]
    fn prefetch(self, address: *const u8) {
        // SAFETY: a prefetch never faults and changes no state that a program can see.
        unsafe {
            core::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nomem, nostack, preserves_flags));
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn enter<const W: usize>(self, slabs: &Slabs, node: &Node<W>, limit: f32) -> Entered<W> {
        four::enter(self, slabs, node, limit)
    }

    /// A maximum across lanes picks the farthest child, until none is left.
    #[cfg_attr(optimized, inline(always))]
    fn push_sorted<const W: usize>(
        self,
        stack: &mut Stack,
        node: &Node<W>,
        entered: &Entered<W>,
        _: bool,
    ) {
        let (mut low, mut high) = (self.keys(entered, 0), self.keys(entered, W - 4));
        let mut left = entered.slots & ((1 << W) - 1);
        while left != 0 {
            // SAFETY: `self` proves NEON.
            let slot = unsafe {
                let key = vmaxvq_u32(vmaxq_u32(low, high));
                low = vbicq_u32(low, vceqq_u32(low, vdupq_n_u32(key)));
                high = vbicq_u32(high, vceqq_u32(high, vdupq_n_u32(key)));
                key as usize % W
            };
            stack.push(node.children[slot], entered.distances[slot]);
            left &= left - 1;
        }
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
