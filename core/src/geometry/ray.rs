//! Rays and segments, which are also the paths of sweeps.

use hitscan_kernels::{Vec3, has_direction, is_in_range, padding};

/// The points `origin + t * direction`, for `t` in a closed interval.
///
/// The direction need not be a unit vector, and `t` is measured in its lengths. A ray hits nothing
/// if it holds a NaN, if its direction is zero or infinite, or if its origin is beyond 2⁶⁴.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub(crate) origin: [f32; 3],
    pub(crate) direction: [f32; 3],
    /// Never negative, nor −0.
    pub(crate) t_min: f32,
    pub(crate) t_max: f32,
    /// If it leaves a surface: how far from it rounding may have put the origin.
    pub(crate) leaving: Option<f32>,
}

impl Ray {
    /// An endless ray, from `t` = 0 on.
    #[inline]
    pub fn new(origin: impl Into<[f32; 3]>, direction: impl Into<[f32; 3]>) -> Ray {
        let (origin, direction) = (origin.into(), direction.into());
        Ray { origin, direction, t_min: 0.0, t_max: f32::INFINITY, leaving: None }
    }

    /// A segment, with `t` = 0 at `from` and 1 at `to`.
    #[inline]
    pub fn between(from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Ray {
        let from = from.into();
        Ray::new(from, (Vec3::from(to.into()) - from.into()).to_array()).up_to(1.0)
    }

    /// Ends the ray at `t_max`. A hit exactly there counts.
    #[inline]
    #[must_use]
    pub fn up_to(self, t_max: f32) -> Ray {
        Ray { t_max, ..self }
    }

    /// Starts the ray at `t_min`. A hit exactly there counts. A ray has no points behind its origin,
    /// so a negative value means 0.
    #[inline]
    #[must_use]
    pub fn starting_at(self, t_min: f32) -> Ray {
        Ray { t_min: if t_min <= 0.0 { 0.0 } else { t_min }, ..self }
    }

    /// Ignores the surface that the origin lies on: for bounces, shadows and shots from a hit point.
    ///
    /// Every primitive that passes within rounding of the origin (2⁻²⁰ of its own or the
    /// origin's largest coordinate) is ignored, and so is any triangle in whose plane the ray lies. The origin is not
    /// moved, so `t` is unchanged, and whatever is a little farther away is still hit. An origin
    /// that is in a crease, to within that rounding, leaves both of its faces.
    #[inline]
    #[must_use]
    pub fn leaving_surface(self) -> Ray {
        Ray { leaving: Some(padding(Vec3::from(self.origin).largest_magnitude())), ..self }
    }

    /// The point at `t` = 0.
    #[inline]
    pub fn origin(&self) -> [f32; 3] {
        self.origin
    }

    /// The step from one whole `t` to the next.
    #[inline]
    pub fn direction(&self) -> [f32; 3] {
        self.direction
    }

    /// The least `t` that counts.
    #[inline]
    pub fn t_min(&self) -> f32 {
        self.t_min
    }

    /// The greatest `t` that counts.
    #[inline]
    pub fn t_max(&self) -> f32 {
        self.t_max
    }

    /// The point at `t`.
    #[inline]
    pub fn at(&self, t: f32) -> [f32; 3] {
        (Vec3::from(self.origin) + Vec3::from(self.direction) * t).to_array()
    }

    /// Whether its numbers are in range and its interval holds a value. It may have no direction.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn is_in_range(&self) -> bool {
        is_in_range(self.origin, self.direction) && self.t_min <= self.t_max
    }

    /// Whether it can hit anything when cast as a ray.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn is_castable(&self) -> bool {
        self.is_in_range() && has_direction(self.direction)
    }
}
