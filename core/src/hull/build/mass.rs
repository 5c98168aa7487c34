//! Area, volume, centre of mass and inertia.
//!
//! A rounded hull is the hull of its corners, a prism on each face, a wedge of a cylinder on each
//! edge, and a sector of a ball on each corner. Each of those has its moments in closed form.

use super::super::layout::{Edge, Header, Pieces};
use super::surface::{Vector, widen};
use core::f64::consts::{PI, TAU};
use hitscan_kernels::Vec3;

const ZERO: Vector = Vec3::splat(0.0);

/// The integrals of 1, of x, y and z, of their squares, and of yz, zx and xy.
#[derive(Clone, Copy)]
struct Moments {
    mass: f64,
    first: Vector,
    second: [Vector; 2],
}

/// The symmetric part of the outer product, laid out as second moments are.
#[inline]
fn outer(a: Vector, b: Vector) -> [Vector; 2] {
    let mixed = Vec3::new(a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x);
    [Vec3::new(a.x * b.x, a.y * b.y, a.z * b.z), mixed * 0.5]
}

#[inline]
fn weighted(terms: &[([Vector; 2], f64)]) -> [Vector; 2] {
    terms.iter().fold([ZERO; 2], |[a, b], &([c, d], weight)| [a + c * weight, b + d * weight])
}

impl Moments {
    const NONE: Moments = Moments { mass: 0.0, first: ZERO, second: [ZERO; 2] };

    /// Of a mass spread evenly over a point, a segment, a triangle or a tetrahedron.
    #[inline]
    fn simplex<const N: usize>(corners: [Vector; N], mass: f64) -> Moments {
        let (sum, count) = (corners.iter().fold(ZERO, |sum, &corner| sum + corner), N as f64);
        let add = |all, &corner: &Vector| weighted(&[(all, 1.0), (outer(corner, corner), 1.0)]);
        let squares = corners.iter().fold(outer(sum, sum), add);
        let second = weighted(&[(squares, mass / (count * (count + 1.0)))]);
        Moments { mass, first: sum * (mass / count), second }
    }

    /// Of all the sums of a point of this and one of `other`, which extends at right angles to it.
    fn swept(self, other: Moments) -> Moments {
        let mixed = outer(self.first, other.first);
        Moments {
            mass: self.mass * other.mass,
            first: self.first * other.mass + other.first * self.mass,
            second: weighted(&[(self.second, other.mass), (other.second, self.mass), (mixed, 2.0)]),
        }
    }

    /// Of the sector out to `radius` that has these moments of its unit directions.
    fn sector(self, dimensions: u8, radius: f64) -> Moments {
        let weight = |power: u8| (0..power).fold(1.0, |all, _| all * radius) / f64::from(power);
        Moments {
            mass: self.mass * weight(dimensions),
            first: self.first * weight(dimensions + 1),
            second: weighted(&[(self.second, weight(dimensions + 2))]),
        }
    }

    #[inline]
    fn add(&mut self, other: Moments) {
        (self.mass, self.first) = (self.mass + other.mass, self.first + other.first);
        self.second = [self.second[0] + other.second[0], self.second[1] + other.second[1]];
    }
}

/// The hull's header, with its area, volume, centre of mass and inertia.
pub(super) fn with_mass(hull: &Pieces, radius: f32) -> Header {
    let header = Header { radius, ..*hull.header };
    let sum = hull.corners.iter().fold(ZERO, |sum, &corner| sum + widen(corner));
    let (origin, radius) = (sum / hull.corners.len() as f64, f64::from(radius));
    let at = |corner: u32| widen(hull.corners[corner as usize]) - origin;

    let (mut body, mut sheet) = (Moments::NONE, Moments::NONE);
    let mut surface = 4.0 * PI * radius * radius;
    let is_flat = hull.header.faces == 2;
    for face in 0..hull.header.faces as usize {
        let (normal, outline) = (widen(hull.normal(face)), hull.outline(face));
        for pair in outline[1..].windows(2) {
            let [a, b, c] = [at(outline[0]), at(pair[0]), at(pair[1])];
            let area = (b - a).cross(c - a) * 0.5;
            surface += area.dot(normal).abs();
            if !is_flat {
                body.add(Moments::simplex([ZERO, a, b, c], area.dot(a).abs() / 3.0));
            }
            if is_flat || radius > 0.0 {
                let base = Moments::simplex([a, b, c], area.dot(normal).abs());
                sheet.add(base);
                body.add(base.swept(Moments::simplex([ZERO, normal * radius], radius)));
            }
        }
    }
    if radius > 0.0 {
        for edge in hull.edges {
            surface += round_edge(hull, edge, [at(edge.from), at(edge.to)], radius, &mut body);
        }
        if hull.edges.is_empty() {
            body = solid_angle(4.0 * PI).sector(3, radius);
        }
    }

    let massive = [body, sheet].into_iter().find(|moments| moments.mass > 0.0);
    let center = massive.map_or(ZERO, |moments| moments.first / moments.mass);
    let [squares, mixed] = weighted(&[(body.second, 1.0), (outer(center, center), -body.mass)]);
    let diagonal = Vec3::new(squares.y + squares.z, squares.z + squares.x, squares.x + squares.y);
    Header {
        area: surface as f32,
        volume: body.mass as f32,
        center_of_mass: (origin + center).to_result(),
        inertia: [diagonal.to_result(), (-mixed).to_result()],
        ..header
    }
}

/// The part of the moments of some directions that does not depend on their border.
fn solid_angle(angle: f64) -> Moments {
    Moments { mass: angle, first: ZERO, second: [Vec3::splat(angle / 3.0), ZERO] }
}

/// Adds an edge's wedge, and its share of the sector at each end. The ends are measured from a
/// point within the hull. Returns the area of the wedge's curved side.
fn round_edge(
    hull: &Pieces,
    edge: &Edge,
    [from, to]: [Vector; 2],
    radius: f64,
    body: &mut Moments,
) -> f64 {
    let Some(along) = (to - from).normalized() else { return 0.0 };
    // The edge's normals run through `angle`, from `u` towards `v`.
    let (u, angle) = if hull.header.faces == 0 {
        let other = if along.x.abs() < 0.5 { [1.0, 0.0, 0.0] } else { [0.0, 1.0, 0.0] };
        (along.cross(other.into()) / along.cross(other.into()).length(), TAU)
    } else {
        let [left, right] = edge.faces.map(|face| widen(hull.normal(face as usize)));
        (left, libm::atan2(left.cross(right).length(), left.dot(right)))
    };
    let (v, (sin, cos)) = (along.cross(u), libm::sincos(angle));
    let (half, skew) = (angle / 2.0, sin * cos / 2.0);
    let second = [(outer(u, u), half + skew), (outer(v, v), half - skew), (outer(u, v), sin * sin)];
    let arc = Moments { mass: angle, first: u * sin + v * (1.0 - cos), second: weighted(&second) };
    body.add(Moments::simplex([from, to], (to - from).length()).swept(arc.sector(2, radius)));

    let quarters = [0.0, 0.25, 0.5, 0.75, 1.0].map(|part| {
        let (sin, cos) = libm::sincos(angle * part);
        u * cos + v * sin
    });
    for (end, sign) in [(from, -1.0), (to, 1.0)] {
        // A corner's normals are a polygon on the sphere with an arc for each edge, and so a sum
        // of triangles from any pole. The divergence theorem gives the rest of their moments.
        let (pole, outward) = (end.normalized().unwrap_or(along), along * sign);
        let triangle = |ends: &[Vector]| {
            let (a, b) = (ends[0], ends[1]);
            2.0 * libm::atan2(sign * pole.dot(a.cross(b)), 1.0 + pole.dot(a + b) + a.dot(b))
        };
        let mut normals = solid_angle(quarters.windows(2).map(triangle).sum());
        let second = weighted(&[(outer(outward, arc.first), 1.0 / 3.0)]);
        normals.add(Moments { mass: 0.0, first: outward * half, second });
        body.add(Moments::simplex([end], 1.0).swept(normals.sector(3, radius)));
    }
    (to - from).length() * angle * radius
}
