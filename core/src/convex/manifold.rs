//! What a physics engine needs to know of a contact.

use super::touch::{mix, widen};
use crate::contact::Vector;

/// The most points of one manifold.
pub const MAX_POINTS: usize = 4;

/// The contact of a convex shape with one instance and part of a collider, along one normal. It holds
/// the same bits on every CPU.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Manifold {
    /// A unit vector, from the collider towards the shape.
    pub normal: [f32; 3],
    /// The instance in a scene. Zero elsewhere.
    pub instance: u32,
    /// The part of a model, or the part or node of a solid. Zero elsewhere.
    pub part: u32,
    pub(super) points: [ManifoldPoint; MAX_POINTS],
    pub(super) len: u8,
    /// How far the plane of its first contact is along the normal, from the shape's origin.
    pub(super) height: f32,
}

impl Manifold {
    /// From one to [`MAX_POINTS`] points, which span as much of the contact as they can. The first is the
    /// deepest, up to rounding.
    #[inline]
    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points[..self.len.into()]
    }
}

/// One point of a [`Manifold`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ManifoldPoint {
    /// On the collider's surface, in the world. The shape's own point is `depth` behind it along the
    /// normal.
    pub point: [f32; 3],
    /// How far the shape has sunk in here. It is negative for a gap within the margin.
    pub depth: f32,
    /// Names the features that meet, and so stays the same from frame to frame. A corner of the shape
    /// keeps its id as it slides from one primitive to the next. No two points of one query share
    /// one.
    pub id: u64,
    /// The primitive that it is on, as in a [`Hit`](crate::Hit).
    pub primitive: u32,
}

/// One corner may be in several manifolds, as in a crease. It gets an id in each by the order of their
/// normals, which unlike that of their depths is the same in every frame.
pub(super) fn tell_apart(manifolds: &mut [Manifold]) {
    const ASKEW: Vector = Vector::new(0.31, -0.83, 0.47);
    let rank = |manifold: &Manifold| widen(manifold.normal).dot(ASKEW);
    for first in 0..manifolds.len() {
        for point in 0..manifolds[first].points().len() {
            let id = manifolds[first].points[point].id;
            let place =
                |manifold: &Manifold| manifold.points().iter().position(|other| other.id == id);
            // The lowest of those that still share it gives it up, until one is left.
            for renamed in 0.. {
                let mut count = 0;
                let sharing = manifolds[first..].iter_mut().filter(|other| place(other).is_some());
                let lowest =
                    sharing.inspect(|_| count += 1).min_by(|a, b| rank(a).total_cmp(&rank(b)));
                let Some(lowest) = lowest.filter(|_| count > 1) else { break };
                if let Some(at) = place(lowest) {
                    lowest.points[at].id = mix(id, [renamed, 0]);
                }
            }
        }
    }
}
