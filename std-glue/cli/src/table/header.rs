//! Which cell of a row belongs to which column.

use super::fault::Fault;
use super::number;
use super::split::{BLANKS, Splitter};

/// A column that a command reads. Optional columns come last.
#[derive(Clone, Copy)]
pub struct Column {
    /// Its name, then other names that a header may give it.
    pub(super) names: &'static [&'static str],
    pub(super) default: Option<f64>,
}

impl Column {
    pub const fn required(names: &'static [&'static str]) -> Self {
        Self { names, default: None }
    }

    /// A column that is `default` where it is absent or empty.
    pub const fn optional(names: &'static [&'static str], default: f64) -> Self {
        Self { names, default: Some(default) }
    }

    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    /// Compares names without case, word breaks or a unit in brackets: `T Max (m)` is `t_max`.
    pub(super) fn is_named(&self, cell: &str) -> bool {
        fn letters(name: &str) -> impl Iterator<Item = char> {
            let name = name.chars().take_while(|c| !"([".contains(*c));
            let name = name.filter(|c| !c.is_whitespace() && !"_-.*".contains(*c));
            name.map(|c| c.to_ascii_lowercase())
        }
        self.names.iter().any(|name| letters(name).eq(letters(cell)))
    }
}

pub fn count_required(columns: &[Column]) -> usize {
    columns.iter().take_while(|column| column.default.is_none()).count()
}

/// `x,y,z[,w]`
pub fn list(columns: &[Column]) -> String {
    let (required, optional) = columns.split_at(count_required(columns));
    let required: Vec<_> = required.iter().map(Column::name).collect();
    optional.iter().fold(required.join(","), |list, column| list + "[," + column.name() + "]")
}

/// The cells of a line that may be a header. A unit in brackets belongs to the name before it.
pub fn names(splitter: &mut Splitter, line: &str) -> Vec<String> {
    let has_loose_units = splitter.separator == BLANKS;
    let (mut names, mut in_unit) = (Vec::<String>::new(), false);
    for cell in splitter.cells(line) {
        match names.last_mut() {
            Some(name) if has_loose_units && (in_unit || cell.starts_with(['(', '['])) => {
                name.extend([" ", cell]);
            }
            _ => names.push(cell.to_owned()),
        }
        let last_bracket = cell.chars().rfind(|c| "([])".contains(*c));
        in_unit = last_bracket.map_or(in_unit, |bracket| "([".contains(bracket));
    }
    names
}

/// A line that names every required column, or the order that holds without one.
pub struct Header {
    pub line: usize,
    pub separator: u8,
    /// Empty if there is no such line.
    pub names: Vec<String>,
    /// For each column, its place in a row.
    pub places: Vec<Option<usize>>,
    required: usize,
}

impl Header {
    /// The columns in the order given.
    pub fn implied(columns: &[Column]) -> Self {
        let (places, required) = ((0..columns.len()).map(Some).collect(), count_required(columns));
        Self { line: 0, separator: BLANKS, names: Vec::new(), places, required }
    }

    /// The header that `text` is, under the first separator that makes it one.
    pub fn parse(
        text: &str,
        line: usize,
        columns: &[Column],
        splitters: &mut [Splitter],
    ) -> Option<Self> {
        splitters.iter_mut().find_map(|splitter| {
            let (names, required) = (names(splitter, text), count_required(columns));
            let place = |column: &Column| names.iter().position(|name| column.is_named(name));
            let places: Vec<_> = columns.iter().map(place).collect();
            let is_complete = places[..required].iter().all(Option::is_some);
            is_complete.then_some(Self {
                line,
                separator: splitter.separator,
                names,
                places,
                required,
            })
        })
    }

    pub fn check_repeats(&self, columns: &[Column]) -> Result<(), Fault> {
        let count =
            |column: &Column| self.names.iter().filter(|name| column.is_named(name)).count();
        let Some(column) = columns.iter().find(|column| count(column) > 1) else { return Ok(()) };
        let cause = format!("the header has more than one {} column", column.name());
        Err(Fault { line: self.line, cause })
    }

    /// The places of the required columns.
    pub fn required_places(&self) -> impl Iterator<Item = usize> {
        self.places[..self.required].iter().flatten().copied()
    }

    /// The most cells that a row can have.
    pub fn width(&self) -> usize {
        if self.names.is_empty() { self.places.len() } else { self.names.len() }
    }

    /// Whether the cell at `place` is in a column that no one asked for.
    pub fn ignores(&self, place: usize) -> bool {
        place < self.names.len() && !self.places.contains(&Some(place))
    }

    /// Whether it has no other words than the names of the columns.
    pub fn is_bare(&self) -> bool {
        self.names.len() == self.places.iter().flatten().count()
    }

    /// Whether it has a name for each of `width` cells. In `columns: x y z`, the first word is none.
    pub fn names_each_of(&self, width: usize) -> bool {
        self.names.len() == width && !self.names[0].ends_with(':')
    }

    /// Whether most of the required cells hold numbers, or the errors that spreadsheets write in
    /// their place, which start with `#` in every language. Any prose splits at blanks, so there
    /// all of them must.
    pub fn is_shape_of_row(&self, cells: &[&str], separator: u8) -> bool {
        let values = self.required_places().filter_map(|place| cells.get(place));
        let count = values.filter(|cell| number::is_number(cell) || cell.starts_with('#')).count();
        match separator {
            BLANKS => count == self.required && cells.len() <= self.width(),
            _ => 2 * count > self.required,
        }
    }
}
