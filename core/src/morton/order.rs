//! Sorting points in Morton order, with a finer grid wherever many share a cell.

use super::grid::{Axis, Coordinate, Extent, Grid};
use super::key::Key;
use super::sort::sort;

/// Fills `keys` with the items `0..keys.len()` in the Morton order of their centres.
///
/// `scratch` must be at least as long as `keys`. Items that share a cell are ordered as by
/// [`refine`], so halving a run of equal codes still splits it in space.
pub(crate) fn order<K: Key, T: Coordinate>(
    keys: &mut [K],
    scratch: &mut [K],
    ignored: Option<Axis>,
    center: impl Fn(usize) -> [T; 3],
) {
    let grid = Grid::new(Extent::of((0..keys.len()).map(&center)), ignored);
    grid.encode(keys, |item| (item as u32, center(item)));
    sort(keys, scratch);
    refine(keys, scratch, ignored, &center);
}

/// Orders each long run of equal codes on a finer grid of its own, and leaves the codes as they were.
///
/// Without this, one far-off item would put all the others in one cell, in no useful order.
pub(crate) fn refine<K: Key, T: Coordinate>(
    keys: &mut [K],
    scratch: &mut [K],
    ignored: Option<Axis>,
    center: &dyn Fn(usize) -> [T; 3],
) {
    /// Each round resolves at least ten more bits of the coordinates.
    const ROUNDS: u32 = 8;
    refine_within(ROUNDS, keys, scratch, ignored, center);
}

fn refine_within<K: Key, T: Coordinate>(
    rounds: u32,
    keys: &mut [K],
    scratch: &mut [K],
    ignored: Option<Axis>,
    center: &dyn Fn(usize) -> [T; 3],
) {
    /// A run no longer than this fits one wide node, where order does not matter.
    const SHORT: usize = 8;
    let mut start = 0;
    while start + SHORT < keys.len() {
        let code = keys[start].code();
        if keys[start + SHORT].code() != code {
            start += 1;
            continue;
        }
        let length = keys[start..].iter().take_while(|key| key.code() == code).count();
        let run = &mut keys[start..start + length];
        start += length;

        let grid = Grid::new(Extent::of(run.iter().map(|key| center(key.index()))), ignored);
        if grid.is_one_cell() {
            continue;
        }
        let before = &mut scratch[..length];
        before.copy_from_slice(run);
        grid.encode(run, |at| (before[at].index() as u32, center(before[at].index())));
        sort(run, scratch);
        if rounds > 1 {
            refine_within(rounds - 1, run, scratch, ignored, center);
        }
        for key in run {
            *key = K::new(code, key.index() as u32);
        }
    }
}
