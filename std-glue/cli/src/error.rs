//! Why a command stopped, in one line.

use std::fmt::Display;
use std::io;
use std::path::Path;

pub type Result<T = ()> = std::result::Result<T, Error>;

/// Why a command stopped. Any standard error converts to it with `?`.
#[derive(Debug)]
pub enum Error {
    /// Whoever read the results has had enough, as `head` does. That is no failure.
    ClosedPipe,
    /// One line for the user.
    Failed(String),
}

impl Error {
    /// An error with this message, folded into one line.
    pub fn new(message: impl Display) -> Self {
        let message = message.to_string();
        let lines = message.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
        Self::Failed(lines.collect::<Vec<_>>().join(" "))
    }

    /// `path: cause`
    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::new(format_args!("{}: {cause}", path.display()))
    }

    /// `path:line: cause`, with lines counted from 1.
    pub fn at_line(path: &Path, line: usize, cause: impl Display) -> Self {
        Self::new(format_args!("{}:{line}: {cause}", path.display()))
    }
}

impl<E: std::error::Error + 'static> From<E> for Error {
    fn from(error: E) -> Self {
        match (&error as &dyn std::error::Error).downcast_ref::<io::Error>() {
            Some(error) if error.kind() == io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::new(error),
        }
    }
}
