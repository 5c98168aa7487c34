//! Queries.

mod hit;

pub use hit::{Feature, Hit};
