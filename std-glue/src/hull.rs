//! A convex hull that owns its memory.

pub use hitscan_core::hull::*;

use crate::baked::{BakedError, Buffer, with_file};
use crate::memory::{with_sparse_scratch, zeroed_lines};
use hitscan_core::Line;

/// The convex hull of some points, on the heap. An [`OrientedHull`] gives it a place in the world.
///
/// ```
/// use hitscan::ConvexHull;
///
/// let points = [[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 1.0], [0.1; 3]];
/// let hull = ConvexHull::build(&points)?;
/// assert_eq!((hull.corners().len(), hull.faces().len(), hull.volume()), (4, 4, 1.0));
/// # Ok::<(), hitscan::hull::HullError>(())
/// ```
#[derive(Clone)]
pub struct ConvexHull(StoredHull<Box<[Line]>>);

impl ConvexHull {
    /// From any points. If they are all in a plane or a line, it is a polygon or a segment.
    ///
    /// # Errors
    /// If there is no point, or one is not finite and in range.
    pub fn build(points: &[impl Copy + Into<[f32; 3]>]) -> Result<Self, HullError> {
        Self::build_with(Builder::new(), points)
    }

    /// As [`build`](Self::build), with a builder's options.
    ///
    /// # Errors
    /// If there is no point, if one is not finite and in range, or if an option cannot be met.
    pub fn build_with(
        builder: Builder,
        points: &[impl Copy + Into<[f32; 3]>],
    ) -> Result<Self, HullError> {
        // With too many points, the builder must be left to say so.
        let lines = if points.len() <= MAX_POINTS { Builder::scratch_for(points.len()) } else { 0 };
        with_sparse_scratch(lines, |scratch| Ok(builder.build_in_scratch(points, scratch)?.into()))
    }

    /// The borrowed hull.
    #[inline]
    pub fn view(&self) -> HullRef<'_> {
        self.0.view()
    }

    /// See [`HullRef::corners`].
    pub fn corners(&self) -> &[[f32; 3]] {
        self.view().corners()
    }

    /// See [`HullRef::radius`].
    pub fn radius(&self) -> f32 {
        self.view().radius()
    }

    /// See [`HullRef::faces`].
    pub fn faces(&self) -> impl ExactSizeIterator<Item = Face<'_>> + Clone {
        self.view().faces()
    }

    /// See [`HullRef::area`].
    pub fn area(&self) -> f32 {
        self.view().area()
    }

    /// See [`HullRef::volume`].
    pub fn volume(&self) -> f32 {
        self.view().volume()
    }

    /// See [`HullRef::center_of_mass`].
    pub fn center_of_mass(&self) -> [f32; 3] {
        self.view().center_of_mass()
    }

    /// See [`HullRef::inertia`].
    pub fn inertia(&self) -> [[f32; 3]; 3] {
        self.view().inertia()
    }

    /// The bytes that it takes.
    pub fn size_in_bytes(&self) -> usize {
        self.view().size_in_bytes()
    }

    /// The baked file of the hull.
    ///
    /// # Errors
    /// If the CPU is big-endian.
    pub fn bake(&self) -> Result<Buffer, BakedError> {
        Buffer::bake(&self.view())
    }

    /// A copy of a baked hull, from bytes of any alignment. [`HullRef::from_bytes`] copies nothing.
    ///
    /// # Errors
    /// If the bytes are damaged, or hold something else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BakedError> {
        with_file(bytes, |file| file.convex_hull().map(Self::from))
    }
}

impl From<HullRef<'_>> for ConvexHull {
    /// Copies the hull.
    fn from(view: HullRef<'_>) -> Self {
        ConvexHull(StoredHull::copy_of(view, zeroed_lines).expect("it has the lines it asked for"))
    }
}

impl<'a> From<&'a ConvexHull> for HullRef<'a> {
    #[inline]
    fn from(hull: &'a ConvexHull) -> Self {
        hull.view()
    }
}

impl PartialEq for ConvexHull {
    fn eq(&self, other: &Self) -> bool {
        self.view() == other.view()
    }
}

impl std::fmt::Debug for ConvexHull {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("ConvexHull").field(&self.view()).finish()
    }
}
