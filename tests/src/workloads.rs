//! The rays of the benchmarks, which tests use too.

use crate::{Rng, Triangle, V, narrow, shapes, wide};
use hitscan::{Aabb, Ray};

/// The triangles centred on the origin and scaled to a diagonal of 100, a size at which every peer's
/// tolerances work.
pub fn normalized(triangles: &[Triangle]) -> Vec<Triangle> {
    let bounds = shapes::bounds(triangles);
    let (center, scale) = (wide(bounds.center()), 100.0 / wide(bounds.size()).length());
    triangles.iter().map(|corners| corners.map(|p| narrow((wide(p) - center) * scale))).collect()
}

/// Unit rays from the bounding sphere, each aimed at a point in the bounds.
pub fn outside_rays(bounds: Aabb, count: usize, seed: u64) -> Vec<Ray> {
    let mut rng = Rng::new(seed);
    let (center, radius) = (wide(bounds.center()), wide(bounds.size()).length() / 2.0);
    let ray = |_| {
        let origin = center + wide(rng.direction()) * radius;
        Ray::new(narrow(origin), narrow((wide(rng.point_in(bounds)) - origin).normalize()))
    };
    (0..count).map(ray).collect()
}

/// Unit rays from within the bounds, in any direction.
pub fn inside_rays(bounds: Aabb, count: usize, seed: u64) -> Vec<Ray> {
    let mut rng = Rng::new(seed);
    (0..count).map(|_| Ray::new(rng.point_in(bounds), rng.direction())).collect()
}

/// The unit rays of a square view that just takes in the bounding sphere, row by row.
pub fn camera_rays(bounds: Aabb, side: usize) -> Vec<Ray> {
    let back = V::new(0.5, 0.4, 0.8).normalize();
    let eye = wide(bounds.center()) + back * wide(bounds.size()).length();
    let right = V::Y.cross(back).normalize();
    let across = |i: usize| (i as f64 + 0.5) / side as f64 - 0.5;
    let toward = |i| right * across(i % side) - back.cross(right) * across(i / side) - back;
    (0..side * side).map(|i| Ray::new(narrow(eye), narrow(toward(i).normalize()))).collect()
}

/// Rays from `origin` at every vertex and at the middle of every edge of a closed mesh, once each.
pub fn leak_rays(triangles: &[Triangle], origin: [f32; 3]) -> Vec<Ray> {
    let edges = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let mut targets: Vec<_> =
        edges.flat_map(|(p, q)| [p, narrow((wide(p) + wide(q)) / 2.0)]).collect();
    targets.sort_by_key(|target| target.map(f32::to_bits));
    targets.dedup();
    targets
        .into_iter()
        .map(|target| Ray::new(origin, narrow(wide(target) - wide(origin))))
        .collect()
}

/// Unit paths of this length in any direction, each from `height` off the middle of a triangle.
pub fn short_paths(
    triangles: &[Triangle],
    height: f32,
    length: f32,
    count: usize,
    seed: u64,
) -> Vec<Ray> {
    let mut rng = Rng::new(seed);
    let path = |_| {
        let [a, b, c] = triangles[rng.below(triangles.len())].map(wide);
        let start =
            (a + b + c) / 3.0 + (b - a).cross(c - a).normalize_or_zero() * f64::from(height);
        Ray::new(narrow(start), rng.direction()).up_to(length)
    };
    (0..count).map(path).collect()
}
