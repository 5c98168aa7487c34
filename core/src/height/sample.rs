//! The two types of sample, and the type-erased slice that lets traversals be compiled once for both.

use bytemuck::Pod;
use core::fmt::Debug;

/// The material of a cell that has no triangles.
pub const HOLE: u8 = u8::MAX;

/// What a height is stored as: `u16` or `f32`.
pub trait Sample: SampleImpl {}

impl Sample for u16 {}
impl Sample for f32 {}

/// The sealed part of [`Sample`].
pub trait SampleImpl: Pod + PartialOrd + Into<f32> + Debug + Send + Sync {
    /// The lowest and the highest of no samples.
    const EMPTY_RANGE: [Self; 2];

    /// Hides the type.
    fn erased(samples: &[Self]) -> Samples<'_>;
}

impl SampleImpl for u16 {
    const EMPTY_RANGE: [u16; 2] = [u16::MAX, 0];

    #[inline]
    fn erased(samples: &[u16]) -> Samples<'_> {
        Samples::U16(samples)
    }
}

impl SampleImpl for f32 {
    const EMPTY_RANGE: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];

    #[inline]
    fn erased(samples: &[f32]) -> Samples<'_> {
        Samples::F32(samples)
    }
}

/// Samples of either type, row by row.
#[derive(Clone, Copy, Debug)]
pub enum Samples<'a> {
    U16(&'a [u16]),
    F32(&'a [f32]),
}

/// Evaluates `$body` with `$slice` as the samples, of whichever type.
macro_rules! typed {
    ($samples:expr, $slice:ident => $body:expr) => {
        match $samples {
            $crate::height::sample::Samples::U16($slice) => $body,
            $crate::height::sample::Samples::F32($slice) => $body,
        }
    };
}
pub(super) use typed;

impl Samples<'_> {
    /// The bytes of one sample.
    pub(crate) fn width(self) -> usize {
        if let Samples::U16(_) = self { 2 } else { 4 }
    }
}

/// The range that holds two others.
#[cfg_attr(optimized, inline(always))]
pub(super) fn union<T: Sample>([low, high]: [T; 2], [other_low, other_high]: [T; 2]) -> [T; 2] {
    [
        if low < other_low { low } else { other_low },
        if high > other_high { high } else { other_high },
    ]
}
