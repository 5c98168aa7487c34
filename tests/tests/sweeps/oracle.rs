//! Brute force in `f64`, sharing no formula with the library.
//!
//! It never solves for a time of impact. It measures how near the figure that a shape's axis has
//! swept comes to each triangle, and a hit is right if that distance first falls to the radius there.

use hitscan::{Hit, OrientedBox, Ray};
use hitscan_tests::oracle::{ACCURACY, between_segments, check_surface, to_segment};
use hitscan_tests::{Triangle, V, wide};

fn edges(corners: &[V]) -> impl Iterator<Item = [V; 2]> + Clone {
    (0..corners.len()).map(|i| [corners[i], corners[(i + 1) % corners.len()]])
}

/// From a segment to a convex polygon's face, where an end is over it or the segment goes through.
fn to_face([p, q]: [V; 2], corners: &[V]) -> f64 {
    let area = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    let longest = edges(corners).map(|[a, b]| a.distance_squared(b)).fold(0.0, f64::max);
    if area.length() <= 1e-10 * longest {
        return f64::INFINITY;
    }
    let height = |point: V| area.normalize().dot(point - corners[0]);
    let through = if height(p) * height(q) < 0.0 {
        p.lerp(q, height(p) / (height(p) - height(q)))
    } else {
        p
    };
    let is_over =
        |point: &V| edges(corners).all(|[a, b]| (b - a).cross(*point - a).dot(area) >= 0.0);
    [p, through]
        .into_iter()
        .filter(is_over)
        .map(|point| height(point).abs())
        .fold(f64::INFINITY, f64::min)
}

/// The distance between two convex polygons.
fn between(first: &[V], second: &[V]) -> f64 {
    let pairs = edges(first).flat_map(|a| edges(second).map(move |b| between_segments(a, b)));
    let faces = edges(first)
        .map(|edge| to_face(edge, second))
        .chain(edges(second).map(|edge| to_face(edge, first)));
    pairs.chain(faces).fold(f64::INFINITY, f64::min)
}

/// A sphere or capsule on a path that has an end.
#[derive(Clone, Copy, Debug)]
pub struct Moving {
    pub path: Ray,
    pub half_axis: [f32; 3],
    pub radius: f32,
}

impl Moving {
    pub fn at_rest(center: [f32; 3], half_axis: [f32; 3], radius: f32) -> Moving {
        Moving { path: Ray::new(center, [0.0; 3]).up_to(0.0), half_axis, radius }
    }

    pub fn center(&self, t: f32) -> V {
        wide(self.path.origin()) + wide(self.path.direction()) * f64::from(t)
    }

    /// The documented bound on rounding.
    pub fn tolerance(&self, triangle: &Triangle) -> f64 {
        let largest = |point: [f32; 3]| wide(point).abs().max_element();
        let size = largest(self.half_axis) + f64::from(self.radius);
        ACCURACY
            * (largest(self.path.origin()) + size + V::from(triangle.map(largest)).max_element())
    }

    /// The least gap between the shape and a triangle from one `t` to another. It is negative in
    /// contact, and when it is surely more than `matters` it may be too little.
    pub fn gap(&self, [from, to]: [f32; 2], triangle: &Triangle, matters: f64) -> f64 {
        let (from, to, half) = (self.center(from), self.center(to), wide(self.half_axis));
        let [a, b, c] = triangle.map(wide);
        let rough = to_segment(a, [from, to])
            - half.length()
            - a.distance(b).max(a.distance(c))
            - f64::from(self.radius);
        if rough > matters {
            return rough;
        }
        between(&[from - half, from + half, to + half, to - half], &[a, b, c])
            - f64::from(self.radius)
    }

    /// Whether it touches a triangle by `t`, unless that is within rounding.
    pub fn touches(&self, t: f32, triangle: &Triangle) -> Option<bool> {
        let tolerance = self.tolerance(triangle);
        let gap = self.gap([self.path.t_min(), t], triangle, tolerance);
        (gap.abs() > tolerance).then_some(gap < 0.0)
    }

    /// Checks every field of the first contact with one triangle, or of a contact at rest.
    pub fn check_contact(&self, triangle: &Triangle, hit: &Hit) {
        let check =
            |holds: bool, what: &str| assert!(holds, "{what}: {self:?} {triangle:?} {hit:?}");
        let (tolerance, start) = (self.tolerance(triangle), self.path.t_min());
        let (radius, depth) = (f64::from(self.radius), f64::from(hit.depth));
        let (center, half, normal) = (self.center(hit.t), wide(self.half_axis), wide(hit.normal));
        check_surface(triangle, hit, tolerance);
        check(start <= hit.t && hit.t <= self.path.t_max(), "t is outside the interval");
        check(
            hit.t == start || depth == 0.0 && self.touches(hit.t, triangle) != Some(true),
            "t is late",
        );
        let gap = self.gap([hit.t; 2], triangle, f64::INFINITY);
        check((gap + depth.min(radius)).abs() <= tolerance, "wrong t or depth");
        let to_axis = to_segment(wide(hit.point), [center - half, center + half]);
        check((to_axis - gap - radius).abs() <= 2.0 * tolerance, "the point is not the nearest");

        // The normal is right if the triangle reaches just `depth` past the shape along it.
        let overlap = |axis: V| {
            V::from(triangle.map(|corner| (wide(corner) - center).dot(axis))).max_element()
                + half.dot(axis).abs()
                + radius
        };
        if radius > 1e3 * tolerance {
            check(
                (overlap(normal) - depth).abs() <= 2.0 * tolerance,
                "the normal is not the way out",
            );
        }
        if depth > radius {
            let mut rng = hitscan_tests::Rng::new(hit.primitive.into());
            check(
                (0..50).all(|_| overlap(wide(rng.direction())) >= depth - tolerance),
                "there is a shorter way out",
            );
        }
    }
}

/// Whether anything is left of a triangle once it is cut down to a box that is larger by `margin`.
pub fn survives_clipping(triangle: &Triangle, cuboid: &OrientedBox, margin: f64) -> bool {
    let mut corners = triangle.map(|corner| wide(corner) - wide(cuboid.center)).to_vec();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let beyond = |point: V| {
            side * point.dot(wide(cuboid.axes[axis])) - f64::from(cuboid.half_size[axis]) - margin
        };
        let mut kept = Vec::new();
        for [a, b] in edges(&corners) {
            kept.extend((beyond(a) <= 0.0).then_some(a));
            kept.extend(
                (beyond(a) * beyond(b) < 0.0)
                    .then(|| a.lerp(b, beyond(a) / (beyond(a) - beyond(b)))),
            );
        }
        corners = kept;
    }
    !corners.is_empty()
}
