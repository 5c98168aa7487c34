//! The simplex of GJK, and its nearest point to another.

use super::vector::{Vector, ZERO};
use hitscan_kernels::Vec3;

/// Up to four points of the Minkowski difference of two shapes, each with the point of the primitive
/// that it comes from.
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
    /// A bit for each point of the simplex that supports it.
    places: u32,
    /// The barycentric weights of those points, in order.
    weights: [f64; 4],
}

impl Simplex {
    /// Adds a point, unless it is there already or there is no room.
    #[inline]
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
    #[cfg_attr(for_speed, inline(always))]
    pub fn reduce(&mut self, target: Vector) -> (Vector, Vector) {
        self.keep_nearest(target.x, target.y, target.z)
    }

    /// The target is passed as scalars, in registers. A vector load of two fresh scalar stores would
    /// stall store forwarding.
    fn keep_nearest(&mut self, x: f64, y: f64, z: f64) -> (Vector, Vector) {
        let at = |place: usize| (self.points[place] - Vec3::new(x, y, z), 1 << place);
        let Nearest { point, mut places, weights } = match self.len {
            1 => on_point(at(0)),
            2 => on_segment(at(0), at(1)),
            3 => on_triangle([at(0), at(1), at(2)]),
            _ => in_tetrahedron([at(0), at(1), at(2), at(3)]),
        };
        let mut source = ZERO;
        self.len = places.count_ones() as usize;
        for (kept, weight) in weights.into_iter().enumerate().take(self.len) {
            let place = places.trailing_zeros() as usize % 4;
            places &= places - 1;
            source = source + self.sources[place] * weight;
            (self.points[kept], self.sources[kept]) = (self.points[place], self.sources[place]);
        }
        (-point, source)
    }
}

/// A point, and the bit for its index in the simplex. Several are always passed in order of index.
type Corner = (Vector, u32);

#[cfg_attr(for_speed, inline(always))]
fn on_point((point, places): Corner) -> Nearest {
    Nearest { point, places, weights: [1.0, 0.0, 0.0, 0.0] }
}

/// The point is made by cross products and not from the weights, so that its direction stays
/// perpendicular to the edge however short it is. A triangle's is made from its normal for the same
/// reason.
#[cfg_attr(for_speed, inline(always))]
fn on_segment(from: Corner, to: Corner) -> Nearest {
    let edge = to.0 - from.0;
    let (before, after) = (-from.0.dot(edge), to.0.dot(edge));
    if !(before > 0.0 && after > 0.0) {
        return on_point(if before > 0.0 { to } else { from });
    }
    let inverse = 1.0 / (before + after);
    let weights = [after * inverse, before * inverse, 0.0, 0.0];
    Nearest { point: edge.cross(from.0).cross(edge) * inverse, places: from.1 | to.1, weights }
}

#[cfg_attr(for_speed, inline(always))]
fn on_triangle([i, j, k]: [Corner; 3]) -> Nearest {
    let [a, b, c] = [i.0, j.0, k.0];
    let (ab, bc, ca) = (b - a, c - b, a - c);
    let normal = ab.cross(bc);
    let [u, v, w] = [b.cross(bc).dot(normal), c.cross(ca).dot(normal), a.cross(ab).dot(normal)];
    if (u > 0.0) & (v > 0.0) & (w > 0.0) {
        let (point, inverse) =
            (normal * (a.dot(normal) / normal.length_squared()), 1.0 / (u + v + w));
        let weights = [u * inverse, v * inverse, w * inverse, 0.0];
        return Nearest { point, places: i.1 | j.1 | k.1, weights };
    }
    let mut best = on_point(k);
    for (area, from, to) in [(u, j, k), (v, i, k), (w, i, j)] {
        if area <= 0.0 {
            best = best.or_nearer(on_segment(from, to));
        }
    }
    best
}

#[cfg_attr(for_speed, inline(always))]
fn in_tetrahedron(corners: [Corner; 4]) -> Nearest {
    /// Each is opposite one of the points. Their windings alternate.
    const FACES: [[usize; 3]; 4] = [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]];
    /// A volume below this fraction of its terms' magnitudes is rounding error, so its sign means
    /// nothing.
    const FLAT: f64 = 1.0 / (1u64 << 46) as f64;

    let (mut volumes, mut whole, mut terms) = ([0.0; 4], 0.0, 0.0);
    for (face, [i, j, k]) in FACES.into_iter().enumerate() {
        let (u, v, first) =
            (corners[j].0 - corners[i].0, corners[k].0 - corners[i].0, corners[i].0);
        volumes[face] = u.cross(v).dot(first) * [1.0, -1.0][face % 2];
        whole += volumes[face];
        terms += u.largest_magnitude() * v.largest_magnitude() * first.largest_magnitude();
    }
    let doubt = terms * FLAT;
    let is_behind = |volume: f64| whole.abs() > doubt && volume * whole.signum() > doubt;
    if volumes.into_iter().all(is_behind) {
        return Nearest { point: ZERO, places: 15, weights: volumes.map(|volume| volume / whole) };
    }
    let mut best = on_point(corners[3]);
    for (volume, [i, j, k]) in volumes.into_iter().zip(FACES) {
        if !is_behind(volume) {
            best = best.or_nearer(on_triangle([corners[i], corners[j], corners[k]]));
        }
    }
    best
}

impl Nearest {
    #[cfg_attr(for_speed, inline(always))]
    fn or_nearer(self, other: Nearest) -> Nearest {
        if other.point.length_squared() < self.point.length_squared() { other } else { self }
    }
}
