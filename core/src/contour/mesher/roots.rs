//! Finding where a batch of edges cross the surface.

use super::sampler::Sampler;
use crate::contour::error::ContourError;
use crate::contour::field::{BATCH, Points, Row, Surface, each_lane, lanes_where};
use hitscan_kernels::{Real, Vec3};

/// Fractions along each edge, and the field's values there.
struct Samples {
    at: Row,
    value: Row,
}

/// Chandrupatla's root finder on a batch of edges: inverse quadratic interpolation where the last
/// three samples show that it is safe, and bisection elsewhere. Unlike false position it does not
/// stall at the creases of CSG, or at the jump where a brush's reach ends.
pub(super) struct RootFinder {
    pub start: Points,
    /// From the start to the end.
    pub step: Points,
    /// The best estimate of each root, as a fraction and as a point. At first, the edges' ends.
    pub next: Row,
    pub points: Points,
    /// The root is between these.
    newest: Samples,
    opposite: Samples,
    /// A move this short, or a value this small, is close enough.
    tolerance: Row,
    negligible: Row,
    /// 1 if the edge leaves the solid, −1 if it enters it, and 0 if neither.
    pub outward: Row,
    /// The difference between the values at the ends, without its sign.
    rise: Row,
    /// 1 until a lane has converged.
    searching: Row<u32>,
}

impl Default for RootFinder {
    fn default() -> Self {
        let zeros = [0.0; BATCH];
        Self {
            start: Points::default(),
            step: Points::default(),
            next: zeros,
            points: Points::default(),
            newest: Samples { at: zeros, value: zeros },
            opposite: Samples { at: [1.0; BATCH], value: zeros },
            tolerance: zeros,
            negligible: zeros,
            outward: zeros,
            rise: zeros,
            searching: [0; BATCH],
        }
    }
}

impl RootFinder {
    /// Roots are found to this fraction of an edge.
    const TOLERANCE: f32 = 1.0 / 4096.0;
    /// Enough for bisection alone to get there. It caps the samples an edge takes at any level.
    const ROUNDS: u32 = 12;

    /// Samples the edges' ends, and returns the lanes in which one is on an inner face.
    pub fn bracket(&mut self, sampler: &Sampler) -> Result<u64, ContourError> {
        let inner = sampler.sample_lattice(&mut self.start, &mut self.newest.value)?
            | sampler.sample_lattice(&mut self.points, &mut self.opposite.value)?;
        each_lane(
            &(),
            self,
            #[cfg_attr(optimized, inline(always))]
            |(), finder, lane| finder.begin(lane),
        );
        Ok(inner)
    }

    /// Finds the roots, and describes the `surface` there with unit normals. Returns the lanes
    /// whose root is on an inner face, or whose normal is that of one.
    pub fn solve(&mut self, sampler: &Sampler, surface: &mut Surface) -> Result<u64, ContourError> {
        let mut values = [0.0; BATCH];
        for _ in 0..Self::ROUNDS {
            if self.searching.iter().fold(0, |any, lane| any | lane) == 0 {
                break;
            }
            sampler.sample(&self.points, &mut values)?;
            each_lane(
                &values,
                self,
                #[cfg_attr(optimized, inline(always))]
                |values, finder, lane| finder.advance(lane, values[lane]),
            );
        }
        sampler.describe(&self.points, surface)?;
        let inner = self.on_inner_faces(sampler, surface);
        self.normalize(&mut surface.gradients);
        Ok(inner)
    }

    /// The rise that the gradient predicts along an edge, about the most that a gradient of that
    /// size could, and the edge's length.
    #[cfg_attr(optimized, inline(always))]
    fn predicted_rise(&self, surface: &Surface, lane: usize) -> (f32, f32, f32) {
        let (gradient, step) = (surface.gradients.vector(lane), self.step.vector(lane));
        let length = step.x + step.y + step.z;
        (gradient.dot(step) * self.outward[lane], gradient.largest_magnitude() * length, length)
    }

    fn on_inner_faces(&self, sampler: &Sampler, surface: &Surface) -> u64 {
        // No true crossing faces sideways or backward: this edge runs along a face, or starts by one.
        let sideways = lanes_where(
            self,
            #[cfg_attr(optimized, inline(always))]
            |finder, lane| {
                let (predicted, most, length) = finder.predicted_rise(surface, lane);
                let near = surface.distances[lane].abs() <= length * (2.0 * finder.tolerance[lane]);
                near & (predicted < most / 256.0)
            },
        );
        // Where coordinates are round, a guess can land squarely on a face that the edge passes through.
        let unexplained = lanes_where(
            self,
            #[cfg_attr(optimized, inline(always))]
            |finder, lane| {
                let (predicted, most, length) = finder.predicted_rise(surface, lane);
                let magnitude = finder.points.vector(lane).largest_magnitude() + length;
                let near = surface.distances[lane].abs() <= 2.0 * f32::EPSILON * magnitude;
                near & ((predicted - finder.rise[lane]).abs() > most / 8.0)
            },
        );
        match unexplained & !sideways {
            0 => sideways,
            lanes => sideways | sampler.inner_faces(&self.points, &surface.distances, lanes).all(),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn begin(&mut self, lane: usize) {
        let (start, end) = (self.start.vector(lane), self.points.vector(lane));
        let (first, last) = (self.newest.value[lane], self.opposite.value[lane]);
        let step = end - start;
        self.step.set_vector(lane, step);
        // Far from the origin, floats are too far apart for the usual tolerance.
        let spacing = f32::EPSILON * start.largest_magnitude() / (step.x + step.y + step.z);
        self.tolerance[lane] = spacing.larger(Self::TOLERANCE);
        // Where a brush's reach ends the values jump, so the rise can overstate the slope.
        self.rise[lane] = (last - first).abs();
        let rise = self.rise[lane].smaller(step.x + step.y + step.z);
        self.negligible[lane] = rise * (Self::TOLERANCE / 4.0);
        self.outward[lane] = f32::select(first < 0.0, 1.0, 0.0) - f32::select(last < 0.0, 1.0, 0.0);
        let crossed = self.outward[lane] != 0.0;
        self.searching[lane] = u32::from(crossed & (first != 0.0) & (last != 0.0));
        let linear = f32::select(last == 0.0, 1.0, first / (first - last));
        self.try_at(lane, f32::select(linear.is_nan() | !crossed, 0.5, linear));
    }

    #[cfg_attr(optimized, inline(always))]
    fn advance(&mut self, lane: usize, value: f32) {
        let (a, fa) = (self.next[lane], value);
        let (newest, opposite) = (&mut self.newest, &mut self.opposite);
        let same_side = (fa < 0.0) == (newest.value[lane] < 0.0);
        let sorted = |newest: f32, opposite: f32| {
            (f32::select(same_side, opposite, newest), f32::select(same_side, newest, opposite))
        };
        let (b, c) = sorted(newest.at[lane], opposite.at[lane]);
        let (fb, fc) = sorted(newest.value[lane], opposite.value[lane]);
        (newest.at[lane], newest.value[lane]) = (a, fa);
        (opposite.at[lane], opposite.value[lane]) = (b, fb);

        let (xi, phi) = ((a - b) / (c - b), (fa - fb) / (fc - fb));
        let smooth = (phi * phi < xi) & ((1.0 - phi) * (1.0 - phi) < 1.0 - xi);
        let quadratic = fa / (fc - fb) * ((c - a) * (fb / (fc - fa)) - (b - a) * (fc / (fb - fa)));
        let delta = f32::select(smooth & quadratic.is_finite(), quadratic, 0.5 * (b - a));

        let moves = (self.searching[lane] != 0) & (fa.abs() > self.negligible[lane]);
        self.searching[lane] = u32::from(moves & (delta.abs() > self.tolerance[lane]));
        self.try_at(lane, f32::select(moves, (a + delta).larger(0.0).smaller(1.0), a));
    }

    #[cfg_attr(optimized, inline(always))]
    fn try_at(&mut self, lane: usize, fraction: f32) {
        self.next[lane] = fraction;
        self.points.set_vector(lane, self.start.vector(lane) + self.step.vector(lane) * fraction);
    }

    /// Turns gradients into unit normals. One that has no direction takes its edge's.
    fn normalize(&self, gradients: &mut Points) {
        each_lane(
            self,
            gradients,
            #[cfg_attr(optimized, inline(always))]
            |finder, gradients, lane| {
                let gradient = gradients.vector(lane);
                let scaled = gradient * (1.0 / gradient.largest_magnitude());
                let fallback = finder.step.vector(lane) * finder.outward[lane];
                let normal = Vec3::select(scaled.length_squared() < 4.0, scaled, fallback);
                gradients.set_vector(lane, normal * (1.0 / normal.length()));
            },
        );
    }
}
