//! The primitives near a shape, each with its geometry.

use crate::contact::{Pieces, Polytope, Vector, overlap_along};
use crate::search::{Callback, ConvexDistance, Hit, Search};
use core::cell::{Cell, RefCell};
use core::cmp::Ordering;
use hitscan_kernels::{PADDING, Vec3};

/// Any collider, with its filters.
pub(super) type World<'a> = &'a dyn for<'q> Search<ConvexDistance<'q>>;

/// The contact of a shape with one piece of a primitive, as if nothing else were there.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    /// Negative for an overlap.
    pub gap: f32,
    pub point: [f32; 3],
    pub normal: [f32; 3],
    /// The instance and the part.
    pub body: [u32; 2],
    pub primitive: u32,
    /// Tells apart the pieces of one body.
    pub name: u64,
}

impl Touch {
    /// A total order, deepest first.
    #[inline]
    pub fn order(&self, other: &Touch) -> Ordering {
        let rank = |touch: &Touch| (touch.body, touch.primitive, touch.name);
        self.gap.total_cmp(&other.gap).then_with(|| rank(self).cmp(&rank(other)))
    }
}

/// Shows `visit` each piece within `margin` of `shape`, in no promised order.
pub(super) fn for_each_touch(
    world: World,
    shape: &Polytope,
    margin: f32,
    visit: &mut dyn FnMut(&Touch, &Polytope),
) {
    let (last, visit) = (Cell::new(None), RefCell::new(visit));
    let note = |hit: &Hit| {
        let [x, y, z] = hit.cell.map(i32::cast_unsigned);
        let name = [[hit.primitive, hit.solid], [x, y], [z, 0]].into_iter().fold(0, mix);
        let Hit { point, normal, primitive, instance, part, .. } = *hit;
        let (gap, body) = (hit.t - hit.depth, [instance, part]);
        last.set(Some(Touch { gap, point, normal, body, primitive, name }));
    };
    let observer = |show: &dyn Fn(Pieces)| {
        // There is none if a filter has turned the hit away.
        let Some(whole) = last.take() else { return };
        show(&|piece, normal| {
            let mut touch = whole;
            if let Some(normal) = normal {
                let gap = -overlap_along(piece, shape, normal) - shape.radius;
                let point = shape.support(-normal) - normal * (gap + shape.radius);
                let name = mix(touch.name, [shape.farthest(-normal) as u32, 0]);
                let (point, normal) = (point.to_result(), normal.to_result());
                touch = Touch { gap: gap as f32, point, normal, name, ..touch };
            }
            visit.borrow_mut()(&touch, piece);
        });
    };
    if let Some(query) = ConvexDistance::new(shape, margin) {
        world.search(&query.observed(&observer), &mut Callback::new(note));
    }
}

/// Stirs two words into a hash.
#[inline]
pub(super) fn mix(hash: u64, [low, high]: [u32; 2]) -> u64 {
    let stirred = (hash ^ (u64::from(high) << 32 | u64::from(low))).wrapping_add(1);
    let stirred = stirred.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    stirred ^ stirred >> 29
}

/// How far rounding may have moved a piece.
#[inline]
pub(super) fn rounding(piece: &Polytope) -> f64 {
    piece.extent() * f64::from(PADDING / 2.0)
}

/// How far a piece reaches along `normal` from `origin`.
#[inline]
pub(super) fn height(piece: &Polytope, normal: Vector, origin: Vector) -> f64 {
    (piece.support(normal) - origin).dot(normal) + piece.radius
}

#[inline]
pub(super) fn widen(vector: [f32; 3]) -> Vector {
    Vec3::from(vector).widen()
}
