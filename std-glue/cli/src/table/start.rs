//! Where a table starts below its titles, and what separates its cells.

use super::fault::{Fault, quote};
use super::header::{self, Column, Header};
use super::number::is_number;
use super::split::{BLANKS, Splitter, comment};

const IF_TITLE: &str = "if this is a title, start it with # and a space";

pub struct Start {
    /// The line of the header or the first row.
    pub line: usize,
    pub separator: u8,
    /// Whether that line is a header with no comment mark, so that nothing above it matters.
    pub is_header: bool,
}

/// Reads down to the header or the first row. `None` if there are only comments and blank lines.
pub fn find(
    text: &str,
    columns: &[Column],
    splitters: &mut [Splitter],
) -> Result<Option<Start>, Fault> {
    let required = header::count_required(columns);
    let (mut titles, mut commented) = (Vec::new(), None::<Header>);
    for (line, text) in (1..).zip(text.lines()) {
        if let Some(text) = comment(text) {
            commented = Header::parse(text, line, columns, splitters).or(commented);
            continue;
        }
        if let Some(Header { separator, .. }) = Header::parse(text, line, columns, splitters) {
            return Ok(Some(Start { line, separator, is_header: true }));
        }
        if splitters.iter_mut().any(|splitter| splitter.cells(text).is_empty()) {
            continue;
        }
        let (splitter, numbers, width) = most_numeric(text, splitters, required);
        // An optional column may be left empty before another.
        let gaps = splitter.cells(text).iter().skip(required).filter(|it| it.is_empty()).count();
        let is_row = numbers == width || numbers + gaps == width && width <= columns.len();
        let separator = match &commented {
            _ if numbers >= required && (is_row || commented.is_some()) => splitter.separator,
            Some(header) if header.is_bare() => header.separator,
            _ => {
                titles.push((line, text));
                continue;
            }
        };
        if let Some(header) = commented.filter(|it| it.is_bare() || it.names_each_of(width)) {
            return Ok(Some(Start { line: header.line, separator, is_header: false }));
        }
        let as_wide = titles.last().filter(|(_, title)| is_as_wide(title, splitter, width));
        check_titles(&titles, columns, splitters)?;
        return match as_wide {
            None => Ok(Some(Start { line, separator, is_header: false })),
            Some(&(line, _)) => {
                let expected = header::list(columns);
                let cause = format!("these {width} cells are neither numbers nor a header");
                Err(Fault { line, cause: format!("{cause} of {expected}; {IF_TITLE}") })
            }
        };
    }
    if commented.is_some_and(|header| header.is_bare()) {
        return Ok(None);
    }
    check_titles(&titles, columns, splitters)?;
    let cause = format!("found no table; expected rows of {}", header::list(columns));
    titles.first().map_or(Ok(None), |&(line, _)| Err(Fault { line, cause }))
}

/// The first splitter that makes the line a row of numbers, or else the one that finds the most,
/// with how many it finds and in how many cells.
fn most_numeric<'a>(
    line: &str,
    splitters: &'a mut [Splitter],
    required: usize,
) -> (&'a mut Splitter, usize, usize) {
    let counted = splitters.iter_mut().rev().map(|splitter| {
        let cells = splitter.cells(line);
        let (numbers, width) = (cells.iter().filter(|cell| is_number(cell)).count(), cells.len());
        (splitter, numbers, width)
    });
    let rank = |&(_, numbers, width): &(_, usize, usize)| match numbers == width {
        true if width >= required => usize::MAX,
        _ => numbers,
    };
    counted.max_by_key(rank).expect("there is a splitter for each separator")
}

/// Whether a title has a cell for each of the `width` in the rows that `splitter` splits.
fn is_as_wide(title: &str, splitter: &mut Splitter, width: usize) -> bool {
    // Above rows with a visible separator, words are prose unless all are as short as `vx`.
    let words = header::names(&mut Splitter::new(BLANKS), title);
    let are_names =
        splitter.separator.is_ascii_whitespace() || words.iter().all(|word| word.len() <= 3);
    splitter.cells(title).len() == width || words.len() == width && are_names
}

/// Refuses a title that may be a damaged row or header.
fn check_titles(
    titles: &[(usize, &str)],
    columns: &[Column],
    splitters: &mut [Splitter],
) -> Result<(), Fault> {
    let (expected, required) = (header::list(columns), header::count_required(columns));
    for &(line, title) in titles {
        let refuse = |cause| Err(Fault { line, cause });
        // A stray quote must not hide the cells after it.
        let title = &title.replacen('"', "", title.matches('"').count() % 2);
        let (splitter, numbers, width) = most_numeric(title, splitters, required);
        if 2 * numbers > width {
            return refuse(match splitter.cells(title).iter().find(|cell| !is_number(cell)) {
                Some(cell) => format!("{} is not a number; expected {expected}", quote(cell)),
                None => format!("{width} values, but expected {expected}"),
            });
        }
        let digits = title.trim_start().trim_start_matches(['"', '+', '-', '−', '.']);
        if digits.starts_with(|c: char| c.is_ascii_digit()) {
            let cause = format!("{} starts with a number", quote(title.trim()));
            return refuse(format!("{cause} but is not a row of {expected}; {IF_TITLE}"));
        }
        for splitter in &mut *splitters {
            let names = header::names(splitter, title);
            let is_named = |column: &&Column| names.iter().any(|name| column.is_named(name));
            let is_wide = splitter.separator != BLANKS && names.len() >= required;
            if let Some(missing) = columns.iter().find(|column| !is_named(column))
                && (is_wide || columns.iter().filter(is_named).count() >= 2)
            {
                let name = missing.names[0];
                return refuse(format!("the header has no {name} column; expected {expected}"));
            }
        }
    }
    Ok(())
}
