//! Penetration depth and normal for two polytopes whose cores overlap, by the separating-axis test.
//!
//! The normal is that of a face of their Minkowski difference: a face of either, or the cross product
//! of an edge of each. Along any axis, they overlap by at least as much as a point that they share is
//! behind the face or the edge. So only the faces and edges near that point need be tried.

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
    let (least, best_normal) = (Cell::new(f64::INFINITY), Cell::new(AXES[2]));
    let try_normal = |normal: Vector| {
        let overlap = overlap_along(primitive, shape, normal);
        if overlap < least.get() - tolerance {
            least.set(overlap);
            best_normal.set(normal);
        }
        least.get()
    };
    // A hull's face plane gives a lower bound on the overlap, which spares most support searches.
    let try_face = |other: &Polytope, outward: Vector, behind: f64, normal: Vector| {
        let floor = || behind + (witness - other.support(-outward)).dot(outward);
        if behind == f64::NEG_INFINITY || floor() < least.get() {
            try_normal(normal)
        } else {
            least.get()
        }
    };
    primitive.faces_near(witness, least.get(), |out, behind| try_face(shape, out, behind, out));
    shape.faces_near(witness, least.get(), |out, behind| try_face(primitive, out, behind, -out));

    // The polytope with fewer corners is the inner loop. Its edges are cached if they are few.
    let is_swapped = primitive.corner_count() < shape.corner_count();
    let (outer, inner) = if is_swapped { (shape, primitive) } else { (primitive, shape) };
    let (mut listed, mut count) = ([Edge::default(); 12], 0);
    inner.edges_near((witness, least.get()), None, &mut |edge| {
        if let Some(place) = listed.get_mut(count) {
            *place = *edge;
        }
        count += 1;
    });
    outer.edges_near((witness, least.get()), inner.edge_directions(), &mut |first| {
        let mut try_pair = |second: &Edge| {
            let (own, other) = if is_swapped { (second, first) } else { (first, second) };
            for normal in normals_across(own, other) {
                if (own.from - other.from).dot(normal) < least.get() - tolerance {
                    try_normal(normal);
                }
            }
        };
        match listed.get(..count) {
            Some(edges) => edges.iter().for_each(try_pair),
            None => inner.edges_near((witness, least.get()), Some([first.along; 3]), &mut try_pair),
        }
        if least.get() == f64::INFINITY {
            // They have no faces, and lie along one line.
            try_normal(perpendiculars(first.along.normalized().unwrap_or(AXES[0]))[0]);
        }
    });
    if least.get() == f64::INFINITY {
        try_normal(AXES[2]);
    }
    (least.get(), best_normal.get())
}

/// The unit normals perpendicular to both edges for which the pair is a face of the Minkowski
/// difference: the first edge supports its polytope along the normal, and the second against it.
#[inline]
fn normals_across(own: &Edge, other: &Edge) -> impl Iterator<Item = Vector> {
    let axis = own.along.cross(other.along);
    let rises = [own.into_faces[0], own.into_faces[1], -other.into_faces[0], -other.into_faces[1]]
        .map(|wing| wing.dot(axis));
    let sides =
        [1.0, -1.0].into_iter().filter(move |side| rises.iter().all(|rise| rise * side <= 0.0));
    sides.filter_map(move |side| (axis * side).normalized())
}
