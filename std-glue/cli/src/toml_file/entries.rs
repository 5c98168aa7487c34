//! Typed values out of a TOML table, with errors that name the line.

use std::fmt::Display;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::sections::{Excerpt, Sections, SyntaxError};
use super::values::Value;
use crate::error::{Error, Result};

/// Readers recurse into nested tables.
const MAX_DEPTH: usize = 256;

/// A TOML file.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl File<'_> {
    /// Gives `read` the file's top table.
    pub fn read<T>(self, read: impl FnOnce(Entries) -> Result<T>) -> Result<T> {
        let sections = &Sections::cut(self.text).map_err(|error| self.syntax_error(error))?;
        read(Scope { file: self, sections, excerpt: &sections.root(), depth: 0 }.entries()?)
    }

    /// An error on the line of a byte.
    pub fn error(self, offset: usize, cause: impl Display) -> Error {
        let breaks = self.text.bytes().take(offset).filter(|&byte| byte == b'\n');
        Error::at_line(self.path, 1 + breaks.count(), cause)
    }

    /// Pasted text brings curly quotes and odd spaces, which look right but are not TOML.
    fn syntax_error(self, SyntaxError { offset, message }: SyntaxError) -> Error {
        let start = self.text.get(..offset).and_then(|text| text.rfind('\n')).map_or(0, |i| i + 1);
        let line = self.text[start..].split(['\n', '#']).next().unwrap_or_default();
        match line.chars().find(|c| !c.is_ascii()).map(u32::from) {
            Some(code) => self.error(offset, format!("{message}; retype U+{code:04X} in ASCII")),
            None => self.error(offset, message),
        }
    }
}

/// The section that a table is in, and how many tables are around it.
#[derive(Clone, Copy)]
struct Scope<'a> {
    file: File<'a>,
    sections: &'a Sections<'a>,
    excerpt: &'a Excerpt<'a>,
    depth: usize,
}

impl<'a> Scope<'a> {
    /// The section's own table.
    fn entries(self) -> Result<Entries<'a>> {
        let table = self.excerpt.parse().map_err(|error| self.file.syntax_error(error))?;
        Ok(Entries { scope: self, start: 0, table, asked: Vec::new() })
    }

    /// An error on the line of a byte of the section.
    fn error(self, offset: usize, cause: impl Display) -> Error {
        self.file.error(self.excerpt.in_file(offset), cause)
    }
}

/// A table from which each key is taken once, so that any left over can be reported.
pub struct Entries<'a> {
    scope: Scope<'a>,
    start: usize,
    table: DeTable<'a>,
    asked: Vec<&'static str>,
}

impl<'a> Entries<'a> {
    /// The byte of the file at which the table starts.
    pub fn offset(&self) -> usize {
        self.scope.excerpt.in_file(self.start)
    }

    /// An error at the start of the table.
    pub fn error(&self, cause: impl Display) -> Error {
        self.scope.error(self.start, cause)
    }

    /// The value of `key`, if it is there, as `check` accepts it.
    pub fn checked<T: Value, U, E: Display>(
        &mut self,
        key: &'static str,
        check: impl FnOnce(T) -> std::result::Result<U, E>,
    ) -> Result<Option<U>> {
        let Some(value) = self.take(key) else { return Ok(None) };
        let error = |cause: &dyn Display| self.scope.error(value.span().start, cause);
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
    pub fn tables(&mut self, key: &'static str) -> Tables<'a> {
        let scope = Scope { depth: self.scope.depth + 1, ..self.scope };
        Tables { scope, key, value: self.take(key) }
    }

    /// Fails if there is a key that nothing has asked for.
    pub fn finish(&self) -> Result {
        let Some(key) = self.table.keys().min_by_key(|key| key.span().start) else { return Ok(()) };
        let cause = format!("unknown key {}; here there can be {}", key, self.asked.join(", "));
        Err(self.scope.error(key.span().start, cause))
    }

    fn take(&mut self, key: &'static str) -> Option<Spanned<DeValue<'a>>> {
        self.asked.push(key);
        self.table.remove(key)
    }
}

/// The tables under one key, which are parsed as they are visited.
pub struct Tables<'a> {
    scope: Scope<'a>,
    key: &'static str,
    value: Option<Spanned<DeValue<'a>>>,
}

impl Tables<'_> {
    pub fn for_each(self, visit: &mut dyn FnMut(Entries) -> Result) -> Result {
        let Self { scope, key, value: Some(value) } = self else { return Ok(()) };
        let start = value.span().start;
        if scope.depth > MAX_DEPTH {
            return Err(scope.error(start, format_args!("tables can nest {MAX_DEPTH} deep")));
        }
        let not_a_table = |offset| scope.error(offset, format_args!("{key} must be a table"));
        let array = match value.into_inner() {
            DeValue::Table(table) => {
                return visit(Entries { scope, start, table, asked: Vec::new() });
            }
            DeValue::Array(array) => array,
            _ => return Err(not_a_table(start)),
        };
        for item in array {
            let start = item.span().start;
            let table = item.get_ref().as_table().ok_or_else(|| not_a_table(start))?;
            if let Some(key) = table.keys().next() {
                return Err(scope.error(key.span().start, "a dotted key cannot extend an array"));
            }
            for excerpt in scope.sections.behind(scope.excerpt.in_file(start)) {
                visit(Scope { excerpt: &excerpt, ..scope }.entries()?)?;
            }
        }
        Ok(())
    }
}
