//! Reads little-endian binary data, and knows its offset in the file for errors.

use super::error::{LoadError, Location};

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    /// What has not been read yet.
    pub rest: &'a [u8],
    /// Where that starts in the file.
    pub offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a [u8]) -> Self {
        Self { rest: file, offset: 0 }
    }

    /// An error at the current offset.
    pub fn fault(&self, cause: impl Into<String>) -> LoadError {
        LoadError::damaged(cause).at(Location::Offset(self.offset))
    }

    /// Moves past the next `length` bytes, and returns a cursor over them alone.
    pub fn take(&mut self, length: usize, what: &str) -> Result<Self, LoadError> {
        let (taken, rest) =
            self.rest.split_at_checked(length).ok_or_else(|| self.cut_short(length, what))?;
        let taken = Self { rest: taken, offset: self.offset };
        *self = Self { rest, offset: self.offset + length };
        Ok(taken)
    }

    pub fn array<const N: usize>(&mut self, what: &str) -> Result<[u8; N], LoadError> {
        let (array, rest) = self.rest.split_first_chunk().ok_or_else(|| self.cut_short(N, what))?;
        *self = Self { rest, offset: self.offset + N };
        Ok(*array)
    }

    pub fn u32(&mut self, what: &str) -> Result<u32, LoadError> {
        self.array(what).map(u32::from_le_bytes)
    }

    pub fn i32(&mut self, what: &str) -> Result<i32, LoadError> {
        self.array(what).map(i32::from_le_bytes)
    }

    pub fn f32(&mut self, what: &str) -> Result<f32, LoadError> {
        self.array(what).map(f32::from_le_bytes)
    }

    /// Three finite coordinates.
    pub fn point(&mut self, what: &str) -> Result<[f32; 3], LoadError> {
        let start = *self;
        let point = [self.f32(what)?, self.f32(what)?, self.f32(what)?];
        if point.iter().all(|coordinate| coordinate.is_finite()) {
            return Ok(point);
        }
        Err(start.fault(format!("{what} is {point:?}, which is not finite")))
    }

    /// A 32-bit count of items, which is safe to allocate for: that many of `item_bytes` follow.
    pub fn count(&mut self, item_bytes: usize, what: &str) -> Result<usize, LoadError> {
        let start = *self;
        let (count, left) = (self.u32(what)? as usize, self.rest.len());
        if count <= left / item_bytes {
            return Ok(count);
        }
        Err(start
            .fault(format!("cut short: {count} {what} are declared, but {left} bytes are left")))
    }

    /// Whether nothing is left but what pads a file.
    pub fn is_padding(&self) -> bool {
        self.rest.iter().all(|byte| byte.is_ascii_whitespace() || matches!(byte, 0 | 0x1a))
    }

    #[cold]
    fn cut_short(&self, length: usize, what: &str) -> LoadError {
        let left = self.rest.len();
        self.fault(format!("cut short: {what} needs {length} bytes, but {left} are left"))
    }
}
