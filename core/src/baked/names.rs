//! Lists of names. A section holds their count and where each ends, as 32-bit words, and then their
//! text in UTF-8. Only a program that asks for names carries the code that checks them.

use super::error::BakedError;
use super::file::File;
use super::frame::{Kind, Tag};
use super::write::{Contents, Writer};
use crate::names::Names;

pub(super) const PART_NAMES: Tag = *b"pnam";
const MATERIAL_NAMES: Tag = *b"mnam";

impl<'a> File<'a> {
    /// The names of the parts, in their order. There are none unless it was baked [`Named`].
    ///
    /// # Errors
    /// If the list is invalid.
    pub fn part_names(&self) -> Result<Names<'a>, BakedError> {
        self.names(PART_NAMES)
    }

    /// The names of the materials, in their order. There are none unless it was baked [`Named`].
    ///
    /// # Errors
    /// If the list is invalid.
    pub fn material_names(&self) -> Result<Names<'a>, BakedError> {
        self.names(MATERIAL_NAMES)
    }

    /// The list with this tag, which starts with a lower-case letter.
    pub(crate) fn names(&self, tag: Tag) -> Result<Names<'a>, BakedError> {
        let Some((bytes, reader)) = self.find(tag) else { return Ok(Names::default()) };
        Names::parse(bytes).ok_or(reader.fault("it is not a list of names in UTF-8"))
    }
}

impl Writer<'_> {
    /// Adds a list of names, unless there are none.
    pub(crate) fn names<'n>(&mut self, tag: Tag, names: impl Iterator<Item = &'n str> + Clone) {
        let count = names.clone().count();
        let text_length: usize = names.clone().map(str::len).sum();
        let length = if count == 0 { 0 } else { 4 + 4 * count + text_length };
        self.fill(tag, length, |bytes: &mut [u8]| {
            let (words, text) = bytes.split_at_mut(4 + 4 * count);
            let words: &mut [u32] = bytemuck::cast_slice_mut(words);
            words[0] = count as u32;
            let mut start = 0;
            for (name, end) in names.zip(&mut words[1..]) {
                text[start..][..name.len()].copy_from_slice(name.as_bytes());
                start += name.len();
                *end = start as u32;
            }
        });
    }
}

/// A view to be baked together with the names of its parts and materials.
#[derive(Clone, Copy, Debug)]
pub struct Named<'a, V, S> {
    view: V,
    parts: &'a [S],
    materials: &'a [S],
}

impl<'a, V, S: AsRef<str>> Named<'a, V, S> {
    /// Either list may be empty.
    pub fn new(view: V, part_names: &'a [S], material_names: &'a [S]) -> Self {
        Self { view, parts: part_names, materials: material_names }
    }
}

impl<V: Contents, S: AsRef<str>> Contents for Named<'_, V, S> {
    const KIND: Kind = V::KIND;
    const LAYOUT: &'static str = V::LAYOUT;

    fn write(&self, writer: &mut Writer<'_>) {
        self.view.write(writer);
        writer.names(PART_NAMES, self.parts.iter().map(S::as_ref));
        writer.names(MATERIAL_NAMES, self.materials.iter().map(S::as_ref));
    }
}
