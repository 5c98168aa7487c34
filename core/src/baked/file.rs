//! Checks the frame of a baked file, and hands out its sections.

use super::checksum::checksum;
use super::error::BakedError;
use super::frame::{Entry, Kind, LINE, MAGIC, Preamble, Tag, VERSION, layout_field};
use crate::memory::{Line, lines_for, take};
use crate::mesh::Layout;
use crate::tree::TreeError;
use bytemuck::Pod;
use core::fmt;

/// Baked bytes whose frame and checksum are valid. It says what they hold, and opens that.
#[derive(Clone, Copy)]
pub struct File<'a> {
    preamble: &'a Preamble,
    kind: Kind,
    sections: Reader<'a>,
}

impl<'a> File<'a> {
    /// Checks the frame and the checksum. Bytes after the end of the file are ignored, as a page or a
    /// flash partition may have some.
    ///
    /// # Errors
    /// If the bytes are not a whole baked file of a known version, or are not aligned to 64.
    pub fn open(bytes: &'a [u8]) -> Result<Self, BakedError> {
        if cfg!(target_endian = "big") {
            return Err(BakedError::BigEndian);
        }
        if bytes.iter().zip(&MAGIC).any(|(byte, magic)| byte != magic) {
            return Err(BakedError::NotBaked);
        }
        let cut_short = |needed| BakedError::CutShort { found: bytes.len(), needed };
        let (whole_lines, _) = bytes.as_chunks::<LINE>();
        if whole_lines.is_empty() {
            return Err(cut_short(LINE as u64));
        }
        let mut lines: &[Line] = bytemuck::try_cast_slice(whole_lines)
            .map_err(|_| BakedError::Misaligned { offset: bytes.as_ptr().addr() % LINE })?;
        let preamble = &take::<Preamble>(&mut lines, 1)[0];
        if preamble.version > VERSION {
            return Err(BakedError::Version { version: preamble.version });
        }
        let rest = usize::try_from((preamble.length / LINE as u64).saturating_sub(1)).ok();
        lines = rest.and_then(|rest| lines.get(..rest)).ok_or(cut_short(preamble.length))?;
        if checksum(preamble, lines) != preamble.checksum {
            return Err(BakedError::Checksum);
        }
        let kind =
            Kind::from_tag(preamble.kind).ok_or(BakedError::Unknown { tag: preamble.kind })?;
        let sections = Reader::new(preamble, lines).ok_or(BakedError::Section {
            tag: preamble.kind,
            offset: LINE,
            cause: "the table of sections does not fit the file",
        })?;
        Ok(Self { preamble, kind, sections })
    }

    /// What it holds.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether it holds meshes of the layout `L`.
    pub fn has_layout<L: Layout>(&self) -> bool {
        self.preamble.layout == const { layout_field(L::NAME) }
    }

    /// The sections, if it holds the `expected` kind.
    pub(crate) fn read(&self, expected: Kind) -> Result<Reader<'a>, BakedError> {
        let found = self.kind;
        if found == expected {
            Ok(self.sections)
        } else {
            Err(BakedError::Kind { found, expected })
        }
    }

    /// How many sections have this tag.
    pub(crate) fn count(&self, tag: Tag) -> usize {
        self.sections.entries.iter().filter(|entry| entry.tag == tag).count()
    }

    /// The first section with this tag, which is one that [`Reader`] passes over, and a reader whose
    /// errors name it.
    pub(crate) fn find(&self, tag: Tag) -> Option<(&'a [u8], Reader<'a>)> {
        let mut reader = self.sections;
        let index = reader.entries.iter().position(|entry| entry.tag == tag)?;
        let bytes = (0..=index).filter_map(|_| reader.advance()).last()?;
        Some((bytes, reader))
    }
}

impl fmt::Debug for File<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("File");
        fields
            .field("kind", &self.kind)
            .field("length", &self.preamble.length)
            .finish_non_exhaustive()
    }
}

/// Takes sections in the order in which they were written, passing over those that may be ignored.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    entries: &'a [Entry],
    /// Exactly the lines of those entries.
    lines: &'a [Line],
    /// Where they start in the file.
    offset: usize,
    /// The tag and offset of the section last taken.
    last: (Tag, usize),
}

impl<'a> Reader<'a> {
    /// From the lines after the preamble, if the table and its sections fill them exactly.
    fn new(preamble: &Preamble, mut lines: &'a [Line]) -> Option<Self> {
        let table = lines_for::<Entry>(preamble.sections as usize);
        let mut left = lines.len().checked_sub(table)?;
        let entries = take::<Entry>(&mut lines, preamble.sections as usize);
        for entry in entries {
            left = left.checked_sub(lines_for::<u8>(entry.length.try_into().ok()?))?;
        }
        let offset = (1 + table) * LINE;
        (left == 0).then_some(Self { entries, lines, offset, last: (preamble.kind, offset) })
    }

    fn advance(&mut self) -> Option<&'a [u8]> {
        let entry = self.entries.split_off_first()?;
        self.last = (entry.tag, self.offset);
        self.offset += lines_for::<u8>(entry.length as usize) * LINE;
        Some(take(&mut self.lines, entry.length as usize))
    }

    /// The tag of the next section that must be understood.
    #[inline(never)]
    fn peek(&mut self) -> Option<Tag> {
        while self.entries.first()?.tag[0].is_ascii_lowercase() {
            self.advance();
        }
        Some(self.entries[0].tag)
    }

    /// The next section if it has this tag, and otherwise no bytes: an empty one is never written.
    #[inline(never)]
    fn bytes(&mut self, tag: Tag) -> &'a [u8] {
        let bytes = if self.peek() == Some(tag) { self.advance() } else { None };
        bytes.unwrap_or_else(|| {
            self.last = (tag, self.offset);
            Line::bytes(&[])
        })
    }

    /// The same as values.
    pub(crate) fn values<T: Pod>(&mut self, tag: Tag) -> Result<&'a [T], BakedError> {
        let values = bytemuck::try_cast_slice(self.bytes(tag));
        values.map_err(|_| self.fault("it is not a whole number of values"))
    }

    /// The next section, which must have this tag and hold one value.
    pub(crate) fn value<T: Pod>(&mut self, tag: Tag) -> Result<&'a T, BakedError> {
        match self.values(tag)? {
            [value] => Ok(value),
            _ => Err(self.fault("it is missing, or has the wrong size")),
        }
    }

    /// An error about the section last taken.
    pub(crate) fn fault(&self, cause: &'static str) -> BakedError {
        BakedError::Section { tag: self.last.0, offset: self.last.1, cause }
    }

    /// An error about the tree in the section last taken.
    pub(crate) fn tree_fault(&self, cause: TreeError) -> BakedError {
        BakedError::Tree { offset: self.last.1, cause }
    }

    /// Fails if a section is left that must be understood.
    pub(crate) fn finish(&mut self) -> Result<(), BakedError> {
        self.peek().map_or(Ok(()), |tag| Err(BakedError::Unknown { tag }))
    }
}
