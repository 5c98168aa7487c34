//! Markdown tables, printed a row at a time.

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    /// A figure, with so many decimals.
    Figure(&'static str, usize),
    /// How many times as fast as a peer hitscan is.
    Ratio(&'static str),
}

/// A table that ends with the geometric mean and the worst of each ratio.
pub struct Table {
    columns: Vec<Column>,
    rows: Vec<Vec<f64>>,
}

impl Table {
    /// Prints the header. `title` stands over the rows' names.
    pub fn new(title: &str, columns: &[Column]) -> Table {
        let names = columns.iter().map(|(Column::Figure(name, _) | Column::Ratio(name))| *name);
        println!("\n| {title} | {} |", names.collect::<Vec<_>>().join(" | "));
        println!("|---|{}", "--:|".repeat(columns.len()));
        Table { columns: columns.to_vec(), rows: Vec::new() }
    }

    /// Prints a row, with a value for each column.
    pub fn row(&mut self, name: &str, values: &[f64]) {
        assert_eq!(values.len(), self.columns.len());
        let cells = self.columns.iter().zip(values).map(|(column, value)| match column {
            Column::Figure(_, decimals) => format!("{value:.decimals$}"),
            Column::Ratio(_) => format!("{value:.2}×"),
        });
        println!("| {name} | {} |", cells.collect::<Vec<_>>().join(" | "));
        self.rows.push(values.to_vec());
    }

    /// Prints the summary of the ratios.
    pub fn finish(self) {
        let count = self.rows.len() as f64;
        let summary = |name: &str, of: &dyn Fn(Vec<f64>) -> f64| {
            let cells = self.columns.iter().enumerate().map(|(i, column)| match column {
                Column::Figure(..) => String::new(),
                Column::Ratio(_) => {
                    format!("{:.2}×", of(self.rows.iter().map(|row| row[i]).collect()))
                }
            });
            println!("| {name} | {} |", cells.collect::<Vec<_>>().join(" | "));
        };
        if self.rows.len() > 1 {
            summary("**geometric mean**", &|all| all.iter().product::<f64>().powf(1.0 / count));
            summary("worst", &|all| all.into_iter().fold(f64::INFINITY, f64::min));
        }
    }
}
