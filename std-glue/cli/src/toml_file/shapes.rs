//! The keys of the shapes that every TOML file has.

use hitscan::{Capsule, OrientedBox, Sphere, Transform};

use super::entries::Entries;
use super::values::{Direction, Lengths, Positive};
use crate::error::Result;

fn center(entries: &mut Entries) -> Result<[f32; 3]> {
    Ok(entries.optional("center")?.unwrap_or([0.0; 3]))
}

fn radius(entries: &mut Entries) -> Result<f32> {
    entries.required("radius").map(|Positive(radius)| radius)
}

pub fn rotation(entries: &mut Entries) -> Result<Transform> {
    let Direction(axis) = entries.optional("axis")?.unwrap_or(Direction([0.0, 1.0, 0.0]));
    let degrees: f32 = entries.optional("degrees")?.unwrap_or(0.0);
    Ok(Transform::from_axis_angle(axis, degrees.to_radians()))
}

pub fn sphere(entries: &mut Entries) -> Result<Sphere> {
    Ok(Sphere::new(center(entries)?, radius(entries)?))
}

pub fn capsule(entries: &mut Entries) -> Result<Capsule> {
    let (a, b): ([f32; 3], [f32; 3]) = (entries.required("a")?, entries.required("b")?);
    Ok(Capsule::new(a, b, radius(entries)?))
}

pub fn cuboid(entries: &mut Entries) -> Result<OrientedBox> {
    let (center, Lengths(size)) = (center(entries)?, entries.required("size")?);
    let [x, y, z, _] = rotation(entries)?.columns();
    Ok(OrientedBox::new(center, size.map(|side| side / 2.0)).with_axes([x, y, z]))
}

/// A point of a plane, and its normal.
pub fn plane(entries: &mut Entries) -> Result<[[f32; 3]; 2]> {
    let point = entries.optional("point")?.unwrap_or([0.0; 3]);
    let Direction(normal) = entries.optional("normal")?.unwrap_or(Direction([0.0, 1.0, 0.0]));
    Ok([point, normal])
}
