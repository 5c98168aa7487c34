//! Building and refitting. All that can fail is checked before anything is written.

use super::levels::{LANES, Layout, height};
use super::node::Kind;
use super::order::Order;
use super::{
    BroadError, Codes, Encloses, Group, Id, Leaf, MAX_LEAVES, Options, Slices, Volume, words_for,
};
use crate::morton::{Coordinate, Extent, Grid, Key, Key30, Key63};

/// Where the leaves' ids come from.
#[derive(Clone, Copy)]
pub(super) enum Ids<'a, I> {
    /// Each volume's place in the input.
    Places,
    /// One for each volume.
    Given(&'a [I]),
    /// The leaves keep their ids and their order: a refit.
    Kept,
}

/// A build or refit whose input is known to be sound.
pub(super) struct Build<'a, V: Volume, I> {
    order: Order<'a, V>,
    ids: Ids<'a, I>,
    codes: Codes,
    pub layout: Layout,
}

impl<'a, V: Volume, I: Id> Build<'a, V, I> {
    pub fn check(volumes: &'a [V], ids: Ids<'a, I>, options: &Options) -> Result<Self, BroadError> {
        let count = volumes.len();
        if count > MAX_LEAVES {
            return Err(BroadError::TooManyVolumes);
        }
        if let Ids::Given(ids) = ids
            && ids.len() != count
        {
            return Err(BroadError::IdCount { volumes: count, ids: ids.len() });
        }
        let level = options.up_to.map_or(Ok(1), |level| level.number(count))?;
        let layout = Layout::new(count, height(count).saturating_sub(level - 1));

        let crew = options.crew.for_pass(count);
        let both = |a: Option<Extent<_>>, b: Option<_>| Some(a?.union(b?));
        let surveyed = crew.reduce(volumes.chunks(crew.piece(count)), survey, both).flatten();
        let mut extent = match surveyed {
            Some(extent) => extent,
            None => name_flaw(volumes).map(|()| Extent::of(core::iter::empty()))?,
        };
        if let Some(bounds) = options.bounds {
            bounds.flaw().map_or(Ok(()), |flaw| Err(BroadError::BadBounds(flaw)))?;
            extent.min = bounds.min.map(Coordinate::saturating_from);
            extent.max = bounds.max.map(Coordinate::saturating_from);
        }
        let (grid, ignored) = (Grid::new(extent, options.ignored), options.ignored);
        Ok(Self {
            order: Order { volumes, grid, ignored, crew },
            ids,
            codes: options.codes,
            layout,
        })
    }

    pub fn write<N: Encloses<V>>(&self, slices: Slices<V, I, N>) -> Result<(), BroadError> {
        let Slices { leaves, groups, words } = slices;
        let (count, layout) = (self.layout.leaves, &self.layout);
        BroadError::check_room("leaves", count, leaves.len())?;
        BroadError::check_room("groups", layout.groups(), groups.len())?;
        BroadError::check_room("words", words_for(count, self.codes), words.len())?;

        let words = &mut words[..words_for(count, self.codes)];
        let (leaves, lowest) = (&mut leaves[..count], &mut groups[layout.tier(0)]);
        match self.codes {
            Codes::Bits32 => self.write_leaves::<Key30, N>(words, leaves, lowest),
            Codes::Bits64 => self.write_leaves::<Key63, N>(words, leaves, lowest),
        }
        for tier in 1..=layout.top() {
            let (below, above) = groups.split_at_mut(layout.tier(tier).start);
            let (children, parents) =
                (&below[layout.tier(tier - 1)], &mut above[..layout.tier(tier).len()]);
            let crew = self.order.crew.for_pass(children.len());
            let piece = crew.piece(parents.len());
            let tasks = children.chunks(piece * LANES).zip(parents.chunks_mut(piece));
            crew.each(tasks, |(children, parents)| merge_groups(children, parents));
        }
        Ok(())
    }

    fn write_leaves<K: Key, N: Encloses<V>>(
        &self,
        words: &mut [u32],
        leaves: &mut [Leaf<V, I>],
        groups: &mut [Group<N>],
    ) {
        let (keys, scratch) = bytemuck::cast_slice_mut::<_, K>(words).split_at_mut(leaves.len());
        if !matches!(self.ids, Ids::Kept) {
            self.order.write(keys, scratch);
        }
        let piece = self.order.crew.piece(groups.len());
        let tasks = keys.chunks(piece * LANES).zip(leaves.chunks_mut(piece * LANES));
        self.order.crew.each(tasks.zip(groups.chunks_mut(piece)), |((keys, leaves), groups)| {
            /// So many leaves stay in the nearest cache from one loop to the next.
            const BATCH: usize = 64 * LANES;
            let batches = keys.chunks(BATCH).zip(leaves.chunks_mut(BATCH));
            for ((keys, leaves), groups) in batches.zip(groups.chunks_mut(BATCH / LANES)) {
                self.gather(keys, leaves);
                enclose_leaves(leaves, groups);
            }
        });
    }

    /// Copies volumes into their sorted places. Nearly every read misses the cache, so the loops do
    /// nothing else, which keeps many reads in flight.
    fn gather<K: Key>(&self, keys: &[K], leaves: &mut [Leaf<V, I>]) {
        let volumes = self.order.volumes;
        let places = keys.iter().map(|key| key.index()).zip(leaves);
        match self.ids {
            Ids::Places => places.for_each(|(at, leaf)| {
                *leaf = Leaf { volume: volumes[at], id: (at as u32).into() };
            }),
            Ids::Given(ids) => places.for_each(|(at, leaf)| {
                *leaf = Leaf { volume: volumes[at], id: ids[at] };
            }),
            Ids::Kept => places.for_each(|(at, leaf)| leaf.volume = volumes[at]),
        }
    }
}

/// The bounds of the volumes' centres, unless one has a flaw.
#[cfg_attr(feature = "std", multiversion::multiversion(targets("x86_64+avx2")))]
fn survey<V: Volume>(volumes: &[V]) -> Option<Extent<V::Scalar>> {
    let mut extent = Extent::of(core::iter::empty());
    // Two simple loops vectorise, and the second finds a short batch still in the cache.
    for batch in volumes.chunks(512) {
        if !batch.iter().fold(true, |sound, volume| sound & volume.is_sound()) {
            return None;
        }
        extent = extent.union(Extent::of(batch.iter().map(|volume| volume.sort_point())));
    }
    Some(extent)
}

#[cold]
fn name_flaw<V: Volume>(volumes: &[V]) -> Result<(), BroadError> {
    let check = |(index, volume): (usize, &V)| {
        volume.flaw().map_or(Ok(()), |flaw| Err(BroadError::BadVolume { index, flaw }))
    };
    volumes.iter().enumerate().try_for_each(check)
}

#[cfg_attr(feature = "std", multiversion::multiversion(targets("x86_64+avx2")))]
fn enclose_leaves<V: Volume, I: Id, N: Encloses<V>>(
    leaves: &[Leaf<V, I>],
    groups: &mut [Group<N>],
) {
    fill_groups(
        leaves,
        groups,
        #[inline(always)]
        |leaf| N::around_leaf(leaf.volume),
    );
}

#[cfg_attr(feature = "std", multiversion::multiversion(targets("x86_64+avx2")))]
fn merge_groups<N: Volume>(children: &[Group<N>], parents: &mut [Group<N>]) {
    fill_groups(
        children,
        parents,
        #[inline(always)]
        |child| N::merge(&child.0),
    );
}

/// Gives each of `children` a lane, in order, and marks the lanes left over as unused.
#[inline(always)]
fn fill_groups<T, N: Volume>(children: &[T], groups: &mut [Group<N>], node: impl Fn(&T) -> N) {
    let (whole, rest) = children.as_chunks::<LANES>();
    for (children, group) in whole.iter().zip(&mut *groups) {
        for (lane, child) in children.iter().enumerate() {
            node(child).set(&mut group.0, lane);
        }
    }
    if let Some(group) = groups.get_mut(whole.len()) {
        for lane in 0..LANES {
            rest.get(lane).map_or(N::NOTHING, &node).set(&mut group.0, lane);
        }
    }
}
