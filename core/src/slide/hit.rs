//! What the character controller reads from a [`Hit`].

use crate::contact::{Vector, ZERO, widen};
use crate::search::{Hit, SLIDING};

/// Whether `hit` is earlier or nearer than `other`, or else deeper, or else wins the tie.
pub(super) fn is_before(hit: &Hit, other: &Hit) -> bool {
    let order = hit.t.total_cmp(&other.t).then(other.depth.total_cmp(&hit.depth));
    order.then_with(|| hit.order(other)).is_lt()
}

pub(super) fn normal_of(hit: &Hit) -> Vector {
    widen(hit.normal).normalized().unwrap_or(ZERO)
}

/// The signed distance of a contact from a distance query: negative for a penetration.
pub(super) fn gap_of(hit: &Hit) -> f64 {
    f64::from(hit.t - hit.depth)
}

pub(super) fn is_triangle(hit: &Hit) -> bool {
    hit.barycentrics != [0.0; 3]
}

/// Whether the normal of a contact leans away from that of its face.
pub(super) fn is_on_edge(hit: &Hit) -> bool {
    widen(hit.normal).cross(widen(hit.face_normal)).largest_magnitude() > SLIDING
}
