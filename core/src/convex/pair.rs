//! One convex shape against another. The second takes the place of a collider: hits lie on it, and
//! their normals point from it to the first.

use super::candidate::{PieceContact, QueryShape};
use super::clip::Patch;
use super::manifold::Manifold;
use super::piece::ConvexPiece;
use super::reduce::Extremes;
use crate::contact::{Polytope, Vector, widen};
use crate::search::{ConvexCast, ConvexDistance, ConvexShape, Hit, ShapeQuery};
use hitscan_kernels::Vec3;

/// Whether two shapes touch. Both are solid, so one that is inside the other does.
#[inline]
pub fn overlaps(a: impl ConvexShape, b: impl ConvexShape) -> bool {
    deepest_overlap(a, b).is_some()
}

/// The contact of two shapes that touch. Moving `a` by `depth` along `normal` is the shortest way
/// out, and `point` is on `b`.
#[inline]
pub fn deepest_overlap(a: impl ConvexShape, b: impl ConvexShape) -> Option<Hit> {
    closest(a, b, 0.0)
}

/// The closest points of two shapes that are no farther apart than `within`, which may be infinite.
/// The distance is `t`, `point` is on `b`, and [`Hit::point_on_shape`] is on `a`. Shapes that touch
/// give their [`deepest_overlap`].
#[inline]
pub fn closest(a: impl ConvexShape, b: impl ConvexShape, within: f32) -> Option<Hit> {
    between(&a.to_polytope(), &b.to_polytope(), within)
}

/// The first touch of two shapes that each move by their motion in one unit of `t`, without turning,
/// from 0 to `t_max`. The `point` is where they then are. A start in contact gives their [`deepest_overlap`].
#[inline]
pub fn time_of_impact(
    a: impl ConvexShape,
    motion_of_a: impl Into<[f32; 3]>,
    b: impl ConvexShape,
    motion_of_b: impl Into<[f32; 3]>,
    t_max: f32,
) -> Option<Hit> {
    let motions = [motion_of_a.into(), motion_of_b.into()].map(|motion| Vec3::from(motion).widen());
    impact(&a.to_polytope(), &b.to_polytope(), motions, t_max)
}

/// The manifold of two shapes that are no farther apart than `margin`. Its points are on `b`.
#[inline]
pub fn manifold(a: impl ConvexShape, b: impl ConvexShape, margin: f32) -> Option<Manifold> {
    only_manifold(&a.to_polytope(), &b.to_polytope(), margin)
}

fn only_manifold(a: &Polytope, b: &Polytope, margin: f32) -> Option<Manifold> {
    let Hit { t, depth, point, normal, .. } = between(a, b, margin)?;
    let query = &QueryShape::new(a, margin);
    let patch = &Patch::new(query, widen(normal));
    let (mut extremes, mut manifold) =
        (Extremes::new(patch), Manifold { normal, ..Manifold::default() });
    patch.clip(ConvexPiece::Other(b, None), 1, &mut |point| extremes.add(point, 0, || true));
    extremes.include(&PieceContact { gap: t - depth, point, normal }, 0);
    extremes.write(&mut manifold);
    Some(manifold)
}

fn is_valid(shape: &Polytope) -> bool {
    ConvexDistance::new(shape, 0.0).is_some()
}

fn between(a: &Polytope, b: &Polytope, within: f32) -> Option<Hit> {
    let query = ConvexDistance::new(a, within).filter(|_| is_valid(b))?;
    query.test(b, query.limit()).map(|(t, contact)| contact.to_hit(t))
}

fn impact(a: &Polytope, b: &Polytope, [of_a, of_b]: [Vector; 2], t_max: f32) -> Option<Hit> {
    let cast = ConvexCast::new(a, of_a - of_b, [0.0, t_max]).filter(|_| is_valid(b))?;
    let (t, mut contact) = cast.test(b, cast.limit())?;
    contact.point = contact.point + of_b * f64::from(t);
    Some(contact.to_hit(t))
}
