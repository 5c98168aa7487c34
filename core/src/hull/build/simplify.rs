//! Fewer corners that enclose a hull.
//!
//! A box around the hull is cut by the planes of its faces, the deepest cut first. Seen from a centre,
//! the plane q · x = 1 is the point q, and cutting by a plane is adding that point to a hull, each of
//! whose triangles is a corner. So Quickhull does the cutting.

use super::super::layout::Pieces;
use super::assemble::Workspace;
use super::quickhull::Quickhull;
use super::span::{Span, span};
use super::surface::{NONE, Point, Surface, Vector, best, widen};
use crate::geometry::determinant;
use crate::memory::take_mut;

/// The normals of the first planes, for a hull whose box is a cube.
const TETRAHEDRON: &[[f64; 3]] =
    &[[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
const PRISM: &[[f64; 3]] =
    &[[0.0, 0.0, 1.0], [0.0, -1.0, 0.0], [1.0, 0.5, 0.0], [-1.0, 0.5, 0.0], [0.0, 0.0, -1.0]];
const BOX: &[[f64; 3]] = &[
    [0.0, 0.0, 1.0],
    [1.0, 0.0, 0.0],
    [0.0, 1.0, 0.0],
    [-1.0, 0.0, 0.0],
    [0.0, -1.0, 0.0],
    [0.0, 0.0, -1.0],
];

/// Cuts that are this nearly as deep as the deepest are made in the same pass.
const BATCH_DEPTH_RATIO: f64 = 0.9;

/// The axis along which a flat hull has no thickness at all, if there is one. Only then can new
/// corners lie exactly in its plane.
fn flat_axis(hull: &Pieces) -> Option<usize> {
    (0..3).find(|&axis| hull.corners.iter().all(|corner| corner[axis] == hull.corners[0][axis]))
}

/// The fewest corners that can enclose a hull.
pub(super) fn fewest_corners(hull: &Pieces) -> usize {
    hull.corners.len().min(if flat_axis(hull).is_some() { 3 } else { 4 })
}

/// Replaces the points by at most `limit` that enclose the hull, and counts them. The limit is less
/// than the hull's corners, and no less than the fewest.
pub(super) fn simplify(work: &mut Workspace, limit: usize) -> usize {
    let hull = Pieces::of(work.hull);
    // A flat hull is cut as a prism, of which one end is kept.
    let flat = flat_axis(&hull);
    let limit = if flat.is_some() { 2 * limit } else { limit };
    let (center, cuboid) = (widen(hull.header.center_of_mass), hull.header.bounds);

    // Planes are moved outwards by more than their own rounding and that of the corners where they
    // meet.
    let length = widen(cuboid.half_size).length();
    let reach = center.largest_magnitude() + length * if limit < 8 { 16.0 } else { 4.0 };
    let margin = reach * f64::from(2.0 * f32::EPSILON) + f64::from(f32::MIN_POSITIVE);
    let dual = |normal: Vector, height: f64| Point {
        at: (normal * (margin / (height.max(0.0) + margin))).to_result(),
        link: NONE,
    };
    let supporting = |normal: Vector| {
        let normal = normal / normal.length();
        let height = |corner: &&[f32; 3]| normal.dot(widen(**corner) - center);
        dual(normal, best(hull.corners.iter(), height).map_or(0.0, |(_, height)| height))
    };

    let mut axes = [0, 1, 2]
        .map(|axis| widen(cuboid.axes[axis]) / (f64::from(cuboid.half_size[axis]) + margin));
    let thinnest = best(0..3, |&axis| match flat {
        Some(flat) => cuboid.axes[axis][flat].abs().into(),
        None => axes[axis].length(),
    });
    axes.swap(thinnest.map_or(2, |(axis, _)| axis), 2);
    let first = [BOX, PRISM, TETRAHEDRON].into_iter().find(|first| 2 * first.len() - 4 <= limit);
    let first = first.unwrap_or(TETRAHEDRON);

    let faces = if flat.is_some() { hull.edges.len() } else { hull.header.faces as usize };
    let planes = take_mut::<Point>(&mut &mut *work.spare, first.len() + faces);
    for (plane, &[x, y, z]) in planes.iter_mut().zip(first) {
        *plane = supporting(axes[0] * x + axes[1] * y + axes[2] * z);
    }
    for (face, plane) in planes[first.len()..].iter_mut().enumerate() {
        let height =
            |normal: Vector, corner: u32| normal.dot(widen(hull.corners[corner as usize]) - center);
        *plane = if flat.is_some() {
            let (edge, at) = (hull.edges[face], |corner: u32| widen(hull.corners[corner as usize]));
            let normal = (at(edge.to) - at(edge.from)).cross(widen(hull.normal(0)));
            dual(normal / normal.length(), height(normal / normal.length(), edge.from))
        } else {
            let (normal, offset) = (widen(hull.normal(face)), hull.offset(face));
            let rounding =
                f64::from(2.0 * f32::EPSILON) * (center.largest_magnitude() + 2.0 * length);
            dual(normal, f64::from(offset) - normal.dot(center) + rounding)
        };
    }

    let Span::Solid(start) = span(&planes[..first.len()]) else { return 0 };
    let mut cuts =
        Quickhull::new(Surface { points: planes, triangles: work.triangles }, start, 2.0);
    cuts.add_first(first.len() as u32);
    cut(&mut cuts, limit);

    let mut count = 0;
    for (triangle, slot) in (0..cuts.slots).zip(&*cuts.surface.triangles) {
        // The first plane is the end of a prism.
        if slot.corners[0] == NONE || (flat.is_some() && !slot.corners.contains(&0)) {
            continue;
        }
        let mut at = (center + corner(&cuts.surface, triangle) * margin).to_result();
        flat.into_iter().for_each(|axis| at[axis] = hull.corners[0][axis]);
        work.points[count].at = at;
        count += 1;
    }
    count
}

/// Where a triangle's three planes meet. Around a thin hull they are nearly parallel.
fn corner(surface: &Surface, triangle: u32) -> Vector {
    surface.normal(triangle) / determinant(surface.corners(triangle))
}

/// Cuts while there is room for the two corners that a cut may add.
fn cut(cuts: &mut Quickhull, limit: usize) {
    // How far a corner is beyond its plane, as a fraction of that one's distance from the centre.
    let depth = |surface: &Surface, triangle: u32| match surface.triangles[triangle as usize].label
    {
        NONE => 0.0,
        plane => corner(surface, triangle).dot(widen(surface.at(plane))) - 1.0,
    };
    while let Some((_, deepest)) = best(0..cuts.slots, |&triangle| depth(&cuts.surface, triangle))
        && deepest > f64::from(f32::EPSILON)
    {
        for triangle in 0..cuts.slots {
            if cuts.count + 2 > limit {
                return;
            }
            if depth(&cuts.surface, triangle) >= BATCH_DEPTH_RATIO * deepest {
                cuts.expand(triangle);
            }
        }
    }
}
