//! Sorting volumes by Morton code, on one thread or several. The sort is stable either way, so the
//! order is the same.

use core::mem::take;

use super::Volume;
use crate::Axis;
use crate::morton::{self, Grid, Key};
use crate::workers::{Crew, MAX_TASKS};

/// Into how many ranges of codes a large sort is first cut.
const BUCKETS: usize = 256;

/// From this many keys on, they outgrow the cache, and buckets pay even on one thread.
const MANY: usize = 1 << 19;

/// A sort of volumes on a grid.
pub(super) struct Order<'a, V: Volume> {
    pub volumes: &'a [V],
    pub grid: Grid<V::Scalar>,
    pub ignored: Option<Axis>,
    pub crew: Crew,
}

impl<V: Volume> Order<'_, V> {
    /// Fills `keys` in order. Both slices are as long as the volumes.
    pub fn write<K: Key>(&self, keys: &mut [K], scratch: &mut [K]) {
        if self.crew.is_alone() && keys.len() < MANY {
            self.encode(0, keys);
            self.sort(keys, scratch);
        } else {
            self.write_by_buckets(keys, scratch);
        }
    }

    fn encode<K: Key>(&self, first: usize, keys: &mut [K]) {
        let volumes = &self.volumes[first..first + keys.len()];
        self.grid.encode(keys, |at| ((first + at) as u32, volumes[at].sort_point()));
    }

    fn sort<K: Key>(&self, keys: &mut [K], scratch: &mut [K]) {
        morton::sort(keys, scratch);
        morton::refine(keys, scratch, self.ignored, &|index| self.volumes[index].sort_point());
    }

    /// Deals each piece of the input into buckets, joins the pieces of each bucket, and sorts those.
    #[inline(never)]
    fn write_by_buckets<K: Key>(&self, keys: &mut [K], scratch: &mut [K]) {
        let piece = keys.len().div_ceil(MAX_TASKS);
        let mut starts = [[0; BUCKETS + 1]; MAX_TASKS];
        let pieces = keys.chunks_mut(piece).zip(scratch.chunks_mut(piece)).zip(&mut starts);
        self.crew.each(pieces.enumerate(), |(index, ((keys, dealt), starts))| {
            self.encode(index * piece, keys);
            deal(keys, dealt, starts);
        });

        let totals: [usize; BUCKETS + 1] = core::array::from_fn(|bucket| {
            starts.iter().map(|starts| starts[bucket] as usize).sum()
        });
        let dealt = &*scratch;
        self.crew.each(share_out(keys, &totals), |(buckets, mut keys)| {
            for bucket in buckets {
                for (dealt, starts) in dealt.chunks(piece).zip(&starts) {
                    let run = &dealt[starts[bucket] as usize..starts[bucket + 1] as usize];
                    cut(&mut keys, run.len()).copy_from_slice(run);
                }
            }
        });
        let shares = share_out(keys, &totals).zip(share_out(scratch, &totals));
        self.crew.each(shares, |((buckets, mut keys), (_, scratch))| {
            for bucket in buckets {
                self.sort(cut(&mut keys, totals[bucket + 1] - totals[bucket]), scratch);
            }
        });
    }
}

/// Copies `keys` to `dealt` in the order of their buckets, and notes where each bucket starts.
fn deal<K: Key>(keys: &[K], dealt: &mut [K], starts: &mut [u32; BUCKETS + 1]) {
    let bucket = |key: K| (key.code() >> (3 * K::AXIS_BITS - BUCKETS.ilog2())) as usize % BUCKETS;
    for &key in keys {
        starts[bucket(key) + 1] += 1;
    }
    let mut places = [0; BUCKETS];
    for (bucket, place) in places.iter_mut().enumerate() {
        *place = starts[bucket];
        starts[bucket + 1] += *place;
    }
    morton::scatter(keys, dealt, &mut places, bucket);
}

/// Cuts `keys` into about equal shares of whole buckets, given where each bucket starts.
fn share_out<'a, K>(
    mut keys: &'a mut [K],
    starts: &'a [usize; BUCKETS + 1],
) -> impl Iterator<Item = (core::ops::Range<usize>, &'a mut [K])> {
    let share = keys.len().div_ceil(MAX_TASKS);
    let boundary = move |task| starts.partition_point(|&start| start < task * share).min(BUCKETS);
    (0..MAX_TASKS).map(move |task| {
        let (first, end) = (boundary(task), boundary(task + 1));
        (first..end, cut(&mut keys, starts[end] - starts[first]))
    })
}

/// Takes the first `length` items off a slice.
fn cut<'a, T>(slice: &mut &'a mut [T], length: usize) -> &'a mut [T] {
    let (front, rest) = take(slice).split_at_mut(length);
    *slice = rest;
    front
}
