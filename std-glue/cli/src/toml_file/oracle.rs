//! Holds parsing in sections to parsing a whole file. The tests and the fuzz target share it.

use toml::de::{DeTable, DeValue};

use super::sections::{Excerpt, Sections};

/// Deeper files are left out, since the whole parser has a limit that sections do not share.
const MAX_DEPTH: usize = 30;

/// Panics unless both ways refuse the text, or find the same values at the same offsets.
/// Returns whether it was read.
pub fn assert_sections_agree(text: &str) -> bool {
    let mut whole = Listing { sections: None, lines: Vec::new() };
    let whole_end = DeTable::parse(text).map_err(|_| End::Refused);
    let whole_end = whole_end.and_then(|table| whole.table(table.get_ref(), None, 0));

    let sections = Sections::cut(text);
    let mut cut = Listing { sections: sections.as_ref().ok(), lines: Vec::new() };
    let cut_end = cut.sections.map_or(Err(End::Refused), |it| cut.section(&it.root(), 0));
    if ![whole_end, cut_end].contains(&Err(End::Incomparable)) {
        assert_eq!(whole_end.map(|()| whole.lines), cut_end.map(|()| cut.lines), "{text:?}");
    }
    cut_end.is_ok()
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum End {
    Refused,
    /// The file is too deep, or has a dotted key that extends an array of tables. TOML forbids
    /// that and the command refuses it, but the `toml` crate allows it.
    Incomparable,
}

/// A line for each key and value.
struct Listing<'a> {
    sections: Option<&'a Sections<'a>>,
    lines: Vec<String>,
}

impl Listing<'_> {
    fn section(&mut self, excerpt: &Excerpt, depth: usize) -> Result<(), End> {
        self.table(&excerpt.parse().map_err(|_| End::Refused)?, Some(excerpt), depth)
    }

    fn table(
        &mut self,
        table: &DeTable,
        excerpt: Option<&Excerpt>,
        depth: usize,
    ) -> Result<(), End> {
        for (key, value) in table {
            self.lines.push(format!("{depth} {:?}", key.get_ref()));
            self.value(value.get_ref(), value.span().start, excerpt, depth + 1)?;
        }
        Ok(())
    }

    fn value(
        &mut self,
        value: &DeValue,
        start: usize,
        excerpt: Option<&Excerpt>,
        depth: usize,
    ) -> Result<(), End> {
        let in_file = |offset| excerpt.map_or(offset, |excerpt| excerpt.in_file(offset));
        let items = match value {
            _ if depth > MAX_DEPTH => return Err(End::Incomparable),
            DeValue::Table(table) => return self.table(table, excerpt, depth),
            DeValue::Array(items) => items,
            scalar => {
                self.lines.push(format!("{depth} {scalar:?} at {}", in_file(start)));
                return Ok(());
            }
        };
        for item in items {
            let (start, item) = (item.span().start, item.get_ref());
            match (self.sections, item.as_table()) {
                (Some(_), Some(table)) if !table.is_empty() => return Err(End::Incomparable),
                (Some(sections), Some(_)) => {
                    for section in sections.behind(in_file(start)) {
                        self.lines.push(format!("{depth} item at {}", section.in_file(0)));
                        self.section(&section, depth + 1)?;
                    }
                }
                _ => {
                    self.lines.push(format!("{depth} item at {}", in_file(start)));
                    self.value(item, start, excerpt, depth + 1)?;
                }
            }
        }
        Ok(())
    }
}
