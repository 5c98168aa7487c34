//! The small structs whose layouts never change, and the functions that fill them in.

use hitscan::scene::Handle;
use hitscan::{Aabb, Ray, Transform, Transform64};

use crate::float_mode::in_default_mode;
use crate::raw::check_flags;
use crate::status::Result;

/// Stands for no part, material or polygon. As a material to fill with, it means empty space.
pub const HS_NONE: u32 = 4294967295;

/// A point or a direction.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct hs_vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl From<[f32; 3]> for hs_vec3 {
    #[inline]
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<hs_vec3> for [f32; 3] {
    #[inline]
    fn from(hs_vec3 { x, y, z }: hs_vec3) -> Self {
        [x, y, z]
    }
}

/// A point of a world that is too large for floats.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct hs_dvec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl From<hs_dvec3> for [f64; 3] {
    #[inline]
    fn from(hs_dvec3 { x, y, z }: hs_dvec3) -> Self {
        [x, y, z]
    }
}

/// A rotation. It need not be of unit length.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_quat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

impl From<hs_quat> for [f32; 4] {
    fn from(hs_quat { x, y, z, w }: hs_quat) -> Self {
        [x, y, z, w]
    }
}

impl From<hs_quat> for Transform {
    fn from(rotation: hs_quat) -> Self {
        Transform::from_quaternion(rotation)
    }
}

/// The points within `radius` of `center`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_sphere {
    pub center: hs_vec3,
    pub radius: f32,
}

/// A box along the axes. It is empty if `min` exceeds `max`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_aabb {
    pub min: hs_vec3,
    pub max: hs_vec3,
}

impl From<Aabb> for hs_aabb {
    fn from(Aabb { min, max }: Aabb) -> Self {
        Self { min: min.into(), max: max.into() }
    }
}

/// An affine transform: the images of the x, y and z axes, and of the origin. These are the columns
/// of a 3 by 4 matrix.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct hs_transform {
    pub x_axis: hs_vec3,
    pub y_axis: hs_vec3,
    pub z_axis: hs_vec3,
    pub translation: hs_vec3,
}

impl From<Transform> for hs_transform {
    fn from(transform: Transform) -> Self {
        let [x_axis, y_axis, z_axis, translation] = transform.columns().map(hs_vec3::from);
        Self { x_axis, y_axis, z_axis, translation }
    }
}

/// The transform at a pointer, where null means the identity.
pub(crate) fn transform_or_identity(transform: Option<&hs_transform>) -> Transform {
    transform.map_or(Transform::IDENTITY, |given| {
        let columns = [given.x_axis, given.y_axis, given.z_axis, given.translation];
        Transform::from_columns(columns.map(Into::into))
    })
}

/// A transform, and then a move by `position`, which is kept in double precision.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_transform64 {
    pub transform: hs_transform,
    pub position: hs_dvec3,
}

impl From<&hs_transform64> for Transform64 {
    fn from(given: &hs_transform64) -> Self {
        transform_or_identity(Some(&given.transform)).at(given.position)
    }
}

impl From<Transform64> for hs_transform64 {
    fn from(own: Transform64) -> Self {
        let position @ [x, y, z] = own.position();
        Self { transform: own.relative_to(position).into(), position: hs_dvec3 { x, y, z } }
    }
}

/// The transform that scales, then rotates, then translates.
#[unsafe(no_mangle)]
pub extern "C" fn hs_transform_new(
    translation: hs_vec3,
    rotation: hs_quat,
    scale: hs_vec3,
) -> hs_transform {
    in_default_mode(|| {
        (Transform::from(rotation) * Transform::from_scale(scale)).translated(translation).into()
    })
}

/// In `hs_ray.flags`: ignore the surface that the origin lies on, as for a bounce or a shadow. A
/// sweep skips what it merely slides along.
pub const HS_RAY_LEAVING_SURFACE: u32 = 1;

/// The points `origin + t * direction`, from `t_min` to `t_max` inclusive. The direction need not be
/// of unit length. A ray that holds a NaN hits nothing.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_ray {
    pub origin: hs_vec3,
    pub direction: hs_vec3,
    pub t_min: f32,
    pub t_max: f32,
    pub flags: u32,
}

impl hs_ray {
    /// Without its flags.
    #[inline]
    pub(crate) fn plain(&self) -> Ray {
        Ray::new(self.origin, self.direction).starting_at(self.t_min).up_to(self.t_max)
    }

    #[inline]
    pub(crate) fn checked(&self) -> Result<Ray> {
        check_flags(self.flags, HS_RAY_LEAVING_SURFACE, "ray")?;
        Ok(if self.flags == 0 { self.plain() } else { self.plain().leaving_surface() })
    }
}

/// An endless ray.
#[unsafe(no_mangle)]
pub extern "C" fn hs_ray_new(origin: hs_vec3, direction: hs_vec3) -> hs_ray {
    hs_ray { origin, direction, t_min: 0.0, t_max: f32::INFINITY, flags: 0 }
}

/// A segment, with `t` = 0 at `from` and 1 at `to`.
#[unsafe(no_mangle)]
pub extern "C" fn hs_ray_between(from: hs_vec3, to: hs_vec3) -> hs_ray {
    let direction = in_default_mode(|| Ray::between(from, to).direction());
    hs_ray { t_max: 1.0, ..hs_ray_new(from, direction.into()) }
}

/// Names one instance of one scene, until it is removed and never again.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_instance {
    /// What a hit on it gives as its `instance`. A later instance may get the same number.
    pub index: u32,
    pub generation: u32,
}

impl hs_instance {
    pub(crate) const NONE: Self = Self { index: HS_NONE, generation: HS_NONE };

    pub(crate) fn handle(self) -> Handle {
        Handle::from_bits(u64::from(self.generation) << 32 | u64::from(self.index))
    }
}

impl From<Handle> for hs_instance {
    fn from(handle: Handle) -> Self {
        Self { index: handle.index(), generation: (handle.to_bits() >> 32) as u32 }
    }
}
