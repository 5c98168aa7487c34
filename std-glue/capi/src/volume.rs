//! One struct for every plain shape: what is swept, overlapped, made a solid or dug out of a terrain.

use std::ptr::with_exposed_provenance;

use hitscan::solid::Form;
use hitscan::{Aabb, Capsule, HullRef, OrientedBox, OrientedHull, Plane, Sphere};

use crate::collider::{hs_collider, wrong_kind};
use crate::item::{Item, Owner};
use crate::raw::{self, non_null};
use crate::status::Result;
use crate::status::hs_status::HS_ERROR_ARGUMENT;
use crate::values::{hs_quat, hs_vec3};

const SPHERE: u32 = 1;
const CAPSULE: u32 = 2;
const AABB: u32 = 3;
const BOX: u32 = 4;
const HULL: u32 = 5;
const PLANE: u32 = 6;
const INVERSE_SPHERE: u32 = 7;
const POLYGON: u32 = 8;

/// A shape, from one of the `hs_volume_` functions. Its fields are private. Queries take spheres,
/// capsules, boxes and hulls, and a solid may be any.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_volume {
    kind: u32,
    data: [hs_vec3; 5],
}

/// A volume that a query can take.
pub(crate) enum Convex<'a> {
    Sphere(Sphere),
    Capsule(Capsule),
    Aabb(Aabb),
    Box(OrientedBox),
    Hull(OrientedHull<'a>),
}

/// An address or a count in three floats, as whole numbers: a copy of a float need not keep a NaN's bits.
fn packed(value: usize) -> hs_vec3 {
    [0, 22, 44].map(|shift| ((value as u64 >> shift) % (1 << 22)) as f32).into()
}

fn unpacked(hs_vec3 { x, y, z }: hs_vec3) -> usize {
    (x as u64 | (y as u64) << 22 | (z as u64) << 44) as usize
}

impl hs_volume {
    fn new(kind: u32, given: &[hs_vec3]) -> Self {
        Self {
            kind,
            data: std::array::from_fn(|index| given.get(index).copied().unwrap_or_default()),
        }
    }

    fn turned(kind: u32, [a, b]: [hs_vec3; 2], hs_quat { x, y, z, w }: hs_quat) -> Self {
        Self::new(kind, &[a, b, [x, y, z].into(), [w; 3].into()])
    }

    /// Of a box or a hull.
    pub(crate) fn rotation(&self) -> [f32; 4] {
        let [_, _, hs_vec3 { x, y, z }, w, _] = self.data;
        [x, y, z, w.x]
    }

    /// What a hull's address leads to.
    fn hull(&self) -> Result<(&Item, HullRef<'_>)> {
        let address = with_exposed_provenance::<hs_collider>(unpacked(self.data[1]));
        // SAFETY: volumes come only from C, where `hs_volume_hull` asks that the hull outlive them.
        let item = non_null(unsafe { address.as_ref() }, "hull")?.content.item(None)?;
        Ok((item, item.as_hull().ok_or_else(|| wrong_kind("a hull"))?))
    }

    /// What keeps the memory of a hull alive.
    pub(crate) fn owner(&self) -> Result<Owner> {
        Ok(if self.kind == HULL { self.hull()?.0.owner.clone() } else { None })
    }

    #[inline]
    pub(crate) fn convex(&self) -> Result<Convex<'_>> {
        let [a, b, c, ..] = self.data;
        Ok(match self.kind {
            SPHERE => Convex::Sphere(Sphere::new(a, b.x)),
            CAPSULE => Convex::Capsule(Capsule::new(a, b, c.x)),
            AABB => Convex::Aabb(Aabb::new(a, b)),
            BOX => Convex::Box(OrientedBox::new(a, b).with_rotation(self.rotation())),
            HULL => {
                Convex::Hull(OrientedHull::new(self.hull()?.1, a).with_rotation(self.rotation()))
            }
            PLANE..=POLYGON => {
                return Err(HS_ERROR_ARGUMENT
                    .because("the volume of a query must be a sphere, capsule, box or hull"));
            }
            _ => {
                return Err(
                    HS_ERROR_ARGUMENT.because("a volume did not come from an hs_volume_ function")
                );
            }
        })
    }

    /// As a solid.
    pub(crate) fn form(&self) -> Result<Form<'_>> {
        let [a, b, ..] = self.data;
        Ok(match self.kind {
            PLANE => Form::Plane(Plane::new(a, b)),
            INVERSE_SPHERE => Form::InverseSphere(Sphere::new(a, b.x)),
            POLYGON => {
                let start = with_exposed_provenance(unpacked(a));
                // SAFETY: volumes come only from C, where `hs_volume_polygon` asks that the corners
                // outlive them.
                let corners = unsafe { raw::array(start, unpacked(b), "corners") }?;
                corners.try_into().map_or(Form::Polygon(corners), Form::Triangle)
            }
            _ => match self.convex()? {
                Convex::Sphere(own) => Form::Sphere(own),
                Convex::Capsule(own) => Form::Capsule(own),
                Convex::Aabb(own) => Form::Box(own.into()),
                Convex::Box(own) => Form::Box(own),
                Convex::Hull(own) => Form::Hull(own),
            },
        })
    }
}

/// Evaluates `$body` with `$volume`, an `Option<&hs_volume>`, as the library's shape.
macro_rules! with_shape {
    ($volume:ident, $body:expr) => {{
        use $crate::volume::Convex;
        match $crate::raw::non_null($volume, stringify!($volume))?.convex()? {
            Convex::Sphere($volume) => $body,
            Convex::Capsule($volume) => $body,
            Convex::Aabb($volume) => $body,
            Convex::Box($volume) => $body,
            Convex::Hull($volume) => $body,
        }
    }};
}
pub(crate) use with_shape;

/// The points within `radius` of `center`.
#[unsafe(no_mangle)]
pub extern "C" fn hs_volume_sphere(center: hs_vec3, radius: f32) -> hs_volume {
    hs_volume::new(SPHERE, &[center, [radius; 3].into()])
}

/// The points within `radius` of the segment from `a` to `b`.
#[unsafe(no_mangle)]
pub extern "C" fn hs_volume_capsule(a: hs_vec3, b: hs_vec3, radius: f32) -> hs_volume {
    hs_volume::new(CAPSULE, &[a, b, [radius; 3].into()])
}

/// A box along the axes. For an overlap it may be infinite.
#[unsafe(no_mangle)]
pub extern "C" fn hs_volume_aabb(min: hs_vec3, max: hs_vec3) -> hs_volume {
    hs_volume::new(AABB, &[min, max])
}

/// A box that reaches `half_size` each way from `center`, and is then turned about that.
#[unsafe(no_mangle)]
pub extern "C" fn hs_volume_box(
    center: hs_vec3,
    half_size: hs_vec3,
    rotation: hs_quat,
) -> hs_volume {
    hs_volume::turned(BOX, [center, half_size], rotation)
}

/// A collider of `HS_KIND_HULL`, turned about its own origin, which is then put at `origin`. The volume
/// only points to the hull, which must not be freed while the volume is in use.
#[unsafe(no_mangle)]
pub extern "C" fn hs_volume_hull(
    hull: *const hs_collider,
    origin: hs_vec3,
    rotation: hs_quat,
) -> hs_volume {
    hs_volume::turned(HULL, [origin, packed(hull.expose_provenance())], rotation)
}

/// A plane through `point`, and everything behind it. `normal` need not be of unit length.
#[unsafe(no_mangle)]
pub extern "C" fn hs_volume_plane(point: hs_vec3, normal: hs_vec3) -> hs_volume {
    hs_volume::new(PLANE, &[point, normal])
}

/// The surface of a sphere and everything outside it, which keeps things in.
#[unsafe(no_mangle)]
pub extern "C" fn hs_volume_inverse_sphere(center: hs_vec3, radius: f32) -> hs_volume {
    hs_volume::new(INVERSE_SPHERE, &[center, [radius; 3].into()])
}

/// A flat, convex polygon of 3 to 64 corners, with two sides and no inside. The volume only points to the
/// corners, which must stay as they are while it is in use.
#[unsafe(no_mangle)]
pub extern "C" fn hs_volume_polygon(corners: *const hs_vec3, count: usize) -> hs_volume {
    hs_volume::new(POLYGON, &[packed(corners.expose_provenance()), packed(count)])
}
