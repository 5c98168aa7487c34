//! What leaves and nodes can be: spheres and boxes, in single or double precision.

use core::fmt::Debug;

use bytemuck::{Pod, Zeroable};

use super::node::Kind;
use super::shape::Shape;
use crate::{Aabb, Sphere};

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
    #[inline(always)]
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
    #[inline(always)]
    fn from(sphere: Sphere) -> Self {
        Self { center: widen(sphere.center), radius: sphere.radius.into() }
    }
}

#[inline(always)]
pub(super) fn widen<T: Into<f64>>([x, y, z]: [T; 3]) -> [f64; 3] {
    [x.into(), y.into(), z.into()]
}

/// A bounding volume: [`Sphere`], [`Aabb`], [`Sphere64`] or [`Aabb64`].
pub trait Volume: Kind + Debug {
    /// The least volume of this kind that holds a triangle, rounded outward.
    ///
    /// A corner that is not finite gives a volume that a build rejects.
    fn around_triangle<T: Into<f64>>(corners: [impl Into<[T; 3]>; 3]) -> Self {
        let corners = corners.map(|corner| widen(corner.into()));
        match corners.as_flattened().iter().all(|coordinate| coordinate.is_finite()) {
            true => Self::enclosing(Shape::around_triangle(corners, Self::IS_ROUND)),
            false => Self::NOTHING,
        }
    }
}

impl Volume for Aabb {}
impl Volume for Aabb64 {}
impl Volume for Sphere {}
impl Volume for Sphere64 {}

/// A volume that can be the nodes of a tree whose leaves are `V`.
///
/// [`Aabb`] can be over anything, and is the fastest. Spheres can be over spheres. Nodes in double
/// precision suit leaves that are too small for `f32` to tell apart at their distance from the origin.
pub trait Encloses<V: Volume>: Volume {
    /// A node that holds `leaf`, with room for the rounding of every test.
    #[doc(hidden)]
    #[inline(always)]
    fn around_leaf(leaf: V) -> Self {
        Self::enclosing(leaf.shape())
    }
}

impl Encloses<Aabb> for Aabb {
    #[inline(always)]
    fn around_leaf(leaf: Aabb) -> Self {
        leaf
    }
}

impl Encloses<Sphere> for Aabb {
    #[inline(always)]
    fn around_leaf(Sphere { center: [x, y, z], radius }: Sphere) -> Self {
        // Two roundings lie ahead, each of at most half an epsilon of this sum.
        let size = x.abs() + y.abs() + z.abs() + radius;
        let reach = radius + (size * (1.5 * f32::EPSILON) + f32::MIN_POSITIVE);
        Self { min: [x - reach, y - reach, z - reach], max: [x + reach, y + reach, z + reach] }
    }
}

impl Encloses<Aabb64> for Aabb {}
impl Encloses<Sphere64> for Aabb {}
impl Encloses<Aabb64> for Aabb64 {}
impl Encloses<Sphere64> for Aabb64 {}
impl Encloses<Sphere> for Sphere {}
impl Encloses<Sphere64> for Sphere {}
impl Encloses<Sphere64> for Sphere64 {}

mod sealed {
    pub trait Id {
        const ZERO: Self;
    }
}

/// The caller's name for a leaf: `u32` or `u64`.
pub trait Id: sealed::Id + Copy + Debug + Ord + From<u32> + Send + Sync + 'static {}

impl Id for u32 {}
impl sealed::Id for u32 {
    const ZERO: Self = 0;
}

impl Id for u64 {}
impl sealed::Id for u64 {
    const ZERO: Self = 0;
}
