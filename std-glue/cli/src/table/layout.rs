//! Finding where a table starts, what separates its cells, and which column is which.

use super::text::{self, Aside, Separator};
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
        let (mut first_title, mut last_title) = (None, None);
        // Comments that name the columns among other words: headers or prose, as the rows will tell.
        let mut wordy = Vec::new();
        let mut rest = text;
        for (line, row) in (1..).zip(text.split_inclusive('\n')) {
            let from_here = rest;
            rest = &rest[row.len()..];
            // NumPy and gnuplot write the header as a comment.
            let comment = text::comment(row);
            for separator in Separator::ALL {
                let cells = text::names(comment.unwrap_or(row), separator);
                let places = columns.each_ref().map(|column| place_of(column, &cells));
                if places[..required].iter().any(Option::is_none) {
                    continue;
                }
                let is_wordy = comment.is_some() && cells.len() > places.iter().flatten().count();
                let header = Some(cells);
                let found = Self { separator, places, body: rest, body_line: line + 1, header };
                if !is_wordy {
                    found.check_repeats(columns)?;
                    return Ok(Some(found.with_separator_of_rows(comment.is_some(), required)));
                }
                wordy.push(found);
                break;
            }
            let splits = Separator::ALL.map(|s| (s, text::cells(row, s)));
            if comment.is_some() || splits.iter().any(|(_, cells)| cells.is_empty()) {
                continue;
            }
            let numeric = separator_of_numbers(&splits, required);
            let (separator, cells) = match splits.iter().find(|(s, _)| Some(*s) == numeric) {
                Some(split) => split,
                None => most_numeric(&splits),
            };
            if count_numbers(cells) >= required {
                let wordy = std::mem::take(&mut wordy);
                if let Some(found) = Self::header_among(wordy, cells.len(), columns)? {
                    return Ok(Some(Self { separator: *separator, ..found }));
                }
            }
            if let Some(separator) = numeric {
                let places = std::array::from_fn(Some);
                let found =
                    Self { separator, places, body: from_here, body_line: line, header: None };
                let above =
                    last_title.filter(|&(_, title)| is_as_wide(title, separator, cells.len()));
                let doubt = doubt.or(above.map(|(line, _)| {
                    let (expected, width) = (names(columns), cells.len());
                    let cause = format!(
                        "these {width} cells are neither numbers nor a header of {expected}; {IF_TITLE}"
                    );
                    Fault { line, cause }
                }));
                return doubt.map_or(Ok(Some(found)), Err);
            }
            doubt =
                doubt.or_else(|| Some(Fault { line, cause: not_a_title(row, &splits, columns)? }));
            first_title.get_or_insert(line);
            last_title = Some((line, row));
        }
        let cause = format!("found no table; expected rows of {}", names(columns));
        // Below a header, what passed for comments may yet be rows.
        doubt.or(first_title.map(|line| Fault { line, cause })).map_or(Ok(wordy.pop()), Err)
    }

    /// Which of the comments that name the columns among other words is the header of rows that
    /// have `width` cells. Fails if one may be the header or not, and that changes the reading.
    fn header_among<T>(
        comments: Vec<Self>,
        width: usize,
        columns: &[Column<T>; N],
    ) -> Result<Option<Self>, Fault> {
        let is_as_wide = |comment: &Self| {
            // In `columns: x y z`, the first word may name no column.
            comment.names().len() == width && !comment.names()[0].ends_with(':')
        };
        let (mut headers, others): (Vec<_>, Vec<_>) = comments.into_iter().partition(is_as_wide);
        let header = headers.pop();
        let doubtful = match &header {
            Some(header) => headers.iter().find(|other| other.places != header.places),
            None => others.iter().find(|other| other.contradicts_order(width, required(columns))),
        };
        if let Some(comment) = doubtful {
            return Err(comment.fault(format!(
                "this comment is ambiguous, as it may or may not be the header of rows of {width} \
                 values; write one header, with a name for each value, or reword the comment"
            )));
        }
        header.map(|header| header.check_repeats(columns).map(|()| header)).transpose()
    }

    /// Whether this header would read a row of `width` cells otherwise than no header does.
    fn contradicts_order(&self, width: usize, required: usize) -> bool {
        let needed = &self.places[..required];
        let fits = needed.iter().flatten().all(|&place| place < width);
        !needed.is_sorted() || fits && (0..width.min(N)).any(|at| self.places[at] != Some(at))
    }

    fn check_repeats<T>(&self, columns: &[Column<T>]) -> Result<(), Fault> {
        let count = |column| self.names().iter().filter(|cell| is_named(column, cell)).count();
        match columns.iter().find(|&column| count(column) > 1) {
            Some(column) => {
                Err(self.fault(format!("the header has more than one {} column", column.names[0])))
            }
            None => Ok(()),
        }
    }

    /// The header's cells, if there is one.
    fn names(&self) -> &[String] {
        self.header.as_deref().unwrap_or_default()
    }

    /// A fault in the header.
    fn fault(&self, cause: String) -> Fault {
        Fault { line: self.body_line - 1, cause }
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
        // A name that holds a unit may span several cells.
        let names = self.names().iter().flat_map(|name| name.split_whitespace());
        self.header.is_some() && names.eq(cells.iter().flat_map(|cell| cell.split_whitespace()))
    }

    /// Refuses a comment or remark whose mark may be text in an ignored column, with data after it.
    pub fn check_aside<T>(&self, aside: Aside, columns: &[Column<T>; N]) -> Result<(), String> {
        let is_ignored = |place| place < self.names().len() && !self.places.contains(&Some(place));
        let may_be_data = match (aside, self.separator) {
            (Aside::Comment(line), separator) if is_ignored(0) => {
                // With a letter before it, the mark is a part of the first cell.
                let cells = text::cells(&format!("a{}", line.trim_start()), separator);
                let needed = &self.places[..required(columns)];
                let values = needed.iter().flatten().filter_map(|&place| cells.get(place));
                let numbers = values.filter(|cell| number::looks_like_one(cell)).count();
                let fits = separator != Separator::Blanks || cells.len() <= self.names().len();
                fits && 2 * numbers > needed.len()
            }
            (Aside::Remark { row, remark }, Separator::Mark(mark)) => {
                let [place, more] = [row, remark].map(|text| text.matches(mark as char).count());
                let hidden = place + 1..=place + more;
                is_ignored(place) && self.places.iter().flatten().any(|at| hidden.contains(at))
            }
            _ => false,
        };
        if may_be_data {
            return Err("ambiguous: a comment mark here may be part of a cell; put that cell in \
                        double quotes, or delete the comment"
                .into());
        }
        Ok(())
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
type Splits = [(Separator, Vec<String>); Separator::ALL.len()];

const IF_TITLE: &str = "if this is a title, start it with #";

/// The first of the splits that give the most numbers.
fn most_numeric(splits: &Splits) -> &(Separator, Vec<String>) {
    let count = |split: &(_, Vec<String>)| count_numbers(&split.1);
    splits.iter().fold(&splits[0], |best, next| if count(next) > count(best) { next } else { best })
}

/// Whether a line has a cell for each of the `width` in the rows below it.
fn is_as_wide(line: &str, separator: Separator, width: usize) -> bool {
    // Above rows with another separator, words are a title unless all are as short as `vx`.
    let words = text::names(line, Separator::Blanks);
    text::cells(line, separator).len() == width
        || words.len() == width
            && (matches!(separator, Separator::Blanks | Separator::Mark(b'\t'))
                || words.iter().all(|word| word.len() <= 3))
}

/// The separator, if any, that splits a line into enough cells, all of them numbers.
fn separator_of_numbers(splits: &Splits, required: usize) -> Option<Separator> {
    let is_row = |cells: &[String]| cells.len() >= required && count_numbers(cells) == cells.len();
    splits.iter().find(|(_, cells)| is_row(cells)).map(|&(separator, _)| separator)
}

fn count_numbers(cells: &[String]) -> usize {
    cells.iter().filter(|cell| number::looks_like_one(cell)).count()
}

/// What is wrong with a line that looks like a damaged row or header, or `None` for a title.
fn not_a_title<T>(line: &str, splits: &Splits, columns: &[Column<T>]) -> Option<String> {
    let expected = names(columns);
    let required = required(columns);
    let (_, cells) = most_numeric(splits);
    if 2 * count_numbers(cells) > cells.len() {
        return Some(match cells.iter().find(|cell| !number::looks_like_one(cell)) {
            Some(cell) => format!("{} is not a number; expected {expected}", number::quote(cell)),
            None => format!("{} values, but expected {expected}", cells.len()),
        });
    }
    let digits = line.trim_start().trim_start_matches(['"', '+', '-', '−', '.']);
    if digits.starts_with(|c: char| c.is_ascii_digit()) {
        let line = number::quote(line.trim());
        return Some(format!(
            "{line} starts with a number but is not a row of {expected}; {IF_TITLE}"
        ));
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
