//! The SSE4.1 backend: a node or block in two halves.

use crate::axes::{F32x4, M32x4};
use crate::backend::sealed::Sealed;
use crate::four::{self, FourLanes};
use crate::real::intrinsics;
use crate::{Backend, Block, Entered, Job, Mask, Node, Shear, Slabs, Stack, Vec3};
use core::arch::x86_64::*;

pub(crate) const NAME: &str = "sse4.1";

/// Proof that the CPU has SSE4.1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sse41(());

impl Sse41 {
    /// # Safety
    /// The CPU has SSE4.1.
    pub(crate) unsafe fn new() -> Self {
        Sse41(())
    }

    #[target_feature(enable = "sse4.1")]
    #[inline(never)]
    fn entry<J: Job>(self, job: J) -> J::Output {
        job.run(self)
    }
}

impl FourLanes for Sse41 {
    intrinsics! {
        fn masked_out(self, words: [u32; 4], mask: u32) -> M32x4 {
            let shared = _mm_and_si128(bytemuck::cast(words), _mm_set1_epi32(mask as i32));
            M32x4(_mm_castsi128_ps(_mm_cmpeq_epi32(shared, _mm_setzero_si128())))
        }

        // Among values that are not negative, integers order as the floats do, and their `min` and
        // `max` take one cycle.
        fn clip(self, near: [F32x4; 4], far: [F32x4; 4]) -> (F32x4, M32x4) {
            let ([a, b, c, d], [e, f, g, h]) = (near, far);
            let near = _mm_max_epi32(_mm_max_epi32(a.to_bits(), b.to_bits()), _mm_max_epi32(c.to_bits(), d.to_bits()));
            let far = _mm_min_epi32(_mm_min_epi32(e.to_bits(), f.to_bits()), _mm_min_epi32(g.to_bits(), h.to_bits()));
            (F32x4(_mm_castsi128_ps(near)), !M32x4(_mm_castsi128_ps(_mm_cmpgt_epi32(near, far))))
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn bits_of_eight(self, low: M32x4, high: M32x4) -> u32 {
        low.bits() | high.bits() << 4
    }
}

impl Sealed for Sse41 {}

impl Backend for Sse41 {
    type Lanes = F32x4;

    #[cfg_attr(optimized, inline(always))]
    fn call<J: Job>(self, job: J) -> J::Output {
        // SAFETY: `self` proves SSE4.1.
        unsafe { self.entry(job) }
    }

    intrinsics! {
        fn splat(self, value: f32) -> F32x4 { F32x4(_mm_set1_ps(value)) }
    }

    #[cfg_attr(optimized, inline(always))]
    fn load<const W: usize>(self, row: &[f32; W], first: usize) -> F32x4 {
        four::load(row, first)
    }

    #[cfg_attr(optimized, inline(always))]
    fn transpose<'a>(self, point: impl Fn(usize) -> &'a [f32; 4]) -> Vec3<F32x4> {
        let (a, b) = (self.load(point(0), 0).0, self.load(point(1), 0).0);
        let (c, d) = (self.load(point(2), 0).0, self.load(point(3), 0).0);
        // SAFETY: `self` proves SSE4.1.
        unsafe {
            let (xy_ab, xy_cd) = (_mm_unpacklo_ps(a, b), _mm_unpacklo_ps(c, d));
            Vec3::new(
                F32x4(_mm_movelh_ps(xy_ab, xy_cd)),
                F32x4(_mm_movehl_ps(xy_cd, xy_ab)),
                F32x4(_mm_movelh_ps(_mm_unpackhi_ps(a, b), _mm_unpackhi_ps(c, d))),
            )
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn prefetch(self, address: *const u8) {
        // SAFETY: a prefetch never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }

    #[cfg_attr(optimized, inline(always))]
    fn enter<const W: usize>(self, slabs: &Slabs, node: &Node<W>, limit: f32) -> Entered<W> {
        four::enter(self, slabs, node, limit)
    }

    /// PHMINPOSUW finds the least of eight 16-bit keys and its lane at once, so a key is the top of a
    /// distance's complement, and the farthest child is picked until none is left.
    #[cfg_attr(optimized, inline(always))]
    fn push_sorted<const W: usize>(
        self,
        stack: &mut Stack,
        node: &Node<W>,
        entered: &Entered<W>,
        _: bool,
    ) {
        let low = self.load(&entered.distances, 0).to_bits();
        let high = self.load(&entered.distances, W - 4).to_bits();
        let mut left = entered.slots & ((1 << W) - 1);
        // SAFETY: `self` proves SSE4.1.
        unsafe {
            let tops = _mm_packus_epi32(_mm_srli_epi32::<15>(low), _mm_srli_epi32::<15>(high));
            // All ones marks a lane that is out, so no real key may reach it.
            let keys = _mm_subs_epu16(_mm_set1_epi16(-2), tops);
            let lane_bit = _mm_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128);
            let out =
                _mm_cmpeq_epi16(_mm_andnot_si128(_mm_set1_epi16(left as i16), lane_bit), lane_bit);
            let mut keys = _mm_or_si128(keys, out);
            while left != 0 {
                let found = _mm_minpos_epu16(keys);
                let slot = (_mm_cvtsi128_si32(found) >> 16) as usize % W;
                stack.push(node.children[slot], entered.distances[slot]);
                let its_lane = _mm_shuffle_epi8(found, _mm_set1_epi16(0x0302));
                keys = _mm_or_si128(
                    keys,
                    _mm_cmpeq_epi16(its_lane, _mm_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7)),
                );
                left &= left - 1;
            }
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
