//! The shortest way out for two polytopes whose cores overlap, by the separating-axis test.
//!
//! That way is along the normal of a face of their difference: a face of either, or across an edge of
//! each. Along any axis, they overlap by at least as much as a point that they share is behind the face
//! or the edge. So only the faces and edges near that point need be tried.

use super::boundary::Edge;
use super::polytope::Polytope;
use super::vector::{AXES, Vector, perpendiculars};
use core::cell::Cell;

/// How far `shape` must move along a unit normal to get out of `primitive`, radii aside.
pub(crate) fn overlap_along(primitive: &Polytope, shape: &Polytope, normal: Vector) -> f64 {
    (primitive.support(normal) - shape.support(-normal)).dot(normal)
}

/// The least overlap of two cores that share the point `witness`, and its normal. Overlaps within
/// `tolerance` of each other tie, and a tie goes to the primitive's faces, and then the shape's.
pub(super) fn least_overlap(
    primitive: &Polytope,
    shape: &Polytope,
    witness: Vector,
    tolerance: f64,
) -> (f64, Vector) {
    let (least, way) = (Cell::new(f64::INFINITY), Cell::new(AXES[2]));
    let try_normal = |normal: Vector| {
        let overlap = overlap_along(primitive, shape, normal);
        if overlap < least.get() - tolerance {
            least.set(overlap);
            way.set(normal);
        }
        least.get()
    };
    primitive.faces_near(witness, least.get(), try_normal);
    shape.faces_near(witness, least.get(), |normal| try_normal(-normal));

    // The inner edges are listed again for each outer one, so the polytope with fewer goes inside.
    let is_swapped = primitive.corner_count() < shape.corner_count();
    let (outer, inner) = if is_swapped { (shape, primitive) } else { (primitive, shape) };
    outer.edges_near(witness, least.get(), &mut |first| {
        inner.edges_near(witness, least.get(), &mut |second| {
            let (own, other) = if is_swapped { (second, first) } else { (first, second) };
            for normal in normals_across(own, other) {
                if (own.from - other.from).dot(normal) < least.get() - tolerance {
                    try_normal(normal);
                }
            }
            if least.get() == f64::INFINITY {
                // They have no faces, and lie along one line.
                try_normal(perpendiculars(own.along.normalized().unwrap_or(AXES[0]))[0]);
            }
            least.get()
        });
        least.get()
    });
    if least.get() == f64::INFINITY {
        try_normal(AXES[2]);
    }
    (least.get(), way.get())
}

/// The unit normals across two edges along which the first is the top of its polytope, and the second
/// the bottom of its own.
#[inline]
fn normals_across(own: &Edge, other: &Edge) -> impl Iterator<Item = Vector> {
    let axis = own.along.cross(other.along);
    let rises =
        [own.wings[0], own.wings[1], -other.wings[0], -other.wings[1]].map(|wing| wing.dot(axis));
    let sides =
        [1.0, -1.0].into_iter().filter(move |side| rises.iter().all(|rise| rise * side <= 0.0));
    sides.filter_map(move |side| (axis * side).normalized())
}
