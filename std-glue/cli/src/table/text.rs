//! From bytes to rows of cells: encodings, line ends, comments and quotes.

use std::borrow::Cow;

use super::Fault;

/// What stands between the cells of a row.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Separator {
    /// This character; cells may be empty or quoted.
    Mark(u8),
    /// Any run of spaces and tabs.
    Blanks,
}

impl Separator {
    pub const COMMA: Self = Self::Mark(b',');
    pub const SEMICOLON: Self = Self::Mark(b';');
    /// In the order to try them: commas and blanks can also stand inside and around a cell.
    pub const ALL: [Self; 5] =
        [Self::SEMICOLON, Self::Mark(b'\t'), Self::Mark(b'|'), Self::COMMA, Self::Blanks];
}

/// The text of a file, with every line ended by `\n`. `narrow` decodes what is not UTF-16.
pub fn decode(bytes: &[u8], narrow: fn(&[u8]) -> Cow<str>) -> Result<String, Fault> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let units = pairs.iter().map(|&pair| unit(pair)).chain(odd.iter().map(|_| 0xfffd));
        Cow::Owned(String::from_utf16_lossy(&units.collect::<Vec<_>>()))
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
        _ => narrow(bytes),
    };
    if text.contains('\0') {
        return Err(Fault { line: 1, cause: "not a text file; save the table as CSV".into() });
    }
    // Some Windows programs double the CR, and DOS ended a file with Ctrl-Z.
    let text = text.trim_end_matches('\x1a').replace("\r\r\n", "\n").replace("\r\n", "\n");
    Ok(text.replace('\r', "\n").replace('\u{feff}', ""))
}

/// UTF-8 or, failing that, Latin-1, which keeps different names different.
pub fn utf8_or_latin1(bytes: &[u8]) -> Cow<'_, str> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    str::from_utf8(bytes)
        .map_or_else(|_| bytes.iter().copied().map(char::from).collect(), Cow::from)
}

/// What follows the comment mark, if the line is a comment.
pub fn comment(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let rest = ["#", "//", "%"].iter().find_map(|mark| line.strip_prefix(mark))?;
    // A spreadsheet writes `#N/A` or `#DIV/0!` for a failed formula: that is a row, and a bad one.
    let failures = ["N/A", "DIV/0!", "VALUE!", "REF!", "NUM!", "NAME?", "NULL!"];
    (!failures.iter().any(|failure| rest.starts_with(failure))).then_some(rest)
}

/// The cells of one line.
pub fn cells(line: &str, separator: Separator) -> Vec<String> {
    let mut found = Vec::new();
    // A line that does not split has no cells.
    let _ = for_each_row(
        line,
        1,
        separator,
        |_| Ok(()),
        |_, cells| {
            found.extend(cells.iter().map(|&cell| cell.to_owned()));
            Ok(())
        },
    );
    found
}

/// The cells of a line that may be a header, in which a unit in brackets belongs to the name before.
pub fn names(line: &str, separator: Separator) -> Vec<String> {
    let cells = cells(line, separator);
    if separator != Separator::Blanks {
        return cells;
    }
    let is_open = |name: &str| name.rfind(['(', '[']) > name.rfind([')', ']']);
    let mut names: Vec<String> = Vec::new();
    for cell in cells {
        match names.last_mut() {
            Some(name) if cell.starts_with(['(', '[']) || is_open(name) => {
                name.extend([" ", &cell]);
            }
            _ => names.push(cell),
        }
    }
    names
}

/// Text that is about to be passed over.
#[derive(Clone, Copy)]
pub enum Aside<'a> {
    /// A whole line, with its mark.
    Comment(&'a str),
    /// The end of a row.
    Remark { row: &'a str, remark: &'a str },
}

/// Visits the line number and trimmed cells of each row that is neither blank nor a comment.
/// Empty cells at the end of a row are left off. `check` may object to a comment or a remark.
pub fn for_each_row(
    text: &str,
    first_line: usize,
    separator: Separator,
    check: impl Fn(Aside) -> Result<(), String>,
    mut visit: impl FnMut(usize, &[&str]) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut visit = |line, cells: &[&str]| match cells.iter().rposition(|cell| !cell.is_empty()) {
        Some(last) => visit(line, &cells[..=last]),
        None => Ok(()),
    };
    let mut quoted = None;
    let mut cells = Vec::new();
    let (mut rest, mut line) = (text, first_line);
    while !rest.is_empty() {
        let mut row = rest.split_inclusive('\n').next().unwrap_or(rest);
        let mut height = 1;
        cells.clear();
        let check = |aside| check(aside).map_err(|cause| Fault { line, cause });
        match separator {
            _ if comment(row).is_some() => check(Aside::Comment(row))?,
            Separator::Mark(mark) if row.contains('"') => {
                let reader = quoted.get_or_insert_with(|| QuotedRows::new(text, mark));
                let length = reader.read(text.len() - rest.len());
                row = &rest[..length.map_err(|cause| Fault { line, cause })?];
                height = row.matches('\n').count();
                visit(line, &reader.record.iter().map(trim).collect::<Vec<_>>())?;
            }
            _ => {
                let mut kept = row;
                if let Some((row, remark)) = row.split_once(" # ") {
                    check(Aside::Remark { row, remark })?;
                    kept = row;
                }
                match separator {
                    Separator::Mark(mark) => cells.extend(kept.split(mark as char).map(trim)),
                    Separator::Blanks => cells.extend(kept.split_whitespace().map(trim)),
                }
            }
        }
        visit(line, &cells)?;
        (rest, line) = (&rest[row.len()..], line + height);
    }
    Ok(())
}

fn trim(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || c == '"' || c == '\'')
}

/// Reads the rows that hold quotes, within which separators and line ends lose their meaning.
struct QuotedRows<'a> {
    text: &'a str,
    reader: csv::Reader<std::io::Cursor<&'a str>>,
    record: csv::StringRecord,
}

impl<'a> QuotedRows<'a> {
    fn new(text: &'a str, mark: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(mark).has_headers(false).flexible(true).buffer_capacity(256);
        let reader = builder.from_reader(std::io::Cursor::new(text));
        Self { text, reader, record: csv::StringRecord::new() }
    }

    /// Reads the row at `offset` into `record`, and returns its length.
    fn read(&mut self, offset: usize) -> Result<usize, String> {
        let mut start = csv::Position::new();
        start.set_byte(offset as u64);
        let seek = self.reader.seek_raw(std::io::SeekFrom::Start(offset as u64), start);
        seek.and_then(|()| self.reader.read_record(&mut self.record)).map_err(|e| e.to_string())?;
        let row = &self.text[offset..self.reader.position().byte() as usize];
        if row.trim_end().contains('\n') && row.matches('"').count() % 2 == 1 {
            return Err("a quote opens here and never closes".into());
        }
        Ok(row.len())
    }
}
