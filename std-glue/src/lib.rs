//! Fast, watertight, deterministic collision queries.
