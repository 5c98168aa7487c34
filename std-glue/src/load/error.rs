//! Why a file could not be loaded, and where in it.

use std::fmt;
use std::path::{Path, PathBuf};

/// The broad cause of a [`LoadError`].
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
    limit: Option<&'static str>,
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

    /// The name of the field of [`Limits`](super::Limits) that the file exceeds, if that is the fault.
    pub fn limit(&self) -> Option<&'static str> {
        self.0.limit
    }

    #[cold]
    pub(crate) fn new(kind: LoadErrorKind, cause: impl Into<String>) -> Self {
        let cause = printable(&cause.into());
        Self(Box::new(Details { kind, path: None, location: None, cause, limit: None }))
    }

    pub(crate) fn over_limit(name: &'static str, cause: String) -> Self {
        let mut error = Self::new(LoadErrorKind::Limit, cause);
        error.0.limit = Some(name);
        error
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

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_place(f, self.path(), self.location())?;
        f.write_str(&self.0.cause)
    }
}

impl std::error::Error for LoadError {}

/// A flaw in a file that loaded all the same. It prints as one line, as an error does.
///
/// All the flaws of one kind make one warning, which has the place of the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub(super) path: Option<PathBuf>,
    pub(super) location: Location,
    pub(super) cause: &'static str,
    pub(super) count: usize,
}

impl Warning {
    /// Where the flaw first occurs.
    pub fn location(&self) -> Location {
        self.location
    }

    /// How often it occurs.
    pub fn count(&self) -> usize {
        self.count
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_place(f, self.path.as_deref(), Some(self.location))?;
        f.write_str(self.cause)?;
        if self.count > 1 { write!(f, " (and {} more)", self.count - 1) } else { Ok(()) }
    }
}

fn write_place(f: &mut fmt::Formatter, path: Option<&Path>, at: Option<Location>) -> fmt::Result {
    match (path.map(|path| printable(&path.to_string_lossy())), at) {
        (Some(path), Some(Location::Line(line))) => write!(f, "{path}:{line}: "),
        (Some(path), Some(Location::Offset(byte))) => write!(f, "{path}: offset {byte}: "),
        (Some(path), None) => write!(f, "{path}: "),
        (None, Some(Location::Line(line))) => write!(f, "line {line}: "),
        (None, Some(Location::Offset(byte))) => write!(f, "offset {byte}: "),
        (None, None) => Ok(()),
    }
}

/// Text from a file, without the characters that could break a line, drive a terminal or reverse
/// the direction of what follows.
fn printable(text: &str) -> String {
    let is_bidi = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|c: char| c.is_control() || is_bidi(c), "\u{fffd}")
}
