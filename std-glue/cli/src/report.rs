//! Named values, printed for people or as JSON.

use std::io::{self, Write};

use hitscan::Aabb;
use serde_core::{Serialize, Serializer};
use serde_json::ser::Formatter;

use crate::output::{Float, is_control, printable};

/// Cells that are longer do not widen their column, which would pad every other row.
const WIDEST_COLUMN: usize = 60;

/// Keys and their values, in order.
#[derive(Default)]
pub struct Report(Vec<(&'static str, Value)>);

pub enum Value {
    Null,
    Bool(bool),
    Count(u64),
    /// Finite.
    Number(f64),
    /// The least and the greatest corner, both finite.
    Bounds([[f32; 3]; 2]),
    Text(String),
    /// Rows with the same keys.
    Table(Vec<Report>),
}

impl Report {
    pub fn add(&mut self, key: &'static str, value: impl Into<Value>) {
        self.0.push((key, value.into()));
    }

    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        self.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, OneLine))?;
        writeln!(out)
    }

    /// A line for each value, and a block of columns for each table.
    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let width = self.0.iter().map(|(key, _)| key.len()).max().unwrap_or(0);
        for (key, value) in &self.0 {
            match value {
                Value::Null => {}
                Value::Table(rows) => write_table(out, rows)?,
                _ => writeln!(out, "{:width$}  {}", key.replace('_', " "), value.for_people())?,
            }
        }
        Ok(())
    }
}

fn write_table(out: &mut impl Write, rows: &[Report]) -> io::Result<()> {
    let Some(first) = rows.first() else { return Ok(()) };
    let header = first.0.iter().map(|(key, _)| (*key).to_owned()).collect();
    let body = rows.iter().map(|row| row.0.iter().map(|(_, value)| value.for_people()).collect());
    let lines: Vec<Vec<String>> = [header].into_iter().chain(body).collect();
    let width = |column: usize| {
        let widths = lines.iter().map(|line| line[column].chars().count());
        widths.filter(|&width| width <= WIDEST_COLUMN).max()
    };
    let widths: Vec<usize> = (0..first.0.len()).filter_map(width).collect();
    writeln!(out)?;
    lines.iter().try_for_each(|line| {
        let cells = line.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  "));
        writeln!(out, "{}", cells.collect::<String>().trim_end())
    })
}

impl Value {
    fn for_people(&self) -> String {
        match self {
            Self::Null | Self::Table(_) => "-".into(),
            Self::Bool(truth) => truth.to_string(),
            Self::Count(count) => count.to_string(),
            Self::Number(number) => Float(*number).to_string(),
            Self::Bounds(corners) => {
                let [[a, b, c], [x, y, z]] = corners.map(|corner| corner.map(Float));
                format!("[[{a}, {b}, {c}], [{x}, {y}, {z}]]")
            }
            Self::Text(text) => printable(text),
        }
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Bool(truth) => truth.serialize(serializer),
            Self::Count(count) => count.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Bounds(corners) => corners.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::Table(rows) => rows.serialize(serializer),
        }
    }
}

/// JSON on one line with a space after each comma and colon, and floats as in all other output.
struct OneLine;

impl Formatter for OneLine {
    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        out.write_all(if first { b"" } else { b", " })
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.begin_array_value(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn write_f32<W: Write + ?Sized>(&mut self, out: &mut W, value: f32) -> io::Result<()> {
        write!(out, "{}", Float(value))
    }

    fn write_f64<W: Write + ?Sized>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        write!(out, "{}", Float(value))
    }

    /// JSON requires escapes only below U+0020, but terminals obey other controls too.
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        text.chars().try_for_each(|c| match is_control(c) {
            true => write!(out, "\\u{:04x}", u32::from(c)),
            false => write!(out, "{c}"),
        })
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::Number(number) } else { Self::Null }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// `[min, max]`, or null for a box that is empty or infinite.
impl From<Aabb> for Value {
    fn from(Aabb { min, max }: Aabb) -> Self {
        let is_finite = min.iter().chain(&max).all(|value| value.is_finite());
        if is_finite { Self::Bounds([min, max]) } else { Self::Null }
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_escapes_names_and_has_no_infinities() {
        let mut row = Report::default();
        row.add("name", "5\" gun\\\n\u{9b}\u{202e}é");
        let mut report = Report::default();
        report.add("bounds", Aabb::EMPTY);
        report.add("rows", Value::Table(vec![row]));
        let expected = r#"{"bounds": null, "rows": [{"name": "5\" gun\\\n\u009b\u202eé"}]}"#;
        let mut json = Vec::new();
        report.write_json(&mut json).unwrap();
        assert_eq!(String::from_utf8(json).unwrap().trim_end(), expected);
    }
}
