//! A baked set of solids: its header, its lines, and any names and tags.

use super::error::BakedError;
use super::file::File;
use super::frame::{Kind, Tag};
use super::names::PART_NAMES;
use super::write::{Contents, Writer};
use crate::memory::Line;
use crate::solid::{Form, Header, Labels, SetRef};

const HEADER: Tag = *b"SHED";
const SOLIDS: Tag = *b"SOLS";
const PARENTS: Tag = *b"prnt";
const TAGGED: Tag = *b"tagn";
const TAGS: Tag = *b"tags";

impl Contents for SetRef<'_> {
    const KIND: Kind = Kind::SolidSet;

    fn write(&self, writer: &mut Writer<'_>) {
        writer.value(HEADER, self.header);
        writer.values(SOLIDS, self.used_lines());
    }
}

/// A set with its names and tags.
impl Contents for (SetRef<'_>, Labels<'_>) {
    const KIND: Kind = Kind::SolidSet;

    fn write(&self, writer: &mut Writer<'_>) {
        let (set, Labels { parents, names, tagged, tags }) = *self;
        set.write(writer);
        writer.values(PARENTS, parents);
        writer.names(PART_NAMES, names.iter());
        writer.values(TAGGED, tagged);
        writer.names(TAGS, tags.iter());
    }
}

impl<'a> File<'a> {
    /// Validates the set of solids that it holds, and returns a view of it.
    ///
    /// # Errors
    /// If it holds something else, or the set is invalid.
    pub fn solid_set(&self) -> Result<SetRef<'a>, BakedError> {
        let mut reader = self.read(Kind::SolidSet)?;
        let header: &Header = reader.value(HEADER)?;
        let lines: &[Line] = reader.values(SOLIDS)?;
        if lines.len() != header.lines() {
            return Err(reader.fault("its size is not the one that the set's header gives"));
        }
        let set = SetRef { header, lines };
        if !cfg!(feature = "hull-solids") && set.solids().any(|s| matches!(s.form, Form::Hull(_))) {
            return Err(reader.fault("it holds a hull, which needs the `hull-solids` feature"));
        }
        set.validate().map_err(|cause| reader.tree_fault(cause))?;
        reader.finish().map(|()| set)
    }

    /// The names and tags of the set that it holds. There are none unless it was baked with them,
    /// as the pair `(set, labels)`.
    ///
    /// # Errors
    /// If a list is invalid.
    pub fn labels(&self) -> Result<Labels<'a>, BakedError> {
        let numbers = |tag| match self.find(tag) {
            Some((bytes, reader)) => bytemuck::try_cast_slice(bytes)
                .map_err(|_| reader.fault("it is not a whole number of values")),
            None => Ok(&[][..]),
        };
        Ok(Labels::new(numbers(PARENTS)?, self.part_names()?, numbers(TAGGED)?, self.names(TAGS)?))
    }
}

impl<'a> SetRef<'a> {
    /// Checks a baked set, which is then queried in place. The bytes must be aligned to 64, as
    /// those of [`include_baked!`](crate::include_baked) and of a mapped file are.
    ///
    /// # Errors
    /// If the bytes are misaligned or damaged, or hold something else.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, BakedError> {
        File::open(bytes)?.solid_set()
    }
}
