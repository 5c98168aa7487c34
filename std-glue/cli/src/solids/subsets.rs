//! The solids of a set that are measured, and those that are drawn.

use hitscan::solid::{Form, Solid};
use hitscan::{Aabb, Collider, Plane, Shape, SolidSet, Sphere};
use hitscan_kernels::Vec3;

use crate::error::Result;

/// Whether any query can meet a solid.
pub fn collides(solid: &Solid) -> bool {
    solid.mask != 0
}

/// The box around the solids that collide and are finite.
pub fn finite_bounds(set: &SolidSet) -> Result<Aabb> {
    if set.view().solids().all(|solid| collides(&solid)) {
        return Ok(set.view().finite_bounds());
    }
    let colliding: Vec<Solid> = set.view().solids().filter(collides).collect();
    Ok(SolidSet::build(&colliding)?.view().finite_bounds())
}

/// The shape without the planes and inverse spheres that `eye` is in, which would fill the picture.
pub fn seen_from(shape: Shape, eye: [f32; 3]) -> Result<Shape> {
    let Some(set) = shape.as_solids() else { return Ok(shape) };
    let offset = |from: [f32; 3]| Vec3::from(eye).widen() - Vec3::from(from).widen();
    let holds_eye = |solid: &Solid| match solid.form {
        Form::Plane(Plane { point, normal }) => {
            offset(point).dot(Vec3::from(normal).widen()) <= 0.0
        }
        Form::InverseSphere(Sphere { center, radius }) => offset(center).length() >= radius.into(),
        _ => false,
    };
    let seen: Vec<Solid> = set.view().solids().filter(|solid| !holds_eye(solid)).collect();
    Ok(if seen.len() < set.solid_count() { SolidSet::build(&seen)?.into() } else { shape })
}
