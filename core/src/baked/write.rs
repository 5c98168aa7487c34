//! Writes a baked file. Contents are listed twice: to measure them, and then to store them.

use super::checksum::checksum;
use super::error::BakedError;
use super::frame::{Entry, Kind, LINE, MAGIC, Preamble, Tag, VERSION, layout_field};
use crate::memory::{Line, lines_for, take_mut};
use bytemuck::{Pod, Zeroable};

/// Something that can be baked: a view, or a [`Named`](super::Named) one.
///
/// The bytes depend on the structure alone: not on the CPU, the backend, or what its storage held
/// before.
pub trait Bake: Contents {
    /// How many [`Line`]s the baked file takes.
    fn baked_lines(&self) -> usize {
        measure(self).total_lines()
    }

    /// Writes the baked file at the start of `lines`, and returns its bytes.
    ///
    /// # Errors
    /// If there are too few lines, or the CPU is big-endian. Nothing has been written then.
    fn bake_into<'a>(&self, lines: &'a mut [Line]) -> Result<&'a [u8], BakedError> {
        if cfg!(target_endian = "big") {
            return Err(BakedError::BigEndian);
        }
        let measured = measure(self);
        let (needed, capacity) = (measured.total_lines(), lines.len());
        let full = BakedError::Full { what: "lines", needed, capacity };
        let lines = lines.get_mut(..needed).ok_or(full)?;
        lines.fill(Line::ZERO);
        let mut rest = &mut lines[1..];
        let table = take_mut(&mut rest, measured.sections);
        self.write(&mut Writer { sections: 0, lines: 0, target: Some((table, rest)) });
        let mut preamble = Preamble {
            magic: MAGIC,
            version: VERSION,
            kind: Self::KIND.tag(),
            length: (needed * LINE) as u64,
            layout: layout_field(Self::LAYOUT),
            sections: measured.sections as u32,
            ..Preamble::zeroed()
        };
        preamble.checksum = checksum(&preamble, &lines[1..]);
        lines[0] = bytemuck::cast(preamble);
        Ok(bytemuck::cast_slice(lines))
    }
}

impl<T: Contents> Bake for T {}

/// The workings of [`Bake`].
pub trait Contents {
    /// What the file says that it holds.
    const KIND: Kind;

    /// The name of the meshes' layout, if there are meshes.
    const LAYOUT: &'static str = "";

    /// Lists the sections, the same at every call.
    fn write(&self, writer: &mut Writer<'_>);
}

fn measure(contents: &(impl Contents + ?Sized)) -> Writer<'static> {
    let mut writer = Writer { sections: 0, lines: 0, target: None };
    contents.write(&mut writer);
    writer
}

/// Takes the sections of a file.
#[derive(Debug)]
pub struct Writer<'a> {
    sections: usize,
    lines: usize,
    /// The table and the lines that are still free, unless this only measures.
    target: Option<(&'a mut [Entry], &'a mut [Line])>,
}

impl Writer<'_> {
    /// Adds a section of `count` values, which start as zeros and which `fill` sets. An empty section
    /// is left out.
    pub(crate) fn fill<T: Pod>(&mut self, tag: Tag, count: usize, fill: impl FnOnce(&mut [T])) {
        if count == 0 {
            return;
        }
        if let Some((table, lines)) = &mut self.target {
            let length = (count * size_of::<T>()) as u64;
            table[self.sections] = Entry { tag, reserved: 0, length };
            fill(take_mut(lines, count));
        }
        self.sections += 1;
        self.lines = self.lines.saturating_add(lines_for::<T>(count));
    }

    /// Adds a section that holds a copy of `values`, unless there are none.
    pub(crate) fn values<T: Pod>(&mut self, tag: Tag, values: &[T]) {
        self.fill(tag, values.len(), |copy| copy.copy_from_slice(values));
    }

    /// Adds a section that holds one value.
    pub(crate) fn value<T: Pod>(&mut self, tag: Tag, value: &T) {
        self.values(tag, core::slice::from_ref(value));
    }

    fn total_lines(&self) -> usize {
        (1 + lines_for::<Entry>(self.sections)).saturating_add(self.lines)
    }
}
