//! The trait of signed distance fields, and the adapters that its methods return.

use super::batch::{BATCH, Points, Row, Surface};
use super::interval::Interval;
use super::noise::Noise;
use super::operation::Operation;
use crate::geometry::Aabb;

/// A solid, given as a function that is negative inside it, and zero or positive outside.
///
/// Where it only touches zero, as between two solids that abut, there is no surface: they fuse.
///
/// The function need not be a true distance, though the nearer to one it is, the fewer samples
/// it takes to find the surface. A value must depend on its point alone: not on its lane, on the
/// rest of the batch or on earlier calls. NaN is reported as an error.
///
/// [`Sphere`](crate::Sphere), [`Capsule`](crate::Capsule), [`OrientedBox`](crate::OrientedBox)
/// and [`Plane`](crate::Plane) are fields, and [`FromFn`](crate::contour::FromFn) makes one of a
/// closure.
pub trait Field {
    /// Sets each of `distances` to the value at its point. [`Points::map`] does it in vectors.
    fn sample(&self, points: &Points, distances: &mut Row);

    /// Limits on every value in `region`, rounding included. Blocks and chunks in which the sign
    /// cannot change are not sampled, so limits that are too tight lose parts of the surface.
    fn bound(&self, region: Aabb) -> Interval {
        let _ = region;
        Interval::UNKNOWN
    }

    /// Fills in the values, gradients and materials at points close to the surface. `step` is a
    /// length well below the finest cell, over which differences may be taken.
    ///
    /// By default this is [`Surface::estimate`]. Exact gradients are faster and keep creases
    /// sharper. To supply only materials, call that and then set them.
    fn describe(&self, points: &Points, step: f32, surface: &mut Surface) {
        surface.estimate(self, points, step);
    }

    /// What is in either solid. Each keeps its material.
    fn union<F: Field>(self, other: F) -> Combined<Self, F>
    where
        Self: Sized,
    {
        Combined { first: self, operation: Operation::Union, second: other }
    }

    /// What is in both solids, in this one's material.
    fn intersection<F: Field>(self, other: F) -> Combined<Self, F>
    where
        Self: Sized,
    {
        Combined { first: self, operation: Operation::Intersection, second: other }
    }

    /// What is in this solid and not in `other`, in this one's material.
    fn subtraction<F: Field>(self, other: F) -> Combined<Self, F>
    where
        Self: Sized,
    {
        Combined { first: self, operation: Operation::Subtraction, second: other }
    }

    /// This solid with its surface raised and lowered by `noise`. A displaced [`Plane`](crate::Plane) is a
    /// landscape, and a displaced sphere a planet.
    fn displaced(self, noise: Noise) -> Displaced<Self>
    where
        Self: Sized,
    {
        Displaced { field: self, noise }
    }

    /// This solid, all of one material.
    fn with_material(self, material: u32) -> WithMaterial<Self>
    where
        Self: Sized,
    {
        WithMaterial { field: self, material }
    }
}

macro_rules! forward_field {
    ($pointer:ty) => {
        impl<F: Field + ?Sized> Field for $pointer {
            fn sample(&self, points: &Points, distances: &mut Row) {
                (**self).sample(points, distances);
            }

            fn bound(&self, region: Aabb) -> Interval {
                (**self).bound(region)
            }

            fn describe(&self, points: &Points, step: f32, surface: &mut Surface) {
                (**self).describe(points, step, surface);
            }
        }
    };
}
forward_field!(&F);
#[cfg(feature = "std")]
forward_field!(std::boxed::Box<F>);
#[cfg(feature = "std")]
forward_field!(std::sync::Arc<F>);

impl Surface {
    /// Fills this from seven samples of `field` a point: the gradient by central differences over
    /// `step`, and material 0. Creases narrower than `step` are rounded off.
    pub fn estimate(&mut self, field: &(impl Field + ?Sized), points: &Points, step: f32) {
        self.differentiate(&|points, distances| field.sample(points, distances), points, step);
    }
}

/// The [union](Field::union), [intersection](Field::intersection) or
/// [subtraction](Field::subtraction) of two fields.
#[derive(Clone, Copy, Debug)]
pub struct Combined<A, B> {
    first: A,
    operation: Operation,
    second: B,
}

impl<A: Field, B: Field> Field for Combined<A, B> {
    fn sample(&self, points: &Points, distances: &mut Row) {
        self.first.sample(points, distances);
        let mut others = [0.0; BATCH];
        self.second.sample(points, &mut others);
        self.operation.combine_samples(distances, &others, points, f32::INFINITY);
    }

    fn bound(&self, region: Aabb) -> Interval {
        self.operation.bound(self.first.bound(region), self.second.bound(region))
    }

    fn describe(&self, points: &Points, step: f32, surface: &mut Surface) {
        self.first.describe(points, step, surface);
        let mut other = Surface::default();
        self.second.describe(points, step, &mut other);
        self.operation.combine_surfaces(surface, &other, f32::INFINITY);
    }
}

/// A field that is all of one material: see [`Field::with_material`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WithMaterial<F> {
    field: F,
    material: u32,
}

impl<F: Field> Field for WithMaterial<F> {
    fn sample(&self, points: &Points, distances: &mut Row) {
        self.field.sample(points, distances);
    }

    fn bound(&self, region: Aabb) -> Interval {
        self.field.bound(region)
    }

    fn describe(&self, points: &Points, step: f32, surface: &mut Surface) {
        self.field.describe(points, step, surface);
        surface.materials = [self.material; BATCH];
    }
}

/// A field whose surface is moved in and out by noise: see [`Field::displaced`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Displaced<F> {
    field: F,
    noise: Noise,
}

impl<F: Field> Field for Displaced<F> {
    fn sample(&self, points: &Points, distances: &mut Row) {
        self.field.sample(points, distances);
        self.noise.displace_samples(points, distances);
    }

    fn bound(&self, region: Aabb) -> Interval {
        self.noise.displace_bound(region, self.field.bound(region))
    }

    fn describe(&self, points: &Points, step: f32, surface: &mut Surface) {
        self.field.describe(points, step, surface);
        self.noise.displace_surface(points, surface);
    }
}
