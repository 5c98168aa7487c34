//! Seeded noise, for landscapes and planets.
//!
//! This is value noise, because it has a tight bound: within one cell of its lattice it is linear
//! in each faded coordinate, so over a box its extremes are at the corners. A limit on the slope,
//! all that gradient noise offers cheaply, would have most of each chunk sampled.

use super::batch::{BATCH, Points, Row, Surface, each_lane, extremes};
use super::interval::Interval;
use crate::geometry::Aabb;
use hitscan_kernels::{Real, Vec3};

/// Octaves of three-dimensional noise, each of half the wavelength of the one before. The same
/// settings give the same bits on every CPU. Apply it with [`displaced`](crate::contour::Field::displaced).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    seed: u32,
    wavelength: f32,
    amplitude: f32,
    octaves: u32,
    gain: f32,
}

impl Noise {
    /// Four octaves, of which the first has bumps `wavelength` apart and up to `amplitude` high.
    pub const fn new(seed: u32, wavelength: f32, amplitude: f32) -> Self {
        Self { seed, wavelength, amplitude, octaves: 4, gain: 0.5 }
    }

    /// Sets the number of octaves. Those past the 24th would be lost in rounding, and are left out.
    #[must_use]
    pub const fn octaves(self, count: u32) -> Self {
        Self { octaves: if count < 24 { count } else { 24 }, ..self }
    }

    /// Sets the amplitude of each octave relative to the one before: ½ by default.
    #[must_use]
    pub const fn gain(self, gain: f32) -> Self {
        Self { gain, ..self }
    }

    fn layers(self) -> impl Iterator<Item = Octave> {
        let (mut frequency, mut amplitude) = (1.0 / self.wavelength, self.amplitude);
        (0..self.octaves).map(move |index| {
            let seed = mix(mix(self.seed ^ 0x9e37_79b9).wrapping_add(index));
            // Shifted apart, or the octaves' lattices would line up and show.
            let shift = |bits: u32| (mix(seed) >> bits & 0x3ff) as f32 / 1024.0;
            let shift = Vec3::new(shift(2), shift(12), shift(22));
            let octave = Octave { seed, frequency, amplitude, shift };
            (frequency, amplitude) = (frequency * 2.0, amplitude * self.gain);
            octave
        })
    }
}

#[cfg_attr(optimized, inline(always))]
fn mix(bits: u32) -> u32 {
    (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d)
}

#[derive(Clone, Copy)]
struct Octave {
    seed: u32,
    frequency: f32,
    amplitude: f32,
    shift: Vec3<f32>,
}

/// The greatest lattice coordinate that `floor` can take.
const LIMIT: f32 = (1 << 22) as f32;

/// Rounds down, to an integer and to a float, with operations that every vector unit has.
#[cfg_attr(optimized, inline(always))]
fn floor(value: f32) -> (u32, f32) {
    const ROUNDER: f32 = 3.0 * LIMIT;
    let nearest = value + ROUNDER;
    let below = nearest - f32::select(nearest - ROUNDER > value, 1.0, 0.0);
    (below.to_bits(), below - ROUNDER)
}

/// One axis of a point in the lattice.
struct Interpolant {
    hashes: [u32; 2],
    /// The weight of the upper side, and its derivative.
    fade: f32,
    slope: f32,
}

impl Interpolant {
    #[cfg_attr(optimized, inline(always))]
    fn new(coordinate: f32, multiplier: u32) -> Self {
        let (cell, below) = floor(coordinate);
        let (hash, t) = (cell.wrapping_mul(multiplier), coordinate - below);
        Self {
            hashes: [hash, hash.wrapping_add(multiplier)],
            fade: t * t * (3.0 - 2.0 * t),
            slope: 6.0 * t * (1.0 - t),
        }
    }

    /// The blend of two values, and its derivative along this axis.
    #[cfg_attr(optimized, inline(always))]
    fn blend(&self, low: f32, high: f32) -> (f32, f32) {
        (low + (high - low) * self.fade, (high - low) * self.slope)
    }
}

impl Octave {
    /// Where a point is in this octave's lattice. This is monotonic on each axis.
    #[cfg_attr(optimized, inline(always))]
    fn locate(self, point: Vec3<f32>) -> Vec3<f32> {
        Vec3::splat(LIMIT).smaller(Vec3::splat(-LIMIT).larger(point * self.frequency + self.shift))
    }

    /// The height at a place in the lattice, and its gradient in space.
    #[cfg_attr(optimized, inline(always))]
    fn at(self, place: Vec3<f32>) -> (f32, Vec3<f32>) {
        let x = Interpolant::new(place.x, 0x8da6_b343);
        let y = Interpolant::new(place.y, 0xd816_3841);
        let z = Interpolant::new(place.z, 0xcb1a_b31f);
        let (low, high) = (self.layer(&x, &y, z.hashes[0]), self.layer(&x, &y, z.hashes[1]));
        let (height, dz) = z.blend(low.0, high.0);
        let gradient = Vec3::new(z.blend(low.1, high.1).0, z.blend(low.2, high.2).0, dz);
        let scale = self.amplitude / (1_u32 << 31) as f32;
        (height * scale, gradient * (scale * self.frequency))
    }

    /// The blend over one face of a lattice cell, and its derivatives along x and y.
    #[cfg_attr(optimized, inline(always))]
    fn layer(self, x: &Interpolant, y: &Interpolant, z_hash: u32) -> (f32, f32, f32) {
        let hash = self.seed ^ z_hash;
        let (low, high) = (Self::line(x, hash ^ y.hashes[0]), Self::line(x, hash ^ y.hashes[1]));
        let (value, dy) = y.blend(low.0, high.0);
        (value, y.blend(low.1, high.1).0, dy)
    }

    #[cfg_attr(optimized, inline(always))]
    fn line(x: &Interpolant, hash: u32) -> (f32, f32) {
        let (low, high) = (mix(hash ^ x.hashes[0]), mix(hash ^ x.hashes[1]));
        x.blend(low as i32 as f32, high as i32 as f32)
    }

    fn bound(self, region: Aabb) -> Interval {
        let ends = Aabb::around([region.min, region.max].map(|p| self.locate(p.into()).to_array()));
        // Cut at the lattice's planes, the box has at most four stops on each axis.
        let mut stops = [[0.0; 4]; 3];
        for (stops, (low, high)) in stops.iter_mut().zip(ends.min.into_iter().zip(ends.max)) {
            let plane = floor(low).1 + 1.0;
            if high > plane + 2.0 || self.frequency.is_nan() {
                let most = (self.amplitude + 0.0 * self.frequency).abs();
                return Interval { min: -most, max: most };
            }
            *stops = [low, plane.smaller(high), (plane + 1.0).smaller(high), high];
        }
        let mut heights = [0.0; BATCH];
        Points::lattice(stops).map(
            &mut heights,
            #[cfg_attr(optimized, inline(always))]
            move |place| self.at(place.into()).0,
        );
        let [min, max] = extremes(&heights);
        Interval { min, max }
    }
}

impl Noise {
    pub(super) fn displace_samples(&self, points: &Points, distances: &mut Row) {
        for octave in self.layers() {
            each_lane(
                points,
                distances,
                #[cfg_attr(optimized, inline(always))]
                move |points, distances, lane| {
                    distances[lane] -= octave.at(octave.locate(points.vector(lane))).0;
                },
            );
        }
    }

    pub(super) fn displace_bound(&self, region: Aabb, bound: Interval) -> Interval {
        // Subtracted in the same order as the samples, so that its rounding follows theirs.
        self.layers().fold(bound, |bound, octave| {
            let height = octave.bound(region).rounded_out(octave.amplitude.abs());
            Interval { min: bound.min - height.max, max: bound.max - height.min }
        })
    }

    pub(super) fn displace_surface(&self, points: &Points, surface: &mut Surface) {
        for octave in self.layers() {
            each_lane(
                points,
                surface,
                #[cfg_attr(optimized, inline(always))]
                move |points, surface, lane| {
                    let (height, gradient) = octave.at(octave.locate(points.vector(lane)));
                    surface.distances[lane] -= height;
                    surface.gradients.set_vector(lane, surface.gradients.vector(lane) - gradient);
                },
            );
        }
    }
}
