//! Convex shapes by brute force in `f64`. The hull is every triple of points that has the others on
//! one side, and a distance is the least over every corner and face and every pair of edges.
//!
//! Nothing iterates, and nothing solves for a time of impact: a hit is right if the volume that the
//! shape has [swept](Polytope::swept) by then just touches.

use crate::V;
use crate::oracle::{between_segments, to_triangle};

/// The points within `radius` of the hull of some corners. It may be flat, a segment or a point.
#[derive(Clone, Debug)]
pub struct Polytope {
    /// Points whose hull it is.
    pub corners: Vec<V>,
    /// How far its surface lies outside that hull.
    pub radius: f64,
    /// These cover the hull's edges and faces. More, on it or inside, change no answer.
    edges: Vec<[usize; 2]>,
    faces: Vec<[usize; 3]>,
}

impl Polytope {
    /// Takes time in the fourth power of the number of points.
    pub fn new(points: impl IntoIterator<Item = V>, radius: f64) -> Polytope {
        let corners: Vec<V> = points.into_iter().collect();
        let count = corners.len();
        let pairs = || (0..count).flat_map(|i| (i + 1..count).map(move |j| [i, j]));
        let is_face = |face: &[usize; 3]| {
            let [a, b, c] = face.map(|i| corners[i]);
            let normal = (b - a).cross(c - a);
            let is_behind = |side: f64, point: &V| {
                side * normal.dot(*point - a) <= 1e-12 * normal.length() * point.distance(a)
            };
            normal != V::ZERO
                && [1.0, -1.0].iter().any(|&side| corners.iter().all(|p| is_behind(side, p)))
        };
        let triples = pairs().flat_map(|[i, j]| (j + 1..count).map(move |k| [i, j, k]));
        let faces: Vec<_> = triples.filter(is_face).collect();
        let is_edge = |[i, j]: &[usize; 2]| {
            faces.is_empty() || faces.iter().any(|face| face.contains(i) && face.contains(j))
        };
        let edges = if count == 1 { vec![[0, 0]] } else { pairs().filter(is_edge).collect() };
        Polytope { corners, radius, edges, faces }
    }

    /// One point.
    pub fn point(point: V) -> Polytope {
        Polytope::new([point], 0.0)
    }

    /// The box from −`half` to `half`.
    pub fn cuboid(half: V) -> Polytope {
        let corner = |i: usize| V::from([1, 2, 4].map(|bit| if i & bit == 0 { -1.0 } else { 1.0 }));
        Polytope::new((0..8).map(corner), 0.0).mapped(|corner| corner * half)
    }

    /// Its corners under an affine map. The radius stays.
    pub fn mapped(&self, map: impl Fn(V) -> V) -> Polytope {
        Polytope { corners: self.corners.iter().copied().map(map).collect(), ..self.clone() }
    }

    /// Itself, moved by `offset`.
    pub fn moved(&self, offset: V) -> Polytope {
        self.mapped(|corner| corner + offset)
    }

    /// All that it covers while it moves by `motion`.
    pub fn swept(&self, motion: V) -> Polytope {
        let (mut swept, count) = (self.clone(), self.corners.len());
        swept.corners.extend(self.corners.iter().map(|&corner| corner + motion));
        swept.edges.extend(self.edges.iter().map(|edge| edge.map(|i| i + count)));
        swept.edges.extend((0..count).map(|i| [i, i + count]));
        swept.faces.extend(self.faces.iter().map(|face| face.map(|i| i + count)));
        for &[i, j] in &self.edges {
            swept.edges.push([i, j + count]);
            swept.faces.extend([[i, j, j + count], [i, j + count, i + count]]);
        }
        swept
    }

    /// How far it reaches along a unit vector.
    pub fn reach(&self, direction: V) -> f64 {
        self.corners.iter().map(|corner| corner.dot(direction)).fold(f64::MIN, f64::max)
            + self.radius
    }

    /// Its largest coordinate.
    pub fn magnitude(&self) -> f64 {
        self.corners.iter().map(|corner| corner.abs().max_element()).fold(0.0, f64::max)
            + self.radius
    }

    /// How far it must move along a unit vector for a plane to fit between it and `other`.
    pub fn overlap_along(&self, other: &Polytope, direction: V) -> f64 {
        other.reach(direction) + self.reach(-direction)
    }

    /// The distance to `other`, or minus the length of the shortest way out of it.
    pub fn gap(&self, other: &Polytope) -> f64 {
        self.gap_up_to(other, f64::INFINITY)
    }

    /// The [gap](Polytope::gap) if that is at most `limit`, and otherwise anything between the two.
    pub fn gap_up_to(&self, other: &Polytope, limit: f64) -> f64 {
        let radii = self.radius + other.radius;
        let noise = 1e-13 * (self.magnitude() + other.magnitude());
        // The shortest way out leads through a face of the Minkowski difference. The axes stand in
        // for edges where the difference is only a segment or a point.
        let along = |[a, b]: [V; 2]| b - a;
        let normals = self.faces().chain(other.faces()).map(|[a, b, c]| (b - a).cross(c - a));
        let crosses =
            self.edges().flat_map(|a| other.edges().map(move |b| along(a).cross(along(b))));
        let spare = self.edges().chain(other.edges()).map(|edge| along(edge).cross(V::X));
        let mut depth = f64::INFINITY;
        for direction in V::AXES.into_iter().chain(normals).chain(crosses).chain(spare) {
            let Some(unit) = direction.try_normalize() else { continue };
            depth =
                depth.min(self.overlap_along(other, unit)).min(self.overlap_along(other, -unit));
            if -depth > limit {
                return -depth;
            }
        }
        if depth - radii > noise {
            return -depth;
        }
        let mut least = f64::INFINITY;
        for (first, second) in [(self, other), (other, self)] {
            // The plane of a face with no area is noise, and its edges are measured below.
            for face in first.faces().filter(|&[a, b, c]| {
                (b - a).cross(c - a).length() > noise * (a.distance(b) + a.distance(c))
            }) {
                least = second.corners.iter().fold(least, |d, &p| d.min(to_triangle(p, face)));
            }
        }
        for edge in self.edges() {
            least = other.edges().fold(least, |d, second| d.min(between_segments(edge, second)));
        }
        least - radii
    }

    fn edges(&self) -> impl Iterator<Item = [V; 2]> {
        self.edges.iter().map(|&[a, b]| [self.corners[a], self.corners[b]])
    }

    fn faces(&self) -> impl Iterator<Item = [V; 3]> {
        self.faces.iter().map(|&[a, b, c]| [self.corners[a], self.corners[b], self.corners[c]])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_follow_from_geometry() {
        let cube = Polytope::cuboid(V::ONE);
        let ball = Polytope::new([V::ZERO], 0.5);
        let rod = Polytope::new([-V::X, V::X], 0.0);
        let post = Polytope::new([-V::Y, V::Y], 0.0);
        for (first, offset, second, gap) in [
            (&cube, [5.0, 6.0, 0.5], &cube, 5.0),
            (&cube, [0.5, 1.75, 0.0], &cube, -0.25),
            (&ball, [0.0, 0.25, 0.0], &cube, -1.25),
            (&ball, [2.0, 3.0, 3.0], &cube, 2.5),
            (&rod, [0.5, 0.5, 2.0], &post, 2.0),
            (&rod, [4.0, 0.0, 0.0], &post, 3.0),
            (&rod, [0.5, 0.0, 0.0], &rod, 0.0),
            (&rod.swept(V::Z * 4.0), [0.0, 0.0, -0.25], &post, -0.25),
        ] {
            let found = first.moved(offset.into()).gap(second);
            assert!((found - gap).abs() < 1e-12, "{offset:?}: {found} is not {gap}");
        }
    }
}
