//! The AArch64 NEON backend: a node or block in two halves.

use crate::axes::{F32x4, M32x4, words};
use crate::backend::sealed::Sealed;
use crate::real::intrinsics;
use crate::{Backend, Block, Entered, Job, Lanes, Mask, Node, Shear, Slabs, Stack, Vec3};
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

    /// One bit a lane from two masks. NEON has no such instruction, so the halves share one sum.
    #[inline(always)]
    fn bits_of_eight(self, low: M32x4, high: M32x4) -> u32 {
        let (low_bits, high_bits) = (words([1, 2, 4, 8]), words([16, 32, 64, 128]));
        // SAFETY: `self` proves NEON.
        unsafe { vaddvq_u32(vorrq_u32(vandq_u32(low.0, low_bits), vandq_u32(high.0, high_bits))) }
    }

    /// The distances to four boxes' near and far planes on one axis.
    #[inline(always)]
    fn slab<const W: usize>(
        self,
        slabs: &Slabs,
        node: &Node<W>,
        axis: usize,
        first: usize,
    ) -> [float32x4_t; 2] {
        let ((near, far), inverse) = (slabs.rows(node, axis), slabs.inverse[axis]);
        // SAFETY: `self` proves NEON.
        unsafe {
            [
                vfmaq_n_f32(
                    vdupq_n_f32(slabs.near_offset[axis]),
                    self.load(near, first).0,
                    inverse,
                ),
                vfmaq_n_f32(vdupq_n_f32(slabs.far_offset[axis]), self.load(far, first).0, inverse),
            ]
        }
    }

    /// The entry distances of four boxes, and which are entered.
    #[inline(always)]
    fn enter_four<const W: usize>(
        self,
        slabs: &Slabs,
        node: &Node<W>,
        limit: f32,
        first: usize,
    ) -> (F32x4, M32x4) {
        let x = self.slab(slabs, node, 0, first);
        let y = self.slab(slabs, node, 1, first);
        let z = self.slab(slabs, node, 2, first);
        // SAFETY: `self` proves NEON.
        unsafe {
            let near = vmaxq_f32(vmaxq_f32(x[0], y[0]), vmaxq_f32(z[0], vdupq_n_f32(slabs.start)));
            let far = vminq_f32(vminq_f32(x[1], y[1]), vminq_f32(z[1], vdupq_n_f32(limit)));
            (F32x4(near), M32x4(vcleq_f32(near, far)))
        }
    }

    /// Sort keys for four slots: the distance with the slot in its lowest bits, or 0 if not entered.
    #[inline(always)]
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

    /// Which of four triangles are certainly missed. A NaN spreads through NEON's `min` and `max`,
    /// and leaves its triangle in.
    #[inline(always)]
    fn missed_of_four(self, shear: &Shear, block: &Block, first: usize) -> M32x4 {
        let [u, v, w] = shear.edge_values(self, block, first);
        // SAFETY: `self` proves NEON.
        unsafe {
            let (least, greatest) =
                (vminq_f32(vminq_f32(u.0, v.0), w.0), vmaxq_f32(vmaxq_f32(u.0, v.0), w.0));
            M32x4(vandq_u32(vcltzq_f32(least), vcgtzq_f32(greatest)))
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

    #[inline(always)]
    fn load<const W: usize>(self, row: &[f32; W], first: usize) -> F32x4 {
        let four = &row[first..first + 4];
        // SAFETY: the slice is 16 bytes long.
        F32x4(unsafe { vld1q_f32(four.as_ptr()) })
    }

    #[inline(always)]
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

    #[inline(always)]
    #[expect(clippy::pointers_in_nomem_asm_block, reason = "a prefetch reads nothing")]
    fn prefetch(self, address: *const u8) {
        // SAFETY: a prefetch never faults and changes no state that a program can see.
        unsafe {
            core::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nomem, nostack, preserves_flags));
        }
    }

    #[inline(always)]
    fn enter<const W: usize>(self, slabs: &Slabs, node: &Node<W>, limit: f32) -> Entered<W> {
        let mut distances = [0.0; W];
        let (near, low) = self.enter_four(slabs, node, limit, 0);
        near.store(&mut distances, 0);
        if W == 4 {
            return Entered { slots: low.bits(), distances };
        }
        let (near, high) = self.enter_four(slabs, node, limit, 4);
        near.store(&mut distances, 4);
        Entered { slots: self.bits_of_eight(low, high), distances }
    }

    /// A maximum across lanes picks the farthest child, until none is left.
    #[inline(always)]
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

    #[inline(always)]
    fn candidates(self, shear: &Shear, block: &Block, count: usize) -> u32 {
        let (low, high) =
            (self.missed_of_four(shear, block, 0), self.missed_of_four(shear, block, 4));
        !self.bits_of_eight(low, high) & ((1 << count) - 1)
    }
}
