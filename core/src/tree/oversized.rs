//! Which items are too large to share a Morton tree with the rest.
//!
//! A Morton tree places an item by its centre, so one that spans the scene, such as a hull among its
//! turrets, swells every box on the way down to it, and all queries then go that way too.

use super::morton::Item;
use crate::geometry::Aabb;
use crate::morton::Axis;
use hitscan_kernels::Real;

/// An oversized item is more than this many times the median size, and more than the reciprocal of
/// this as a fraction of the scene's span.
const RATIO: f32 = 8.0;

/// Up to `N` evenly spaced items. The scene is judged by their quantiles, so that neither the
/// oversized items nor a distant outlier count.
pub(crate) struct Sample<const N: usize> {
    centers: [[f32; 3]; N],
    len: usize,
    ignored: Option<Axis>,
    /// The longest side that is not oversized.
    limit: f32,
}

impl<const N: usize> Sample<N> {
    #[inline]
    pub fn of(items: &[Item], ignored: Option<Axis>) -> Self {
        let (count, len) = (items.len() as u64, items.len().min(N));
        let (mut sizes, mut centers) = ([0.0; N], [[0.0; 3]; N]);
        for i in 0..len {
            let bounds = items[((2 * i + 1) as u64 * count / (2 * len) as u64) as usize].bounds;
            (sizes[i], centers[i]) = (longest(bounds.size(), ignored), bounds.center());
        }
        let spans = [0, 1, 2].map(|axis| {
            let row = &mut centers.map(|center| center[axis]);
            sort(&mut row[..len]);
            row[len.saturating_sub(1 + len / 16)] - row[len / 16]
        });
        sort(&mut sizes[..len]);
        let median = sizes[len.saturating_sub(1) / 2];
        Self { centers, len, ignored, limit: (median * RATIO).max(longest(spans, ignored) / RATIO) }
    }

    /// The centres of the sampled items.
    pub fn centers(&self) -> &[[f32; 3]] {
        &self.centers[..self.len]
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn is_oversized(&self, bounds: Aabb) -> bool {
        longest(bounds.size(), self.ignored) > self.limit
    }
}

#[cfg_attr(optimized, inline(always))]
fn longest(mut sides: [f32; 3], ignored: Option<Axis>) -> f32 {
    ignored.into_iter().for_each(|axis| sides[axis as usize] = 0.0);
    sides[0].larger(sides[1]).larger(sides[2])
}

/// By insertion, which is a tenth of the code of the library's sort.
fn sort(values: &mut [f32]) {
    for next in 1..values.len() {
        let (value, mut place) = (values[next], next);
        while place > 0 && values[place - 1] > value {
            values[place] = values[place - 1];
            place -= 1;
        }
        values[place] = value;
    }
}
