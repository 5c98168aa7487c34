//! From the exact test of a ray and a triangle to a hit, for meshes and solids alike.

use super::hit::Hit;
use crate::geometry::{Aabb, Feature, Ray};
use hitscan_kernels::{TriangleHit, Vec3, padding};

/// (b − a) × (c − a). In `f64` even a sliver's is accurate, and it neither overflows nor underflows.
#[cfg_attr(optimized, inline(always))]
fn area_normal([a, b, c]: [Vec3<f64>; 3]) -> Vec3<f64> {
    (b - a).cross(c - a)
}

#[cfg_attr(for_speed, inline(always))]
fn widen([a, b, c]: [[f32; 3]; 3]) -> [Vec3<f64>; 3] {
    [Vec3::from(a).widen(), Vec3::from(b).widen(), Vec3::from(c).widen()]
}

/// Whether a triangle is part of the surface that the ray leaves.
#[inline(never)]
pub(crate) fn is_left(
    ray: &Ray,
    errors: Option<&[f32; 3]>,
    corners: [[f32; 3]; 3],
    facing: f64,
) -> bool {
    let Some(origin_error) = ray.leaving else { return false };
    let bounds = Aabb::around(corners);
    let errors = errors.map_or(Vec3::splat(origin_error), |&errors| errors.into());
    let margin = errors.larger(Vec3::splat(padding(bounds.largest_magnitude())));
    let near = Aabb::new(
        (Vec3::from(bounds.min) - margin).to_array(),
        (Vec3::from(bounds.max) + margin).to_array(),
    );
    let corners = widen(corners);
    let normal = area_normal(corners);
    let height = normal.dot(Vec3::from(ray.origin).widen() - corners[0]);
    let margin = margin.widen();
    let tolerance = Vec3::new(normal.x * margin.x, normal.y * margin.y, normal.z * margin.z);
    // Without the box, a far triangle seen edge-on would be left too, and the ray could leak there.
    facing == 0.0 || near.contains(ray.origin) && height * height <= tolerance.length_squared()
}

/// Fills in a hit. The point comes from the corners, not from the ray, so it is on the surface to
/// within its own rounding however far the ray has come.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn triangle_hit(
    ray: &Ray,
    corners: [[f32; 3]; 3],
    primitive: u32,
    exact: &TriangleHit,
) -> Hit {
    let [u, v, w] = exact.weights;
    let weights = Vec3::from(exact.weights) * (1.0 / (u + v + w));
    let [a, b, c] = widen(corners);
    let front_face = exact.facing <= 0.0;
    let (normal, face_normal) = match area_normal([a, b, c]).normalized() {
        Some(front) => (front * if front_face { 1.0 } else { -1.0 }, front),
        None => {
            let normal = against(ray);
            (normal, normal)
        }
    };
    let (feature, site) =
        if u * v * w == 0.0 { boundary(corners, exact.weights) } else { (Feature::Face, 0) };
    Hit {
        t: exact.t,
        point: (a * weights.x + b * weights.y + c * weights.z).to_result(),
        normal: normal.to_result(),
        face_normal: face_normal.to_result(),
        barycentrics: weights.to_result(),
        primitive,
        feature,
        front_face,
        site,
        ..Hit::default()
    }
}

/// The normal of a triangle that has none of its own.
#[cold]
fn against(ray: &Ray) -> Vec3<f64> {
    (-Vec3::from(ray.direction).widen()).normalized().unwrap_or_default()
}

/// The feature that the weights name, and a digest of the corners that make it.
#[cold]
fn boundary(corners: [[f32; 3]; 3], weights: [f64; 3]) -> (Feature, u16) {
    let feature = match weights.map(|weight| weight != 0.0) {
        [true, true, true] => return (Feature::Face, 0),
        [true, true, false] => Feature::Edge(0),
        [false, true, true] => Feature::Edge(1),
        [true, false, true] => Feature::Edge(2),
        [_, false, false] => Feature::Vertex(0),
        [false, true, false] => Feature::Vertex(1),
        [false, false, true] => Feature::Vertex(2),
    };
    let mix = |digest: u32, value: &f32| {
        let product = (digest ^ value.to_bits()).wrapping_mul(0x9E37_79B1);
        (product ^ product >> 16).wrapping_mul(0x85EB_CA6B).rotate_left(13)
    };
    // A sum, because neighbours list the ends of their edge in opposite orders.
    let used = corners.iter().zip(weights).filter(|&(_, weight)| weight != 0.0);
    let digest = used.fold(0u32, |sum, (corner, _)| sum.wrapping_add(corner.iter().fold(1, mix)));
    (feature, ((digest >> 16) as u16).max(1))
}
