//! Discards points that are plainly inside, in two passes and with no arithmetic that could err.
//!
//! A point is inside the hull if there is another in each of the eight octants around it. To find
//! most such points, all are sorted into a grid of columns along z.

use super::surface::Point;
use crate::geometry::Aabb;
use crate::memory::{Line, take_mut};
use hitscan_kernels::Real;

/// With fewer points than this, too many columns are at the rim.
const MIN_POINTS: usize = 256;

const POINTS_PER_COLUMN: usize = 12;

/// How far some points reach down and up: the greatest −z, and the greatest z.
type Reach = [f32; 2];

const NOWHERE: Reach = [f32::NEG_INFINITY; 2];

#[inline]
fn farther(a: Reach, b: Reach) -> Reach {
    [a[0].larger(b[0]), a[1].larger(b[1])]
}

/// Moves the points that may be corners to the front, in order, and counts them.
pub(super) fn cull(points: &mut [Point], bounds: Aabb, mut spare: &mut [Line]) -> usize {
    if points.len() < MIN_POINTS {
        return points.len();
    }
    let side = (points.len() / POINTS_PER_COLUMN).isqrt();
    let [columns, inner, row] =
        [side * side, side * side, side].map(|count| take_mut::<Reach>(&mut spare, count));

    // However this rounds, a point in a later cell has a greater coordinate.
    let scale = bounds.size().map(|size| side as f32 / size);
    let cell = |at: [f32; 3], axis: usize| {
        usize::from(((at[axis] - bounds.min[axis]) * scale[axis]) as u16).min(side - 1)
    };
    columns.fill(NOWHERE);
    for Point { at, link } in &mut *points {
        let column = cell(*at, 0) * side + cell(*at, 1);
        (columns[column], *link) = (farther(columns[column], [-at[2], at[2]]), column as u32);
    }

    // For each column, the least reach of the four quadrants that lie strictly beyond it.
    inner.fill([f32::INFINITY; 2]);
    for flips in [[false, false], [false, true], [true, false], [true, true]] {
        let ordered = |step: usize, axis: usize| if flips[axis] { side - 1 - step } else { step };
        row.fill(NOWHERE);
        for x in 0..side {
            let mut passed = NOWHERE;
            for (y, beyond) in row.iter_mut().enumerate() {
                let column = ordered(x, 0) * side + ordered(y, 1);
                let [down, up] = inner[column];
                inner[column] = [down.smaller(beyond[0]), up.smaller(beyond[1])];
                (*beyond, passed) = (farther(*beyond, passed), farther(passed, columns[column]));
            }
        }
    }

    let mut kept = 0;
    for place in 0..points.len() {
        let point = points[place];
        let [down, up] = inner[point.link as usize];
        points[kept] = point;
        kept += usize::from((-point.at[2] >= down) | (point.at[2] >= up));
    }
    kept
}
