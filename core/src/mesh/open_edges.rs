//! Finds the edges that no edge in the opposite direction cancels, by their ends' positions.
//!
//! By summing the edges' signatures, one pass with no memory tells whether a mesh is closed, and sums in
//! buckets tell where it is open.

use super::layout::for_each_block;
use super::signature::{block_signatures, edge_signature, hash};
use super::view::{Layout, MeshRef};
use crate::memory::{Line, lines_for, take_mut};
use crate::search::Options;
use crate::tree::Stats;
use crate::triangles::Edges;
use crate::workers::Scheduler;
use bytemuck::cast_slice_mut;
use core::array::from_fn;
use core::iter::once;
use hitscan_kernels::{Backend, Block, Job};

type Edge = [[f32; 3]; 2];

/// The triangles that hang from a run of a mesh's nodes: one thread's share of a pass.
struct Share<'a, L: Layout> {
    data: L::Data<'a>,
    nodes: &'a [L::Node],
}

impl<'a, L: Layout> Share<'a, L> {
    /// At most `count` of them, in order.
    fn all(mesh: &MeshRef<'a, L>, count: usize) -> impl Iterator<Item = Self> {
        let (data, nodes) = (mesh.data(), L::nodes(&mesh.data()));
        nodes.chunks(nodes.len().div_ceil(count).max(1)).map(move |nodes| Share { data, nodes })
    }

    /// Shows `visit` each block, and how many triangles it has. `visit` must be forced inline.
    fn for_each_block(&self, visit: impl FnMut(&Block, usize)) {
        Pass(self, visit).dispatch(Options::new().isa);
    }
}

struct Pass<'s, 'a, L: Layout, F>(&'s Share<'a, L>, F);

impl<L: Layout, F: FnMut(&Block, usize)> Job for Pass<'_, '_, L, F> {
    type Output = ();

    #[cfg_attr(optimized, inline(always))]
    fn run<B: Backend>(self, backend: B) {
        for_each_block::<L, B>(backend, (&self.0.data, self.0.nodes), Stats::NONE, self.1);
    }
}

/// How many shares to split a pass into. At most four, since the list's memory holds three extra sets of
/// buckets.
fn share_count(scheduler: Scheduler) -> usize {
    scheduler.threads().clamp(1, 4)
}

/// Whether a mesh has an open edge.
pub(super) fn is_open<L: Layout>(mesh: &MeshRef<L>, scheduler: Scheduler) -> bool {
    let scheduler = scheduler.unless_microcontroller();
    let sum = |share: Share<L>| {
        let mut sums = [0u64; Block::LANES];
        share.for_each_block(
            #[cfg_attr(optimized, inline(always))]
            |block, count| {
                for signatures in &block_signatures(block, count).0 {
                    for (sum, signature) in sums.iter_mut().zip(signatures) {
                        *sum = sum.wrapping_add(*signature);
                    }
                }
            },
        );
        sums.into_iter().fold(0, u64::wrapping_add)
    };
    let shares = Share::all(mesh, share_count(scheduler));
    scheduler.reduce(shares, sum, u64::wrapping_add).is_some_and(|sum| sum != 0)
}

/// The bucket for a key, out of `count`. Each odd `factor` gives a different hash function.
///
/// An edge in a bucket whose sum is zero is not open.
#[cfg_attr(optimized, inline(always))]
fn bucket(key: u32, factor: u32, count: usize) -> usize {
    ((u64::from(key.wrapping_mul(factor)) * count as u64) >> 32) as usize
}

#[cfg_attr(optimized, inline(always))]
fn add(sums: &mut [u64], factor: u32, (signature, key): (u64, u32)) {
    let sum = &mut sums[bucket(key, factor, sums.len())];
    *sum = sum.wrapping_add(signature);
}

/// Lists a mesh's open edges at the start of `storage`, and gives how many lines they take, unless
/// there is too little room. A few pairs that cancel are listed too. The list is the same on any threads.
pub(super) fn list<L: Layout>(
    mesh: &MeshRef<L>,
    scheduler: Scheduler,
    mut storage: &mut [Line],
) -> Option<usize> {
    let scheduler = scheduler.unless_microcontroller();
    // The list has room for one edge for each bucket.
    let groups = (storage.len() / 4).min(2 * mesh.triangle_count());
    let list = take_mut::<Edges>(&mut storage, Some(groups).filter(|&groups| groups > 0)?);
    let sums = take_mut::<u64>(&mut storage, 8 * groups);
    sum_edges(mesh, scheduler, sums, cast_slice_mut(list));
    // The list would overflow, so spare the second pass.
    let open = sums.iter().filter(|&&sum| sum != 0).count() as u64;
    if open * 3 * mesh.triangle_count() as u64 > (8 * groups as u64).pow(2) {
        return None;
    }

    let mut pick = |scheduler| pick_edges(mesh, scheduler, sums, list);
    // One share may overflow its part of a list that would hold them all.
    let mut len = match pick(scheduler) {
        None if !scheduler.is_serial() => pick(Scheduler::SERIAL),
        len => len,
    }?;
    for factor in [0x85EB_CA6B, 0xC2B2_AE35] {
        len = drop_false_positives(list, len, &mut sums[..(8 * groups).min(16 * len + 1)], factor);
    }
    Some(lines_for::<Edges>(len.div_ceil(8)))
}

/// Sums every edge's signature in its bucket. Each share but the first has buckets of its own in `spare`.
fn sum_edges<L: Layout>(
    mesh: &MeshRef<L>,
    scheduler: Scheduler,
    sums: &mut [u64],
    spare: &mut [u64],
) {
    let others = spare.chunks_exact_mut(sums.len());
    let tasks = Share::all(mesh, share_count(scheduler)).zip(once(sums).chain(others));
    scheduler.reduce(
        tasks,
        |(share, sums)| {
            sums.fill(0);
            share.for_each_block(
                #[cfg_attr(optimized, inline(always))]
                |block, count| {
                    let (signatures, keys) = block_signatures(block, count);
                    for (&signature, &key) in
                        signatures.as_flattened().iter().zip(keys.as_flattened())
                    {
                        add(sums, 1, (signature, key));
                    }
                },
            );
            sums
        },
        |sums, others| {
            sums.iter_mut().zip(others).for_each(|(sum, other)| *sum = sum.wrapping_add(*other));
            sums
        },
    );
}

/// Lists the edges whose buckets do not sum to zero, and gives their number if they fit.
fn pick_edges<L: Layout>(
    mesh: &MeshRef<L>,
    scheduler: Scheduler,
    sums: &[u64],
    list: &mut [Edges],
) -> Option<usize> {
    let shares = share_count(scheduler);
    let (room, mut lens) = (Some(list.len() / shares).filter(|&room| room > 0)?, [0; 4]);
    let tasks = Share::all(mesh, shares).zip(list.chunks_mut(room)).zip(&mut lens);
    scheduler.each(tasks, |((share, list), total)| {
        let mut len = 0;
        share.for_each_block(
            #[cfg_attr(optimized, inline(always))]
            |block, count| {
                for (place, &key) in
                    block_signatures(block, count).1.as_flattened().iter().enumerate()
                {
                    if sums[bucket(key, 1, sums.len())] != 0 && place % 8 < count {
                        let corners = block.triangle(place % 8);
                        set(list, len, [corners[place / 8], corners[(place / 8 + 1) % 3]]);
                        len += 1;
                    }
                }
            },
        );
        *total = len;
    });
    if lens.iter().any(|&len| len > 8 * room) {
        return None;
    }
    let mut total = lens[0];
    for (share, len) in lens.into_iter().enumerate().skip(1) {
        (0..len).for_each(|index| set(list, total + index, get(list, 8 * room * share + index)));
        total += len;
    }
    Some(total)
}

/// Drops most of the edges that only shared a bucket with an open one, and returns how many are left.
#[inline(never)]
fn drop_false_positives(list: &mut [Edges], len: usize, sums: &mut [u64], factor: u32) -> usize {
    let signature_of = |[a, b]: Edge| edge_signature(hash(a), hash(b));
    sums.fill(0);
    (0..len).for_each(|index| add(sums, factor, signature_of(get(list, index))));
    let mut kept = 0;
    for index in 0..len {
        let edge = get(list, index);
        set(list, kept, edge);
        kept += usize::from(sums[bucket(signature_of(edge).1, factor, sums.len())] != 0);
    }
    // Only within the mesh's bounds is a vertex sure not to overflow.
    let [vertex, _] = get(list, 0);
    (kept..kept.next_multiple_of(8)).for_each(|index| set(list, index, [vertex; 2]));
    kept
}

#[cfg_attr(optimized, inline(always))]
fn get(list: &[Edges], index: usize) -> Edge {
    from_fn(|end| from_fn(|axis| list[index / 8][end][axis][index % 8]))
}

/// Writes an edge, if the list reaches that far.
#[cfg_attr(optimized, inline(always))]
fn set(list: &mut [Edges], index: usize, edge: Edge) {
    if let Some(edges) = list.get_mut(index / 8) {
        for (row, &value) in edges.as_flattened_mut().iter_mut().zip(edge.as_flattened()) {
            row[index % 8] = value;
        }
    }
}
