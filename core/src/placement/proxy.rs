//! A solid sphere or box that a query meets in place of triangles.

use crate::contact::{Cuboid, Round};
use crate::geometry::{Aabb, Affine, Feature, Ray, Sphere};
use crate::search::{Cast, Collector, Entry, Hit, Options, ShapeCast, ShapeQuery};
use crate::tree::Stats;
use hitscan_kernels::{Real, Vec3};

/// The `primitive` of a hit on a proxy, which is no triangle's.
pub(super) const NO_TRIANGLE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) enum Proxy {
    Sphere(Sphere),
    Box(Aabb),
}

/// The sphere through the corners of a box, rounded outward, unless the box is empty.
pub(super) fn sphere_around(bounds: Aabb) -> Option<Sphere> {
    let radius = 0.5 * Vec3::from(bounds.padded().size()).widen().length();
    (!bounds.is_empty()).then(|| Sphere::new(bounds.center(), radius as f32))
}

impl Proxy {
    /// A proxy of the same kind that encloses this one after the transform.
    pub(super) fn transformed(self, affine: &Affine) -> Self {
        match self {
            Self::Sphere(Sphere { center, radius }) => {
                let center = affine.point(Vec3::from(center).widen()).to_result();
                Self::Sphere(Sphere::new(center, (f64::from(radius) * affine.stretch()) as f32))
            }
            Self::Box(bounds) => Self::Box(affine.bounds(bounds)),
        }
    }

    fn test(&self, shape: &impl ShapeQuery, limit: f32) -> Option<Hit> {
        let limit = shape.limit().smaller(limit);
        let (t, contact) = match *self {
            Self::Sphere(sphere) => shape.test(&Round::from(sphere), limit),
            Self::Box(bounds) => shape.test(&Cuboid::from(bounds), limit),
        }?;
        Some(Hit { primitive: NO_TRIANGLE, ..contact.to_hit(t) })
    }

    /// A ray is the sweep of a point.
    fn test_ray(&self, ray: &Ray, limit: f32) -> Option<Hit> {
        let (point, motion) = (Sphere::new(ray.origin, 0.0), Vec3::from(ray.direction).widen());
        let mut sweep = ShapeCast::new(Round::from(point), motion, [ray.t_min, ray.t_max])?;
        if ray.leaving.is_some() {
            sweep.allow(|_| 0.0);
        }
        let hit = self.test(&sweep, limit)?;
        let inside = Hit { point: ray.at(hit.t), depth: 0.0, feature: Feature::Inside, ..hit };
        Some(if hit.depth > 0.0 { inside } else { hit })
    }
}

impl Entry<Ray> for Proxy {
    fn general(&self, ray: &Ray, options: &Options, collector: &mut dyn Collector) {
        if ray.is_castable() {
            offer(self.test_ray(ray, collector.limit()), options, collector);
        }
    }
}

impl<S: ShapeQuery> Entry<S> for Proxy {
    #[inline(never)]
    fn general(&self, shape: &S, options: &Options, collector: &mut dyn Collector) {
        let proxy = options.affine.map_or(*self, |affine| self.transformed(affine));
        offer(proxy.test(shape, collector.limit()), options, collector);
        match proxy {
            Self::Sphere(sphere) => shape.offered(&Round::from(sphere)),
            Self::Box(bounds) => shape.offered(&Cuboid::from(bounds)),
        }
    }
}

fn offer(hit: Option<Hit>, options: &Options, collector: &mut dyn Collector) {
    Stats(options.counters).primitives(1);
    if let Some(hit) = hit {
        options.offer(collector, || hit);
    }
}
