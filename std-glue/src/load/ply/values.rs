//! The numbers after a PLY header, from text or from binary.

use super::header::Scalar;
use crate::load::cursor::Cursor;
use crate::load::error::{LoadError, Location};
use crate::load::text::{self, Lines, Words, quote};

/// Every call that succeeds consumes input, so a false count ends in an error and never in a hang.
pub(super) trait Values: Clone {
    /// Moves to the next element.
    fn begin(&mut self) -> Result<(), LoadError>;

    /// The next number. Only a list that `wraps` may go on to another line.
    fn next(&mut self, scalar: Scalar, wraps: bool) -> Result<f64, LoadError>;

    /// Passes over a value that is not needed, and so need not be a number.
    fn skip(&mut self, scalar: Scalar) -> Result<(), LoadError>;

    /// Whether the current element's line has no values left.
    fn is_at_line_end(&self) -> bool;

    /// Whether more than padding is left, and if so moves there.
    fn has_more(&mut self) -> bool;

    fn location(&self) -> Location;

    fn bytes_left(&self) -> usize;
}

/// One element a line. Values beyond those declared are dropped, since MeshLab writes some.
#[derive(Clone)]
pub(super) struct Text<'a> {
    pub lines: Lines<'a>,
    pub words: Words<'a>,
}

impl<'a> Text<'a> {
    fn word(&mut self) -> Result<&'a [u8], LoadError> {
        let short = || LoadError::damaged("the line has fewer values than the header declares");
        self.words.next().ok_or_else(short)
    }
}

impl Values for Text<'_> {
    fn begin(&mut self) -> Result<(), LoadError> {
        self.has_more().then_some(()).ok_or_else(|| LoadError::damaged("cut short: the file ends"))
    }

    fn next(&mut self, scalar: Scalar, wraps: bool) -> Result<f64, LoadError> {
        if wraps && self.words.rest().is_empty() {
            self.begin()?;
        }
        let word = self.word()?;
        let whole = match scalar {
            Scalar::F32 | Scalar::F64 => None,
            _ => text::integer(word).map(|value| value as f64),
        };
        let value = whole.or_else(|| text::number(word).map(f64::from));
        value.ok_or_else(|| LoadError::damaged(format!("{} is not a number", quote(word))))
    }

    fn skip(&mut self, _: Scalar) -> Result<(), LoadError> {
        self.word().map(drop)
    }

    fn is_at_line_end(&self) -> bool {
        self.words.rest().is_empty()
    }

    fn has_more(&mut self) -> bool {
        let is_data = |words: &Words| {
            words.clone().next().is_some_and(|word| word[0] != b'#' && word != b"comment")
        };
        let words = self.lines.by_ref().map(Words::new).find(is_data);
        words.map(|words| self.words = words).is_some()
    }

    fn location(&self) -> Location {
        Location::Line(self.lines.number)
    }

    fn bytes_left(&self) -> usize {
        self.lines.rest.len()
    }
}

#[derive(Clone)]
pub(super) struct Binary<'a> {
    pub cursor: Cursor<'a>,
    pub big_endian: bool,
    /// The offset of the current element.
    pub start: usize,
}

impl Binary<'_> {
    fn little_endian<const N: usize>(&mut self) -> Result<[u8; N], LoadError> {
        let mut bytes = self.cursor.array("a value")?;
        if self.big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

impl Values for Binary<'_> {
    fn begin(&mut self) -> Result<(), LoadError> {
        self.start = self.cursor.offset;
        Ok(())
    }

    fn next(&mut self, scalar: Scalar, _: bool) -> Result<f64, LoadError> {
        Ok(match scalar {
            Scalar::I8 => i8::from_le_bytes(self.little_endian()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.little_endian()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.little_endian()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.little_endian()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.little_endian()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.little_endian()?).into(),
            Scalar::I64 => i64::from_le_bytes(self.little_endian()?) as f64,
            Scalar::U64 => u64::from_le_bytes(self.little_endian()?) as f64,
            Scalar::F32 => f32::from_le_bytes(self.little_endian()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.little_endian()?),
        })
    }

    fn skip(&mut self, scalar: Scalar) -> Result<(), LoadError> {
        self.next(scalar, false).map(drop)
    }

    fn is_at_line_end(&self) -> bool {
        false
    }

    fn has_more(&mut self) -> bool {
        self.start = self.cursor.offset;
        !self.cursor.is_padding()
    }

    fn location(&self) -> Location {
        Location::Offset(self.start)
    }

    fn bytes_left(&self) -> usize {
        self.cursor.rest.len()
    }
}
