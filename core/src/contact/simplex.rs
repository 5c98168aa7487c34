//! The simplex of GJK, and its nearest point to another.

use super::vector::{Vector, ZERO};

/// Up to four points of the difference of two shapes, each with the point of the primitive that it
/// comes from.
#[derive(Default)]
pub(super) struct Simplex {
    points: [Vector; 4],
    sources: [Vector; 4],
    len: usize,
}

/// The nearest point to the origin of some of a simplex's points.
#[derive(Clone, Copy)]
struct Nearest {
    point: Vector,
    /// Of each of the points. They sum to one.
    weights: [f64; 4],
}

impl Simplex {
    /// Adds a point, unless it is there already or there is no room.
    pub fn add(&mut self, point: Vector, source: Vector) -> bool {
        let is_new = self.len < 4 && !self.points[..self.len].contains(&point);
        if is_new {
            (self.points[self.len], self.sources[self.len]) = (point, source);
            self.len += 1;
        }
        is_new
    }

    /// Keeps only the points that hold its nearest point to `target`. Returns the step from there to
    /// `target`, and the point of the primitive that goes with it.
    pub fn reduce(&mut self, target: Vector) -> (Vector, Vector) {
        let [a, b, c, d] = self.points;
        let points = &[a - target, b - target, c - target, d - target];
        let Nearest { point, weights } = match self.len {
            1 => on_point(points, 0),
            2 => on_segment(points, 0, 1),
            3 => on_triangle(points, [0, 1, 2]),
            _ => in_tetrahedron(points),
        };
        let (mut kept, mut source) = (0, ZERO);
        for (at, weight) in weights.into_iter().enumerate() {
            if weight > 0.0 {
                source = source + self.sources[at] * weight;
                (self.points[kept], self.sources[kept]) = (self.points[at], self.sources[at]);
                kept += 1;
            }
        }
        self.len = kept;
        (-point, source)
    }
}

#[inline]
fn on_point(points: &[Vector; 4], at: usize) -> Nearest {
    let mut weights = [0.0; 4];
    weights[at] = 1.0;
    Nearest { point: points[at], weights }
}

/// The point is made by cross products and not from the weights, so that its direction stays square to
/// the edge however short it is. A triangle's is made from its normal for the same reason.
#[inline]
fn on_segment(points: &[Vector; 4], from: usize, to: usize) -> Nearest {
    let edge = points[to] - points[from];
    let (before, after) = (-points[from].dot(edge), points[to].dot(edge));
    if !(before > 0.0 && after > 0.0) {
        return on_point(points, if before > 0.0 { to } else { from });
    }
    let (mut weights, inverse) = ([0.0; 4], 1.0 / (before + after));
    (weights[from], weights[to]) = (after * inverse, before * inverse);
    Nearest { point: edge.cross(points[from]).cross(edge) * inverse, weights }
}

fn on_triangle(points: &[Vector; 4], [i, j, k]: [usize; 3]) -> Nearest {
    let [a, b, c] = [points[i], points[j], points[k]];
    let (ab, bc, ca) = (b - a, c - b, a - c);
    let normal = ab.cross(bc);
    let areas = [b.cross(bc).dot(normal), c.cross(ca).dot(normal), a.cross(ab).dot(normal)];
    if areas.iter().all(|&area| area > 0.0) {
        let (mut weights, inverse) = ([0.0; 4], 1.0 / (areas[0] + areas[1] + areas[2]));
        [weights[i], weights[j], weights[k]] = areas.map(|area| area * inverse);
        return Nearest { point: normal * (a.dot(normal) / normal.length_squared()), weights };
    }
    let mut best = on_point(points, k);
    for (area, [from, to]) in areas.into_iter().zip([[j, k], [k, i], [i, j]]) {
        if area <= 0.0 {
            best = best.or_nearer(on_segment(points, from, to));
        }
    }
    best
}

fn in_tetrahedron(points: &[Vector; 4]) -> Nearest {
    /// Each is opposite one of the points, and all turn the same way.
    const FACES: [[usize; 3]; 4] = [[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]];
    /// With less volume than this fraction of its terms, the signs of its parts are only rounding.
    const FLAT: f64 = 1.0 / (1u64 << 46) as f64;

    let (mut volumes, mut whole, mut terms) = ([0.0; 4], 0.0, 0.0);
    for (volume, [i, j, k]) in volumes.iter_mut().zip(FACES) {
        let (u, v) = (points[j] - points[i], points[k] - points[i]);
        *volume = u.cross(v).dot(points[i]);
        whole += *volume;
        terms += u.largest_magnitude() * v.largest_magnitude() * points[i].largest_magnitude();
    }
    let doubt = terms * FLAT;
    let is_behind = |volume: f64| whole.abs() > doubt && volume * whole.signum() > doubt;
    if volumes.into_iter().all(is_behind) {
        return Nearest { point: ZERO, weights: volumes.map(|volume| volume / whole) };
    }
    let mut best = on_point(points, 3);
    for (volume, face) in volumes.into_iter().zip(FACES) {
        if !is_behind(volume) {
            best = best.or_nearer(on_triangle(points, face));
        }
    }
    best
}

impl Nearest {
    #[inline]
    fn or_nearer(self, other: Nearest) -> Nearest {
        if other.point.length_squared() < self.point.length_squared() { other } else { self }
    }
}
