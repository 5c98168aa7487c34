//! From lines to cells.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

/// Stands for any run of white space, where that is the separator.
pub const BLANKS: u8 = b' ';

/// In the order to try them: commas and blanks can also stand inside and around a cell.
pub const SEPARATORS: [u8; 5] = [b';', b'\t', b'|', b',', BLANKS];

/// What follows the comment mark, if the line starts with one.
pub fn comment(line: &str) -> Option<&str> {
    ["#", "//", "%"].iter().find_map(|mark| line.trim_start().strip_prefix(mark))
}

/// Splits lines at one separator.
pub struct Splitter {
    pub separator: u8,
    reader: Reader,
    input: String,
    output: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    pub fn new(separator: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(separator).build();
        Self { separator, reader, input: String::new(), output: Vec::new(), ends: Vec::new() }
    }

    /// The line, and the comment at its end if it has one.
    pub fn split_comment<'a>(&self, line: &'a str) -> (&'a str, &'a str) {
        if !line.contains('#') || self.separator != BLANKS && line.contains('"') {
            return (line, "");
        }
        let mut is_quoted = false;
        let mark = line.match_indices(['"', ' ']).find(|&(at, found)| {
            is_quoted ^= found == "\"";
            !is_quoted && line[at..].starts_with(" # ")
        });
        mark.map_or((line, ""), |(at, _)| (&line[..at], &line[at + 3..]))
    }

    /// The cells of one line, up to any comment.
    pub fn cells(&mut self, line: &str) -> Vec<&str> {
        self.record(self.split_comment(line).0, &mut || None)
    }

    /// The trimmed cells of the record that starts with `line`, without the empty ones at its end.
    /// While a quote is open, it goes on in the lines that `next_line` gives.
    pub fn record<'a>(
        &mut self,
        line: &'a str,
        next_line: &mut dyn FnMut() -> Option<&'a str>,
    ) -> Vec<&str> {
        // A spreadsheet that held each line in one cell may have saved it in quotes.
        let inner = line.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let inner = inner.filter(|inner| self.separator == BLANKS && !inner.contains('"'));
        let (mut line, mut length, mut count) = (inner.or(Some(line)), 0, 0);
        self.reader.reset();
        loop {
            self.set_input(line);
            if self.input == "\n" && length == 0 {
                return Vec::new();
            }
            self.output.resize(length + self.input.len() + 1, 0);
            self.ends.resize(self.ends.len().max(count + self.input.len() + 1), 0);
            let (output, ends) = (&mut self.output[length..], &mut self.ends[count..]);
            let (result, _, written, ended) =
                self.reader.read_record(self.input.as_bytes(), output, ends);
            (length, count) = (length + written, count + ended);
            if result != ReadRecordResult::InputEmpty {
                break;
            }
            line = next_line();
        }
        let text = str::from_utf8(&self.output[..length]).expect("only ASCII marks were removed");
        let (mut cells, mut start) = (Vec::with_capacity(count), 0);
        for &end in &self.ends[..count] {
            cells.push(unquote(&text[std::mem::replace(&mut start, end)..end]));
        }
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        cells
    }

    /// Removes the blanks before each cell, after which the parser would not see a quote.
    fn set_input(&mut self, line: Option<&str>) {
        self.input.clear();
        let Some(line) = line else { return };
        let separator = char::from(self.separator);
        let mut push = |cell| {
            self.input.push_str(cell);
            self.input.push(separator);
        };
        match self.separator {
            BLANKS => line.split_whitespace().for_each(push),
            _ if line.contains('"') => line.split(separator).map(str::trim_start).for_each(push),
            _ => push(line),
        }
        self.input.pop();
        self.input.push('\n');
    }
}

/// The cell without blanks or quotes around it. Spreadsheets mark text with a lone leading quote,
/// but a lone trailing one stays, since it may end a name that was split into two cells.
pub fn unquote(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix(['\'', '"']).map_or(cell, |rest| rest.trim_matches(['\'', '"']).trim())
}
