//! Shapes with a volume.

use super::aabb::Aabb;
use super::transform::Transform;
use bytemuck::{Pod, Zeroable};
use hitscan_kernels::Vec3;

/// The points within `radius` of `center`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Sphere {
    /// The middle.
    pub center: [f32; 3],
    /// The distance from the middle to the surface.
    pub radius: f32,
}

impl Sphere {
    /// From its middle and radius.
    #[inline]
    pub fn new(center: impl Into<[f32; 3]>, radius: f32) -> Sphere {
        Sphere { center: center.into(), radius }
    }
}

/// The points within `radius` of the segment from `a` to `b`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Capsule {
    /// One end of the axis.
    pub a: [f32; 3],
    /// The other end of the axis.
    pub b: [f32; 3],
    /// The distance from the axis to the surface.
    pub radius: f32,
}

impl Capsule {
    /// From the ends of its axis and its radius.
    #[inline]
    pub fn new(a: impl Into<[f32; 3]>, b: impl Into<[f32; 3]>, radius: f32) -> Capsule {
        Capsule { a: a.into(), b: b.into(), radius }
    }
}

/// A box turned any way.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct OrientedBox {
    /// The middle.
    pub center: [f32; 3],
    /// The directions of its edges: unit vectors at right angles.
    pub axes: [[f32; 3]; 3],
    /// The distance from the middle to the faces, along each of `axes`.
    pub half_size: [f32; 3],
}

impl OrientedBox {
    /// A box that is not turned.
    #[inline]
    pub fn new(center: impl Into<[f32; 3]>, half_size: impl Into<[f32; 3]>) -> OrientedBox {
        OrientedBox { center: center.into(), axes: UNTURNED, half_size: half_size.into() }
    }

    /// The same box with its edges along `axes`, the columns of a rotation matrix.
    #[inline]
    #[must_use]
    pub fn with_axes(self, axes: [impl Into<[f32; 3]>; 3]) -> OrientedBox {
        OrientedBox { axes: axes.map(Into::into), ..self }
    }

    /// The same box with the axes of the quaternion `[x, y, z, w]`, of any length but zero.
    #[inline]
    #[must_use]
    pub fn with_rotation(self, quaternion: impl Into<[f32; 4]>) -> OrientedBox {
        self.with_axes(axes_of(quaternion.into()))
    }
}

/// The axes of a shape that is not turned.
pub(crate) const UNTURNED: [[f32; 3]; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

/// Where a quaternion turns the axes. They are NaN if it is zero.
pub(crate) fn axes_of(quaternion: [f32; 4]) -> [[f32; 3]; 3] {
    let [x, y, z, _] = Transform::from_quaternion(quaternion).columns();
    [x, y, z]
}

impl From<Aabb> for OrientedBox {
    #[inline]
    fn from(aabb: Aabb) -> OrientedBox {
        OrientedBox::new(aabb.center(), (Vec3::from(aabb.size()) * 0.5).to_array())
    }
}

/// A half-space: a plane, and everything behind it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Plane {
    /// Any point of the plane.
    pub point: [f32; 3],
    /// Points out of the solid side. It may have any length but zero.
    pub normal: [f32; 3],
}

impl Plane {
    /// Solid below y = 0.
    pub const GROUND: Plane = Plane { point: [0.0; 3], normal: [0.0, 1.0, 0.0] };

    /// From a point on it, and the direction that is out of it.
    #[inline]
    pub fn new(point: impl Into<[f32; 3]>, normal: impl Into<[f32; 3]>) -> Plane {
        Plane { point: point.into(), normal: normal.into() }
    }
}
