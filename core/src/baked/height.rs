//! A baked height field: its header, samples, materials and pyramid.

use super::error::BakedError;
use super::file::File;
use super::frame::{Kind, Tag};
use super::write::{Contents, Writer};
use crate::height::{Header, HeightFieldRef, Samples};

const HEADER: Tag = *b"GRID";
const SAMPLES: Tag = *b"SAMP";
const MATERIALS: Tag = *b"CELL";
const PYRAMID: Tag = *b"PYRA";

impl Contents for HeightFieldRef<'_> {
    const KIND: Kind = Kind::HeightField;

    fn write(&self, writer: &mut Writer<'_>) {
        writer.value(HEADER, self.header);
        writer.values(SAMPLES, self.sample_bytes());
        writer.values(MATERIALS, self.materials);
        writer.values(PYRAMID, self.used_lines());
    }
}

impl<'a> File<'a> {
    /// Validates the height field that it holds, and returns a view of it.
    ///
    /// # Errors
    /// If it holds something else, or the field is invalid.
    pub fn height_field(&self) -> Result<HeightFieldRef<'a>, BakedError> {
        let mut reader = self.read(Kind::HeightField)?;
        let header: &Header = reader.value(HEADER)?;
        let samples = match header.width {
            2 => Samples::U16(reader.values(SAMPLES)?),
            _ => Samples::F32(reader.values(SAMPLES)?),
        };
        let (materials, lines) = (reader.values(MATERIALS)?, reader.values(PYRAMID)?);
        let field = HeightFieldRef { header, samples, materials, lines };
        field.validate().map_err(|cause| reader.fault(cause))?;
        reader.finish().map(|()| field)
    }
}

impl<'a> HeightFieldRef<'a> {
    /// Checks a baked height field, which is then queried in place. The bytes must be aligned to 64,
    /// as those of [`include_baked!`](crate::include_baked) and of a mapped file are.
    ///
    /// # Errors
    /// If the bytes are misaligned or damaged, or hold something else.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, BakedError> {
        File::open(bytes)?.height_field()
    }
}
