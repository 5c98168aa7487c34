//! A bucket sort of Morton keys, for many keys or several threads. It is stable, so the order is
//! that of the plain sort.

use core::mem::take;

use crate::morton::{self, Key};
use crate::workers::{MAX_TASKS, Scheduler};

/// Into how many ranges of codes the keys are partitioned.
const BUCKETS: usize = 256;

/// Makes the keys a piece at a time with `encode`, which takes the piece's first index. Each piece is
/// partitioned into buckets, and each bucket is then gathered from all pieces and ordered by `sort`.
#[inline(never)]
pub(super) fn sort_in_buckets<K: Key>(
    keys: &mut [K],
    scratch: &mut [K],
    scheduler: Scheduler,
    encode: &(dyn Fn(usize, &mut [K]) + Sync),
    sort: &(dyn Fn(&mut [K], &mut [K]) + Sync),
) {
    let piece = keys.len().div_ceil(MAX_TASKS);
    let mut starts = [[0; BUCKETS + 1]; MAX_TASKS];
    let pieces = keys.chunks_mut(piece).zip(scratch.chunks_mut(piece)).zip(&mut starts);
    scheduler.each(pieces.enumerate(), |(index, ((keys, bucketed), starts))| {
        encode(index * piece, keys);
        partition(keys, bucketed, starts);
    });

    let totals: [usize; BUCKETS + 1] =
        core::array::from_fn(|bucket| starts.iter().map(|starts| starts[bucket] as usize).sum());
    let bucketed = &*scratch;
    scheduler.each(split_evenly(keys, &totals), |(buckets, mut keys)| {
        for bucket in buckets {
            for (bucketed, starts) in bucketed.chunks(piece).zip(&starts) {
                let run = &bucketed[starts[bucket] as usize..starts[bucket + 1] as usize];
                take_front(&mut keys, run.len()).copy_from_slice(run);
            }
        }
    });
    let shares = split_evenly(keys, &totals).zip(split_evenly(scratch, &totals));
    scheduler.each(shares, |((buckets, mut keys), (_, scratch))| {
        for bucket in buckets {
            sort(take_front(&mut keys, totals[bucket + 1] - totals[bucket]), scratch);
        }
    });
}

/// Copies `keys` to `bucketed` in the order of their buckets, and notes where each bucket starts.
fn partition<K: Key>(keys: &[K], bucketed: &mut [K], starts: &mut [u32; BUCKETS + 1]) {
    let bucket = |key: K| (key.code() >> (3 * K::AXIS_BITS - BUCKETS.ilog2())) as usize % BUCKETS;
    for &key in keys {
        starts[bucket(key) + 1] += 1;
    }
    let mut places = [0; BUCKETS];
    for (bucket, place) in places.iter_mut().enumerate() {
        *place = starts[bucket];
        starts[bucket + 1] += *place;
    }
    morton::scatter(keys, bucketed, &mut places, bucket);
}

/// Cuts `keys` into about equal shares of whole buckets, given where each bucket starts.
fn split_evenly<'a, K>(
    mut keys: &'a mut [K],
    starts: &'a [usize; BUCKETS + 1],
) -> impl Iterator<Item = (core::ops::Range<usize>, &'a mut [K])> {
    let share = keys.len().div_ceil(MAX_TASKS);
    let boundary = move |task| starts.partition_point(|&start| start < task * share).min(BUCKETS);
    (0..MAX_TASKS).map(move |task| {
        let (first, end) = (boundary(task), boundary(task + 1));
        (first..end, take_front(&mut keys, starts[end] - starts[first]))
    })
}

/// Takes the first `length` items off a slice.
fn take_front<'a, T>(slice: &mut &'a mut [T], length: usize) -> &'a mut [T] {
    let (front, rest) = take(slice).split_at_mut(length);
    *slice = rest;
    front
}
