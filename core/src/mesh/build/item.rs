//! A triangle as the first pass sees it: a box and an id.

use crate::Aabb;
use bytemuck::{Pod, Zeroable};
use core::array::from_fn;
use hitscan_kernels::Real;

/// A box whose corners have a fourth, unused lane, so that the compiler handles each as one vector.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Span {
    pub(super) low: [f32; 4],
    pub(super) high: [f32; 4],
}

impl Span {
    pub(super) const EMPTY: Span = Span { low: [f32::INFINITY; 4], high: [f32::NEG_INFINITY; 4] };

    #[inline(always)]
    pub(super) fn union(self, other: Span) -> Span {
        Span {
            low: from_fn(|lane| self.low[lane].smaller(other.low[lane])),
            high: from_fn(|lane| self.high[lane].larger(other.high[lane])),
        }
    }

    #[inline(always)]
    pub(super) fn to_aabb(self) -> Aabb {
        let Span { low: [a, b, c, _], high: [x, y, z, _] } = self;
        Aabb::new([a, b, c], [x, y, z])
    }
}

/// A triangle's box, with its id in the spare lane.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Item(pub(super) Span);

impl Item {
    /// Makes an id the bits of an ordinary float: sums of subnormal ones are slow on some CPUs.
    const ID_EXPONENT: u32 = 1 << 29;

    #[inline]
    pub(super) fn new(id: u32, corners: [[f32; 3]; 3]) -> Item {
        let Aabb { min: [a, b, c], max: [x, y, z] } = Aabb::around(corners);
        Item(Span { low: [a, b, c, f32::from_bits(id | Self::ID_EXPONENT)], high: [x, y, z, 0.0] })
    }

    #[inline]
    pub(crate) fn id(&self) -> u32 {
        self.0.low[3].to_bits() & !Self::ID_EXPONENT
    }

    /// Keeps a Morton code in the other spare lane. Thirty bits never make a NaN.
    #[inline]
    pub(super) fn with_code(mut self, code: u32) -> Item {
        self.0.high[3] = f32::from_bits(code);
        self
    }

    #[inline]
    pub(super) fn code(&self) -> u32 {
        self.0.high[3].to_bits()
    }

    /// Twice the middle of the box.
    #[inline(always)]
    pub(super) fn centroid(&self) -> [f32; 4] {
        from_fn(|lane| self.0.low[lane] + self.0.high[lane])
    }
}
