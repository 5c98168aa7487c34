//! Convex hulls: building one, and its corners, faces and mass.

use std::mem::MaybeUninit;
use std::sync::Arc;

use hitscan::hull::{Builder, Face};
use hitscan::scene::AnyRef;
use hitscan::{ConvexHull, HullRef};

use crate::buffers::collect;
use crate::collider::{Content, hs_collider, wrong_kind};
use crate::item::{Geometry, Item, Owned};
use crate::raw::{self, Growable, check_reserved, non_null};
use crate::status::{Result, guard, hs_status};
use crate::values::hs_vec3;

/// Points, and how to build their convex hull. Nothing here is used after the call.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_hull_desc {
    pub size: usize,
    pub points: *const hs_vec3,
    pub point_count: usize,
    /// A hull with more corners is replaced by a larger one with so many. Zero means no limit.
    pub max_corners: usize,
    /// Grows the hull all round, which rounds it off.
    pub radius: f32,
    /// Zero.
    pub reserved: u32,
}

// SAFETY: it starts with its size, holds only numbers and a raw pointer, and ends with two 32-bit numbers.
unsafe impl Growable for hs_hull_desc {}

impl Owned for ConvexHull {
    fn geometry(&'static self) -> Geometry {
        Geometry::Rigid(AnyRef::Primitive(self.view().into()))
    }
}

/// Builds a convex hull. It is a solid collider, and `hs_volume_hull` makes it the shape of a query.
/// Free it with `hs_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_hull_build(
    desc: *const hs_hull_desc,
    out: Option<&mut MaybeUninit<*mut hs_collider>>,
) -> hs_status {
    hs_collider::create(out, || {
        // SAFETY: the header's rules.
        let desc = unsafe { raw::read(desc, "desc") }?;
        check_reserved(desc.reserved, "desc")?;
        // SAFETY: likewise. An `hs_vec3` is laid out as three floats are.
        let points =
            unsafe { raw::array(desc.points.cast::<[f32; 3]>(), desc.point_count, "points") }?;
        let builder = Builder::new().radius(desc.radius);
        let builder =
            if desc.max_corners == 0 { builder } else { builder.max_corners(desc.max_corners) };
        Ok(Content::Item(Item::sharing(Arc::new(ConvexHull::build_with(builder, points)?))))
    })
}

fn as_hull(hull: Option<&hs_collider>) -> Result<HullRef<'_>> {
    non_null(hull, "hull")?.content.item(None)?.as_hull().ok_or_else(|| wrong_kind("a hull"))
}

/// A hull's corners and mass. Set `size` before the call.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_hull_info {
    pub size: usize,
    /// The corners before rounding. They last as long as the hull.
    pub corners: *const hs_vec3,
    pub corner_count: usize,
    pub radius: f32,
    /// This and the rest include the rounding.
    pub area: f32,
    pub volume: f32,
    pub center_of_mass: hs_vec3,
    /// The inertia tensor about the centre of mass, at a density of 1.
    pub inertia: [hs_vec3; 3],
    pub face_count: u32,
}

// SAFETY: it starts with its size, holds only numbers and a raw pointer, and ends with an even number of
// 32-bit numbers.
unsafe impl Growable for hs_hull_info {}

/// Describes a hull.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_hull_get_info(
    hull: Option<&hs_collider>,
    info: *mut hs_hull_info,
) -> hs_status {
    guard(|| {
        let hull = as_hull(hull)?;
        let found = hs_hull_info {
            size: 0,
            corners: hull.corners().as_ptr().cast(),
            corner_count: hull.corners().len(),
            radius: hull.radius(),
            area: hull.area(),
            volume: hull.volume(),
            center_of_mass: hull.center_of_mass().into(),
            inertia: hull.inertia().map(Into::into),
            face_count: hull.faces().len() as u32,
        };
        // SAFETY: the header's rules.
        unsafe { raw::write(info, "info", &found) }
    })
}

/// A face of a hull, before rounding.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_face {
    /// Indices of the hull's corners, anticlockwise from outside. They last as long as the hull.
    pub corners: *const u32,
    pub corner_count: usize,
    /// A unit vector out of the hull.
    pub normal: hs_vec3,
    /// How far the face is from the origin along `normal`.
    pub offset: f32,
}

impl From<Face<'_>> for hs_face {
    fn from(Face { corners, normal, offset, .. }: Face) -> Self {
        Self {
            corners: corners.as_ptr(),
            corner_count: corners.len(),
            normal: normal.into(),
            offset,
        }
    }
}

/// A hull's faces. `found` gets their number. If that exceeds `capacity`, the buffer is full and the
/// status is `HS_ERROR_ROOM`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_hull_faces(
    hull: Option<&hs_collider>,
    results: *mut hs_face,
    capacity: usize,
    found: Option<&mut MaybeUninit<usize>>,
) -> hs_status {
    let search = |each: &mut dyn FnMut(hs_face)| {
        as_hull(hull)?.faces().map(hs_face::from).for_each(each);
        Ok(())
    };
    // SAFETY: the header's rules.
    unsafe { collect(results, capacity, found, search) }
}
