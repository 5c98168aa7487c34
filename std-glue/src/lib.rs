//! Fast, watertight, deterministic collision queries.

pub mod load;
