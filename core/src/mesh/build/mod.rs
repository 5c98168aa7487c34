//! Builds a mesh in three passes: a binary tree in scratch, the choice of wide nodes, and writing.
//!
//! Builders recurse, at most 64 small frames deep. The last few levels take about 6 KB of stack more.

mod item;
mod morton;
mod read;
mod sah;

use super::layout::Header;
use super::{BuildError, Compact, Fast, Layout, MAX_TRIANGLES, StoredMesh, TriangleSource};
use crate::memory::{lines_for, take_mut};
use crate::tree::{Binary, Branch, Fork, mend};
use crate::workers::Crew;
use crate::{Line, Workers};
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use core::fmt;
use core::marker::PhantomData;
use item::Item;
pub(super) use read::Reader;

/// The fewest triangles in a leaf, unless the mesh has fewer. It bounds the size of any tree.
pub(super) const MIN_LEAF: usize = 4;

/// The outcome of the first pass: triangles in the order of the leaves, under a binary tree.
#[derive(Debug)]
pub struct Sorted<'a> {
    /// The caller's number for each item.
    pub(super) ids: &'a [u32],
    /// Each lies between those of its two sides. Some may be unused.
    pub(super) forks: &'a mut [Fork],
    pub(super) root: Branch,
    /// The scratch beyond what the first pass needs.
    pub(super) rest: &'a mut [Line],
    pub(super) crew: Crew,
}

impl Sorted<'_> {
    pub(super) const fn lines_for(triangles: usize) -> usize {
        lines_for::<Item>(triangles).saturating_add(lines_for::<Fork>(triangles / MIN_LEAF))
    }

    pub(super) fn ids_of(&self, leaf: &Branch) -> &[u32] {
        &self.ids[leaf.index as usize..][..leaf.items as usize]
    }
}

/// Builds meshes of layout `L` in the caller's memory.
///
/// The tree is chosen by the surface area heuristic, or more quickly in [Morton](Self::morton) order.
/// It changes the speed of queries, never their results.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Builder<L = Fast> {
    morton: bool,
    crew: Crew,
    layout: PhantomData<L>,
}

impl Builder {
    /// A builder of the [`Fast`] layout.
    pub const fn new() -> Self {
        Builder { morton: false, crew: Crew::ALONE, layout: PhantomData }
    }

    /// The same builder, of the [`Compact`] layout.
    pub const fn compact(self) -> Builder<Compact> {
        Builder { morton: self.morton, crew: self.crew, layout: PhantomData }
    }
}

impl<L: Layout> Default for Builder<L> {
    fn default() -> Self {
        Builder { morton: false, crew: Crew::ALONE, layout: PhantomData }
    }
}

impl<L: Layout> Builder<L> {
    /// Sorts the triangles along a Morton curve instead of weighing splits. That builds several
    /// times as fast, in the same scratch, and suits meshes that are short-lived or needed at once.
    /// Queries are somewhat slower, and much slower where triangles differ widely in size.
    pub const fn morton(mut self) -> Self {
        self.morton = true;
        self
    }

    /// Shares large builds among these threads. The mesh has the same bytes for any number of them.
    pub const fn workers(mut self, workers: &'static dyn Workers) -> Self {
        self.crew = Crew::of(workers);
        self
    }

    /// How many lines of scratch a build of this many triangles needs.
    pub fn scratch_for(&self, triangles: usize) -> usize {
        L::scratch_lines(triangles)
    }

    /// Builds a mesh in `storage`: a `&mut [Line]`, an array, or anything else that holds lines.
    ///
    /// # Errors
    /// If a triangle is bad, or if scratch or storage is too small.
    pub fn build<S: AsMut<[Line]>>(
        &self,
        source: &impl TriangleSource,
        storage: S,
        scratch: &mut [Line],
    ) -> Result<StoredMesh<S, L>, BuildError> {
        self.plan(source, scratch)?.write(storage)
    }

    /// Does all of a build but the writing, so that storage of the exact size can be found first.
    ///
    /// # Errors
    /// If a triangle is bad, or if the scratch is too small.
    pub fn plan<'a>(
        &self,
        source: &'a impl TriangleSource,
        scratch: &'a mut [Line],
    ) -> Result<Plan<'a, L>, BuildError> {
        let triangles = source.triangle_count();
        if triangles > MAX_TRIANGLES {
            return Err(BuildError::TooManyTriangles { triangles });
        }
        let needed = self.scratch_for(triangles);
        if scratch.len() < needed {
            return Err(BuildError::ScratchTooSmall { needed, given: scratch.len() });
        }
        let crew = self.crew.for_pass(triangles);
        let mut sorted = sort(source, triangles, L::MAX_LEAF, self.morton, crew, scratch)?;
        let mut header = Header::EMPTY;
        if triangles != 0 {
            let (nodes, elements) = L::measure(&mut sorted, source)?;
            let (triangles, nodes, elements) = (triangles as u32, nodes as u32, elements as u32);
            header = Header { bounds: sorted.root.bounds, triangles, nodes, elements };
        }
        Ok(Plan { source, sorted, header, layout: PhantomData })
    }
}

/// The first pass.
fn sort<'a>(
    source: &dyn Reader,
    triangles: usize,
    max_leaf: usize,
    morton: bool,
    crew: Crew,
    mut scratch: &'a mut [Line],
) -> Result<Sorted<'a>, BuildError> {
    let items = take_mut::<Item>(&mut scratch, triangles);
    let forks = take_mut::<Fork>(&mut scratch, triangles / MIN_LEAF);
    let Binary { root, forks, ids } = if morton && triangles > max_leaf {
        let (root, ids) = morton::build(source, cast_slice_mut(items), forks, max_leaf)?;
        Binary { root, forks, ids }
    } else if triangles > 0 {
        let piece = crew.piece(triangles);
        let read = |(index, items)| source.read_items(index * piece, items);
        crew.reduce(items.chunks_mut(piece).enumerate(), read, Result::and).transpose()?;
        let root = sah::build(items, forks, max_leaf, crew);
        let (ids, spare) = into_ids(items, Item::id);
        mend(Binary { root, forks, ids }, spare)
    } else {
        Binary { root: Branch::zeroed(), forks, ids: &[] }
    };
    Ok(Sorted { ids, forks, root, rest: scratch, crew })
}

/// Packs the `id` of each item into the front of their memory, and gives the rest back too.
fn into_ids<T: Pod>(items: &mut [T], id: impl Fn(&T) -> u32) -> (&[u32], &mut [u32]) {
    let (count, words) = (items.len(), cast_slice_mut(items));
    for place in 0..count {
        words[place] = id(&cast_slice(words)[place]);
    }
    let (ids, spare) = words.split_at_mut(count);
    (ids, spare)
}

/// A tree that has been chosen, and waits in scratch to be written.
pub struct Plan<'a, L = Fast> {
    source: &'a dyn Reader,
    sorted: Sorted<'a>,
    header: Header,
    layout: PhantomData<L>,
}

impl<L: Layout> Plan<'_, L> {
    /// How many lines the mesh takes.
    pub fn lines(&self) -> usize {
        L::lines(&self.header)
    }

    /// Writes the mesh to the start of `storage`.
    ///
    /// # Errors
    /// If the storage is too small.
    pub fn write<S: AsMut<[Line]>>(&self, mut storage: S) -> Result<StoredMesh<S, L>, BuildError> {
        let header = self.write_to(storage.as_mut())?;
        Ok(StoredMesh::from_parts(header, storage))
    }

    pub(super) fn write_to(&self, lines: &mut [Line]) -> Result<Header, BuildError> {
        let (needed, given) = (self.lines(), lines.len());
        let lines = lines.get_mut(..needed).ok_or(BuildError::StorageTooSmall { needed, given })?;
        if self.header.triangles != 0 {
            L::write(&self.sorted, self.source, &self.header, lines)?;
        }
        Ok(self.header)
    }
}

impl<L> fmt::Debug for Plan<'_, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan").field("header", &self.header).finish_non_exhaustive()
    }
}
