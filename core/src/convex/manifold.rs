//! What a physics engine needs to know of a contact.

use super::piece::mix;
use crate::contact::{Vector, widen};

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
    /// How far the plane of its first contact is along the normal from the shape's origin, and how deep
    /// the shape is there.
    pub(super) height: f32,
    pub(super) depth: f32,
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
    /// Names the features that meet, and so stays the same from frame to frame. A corner or an edge of
    /// the shape keeps its id as it slides from one primitive to the next. No two points of one query
    /// share one.
    pub id: u64,
    /// The primitive that it is on, as in a [`Hit`](crate::Hit).
    pub primitive: u32,
}

/// Puts the deepest first, and gives each point an id of its own.
///
/// One corner may be in several manifolds, as in a crease. It gets an id in each by the order of their
/// normals, which unlike that of their depths is the same in every frame.
pub(super) fn arrange(manifolds: &mut [Manifold]) {
    const SORT_AXIS: Vector = Vector::new(0.31, -0.83, 0.47);
    sort_by(manifolds, |manifold| widen(manifold.normal).dot(SORT_AXIS) as f32);
    for last in (1..manifolds.len()).rev() {
        let (earlier, [manifold, ..]) = manifolds.split_at_mut(last) else { continue };
        for ManifoldPoint { id, .. } in &mut manifold.points[..manifold.len.into()] {
            let points = earlier.iter().flat_map(Manifold::points);
            let sharing = points.filter(|other| other.id == *id).count();
            if sharing > 0 {
                *id = mix(*id, [sharing as u32, 0]);
            }
        }
    }
    sort_by(manifolds, |it| it.points().iter().map(|point| -point.depth).fold(f32::MAX, f32::min));
}

/// Ties keep their order.
fn sort_by(manifolds: &mut [Manifold], key: fn(&Manifold) -> f32) {
    for next in 1..manifolds.len() {
        let own = key(&manifolds[next]);
        let place = manifolds[..next].partition_point(|other| key(other) <= own);
        manifolds[place..=next].rotate_right(1);
    }
}
