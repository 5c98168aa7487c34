//! Finds the solids that would spoil the tree.
//!
//! A Morton tree places a solid by its centre, so one that spans the level swells every box on the
//! way down to it, and all queries then go that way too. Such giants get a tree of their own. If a
//! few of them each cover most of the level, that tree would only add to the cost of testing them,
//! and they are listed instead.
//!
//! The level is judged from a sample, by quantiles, so that the giants themselves and a stray solid
//! far away do not count.

use crate::tree::morton::Item;
use crate::{Aabb, Axis};

const SAMPLES: usize = 63;

/// A giant is this many times as large as the median solid, and takes up more than one such part of
/// the level's span.
const RATIO: f32 = 8.0;

/// More giants than this always get a tree.
const MOST_LISTED: usize = 64;

/// How the items have been parted.
pub(super) struct Parting {
    /// The items before this one go in the main tree.
    pub first_giant: usize,
    /// The items from this one on go in the list.
    pub first_listed: usize,
}

/// Moves the giants to the end of `items`.
pub(super) fn set_apart(items: &mut [Item], ignored: Option<Axis>) -> Parting {
    let (count, samples) = (items.len(), items.len().min(SAMPLES));
    let sample = |i: usize| ((2 * i + 1) as u64 * count as u64 / (2 * samples) as u64) as usize;
    let widest = |mut sides: [f32; 3]| {
        ignored.into_iter().for_each(|axis| sides[axis as usize] = 0.0);
        sides[0].max(sides[1]).max(sides[2])
    };

    let (mut sizes, mut centers) = ([0.0; SAMPLES], [[0.0; 3]; SAMPLES]);
    for i in 0..samples {
        let bounds = items[sample(i)].bounds;
        (sizes[i], centers[i]) = (widest(bounds.size()), bounds.center());
    }
    let spans = [0, 1, 2].map(|axis| {
        let row = &mut centers.map(|center| center[axis]);
        sort(&mut row[..samples]);
        row[samples.saturating_sub(1 + samples / 16)] - row[samples / 16]
    });
    sort(&mut sizes[..samples]);
    let largest = (sizes[samples.saturating_sub(1) / 2] * RATIO).max(widest(spans) / RATIO);

    let mut first_giant = count;
    for item in (0..count).rev() {
        if widest(items[item].bounds.size()) > largest {
            first_giant -= 1;
            items.swap(item, first_giant);
        }
    }

    let giants = &items[first_giant..];
    let is_listed = giants.len() <= MOST_LISTED && {
        // The steps of one query at each sample: through a tree, and down the list.
        let held =
            |bounds: Aabb| centers[..samples].iter().filter(|&&p| bounds.contains(p)).count();
        let tests: usize = giants.iter().map(|giant| held(giant.bounds)).sum();
        let nodes = giants.len().div_ceil(4);
        tests + nodes * samples >= giants.len() * samples
    };
    Parting { first_giant, first_listed: if is_listed { first_giant } else { count } }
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
