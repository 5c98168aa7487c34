//! The grid that turns points into Morton codes.
//!
//! Cells are cubes. Stretching a thin world to fill the grid would spend a third of the splits on an
//! axis that separates nothing.

use core::fmt::Debug;
use core::ops::{Mul, Sub};

use super::key::Key;

/// One of the three coordinate axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// The first coordinate.
    X,
    /// The second coordinate.
    Y,
    /// The third coordinate.
    Z,
}

/// The type of a point's coordinates: `f32` or `f64`.
pub trait Coordinate:
    Copy
    + Debug
    + Send
    + Sync
    + PartialOrd
    + Sub<Output = Self>
    + Mul<Output = Self>
    + From<f32>
    + Into<f64>
{
    /// The nearest finite value of this type.
    fn saturating_from(value: f64) -> Self;

    /// The nearest `f32`.
    fn to_f32(self) -> f32;
}

impl Coordinate for f32 {
    #[cfg_attr(optimized, inline(always))]
    fn saturating_from(value: f64) -> Self {
        (value as f32).clamp(f32::MIN, f32::MAX)
    }

    #[cfg_attr(optimized, inline(always))]
    fn to_f32(self) -> f32 {
        self
    }
}

impl Coordinate for f64 {
    #[cfg_attr(optimized, inline(always))]
    fn saturating_from(value: f64) -> Self {
        value.clamp(f64::MIN, f64::MAX)
    }

    #[cfg_attr(optimized, inline(always))]
    fn to_f32(self) -> f32 {
        self as f32
    }
}

/// The bounds of some points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent<T> {
    pub min: [T; 3],
    pub max: [T; 3],
}

impl<T: Coordinate> Extent<T> {
    /// The bounds of these points. They are inverted if there are none.
    #[cfg_attr(optimized, inline(always))]
    pub fn of(points: impl Iterator<Item = [T; 3]>) -> Self {
        let mut extent =
            Self { min: [f32::INFINITY.into(); 3], max: [f32::NEG_INFINITY.into(); 3] };
        for point in points {
            extent = extent.union(Self { min: point, max: point });
        }
        extent
    }

    /// The bounds of both.
    #[cfg_attr(optimized, inline(always))]
    pub fn union(mut self, other: Self) -> Self {
        for axis in 0..3 {
            let (min, max) = (other.min[axis], other.max[axis]);
            self.min[axis] = if self.min[axis] < min { self.min[axis] } else { min };
            self.max[axis] = if self.max[axis] > max { self.max[axis] } else { max };
        }
        self
    }
}

/// A cube divided into cells. A point outside it belongs to the nearest cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid<T> {
    /// Half of the lowest corner. Halves can be subtracted without overflow.
    half_origin: [T; 3],
    /// What takes half an offset to the range 0 to 1; zero on an ignored axis.
    scale: [T; 3],
}

/// How many points are gathered into rows for one call of the vectorised loop.
const BATCH: usize = 64;

impl<T: Coordinate> Grid<T> {
    /// The smallest grid that covers `extent` on every axis but the ignored one.
    pub fn new(extent: Extent<T>, ignored: Option<Axis>) -> Self {
        let used = |axis: usize| ignored.is_none_or(|ignored| ignored as usize != axis);
        let half_side = (0..3)
            .filter(|&axis| used(axis))
            .map(|axis| 0.5 * extent.max[axis].into() - 0.5 * extent.min[axis].into())
            .fold(0.0, f64::max);
        let scale = if half_side > 0.0 { 1.0 / half_side } else { 0.0 };
        Self {
            half_origin: extent.min.map(|min| min * 0.5.into()),
            scale: [0, 1, 2].map(|axis| T::saturating_from(if used(axis) { scale } else { 0.0 })),
        }
    }

    /// Whether every point gets the same code.
    pub fn is_one_cell(&self) -> bool {
        self.scale == [0.0.into(); 3]
    }

    /// Sets each of `keys` from the index and point that `item` gives for its place.
    #[inline]
    pub fn encode<K: Key>(&self, keys: &mut [K], item: impl Fn(usize) -> (u32, [T; 3])) {
        let mut rows = [[T::from(0.0); BATCH]; 3];
        let mut indices = [0; BATCH];
        for (batch, keys) in keys.chunks_mut(BATCH).enumerate() {
            for lane in 0..keys.len().min(BATCH) {
                (indices[lane], [rows[0][lane], rows[1][lane], rows[2][lane]]) =
                    item(batch * BATCH + lane);
            }
            encode_rows(self, &rows, &indices, keys);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn cell<K: Key>(&self, axis: usize, coordinate: T) -> u32 {
        /// Adding this leaves the nearest integer in the low bits, which vectorises; a cast does not.
        const ROUNDER: f32 = (1 << 23) as f32;
        let cells = (1u32 << K::AXIS_BITS) as f32;
        let fraction = (coordinate * 0.5.into() - self.half_origin[axis]) * self.scale[axis];
        let cell = fraction.to_f32() * cells - 0.5;
        let cell = if cell > 0.0 { cell } else { 0.0 };
        let cell = if cell < cells - 1.0 { cell } else { cells - 1.0 };
        (cell + ROUNDER).to_bits() & ((1 << K::AXIS_BITS) - 1)
    }
}

#[cfg_attr(feature = "std", multiversion::multiversion(targets("x86_64+avx2")))]
fn encode_rows<K: Key, T: Coordinate>(
    grid: &Grid<T>,
    rows: &[[T; BATCH]; 3],
    indices: &[u32; BATCH],
    keys: &mut [K],
) {
    // A store of twelve bytes keeps the loop from being vectorised, so wide codes go to an array first,
    // and into the keys in a second loop.
    let (is_wide, mut codes) = (size_of::<K>() > size_of::<u64>(), [0; BATCH]);
    for lane in 0..keys.len().min(BATCH) {
        let cell = [
            grid.cell::<K>(0, rows[0][lane]),
            grid.cell::<K>(1, rows[1][lane]),
            grid.cell::<K>(2, rows[2][lane]),
        ];
        let key = K::in_cell(cell, indices[lane]);
        if is_wide { codes[lane] = key.code() } else { keys[lane] = key }
    }
    if is_wide {
        for lane in 0..keys.len().min(BATCH) {
            keys[lane] = K::new(codes[lane], indices[lane]);
        }
    }
}
