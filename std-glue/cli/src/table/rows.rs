//! Reads each line of a table as a comment, a header or a row.

use std::collections::BTreeSet;

use super::fault::{Fault, quote};
use super::header::{self, Column, Header};
use super::number::{Numbers, Precision, is_number};
use super::split::{BLANKS, SEPARATORS, Splitter, comment, unquote};
use super::start::{self, Start};

const MARK_IN_CELL: &str = "ambiguous: a comment mark here may be part of a cell; put that cell in \
                            double quotes, or delete the comment";

/// Gives `visit` the line of each row, counted from 1, and its value in each of `columns`.
/// Returns a warning if there is one. `nan` and `inf` are numbers here.
pub fn parse(
    text: &str,
    columns: &[Column],
    precision: Precision,
    visit: &mut dyn FnMut(usize, &[f64]),
) -> Result<Option<String>, Fault> {
    let splitters = &mut SEPARATORS.map(Splitter::new);
    let start = start::find(text, columns, splitters)?;
    let mut read = |start: Start| {
        let mut table = Table {
            columns,
            numbers: Numbers::new(start.separator, precision),
            header: Header::implied(columns),
            commented: Vec::new(),
            last_row: 0,
            ignored: BTreeSet::new(),
        };
        table.read(text, &start, splitters, visit)?;
        table.numbers.finish().map(|()| Vec::from_iter(table.ignored))
    };
    if let Some(start) = start {
        // One of them may be an optional column, misspelt.
        let ignored = read(start)?;
        return Ok(
            (!ignored.is_empty()).then(|| format!("ignoring columns: {}", ignored.join(", ")))
        );
    }
    // What looks like a comment may be a row of errors, under any separator.
    for separator in SEPARATORS {
        read(Start { line: usize::MAX, separator, is_header: false })?;
    }
    let has_comments = text.lines().any(|line| comment(line).is_some());
    Ok(has_comments.then(|| "there are no rows, only comments".to_owned()))
}

struct Table<'a> {
    columns: &'a [Column],
    numbers: Numbers,
    /// The header in force.
    header: Header,
    /// The comments since the last row or header that name the columns. The next row tells
    /// whether they are headers, as NumPy and gnuplot write them, or prose.
    commented: Vec<Header>,
    /// The line of the last row, or 0.
    last_row: usize,
    ignored: BTreeSet<String>,
}

impl Table<'_> {
    fn read(
        &mut self,
        text: &str,
        start: &Start,
        splitters: &mut [Splitter],
        visit: &mut dyn FnMut(usize, &[f64]),
    ) -> Result<(), Fault> {
        let mut splitter = Splitter::new(start.separator);
        let own = &mut Splitter::new(start.separator);
        let mut values = vec![0.0; self.columns.len()];
        let mut lines =
            (1..).zip(text.lines()).skip(if start.is_header { start.line - 1 } else { 0 });
        while let Some((line, text)) = lines.next() {
            let fault = |cause| Fault { line, cause };
            if let Some(comment) = comment(text) {
                match Header::parse(comment, line, self.columns, splitters) {
                    Some(header) => self.commented.push(header),
                    None => self.check_comment(text, &mut splitter).map_err(fault)?,
                }
                continue;
            } else if line < start.line {
                continue;
            }

            let (row, remark) = splitter.split_comment(text);
            let (mut quotes, mut spans_lines) = (0, false);
            let cells = splitter.record(row, &mut || {
                let (_, next) = lines.next()?;
                quotes += next.matches('"').count();
                spans_lines |= !next.trim().is_empty();
                Some(next)
            });
            if spans_lines && (quotes + row.matches('"').count()) % 2 == 1 {
                return Err(fault("a quote opens here and never closes".into()));
            } else if cells.is_empty() {
                continue;
            }
            let is_word = |cell: &&str| !cell.starts_with(|c: char| c.is_ascii_digit() || c == '-');
            if self.header.required_places().any(|place| cells.get(place).is_none_or(is_word))
                && let Some(header) =
                    Header::parse(text, line, self.columns, std::slice::from_mut(own))
            {
                self.commented.clear();
                self.set_header(header)?;
                continue;
            }
            self.choose_commented_header(cells.len())?;
            self.check_remark(row, remark, start.separator).map_err(fault)?;
            self.read_row(&cells, line, start.separator, &mut values).map_err(fault)?;
            self.last_row = line;
            visit(line, &values);
        }
        Ok(())
    }

    fn set_header(&mut self, header: Header) -> Result<(), Fault> {
        header.check_repeats(self.columns)?;
        let names = header.names.iter().enumerate();
        let ignored = names.filter(|(place, name)| header.ignores(*place) && !name.is_empty());
        self.ignored.extend(ignored.map(|(_, name)| name.clone()));
        self.header = header;
        Ok(())
    }

    /// Decides whether a comment above a row of `width` cells is its header.
    fn choose_commented_header(&mut self, width: usize) -> Result<(), Fault> {
        if self.commented.is_empty() {
            return Ok(());
        }
        let current = &self.header;
        let is_first = self.last_row == 0 && current.names.is_empty();
        // A comment that repeats some of the header changes nothing.
        self.commented.retain(|comment| {
            let agrees = |(own, current): (&Option<_>, _)| own.is_none() || own == current;
            is_first
                || !comment.is_bare()
                || !comment.places.iter().zip(&current.places).all(agrees)
        });
        let is_header = |comment: &Header| {
            comment.names_each_of(width)
                || comment.is_bare() && (is_first || width < comment.width())
        };
        let (mut headers, prose): (Vec<_>, Vec<_>) = self.commented.drain(..).partition(is_header);
        let header = headers.pop();
        let doubtful = match &header {
            Some(header) => {
                // Where files were joined, a header follows rows. Prose may chance to be as wide.
                let replaces = is_first || self.last_row > current.line && header.is_bare();
                let rival = headers.iter().find(|other| other.places != header.places);
                rival.or(Some(header).filter(|_| !replaces && header.places != current.places))
            }
            None => prose.iter().find(|comment| {
                let is_reordered = !comment.required_places().is_sorted();
                let mut places = comment.places.iter().zip(&current.places).take(width);
                let is_other_reading = comment.required_places().all(|place| place < width)
                    && places.any(|(own, current)| own != current);
                if is_first {
                    is_reordered || is_other_reading
                } else {
                    is_reordered && is_other_reading
                }
            }),
        };
        if let Some(&Header { line, .. }) = doubtful {
            let cause = format!(
                "this comment is ambiguous, as it may or may not be the header of rows of {width} \
                 values; write one header without the mark, or reword the comment"
            );
            return Err(Fault { line, cause });
        }
        header.map_or(Ok(()), |header| self.set_header(header))
    }

    /// Refuses a line that starts with a comment mark but has the shape of a row.
    fn check_comment(&self, text: &str, splitter: &mut Splitter) -> Result<(), String> {
        let separator = splitter.separator;
        let cells = splitter.cells(text.trim_start());
        for header in self.commented.last().into_iter().chain([&self.header]) {
            if !header.is_shape_of_row(&cells, separator) {
                continue;
            }
            let Some(column) = header.places.iter().position(|&place| place == Some(0)) else {
                return Err(MARK_IN_CELL.into());
            };
            // Neither `# text` nor `#1.5` is a spreadsheet's error, but `####` is.
            let rest = cells[0].trim_start_matches(['#', '%', '/']);
            let is_mark_alone = rest.is_empty() && cells[0].len() <= 2;
            if !(is_mark_alone || rest.starts_with(char::is_whitespace) || is_number(unquote(rest)))
            {
                let (name, cell) = (self.columns[column].names[0], quote(cells[0]));
                let advice = "if this is a comment, put a space after its mark";
                return Err(format!("{name}: {cell} is not a number; {advice}"));
            }
        }
        Ok(())
    }

    /// Refuses a comment at the end of a row if it starts in an ignored column and hides another.
    fn check_remark(&self, row: &str, remark: &str, separator: u8) -> Result<(), String> {
        if remark.is_empty() || separator == BLANKS {
            return Ok(());
        }
        let [place, more] = [row, remark].map(|text| text.matches(char::from(separator)).count());
        let is_hidden = |other: &usize| (place + 1..=place + more).contains(other);
        match self.header.ignores(place) && self.header.places.iter().flatten().any(is_hidden) {
            true => Err(MARK_IN_CELL.into()),
            false => Ok(()),
        }
    }

    fn read_row(
        &mut self,
        cells: &[&str],
        line: usize,
        separator: u8,
        values: &mut [f64],
    ) -> Result<(), String> {
        // With a cell too many, the values may have shifted.
        if cells.len() > self.header.width() {
            let expected = match self.header.names.len() {
                0 => format!("expected {}; add a header", header::list(self.columns)),
                names => format!("the header names {names}"),
            };
            let advice = match separator {
                b',' => "; if these are decimal commas, separate the values with semicolons",
                _ => "",
            };
            return Err(format!("{} values, but {expected}{advice}", cells.len()));
        }
        for ((value, column), place) in values.iter_mut().zip(self.columns).zip(&self.header.places)
        {
            let name = column.names[0];
            *value = match place.and_then(|place| cells.get(place)).filter(|cell| !cell.is_empty())
            {
                Some(cell) => self.numbers.read(cell, line).map_err(|e| format!("{name}: {e}"))?,
                None => column.default.ok_or_else(|| format!("{name} is missing"))?,
            };
        }
        Ok(())
    }
}
