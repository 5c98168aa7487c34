//! Fields made of other fields: unions, intersections, subtractions and materials.

use super::{BATCH, Field, Interval, Points, Row, Surface, each_lane};
use crate::geometry::Aabb;
use hitscan_kernels::{Real, Vec3};

/// A way to combine a first solid with a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::contour) enum Operation {
    Union,
    Intersection,
    Subtraction,
}

impl Operation {
    /// What the second field is multiplied by.
    #[inline(always)]
    fn sign(self) -> f32 {
        if self == Self::Subtraction { -1.0 } else { 1.0 }
    }

    /// The combined value, and whether it is the second's. A NaN in either is kept. Where the
    /// second is `reach` or more from its own surface, it is left out.
    #[inline(always)]
    fn pick(self, first: f32, second: f32, reach: f32) -> (f32, bool) {
        let signed = second * self.sign();
        let order = if self == Self::Union { -1.0 } else { 1.0 };
        let wins = (signed * order > first * order) & (second <= reach) | second.is_nan();
        (f32::select(wins, signed, first), wins)
    }

    /// Combines `distances` with the field `second`.
    pub fn sample(self, second: &dyn Field, reach: f32, points: &Points, distances: &mut Row) {
        let mut others = [0.0; BATCH];
        second.sample(points, &mut others);
        each_lane(
            &others,
            distances,
            #[inline(always)]
            move |others, distances, lane| {
                distances[lane] = self.pick(distances[lane], others[lane], reach).0;
            },
        );
    }

    /// Combines `surface` with that of the field `second`.
    pub fn describe(
        self,
        second: &dyn Field,
        reach: f32,
        (points, step): (&Points, f32),
        surface: &mut Surface,
    ) {
        let mut other = Surface::default();
        second.describe(points, step, &mut other);
        each_lane(
            &other,
            surface,
            #[inline(always)]
            move |other, surface, lane| {
                let (distance, wins) =
                    self.pick(surface.distances[lane], other.distances[lane], reach);
                let gradient = other.gradients.vector(lane) * self.sign();
                let gradient = Vec3::select(wins, gradient, surface.gradients.vector(lane));
                let materials = (other.materials[lane], surface.materials[lane]);
                let repaints = wins & (self == Self::Union);
                surface.distances[lane] = distance;
                surface.gradients.set_vector(lane, gradient);
                surface.materials[lane] = if repaints { materials.0 } else { materials.1 };
            },
        );
    }

    pub fn bound(self, first: Interval, second: Interval) -> Interval {
        let subtracts = self == Self::Subtraction;
        let (low, high) =
            if subtracts { (second.max, second.min) } else { (second.min, second.max) };
        let pick = |first, second| self.pick(first, second, f32::INFINITY).0;
        Interval { min: pick(first.min, low), max: pick(first.max, high) }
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

impl<A, B> Combined<A, B> {
    pub(super) fn new(first: A, operation: Operation, second: B) -> Self {
        Self { first, operation, second }
    }
}

impl<A: Field, B: Field> Field for Combined<A, B> {
    fn sample(&self, points: &Points, distances: &mut Row) {
        self.first.sample(points, distances);
        self.operation.sample(&self.second, f32::INFINITY, points, distances);
    }

    fn bound(&self, region: Aabb) -> Interval {
        self.operation.bound(self.first.bound(region), self.second.bound(region))
    }

    fn describe(&self, points: &Points, step: f32, surface: &mut Surface) {
        self.first.describe(points, step, surface);
        self.operation.describe(&self.second, f32::INFINITY, (points, step), surface);
    }
}

/// A field that is all of one material: see [`Field::with_material`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WithMaterial<F> {
    field: F,
    material: u32,
}

impl<F> WithMaterial<F> {
    pub(super) fn new(field: F, material: u32) -> Self {
        Self { field, material }
    }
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
