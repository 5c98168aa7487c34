//! How many dimensions some points span, and the hull of those that span two.

use super::surface::{Point, Vector, best, widen};
use crate::geometry::{area_normal, orient2d, orient3d};

pub(super) enum Span {
    /// Its ends, which are the same for a single point.
    Segment([[f32; 3]; 2]),
    /// The normal of the plane.
    Flat(Vector),
    /// The corners of a tetrahedron. The last is behind the triangle of the others.
    Solid([u32; 4]),
}

/// Decides exactly. There must be a point.
pub(super) fn span(points: &[Point]) -> Span {
    let at = |point: usize| points[point].at;
    // A sample nearly always has a large tetrahedron.
    let sample = || (0..points.len()).step_by(points.len() / 256 + 1);
    let farthest = |distance: &dyn Fn(Vector) -> f64, is_apart: &dyn Fn([f32; 3]) -> bool| {
        let likely = best(sample(), |&point| distance(widen(at(point)))).map(|(point, _)| point);
        likely.into_iter().chain(0..points.len()).find(|&point| is_apart(at(point)))
    };
    let a = farthest(&|point| (point - widen(at(0))).length_squared(), &|_| true).unwrap_or(0);
    let from_a = |point: Vector| point - widen(at(a));
    let b = farthest(&|point| from_a(point).length_squared(), &|point| point != at(a)).unwrap_or(a);

    let along = from_a(widen(at(b)));
    let is_off_line = |point| area_normal(at(a), at(b), point).length_squared() > 0.0;
    let Some(c) = farthest(&|point| from_a(point).cross(along).length_squared(), &is_off_line)
    else {
        let ends = |[low, high]: [[f32; 3]; 2], &Point { at, .. }: &Point| {
            [if at < low { at } else { low }, if at > high { at } else { high }]
        };
        return Span::Segment(points.iter().fold([at(a); 2], ends));
    };

    let normal = area_normal(at(a), at(b), at(c));
    let side = |point| orient3d(at(a), at(b), at(c), point);
    match farthest(&|point| from_a(point).dot(normal).abs(), &|point| side(point).is_ne()) {
        Some(d) if side(at(d)).is_lt() => Span::Solid([a, b, c, d].map(|point| point as u32)),
        Some(d) => Span::Solid([a, c, b, d].map(|point| point as u32)),
        None => Span::Flat(normal),
    }
}

/// The corners of points in one plane, anticlockwise about its normal, by Andrew's monotone chain.
/// `chain` has room for twice the points.
pub(super) fn polygon<'a>(points: &mut [Point], normal: Vector, chain: &'a mut [u32]) -> &'a [u32] {
    let normal = normal.to_array();
    let axis = best(0..3, |&axis| normal[axis].abs()).map_or(0, |(axis, _)| axis);
    let (x, y) = ((axis + 1) % 3, (axis + 2) % 3);
    let (x, y) = if normal[axis] > 0.0 { (x, y) } else { (y, x) };
    points.sort_unstable_by(|a, b| a.at[x].total_cmp(&b.at[x]).then(a.at[y].total_cmp(&b.at[y])));

    let flat = |point: u32| [points[point as usize].at[x], points[point as usize].at[y]];
    let (mut count, last) = (0, points.len() as u32 - 1);
    for is_upper in [false, true] {
        let first = count;
        for point in (0..=last).map(|step| if is_upper { last - step } else { step }) {
            while count >= first + 2
                && orient2d(flat(chain[count - 2]), flat(chain[count - 1]), flat(point)).is_le()
            {
                count -= 1;
            }
            chain[count] = point;
            count += 1;
        }
        // Each half ends where the other starts.
        count -= 1;
    }
    &chain[..count]
}
