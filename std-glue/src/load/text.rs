//! Text as people save it: any line ending, any spacing.
//!
//! Keywords and numbers are ASCII in every format, so parsers work on bytes and only names are
//! ever turned into strings.

use super::error::LoadError;

const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes)
}

/// The text without the terminator that a C string or a DOS editor leaves at its end.
///
/// A run of zeros stays: that is what an interrupted download looks like.
pub(crate) fn without_terminator(text: &[u8]) -> &[u8] {
    match text {
        [rest @ .., 0 | 0x1a] => rest,
        _ => text,
    }
}

/// A word of the file, cut short and quoted for an error.
pub(crate) fn quote(word: &[u8]) -> String {
    const SHOWN: usize = 40;
    let ellipsis = if word.len() > SHOWN { "..." } else { "" };
    format!("`{}{ellipsis}`", String::from_utf8_lossy(&word[..word.len().min(SHOWN)]))
}

/// Lines that end in LF, CRLF, CR or the end of the text.
#[derive(Clone)]
pub(crate) struct Lines<'a> {
    /// What has not been read yet.
    pub rest: &'a [u8],
    /// The number of the line last returned, from 1.
    pub number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, number: 0 }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        if self.rest.is_empty() {
            return None;
        }
        let end = self.rest.iter().position(|&byte| byte == b'\n' || byte == b'\r');
        let (line, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = match rest {
            // The first is CRLF written through a stream that adds a CR of its own.
            [b'\r', b'\r', b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] | [_, rest @ ..] => rest,
            [] => rest,
        };
        self.number += 1;
        // Files joined end to end have a mark at each joint.
        Some(without_bom(line))
    }
}

/// The words of one line.
#[derive(Clone)]
pub(crate) struct Words<'a>(&'a [u8]);

impl<'a> Words<'a> {
    pub fn new(line: &'a [u8]) -> Self {
        Self(line)
    }

    /// The rest of the line, as one name.
    pub fn rest(&self) -> &'a [u8] {
        self.0.trim_ascii()
    }
}

/// The length of the space that `text` starts with, if it does. Pasting from a web page brings
/// no-break spaces.
fn space(text: &[u8]) -> Option<usize> {
    match text {
        [b' ' | b'\t' | 0x0b | 0x0c, ..] => Some(1),
        [0xc2, 0xa0, ..] => Some(2),
        _ => None,
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        while let Some(length) = space(self.0) {
            self.0 = &self.0[length..];
        }
        let end = (0..self.0.len()).find(|&at| space(&self.0[at..]).is_some());
        let (word, rest) = self.0.split_at(end.unwrap_or(self.0.len()));
        self.0 = rest;
        (!word.is_empty()).then_some(word)
    }
}

/// A number, which may be infinite or NaN.
///
/// Exporters that follow the user's locale write a decimal comma. Words are separated by spaces and
/// no exporter groups thousands, so it can mean nothing else.
pub(crate) fn number(word: &[u8]) -> Option<f32> {
    let word = str::from_utf8(word).ok()?;
    // Microsoft's C library prints `1.#INF`, `1.#QNAN` and `-nan(ind)`.
    let is_not_finite = || word.contains("1.#") || word.contains("nan(");
    let number = word.parse().ok().or_else(|| word.replacen(',', ".", 1).parse().ok());
    number.or_else(|| is_not_finite().then_some(f32::NAN))
}

/// A whole number in decimal, with an optional sign.
pub(crate) fn integer(word: &[u8]) -> Option<i64> {
    let (sign, digits) = match word {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let magnitude = digits.iter().try_fold(0_i64, |sum, digit| {
        sum.checked_mul(10)?.checked_add(char::from(*digit).to_digit(10)?.into())
    })?;
    (!digits.is_empty()).then_some(sign * magnitude)
}

/// The next three words as a point, which may not be finite.
pub(crate) fn point<'a>(words: &mut impl Iterator<Item = &'a [u8]>) -> Result<[f32; 3], LoadError> {
    let mut point = [0.0; 3];
    for (found, coordinate) in point.iter_mut().enumerate() {
        let word = words.next().ok_or_else(|| {
            LoadError::damaged(format!("a vertex needs 3 coordinates, but this one has {found}"))
        })?;
        *coordinate = number(word).ok_or_else(|| {
            LoadError::damaged(format!("coordinate {} is not a number", quote(word)))
        })?;
    }
    Ok(point)
}
