//! A mesh together with the memory that holds it.

use super::error::BuildError;
use super::fast::Fast;
use super::layout::Header;
use super::source::{TriangleSource, checked_corners};
use super::view::{Layout, MeshRef};
use crate::memory::Line;
use crate::workers::Scheduler;
use core::marker::PhantomData;

/// A mesh that holds its storage `S`: a `&mut [Line]`, an array, or with std a box.
#[derive(Clone, Debug)]
pub struct StoredMesh<S, L = Fast> {
    pub(super) header: Header,
    pub(super) may_be_open: bool,
    pub(super) storage: S,
    layout: PhantomData<L>,
}

/// A mesh in `LINES` lines of its own, which can be a `static`. [`fixed_mesh!`](crate::fixed_mesh)
/// names the one for a number of triangles.
pub type FixedMesh<const LINES: usize, L = Fast> = StoredMesh<[Line; LINES], L>;

/// The [`FixedMesh`](crate::mesh::FixedMesh) type that holds any mesh of up to so many triangles:
/// `fixed_mesh!(500)`, or with a layout, `fixed_mesh!(500, Compact)`.
#[macro_export]
macro_rules! fixed_mesh {
    ($triangles:expr) => {
        $crate::fixed_mesh!($triangles, $crate::mesh::Fast)
    };
    ($triangles:expr, $layout:ty) => {
        $crate::mesh::FixedMesh<{ <$layout>::storage_for($triangles) }, $layout>
    };
}

impl<const LINES: usize, L: Layout> FixedMesh<LINES, L> {
    /// A mesh with no triangles. It is all zeros, so as a `static` it takes no room in flash.
    pub const fn new() -> Self {
        Self::from_parts(Header::EMPTY, false, [Line::ZERO; LINES])
    }
}

impl<const LINES: usize, L: Layout> Default for FixedMesh<LINES, L> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, L: Layout> StoredMesh<S, L> {
    pub(super) const fn from_parts(header: Header, may_be_open: bool, storage: S) -> Self {
        StoredMesh { header, may_be_open, storage, layout: PhantomData }
    }

    /// How many lines at the start of the storage the mesh takes.
    pub fn lines(&self) -> usize {
        L::lines(&self.header)
    }

    /// Gives the storage back.
    pub fn into_storage(self) -> S {
        self.storage
    }
}

impl<S: AsMut<[Line]>, L: Layout> StoredMesh<S, L> {
    /// Moves the triangles to where `source` now has them, and keeps the tree. That needs no scratch
    /// and is much faster than a build. Queries give the same results as after one, but slow down as
    /// triangles that were neighbours part.
    ///
    /// # Errors
    /// If a triangle is bad, or their number has changed, or, in the compact layout, if corners that
    /// were in one place have parted. The mesh is then unchanged.
    pub fn refit(&mut self, source: &impl TriangleSource) -> Result<(), BuildError> {
        let (given, triangles) = (source.triangle_count(), self.header.triangles as usize);
        if given != triangles {
            return Err(BuildError::TriangleCount { given, triangles });
        }
        (0..triangles).try_for_each(|triangle| checked_corners(source, triangle).map(drop))?;
        let outcome = L::refit(source, &mut self.header, self.storage.as_mut());
        self.check_edges(Scheduler::SERIAL);
        outcome
    }

    /// Notes whether the triangles, as they now are, leave an edge open.
    pub(super) fn check_edges(&mut self, scheduler: Scheduler) {
        let mesh = MeshRef::<L>::from_parts(&self.header, self.storage.as_mut(), true);
        self.may_be_open = mesh.check_edges(scheduler);
    }

    /// A copy of a mesh, without its attributes, in the storage that `allocate` gives for so many
    /// lines. `None` if that is too small.
    #[doc(hidden)]
    pub fn copy_of(mesh: MeshRef<'_, L>, allocate: impl FnOnce(usize) -> S) -> Option<Self> {
        let lines = &mesh.lines[..L::lines(mesh.header)];
        let mut storage = allocate(lines.len());
        storage.as_mut().get_mut(..lines.len())?.copy_from_slice(lines);
        Some(Self::from_parts(*mesh.header, mesh.may_be_open, storage))
    }
}

impl<S: AsRef<[Line]>, L: Layout> StoredMesh<S, L> {
    #[inline]
    pub(crate) fn as_view(&self) -> MeshRef<'_, L> {
        MeshRef::from_parts(&self.header, self.storage.as_ref(), self.may_be_open)
    }
}
