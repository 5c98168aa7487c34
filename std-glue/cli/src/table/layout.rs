//! Finding where a table starts, what separates its cells, and which column is which.

use super::text::{self, Separator};
use super::{Column, Fault, number};

/// How the rows of one file are to be read.
pub struct Layout<'a, const N: usize> {
    pub separator: Separator,
    /// For each column asked for, its place in a row.
    pub places: [Option<usize>; N],
    /// The text from the first row on.
    pub body: &'a str,
    pub body_line: usize,
    header: Option<Vec<String>>,
}

impl<'a, const N: usize> Layout<'a, N> {
    /// Reads down to the header or the first row of numbers. `None` if the file is blank.
    pub fn find<T>(text: &'a str, columns: &[Column<T>; N]) -> Result<Option<Self>, Fault> {
        let required = required(columns);
        // The first line that could be neither read nor safely passed over as a title.
        let mut doubt = None;
        let mut first_title = None;
        let mut rest = text;
        for (line, row) in (1..).zip(text.split_inclusive('\n')) {
            let from_here = rest;
            rest = &rest[row.len()..];
            // NumPy and gnuplot write the header as a comment.
            let comment = text::comment(row);
            let splits = Separator::ALL.map(|s| (s, text::cells(comment.unwrap_or(row), s)));
            for (separator, cells) in &splits {
                let places = columns.each_ref().map(|column| place_of(column, cells));
                let is_prose = comment.is_some() && cells.len() > places.iter().flatten().count();
                if places[..required].iter().all(Option::is_some) && !is_prose {
                    check_repeats(cells, columns).map_err(|cause| Fault { line, cause })?;
                    let (separator, header) = (*separator, Some(cells.clone()));
                    let found = Self { separator, places, body: rest, body_line: line + 1, header };
                    return Ok(Some(found.with_separator_of_rows(comment.is_some(), required)));
                }
            }
            if comment.is_some() || splits.iter().any(|(_, cells)| cells.is_empty()) {
                continue;
            }
            if let Some(separator) = separator_of_numbers(&splits, required) {
                let places = std::array::from_fn(Some);
                let found =
                    Self { separator, places, body: from_here, body_line: line, header: None };
                return doubt.map_or(Ok(Some(found)), Err);
            }
            doubt = doubt.or_else(|| Some(Fault { line, cause: not_a_title(&splits, columns)? }));
            first_title.get_or_insert(line);
        }
        let cause = format!("found no table; expected rows of {}", names(columns));
        doubt.or(first_title.map(|line| Fault { line, cause })).map_or(Ok(None), Err)
    }

    /// A header in a comment need not be separated as its rows are.
    fn with_separator_of_rows(mut self, header_is_comment: bool, required: usize) -> Self {
        let mut rows = self.body.lines().filter(|row| text::comment(row).is_none());
        if header_is_comment && let Some(row) = rows.find(|row| !row.trim().is_empty()) {
            let splits = Separator::ALL.map(|s| (s, text::cells(row, s)));
            self.separator = separator_of_numbers(&splits, required).unwrap_or(self.separator);
        }
        self
    }

    pub fn is_header(&self, cells: &[&str]) -> bool {
        self.header.as_ref().is_some_and(|header| header == cells)
    }

    /// Refuses a row with more cells than there are columns, since its values may have shifted.
    pub fn check_width<T>(&self, cells: &[&str], columns: &[Column<T>; N]) -> Result<(), String> {
        let count = cells.len();
        let mut cause = match &self.header {
            Some(header) if count > header.len() => {
                format!("{count} values, but the header names {}", header.len())
            }
            None if count > N => {
                format!("{count} values, but expected {}; add a header", names(columns))
            }
            _ => return Ok(()),
        };
        if self.separator == Separator::COMMA {
            cause += "; if these are decimal commas, separate the values with semicolons";
        }
        Err(cause)
    }

    /// The header's names for the columns that nobody asked for.
    pub fn ignored(&self) -> Vec<String> {
        let header = self.header.iter().flatten().enumerate();
        let unread =
            header.filter(|(place, name)| !self.places.contains(&Some(*place)) && !name.is_empty());
        unread.map(|(_, name)| name.escape_debug().to_string()).collect()
    }
}

/// One line, split at each separator.
type Splits = [(Separator, Vec<String>)];

/// The separator, if any, that splits a line into enough cells, all of them numbers.
fn separator_of_numbers(splits: &Splits, required: usize) -> Option<Separator> {
    let is_row = |cells: &[String]| cells.len() >= required && count_numbers(cells) == cells.len();
    splits.iter().find(|(_, cells)| is_row(cells)).map(|&(separator, _)| separator)
}

fn count_numbers(cells: &[String]) -> usize {
    cells.iter().filter(|cell| number::looks_like_one(cell)).count()
}

/// What is wrong with a line that looks like a damaged row or header, or `None` for a title.
fn not_a_title<T>(splits: &Splits, columns: &[Column<T>]) -> Option<String> {
    let expected = names(columns);
    let required = required(columns);
    let (_, cells) = splits.iter().rev().max_by_key(|(_, cells)| count_numbers(cells))?;
    if 2 * count_numbers(cells) > cells.len() {
        return Some(match cells.iter().find(|cell| !number::looks_like_one(cell)) {
            Some(cell) => format!("{} is not a number; expected {expected}", number::quote(cell)),
            None => format!("{} values, but expected {expected}", cells.len()),
        });
    }
    splits.iter().find_map(|(separator, cells)| {
        let known = columns.iter().filter(|column| place_of(column, cells).is_some()).count();
        // Words between blanks are a title, unless they are names of columns.
        let is_wide = *separator != Separator::Blanks && cells.len() >= required;
        let missing =
            columns[..required].iter().find(|column| place_of(column, cells).is_none())?;
        (known >= 2 || is_wide)
            .then(|| format!("the header has no {} column; expected {expected}", missing.names[0]))
    })
}

fn check_repeats<T>(header: &[String], columns: &[Column<T>]) -> Result<(), String> {
    let is_repeated = |column| header.iter().filter(|cell| is_named(column, cell)).count() > 1;
    match columns.iter().find(|&column| is_repeated(column)) {
        Some(column) => Err(format!("the header has more than one {} column", column.names[0])),
        None => Ok(()),
    }
}

fn place_of<T>(column: &Column<T>, header: &[String]) -> Option<usize> {
    header.iter().position(|cell| is_named(column, cell))
}

/// Compares names without their case, word breaks or a unit in brackets: `T Max (m)` is `t_max`.
fn is_named<T>(column: &Column<T>, cell: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        let name = name.chars().take_while(|c| !"([".contains(*c));
        name.filter(|c| !c.is_whitespace() && !"_-.*".contains(*c)).map(|c| c.to_ascii_lowercase())
    }
    column.names.iter().any(|name| letters(name).eq(letters(cell)))
}

fn required<T>(columns: &[Column<T>]) -> usize {
    columns.iter().take_while(|column| column.default.is_none()).count()
}

/// `x,y,z[,w]`
fn names<T>(columns: &[Column<T>]) -> String {
    let (required, optional) = columns.split_at(required(columns));
    let required: Vec<_> = required.iter().map(|column| column.names[0]).collect();
    optional.iter().fold(required.join(","), |list, column| list + "[," + column.names[0] + "]")
}
