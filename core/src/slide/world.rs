//! All that moving a character asks of the world. Being `dyn`, it keeps the rules to one copy.

use crate::geometry::{Capsule, Ray, Side, Sphere};
use crate::search::{
    Callback, CapsuleCast, CapsuleDistance, Deepest, Flow, Hit, Search, SphereCast, SphereDistance,
    Sweep, View, cast_capsule, cast_sphere, near_capsule, near_sphere,
};
use hitscan_kernels::Vec3;

/// A sphere or capsule to sweep.
#[derive(Clone, Copy)]
pub(super) struct SweptShape {
    pub(super) half_axis: [f32; 3],
    pub(super) radius: f32,
    /// Whether it passes the faces between solid voxels, as it must to get out from among them.
    pub(super) skips_inner_faces: bool,
}

/// Any view.
pub(crate) trait World:
    Search<Ray>
    + Search<SphereCast>
    + Search<CapsuleCast>
    + Search<SphereDistance>
    + Search<CapsuleDistance>
{
}

impl<V: View> World for V {}

impl dyn World + '_ {
    /// The first contact that blocks a shape, skipping those that it merely grazes.
    pub(super) fn first_contact(&self, path: Ray, shape: SweptShape) -> Option<Hit> {
        let SweptShape { half_axis, radius, skips_inner_faces } = shape;
        // Of the contacts at the start, the deepest: the others may be inner edges of its surface,
        // whose normals lean.
        let mut first: Option<Hit> = None;
        let keep = |hit: &Hit| {
            if skips_inner_faces && hit.side == Side::Covered {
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
        let (path, collector) = (path.leaving_surface(), &mut Callback::new(keep));
        match half_axis == [0.0; 3] {
            true => cast_sphere(&Sweep::sphere(path, radius), self, collector),
            false => cast_capsule(&Sweep::capsule(path, half_axis, radius), self, collector),
        }
        first
    }

    /// The deepest contact of a shape at rest.
    pub(super) fn deepest_contact(
        &self,
        center: [f32; 3],
        half_axis: [f32; 3],
        radius: f32,
    ) -> Option<Hit> {
        let mut deepest = Deepest::default();
        if half_axis == [0.0; 3] {
            near_sphere(self, Sphere::new(center, radius), 0.0, &mut deepest);
        } else {
            let (center, half_axis) = (Vec3::from(center), Vec3::from(half_axis));
            let (a, b) = ((center - half_axis).to_array(), (center + half_axis).to_array());
            near_capsule(self, Capsule::new(a, b, radius), 0.0, &mut deepest);
        }
        deepest.0
    }

    /// The closest hit of a ray.
    pub(super) fn first_on(&self, ray: Ray) -> Option<Hit> {
        let mut closest = None;
        self.search(&ray, &mut closest);
        closest
    }
}
