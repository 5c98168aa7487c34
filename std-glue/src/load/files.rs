//! Reads a model's file, and says where those that it refers to may come from.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::error::LoadError;
use super::limits::check;

pub(super) type Resolver<'a> = &'a dyn Fn(&str) -> std::io::Result<Vec<u8>>;

/// Where the files that a model refers to may come from.
pub(super) struct References<'a> {
    /// The model's own path, whose folder is always allowed.
    pub model: Option<&'a Path>,
    pub folders: &'a [PathBuf],
    pub resolver: Option<Resolver<'a>>,
}

/// Reads a whole file of at most `limit` bytes. It may be a pipe, whose length is not known.
pub(super) fn read_within(path: &Path, limit: u64) -> Result<Vec<u8>, LoadError> {
    check("bytes", path.metadata().map_err(|error| LoadError::io(&error))?.len(), limit)?;
    let bytes = read_start(path, limit.saturating_add(1))?;
    check("bytes", bytes.len() as u64, limit).map(|()| bytes)
}

/// Reads a file to its end, or to `most` bytes.
pub(super) fn read_start(path: &Path, most: u64) -> Result<Vec<u8>, LoadError> {
    let read = || {
        let file = std::fs::File::open(path)?;
        let mut bytes = Vec::new();
        bytes
            .try_reserve_exact(file.metadata()?.len().min(most).try_into().unwrap_or(usize::MAX))?;
        file.take(most).read_to_end(&mut bytes).map(|_| bytes)
    };
    read().map_err(|error| LoadError::io(&error))
}
