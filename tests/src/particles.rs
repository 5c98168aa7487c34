//! Sets of spheres for the broad phase's tests and benchmarks.

use hitscan_core::{Aabb, Sphere};

use crate::Rng;

/// How the spheres of a set are placed and sized.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    /// Equal radii, uniform in a cube. Each touches about two others.
    Uniform,
    /// Equal radii, in 64 clumps of unequal size that thin out from their centres.
    Clustered,
    /// Uniform in a cube, with radii from 1 to 100 whose logarithms are uniform.
    MixedRadii,
}

impl Spread {
    /// Every one.
    pub const ALL: [Spread; 3] = [Spread::Uniform, Spread::Clustered, Spread::MixedRadii];

    /// A set of `count` spheres, in no spatial order.
    pub fn spheres(self, count: usize, rng: &mut Rng) -> Vec<Sphere> {
        // A sphere touches those centred within the sum of the radii: for two contacts each, that
        // ball must hold two centres on average.
        let half_side = |count: usize, mean_cubed_reach: f32| {
            0.5 * libm::cbrtf(count as f32 * 4.18879 * mean_cubed_reach / 2.0)
        };
        let half = half_side(count, 1.0);
        let clumps: Vec<_> =
            (0..64).map(|_| (rng.point(4.0 * half), rng.range(0.1, 0.25) * half)).collect();
        let sphere = |_| match self {
            Spread::Uniform => Sphere::new(rng.point(half), 0.5),
            Spread::Clustered => {
                let (center, size) = clumps[rng.below(clumps.len())];
                let offsets = [(); 3].map(|()| rng.point(size));
                let along = |axis: usize| {
                    center[axis] + offsets.iter().map(|offset| offset[axis]).sum::<f32>()
                };
                Sphere::new([0, 1, 2].map(along), 0.5)
            }
            Spread::MixedRadii => {
                let center = rng.point(half_side(count, 285_000.0));
                Sphere::new(center, libm::powf(100.0, rng.range(0.0, 1.0)))
            }
        };
        (0..count).map(sphere).collect()
    }
}

/// Moves each sphere by up to half of its radius along each axis.
pub fn jostle(spheres: &mut [Sphere], rng: &mut Rng) {
    for sphere in spheres {
        let step = rng.point(0.5 * sphere.radius);
        sphere.center = [0, 1, 2].map(|axis| sphere.center[axis] + step[axis]);
    }
}

/// A sphere's bounds.
pub fn bounds(sphere: &Sphere) -> Aabb {
    Aabb::new(sphere.center, sphere.center).grown(sphere.radius)
}
