//! The stock shapes as fields, with exact distances and gradients.

use super::batch::{Points, Row, Surface, each_lane};
use super::interval::Interval;
use super::sdf::Field;
use crate::geometry::{Aabb, Capsule, OrientedBox, Plane, Sphere};
use hitscan_kernels::{Real, Vec3};

/// A field made of a function of one point.
#[derive(Clone, Copy, Debug)]
pub struct FromFn<F> {
    function: F,
    slope: Option<f32>,
}

impl<F: Fn([f32; 3]) -> f32> FromFn<F> {
    /// The solid where `function` is negative. With no bound, every point is sampled.
    pub const fn new(function: F) -> Self {
        Self { function, slope: None }
    }

    /// Promises that the function changes by at most `slope` per unit of length (1 for a true
    /// distance), which lets empty space be skipped.
    #[must_use]
    pub fn max_slope(self, slope: f32) -> Self {
        Self { slope: Some(slope), ..self }
    }
}

impl<F: Fn([f32; 3]) -> f32> Field for FromFn<F> {
    fn sample(&self, points: &Points, distances: &mut Row) {
        points.map(distances, &self.function);
    }

    fn bound(&self, region: Aabb) -> Interval {
        let bound = |slope| Interval::from_slope(region, slope, &self.function);
        self.slope.map_or(Interval::UNKNOWN, bound)
    }
}

/// A shape with a formula. Where only the distance is used, the compiler drops the gradient.
trait Formula: Copy {
    /// The same shape, in the form that the other methods need.
    #[cfg_attr(optimized, inline(always))]
    fn prepared(self) -> Self {
        self
    }

    /// The distance and its gradient. Within `step` of a sharp edge the gradient is one face's.
    fn at(self, point: Vec3<f32>, step: f32) -> (f32, Vec3<f32>);

    fn limits(self, region: Aabb) -> Interval;
}

macro_rules! field_from_formula {
    ($($shape:ty),+) => {$(
        impl Field for $shape {
            fn sample(&self, points: &Points, distances: &mut Row) {
                let shape = self.prepared();
                points.map(distances, #[cfg_attr(optimized, inline(always))] move |point| shape.at(point.into(), 0.0).0);
            }

            fn bound(&self, region: Aabb) -> Interval {
                self.prepared().limits(region)
            }

            fn describe(&self, points: &Points, step: f32, surface: &mut Surface) {
                let shape = self.prepared();
                each_lane(points, surface, #[cfg_attr(optimized, inline(always))] move |points, surface, lane| {
                    let (distance, gradient) = shape.at(points.vector(lane), step);
                    surface.distances[lane] = distance;
                    surface.gradients.set_vector(lane, gradient);
                    surface.materials[lane] = 0;
                });
            }
        }
    )+};
}
field_from_formula!(Sphere, Capsule, OrientedBox, Plane);

/// The distance to a ball from `offset` away from its centre.
#[cfg_attr(optimized, inline(always))]
fn ball(offset: Vec3<f32>, radius: f32) -> (f32, Vec3<f32>) {
    let length = offset.length();
    (length - radius, offset * (1.0 / length.larger(f32::MIN_POSITIVE)))
}

/// The offset of a region's centre from `origin`, its half size, and the scale of their rounding.
fn relative(region: Aabb, origin: [f32; 3]) -> (Vec3<f32>, Vec3<f32>, f32) {
    let origin = Vec3::from(origin);
    let magnitude = region.largest_magnitude() + origin.largest_magnitude();
    (Vec3::from(region.center()) - origin, Vec3::from(region.size()) * 0.5, magnitude)
}

impl Formula for Sphere {
    #[cfg_attr(optimized, inline(always))]
    fn at(self, point: Vec3<f32>, _: f32) -> (f32, Vec3<f32>) {
        ball(point - self.center.into(), self.radius)
    }

    fn limits(self, region: Aabb) -> Interval {
        let (offset, half, magnitude) = relative(region, self.center);
        let nearest = Vec3::splat(0.0).larger(offset.abs() - half);
        let farthest = offset.abs() + half;
        Interval { min: ball(nearest, self.radius).0, max: ball(farthest, self.radius).0 }
            .rounded_out(magnitude + self.radius.abs())
    }
}

impl Formula for Capsule {
    #[cfg_attr(optimized, inline(always))]
    fn at(self, point: Vec3<f32>, _: f32) -> (f32, Vec3<f32>) {
        let (axis, offset) = (Vec3::from(self.b) - self.a.into(), point - self.a.into());
        // With no axis this is NaN, which `larger` turns to 0.
        let along = (offset.dot(axis) * (1.0 / axis.length_squared())).larger(0.0).smaller(1.0);
        ball(offset - axis * along, self.radius)
    }

    fn limits(self, region: Aabb) -> Interval {
        Interval::from_slope(region, 1.0, |point| self.at(point.into(), 0.0).0)
            .rounded_out(Aabb::around([self.a, self.b]).largest_magnitude() + self.radius.abs())
    }
}

impl Formula for Plane {
    #[cfg_attr(optimized, inline(always))]
    fn prepared(self) -> Self {
        let normal = Vec3::from(self.normal).widen();
        Plane { normal: (normal / normal.length()).to_result(), ..self }
    }

    #[cfg_attr(optimized, inline(always))]
    fn at(self, point: Vec3<f32>, _: f32) -> (f32, Vec3<f32>) {
        ((point - self.point.into()).dot(self.normal.into()), self.normal.into())
    }

    fn limits(self, region: Aabb) -> Interval {
        let (offset, half, magnitude) = relative(region, self.point);
        let normal = Vec3::from(self.normal);
        let (middle, spread) = (offset.dot(normal), half.dot(normal.abs()));
        Interval { min: middle - spread, max: middle + spread }.rounded_out(magnitude)
    }
}

/// The distance to a box from `beyond` each of its pairs of faces. It rises with each.
#[cfg_attr(optimized, inline(always))]
fn box_distance(beyond: Vec3<f32>) -> f32 {
    let deepest = beyond.x.larger(beyond.y).larger(beyond.z);
    Vec3::splat(0.0).larger(beyond).length() + deepest.smaller(0.0)
}

#[cfg_attr(optimized, inline(always))]
fn project(vector: Vec3<f32>, [u, v, w]: [Vec3<f32>; 3]) -> Vec3<f32> {
    Vec3::new(vector.dot(u), vector.dot(v), vector.dot(w))
}

impl Formula for OrientedBox {
    #[cfg_attr(optimized, inline(always))]
    fn at(self, point: Vec3<f32>, step: f32) -> (f32, Vec3<f32>) {
        let [u, v, w] = self.axes;
        let axes = [u.into(), v.into(), w.into()];
        let local = project(point - self.center.into(), axes);
        let beyond = local.abs() - self.half_size.into();
        let distance = box_distance(beyond);

        let on_x = (beyond.x >= beyond.y) & (beyond.x >= beyond.z);
        let on_y = !on_x & (beyond.y >= beyond.z);
        let unit = |on| f32::select(on, 1.0, 0.0);
        let face = Vec3::new(unit(on_x), unit(on_y), unit(!on_x & !on_y));
        let away = beyond.larger(Vec3::splat(0.0)) * (1.0 / distance);
        let weights = Vec3::select(distance > step, away, face);
        let gradient = axes[0] * weights.x.copysign(local.x)
            + axes[1] * weights.y.copysign(local.y)
            + axes[2] * weights.z.copysign(local.z);
        (distance, gradient)
    }

    fn limits(self, region: Aabb) -> Interval {
        let (offset, half, magnitude) = relative(region, self.center);
        let (axes, size) = (self.axes.map(Vec3::from), Vec3::from(self.half_size));
        let (middle, spread) = (project(offset, axes).abs(), project(half, axes.map(Vec3::abs)));
        let min = box_distance(Vec3::splat(0.0).larger(middle - spread) - size);
        Interval { min, max: box_distance(middle + spread - size) }
            .rounded_out(magnitude + size.largest_magnitude())
    }
}
