//! The SSE4.1 backend: a node or block in two halves.

use crate::axes::{F32x4, M32x4};
use crate::backend::sealed::Sealed;
use crate::real::intrinsics;
use crate::{Backend, Block, Entered, Job, Lanes, Mask, Node, Real, Shear, Slabs, Stack, Vec3};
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

    /// The distances to four boxes' near and far planes on one axis, as integers. Among values that
    /// are not negative they order as the floats do, and integer `min` and `max` take one cycle.
    #[inline(always)]
    fn slab<const W: usize>(
        self,
        slabs: &Slabs,
        node: &Node<W>,
        axis: usize,
        first: usize,
    ) -> [__m128i; 2] {
        let ((near, far), inverse) = (slabs.rows(node, axis), self.splat(slabs.inverse[axis]));
        let near = self.load(near, first) * inverse + self.splat(slabs.near_offset[axis]);
        let far = self.load(far, first) * inverse + self.splat(slabs.far_offset[axis]);
        [near.to_bits(), far.to_bits()]
    }

    /// The entry distances of four boxes, and a bit for each that is missed.
    #[inline(always)]
    fn enter_four<const W: usize>(
        self,
        slabs: &Slabs,
        node: &Node<W>,
        limit: f32,
        first: usize,
    ) -> (F32x4, u32) {
        let x = self.slab(slabs, node, 0, first);
        let y = self.slab(slabs, node, 1, first);
        let z = self.slab(slabs, node, 2, first);
        let (start, limit) = (self.splat(slabs.start).to_bits(), self.splat(limit).to_bits());
        // SAFETY: `self` proves SSE4.1.
        unsafe {
            let near = _mm_max_epi32(_mm_max_epi32(x[0], y[0]), _mm_max_epi32(z[0], start));
            let far = _mm_min_epi32(_mm_min_epi32(x[1], y[1]), _mm_min_epi32(z[1], limit));
            let missed = M32x4(_mm_castsi128_ps(_mm_cmpgt_epi32(near, far)));
            (F32x4(_mm_castsi128_ps(near)), missed.bits())
        }
    }

    /// A bit for each of four triangles that is certainly missed.
    #[inline(always)]
    fn missed_of_four(self, shear: &Shear, block: &Block, first: usize) -> u32 {
        let [u, v, w] = shear.edge_values(self, block, first);
        let zero = self.splat(0.0);
        (u.smaller(v).smaller(w).less(zero) & zero.less(u.larger(v).larger(w))).bits()
    }
}

impl Sealed for Sse41 {}

impl Backend for Sse41 {
    type Lanes = F32x4;

    #[inline(always)]
    fn call<J: Job>(self, job: J) -> J::Output {
        // SAFETY: `self` proves SSE4.1.
        unsafe { self.entry(job) }
    }

    intrinsics! {
        fn splat(self, value: f32) -> F32x4 { F32x4(_mm_set1_ps(value)) }
    }

    #[inline(always)]
    fn load<const W: usize>(self, row: &[f32; W], first: usize) -> F32x4 {
        let four = &row[first..first + 4];
        // SAFETY: the slice is 16 bytes long.
        F32x4(unsafe { _mm_loadu_ps(four.as_ptr()) })
    }

    #[inline(always)]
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

    #[inline(always)]
    fn prefetch(self, address: *const u8) {
        // SAFETY: a prefetch never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }

    #[inline(always)]
    fn enter<const W: usize>(self, slabs: &Slabs, node: &Node<W>, limit: f32) -> Entered<W> {
        let mut distances = [0.0; W];
        let (near, mut missed) = self.enter_four(slabs, node, limit, 0);
        near.store(&mut distances, 0);
        if W == 8 {
            let (near, also_missed) = self.enter_four(slabs, node, limit, 4);
            near.store(&mut distances, 4);
            missed |= also_missed << 4;
        }
        Entered { slots: missed ^ ((1 << W) - 1), distances }
    }

    /// PHMINPOSUW finds the least of eight 16-bit keys and its lane at once, so a key is the top of a
    /// distance's complement, and the farthest child is picked until none is left.
    #[inline(always)]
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

    #[inline(always)]
    fn candidates(self, shear: &Shear, block: &Block, count: usize) -> u32 {
        let missed =
            self.missed_of_four(shear, block, 0) | self.missed_of_four(shear, block, 4) << 4;
        !missed & ((1 << count) - 1)
    }
}
