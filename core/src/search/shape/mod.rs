//! Queries that have a size: sweeps, overlaps and distances, made ready for any kind of geometry.

pub(super) mod cast;
pub(super) mod convex_cast;
pub(super) mod convex_distance;
pub(super) mod distance;
pub(super) mod overlap;
mod polytope;
pub(super) mod query;
#[cfg(test)]
mod tests;
pub(super) mod travel;
