//! Splits a polygon into triangles, from the positions of its corners alone.
//!
//! A polygon of n corners always gives n - 2 triangles that keep its winding and every one of its
//! edges. No collinear or repeated corner is dropped, since a neighbour may end there, and the
//! seam would leak.

mod ears;
mod point;
mod point_tree;

use hitscan_kernels::Vec3;

use self::point::turn;
use super::placement::widen;

/// Appends the triangles of a polygon of three or more corners, as numbers of its corners.
pub(super) fn triangulate(vertices: &[[f32; 3]], corners: &[u32], out: &mut Vec<[usize; 3]>) {
    let count = corners.len();
    if count == 3 {
        return out.push([0, 1, 2]);
    }
    let position = |corner: usize| widen(vertices[corners[corner] as usize]);
    let [u, v] = plane_axes(count, position);
    let point = |corner: usize| {
        let position = position(corner).to_array();
        [position[u], position[v]]
    };
    let bend = |at: usize| turn(point(at), point((at + 1) % count), point((at + 2) % count));
    if (0..count).all(|at| bend(at) > 0.0) {
        fan(count, out);
    } else {
        ears::clip(&(0..count).map(point).collect::<Vec<_>>(), out);
    }
}

/// Appends the fan from the first corner.
pub(super) fn fan(corners: usize, out: &mut Vec<[usize; 3]>) {
    out.extend((2..corners).map(|last| [0, last - 1, last]));
}

/// The corners of a strip's triangle. Every other one is turned over, so that all face one way.
pub(super) fn strip_triangle(index: usize) -> [usize; 3] {
    [index, index + 1 + index % 2, index + 2 - index % 2]
}

/// The two axes along which the polygon looks largest, in the order that makes it anticlockwise.
///
/// Dropping the third rounds nothing, so corners that are collinear stay so.
fn plane_axes(count: usize, position: impl Fn(usize) -> Vec3<f64>) -> [usize; 2] {
    let spoke = |corner| position(corner) - position(0);
    let areas = (2..count).map(|last| spoke(last - 1).cross(spoke(last)));
    let normal = areas.fold(Vec3::splat(0.0), |sum, area| sum + area).to_array();
    let larger = |a: usize, b: usize| if normal[b].abs() > normal[a].abs() { b } else { a };
    let dropped = larger(larger(0, 1), 2);
    let (u, v) = ((dropped + 1) % 3, (dropped + 2) % 3);
    if normal[dropped] < 0.0 { [v, u] } else { [u, v] }
}
