//! The closest hit of a ray in a group, or any hit, where nothing moves and no predicate must see each hit.
//!
//! The group's own walk then goes on into each mesh of the fast layout, and any other member answers
//! through its own entry. No hit passes through a `dyn` collector.

mod batch;
mod best;
mod group;
mod mesh;
mod single;

pub(crate) use group::RayEntries;
pub(super) use group::{FirstHitTarget, RayGroup, first_hit_entries};
