//! A hull together with the memory that holds it.

use super::error::HullError;
use super::view::HullRef;
use crate::memory::Line;

/// A hull that holds its storage `S`: a `&mut [Line]`, an array, or with std a box.
#[derive(Clone, Debug)]
pub struct StoredHull<S> {
    /// Zero until a hull is built.
    pub(super) lines: usize,
    pub(super) storage: S,
}

/// A hull in `LINES` lines of its own, which can be a `static`.
/// [`fixed_hull!`](crate::fixed_hull) names the one for a number of corners.
pub type FixedHull<const LINES: usize> = StoredHull<[Line; LINES]>;

/// The [`FixedHull`](crate::hull::FixedHull) type that holds any hull of up to so many corners:
/// `fixed_hull!(32)`.
#[macro_export]
macro_rules! fixed_hull {
    ($corners:expr) => {
        $crate::hull::FixedHull<{ $crate::hull::Builder::storage_for($corners) }>
    };
}

impl<const LINES: usize> FixedHull<LINES> {
    /// A single point at the origin. It is all zeros, so as a `static` it takes no room in flash.
    pub const fn new() -> Self {
        StoredHull { lines: 0, storage: [Line::ZERO; LINES] }
    }
}

impl<const LINES: usize> Default for FixedHull<LINES> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> StoredHull<S> {
    /// How many lines at the start of the storage the hull takes.
    pub fn lines(&self) -> usize {
        self.lines
    }

    /// Gives the storage back.
    pub fn into_storage(self) -> S {
        self.storage
    }
}

impl<S: AsMut<[Line]>> StoredHull<S> {
    /// A copy of a hull, in the storage that `allocate` gives for so many lines.
    #[doc(hidden)]
    pub fn copy_of(
        hull: HullRef<'_>,
        allocate: impl FnOnce(usize) -> S,
    ) -> Result<Self, HullError> {
        let mut storage = allocate(hull.lines.len());
        Ok(StoredHull { lines: copy(hull, storage.as_mut())?, storage })
    }
}

/// Copies a hull to the start of `storage`, and counts its lines.
pub(super) fn copy(hull: HullRef<'_>, storage: &mut [Line]) -> Result<usize, HullError> {
    let (needed, given, corners) = (hull.lines.len(), storage.len(), hull.corners().len());
    let too_small = HullError::StorageTooSmall { needed, given, corners };
    storage.get_mut(..needed).ok_or(too_small)?.copy_from_slice(hull.lines);
    Ok(needed)
}

impl<S: AsRef<[Line]>> StoredHull<S> {
    /// The borrowed hull, which has its corners, faces and mass.
    #[inline]
    pub fn view(&self) -> HullRef<'_> {
        match self.lines {
            0 => HullRef::default(),
            lines => HullRef { lines: &self.storage.as_ref()[..lines] },
        }
    }
}

impl<'a, S: AsRef<[Line]>> From<&'a StoredHull<S>> for HullRef<'a> {
    #[inline]
    fn from(hull: &'a StoredHull<S>) -> Self {
        hull.view()
    }
}
