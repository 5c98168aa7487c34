//! One split of many items, between equal bins across their centroids.

use super::plane::{Plane, ROUND, cheapest};
use crate::mesh::build::item::{Item, Span};
use crate::mesh::build::sorted::MIN_LEAF;
use crate::tree::MAX_HEIGHT;
use crate::workers::Scheduler;
use hitscan_kernels::{Axes, Backend, Isa, Job, Real, Xyz};

const BINS: usize = 32;

/// How many levels at the top of a tree share out the items of one split among the threads.
const SHARED_LEVELS: usize = 3;

/// Reorders the items into two sides that each fit under `height` − 1 binary nodes, and returns how many are
/// in the first.
///
/// It is never inlined, which keeps the bins out of the frames of the recursion.
#[inline(never)]
pub(super) fn split(
    items: &mut [Item],
    max_leaf: usize,
    height: usize,
    scheduler: Scheduler,
) -> usize {
    // Only the first few splits leave threads idle. The rest have a subtree for each.
    let scheduler = if height + SHARED_LEVELS > MAX_HEIGHT {
        scheduler.for_pass(items.len())
    } else {
        Scheduler::SERIAL
    };
    let (grid, leaves) = (Grid::new(items, scheduler), items.len().div_ceil(max_leaf));
    // Halving from here on would take this many levels. Any other split may waste one.
    if (leaves.next_power_of_two().ilog2() as usize) < height {
        let mut bins = [Bin::EMPTY; BINS];
        match scheduler.is_serial() {
            true => Fill { grid: &grid, bins: &mut bins, items }.dispatch(Isa::detect()),
            false => fill_in_pieces(&grid, &mut bins, items, scheduler),
        }
        let row = |place: usize| {
            let Bin { spans: [x, y, z], counts: [a, b, c, d] } = &bins[place];
            ([x, y, z], Xyz::from_array([*a as f32, *b as f32, *c as f32, *d as f32]))
        };
        let share = 1.0 / max_leaf as f32;
        if let Some(Plane { axis, place }) = cheapest(BINS, 1, share, &mut [grid.low; BINS], row) {
            let (low, scale) = (grid.low.to_array()[axis], grid.scale.to_array()[axis]);
            let below =
                partition(items, |item| bin(rounded(item.centroid_on(axis), low, scale)) < place);
            return match (MIN_LEAF..=items.len() - MIN_LEAF).contains(&below) {
                true => below,
                // An outlier takes its nearest neighbours along, to fill a leaf.
                false => select(items, axis, below),
            };
        }
    }
    select(items, grid.longest, leaves / 2 * max_leaf)
}

/// Splits the items at `middle` in the order of an axis, or as near as leaves a leaf on each side.
#[inline(never)]
fn select(items: &mut [Item], axis: usize, middle: usize) -> usize {
    let middle = middle.clamp(MIN_LEAF, items.len() - MIN_LEAF);
    items.select_nth_unstable_by(middle, |a, b| {
        a.centroid_on(axis).total_cmp(&b.centroid_on(axis)).then(a.id().cmp(&b.id()))
    });
    middle
}

/// Equal bins across the centroids, on each axis.
struct Grid {
    low: Xyz,
    scale: Xyz,
    /// The axis along which they spread farthest.
    longest: usize,
}

impl Grid {
    #[cfg_attr(optimized, inline(always))]
    fn new(items: &[Item], scheduler: Scheduler) -> Grid {
        let both = |a: [Xyz; 2], b: [Xyz; 2]| [a[0].smaller(b[0]), a[1].larger(b[1])];
        let range = scheduler.reduce(
            items.chunks(scheduler.piece(items.len())),
            Item::centroid_range,
            both,
        );
        let [low, high] = range.unwrap_or_else(|| Item::centroid_range(&[]));
        let scale = low.constant(BINS as f32 - 0.02) / (high - low);
        let scale = Xyz::select(scale.less(low.constant(f32::INFINITY)), scale, low.constant(0.0));
        let [x, y, z, _] = (high - low).to_array();
        Grid { low, scale, longest: if x >= y && x >= z { 0 } else { 1 + usize::from(z > y) } }
    }
}

/// A number that holds a centroid's [`bin`] in its low bits.
#[cfg_attr(optimized, inline(always))]
fn rounded<T: Real>(centroid: T, low: T, scale: T) -> T {
    (centroid - low) * scale - low.constant(0.49) + low.constant(ROUND)
}

#[cfg_attr(optimized, inline(always))]
fn bin(rounded: f32) -> usize {
    rounded.to_bits() as usize % BINS
}

/// The items at one place on each axis.
#[derive(Clone, Copy)]
struct Bin {
    spans: [Span; 3],
    /// The last is unused.
    counts: [i32; 4],
}

impl Bin {
    const EMPTY: Bin = Bin { spans: [Span::EMPTY; 3], counts: [0; 4] };
}

/// Minima and counts are exact, so the bins do not depend on how the items are cut up.
#[inline(never)]
fn fill_in_pieces(grid: &Grid, bins: &mut [Bin; BINS], items: &[Item], scheduler: Scheduler) {
    let fill = |items| {
        let mut bins = [Bin::EMPTY; BINS];
        Fill { grid, bins: &mut bins, items }.dispatch(Isa::detect());
        bins
    };
    let merge = |mut bins: [Bin; BINS], others: [Bin; BINS]| {
        for (bin, other) in bins.iter_mut().zip(&others) {
            for axis in 0..3 {
                bin.spans[axis] = bin.spans[axis].union(other.spans[axis]);
                bin.counts[axis] += other.counts[axis];
            }
        }
        bins
    };
    /// Shorter pieces would take longer to merge than to fill.
    const LEAST_PIECE: usize = 2048;
    let pieces = items.chunks(scheduler.piece(items.len()).max(LEAST_PIECE));
    *bins = scheduler.reduce(pieces, fill, merge).unwrap_or(*bins);
}

/// Adds items to their bins.
struct Fill<'a> {
    grid: &'a Grid,
    bins: &'a mut [Bin; BINS],
    items: &'a [Item],
}

impl Job for Fill<'_> {
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        let Fill { grid: &Grid { low, scale, .. }, bins, items } = self;
        // Neighbours tend to share a bin, so each update would wait for the last. Interleaving two halves
        // avoids that.
        let (front, back) = items.split_at(items.len() / 2);
        for (a, b) in front.iter().zip(back) {
            add(backend, bins, *a, rounded(a.centroid(), low, scale));
            add(backend, bins, *b, rounded(b.centroid(), low, scale));
        }
        if let Some(odd) = back.get(front.len()) {
            add(backend, bins, *odd, rounded(odd.centroid(), low, scale));
        }
    }
}

#[cfg_attr(optimized, inline(always))]
fn add<B: Backend>(backend: B, bins: &mut [Bin; BINS], item: Item, rounded: Xyz) {
    for (axis, &rounded) in rounded.to_array()[..3].iter().enumerate() {
        let Bin { spans, counts } = &mut bins[bin(rounded)];
        spans[axis].take_in(backend, &item.0);
        counts[axis] += 1;
    }
}

/// Moves the items that are `below` to the front, with no branch for the CPU to mispredict, and
/// returns how many they are.
#[cfg_attr(optimized, inline(always))]
fn partition(items: &mut [Item], below: impl Fn(&Item) -> bool) -> usize {
    let mut front = 0;
    for i in 0..items.len() {
        let moves = below(&items[i]);
        items.swap(i, front);
        front += usize::from(moves);
    }
    front
}
