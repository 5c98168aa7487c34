//! Typed values out of a TOML table, with errors that name the line.

use std::fmt::Display;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result};

/// A file's name and text, which turn an offset into a place.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl Source<'_> {
    fn error(self, offset: usize, cause: impl Display) -> Error {
        let breaks = self.text.bytes().take(offset).filter(|&byte| byte == b'\n');
        Error::at_line(self.path, 1 + breaks.count(), cause)
    }

    /// Pasted text brings curly quotes and odd spaces, which look right and puzzle the parser.
    fn syntax_error(self, offset: usize, cause: &str) -> Error {
        let start = self.text.get(..offset).and_then(|text| text.rfind('\n')).map_or(0, |i| i + 1);
        let line = self.text[start..].split(['\n', '#']).next().unwrap_or_default();
        match line.chars().find(|c| !c.is_ascii()).map(u32::from) {
            Some(code) => self.error(offset, format!("{cause}; retype U+{code:04X} in ASCII")),
            None => self.error(offset, cause),
        }
    }
}

/// Where a table starts, for a fault that shows only later.
#[derive(Clone, Copy)]
pub struct Place<'a>(Source<'a>, usize);

impl Place<'_> {
    pub fn error(self, cause: impl Display) -> Error {
        self.0.error(self.1, cause)
    }
}

/// A table from which each key is taken once, so that any left over can be reported.
pub struct Entries<'a> {
    source: Source<'a>,
    offset: usize,
    table: DeTable<'a>,
    asked: Vec<&'static str>,
}

/// What a value can be read as.
pub trait Value: Sized {
    const EXPECTED: &'static str;

    fn read(value: &DeValue) -> Option<Self>;
}

impl<'a> Entries<'a> {
    pub fn parse(source: Source<'a>) -> Result<Self> {
        let table = DeTable::parse(source.text).map_err(|error| {
            source.syntax_error(error.span().map_or(0, |span| span.start), error.message())
        })?;
        Ok(Self { source, offset: 0, table: table.into_inner(), asked: Vec::new() })
    }

    pub fn place(&self) -> Place<'a> {
        Place(self.source, self.offset)
    }

    /// An error at the start of the table.
    pub fn error(&self, cause: impl Display) -> Error {
        self.source.error(self.offset, cause)
    }

    /// The value of `key`, if it is there, as `check` accepts it.
    pub fn checked<T: Value, U, E: Display>(
        &mut self,
        key: &'static str,
        check: impl FnOnce(T) -> std::result::Result<U, E>,
    ) -> Result<Option<U>> {
        let Some(value) = self.take(key) else { return Ok(None) };
        let error = |cause: &dyn Display| self.source.error(value.span().start, cause);
        let read = T::read(value.get_ref());
        let hint = if value.get_ref().as_str().is_some() { ", without quotes" } else { "" };
        let read =
            read.ok_or_else(|| error(&format_args!("{key} must be {}{hint}", T::EXPECTED)))?;
        check(read).map(Some).map_err(|cause| error(&cause))
    }

    pub fn optional<T: Value>(&mut self, key: &'static str) -> Result<Option<T>> {
        self.checked(key, Ok::<T, &str>)
    }

    pub fn required<T: Value>(&mut self, key: &'static str) -> Result<T> {
        let value = self.optional(key)?;
        value.ok_or_else(|| self.error(format_args!("{key} is missing: {}", T::EXPECTED)))
    }

    /// The choice that `key` names, in any letter case, or else `default`.
    pub fn choice<T: Copy>(
        &mut self,
        key: &'static str,
        choices: &[(&str, T)],
        default: Option<T>,
    ) -> Result<T> {
        let names = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect::<Vec<_>>();
        let expected = format!("must be one of {}", names.join(", "));
        let chosen = self.checked(key, |word: String| {
            let found = choices.iter().find(|(name, _)| word.trim().eq_ignore_ascii_case(name));
            found
                .map(|&(_, choice)| choice)
                .ok_or_else(|| format!("{key} {expected}, not {word:?}"))
        })?;
        chosen
            .or(default)
            .ok_or_else(|| self.error(format_args!("{key} is missing: it {expected}")))
    }

    /// The table, or array of tables, under `key`.
    pub fn tables(&mut self, key: &'static str) -> Result<Vec<Self>> {
        let Some(value) = self.take(key) else { return Ok(Vec::new()) };
        let span = value.span();
        let values = match value.into_inner() {
            DeValue::Array(array) => array.into_iter().collect(),
            other => vec![Spanned::new(span, other)],
        };
        let source = self.source;
        let entries = |value: Spanned<DeValue<'a>>| match (value.span().start, value.into_inner()) {
            (offset, DeValue::Table(table)) => {
                Ok(Self { source, offset, table, asked: Vec::new() })
            }
            (offset, _) => Err(source.error(offset, format_args!("{key} must be a table"))),
        };
        values.into_iter().map(entries).collect()
    }

    /// Fails if there is a key that nothing has asked for.
    pub fn finish(&self) -> Result {
        let Some(key) = self.table.keys().min_by_key(|key| key.span().start) else { return Ok(()) };
        let cause = format!("unknown key {}; here there can be {}", key, self.asked.join(", "));
        Err(self.source.error(key.span().start, cause))
    }

    fn take(&mut self, key: &'static str) -> Option<Spanned<DeValue<'a>>> {
        self.asked.push(key);
        self.table.remove(key)
    }
}

impl Value for f32 {
    const EXPECTED: &'static str = "a finite number";

    fn read(value: &DeValue) -> Option<Self> {
        let number = match value {
            DeValue::Integer(n) => i64::from_str_radix(n.as_str(), n.radix()).ok()? as f32,
            DeValue::Float(n) => n.as_str().parse().ok()?,
            _ => return None,
        };
        number.is_finite().then_some(number)
    }
}

/// A number above zero.
pub struct Positive(pub f32);

impl Value for Positive {
    const EXPECTED: &'static str = "a finite number above 0";

    fn read(value: &DeValue) -> Option<Self> {
        f32::read(value).filter(|&number| number > 0.0).map(Self)
    }
}

impl Value for u32 {
    const EXPECTED: &'static str = "a whole number from 0 to 4294967295";

    fn read(value: &DeValue) -> Option<Self> {
        match value {
            DeValue::Integer(n) => Self::from_str_radix(n.as_str(), n.radix()).ok(),
            DeValue::Float(n) => n
                .as_str()
                .parse()
                .ok()
                .filter(|&n: &f64| f64::from(n as u32) == n)
                .map(|n| n as u32),
            _ => None,
        }
    }
}

impl Value for [f32; 3] {
    const EXPECTED: &'static str = "three finite numbers, as in [1.5, 0, -2]";

    fn read(value: &DeValue) -> Option<Self> {
        let numbers = value.as_array()?.iter().map(|number| f32::read(number.get_ref()));
        numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}

/// A vector that is not zero.
pub struct Direction(pub [f32; 3]);

impl Value for Direction {
    const EXPECTED: &'static str = "three finite numbers that are not all 0, as in [0, 1, 0]";

    fn read(value: &DeValue) -> Option<Self> {
        <[f32; 3]>::read(value).filter(|&vector| vector != [0.0; 3]).map(Self)
    }
}

/// A length along each axis.
pub struct Lengths(pub [f32; 3]);

impl Value for Lengths {
    const EXPECTED: &'static str = "three finite numbers above 0, as in [4, 1, 2.5]";

    fn read(value: &DeValue) -> Option<Self> {
        <[f32; 3]>::read(value).filter(|lengths| lengths.iter().all(|&x| x > 0.0)).map(Self)
    }
}

impl Value for String {
    const EXPECTED: &'static str = "a word in quotes";

    fn read(value: &DeValue) -> Option<Self> {
        value.as_str().map(Into::into)
    }
}
