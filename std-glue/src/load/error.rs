//! Why a file could not be loaded, and where in it.

use std::fmt;
use std::path::{Path, PathBuf};

/// The broad cause of an [`LoadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadErrorKind {
    /// The file, or one that it refers to, could not be read.
    Io(std::io::ErrorKind),
    /// Neither the contents nor the extension are those of a known format.
    UnknownFormat,
    /// The file may be sound, but uses something that cannot be read.
    Unsupported,
    /// The file breaks the rules of its format, or is cut short.
    Damaged,
    /// The file is sound, but holds nothing to collide with.
    Empty,
    /// The file exceeds one of the [`Limits`](super::Limits).
    Limit,
    /// A coordinate or a transform is beyond what can be built.
    OutOfRange,
    /// The file refers to another that the loader may not read.
    Forbidden,
}

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Location {
    /// A line of text, counted from 1.
    Line(usize),
    /// A byte, counted from 0.
    Offset(usize),
}

/// A failed load. It prints as one line with the file, the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadError(Box<Details>);

/// Boxed, so that the results passed about in parsing loops stay small.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: LoadErrorKind,
    path: Option<PathBuf>,
    location: Option<Location>,
    cause: String,
}

impl LoadError {
    /// The broad cause.
    pub fn kind(&self) -> LoadErrorKind {
        self.0.kind
    }

    /// The file, if the load began from a path.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// Where in the file the fault lies, if it has one place.
    pub fn location(&self) -> Option<Location> {
        self.0.location
    }

    #[cold]
    pub(crate) fn new(kind: LoadErrorKind, cause: impl Into<String>) -> Self {
        let cause = printable(&cause.into());
        Self(Box::new(Details { kind, path: None, location: None, cause }))
    }

    pub(crate) fn damaged(cause: impl Into<String>) -> Self {
        Self::new(LoadErrorKind::Damaged, cause)
    }

    pub(crate) fn unsupported(cause: impl Into<String>) -> Self {
        Self::new(LoadErrorKind::Unsupported, cause)
    }

    pub(crate) fn io(error: &std::io::Error) -> Self {
        Self::new(LoadErrorKind::Io(error.kind()), error.to_string())
    }

    /// Sets the place, unless a more exact one is known already.
    pub(crate) fn at(mut self, location: Location) -> Self {
        self.0.location.get_or_insert(location);
        self
    }

    /// Puts what the error concerns before its cause.
    pub(crate) fn about(mut self, subject: &str) -> Self {
        self.0.cause = format!("{}: {}", printable(subject), self.0.cause);
        self
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.0.path = Some(path.to_owned());
        self
    }
}

/// A cause may quote the file, which must not break the line or drive a terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.path().map(Path::display), self.location()) {
            (Some(path), Some(Location::Line(line))) => write!(f, "{path}:{line}: ")?,
            (Some(path), Some(Location::Offset(byte))) => write!(f, "{path}: offset {byte}: ")?,
            (Some(path), None) => write!(f, "{path}: ")?,
            (None, Some(Location::Line(line))) => write!(f, "line {line}: ")?,
            (None, Some(Location::Offset(byte))) => write!(f, "offset {byte}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.0.cause)
    }
}

impl std::error::Error for LoadError {}
