//! A baked convex hull: its lines.

use super::error::BakedError;
use super::file::File;
use super::frame::{Kind, Tag};
use super::write::{Contents, Writer};
use crate::hull::HullRef;

const HULL: Tag = *b"HULL";

impl Contents for HullRef<'_> {
    const KIND: Kind = Kind::ConvexHull;

    fn write(&self, writer: &mut Writer<'_>) {
        writer.values(HULL, self.lines);
    }
}

impl<'a> File<'a> {
    /// Validates the convex hull that it holds, and returns a view of it.
    ///
    /// # Errors
    /// If it holds something else, or the hull is invalid.
    pub fn convex_hull(&self) -> Result<HullRef<'a>, BakedError> {
        let mut reader = self.read(Kind::ConvexHull)?;
        let lines = reader.values(HULL)?;
        let hull = HullRef::at_start_of(lines)
            .filter(|hull| hull.lines.len() == lines.len())
            .ok_or(reader.fault("its size is not the one that the hull's header gives"))?;
        hull.validate().map_err(|cause| reader.fault(cause))?;
        reader.finish().map(|()| hull)
    }
}

impl<'a> HullRef<'a> {
    /// Checks a baked hull, which is then used in place. The bytes must be aligned to 64, as those
    /// of [`include_baked!`](crate::include_baked) and of a mapped file are.
    ///
    /// # Errors
    /// If the bytes are misaligned or damaged, or hold something else.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, BakedError> {
        File::open(bytes)?.convex_hull()
    }
}
