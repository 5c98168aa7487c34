//! The first pass: a binary tree by the binned surface area heuristic of Wald (2007).
//!
//! A side costs its area times the leaves that it will need, rather than its triangles, since a leaf
//! takes as long to test half empty as full. That is what fills the leaves.

use super::MIN_LEAF;
use super::item::{Item, Span};
use crate::tree::{Branch, Fork, MAX_HEIGHT};
use core::array::from_fn;

const BINS: usize = 32;

/// Sorts `items`, of which there are some, into leaves of up to `max_leaf`, a power of two.
pub(super) fn build(items: &mut [Item], forks: &mut [Fork], max_leaf: usize) -> Branch {
    Tree { forks, max_leaf }.branch(items, 0, MAX_HEIGHT)
}

struct Tree<'a> {
    forks: &'a mut [Fork],
    max_leaf: usize,
}

impl Tree<'_> {
    /// The subtree, at most `height` forks high, over the items from number `first` on.
    fn branch(&mut self, items: &mut [Item], first: usize, height: usize) -> Branch {
        let (bounds, centroids) = measure(items);
        let bounds = bounds.to_aabb();
        if items.len() <= self.max_leaf {
            return Branch { bounds, index: first as u32, items: items.len() as u32 };
        }
        let middle = split(items, centroids, self.max_leaf, height);
        let (low, high) = items.split_at_mut(middle);
        let sides =
            [self.branch(low, first, height - 1), self.branch(high, first + middle, height - 1)];
        let index = (first + middle) / MIN_LEAF;
        self.forks[index] = Fork::new(sides);
        Branch { bounds, index: index as u32, items: 0 }
    }
}

/// The box around the items, and that around their centroids.
fn measure(items: &[Item]) -> (Span, Span) {
    items.iter().fold((Span::EMPTY, Span::EMPTY), |(bounds, centroids), item| {
        let centroid = item.centroid();
        (bounds.union(item.0), centroids.union(Span { low: centroid, high: centroid }))
    })
}

/// Reorders the items into two sides, and returns how many are in the first.
///
/// It is never inlined, which keeps the bins out of the frames of the recursion.
#[inline(never)]
fn split(items: &mut [Item], centroids: Span, max_leaf: usize, height: usize) -> usize {
    let leaves = items.len().div_ceil(max_leaf);
    // Halving from here on would take this many levels. Any other split may waste one.
    let must_halve = leaves.next_power_of_two().ilog2() as usize >= height;
    let grid = Grid::new(centroids);
    let (axis, middle) = match if must_halve { None } else { best_plane(items, &grid, max_leaf) } {
        Some(plane) if (MIN_LEAF..=items.len() - MIN_LEAF).contains(&plane.below) => {
            partition(items, |item| grid.bins(item)[plane.axis] < plane.bin);
            return plane.below;
        }
        // An outlier takes its nearest neighbours along, to fill a leaf.
        Some(plane) => (plane.axis, plane.below),
        None => {
            let [x, y, z] = centroids.to_aabb().size();
            (if x >= y && x >= z { 0 } else { 1 + usize::from(z > y) }, leaves / 2 * max_leaf)
        }
    };
    let middle = middle.clamp(MIN_LEAF, items.len() - MIN_LEAF);
    items.select_nth_unstable_by(middle, |a, b| {
        a.centroid()[axis].total_cmp(&b.centroid()[axis]).then(a.id().cmp(&b.id()))
    });
    middle
}

/// Equal bins across the centroids, on each axis.
struct Grid {
    low: [f32; 4],
    scale: [f32; 4],
}

impl Grid {
    fn new(centroids: Span) -> Grid {
        let scale =
            |lane: usize| (BINS as f32 - 0.02) / (centroids.high[lane] - centroids.low[lane]);
        let scale =
            from_fn(|lane| if lane < 3 && scale(lane).is_finite() { scale(lane) } else { 0.0 });
        Grid { low: centroids.low, scale }
    }

    #[inline(always)]
    fn bins(&self, item: &Item) -> [usize; 4] {
        // Adding this leaves the nearest whole number in the low bits. Unlike a cast, it vectorises.
        const ROUND: f32 = (3 << 22) as f32;
        let centroid = item.centroid();
        let place: [f32; 4] =
            from_fn(|lane| (centroid[lane] - self.low[lane]) * self.scale[lane] - 0.49 + ROUND);
        from_fn(|lane| place[lane].to_bits() as usize % BINS)
    }
}

struct Plane {
    axis: usize,
    /// The first bin above the plane.
    bin: usize,
    /// How many items are below it.
    below: usize,
}

/// The cheapest plane between bins, unless all the centroids are in one place.
fn best_plane(items: &[Item], grid: &Grid, max_leaf: usize) -> Option<Plane> {
    let mut spans = [[Span::EMPTY; BINS]; 3];
    let mut counts = [[0u32; BINS]; 3];
    let mut filled = [0u32; 3];
    for item in items {
        let bins = grid.bins(item);
        for axis in 0..3 {
            let bin = bins[axis];
            spans[axis][bin] = spans[axis][bin].union(item.0);
            counts[axis][bin] += 1;
            filled[axis] |= 1 << bin;
        }
    }

    let shift = max_leaf.trailing_zeros();
    let cost = |span: Span, count: u32| {
        span.to_aabb().half_area() * (((count - 1) >> shift) + 1) as i32 as f32
    };
    let (mut best, mut least) = (None, f32::INFINITY);
    for axis in 0..3 {
        let mut cost_below = [0.0; BINS];
        let (mut span, mut count, mut left) = (Span::EMPTY, 0, filled[axis]);
        while left != 0 {
            let bin = left.trailing_zeros() as usize % BINS;
            left &= left - 1;
            (span, count) = (span.union(spans[axis][bin]), count + counts[axis][bin]);
            cost_below[left.trailing_zeros() as usize % BINS] = cost(span, count);
        }
        // The lowest bin has nothing below it.
        let (mut span, mut count, mut left) = (Span::EMPTY, 0, filled[axis] & (filled[axis] - 1));
        while left != 0 {
            let bin = left.ilog2() as usize;
            left ^= 1 << bin;
            (span, count) = (span.union(spans[axis][bin]), count + counts[axis][bin]);
            let total = cost_below[bin] + cost(span, count);
            if total < least {
                (least, best) =
                    (total, Some(Plane { axis, bin, below: items.len() - count as usize }));
            }
        }
    }
    best
}

/// Moves the items that are `below` to the front, with no branch for the CPU to mispredict.
#[inline(always)]
fn partition(items: &mut [Item], below: impl Fn(&Item) -> bool) {
    let mut front = 0;
    for i in 0..items.len() {
        let moves = below(&items[i]);
        items.swap(i, front);
        front += usize::from(moves);
    }
}
