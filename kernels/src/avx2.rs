//! The AVX2 backend: a whole node or block in one register.

use crate::backend::sealed::Sealed;
use crate::real::{intrinsics, operators};
use crate::shear::mixed_signs;
use crate::{
    Backend, Block, Child, Entered, Job, Lanes, Mask, Node, Real, Shear, Slabs, Stack, Vec3, Window,
};
use core::arch::x86_64::*;
use core::ops::{Neg, Not};

pub(crate) const NAME: &str = "avx2";

/// Whether the backend may use FMA: detection asks for it, but a fixed target need not have it.
const FUSED: bool =
    cfg!(any(feature = "std", not(target_feature = "avx2"), target_feature = "fma"));

// Shuffles of four lanes.
const NEIGHBOUR: i32 = 0b10_11_00_01;
const OTHER_PAIR: i32 = 0b01_00_11_10;
const MIRROR: i32 = 0b00_01_10_11;

/// Proof that the CPU has AVX2 and, unless target features fixed it, FMA, BMI1, BMI2 and POPCNT.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    /// # Safety
    /// The CPU has what the type promises.
    pub(crate) unsafe fn new() -> Self {
        Avx2(())
    }

    #[cfg_attr(
        any(feature = "std", not(target_feature = "avx2")),
        target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt")
    )]
    #[inline(never)]
    unsafe fn entry<J: Job>(self, job: J) -> J::Output {
        job.run(self)
    }

    /// A row of 4 or 8 words, a short one being repeated.
    #[cfg_attr(optimized, inline(always))]
    fn load_words<T: bytemuck::Pod, const W: usize>(self, row: &[T; W]) -> __m256i {
        const { assert!(size_of::<T>() == 4 && (W == 4 || W == 8)) };
        // SAFETY: `self` proves AVX2, and each branch reads exactly the bytes of the row.
        unsafe {
            match W {
                8 => _mm256_loadu_si256(row.as_ptr().cast()),
                _ => _mm256_broadcastsi128_si256(_mm_loadu_si128(row.as_ptr().cast())),
            }
        }
    }

    /// The distances to a row of planes, as integers. Among values that are not negative they order
    /// as the floats do, and integer `min` and `max` take one cycle on every CPU.
    #[cfg_attr(optimized, inline(always))]
    fn to_planes<const W: usize>(self, row: &[f32; W], inverse: f32, offset: f32) -> __m256i {
        let distances = self.load(row, 0).loose_mul_add(self.splat(inverse), self.splat(offset));
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_castps_si256(distances.0) }
    }

    /// The distances at which the ray enters and leaves each box.
    #[cfg_attr(optimized, inline(always))]
    fn spans<const W: usize>(self, slabs: &Slabs, node: &Node<W>, limit: f32) -> [__m256i; 2] {
        let (x, y, z) = (slabs.rows(node, 0), slabs.rows(node, 1), slabs.rows(node, 2));
        let Slabs { inverse, near_offset, far_offset, .. } = slabs;
        // SAFETY: `self` proves AVX2.
        unsafe {
            let near = _mm256_max_epi32(
                _mm256_max_epi32(
                    self.to_planes(x.0, inverse[0], near_offset[0]),
                    self.to_planes(y.0, inverse[1], near_offset[1]),
                ),
                _mm256_max_epi32(
                    self.to_planes(z.0, inverse[2], near_offset[2]),
                    _mm256_castps_si256(self.splat(slabs.start).0),
                ),
            );
            let far = _mm256_min_epi32(
                _mm256_min_epi32(
                    self.to_planes(x.1, inverse[0], far_offset[0]),
                    self.to_planes(y.1, inverse[1], far_offset[1]),
                ),
                _mm256_min_epi32(
                    self.to_planes(z.1, inverse[2], far_offset[2]),
                    _mm256_castps_si256(self.splat(limit).0),
                ),
            );
            [near, far]
        }
    }

    /// The order that brings these lanes to the front.
    #[cfg_attr(optimized, inline(always))]
    fn compressed(self, lanes: u8) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let packed = _mm256_set1_epi32(COMPRESS[usize::from(lanes)] as i32);
            _mm256_srlv_epi32(packed, _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28))
        }
    }

    /// Writes eight entries from slot `at` on, each taken from the lane that `order` names.
    #[cfg_attr(optimized, inline(always))]
    fn store_entries(self, stack: &mut Stack, at: usize, entries: [__m256i; 2], order: __m256i) {
        let (children, distances) =
            (&mut stack.children[at..at + 8], &mut stack.distances[at..at + 8]);
        // SAFETY: `self` proves AVX2, and each slice is 32 bytes long.
        unsafe {
            let [child, distance] = entries;
            _mm256_storeu_si256(
                children.as_mut_ptr().cast(),
                _mm256_permutevar8x32_epi32(child, order),
            );
            _mm256_storeu_si256(
                distances.as_mut_ptr().cast(),
                _mm256_permutevar8x32_epi32(distance, order),
            );
        }
    }

    /// For each slot, its distance with its lane in the lowest bits: negative if it is not entered.
    #[cfg_attr(optimized, inline(always))]
    fn keys<const W: usize>(self, entered: &Entered<W>, marked: bool) -> __m256i {
        let distances = self.load_words(&entered.distances);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let lane = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
            if marked {
                return _mm256_or_si256(_mm256_and_si256(distances, _mm256_set1_epi32(!7)), lane);
            }
            let keys = _mm256_and_si256(distances, _mm256_set1_epi32(0x7FFF_FFF8));
            let missed = _mm256_srlv_epi32(_mm256_set1_epi32(!entered.slots as i32), lane);
            _mm256_or_si256(_mm256_or_si256(keys, lane), _mm256_slli_epi32::<31>(missed))
        }
    }

    /// One layer of a sorting network. Each lane meets its `partner`, and keeps the lesser key if
    /// its bit is set in `LESSER`.
    #[cfg_attr(optimized, inline(always))]
    fn exchange<const LESSER: i32>(self, keys: __m256i, partner: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            _mm256_blend_epi32::<LESSER>(
                _mm256_max_epi32(keys, partner),
                _mm256_min_epi32(keys, partner),
            )
        }
    }

    /// A bitonic sort of the first `W` lanes, greatest first.
    #[cfg_attr(optimized, inline(always))]
    fn sort_descending<const W: usize>(self, mut keys: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            keys = self.exchange::<0xAA>(keys, _mm256_shuffle_epi32::<NEIGHBOUR>(keys));
            keys = self.exchange::<0xCC>(keys, _mm256_shuffle_epi32::<MIRROR>(keys));
            keys = self.exchange::<0xAA>(keys, _mm256_shuffle_epi32::<NEIGHBOUR>(keys));
            if W == 8 {
                let mirrored = _mm256_shuffle_epi32::<MIRROR>(keys);
                keys =
                    self.exchange::<0xF0>(keys, _mm256_permute2x128_si256::<1>(mirrored, mirrored));
                keys = self.exchange::<0xCC>(keys, _mm256_shuffle_epi32::<OTHER_PAIR>(keys));
                keys = self.exchange::<0xAA>(keys, _mm256_shuffle_epi32::<NEIGHBOUR>(keys));
            }
        }
        keys
    }
}

/// For each set of lanes, their numbers in rising order, four bits each.
static COMPRESS: [u32; 256] = {
    let mut table = [0; 256];
    let mut lanes = 1;
    while lanes < 256 {
        table[lanes] = table[lanes & (lanes - 1)] << 4 | lanes.trailing_zeros();
        lanes += 1;
    }
    table
};

impl Sealed for Avx2 {}

impl Backend for Avx2 {
    type Lanes = F32x8;

    #[cfg_attr(optimized, inline(always))]
    fn call<J: Job>(self, job: J) -> J::Output {
        // SAFETY: `self` proves the features that the entry enables.
        unsafe { self.entry(job) }
    }

    intrinsics! {
        fn splat(self, value: f32) -> F32x8 { F32x8(_mm256_set1_ps(value)) }
    }

    #[cfg_attr(optimized, inline(always))]
    fn load<const W: usize>(self, row: &[f32; W], first: usize) -> F32x8 {
        debug_assert_eq!(first, 0);
        // SAFETY: `self` proves AVX2.
        F32x8(unsafe { _mm256_castsi256_ps(self.load_words(row)) })
    }

    #[cfg_attr(optimized, inline(always))]
    fn transpose<'a>(self, point: impl Fn(usize) -> &'a [f32; 4]) -> Vec3<F32x8> {
        // SAFETY: `self` proves AVX2, and each point is 16 bytes long.
        unsafe {
            let a = _mm256_loadu2_m128(point(4).as_ptr(), point(0).as_ptr());
            let b = _mm256_loadu2_m128(point(5).as_ptr(), point(1).as_ptr());
            let c = _mm256_loadu2_m128(point(6).as_ptr(), point(2).as_ptr());
            let d = _mm256_loadu2_m128(point(7).as_ptr(), point(3).as_ptr());
            let (xy_ab, xy_cd) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
            let (z_ab, z_cd) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
            Vec3::new(
                F32x8(_mm256_shuffle_ps::<0x44>(xy_ab, xy_cd)),
                F32x8(_mm256_shuffle_ps::<0xEE>(xy_ab, xy_cd)),
                F32x8(_mm256_shuffle_ps::<0x44>(z_ab, z_cd)),
            )
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn columns(self, rows: &[[f32; 8]; 8]) -> [[f32; 8]; 8] {
        let mut columns = [[0.0; 8]; 8];
        for (half, columns) in columns.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let from = |row: usize| rows[row][4 * half..].as_ptr();
            // SAFETY: `self` proves AVX2, and each load takes one half of a row.
            *columns = bytemuck::cast(unsafe {
                let a = _mm256_loadu2_m128(from(4), from(0));
                let b = _mm256_loadu2_m128(from(5), from(1));
                let c = _mm256_loadu2_m128(from(6), from(2));
                let d = _mm256_loadu2_m128(from(7), from(3));
                let (low_ab, low_cd) = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
                let (high_ab, high_cd) = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
                [
                    _mm256_shuffle_ps::<0x44>(low_ab, low_cd),
                    _mm256_shuffle_ps::<0xEE>(low_ab, low_cd),
                    _mm256_shuffle_ps::<0x44>(high_ab, high_cd),
                    _mm256_shuffle_ps::<0xEE>(high_ab, high_cd),
                ]
            });
        }
        columns
    }

    #[cfg_attr(optimized, inline(always))]
    fn pick(self, row: &[f32; 8], lanes: &[u32; 8]) -> [f32; 8] {
        // SAFETY: `self` proves AVX2.
        bytemuck::cast(unsafe {
            _mm256_permutevar8x32_ps(self.load(row, 0).0, self.load_words(lanes))
        })
    }

    #[cfg_attr(optimized, inline(always))]
    fn widen(self, row: &[u16; 8]) -> [f32; 8] {
        // SAFETY: `self` proves AVX2, and the row is 16 bytes long.
        bytemuck::cast(unsafe {
            _mm256_cvtepi32_ps(_mm256_cvtepu16_epi32(_mm_loadu_si128(row.as_ptr().cast())))
        })
    }

    #[cfg_attr(optimized, inline(always))]
    fn leaf_ranges(self, rows: Window<u16>) -> [[f32; 8]; 2] {
        // SAFETY: `self` proves AVX2, and each load takes eight of a row's nine samples.
        unsafe {
            let (mut low, mut high) = (_mm256_set1_epi16(-1), _mm256_setzero_si256());
            // The two halves of each lane take in a leaf's nine samples between them.
            for step in 0..6 {
                let (near, far) = (&rows[step / 2][step % 2..], &rows[step / 2 + 2][step % 2..]);
                let samples = _mm256_loadu2_m128i(far.as_ptr().cast(), near.as_ptr().cast());
                (low, high) = (_mm256_min_epu16(low, samples), _mm256_max_epu16(high, samples));
            }
            let low = _mm256_min_epu16(low, _mm256_srli_epi32::<16>(low));
            let high =
                _mm256_srli_epi32::<16>(_mm256_max_epu16(high, _mm256_slli_epi32::<16>(high)));
            bytemuck::cast([_mm256_cvtepi32_ps(low), _mm256_cvtepi32_ps(high)])
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn prefetch(self, address: *const u8) {
        // SAFETY: a prefetch never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }

    #[cfg_attr(optimized, inline(always))]
    fn enter<const W: usize>(self, slabs: &Slabs, node: &Node<W>, limit: f32) -> Entered<W> {
        let [near, far] = self.spans(slabs, node, limit);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let missed = _mm256_cmpgt_epi32(near, far);
            let slots = !M32x8(_mm256_castsi256_ps(missed)).bits() & ((1 << W) - 1);
            let mut entered = Entered { slots, distances: [0.0; W] };
            // The distances of the other slots are marked with all ones.
            let marked = _mm256_castsi256_ps(_mm256_or_si256(near, missed));
            F32x8(marked).store(&mut entered.distances, 0);
            entered
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn slots_sharing<const W: usize>(self, node: &Node<W>, slots: u32, mask: u32) -> u32 {
        // SAFETY: `self` proves AVX2.
        let apart = unsafe {
            let shared =
                _mm256_and_si256(self.load_words(&node.spare), _mm256_set1_epi32(mask as i32));
            M32x8(_mm256_castsi256_ps(_mm256_cmpeq_epi32(shared, _mm256_setzero_si256())))
        };
        slots & !apart.bits()
    }

    #[cfg_attr(optimized, inline(always))]
    fn push_in_order<const W: usize>(self, stack: &mut Stack, node: &Node<W>, slots: u32) {
        let slots = (slots & ((1 << W) - 1)) as u8;
        let entries = [self.load_words(&node.children), self.load_words(&[0.0_f32; 8])];
        self.store_entries(stack, stack.len, entries, self.compressed(slots));
        stack.len += slots.count_ones() as usize;
    }

    #[cfg_attr(optimized, inline(always))]
    fn push_sorted<const W: usize>(
        self,
        stack: &mut Stack,
        node: &Node<W>,
        entered: &Entered<W>,
        marked: bool,
    ) {
        let order = self.sort_descending::<W>(self.keys(entered, marked));
        let entries = [self.load_words(&node.children), self.load_words(&entered.distances)];
        self.store_entries(stack, stack.len, entries, order);
        stack.len += (entered.slots & ((1 << W) - 1)).count_ones() as usize;
    }

    /// Sorting every time costs less than mispredicting how many children are entered. The walk does
    /// not wait for the sort, as it finds the nearest child by a shorter way.
    #[cfg_attr(optimized, inline(always))]
    fn descend<const W: usize>(
        self,
        stack: &mut Stack,
        node: &Node<W>,
        entered: &Entered<W>,
        marked: bool,
    ) -> Option<Child> {
        if entered.slots & ((1 << W) - 1) == 0 {
            return stack.pop();
        }
        let keys = self.keys(entered, marked);
        // SAFETY: `self` proves AVX2.
        let nearest = unsafe {
            let mut least = _mm256_castsi256_si128(keys);
            if W == 8 {
                least = _mm_min_epu32(least, _mm256_extracti128_si256::<1>(keys));
            }
            let least = _mm_min_epu32(least, _mm_shuffle_epi32::<OTHER_PAIR>(least));
            _mm_cvtsi128_si32(_mm_min_epu32(least, _mm_shuffle_epi32::<NEIGHBOUR>(least)))
        };
        self.push_sorted(stack, node, entered, marked);
        stack.len -= 1;
        Some(node.children[nearest as usize % W])
    }

    #[cfg_attr(optimized, inline(always))]
    fn cull(self, stack: &mut Stack, limit: f32) {
        let (mut read, mut kept) = (0, 0);
        while read < stack.len {
            // SAFETY: `self` proves AVX2. The masked loads touch only slots below `len`.
            let (entries, order, count) = unsafe {
                let lane = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
                let live = _mm256_cmpgt_epi32(_mm256_set1_epi32((stack.len - read) as i32), lane);
                let children =
                    _mm256_maskload_epi32(stack.children.as_ptr().add(read).cast(), live);
                let distances = _mm256_maskload_ps(stack.distances.as_ptr().add(read).cast(), live);
                let near = F32x8(distances).less_equal(self.splat(limit));
                let keep = (near & M32x8(_mm256_castsi256_ps(live))).bits() as u8;
                (
                    [children, _mm256_castps_si256(distances)],
                    self.compressed(keep),
                    keep.count_ones(),
                )
            };
            self.store_entries(stack, kept, entries, order);
            kept += count as usize;
            read += 8;
        }
        stack.len = kept;
    }

    #[cfg_attr(optimized, inline(always))]
    fn candidates(self, shear: &Shear, block: &Block, count: usize) -> u32 {
        let missed = mixed_signs(shear.edge_values(self, block, 0));
        !missed.bits() & ((1 << count) - 1)
    }
}

/// Eight lanes. Only an [`Avx2`] can make the first of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct F32x8(__m256);

/// Eight lanes, each all ones or all zeros.
#[derive(Clone, Copy, Debug)]
pub(crate) struct M32x8(__m256);

operators!(F32x8: Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);
operators!(M32x8: BitAnd bitand _mm256_and_ps, BitOr bitor _mm256_or_ps);

impl Neg for F32x8 {
    type Output = Self;
    intrinsics! {
        fn neg(self) -> Self { Self(_mm256_xor_ps(self.0, _mm256_set1_ps(-0.0))) }
    }
}

impl Not for M32x8 {
    type Output = Self;
    intrinsics! {
        fn not(self) -> Self { Self(_mm256_xor_ps(self.0, _mm256_castsi256_ps(_mm256_set1_epi32(-1)))) }
    }
}

impl Mask for M32x8 {
    intrinsics! {
        fn bits(self) -> u32 { _mm256_movemask_ps(self.0) as u32 }
    }
}

impl Real for F32x8 {
    type Mask = M32x8;
    intrinsics! {
        fn constant(self, value: f32) -> Self { Self(_mm256_set1_ps(value)) }
        fn abs(self) -> Self { Self(_mm256_andnot_ps(_mm256_set1_ps(-0.0), self.0)) }
        fn square_root(self) -> Self { Self(_mm256_sqrt_ps(self.0)) }
        fn less(self, other: Self) -> M32x8 { M32x8(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0)) }
        fn less_equal(self, other: Self) -> M32x8 { M32x8(_mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0)) }
        fn equal(self, other: Self) -> M32x8 { M32x8(_mm256_cmp_ps::<_CMP_EQ_OQ>(self.0, other.0)) }
        fn select(mask: M32x8, yes: Self, no: Self) -> Self { Self(_mm256_blendv_ps(no.0, yes.0, mask.0)) }
        fn smaller(self, other: Self) -> Self { Self(_mm256_min_ps(self.0, other.0)) }
        fn larger(self, other: Self) -> Self { Self(_mm256_max_ps(self.0, other.0)) }
    }
}

impl Lanes for F32x8 {
    const WIDTH: usize = 8;

    #[cfg_attr(optimized, inline(always))]
    fn store<const W: usize>(self, row: &mut [f32; W], first: usize) {
        const { assert!(W == 4 || W == 8) };
        debug_assert_eq!(first, 0);
        // SAFETY: `self` proves AVX2, and each branch writes exactly the bytes of the row.
        unsafe {
            match W {
                8 => _mm256_storeu_ps(row.as_mut_ptr(), self.0),
                _ => _mm_storeu_ps(row.as_mut_ptr(), _mm256_castps256_ps128(self.0)),
            }
        }
    }

    intrinsics! {
        fn loose_mul_add(self, factor: Self, addend: Self) -> Self {
            if FUSED { Self(_mm256_fmadd_ps(self.0, factor.0, addend.0)) } else { self * factor + addend }
        }
        fn least(self) -> f32 {
            let four = _mm_min_ps(_mm256_castps256_ps128(self.0), _mm256_extractf128_ps::<1>(self.0));
            let two = _mm_min_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_min_ss(two, _mm_movehdup_ps(two)))
        }
    }
}
