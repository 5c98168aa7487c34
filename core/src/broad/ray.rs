//! Rays against leaves and nodes, in double precision.

use hitscan_kernels::{Real, Vec3};

use super::double::{Aabb64, Sphere64, widen};
use super::node::{Kind, lanes_where};
use super::shape::{AnyVolume, TOLERANCE, padded, within};
use crate::geometry::Ray;

/// A [`Ray`] in double precision. It meets nothing unless its origin and direction are finite, and
/// the direction is not zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray64 {
    origin: [f64; 3],
    direction: [f64; 3],
    t_min: f64,
    t_max: f64,
}

impl Ray64 {
    /// An endless ray, from `t` = 0 on.
    pub fn new(origin: impl Into<[f64; 3]>, direction: impl Into<[f64; 3]>) -> Self {
        Self {
            origin: origin.into(),
            direction: direction.into(),
            t_min: 0.0,
            t_max: f64::INFINITY,
        }
    }

    /// A segment, with `t` = 0 at `from` and 1 at `to`.
    pub fn between(from: impl Into<[f64; 3]>, to: impl Into<[f64; 3]>) -> Self {
        let from = from.into();
        Self::new(from, (Vec3::from(to.into()) - from.into()).to_array()).up_to(1.0)
    }

    /// Ends the ray at `t_max`, which counts.
    #[must_use]
    pub fn up_to(self, t_max: f64) -> Self {
        Self { t_max, ..self }
    }

    /// Starts the ray at `t_min`, which counts. A negative value means 0.
    #[must_use]
    pub fn starting_at(self, t_min: f64) -> Self {
        Self { t_min: if t_min <= 0.0 { 0.0 } else { t_min }, ..self }
    }
}

impl From<Ray> for Ray64 {
    #[inline]
    fn from(ray: Ray) -> Self {
        let (t_min, t_max) = (ray.t_min().into(), ray.t_max().into());
        Self { origin: widen(ray.origin()), direction: widen(ray.direction()), t_min, t_max }
    }
}

/// A ray made ready for many tests.
#[derive(Clone, Copy, Debug)]
pub struct PreparedRay {
    ray: Ray64,
    /// NaN where it would overflow, which leaves that axis untested.
    inverse: [f64; 3],
    /// The greatest magnitude in the direction.
    scale: f64,
}

impl PreparedRay {
    /// `None` for a ray that meets nothing.
    #[inline]
    pub fn new(ray: Ray64) -> Option<Self> {
        let scale = Vec3::from(ray.direction).largest_magnitude();
        let finite = ray.origin.iter().chain(&ray.direction).all(|x| x.is_finite());
        let inverse = ray.direction.map(|x| if x.is_subnormal() { f64::NAN } else { 1.0 / x });
        (finite && scale > 0.0 && ray.t_min <= ray.t_max).then_some(Self { ray, inverse, scale })
    }

    /// Whether the ray has a point in a leaf.
    #[cfg_attr(optimized, inline(always))]
    pub fn hits(&self, shape: AnyVolume) -> bool {
        // Equal distances give equal quotients, so a ray that only grazes an edge is not lost.
        let (enter, leave) = self.span(shape.bounds(), |gap, axis| gap / self.ray.direction[axis]);
        let in_bounds = enter <= leave && enter < f64::INFINITY;
        match shape {
            AnyVolume::Box(_) => in_bounds,
            AnyVolume::Sphere(sphere) => in_bounds && self.passes_within(sphere, 0.0),
        }
    }

    /// Bit i is set if the ray may meet something in lane i.
    #[cfg_attr(optimized, inline(always))]
    pub fn enters<N: Kind>(&self, rows: &N::Rows) -> u32 {
        lanes_where(
            #[cfg_attr(optimized, inline(always))]
            |lane| match N::get(rows, lane).shape() {
                AnyVolume::Box(aabb) => {
                    let (enter, leave) = self.span(aabb, |gap, axis| gap * self.inverse[axis]);
                    (enter <= padded(leave)) & !aabb.min[0].is_nan()
                }
                AnyVolume::Sphere(sphere) => self.passes_within(sphere, TOLERANCE),
            },
        )
    }

    /// The values of `t` at which the ray enters and leaves a box. `time` turns a gap along an axis
    /// into `t`; a NaN from it, as when the ray lies in a face, sets no limit.
    #[cfg_attr(optimized, inline(always))]
    fn span(&self, aabb: Aabb64, time: impl Fn(f64, usize) -> f64) -> (f64, f64) {
        let Ray64 { origin, direction, t_min: mut enter, t_max: mut leave } = self.ray;
        for axis in 0..3 {
            let (min, max) = (aabb.min[axis], aabb.max[axis]);
            let (near, far) =
                if direction[axis].is_sign_negative() { (max, min) } else { (min, max) };
            enter = time(near - origin[axis], axis).larger(enter);
            leave = time(far - origin[axis], axis).smaller(leave);
        }
        (enter, leave)
    }

    /// Whether the ray has a point in `sphere`, once that is grown by `tolerance` of its distance.
    #[cfg_attr(optimized, inline(always))]
    fn passes_within(&self, sphere: Sphere64, tolerance: f64) -> bool {
        /// Lengths are scaled by this, so that no sum of them overflows.
        const SHRINK: f64 = 0.125;
        let Ray64 { origin, direction, t_min, t_max } = self.ray;
        let (center, heading) = (Vec3::from(sphere.center), Vec3::from(direction) / self.scale);
        let offset = center * SHRINK - Vec3::from(origin) * SHRINK;
        let along = (offset.dot(heading) / heading.length_squared())
            .larger(t_min * SHRINK * self.scale)
            .smaller(t_max * SHRINK * self.scale);
        within(
            heading * along,
            offset,
            sphere.radius * SHRINK,
            tolerance * offset.largest_magnitude(),
        )
    }
}
