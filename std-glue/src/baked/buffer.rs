//! Bytes on the heap that are aligned as baked data must be.

use std::fmt;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;

use hitscan_core::Line;
use hitscan_core::baked::{Bake, BakedError};

use crate::memory::zeroed_lines;

/// Bytes aligned to 64, which a `Vec<u8>` is not. It dereferences to them.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Buffer {
    lines: Box<[Line]>,
    length: usize,
}

impl Buffer {
    /// The baked file of a view, or of a [`Named`](super::Named) one.
    ///
    /// # Errors
    /// If the CPU is big-endian.
    pub fn bake(view: &impl Bake) -> Result<Self, BakedError> {
        let mut lines = zeroed_lines(view.baked_lines());
        let length = view.bake_into(&mut lines)?.len();
        Ok(Self { lines, length })
    }

    /// The contents of a file, unchecked.
    ///
    /// # Errors
    /// If the file cannot be read.
    pub fn read(path: impl AsRef<Path>) -> io::Result<Self> {
        let mut file = std::fs::File::open(path)?;
        let length = usize::try_from(file.metadata()?.len()).map_err(io::Error::other)?;
        let mut buffer = Self::zeros(length);
        file.read_exact(Line::bytes_mut(&mut buffer.lines).split_at_mut(length).0)?;
        // A pipe has no length.
        let mut more = Vec::new();
        file.read_to_end(&mut more)?;
        Ok(if more.is_empty() { buffer } else { Self::from(&[&buffer[..], &more].concat()[..]) })
    }

    fn zeros(length: usize) -> Self {
        Self { lines: zeroed_lines(length.div_ceil(size_of::<Line>())), length }
    }
}

impl From<&[u8]> for Buffer {
    fn from(bytes: &[u8]) -> Self {
        let mut buffer = Self::zeros(bytes.len());
        Line::bytes_mut(&mut buffer.lines)[..bytes.len()].copy_from_slice(bytes);
        buffer
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &Line::bytes(&self.lines)[..self.length]
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl fmt::Debug for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Buffer").field("length", &self.length).finish_non_exhaustive()
    }
}
