//! Any bytes give the command's table reader rows or an error, and it skips no line of numbers.

#![no_main]

#[path = "../../../std-glue/cli/src/table/mod.rs"]
mod table;
#[path = "../../../std-glue/cli/src/text.rs"]
mod text;

use table::{Column, Precision};

const COLUMNS: [Column; 4] = [
    Column::required(&["x"]),
    Column::required(&["y"]),
    Column::required(&["z"]),
    Column::optional(&["t"], 0.0),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = text::decode(bytes) else { return };
    let precision =
        if bytes.len().is_multiple_of(2) { Precision::Single } else { Precision::Double };
    let mut rows = Vec::new();
    match table::parse(&text, &COLUMNS, precision, &mut |line, _| rows.push(line)) {
        Err(fault) => assert!(fault.line <= text.lines().count() && !fault.cause.is_empty()),
        // Within quotes, a line is part of a cell.
        Ok(_) if text.contains('"') => {}
        Ok(_) => {
            for (line, text) in (1..).zip(text.lines()) {
                let is_row = [',', ';', '\t', '|', ' '].into_iter().any(|separator| {
                    let is_number = |cell: &str| cell.parse::<f64>().is_ok();
                    text.split(separator).count() >= 3 && text.split(separator).all(is_number)
                });
                assert!(!is_row || rows.binary_search(&line).is_ok(), "line {line} was skipped");
            }
        }
    }
});
