//! Boxes and spheres in double precision.

use bytemuck::{Pod, Zeroable};

use crate::geometry::{Aabb, Sphere};

/// An [`Aabb`] in double precision.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Aabb64 {
    /// The low corner.
    pub min: [f64; 3],
    /// The high corner.
    pub max: [f64; 3],
}

impl Aabb64 {
    /// From its low and high corners.
    #[inline]
    pub fn new(min: impl Into<[f64; 3]>, max: impl Into<[f64; 3]>) -> Self {
        Self { min: min.into(), max: max.into() }
    }
}

impl From<Aabb> for Aabb64 {
    #[cfg_attr(optimized, inline(always))]
    fn from(aabb: Aabb) -> Self {
        Self { min: widen(aabb.min), max: widen(aabb.max) }
    }
}

/// A [`Sphere`] in double precision.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Sphere64 {
    /// The middle.
    pub center: [f64; 3],
    /// The distance from the middle to the surface.
    pub radius: f64,
}

impl Sphere64 {
    /// From its middle and radius.
    #[inline]
    pub fn new(center: impl Into<[f64; 3]>, radius: f64) -> Self {
        Self { center: center.into(), radius }
    }
}

impl From<Sphere> for Sphere64 {
    #[cfg_attr(optimized, inline(always))]
    fn from(sphere: Sphere) -> Self {
        Self { center: widen(sphere.center), radius: sphere.radius.into() }
    }
}

#[cfg_attr(optimized, inline(always))]
pub(super) fn widen<T: Into<f64>>([x, y, z]: [T; 3]) -> [f64; 3] {
    [x.into(), y.into(), z.into()]
}
