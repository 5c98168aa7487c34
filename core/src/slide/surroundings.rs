//! All that moving a character asks of the world. Being `dyn`, it keeps the rules to one copy.

use crate::voxel::Side;
use crate::{Capsule, Collider, Flow, Hit, Ray, Sphere, Sweep};
use hitscan_kernels::Vec3;

/// A sphere or capsule to sweep.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    pub(super) half_axis: [f32; 3],
    pub(super) radius: f32,
    /// Whether it passes the faces between solid voxels, as it must to get out from among them.
    pub(super) burrows: bool,
}

pub(super) trait Surroundings {
    /// The first contact that blocks a shape, with the skip option.
    fn first_contact(&self, path: Ray, shape: Probe) -> Option<Hit>;

    /// The deepest contact of a shape at rest.
    fn deepest_contact(&self, center: [f32; 3], half_axis: [f32; 3], radius: f32) -> Option<Hit>;

    /// The closest hit of a ray.
    fn first_on(&self, ray: Ray) -> Option<Hit>;
}

impl<C: Collider> Surroundings for C {
    fn first_contact(&self, path: Ray, shape: Probe) -> Option<Hit> {
        let Probe { half_axis, radius, burrows } = shape;
        // Of the contacts at the start, the deepest: the others may be inner edges of its surface,
        // whose normals lean.
        let mut first: Option<Hit> = None;
        let keep = |hit: &Hit| {
            if burrows && hit.side == Side::Covered {
                return Flow::Continue;
            }
            let order = |best: &Hit| {
                hit.t
                    .total_cmp(&best.t)
                    .then(best.depth.total_cmp(&hit.depth))
                    .then(hit.order(best))
            };
            if first.as_ref().is_none_or(|best| order(best).is_lt()) {
                first = Some(*hit);
            }
            Flow::Clip(hit.t)
        };
        match half_axis == [0.0; 3] {
            true => self.for_each_sweep_hit(Sweep::sphere(path.leaving_surface(), radius), keep),
            false => self.for_each_sweep_hit(
                Sweep::capsule(path.leaving_surface(), half_axis, radius),
                keep,
            ),
        }
        first
    }

    fn deepest_contact(&self, center: [f32; 3], half_axis: [f32; 3], radius: f32) -> Option<Hit> {
        if half_axis == [0.0; 3] {
            return self.deepest_overlap(Sphere::new(center, radius));
        }
        let (center, half_axis) = (Vec3::from(center), Vec3::from(half_axis));
        self.deepest_overlap(Capsule::new(
            (center - half_axis).to_array(),
            (center + half_axis).to_array(),
            radius,
        ))
    }

    fn first_on(&self, ray: Ray) -> Option<Hit> {
        self.cast_ray(ray)
    }
}
