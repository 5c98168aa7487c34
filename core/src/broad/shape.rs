//! The tests that decide whether two leaves touch, in double precision, for any finite values.

use hitscan_kernels::{Real, Vec3};

use super::{Aabb64, Sphere64, Volume};
use crate::morton::Coordinate;

/// A relative margin that dwarfs the rounding of any one test here: 2⁻⁴⁰.
pub(super) const SLACK: f64 = 1.0 / (1u64 << 40) as f64;

/// Any volume, exactly. Wherever one is made its kind is a constant, so matching on it costs nothing.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Box(Aabb64),
    Ball(Sphere64),
}

/// Whether two volumes have a point in common. The answer is the same either way round.
#[inline(always)]
pub(super) fn touches<V: Volume, W: Volume>(a: V, b: W) -> bool {
    let within = |a: Vec3<f64>, b: Vec3<f64>, radius_a: f64, radius_b: f64| {
        // No square that comes from single precision leaves the range of double.
        if size_of::<(V::Scalar, W::Scalar)>() == size_of::<[f32; 2]>() {
            (a - b).length_squared() <= (radius_a + radius_b) * (radius_a + radius_b)
        } else {
            within(a, b, radius_a, radius_b)
        }
    };
    match (a.shape(), b.shape()) {
        (Shape::Ball(a), Shape::Ball(b)) => {
            within(a.center.into(), b.center.into(), a.radius, b.radius)
        }
        (Shape::Ball(ball), Shape::Box(aabb)) | (Shape::Box(aabb), Shape::Ball(ball)) => {
            let center = Vec3::from(ball.center);
            let nearest = center.larger(aabb.min.into()).smaller(aabb.max.into());
            within(center, nearest, ball.radius, 0.0)
        }
        (Shape::Box(a), Shape::Box(b)) => {
            let meet = |axis: usize| (a.min[axis] <= b.max[axis]) & (b.min[axis] <= a.max[axis]);
            meet(0) & meet(1) & meet(2)
        }
    }
}

impl Shape {
    /// A box that whatever [`touches`] this shape must touch too.
    #[inline(always)]
    pub fn bounds(self) -> Aabb64 {
        match self {
            Self::Box(aabb) => aabb,
            Self::Ball(Sphere64 { center, radius }) => {
                let center = Vec3::from(center);
                let reach = center.abs() * (2.0 * f64::EPSILON) + Vec3::splat(padded(radius));
                Aabb64 { min: (center - reach).to_array(), max: (center + reach).to_array() }
            }
        }
    }

    /// A radius at which a sphere about `center` holds this shape, with room for rounding.
    #[inline]
    pub fn reach_from(self, center: [f64; 3]) -> f64 {
        let center = Vec3::from(center);
        padded(match self {
            Self::Ball(ball) => length(Vec3::from(ball.center) - center) + ball.radius,
            Self::Box(Aabb64 { min, max }) => {
                length((center - min.into()).larger(Vec3::from(max) - center))
            }
        })
    }

    /// The middle, which is finite even if the shape is endless.
    #[inline]
    pub fn center(self) -> [f64; 3] {
        match self {
            Self::Ball(ball) => ball.center,
            Self::Box(Aabb64 { min, max }) => [0, 1, 2].map(|axis| {
                0.5 * f64::saturating_from(min[axis]) + 0.5 * f64::saturating_from(max[axis])
            }),
        }
    }

    /// The least ball, or else the least box, around three finite points.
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
        // The least ball is centred on an edge's midpoint or, for an acute triangle, the circumcentre.
        let midpoints = [(a, b), (b, c), (c, a)].map(|(from, to)| from * 0.5 + to * 0.5);
        let scale = (b - a).largest_magnitude().max((c - a).largest_magnitude());
        let (u, v) = ((b - a) / scale, (c - a) / scale);
        let normal = u.cross(v);
        let offset = (v * u.length_squared() - u * v.length_squared()).cross(normal);
        let circumcenter = a + offset * (0.5 / normal.length_squared() * scale);
        let is_finite = |point: &Vec3<f64>| point.to_array().iter().all(|x| x.is_finite());
        let balls = midpoints.into_iter().chain([circumcenter]).filter(is_finite).map(around);
        balls.min_by(|a, b| a.radius.total_cmp(&b.radius)).map_or(aabb, Self::Ball)
    }
}

/// A little more than `distance`, even if that is zero.
#[inline(always)]
pub(super) fn padded(distance: f64) -> f64 {
    distance * (1.0 + SLACK) + f64::MIN_POSITIVE
}

/// Whether `a` and `b` are no farther apart than the sum of two radii.
#[inline(always)]
pub(super) fn within(a: Vec3<f64>, b: Vec3<f64>, radius_a: f64, radius_b: f64) -> bool {
    let limit = (radius_a + radius_b) * (radius_a + radius_b);
    if (1e-250..1e250).contains(&limit) {
        (a - b).length_squared() <= limit
    } else {
        within_rescaled(a, b, radius_a, radius_b)
    }
}

/// [`within`], for radii whose squares would overflow or vanish.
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

/// The length of a vector whose square may overflow or vanish.
#[inline]
fn length(vector: Vec3<f64>) -> f64 {
    let squared = vector.length_squared();
    if (1e-250..1e250).contains(&squared) {
        return squared.square_root();
    }
    let scale = vector.largest_magnitude();
    if scale > 0.0 && scale.is_finite() { (vector / scale).length() * scale } else { scale }
}
