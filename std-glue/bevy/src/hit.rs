//! Rays going in and hits coming out, in Bevy's types.

use bevy_ecs::entity::Entity;
use bevy_math::prelude::*;
use hitscan::{Hit, Ray};

/// What a query met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EntityHit {
    /// The entity whose shape or mesh it is.
    pub entity: Entity,
    /// The entity that has the [`Collider`](crate::Collider): the same, or for a mesh of a glTF scene the
    /// scene's root.
    pub owner: Entity,
    /// How far along the ray or path it is, in lengths of the direction. For a `Ray3d` and for the closest
    /// point, that is the distance.
    pub t: f32,
    /// The point on the surface, in the world.
    pub point: Vec3,
    /// The unit normal, from the surface towards the query.
    pub normal: Vec3,
    /// All that hitscan says, such as the triangle, its barycentrics and the depth of an overlap.
    pub details: Hit,
}

impl EntityHit {
    pub(crate) fn new(entity: Entity, owner: Entity, hit: &Hit) -> Self {
        let (point, normal) = (hit.point.into(), hit.normal.into());
        Self { entity, owner, t: hit.t, point, normal, details: *hit }
    }
}

/// What can be cast, or be the path of a [`Sweep`](hitscan::Sweep).
pub trait IntoRay: Sized {
    /// The same as hitscan's ray. A `Ray3d` has no end, and along a `Segment3d` `t` runs from 0 to 1.
    fn into_ray(self) -> Ray;

    /// The ray as far as `t_max`.
    fn up_to(self, t_max: f32) -> Ray {
        Ray::up_to(self.into_ray(), t_max)
    }
}

impl IntoRay for Ray {
    fn into_ray(self) -> Ray {
        self
    }
}

impl IntoRay for Ray3d {
    fn into_ray(self) -> Ray {
        Ray::new(self.origin, *self.direction)
    }
}

impl IntoRay for Segment3d {
    fn into_ray(self) -> Ray {
        Ray::between(self.point1(), self.point2())
    }
}
