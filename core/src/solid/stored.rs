//! A set together with the memory that holds it.

use super::layout::Header;
use super::view::SetRef;
use crate::memory::Line;

/// A set that holds its storage `S`: a `&mut [Line]`, an array, or with std a box.
#[derive(Clone, Debug)]
pub struct StoredSet<S> {
    pub(super) header: Header,
    pub(super) storage: S,
}

/// A set in `LINES` lines of its own, which can be a `static`.
/// [`fixed_solid_set!`](crate::fixed_solid_set) names the one for a number of solids.
pub type FixedSet<const LINES: usize> = StoredSet<[Line; LINES]>;

/// The [`FixedSet`](crate::solid::FixedSet) type that holds any set of up to so many solids:
/// `fixed_solid_set!(200)`. If polygons have more than four corners, give the corners of all those
/// too: `fixed_solid_set!(200, 60)`.
#[macro_export]
macro_rules! fixed_solid_set {
    ($solids:expr) => {
        $crate::fixed_solid_set!($solids, 0)
    };
    ($solids:expr, $corners:expr) => {
        $crate::solid::FixedSet<{ $crate::solid::Builder::storage_for($solids, $corners) }>
    };
}

impl<const LINES: usize> FixedSet<LINES> {
    /// A set with no solids. It is all zeros, so as a `static` it takes no room in flash.
    pub const fn new() -> Self {
        StoredSet { header: Header::EMPTY, storage: [Line::ZERO; LINES] }
    }
}

impl<const LINES: usize> Default for FixedSet<LINES> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> StoredSet<S> {
    /// How many lines at the start of the storage the set takes.
    pub fn lines(&self) -> usize {
        self.header.lines()
    }

    /// Gives the storage back.
    pub fn into_storage(self) -> S {
        self.storage
    }
}

impl<S: AsMut<[Line]>> StoredSet<S> {
    /// A copy of a set, in the storage that `allocate` gives for so many lines. `None` if that is
    /// too small.
    #[doc(hidden)]
    pub fn copy_of(set: SetRef<'_>, allocate: impl FnOnce(usize) -> S) -> Option<Self> {
        let lines = set.used_lines();
        let mut storage = allocate(lines.len());
        storage.as_mut().get_mut(..lines.len())?.copy_from_slice(lines);
        Some(StoredSet { header: *set.header, storage })
    }
}

impl<S: AsRef<[Line]>> StoredSet<S> {
    #[inline]
    pub(crate) fn as_view(&self) -> SetRef<'_> {
        SetRef { header: &self.header, lines: self.storage.as_ref() }
    }
}
