//! Opening a CSV argument, for which `-` is standard input.

use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};
use crate::save::Outputs;
use crate::table::{self, Column, Precision};
use crate::{output, text};

/// What messages call the file.
pub fn name(path: &Path) -> &Path {
    if path == Path::new("-") { Path::new("standard input") } else { path }
}

/// Gives `visit` the line of each row, and its value in each of `columns`.
pub fn read(
    path: &Path,
    columns: &[Column],
    precision: Precision,
    visit: &mut dyn FnMut(usize, &[f64]),
) -> Result {
    let bytes = if path == Path::new("-") {
        let mut bytes = Vec::new();
        std::io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        Outputs::STANDARD.protect(path)?;
        std::fs::read(path)
    };
    let path = name(path);
    let bytes = bytes.map_err(|error| Error::in_file(path, error))?;
    let binary =
        || Error::at_line(path, 1, "not a text file, as it has zero bytes; save the table as CSV");
    let warning =
        table::parse(&text::decode(&bytes).ok_or_else(binary)?, columns, precision, visit)
            .map_err(|fault| Error::at_line(path, fault.line, fault.cause))?;
    warning.iter().for_each(|warning| output::warn(format_args!("{}: {warning}", path.display())));
    Ok(())
}

/// The rows, in single precision.
pub fn single<const N: usize>(path: &Path, columns: &[Column; N]) -> Result<Vec<[f32; N]>> {
    let mut rows = Vec::new();
    read(path, columns, Precision::Single, &mut |_, row| {
        rows.push(std::array::from_fn(|column| row[column] as f32));
    })?;
    Ok(rows)
}
