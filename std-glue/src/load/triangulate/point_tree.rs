//! A k-d tree over a polygon's corners, so that testing an ear does not look at them all.

use super::point::{Point, turn};

/// Ranges of at most this many corners are scanned.
const LEAF: usize = 8;

/// Implicit: the middle of a range splits the rest of it along the longer side of their bounds.
pub(super) struct PointTree {
    corners: Vec<usize>,
    /// The bounds of each range that is split, stored at its middle.
    bounds: Vec<[Point; 2]>,
}

impl PointTree {
    pub fn new(points: &[Point]) -> Self {
        let mut corners: Vec<usize> = (0..points.len()).collect();
        let mut bounds = vec![[[0.0; 2]; 2]; points.len()];
        split(points, &mut corners, &mut bounds);
        Self { corners, bounds }
    }

    /// Whether `test` holds for some corner, trying at least all that touch the anticlockwise
    /// `triangle`.
    pub fn any_near(&self, triangle: [Point; 3], test: &impl Fn(usize) -> bool) -> bool {
        search(&self.corners, &self.bounds, triangle, test)
    }
}

fn bounds_of(points: impl Iterator<Item = Point>) -> [Point; 2] {
    points.fold([[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]], |[min, max], [x, y]| {
        [[min[0].min(x), min[1].min(y)], [max[0].max(x), max[1].max(y)]]
    })
}

fn split(points: &[Point], corners: &mut [usize], bounds: &mut [[Point; 2]]) {
    if corners.len() <= LEAF {
        return;
    }
    let middle = corners.len() / 2;
    let [min, max] = bounds_of(corners.iter().map(|&corner| points[corner]));
    bounds[middle] = [min, max];
    let axis = usize::from(max[1] - min[1] > max[0] - min[0]);
    corners.select_nth_unstable_by(middle, |&a, &b| points[a][axis].total_cmp(&points[b][axis]));
    split(points, &mut corners[..middle], &mut bounds[..middle]);
    split(points, &mut corners[middle + 1..], &mut bounds[middle + 1..]);
}

fn search(
    corners: &[usize],
    bounds: &[[Point; 2]],
    triangle: [Point; 3],
    test: &impl Fn(usize) -> bool,
) -> bool {
    if corners.len() <= LEAF {
        return corners.iter().any(|&corner| test(corner));
    }
    let middle = corners.len() / 2;
    touches(bounds[middle], triangle)
        && (test(corners[middle])
            || search(&corners[..middle], &bounds[..middle], triangle, test)
            || search(&corners[middle + 1..], &bounds[middle + 1..], triangle, test))
}

/// Whether neither an axis nor an edge separates a box from an anticlockwise triangle.
fn touches([min, max]: [Point; 2], [a, b, c]: [Point; 3]) -> bool {
    let [low, high] = bounds_of([a, b, c].into_iter());
    let reaches = |from: Point, to: Point| {
        let x = if to[1] > from[1] { min[0] } else { max[0] };
        let y = if to[0] > from[0] { max[1] } else { min[1] };
        turn(from, to, [x, y]) >= 0.0
    };
    (0..2).all(|axis| low[axis] <= max[axis] && min[axis] <= high[axis])
        && reaches(a, b)
        && reaches(b, c)
        && reaches(c, a)
}
