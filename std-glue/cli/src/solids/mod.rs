//! Sets of solids in the command: their TOML file, their description, and their picture.

mod file;
mod report;
mod subsets;

pub use self::file::{Level, is_level};
pub use self::report::report;
pub use self::subsets::{finite_bounds, seen_from};
