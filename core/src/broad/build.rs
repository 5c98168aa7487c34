//! Building and refitting: the leaves in sorted order, then each tier of nodes from the one below.

use super::error::BroadError;
use super::input::{Ids, Input};
use super::layout::{LANES, Layout};
use super::leaf::Leaf;
use super::options::{Codes, words_for};
use super::volume::{Encloses, Group, Id, Output, Volume};
use crate::morton::{Key30, Key63};
use crate::workers::Scheduler;

/// Writes the tree, or nothing if a buffer is too short.
pub(super) fn build<V: Volume, I: Id, N: Encloses<V>>(
    input: &Input<V>,
    Output { ids, leaves, groups, words }: Output<V, I, N>,
) -> Result<(), BroadError> {
    let Input { volumes, codes, scheduler, ref layout, .. } = *input;
    let count = volumes.len();
    BroadError::check_room("leaves", count, leaves.len())?;
    BroadError::check_room("groups", layout.groups(), groups.len())?;
    BroadError::check_room("words", words_for(count, codes), words.len())?;

    let words = &mut words[..words_for(count, codes)];
    match (ids, codes) {
        (Ids::Kept, _) => {}
        (_, Codes::Bits32) => input.sort::<Key30>(words),
        (_, Codes::Bits64) => input.sort::<Key63>(words),
    }

    let lowest = &mut groups[layout.tier(0)];
    for_pieces(
        scheduler,
        scheduler.piece(lowest.len()),
        0,
        &mut leaves[..count],
        lowest,
        &|mut first, leaves, groups| {
            /// So many leaves stay in the L1 cache from one loop to the next.
            const BATCH: usize = 64 * LANES;
            for (batch, leaves) in leaves.chunks_mut(BATCH).enumerate() {
                gather(input, ids, &words[words_for(first, codes) / 2..], leaves);
                let ((whole, rest), groups) =
                    (leaves.as_chunks(), &mut groups[batch * BATCH / LANES..]);
                enclose_leaves(whole, groups);
                for (lane, leaf) in rest.iter().enumerate() {
                    enclose_leaf(leaf.volume, &mut groups[whole.len()], lane);
                }
                first += BATCH;
            }
        },
    );
    clear_tail(lowest, count);
    merge_tiers(layout, groups, scheduler);
    Ok(())
}

/// Work on some children, from this index on, and the groups above them.
type Work<'a, T, N> = dyn Fn(usize, &mut [T], &mut [Group<N>]) + Sync + 'a;

/// Halves `groups` and their `children`, which start at index `first`, until there are at most
/// `piece` groups to `work` on.
#[inline(never)]
fn for_pieces<T: Send, N: Volume>(
    scheduler: Scheduler,
    piece: usize,
    first: usize,
    children: &mut [T],
    groups: &mut [Group<N>],
    work: &Work<T, N>,
) {
    if groups.len() <= piece {
        return work(first, children, groups);
    }
    let half = groups.len() / 2;
    let (children, groups) = (children.split_at_mut(half * LANES), groups.split_at_mut(half));
    scheduler.join(
        || for_pieces(scheduler, piece, first, children.0, groups.0, work),
        || for_pieces(scheduler, piece, first + half * LANES, children.1, groups.1, work),
    );
}

/// Copies volumes into the order of `keys`. Nearly every read misses the cache, so the loops do
/// nothing else, which keeps many reads in flight.
#[inline(never)]
fn gather<V: Volume, I: Id>(
    input: &Input<V>,
    ids: Ids<I>,
    keys: &[u32],
    leaves: &mut [Leaf<V, I>],
) {
    let Input { volumes, codes, .. } = *input;
    // The last word of a key is its index.
    let keys = keys.chunks_exact(words_for(1, codes) / 2);
    let indices = keys.map(|key| key[key.len() - 1] as usize).zip(leaves);
    match ids {
        Ids::Indices => indices.for_each(|(at, leaf)| {
            *leaf = Leaf { volume: volumes[at], id: (at as u32).into() };
        }),
        Ids::Given(ids) => indices.for_each(|(at, leaf)| {
            *leaf = Leaf { volume: volumes[at], id: ids[at] };
        }),
        Ids::Kept => indices.for_each(|(at, leaf)| leaf.volume = volumes[at]),
    }
}

/// Writes every tier above the lowest.
#[inline(never)]
fn merge_tiers<N: Volume>(layout: &Layout, groups: &mut [Group<N>], scheduler: Scheduler) {
    for tier in 1..=layout.top() {
        let (below, above) = groups.split_at_mut(layout.tier(tier).start);
        let (children, parents) =
            (&mut below[layout.tier(tier - 1)], &mut above[..layout.tier(tier).len()]);
        let scheduler = scheduler.for_pass(children.len());
        for_pieces(
            scheduler,
            scheduler.piece(parents.len()),
            0,
            children,
            parents,
            &|_, children, parents| {
                merge_groups(children, parents);
            },
        );
        clear_tail(parents, children.len());
    }
}

/// Marks the lanes of the last group that lie beyond `count` nodes as unused.
#[inline(never)]
fn clear_tail<N: Volume>(groups: &mut [Group<N>], count: usize) {
    for index in count..groups.len() * LANES {
        N::UNUSED.set(&mut groups[index / LANES].0, index % LANES);
    }
}

/// Out of line, so that the loop over a last, partial group is not unrolled.
#[inline(never)]
fn enclose_leaf<V: Volume, N: Encloses<V>>(leaf: V, group: &mut Group<N>, lane: usize) {
    N::around_leaf(leaf).set(&mut group.0, lane);
}

#[cfg_attr(feature = "std", multiversion::multiversion(targets("x86_64+avx2")))]
fn enclose_leaves<V: Volume, I: Id, N: Encloses<V>>(
    leaves: &[[Leaf<V, I>; LANES]],
    groups: &mut [Group<N>],
) {
    for (leaves, group) in leaves.iter().zip(groups) {
        for (lane, leaf) in leaves.iter().enumerate() {
            N::around_leaf(leaf.volume).set(&mut group.0, lane);
        }
    }
}

#[cfg_attr(feature = "std", multiversion::multiversion(targets("x86_64+avx2")))]
fn merge_groups<N: Volume>(children: &[Group<N>], parents: &mut [Group<N>]) {
    let (whole, rest) = children.as_chunks::<LANES>();
    for (children, parent) in whole.iter().zip(&mut *parents) {
        for (lane, child) in children.iter().enumerate() {
            N::merge(&child.0).set(&mut parent.0, lane);
        }
    }
    for (lane, child) in rest.iter().enumerate() {
        N::merge(&child.0).set(&mut parents[whole.len()].0, lane);
    }
}
