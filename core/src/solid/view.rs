//! The borrowed set that every query runs on.

use super::form::Solid;
use super::layout::Header;
use super::record::{self, StoredSolid};
use crate::geometry::Aabb;
use crate::memory::Line;
use core::fmt;

/// A borrowed, valid set of solids. Query it through [`Collider`](crate::Collider).
///
/// A hit's `primitive` and `part` are its solid's `id` and `part`. A query hits each solid once at
/// most. A ray that starts inside one hits it there, with [`Feature::Inside`](crate::Feature::Inside).
#[derive(Clone, Copy)]
pub struct SetRef<'a> {
    pub(crate) header: &'a Header,
    /// The set is at the start of these. Unless a builder wrote them, they must be validated.
    pub(crate) lines: &'a [Line],
}

impl<'a> SetRef<'a> {
    /// A set with no solids.
    pub const EMPTY: Self = SetRef { header: &Header::EMPTY, lines: &[] };

    /// How many solids there are.
    pub fn solid_count(&self) -> usize {
        self.header.solids as usize
    }

    /// The bytes that the trees and the solids take.
    pub fn size_in_bytes(&self) -> usize {
        size_of_val(self.used_lines())
    }

    /// The box around all but the planes and inverse spheres, which make
    /// [`bounds`](crate::Collider::bounds) infinite.
    pub fn finite_bounds(&self) -> Aabb {
        if self.header.solids == self.header.unbounded { Aabb::EMPTY } else { self.header.bounds }
    }

    /// The solids in the order given, each with its id. A box's third axis is worked out from the
    /// other two.
    pub fn solids(&self) -> impl Iterator<Item = Solid<'a>> + Clone + use<'a> {
        let (records, mut line) = (self.header.sections(self.lines).records, 0);
        core::iter::from_fn(move || {
            let solid = StoredSolid::at(records, line)?.solid()?;
            line += record::lines_of(&solid.form) as u32;
            Some(solid)
        })
    }

    pub(crate) fn used_lines(&self) -> &'a [Line] {
        &self.lines[..self.header.lines()]
    }
}

impl fmt::Debug for SetRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SetRef").field("header", self.header).finish_non_exhaustive()
    }
}
