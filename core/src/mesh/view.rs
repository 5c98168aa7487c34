//! The borrowed mesh that every query runs on.

use super::attributes::Attributes;
use super::error::BuildError;
use super::fast::Fast;
use super::layout::{Header, LayoutImpl};
use crate::geometry::{Aabb, Ray};
use crate::memory::Line;
use crate::search::{Flow, Options, Target};
use crate::tree::TreeError;
use crate::triangles::Triangle;
use crate::workers::Scheduler;
use core::fmt::{self, Debug};
use core::marker::PhantomData;

/// How a mesh lies in memory. Every layout gives the same results, and a program holds the code of
/// only those that it names.
pub trait Layout: LayoutImpl + LayoutEntries + Copy + Debug + Send + Sync + 'static {}

/// Leads from a mesh of a generic layout to the code that is compiled for that layout.
pub trait LayoutEntries: Sized {
    /// `MeshRef<'a, Self>`.
    type Target<'a>: Target
    where
        Self: 'a;

    /// The mesh itself.
    fn target<'m, 'a>(mesh: &'m MeshRef<'a, Self>) -> &'m Self::Target<'a>
    where
        Self: Layout;

    /// [`MeshRef::validate`].
    fn validate_mesh(mesh: &MeshRef<Self>) -> Result<usize, TreeError>
    where
        Self: Layout;

    /// Whether a valid mesh has an open edge, whatever it says itself.
    fn is_open(mesh: &MeshRef<Self>, scheduler: Scheduler) -> bool
    where
        Self: Layout;

    /// [`MeshRef::list_open_edges`] of a mesh that has some.
    fn list_open_edges(
        mesh: &MeshRef<Self>,
        scheduler: Scheduler,
        storage: &mut [Line],
    ) -> Option<usize>
    where
        Self: Layout;

    /// [`MeshRef::visit`].
    fn visit(
        mesh: &MeshRef<Self>,
        options: &Options,
        ray: &Ray,
        reach: f32,
        callback: &mut dyn FnMut(&Triangle) -> Flow,
    ) where
        Self: Layout;
}

/// A borrowed, valid mesh. Query it through [`Collider`](crate::Collider).
#[derive(Clone, Copy)]
pub struct MeshRef<'a, L: Layout = Fast> {
    pub(crate) header: &'a Header,
    /// The mesh is at the start of these.
    pub(crate) lines: &'a [Line],
    pub(crate) attributes: Attributes<'a>,
    /// False if each edge is known to be cancelled by one in the opposite direction.
    pub(crate) may_be_open: bool,
    /// The edges that are not, or nothing if they have not been listed.
    pub(super) open_edges: &'a [Line],
    layout: PhantomData<L>,
}

impl<'a, L: Layout> MeshRef<'a, L> {
    /// A mesh with no triangles.
    pub const EMPTY: Self = Self::from_parts(&Header::EMPTY, &[], false);

    /// From lines that are as many as the header needs. Unless a builder wrote them, they must be
    /// validated before any query.
    #[inline]
    pub(crate) const fn from_parts(
        header: &'a Header,
        lines: &'a [Line],
        may_be_open: bool,
    ) -> Self {
        let attributes = Attributes::new();
        MeshRef { header, lines, attributes, may_be_open, open_edges: &[], layout: PhantomData }
    }

    /// What a valid mesh is to keep as `may_be_open`. A microcontroller leaves the check to the
    /// queries that need it, so that other firmware does not hold its code.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn check_edges(&self, scheduler: Scheduler) -> bool {
        cfg!(microcontroller) || L::is_open(self, scheduler)
    }

    /// Whether it has an open edge.
    pub(super) fn is_open(&self) -> bool {
        let is_unchecked = cfg!(microcontroller) && self.open_edges.is_empty();
        self.may_be_open && (!is_unchecked || L::is_open(self, Scheduler::SERIAL))
    }

    /// The same mesh with these masks, materials, source polygons and UVs.
    ///
    /// # Errors
    /// If one that is given does not have a value for each triangle.
    #[inline]
    pub fn with_attributes(self, attributes: Attributes<'a>) -> Result<Self, BuildError> {
        attributes.check(self.triangle_count())?;
        Ok(MeshRef { attributes, ..self })
    }

    /// For an owning mesh: lends again what [`with_attributes`](Self::with_attributes) has accepted.
    #[doc(hidden)]
    #[inline]
    pub fn with_checked_attributes(self, attributes: Attributes<'a>) -> Self {
        MeshRef { attributes, ..self }
    }

    /// The same mesh with a list of its open edges, kept in `storage`. A winding number or an inside
    /// test then costs a ray and those edges, where it cost every triangle. Results are the same.
    ///
    /// `None` if the storage is too small. A closed mesh needs none. Half a [`Line`] for each triangle
    /// serves if there are several triangles for each open edge, and eight lines each serve any mesh.
    pub fn with_open_edges(self, storage: &'a mut [Line]) -> Option<Self> {
        let lines = self.list_open_edges(storage)?;
        Some(MeshRef { may_be_open: lines > 0, open_edges: &storage[..lines], ..self })
    }

    /// For an owning mesh: lists the open edges at the start of `storage`, and returns their lines.
    #[doc(hidden)]
    pub fn list_open_edges(&self, storage: &mut [Line]) -> Option<usize> {
        self.list_open_edges_on(Scheduler::SERIAL, storage)
    }

    pub(super) fn list_open_edges_on(
        &self,
        scheduler: Scheduler,
        storage: &mut [Line],
    ) -> Option<usize> {
        if self.is_open() { L::list_open_edges(self, scheduler, storage) } else { Some(0) }
    }

    /// For an owning mesh: lends again what [`list_open_edges`](Self::list_open_edges) wrote.
    #[doc(hidden)]
    #[inline]
    pub fn with_listed_open_edges(self, open_edges: &'a [Line]) -> Self {
        MeshRef { open_edges, ..self }
    }

    /// The masks, materials, source polygons and UVs.
    #[inline]
    pub fn attributes(&self) -> Attributes<'a> {
        self.attributes
    }

    /// How many triangles there are.
    #[inline]
    pub fn triangle_count(&self) -> usize {
        self.header.triangles as usize
    }

    /// The bytes that the tree, the triangles and their attributes take.
    pub fn size_in_bytes(&self) -> usize {
        L::lines(self.header) * size_of::<Line>() + self.attributes.size_in_bytes()
    }

    /// Every triangle, in no promised order.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> + use<'a, L> {
        let data = self.data();
        L::leaves(L::nodes(&data)).flat_map(move |leaf| {
            (0..L::leaf_len(leaf)).map(move |index| L::triangle(&data, leaf, index))
        })
    }

    /// Checks all that queries rely on: the tree's shape, that each box holds what is under it, the
    /// triangles' coordinates and ids, the least id that each node gives for a child, and
    /// the bound on the stack. Returns the most entries of the
    /// stack that a query can need.
    ///
    /// # Errors
    /// Only if the memory has been damaged: every way to get a mesh gives a valid one.
    pub fn validate(&self) -> Result<usize, TreeError> {
        L::validate_mesh(self)
    }

    /// Walks the tree for a test of your own: calls back once for each triangle that could come
    /// within `reach` of the ray on every axis, and for some that do not.
    ///
    /// Nearer leaves tend to come first, so return [`Flow::Clip`] with the `t` of each hit to skip
    /// what lies beyond it. A ray with no direction visits the box of that reach around its origin.
    pub fn visit<R: Into<Flow>>(
        &self,
        ray: Ray,
        reach: f32,
        mut callback: impl FnMut(&Triangle) -> R,
    ) {
        L::visit(self, &Options::new(), &ray, reach, &mut |triangle| callback(triangle).into());
    }

    /// A box around every triangle.
    #[inline]
    pub(super) fn corner_bounds(&self) -> Aabb {
        if self.header.triangles == 0 { Aabb::EMPTY } else { self.header.bounds }
    }

    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn data(&self) -> L::Data<'a> {
        L::data(self.header, self.lines)
    }
}

impl<L: Layout> fmt::Debug for MeshRef<'_, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MeshRef").field("header", self.header).finish_non_exhaustive()
    }
}
