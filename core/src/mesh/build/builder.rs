//! The builder, which runs the passes.

use super::item::Item;
use super::morton;
use super::read::Reader;
use super::sah::split::build_sah;
use super::sorted::{MIN_LEAF, Sorted, into_ids};
use crate::memory::{Line, take_mut};
use crate::mesh::compact::layout::Compact;
use crate::mesh::error::{BuildError, MAX_TRIANGLES};
use crate::mesh::fast::Fast;
use crate::mesh::layout::Header;
use crate::mesh::source::TriangleSource;
use crate::mesh::stored::StoredMesh;
use crate::mesh::view::{Layout, MeshRef};
use crate::tree::{BinaryNode, BinaryTree, Branch, reinsert};
use crate::workers::{Scheduler, Workers};
use bytemuck::{Zeroable, cast_slice_mut};
use core::fmt;
use core::marker::PhantomData;

/// Builds meshes of layout `L` in the caller's memory.
///
/// The tree is chosen by the surface area heuristic, or more quickly in [Morton](Self::morton) order.
/// It changes the speed of queries, never their results.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Builder<L = Fast> {
    morton: bool,
    scheduler: Scheduler,
    layout: PhantomData<L>,
}

impl Builder {
    /// A builder of the [`Fast`] layout.
    pub const fn new() -> Self {
        Builder { morton: false, scheduler: Scheduler::SERIAL, layout: PhantomData }
    }

    /// The same builder, of the [`Compact`] layout.
    pub const fn compact(self) -> Builder<Compact> {
        Builder { morton: self.morton, scheduler: self.scheduler, layout: PhantomData }
    }
}

impl<L: Layout> Default for Builder<L> {
    fn default() -> Self {
        Builder { morton: false, scheduler: Scheduler::SERIAL, layout: PhantomData }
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

    /// Whether it is [`morton`](Self::morton), and so should do no more than it must.
    #[doc(hidden)]
    pub const fn is_morton(&self) -> bool {
        self.morton
    }

    /// Shares large builds among these threads. The mesh has the same bytes for any number of them.
    pub const fn workers(mut self, workers: &'static dyn Workers) -> Self {
        self.scheduler = Scheduler::of(workers);
        self
    }

    /// Whether it has been given [`workers`](Self::workers).
    #[doc(hidden)]
    pub fn has_workers(&self) -> bool {
        !self.scheduler.is_serial()
    }

    /// [`MeshRef::list_open_edges`] on its workers.
    #[doc(hidden)]
    pub fn list_open_edges(&self, mesh: &MeshRef<L>, storage: &mut [Line]) -> Option<usize> {
        mesh.list_open_edges_on(self.scheduler.for_pass(mesh.triangle_count()), storage)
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
        let scheduler = self.scheduler.for_pass(triangles);
        let mut sorted = sort(source, triangles, L::MAX_LEAF, self.morton, scheduler, scratch)?;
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
    scheduler: Scheduler,
    mut scratch: &'a mut [Line],
) -> Result<Sorted<'a>, BuildError> {
    let items = take_mut::<Item>(&mut scratch, triangles);
    let binary_nodes = take_mut::<BinaryNode>(&mut scratch, triangles / MIN_LEAF);
    let BinaryTree { root, binary_nodes, ids } = if morton && triangles > max_leaf {
        let (root, ids) = morton::build(source, cast_slice_mut(items), binary_nodes, max_leaf)?;
        BinaryTree { root, binary_nodes, ids }
    } else if triangles > 0 {
        let piece = scheduler.piece(triangles);
        let read = |(index, items)| source.read_items(index * piece, items);
        scheduler.reduce(items.chunks_mut(piece).enumerate(), read, Result::and).transpose()?;
        let root = build_sah(items, binary_nodes, max_leaf, scheduler);
        let (ids, spare) = into_ids(items, Item::id);
        reinsert(BinaryTree { root, binary_nodes, ids }, spare)
    } else {
        BinaryTree { root: Branch::zeroed(), binary_nodes, ids: &[] }
    };
    Ok(Sorted { ids, binary_nodes, root, rest: scratch, scheduler })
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
        let mut mesh = StoredMesh::from_parts(header, true, storage);
        mesh.check_edges(self.sorted.scheduler);
        Ok(mesh)
    }

    fn write_to(&self, lines: &mut [Line]) -> Result<Header, BuildError> {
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

impl<S: AsMut<[Line]>, L: Layout> StoredMesh<S, L> {
    /// Replaces the triangles, in the same storage.
    ///
    /// # Errors
    /// If a triangle is bad, or if scratch or storage is too small. The mesh is then unchanged.
    pub fn rebuild(
        &mut self,
        source: &impl TriangleSource,
        scratch: &mut [Line],
    ) -> Result<(), BuildError> {
        self.rebuild_with(Builder::default(), source, scratch)
    }

    /// [`rebuild`](Self::rebuild) with a chosen builder.
    ///
    /// # Errors
    /// As for [`rebuild`](Self::rebuild).
    pub fn rebuild_with(
        &mut self,
        builder: Builder<L>,
        source: &impl TriangleSource,
        scratch: &mut [Line],
    ) -> Result<(), BuildError> {
        self.header = builder.plan(source, scratch)?.write_to(self.storage.as_mut())?;
        self.check_edges(builder.scheduler.for_pass(source.triangle_count()));
        Ok(())
    }
}
