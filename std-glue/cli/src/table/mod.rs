//! Tables of numbers, read from CSV as people save it, by the rules in `docs/command.md`.
//!
//! A row is never skipped or guessed at: what could be read in two ways is an error.

mod fault;
mod header;
mod number;
mod rows;
mod split;
mod start;
#[cfg(test)]
mod tests;

pub use self::header::Column;
pub use self::number::Precision;
pub use self::rows::parse;
