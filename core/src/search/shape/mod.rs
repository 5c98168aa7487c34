//! Queries that have a size: sweeps, overlaps and distances, made ready for any kind of geometry.

pub(super) mod cast;
pub(super) mod distance;
pub(super) mod overlap;
pub(super) mod query;
#[cfg(test)]
mod tests;
