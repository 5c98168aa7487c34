//! A solid sphere or box that stands in for triangles.

use hitscan_kernels::{Backend, Real, Vec3};

use super::Warp;
use crate::contact::{Cuboid, Round};
use crate::query::{Options, Search, Sink, Tally};
use crate::sensor::{Sensor, SweepSensor};
use crate::{Aabb, Feature, Hit, Ray, Sphere};

/// The `primitive` of a hit on an outline, which is no triangle's.
const NO_TRIANGLE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) enum Outline {
    Sphere(Sphere),
    Box(Aabb),
}

/// The sphere through the corners of a box, rounded outward, unless the box is empty.
pub(super) fn sphere_round(bounds: Aabb) -> Option<Sphere> {
    let radius = 0.5 * Vec3::from(bounds.padded().size()).widen().length();
    (!bounds.is_empty()).then(|| Sphere::new(bounds.center(), radius as f32))
}

impl Outline {
    /// One of the same kind that holds its image.
    fn warped(self, warp: &Warp) -> Self {
        match self {
            Self::Sphere(Sphere { center, radius }) => {
                let center = warp.point(Vec3::from(center).widen()).to_result();
                Self::Sphere(Sphere::new(center, (f64::from(radius) * warp.stretch()) as f32))
            }
            Self::Box(bounds) => Self::Box(warp.bounds(bounds)),
        }
    }

    #[inline(never)]
    fn test(&self, sensor: &impl Sensor, limit: f32) -> Option<Hit> {
        let limit = sensor.limit().smaller(limit);
        let (t, contact) = match *self {
            Self::Sphere(sphere) => sensor.test(&Round::from(sphere), limit),
            Self::Box(Aabb { min, max }) => sensor
                .test(&Cuboid::between(Vec3::from(min).widen(), Vec3::from(max).widen()), limit),
        }?;
        Some(Hit { primitive: NO_TRIANGLE, ..contact.to_hit(t) })
    }

    /// A ray is the sweep of a point.
    fn test_ray(&self, ray: &Ray, limit: f32) -> Option<Hit> {
        let (point, motion) = (Sphere::new(ray.origin, 0.0), Vec3::from(ray.direction).widen());
        let mut sweep = SweepSensor::new(Round::from(point), motion, [ray.t_min, ray.t_max])?;
        if ray.leaving.is_some() {
            sweep.allow(|_| 0.0);
        }
        let hit = self.test(&sweep, limit)?;
        let inside = Hit { point: ray.at(hit.t), depth: 0.0, feature: Feature::Inside, ..hit };
        Some(if hit.depth > 0.0 { inside } else { hit })
    }
}

impl Search for Outline {
    fn extent(&self) -> Aabb {
        match *self {
            Self::Sphere(Sphere { center, radius }) => Aabb::new(center, center).grown(radius),
            Self::Box(bounds) => bounds,
        }
    }

    #[inline(always)]
    fn ray<B: Backend, T: Tally, S: Sink + ?Sized>(
        &self,
        _: B,
        ray: &Ray,
        options: &Options<'_, T>,
        sink: &mut S,
    ) {
        options.tally.primitives(1);
        if let Some(hit) = self.test_ray(ray, sink.limit()) {
            options.offer(sink, || hit);
        }
    }

    #[inline(always)]
    fn sense<B: Backend, T: Tally, S: Sensor>(
        &self,
        _: B,
        sensor: &S,
        options: &Options<'_, T>,
        sink: &mut dyn Sink,
    ) {
        options.tally.primitives(1);
        if let Some(hit) = self.test(sensor, sink.limit()) {
            options.offer(sink, || hit);
        }
    }

    #[inline(always)]
    fn sense_placed<B: Backend, T: Tally, S: Sensor>(
        &self,
        backend: B,
        sensor: &S,
        warp: Option<&Warp>,
        options: &Options<'_, T>,
        sink: &mut dyn Sink,
    ) {
        warp.map_or(*self, |warp| self.warped(warp)).sense(backend, sensor, options, sink);
    }
}
