//! The geometry of boxes and spheres in double precision, safe from overflow for any finite values.

use hitscan_kernels::{Real, Vec3};

use super::double::{Aabb64, Sphere64};
use crate::morton::Coordinate;

/// A relative margin that dwarfs the rounding of any one test here: 2⁻⁴⁰.
pub(super) const TOLERANCE: f64 = 1.0 / (1u64 << 40) as f64;

/// Any volume, widened without loss. In inlined code the variant is a constant, so a match is free.
#[derive(Clone, Copy, Debug)]
pub enum AnyVolume {
    Box(Aabb64),
    Sphere(Sphere64),
}

impl AnyVolume {
    /// A bounding box, padded for the rounding of the exact tests.
    #[cfg_attr(optimized, inline(always))]
    pub fn bounds(self) -> Aabb64 {
        match self {
            Self::Box(aabb) => aabb,
            Self::Sphere(Sphere64 { center, radius }) => {
                let center = Vec3::from(center);
                let reach = center.abs() * (2.0 * f64::EPSILON) + Vec3::splat(padded(radius));
                Aabb64 { min: (center - reach).to_array(), max: (center + reach).to_array() }
            }
        }
    }

    /// A radius at which a sphere about `center` holds this shape, with room for rounding.
    #[inline]
    pub fn bounding_radius(self, center: [f64; 3]) -> f64 {
        let center = Vec3::from(center);
        padded(match self {
            Self::Sphere(sphere) => length(Vec3::from(sphere.center) - center) + sphere.radius,
            Self::Box(Aabb64 { min, max }) => {
                length((center - min.into()).larger(Vec3::from(max) - center))
            }
        })
    }

    /// The middle, which is finite even if the shape is unbounded.
    #[inline]
    pub fn center(self) -> [f64; 3] {
        match self {
            Self::Sphere(sphere) => sphere.center,
            Self::Box(Aabb64 { min, max }) => [0, 1, 2].map(|axis| {
                0.5 * f64::saturating_from(min[axis]) + 0.5 * f64::saturating_from(max[axis])
            }),
        }
    }

    /// The least sphere, or else the least box, around three finite points.
    pub fn around_triangle(corners: [[f64; 3]; 3], round: bool) -> Self {
        let [a, b, c] = corners.map(Vec3::from);
        let (min, max) = (a.smaller(b).smaller(c).to_array(), a.larger(b).larger(c).to_array());
        let aabb = Self::Box(Aabb64 { min, max });
        if !round {
            return aabb;
        }
        let around = |center: Vec3<f64>| {
            let radius = length(a - center).max(length(b - center)).max(length(c - center));
            Sphere64 { center: center.to_array(), radius }
        };
        // The least sphere is centred on an edge's midpoint or, for an acute triangle, the circumcentre.
        let midpoints = [(a, b), (b, c), (c, a)].map(|(from, to)| from * 0.5 + to * 0.5);
        let scale = (b - a).largest_magnitude().max((c - a).largest_magnitude());
        let (u, v) = ((b - a) / scale, (c - a) / scale);
        let normal = u.cross(v);
        let offset = (v * u.length_squared() - u * v.length_squared()).cross(normal);
        let circumcenter = a + offset * (0.5 / normal.length_squared() * scale);
        let is_finite = |point: &Vec3<f64>| point.to_array().iter().all(|x| x.is_finite());
        let spheres = midpoints.into_iter().chain([circumcenter]).filter(is_finite).map(around);
        spheres.min_by(|a, b| a.radius.total_cmp(&b.radius)).map_or(aabb, Self::Sphere)
    }
}

/// A little more than `distance`, even if that is zero.
#[cfg_attr(optimized, inline(always))]
pub(super) fn padded(distance: f64) -> f64 {
    distance * (1.0 + TOLERANCE) + f64::MIN_POSITIVE
}

/// Whether `a` and `b` are no farther apart than the sum of two radii.
#[cfg_attr(optimized, inline(always))]
pub(super) fn within(a: Vec3<f64>, b: Vec3<f64>, radius_a: f64, radius_b: f64) -> bool {
    let limit = (radius_a + radius_b) * (radius_a + radius_b);
    if (1e-250..1e250).contains(&limit) {
        (a - b).length_squared() <= limit
    } else {
        within_rescaled(a, b, radius_a, radius_b)
    }
}

/// [`within`], for radii whose squares would overflow or underflow.
#[cold]
fn within_rescaled(a: Vec3<f64>, b: Vec3<f64>, radius_a: f64, radius_b: f64) -> bool {
    /// 2⁶⁰⁰, by which scaling is exact.
    const SCALE: f64 = f64::from_bits((1023 + 600) << 52);
    let (offset, reach) = if radius_a + radius_b > 1.0 {
        (a / SCALE - b / SCALE, radius_a / SCALE + radius_b / SCALE)
    } else {
        ((a - b) * SCALE, (radius_a + radius_b) * SCALE)
    };
    offset.length_squared() <= reach * reach
}

/// The length of a vector whose square may overflow or underflow.
#[inline]
fn length(vector: Vec3<f64>) -> f64 {
    let squared = vector.length_squared();
    if (1e-250..1e250).contains(&squared) {
        return squared.square_root();
    }
    let scale = vector.largest_magnitude();
    if scale > 0.0 && scale.is_finite() { (vector / scale).length() * scale } else { scale }
}
