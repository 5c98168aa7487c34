//! Reading a cell as a number, with a decimal point or a decimal comma but never both in one file.

use std::borrow::Cow;

use super::fault::{Fault, quote};

/// The type that a number is parsed as, straight from the text so that it is rounded once.
#[derive(Clone, Copy)]
pub enum Precision {
    Single,
    Double,
}

/// Reads the numbers of one file, and checks that they agree on the decimal mark.
pub struct Numbers {
    separator: u8,
    precision: Precision,
    /// The lines of the first number with a point and the first with a comma.
    first_point: Option<usize>,
    first_comma: Option<usize>,
    /// The first number whose comma may separate thousands, unless another shows that it does not.
    ambiguous: Option<Fault>,
    comma_is_decimal: bool,
}

impl Numbers {
    pub fn new(separator: u8, precision: Precision) -> Self {
        // Spreadsheets write semicolons just where the comma is the decimal mark.
        let comma_is_decimal = separator == b';';
        Self {
            separator,
            precision,
            first_point: None,
            first_comma: None,
            ambiguous: None,
            comma_is_decimal,
        }
    }

    pub fn read(&mut self, cell: &str, line: usize) -> Result<f64, String> {
        let value = match self.precision {
            Precision::Single => plain(cell).parse::<f32>().map(f64::from),
            Precision::Double => plain(cell).parse(),
        };
        let Ok(value) = value else {
            return Err(format!("{} is not a number{}", quote(cell), self.hint(cell)));
        };
        if value.is_infinite() && cell.bytes().any(|byte| byte.is_ascii_digit()) {
            return Err(format!("{} is too large; write inf for no limit", quote(cell)));
        }
        if cell.contains('.') {
            self.first_point.get_or_insert(line);
        } else if cell.contains(',') {
            self.first_comma.get_or_insert(line);
            self.note_comma(cell, line);
        }
        match (self.first_point, self.first_comma) {
            (Some(point), Some(comma)) => Err(format!(
                "{} is ambiguous, as line {point} has a decimal point and line {comma} a comma; \
                 use one decimal mark and no thousands separators",
                quote(cell)
            )),
            _ => Ok(value),
        }
    }

    /// Fails if nothing in the file told whether `1,234` is about one or about a thousand.
    pub fn finish(self) -> Result<(), Fault> {
        self.ambiguous.filter(|_| !self.comma_is_decimal).map_or(Ok(()), Err)
    }

    fn note_comma(&mut self, cell: &str, line: usize) {
        let (whole, fraction) = cell.split_once(',').unwrap_or_default();
        let whole = whole.trim_start_matches(|c: char| !c.is_ascii_digit());
        let may_be_thousands = (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && fraction.len() == 3
            && fraction.bytes().all(|byte| byte.is_ascii_digit());
        self.comma_is_decimal |= !may_be_thousands;
        if !self.comma_is_decimal && self.ambiguous.is_none() {
            let cause = format!(
                "the comma in {} may mark decimals or thousands; write a decimal point or no mark",
                quote(cell)
            );
            self.ambiguous = Some(Fault { line, cause });
        }
    }

    fn hint(&self, cell: &str) -> &'static str {
        let is_mark = |c: char| ".,'’_".contains(c) || c.is_whitespace();
        if self.separator != b';' && cell.contains(';') {
            "; use the same separator on every line"
        } else if is_number(&cell.replace(is_mark, "")) {
            "; leave out thousands separators, and use the same separator on every line"
        } else {
            ""
        }
    }
}

pub fn is_number(cell: &str) -> bool {
    plain(cell).parse::<f64>().is_ok()
}

/// The cell as Rust spells a number.
fn plain(cell: &str) -> Cow<'_, str> {
    if cell.is_ascii() && !cell.contains(',') {
        return cell.into();
    }
    cell.replace(',', ".").replace(['−', '–'], "-").replace('∞', "inf").into()
}
