//! The input of a build or refit, checked before anything is written, and its Morton order.

use super::error::BroadError;
use super::layout::{Layout, MAX_LEAVES, height};
use super::node::Kind;
use super::options::{Codes, Options};
use super::sort::sort_in_buckets;
use crate::morton::{self, Axis, Coordinate, Extent, Grid, Key};
use crate::workers::Scheduler;

/// Where the leaves' ids come from.
#[derive(Clone, Copy, Debug)]
pub enum Ids<'a, I> {
    /// Each volume's place in the input.
    Indices,
    /// One for each volume.
    Given(&'a [I]),
    /// The leaves keep their ids and their order: a refit.
    Kept,
}

/// Valid volumes, and how to build a tree over them.
#[derive(Debug)]
pub struct Input<'a, V: Kind> {
    pub(super) volumes: &'a [V],
    grid: Grid<V::Scalar>,
    ignored: Option<Axis>,
    pub(super) codes: Codes,
    pub(super) scheduler: Scheduler,
    pub(super) layout: Layout,
}

impl<'a, V: Kind> Input<'a, V> {
    pub(super) fn check(
        volumes: &'a [V],
        id_count: Option<usize>,
        options: &Options,
    ) -> Result<Self, BroadError> {
        let count = volumes.len();
        if count > MAX_LEAVES {
            return Err(BroadError::TooManyVolumes);
        }
        if let Some(ids) = id_count.filter(|&ids| ids != count) {
            return Err(BroadError::IdCount { volumes: count, ids });
        }
        let level = options.up_to.map_or(Ok(1), |level| level.number(count))?;
        let layout = Layout::new(count, height(count).saturating_sub(level - 1));

        let scheduler = options.scheduler.for_pass(count);
        let both = |a: Option<Extent<_>>, b: Option<_>| Some(a?.union(b?));
        let bounds = scheduler
            .reduce(volumes.chunks(scheduler.piece(count)), centroid_bounds, both)
            .flatten();
        let mut extent = match bounds {
            Some(extent) => extent,
            None => find_flaw(volumes).map(|()| Extent::of(core::iter::empty()))?,
        };
        if let Some(bounds) = options.bounds {
            bounds.flaw().map_or(Ok(()), |flaw| Err(BroadError::BadBounds(flaw)))?;
            extent.min = bounds.min.map(Coordinate::saturating_from);
            extent.max = bounds.max.map(Coordinate::saturating_from);
        }
        let Options { ignored, codes, .. } = *options;
        Ok(Self { volumes, grid: Grid::new(extent, ignored), ignored, codes, scheduler, layout })
    }

    /// Writes a key for each volume, in Morton order, to the first half of `words`.
    #[inline(never)]
    pub(super) fn sort<K: Key>(&self, words: &mut [u32]) {
        /// From this many keys on, they outgrow the cache, and buckets pay even on one thread.
        const MANY: usize = 1 << 19;
        let encode = |first: usize, keys: &mut [K]| {
            let volumes = &self.volumes[first..first + keys.len()];
            self.grid.encode(keys, |at| ((first + at) as u32, volumes[at].sort_point()));
        };
        let sort = |keys: &mut [K], scratch: &mut [K]| {
            morton::sort(keys, scratch);
            morton::refine(keys, scratch, self.ignored, &|index| self.volumes[index].sort_point());
        };
        let (keys, scratch) = bytemuck::cast_slice_mut(words).split_at_mut(self.volumes.len());
        if self.scheduler.is_serial() && keys.len() < MANY {
            encode(0, keys);
            sort(keys, scratch);
        } else {
            sort_in_buckets(keys, scratch, self.scheduler, &encode, &sort);
        }
    }
}

/// The bounds of the volumes' centres, unless one has a flaw.
#[cfg_attr(feature = "std", multiversion::multiversion(targets("x86_64+avx2")))]
fn centroid_bounds<V: Kind>(volumes: &[V]) -> Option<Extent<V::Scalar>> {
    let mut extent = Extent::of(core::iter::empty());
    // Two simple loops vectorise, and the second finds a short batch still in the cache.
    for batch in volumes.chunks(512) {
        if !batch.iter().fold(true, |valid, volume| valid & volume.is_sound()) {
            return None;
        }
        extent = extent.union(Extent::of(batch.iter().map(|volume| volume.sort_point())));
    }
    Some(extent)
}

#[cold]
fn find_flaw<V: Kind>(volumes: &[V]) -> Result<(), BroadError> {
    let check = |(index, volume): (usize, &V)| {
        volume.flaw().map_or(Ok(()), |flaw| Err(BroadError::BadVolume { index, flaw }))
    };
    volumes.iter().enumerate().try_for_each(check)
}
