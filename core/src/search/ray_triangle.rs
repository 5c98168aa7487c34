//! From the exact test of a ray and a triangle to a hit, for meshes and solids alike.

use super::hit::Hit;
use crate::geometry::{Feature, Ray};
use hitscan_kernels::{Real, TriangleHit, Vec3, padding};

/// (b − a) × (c − a). In `f64` even a sliver's is accurate, and it neither overflows nor underflows.
#[cfg_attr(for_speed, inline(always))]
#[cfg_attr(microcontroller, inline(never))]
fn area_normal(&[a, b, c]: &[Vec3<f64>; 3]) -> Vec3<f64> {
    (b - a).cross(c - a)
}

#[cfg_attr(optimized, inline(always))]
fn widen([a, b, c]: &[[f32; 3]; 3]) -> [Vec3<f64>; 3] {
    [Vec3::widened(a), Vec3::widened(b), Vec3::widened(c)]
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
    if facing == 0.0 {
        return true;
    }
    let least = padding(corners.as_flattened().iter().fold(0.0, |most, x| x.abs().larger(most)));
    let mut margin = [0.0, 0.0, 0.0];
    for axis in 0..3 {
        margin[axis] = errors.map_or(origin_error, |errors| errors[axis]).larger(least);
        // Without the box, a far triangle seen edge-on would be left too, and the ray could leak there.
        let [a, b, c] = [corners[0][axis], corners[1][axis], corners[2][axis]];
        if ray.origin[axis] < a.smaller(b).smaller(c) - margin[axis]
            || ray.origin[axis] > a.larger(b).larger(c) + margin[axis]
        {
            return false;
        }
    }
    let corners = widen(&corners);
    let normal = area_normal(&corners);
    let height = normal.dot(Vec3::widened(&ray.origin) - corners[0]);
    let margin = Vec3::widened(&margin);
    let tolerance = Vec3::new(normal.x * margin.x, normal.y * margin.y, normal.z * margin.z);
    height * height <= tolerance.length_squared()
}

/// What a hit says of the triangle where it is struck.
pub(crate) struct HitGeometry {
    /// It comes from the corners, not from the ray, so it is on the surface to within its own rounding
    /// however far the ray has come.
    pub point: [f32; 3],
    pub normal: [f32; 3],
    pub face_normal: [f32; 3],
    pub barycentrics: [f32; 3],
    pub front_face: bool,
}

impl HitGeometry {
    /// `without_area` gives both normals of a triangle that has none of its own.
    #[cfg_attr(optimized, inline(always))]
    pub fn of(
        corners: &[[f32; 3]; 3],
        exact: &TriangleHit,
        without_area: impl FnOnce() -> Vec3<f64>,
    ) -> HitGeometry {
        let [u, v, w] = exact.weights;
        let weights = Vec3::from(exact.weights) * (1.0 / (u + v + w));
        let wide = &widen(corners);
        let front_face = exact.facing <= 0.0;
        let (face_normal, side) = match area_normal(wide).normalized() {
            Some(front) => (front, if front_face { 1.0 } else { -1.0 }),
            None => (without_area(), 1.0),
        };
        HitGeometry {
            point: Vec3::combination(wide, weights).to_result(),
            normal: (face_normal * side).to_result(),
            face_normal: face_normal.to_result(),
            barycentrics: weights.to_result(),
            front_face,
        }
    }
}

/// Fills in a hit.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn triangle_hit(
    ray: &Ray,
    corners: [[f32; 3]; 3],
    primitive: u32,
    exact: &TriangleHit,
) -> Hit {
    let [u, v, w] = exact.weights;
    // Where `f64` is done in software, this product costs more than the search.
    let (feature, site) = match cfg!(microcontroller) || u * v * w == 0.0 {
        true => boundary(corners, exact.weights),
        false => (Feature::Face, 0),
    };
    let HitGeometry { point, normal, face_normal, barycentrics, front_face } =
        HitGeometry::of(&corners, exact, || facing_ray(ray));
    Hit {
        t: exact.t,
        point,
        normal,
        face_normal,
        barycentrics,
        primitive,
        feature,
        front_face,
        site,
        ..Hit::default()
    }
}

/// The normal of a triangle that has none of its own.
#[cold]
fn facing_ray(ray: &Ray) -> Vec3<f64> {
    // A castable ray has a direction.
    let along = Vec3::widened(&ray.direction);
    along * (-1.0 / along.length())
}

/// The feature that the weights name, and a digest of the corners that make it.
#[cfg_attr(not(microcontroller), cold)]
fn boundary(corners: [[f32; 3]; 3], weights: [f64; 3]) -> (Feature, u16) {
    let mix = |digest: u32, value: &f32| {
        let product = (digest ^ value.to_bits()).wrapping_mul(0x9E37_79B1);
        (product ^ product >> 16).wrapping_mul(0x85EB_CA6B).rotate_left(13)
    };
    let (mut used, mut digest) = (0, 0u32);
    for corner in 0..3 {
        if weights[corner] != 0.0 {
            used |= 1 << corner;
            // A sum, because neighbours list the ends of their edge in opposite orders.
            digest = digest.wrapping_add(corners[corner].iter().fold(1, mix));
        }
    }
    let feature = match used {
        0b111 => return (Feature::Face, 0),
        0b011 => Feature::Edge(0),
        0b110 => Feature::Edge(1),
        0b101 => Feature::Edge(2),
        corner => Feature::Vertex(corner / 2),
    };
    (feature, ((digest >> 16) as u16).max(1))
}
