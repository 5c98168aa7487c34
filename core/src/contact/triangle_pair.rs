//! The closest points of two triangles, and the penetration depth of two that cross.

use super::crossing::Corners;
use super::polygon::Polygon;
use super::vector::{AXES, THINNEST, Vector};
use hitscan_kernels::Real;

/// The closest points of two triangles, or a point that they share.
///
/// They are on an edge of each, or at a corner over a face. A pair of edges is known to be the one if
/// both third corners lie outside the slab between them (Larsen and others, 1999).
pub(super) fn closest_points(a: &Corners, b: &Corners) -> [Vector; 2] {
    // The edges that leave the corners which face each other are the likeliest, so they go first.
    let towards = (b[0] + b[1] + b[2]) - (a[0] + a[1] + a[2]);
    let (a, b) = (&starting_at_support(a, towards), &starting_at_support(b, -towards));
    let (mut best, mut least) = ([a[0], b[0]], f64::INFINITY);
    for [i, j] in [[0, 0], [0, 2], [2, 0], [2, 2], [0, 1], [1, 0], [2, 1], [1, 2], [1, 1]] {
        let [p, q] = on_segments([a[i], a[(i + 1) % 3]], [b[j], b[(j + 1) % 3]]);
        let (step, squared) = (q - p, (q - p).length_squared());
        if squared < least {
            (best, least) = ([p, q], squared);
            if (a[(i + 2) % 3] - p).dot(step) < 0.0 && (b[(j + 2) % 3] - q).dot(step) > 0.0 {
                return best;
            }
        }
    }
    for (corners, face, is_swapped) in [(a, Polygon(*b), false), (b, Polygon(*a), true)] {
        let Some(front) = face.front() else { continue };
        for (corner, next) in corners.iter().zip([corners[1], corners[2], corners[0]]) {
            let (height, beyond) = (face.height(corner, &front), face.height(&next, &front));
            if height * beyond < 0.0 {
                let cut = *corner + (next - *corner) * (height / (height - beyond));
                if face.locate(&cut, &front).is_ok() {
                    return [cut; 2];
                }
            }
            if height * height < least && face.locate(corner, &front).is_ok() {
                let foot = *corner - front * height;
                best = if is_swapped { [foot, *corner] } else { [*corner, foot] };
                least = height * height;
            }
        }
    }
    best
}

/// A triangle's corners, starting at the farthest along `direction`.
#[inline]
fn starting_at_support(corners: &Corners, direction: Vector) -> Corners {
    let [a, b, c] =
        [corners[0].dot(direction), corners[1].dot(direction), corners[2].dot(direction)];
    let first = if a >= b && a >= c { 0 } else { 1 + usize::from(c > b) };
    [corners[first], corners[(first + 1) % 3], corners[(first + 2) % 3]]
}

/// The closest points of two segments, which may be parallel or have no length.
#[inline]
fn on_segments([p, p_end]: [Vector; 2], [q, q_end]: [Vector; 2]) -> [Vector; 2] {
    // A NaN becomes zero.
    let clamped = |along: f64| along.larger(0.0).smaller(1.0);
    let (u, v, offset) = (p_end - p, q_end - q, q - p);
    let normal = u.cross(v);
    let on_p = clamped(offset.cross(v).dot(normal) / normal.length_squared());
    let on_q = clamped((u * on_p - offset).dot(v) / v.length_squared());
    let on_p = clamped((v * on_q + offset).dot(u) / u.length_squared());
    [if on_p == 1.0 { p_end } else { p + u * on_p }, if on_q == 1.0 { q_end } else { q + v * on_q }]
}

/// The separating axes of two triangles that touch: the face normals of their Minkowski difference.
pub(crate) struct SeparatingAxes {
    /// Unit vectors, each with how far the first must move along it to get out.
    axes: [(Vector, f64); 34],
    count: usize,
    /// Overlaps that differ by less than this tie.
    slack: f64,
}

impl SeparatingAxes {
    pub fn new(a: &Corners, b: &Corners) -> SeparatingAxes {
        let [a, b] = [a, b].map(|corners| corners.map(|corner| corner - b[0]));
        let [own, other] = [a, b].map(|[a, b, c]| [b - a, c - b, a - c]);
        let size = Polygon(a).reach_from(&a[0]).smaller(Polygon(b).reach_from(&b[0]));
        let mut all =
            SeparatingAxes { axes: [(AXES[2], 0.0); 34], count: 0, slack: size * THINNEST };
        let span = |[a, b, c]: &Corners, axis: Vector| {
            let (a, b, c) = (a.dot(axis), b.dot(axis), c.dot(axis));
            [a.smaller(b).smaller(c), a.larger(b).larger(c)]
        };
        let mut add = |axis: Vector| {
            let Some(axis) = axis.normalized() else { return };
            let ([low, high], [bottom, top]) = (span(&a, axis), span(&b, axis));
            all.axes[all.count] = (axis, (top - low).larger(0.0));
            all.axes[all.count + 1] = (-axis, (high - bottom).larger(0.0));
            all.count += 2;
        };
        let normals = [other[0].cross(other[1]), own[0].cross(own[1])];
        normals.into_iter().for_each(&mut add);
        for i in 0..3 {
            other.into_iter().for_each(|edge| add(own[i].cross(edge)));
            add(normals[0].cross(other[i]));
            add(normals[1].cross(own[i]));
        }
        all
    }

    /// The axis of least overlap, and that overlap, among the axes that point against none of `fronts`.
    /// The earlier wins a tie.
    pub fn shortest(&self, fronts: &[Option<Vector>]) -> (Vector, f64) {
        let is_allowed =
            |way: Vector| fronts.iter().flatten().all(|front| front.dot(way) >= -THINNEST);
        let allowed = self.axes[..self.count].iter().filter(|(way, _)| is_allowed(*way));
        let best = allowed.reduce(|best, way| if way.1 < best.1 - self.slack { way } else { best });
        *best.unwrap_or(&self.axes[0])
    }

    /// How far the first must move along any unit vector to get out.
    pub fn along(&self, direction: Vector) -> f64 {
        let exits = self.axes[..self.count].iter().filter_map(|&(way, overlap)| {
            let gain = way.dot(direction);
            (gain > THINNEST).then(|| overlap / gain)
        });
        exits.reduce(Real::smaller).unwrap_or(0.0)
    }

    /// Whether they touch without crossing, or nearly so.
    pub fn is_bare_touch(&self) -> bool {
        self.shortest(&[]).1 <= self.slack * 1024.0
    }
}
