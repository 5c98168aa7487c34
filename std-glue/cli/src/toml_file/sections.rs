//! Cuts a TOML file into sections that the `toml` crate parses one at a time, since its tokens and
//! tree take dozens of times the memory of their text.
//!
//! Each table in an array is a section, and so is the rest of the file. An empty table stands in
//! for a section in its parent: `{}`, or the first of a run of `[[headers]]`. So every byte is still
//! parsed, and a key that is defined twice is still found.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::iter::successors;
use std::num::NonZeroUsize;
use std::ops::Range;

use toml::de::{DeTable, DeValue};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// What the parser said, and at which byte of the file.
#[derive(Debug)]
pub struct SyntaxError {
    pub offset: usize,
    pub message: String,
}

/// The sections of a file, in the order in which they start. The first is the root.
pub struct Sections<'a> {
    text: &'a str,
    sections: Vec<Section>,
}

struct Section {
    /// Where its text is in the file.
    ranges: Vec<Range<usize>>,
    /// The next one with the same `[[header]]` and parent.
    next: Option<NonZeroUsize>,
}

impl<'a> Sections<'a> {
    pub fn cut(text: &'a str) -> Result<Self, SyntaxError> {
        let root = Section { ranges: Vec::new(), next: None };
        let mut this = Self { text, sections: vec![root] };
        // The last section of each array of tables that a header can still add to, by its keys.
        let mut arrays = BTreeMap::new();
        // Each open bracket, with the section to return to if it opened one.
        let mut brackets: Vec<(TokenKind, Option<usize>)> = Vec::new();
        // The text from `start` on belongs to `current`. A key and its value start at `statement`.
        let (mut current, mut start, mut statement) = (0, 0, None);
        let mut tokens = Source::new(text).lex();
        while let Some(token) = tokens.next() {
            let (kind, at) = (token.kind(), token.span().start());
            let innermost = brackets.last().map(|&(bracket, _)| bracket);
            match (kind, innermost) {
                (TokenKind::Whitespace, _) => continue,
                (TokenKind::Newline | TokenKind::Eof, None) => {
                    statement = None;
                    continue;
                }
                (TokenKind::LeftSquareBracket, None) if statement.is_none() => {
                    let end = tokens.find(|token| token.kind() == TokenKind::Newline);
                    let line = at..end.map_or(text.len(), |token| token.span().end());
                    this.add(current, start..at);
                    (current, start) = (this.section_of_header(line, &mut arrays)?, at);
                    continue;
                }
                (TokenKind::LeftCurlyBracket, Some(TokenKind::LeftSquareBracket)) => {
                    this.add(current, start..at + 1);
                    brackets.push((kind, Some(current)));
                    (current, start) = (this.open(at), at);
                }
                (TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket, _) => {
                    brackets.push((kind, None));
                }
                (TokenKind::RightSquareBracket, Some(TokenKind::LeftSquareBracket))
                | (TokenKind::RightCurlyBracket, Some(TokenKind::LeftCurlyBracket)) => {
                    if let Some((_, Some(parent))) = brackets.pop() {
                        this.add(current, start..at + 1);
                        (current, start) = (parent, at);
                    }
                }
                (
                    TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket | TokenKind::Eof,
                    _,
                )
                | (TokenKind::Equals, Some(TokenKind::LeftSquareBracket)) => {
                    let start = statement.unwrap_or(at);
                    parse(&text[start..token.span().end()], |offset| start + offset)?;
                    return Err(SyntaxError { offset: at, message: "unbalanced brackets".into() });
                }
                _ => {}
            }
            statement.get_or_insert(at);
        }
        this.add(current, start..text.len());
        Ok(this)
    }

    fn open(&mut self, start: usize) -> usize {
        self.sections.push(Section { ranges: Vec::from_iter(Some(start..start)), next: None });
        self.sections.len() - 1
    }

    fn add(&mut self, section: usize, range: Range<usize>) {
        let ranges = &mut self.sections[section].ranges;
        match ranges.last_mut() {
            Some(last) if last.end == range.start => last.end = range.end,
            _ => ranges.push(range),
        }
    }

    /// The section that the header on `line`, and the text below it, belong to.
    fn section_of_header(
        &mut self,
        line: Range<usize>,
        arrays: &mut BTreeMap<Vec<Cow<'a, str>>, usize>,
    ) -> Result<usize, SyntaxError> {
        let header = parse(&self.text[line.clone()], |offset| line.start + offset)?;
        let (keys, table_in_array) = follow_header(header);
        let parent = (1..keys.len()).rev().find_map(|length| arrays.get(&keys[..length]));
        let parent = parent.copied().unwrap_or(0);
        if table_in_array.is_none() {
            return Ok(parent);
        }
        let section = self.open(line.start);
        match arrays.get(&keys) {
            Some(&previous) => self.sections[previous].next = NonZeroUsize::new(section),
            None => self.add(parent, line),
        }
        // The arrays within the previous table are closed.
        let within = arrays.range(keys.clone()..).map(|(other, _)| other);
        let closed: Vec<_> = within.take_while(|other| other.starts_with(&keys)).cloned().collect();
        closed.iter().for_each(|other| _ = arrays.remove(other));
        arrays.insert(keys, section);
        Ok(section)
    }

    pub fn root(&self) -> Excerpt<'a> {
        self.excerpt(0)
    }

    /// The sections that the empty table at `offset` of the file stands in for.
    pub fn behind(&self, offset: usize) -> impl Iterator<Item = Excerpt<'a>> {
        let first = self.sections[1..].binary_search_by_key(&offset, |it| it.ranges[0].start);
        let next = |&section: &usize| self.sections[section].next.map(usize::from);
        successors(first.ok().map(|index| index + 1), next).map(|section| self.excerpt(section))
    }

    fn excerpt(&self, section: usize) -> Excerpt<'a> {
        let mut excerpt = Excerpt { text: "".into(), starts: Vec::new(), is_root: section == 0 };
        for range in &self.sections[section].ranges {
            excerpt.starts.push((excerpt.text.len(), range.start));
            excerpt.text += &self.text[range.clone()];
        }
        excerpt
    }
}

/// The text of one section.
pub struct Excerpt<'a> {
    text: Cow<'a, str>,
    /// Where each of its ranges starts, here and in the file.
    starts: Vec<(usize, usize)>,
    is_root: bool,
}

impl Excerpt<'_> {
    /// The section's table. Its spans count bytes of the excerpt.
    pub fn parse(&self) -> Result<DeTable<'_>, SyntaxError> {
        let in_file = |offset| self.in_file(offset);
        if self.is_root {
            return parse(&self.text, in_file);
        }
        let table = if self.text.starts_with('{') {
            let value =
                DeValue::parse(&self.text).map_err(|error| syntax_error(&error, in_file))?;
            if let DeValue::Table(table) = value.into_inner() { Some(table) } else { None }
        } else {
            follow_header(parse(&self.text, in_file)?).1
        };
        Ok(table.expect("a section starts with a brace or the header of an array"))
    }

    /// Where a byte of the excerpt is in the file.
    pub fn in_file(&self, offset: usize) -> usize {
        let range = self.starts.partition_point(|&(start, _)| start <= offset) - 1;
        let (start, start_in_file) = self.starts[range];
        start_in_file + (offset - start)
    }
}

fn parse(text: &str, in_file: impl Fn(usize) -> usize) -> Result<DeTable<'_>, SyntaxError> {
    Ok(DeTable::parse(text).map_err(|error| syntax_error(&error, in_file))?.into_inner())
}

fn syntax_error(error: &toml::de::Error, in_file: impl Fn(usize) -> usize) -> SyntaxError {
    let offset = in_file(error.span().map_or(0, |span| span.start));
    SyntaxError { offset, message: error.message().into() }
}

/// The keys of the header that a document starts with, and its table if that is in an array.
fn follow_header(mut table: DeTable<'_>) -> (Vec<Cow<'_, str>>, Option<DeTable<'_>>) {
    let mut keys = Vec::new();
    let mut is_in_array = false;
    while !is_in_array {
        let Some((key, mut value)) = table.into_iter().next() else { return (keys, None) };
        keys.push(key.into_inner());
        let mut inner = Some(value.get_mut());
        if let Some(DeValue::Array(array)) = inner {
            (inner, is_in_array) = (array.first_mut().map(|first| first.get_mut()), true);
        }
        let Some(DeValue::Table(inner)) = inner else { return (keys, None) };
        table = std::mem::take(inner);
    }
    (keys, Some(table))
}
