//! Named values, printed for people or as JSON.

use std::fmt::{self, Display};
use std::io::{self, Write};

use hitscan::Aabb;

use crate::output::Float;

/// Keys and their values, in order.
#[derive(Default)]
pub struct Report(Vec<(&'static str, Value)>);

pub enum Value {
    Null,
    /// Written as it is in either form: a number, a truth value or a list of them.
    Plain(String),
    Text(String),
    /// Rows with the same keys.
    Table(Vec<Report>),
}

impl Report {
    pub fn add(&mut self, key: &'static str, value: impl Into<Value>) {
        self.0.push((key, value.into()));
    }

    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{}", Json(self))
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
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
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
            Self::Plain(text) => text.clone(),
            // A name from a file must not be able to steer the terminal.
            Self::Text(text) => text.replace(char::is_control, "\u{fffd}"),
        }
    }
}

struct Json<'a>(&'a Report);

impl Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let comma = |place: usize| if place == 0 { "" } else { ", " };
        f.write_str("{")?;
        for (place, (key, value)) in self.0.0.iter().enumerate() {
            write!(f, "{}\"{key}\": ", comma(place))?;
            match value {
                Value::Null => f.write_str("null")?,
                Value::Plain(text) => f.write_str(text)?,
                Value::Text(text) => write_string(f, text)?,
                Value::Table(rows) => {
                    f.write_str("[")?;
                    for (place, row) in rows.iter().enumerate() {
                        write!(f, "{}{}", comma(place), Json(row))?;
                    }
                    f.write_str("]")?;
                }
            }
        }
        f.write_str("}")
    }
}

fn write_string(f: &mut fmt::Formatter, text: &str) -> fmt::Result {
    f.write_str("\"")?;
    for letter in text.chars() {
        match letter {
            '"' | '\\' => write!(f, "\\{letter}")?,
            _ if letter.is_control() => write!(f, "\\u{:04x}", u32::from(letter))?,
            _ => write!(f, "{letter}")?,
        }
    }
    f.write_str("\"")
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Plain(count.to_string())
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Plain(truth.to_string())
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::Plain(Float(number).to_string()) } else { Self::Null }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// `[min, max]`, or null for a box that is empty or endless.
impl From<Aabb> for Value {
    fn from(Aabb { min, max }: Aabb) -> Self {
        if !min.iter().chain(&max).all(|value| value.is_finite()) {
            return Self::Null;
        }
        let ([a, b, c], [x, y, z]) = (min.map(Float), max.map(Float));
        Self::Plain(format!("[[{a}, {b}, {c}], [{x}, {y}, {z}]]"))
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
        row.add("name", "5\" gun\\\n");
        let mut report = Report::default();
        report.add("bounds", Aabb::EMPTY);
        report.add("rows", Value::Table(vec![row]));
        let expected = r#"{"bounds": null, "rows": [{"name": "5\" gun\\\u000a"}]}"#;
        assert_eq!(Json(&report).to_string(), expected);
    }
}
