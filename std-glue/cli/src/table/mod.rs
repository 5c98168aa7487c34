//! Tables of numbers, read from CSV as people save it.
//!
//! Data runs one way: bytes → [`text`] → [`layout`] (separator, header) → rows of [`number`]s.
//! A row is never skipped or guessed at: what could be read in two ways is an error.

mod layout;
mod number;
#[cfg(test)]
mod tests;
mod text;

use std::io::Read;
use std::path::Path;

use self::layout::Layout;
use self::number::{Number, Numbers};
use crate::error::{Error, Result};
use crate::output;

/// A column that a command reads. Optional columns come last.
#[derive(Clone, Copy)]
pub struct Column<T> {
    /// Its name, then other names that a header may give it.
    names: &'static [&'static str],
    default: Option<T>,
}

impl<T> Column<T> {
    pub const fn required(names: &'static [&'static str]) -> Self {
        Self { names, default: None }
    }

    /// A column that is `default` where it is absent or empty.
    pub const fn optional(names: &'static [&'static str], default: T) -> Self {
        Self { names, default: Some(default) }
    }
}

/// The rows of a file, with their values in the order that the columns were asked for.
pub struct Table<T, const N: usize> {
    pub rows: Vec<[T; N]>,
    /// The line of each row, counted from 1.
    pub lines: Vec<usize>,
    /// The header's names for columns that were not asked for.
    ignored: Vec<String>,
}

/// What is wrong, and on which line.
#[derive(Debug)]
struct Fault {
    line: usize,
    cause: String,
}

/// Reads `columns` from the file at `path`, or from standard input if that is `-`.
///
/// `nan` and `inf` are numbers here: what they mean is up to the command.
pub fn read<T: Number, const N: usize>(
    path: &Path,
    columns: &[Column<T>; N],
) -> Result<Table<T, N>> {
    let (path, bytes) = if path == Path::new("-") {
        let mut bytes = Vec::new();
        (Path::new("standard input"), std::io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (path, std::fs::read(path))
    };
    let bytes = bytes.map_err(|error| Error::in_file(path, error))?;
    let table =
        parse(&bytes, columns).map_err(|fault| Error::at_line(path, fault.line, fault.cause))?;
    if !table.ignored.is_empty() {
        // One of them may be an optional column, misspelt.
        let names = table.ignored.join(", ");
        output::note(format_args!("hitscan: {}: ignoring columns: {names}", path.display()));
    }
    Ok(table)
}

/// The text of a file in any encoding that a table may have, or in Latin-1, unless it is binary.
pub fn text_of(bytes: &[u8]) -> Option<String> {
    text::decode(bytes, text::utf8_or_latin1).ok()
}

fn parse<T: Number, const N: usize>(
    bytes: &[u8],
    columns: &[Column<T>; N],
) -> std::result::Result<Table<T, N>, Fault> {
    // Numbers and column names are ASCII, so a legacy code page loses nothing that is read.
    let text = text::decode(bytes, String::from_utf8_lossy)?;
    let mut table = Table { rows: Vec::new(), lines: Vec::new(), ignored: Vec::new() };
    let Some(layout) = Layout::find(&text, columns)? else { return Ok(table) };
    let mut numbers = Numbers::new(layout.separator);
    let check = |aside: text::Aside| layout.check_aside(aside, columns);
    text::for_each_row(layout.body, layout.body_line, layout.separator, check, |line, cells| {
        let fault = |cause| Fault { line, cause };
        if layout.is_header(cells) {
            return Ok(()); // Files that were joined end to end repeat it.
        }
        layout.check_width(cells, columns).map_err(fault)?;
        let mut row = [T::default(); N];
        for ((value, column), place) in row.iter_mut().zip(columns).zip(layout.places) {
            let name = column.names[0];
            *value = match place.and_then(|place| cells.get(place)).filter(|c| !c.is_empty()) {
                Some(cell) => numbers.read(cell, line).map_err(|e| fault(format!("{name}: {e}"))),
                None => column.default.ok_or_else(|| fault(format!("{name} is missing"))),
            }?;
        }
        table.rows.push(row);
        table.lines.push(line);
        Ok(())
    })?;
    numbers.finish()?;
    table.ignored = layout.ignored();
    Ok(table)
}
