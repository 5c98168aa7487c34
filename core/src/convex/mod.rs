//! Contact manifolds, and one convex shape against another with no collider.

mod pair;

pub use pair::{contact, distance, overlap, time_of_impact};
