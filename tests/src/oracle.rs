//! Brute force in `f64`. It shares no formula with the library: a ray meets a triangle's plane, and
//! the point is measured against the edges.

use crate::{Triangle, V, wide};
use hitscan::{Feature, Hit, Ray};

/// The documented bound on rounding, as a fraction of the largest coordinate involved.
pub const ACCURACY: f64 = 1.0 / (1 << 20) as f64;

/// Where a ray's line meets a triangle's plane.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    /// The ray's parameter.
    pub t: f64,
    /// The unit normal of the front.
    pub normal: V,
    /// The cosine between the direction and `normal`.
    pub cosine: f64,
    /// How far the line passes from the nearest edge's line, seen along the ray. Negative outside.
    pub clearance: f64,
}

/// `None` if the triangle has no area or is parallel to the ray.
pub fn meet(ray: &Ray, triangle: &Triangle) -> Option<Meeting> {
    let (origin, direction) = (wide(ray.origin()), wide(ray.direction()));
    let [a, b, c] = triangle.map(wide);
    let normal = (b - a).cross(c - a).try_normalize()?;
    let cosine = normal.dot(direction.normalize());
    let t = normal.dot(a - origin) / normal.dot(direction);
    let clearance = [(a, b), (b, c), (c, a)]
        .map(|(p, q)| direction.cross(q - p).normalize_or_zero().dot(origin - p) * cosine.signum());
    t.is_finite().then_some(Meeting {
        t,
        normal,
        cosine,
        clearance: V::from(clearance).min_element(),
    })
}

/// The distance from a point to a segment.
pub fn to_segment(point: V, [a, b]: [V; 2]) -> f64 {
    let along = if a == b { 0.0 } else { (point - a).dot(b - a) / a.distance_squared(b) };
    point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
}

/// The distance between two segments: from an end, or else between their lines.
pub fn between_segments(first: [V; 2], second: [V; 2]) -> f64 {
    let ([a, b], [c, d]) = (first, second);
    let normal = (b - a).cross(d - c);
    let along = (c - a).cross(d - c).dot(normal) / normal.length_squared();
    let inner = if (0.0..=1.0).contains(&along) { a.lerp(b, along) } else { a };
    let from_first = [a, b, inner].map(|point| to_segment(point, second));
    V::from(from_first).min_element().min(to_segment(c, first)).min(to_segment(d, first))
}

/// The distance from a point to a triangle.
pub fn to_triangle(point: V, [a, b, c]: [V; 3]) -> f64 {
    let edges = [[a, b], [b, c], [c, a]];
    if let Some(normal) = (b - a).cross(c - a).try_normalize()
        && edges.iter().all(|&[p, q]| (q - p).cross(point - p).dot(normal) >= 0.0)
    {
        return normal.dot(point - a).abs();
    }
    V::from(edges.map(|edge| to_segment(point, edge))).min_element()
}

/// The distance from a point to a triangle of a mesh.
pub fn distance(point: V, triangle: &Triangle) -> f64 {
    to_triangle(point, triangle.map(wide))
}

/// How far rounding may move a ray's hit from a triangle.
pub fn tolerance(ray: &Ray, triangle: &Triangle) -> f64 {
    let largest = |point: [f32; 3]| wide(point).abs().max_element();
    ACCURACY * (largest(ray.origin()) + V::from(triangle.map(largest)).max_element())
}

/// The least and greatest `t` that the library may give, if it must report this triangle.
pub fn certain_hit(ray: &Ray, triangle: &Triangle) -> Option<(f64, f64)> {
    let (meeting, tolerance) = (meet(ray, triangle)?, tolerance(ray, triangle));
    let slack = tolerance / (meeting.cosine.abs() * wide(ray.direction()).length());
    let (least, greatest) = (meeting.t - slack, meeting.t + slack);
    let in_range = f64::from(ray.t_min()) <= least && greatest <= f64::from(ray.t_max());
    (meeting.clearance > tolerance && in_range).then_some((least, greatest))
}

/// Checks that a hit is a true one, in every field.
///
/// # Panics
/// If it is not.
pub fn check_hit(ray: &Ray, triangles: &[Triangle], hit: &Hit) {
    let triangle = &triangles[hit.primitive as usize];
    let check = |holds: bool, what: &str| assert!(holds, "{what}: {ray:?} {triangle:?} {hit:?}");
    let (direction, tolerance) = (wide(ray.direction()), tolerance(ray, triangle));
    let on_ray = wide(ray.origin()) + direction * f64::from(hit.t);
    let weights = wide(hit.barycentrics);
    let weighted: V = (0..3).map(|i| wide(triangle[i]) * weights[i]).sum();

    check(ray.t_min() <= hit.t && hit.t <= ray.t_max(), "t is outside the interval");
    check(distance(on_ray, triangle) <= tolerance, "t is off the triangle");
    check(wide(hit.point).distance(on_ray) <= tolerance, "the point is off the ray");
    check(wide(hit.point).distance(weighted) <= tolerance, "the weights do not give the point");
    check(
        weights.min_element() >= 0.0 && (weights.element_sum() - 1.0).abs() < 1e-6,
        "bad weights",
    );
    check((wide(hit.normal).length() - 1.0).abs() < 1e-6, "the normal is not a unit vector");
    let numbers = [[hit.t; 3], hit.point, hit.normal, hit.face_normal, hit.barycentrics];
    check(numbers.as_flattened().iter().all(|x| x.to_bits() != (-0.0f32).to_bits()), "a −0");
    if let Some(meeting) = meet(ray, triangle) {
        check(wide(hit.face_normal).distance(meeting.normal) < 1e-6, "wrong face normal");
        let side = if hit.front_face { 1.0 } else { -1.0 };
        check(wide(hit.normal) == wide(hit.face_normal) * side, "the normals disagree");
        if meeting.clearance > tolerance {
            check(hit.front_face == (meeting.cosine < 0.0), "wrong side");
        }
    }
}

/// Checks a closest hit or a miss against every triangle.
///
/// # Panics
/// If the hit is not a true one, or a triangle is certainly hit sooner.
pub fn check_closest(ray: &Ray, triangles: &[Triangle], hit: Option<&Hit>) {
    hit.into_iter().for_each(|hit| check_hit(ray, triangles, hit));
    let t = hit.map_or(f64::INFINITY, |hit| hit.t.into());
    for (i, triangle) in triangles.iter().enumerate() {
        if let Some((_, latest)) = certain_hit(ray, triangle) {
            assert!(t <= latest, "triangle {i} is hit by {latest}: {ray:?} {triangle:?} {hit:?}");
        }
    }
}

/// How many times a mesh winds around a point: the solid angle of its triangles, in spheres.
pub fn winding_number(point: V, triangles: &[Triangle]) -> f64 {
    let half_angle = |triangle: &Triangle| {
        let [a, b, c] = triangle.map(|corner| (wide(corner) - point).normalize());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    triangles.iter().map(half_angle).sum::<f64>() / std::f64::consts::TAU
}

/// Checks that the point, barycentrics, feature and normals of a hit agree with its triangle.
///
/// # Panics
/// If they do not.
pub fn check_surface(triangle: &Triangle, hit: &Hit, tolerance: f64) {
    let check = |holds: bool, what: &str| assert!(holds, "{what}: {triangle:?} {hit:?}");
    let (corners, point, weights) = (triangle.map(wide), wide(hit.point), wide(hit.barycentrics));
    let weighted: V = (0..3).map(|i| corners[i] * weights[i]).sum();
    check(distance(point, triangle) <= tolerance, "the point is off the triangle");
    check(point.distance(weighted) <= tolerance, "the weights do not give the point");
    check(
        weights.min_element() >= 0.0 && (weights.element_sum() - 1.0).abs() < 1e-6,
        "bad weights",
    );
    let named = match hit.feature {
        Feature::Face => true,
        Feature::Edge(edge) => weights[(usize::from(edge) + 2) % 3] == 0.0,
        Feature::Vertex(corner) => weights[corner.into()] == 1.0,
        _ => false,
    };
    check(named, "wrong feature");
    let (normal, face) = (wide(hit.normal), wide(hit.face_normal));
    check((normal.length() - 1.0).abs() < 1e-6, "the normal is not a unit vector");
    let area = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    let longest =
        (0..3).map(|i| corners[i].distance_squared(corners[(i + 1) % 3])).fold(0.0, f64::max);
    check(
        area.length() <= 1e-7 * longest || face.distance(area.normalize()) < 1e-6,
        "wrong face normal",
    );
    check(
        normal.dot(face).abs() < 1e-6 || hit.front_face == (normal.dot(face) > 0.0),
        "wrong side",
    );
    let numbers =
        [[hit.t, hit.depth, 0.0], hit.point, hit.normal, hit.face_normal, hit.barycentrics];
    check(numbers.as_flattened().iter().all(|x| x.to_bits() != (-0.0f32).to_bits()), "a −0");
}
