//! What can be asked of a collider besides hits: its kind and size, its surfaces and its materials.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr::null;

use hitscan::scene::{AnyRef, AsModel};
use hitscan::{Collider, Hit};

use crate::collider::{Content, hs_collider};
use crate::filter::{hs_filter, query};
use crate::hit::hs_hit;
use crate::item::{Geometry, Item, with_pose};
use crate::mesh::{HS_LAYOUT_COMPACT, HS_LAYOUT_FAST};
use crate::raw::{self, Growable, non_null, output};
use crate::status::hs_status::{HS_ERROR_ARGUMENT, HS_ERROR_NOT_FOUND};
use crate::status::{guard, hs_status};
use crate::values::{HS_NONE, hs_aabb, hs_instance, hs_vec3};

/// In `hs_info.kind`.
pub const HS_KIND_MESH: u32 = 1;
pub const HS_KIND_MODEL: u32 = 2;
pub const HS_KIND_SCENE: u32 = 3;
pub const HS_KIND_VOXELS: u32 = 4;
pub const HS_KIND_SOLIDS: u32 = 5;
pub const HS_KIND_HEIGHTS: u32 = 6;
pub const HS_KIND_HULL: u32 = 7;
pub const HS_KIND_PRIMITIVE: u32 = 8;

/// What a collider is. Set `size` before the call.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_info {
    pub size: usize,
    /// An `HS_KIND_` value.
    pub kind: u32,
    /// For a mesh or a model, an `HS_LAYOUT_` value.
    pub layout: u32,
    /// A box around all that collides by default.
    pub bounds: hs_aabb,
    /// The triangles of a mesh, or of all the meshes that a model stores.
    pub triangle_count: usize,
    /// The parts of a model, or the nodes of a set of solids that kept their names or tags.
    pub part_count: usize,
    pub instance_count: usize,
    /// How many materials have names.
    pub material_count: usize,
    /// For an instance, a box around it in the world, shield included. Otherwise `bounds` again.
    pub world_bounds: hs_aabb,
}

// SAFETY: it starts with its size, holds only numbers, and ends with six floats.
unsafe impl Growable for hs_info {}

impl hs_info {
    fn new(kind: u32, layout: u32, collider: &impl Collider) -> Self {
        let bounds = collider.bounds().into();
        Self { kind, layout, bounds, world_bounds: bounds, ..Self::ZERO }
    }

    fn of(item: &Item) -> Self {
        let (kind, layout, triangle_count) = match &item.geometry {
            Geometry::Pose(_) => (HS_KIND_MODEL, HS_LAYOUT_FAST, 0),
            Geometry::CompactPose(_) => (HS_KIND_MODEL, HS_LAYOUT_COMPACT, 0),
            Geometry::Rigid(AnyRef::Mesh(mesh)) => {
                (HS_KIND_MESH, HS_LAYOUT_FAST, mesh.triangle_count())
            }
            Geometry::Rigid(AnyRef::CompactMesh(mesh)) => {
                (HS_KIND_MESH, HS_LAYOUT_COMPACT, mesh.triangle_count())
            }
            Geometry::Rigid(AnyRef::Voxels(_)) => (HS_KIND_VOXELS, 0, 0),
            Geometry::Rigid(AnyRef::Heights(_)) => (HS_KIND_HEIGHTS, 0, 0),
            Geometry::Rigid(AnyRef::Solids(_)) => (HS_KIND_SOLIDS, 0, 0),
            Geometry::Rigid(_) if item.as_hull().is_some() => (HS_KIND_HULL, 0, 0),
            Geometry::Rigid(_) => (HS_KIND_PRIMITIVE, 0, 0),
        };
        let triangle_count = with_pose!(
            &item.geometry,
            |pose| pose.model().as_model().meshes().iter().map(|mesh| mesh.triangle_count()).sum(),
            triangle_count
        );
        let part_count = item.part_count().unwrap_or(0);
        let material_count = item.material_names.iter().len();
        Self { triangle_count, part_count, material_count, ..Self::new(kind, layout, item) }
    }
}

/// Describes a collider or, if `instance` is not null, what that instance of a scene holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_get_info(
    collider: Option<&hs_collider>,
    instance: Option<&hs_instance>,
    info: *mut hs_info,
) -> hs_status {
    guard(|| {
        let found = match (hs_collider::ready(collider)?, instance) {
            (Content::Scene(scene, _), None) => {
                hs_info { instance_count: scene.len(), ..hs_info::new(HS_KIND_SCENE, 0, scene) }
            }
            (content @ Content::Scene(scene, _), Some(held)) => {
                let own = hs_info::of(content.item(instance)?);
                let placed = scene.instance_bounds(held.handle());
                hs_info { world_bounds: placed.map_or(own.bounds, Into::into), ..own }
            }
            (content, _) => hs_info::of(content.item(instance)?),
        };
        // SAFETY: the header's rules.
        unsafe { raw::write(info, "info", &found) }
    })
}

/// What is known of the surface at a hit. Set `size` before the call.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_surface {
    pub size: usize,
    /// The material, or `HS_NONE`.
    pub material: u32,
    /// The polygon that the triangle was cut from, or `HS_NONE`.
    pub polygon: u32,
    /// The texture coordinates, or NaNs.
    pub uv: [f32; 2],
    /// The hit's point and normal in the frame of its part or instance, as for a decal.
    pub local_point: hs_vec3,
    pub local_normal: hs_vec3,
}

// SAFETY: it starts with its size, and then holds an even number of 32-bit numbers.
unsafe impl Growable for hs_surface {}

fn surface_at(collider: &impl Collider, hit: &Hit) -> Option<hs_surface> {
    let local = collider.in_part_frame(hit)?;
    Some(hs_surface {
        size: 0,
        material: collider.material(hit).unwrap_or(HS_NONE),
        polygon: collider.polygon(hit).unwrap_or(HS_NONE),
        uv: collider.uv(hit).unwrap_or([f32::NAN; 2]),
        local_point: local.point.into(),
        local_normal: local.normal.into(),
    })
}

/// Looks up the surface at one of this collider's hits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_get_surface(
    collider: Option<&hs_collider>,
    hit: Option<&hs_hit>,
    surface: *mut hs_surface,
) -> hs_status {
    // SAFETY: the header's rules.
    unsafe { hs_get_surface_with(collider, hit, null(), surface) }
}

/// As `hs_get_surface`, for a hit that was found through a filter with a base or a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_get_surface_with(
    collider: Option<&hs_collider>,
    hit: Option<&hs_hit>,
    filter: *const hs_filter,
    surface: *mut hs_surface,
) -> hs_status {
    guard(|| {
        let hit = non_null(hit, "hit")?;
        if !hit.found {
            return Err(HS_ERROR_ARGUMENT.because("`hit` is a miss, so it has no surface"));
        }
        let found = query!(collider, filter, |target| surface_at(&target, &hit.lookup_key()));
        let found =
            found.ok_or_else(|| HS_ERROR_NOT_FOUND.because("what was hit is no longer there"))?;
        // SAFETY: the header's rules.
        unsafe { raw::write(surface, "surface", &found) }
    })
}

/// The name of a loaded material, in UTF-8. It lasts as long as the collider or the instance.
#[unsafe(no_mangle)]
pub extern "C" fn hs_material_name(
    collider: Option<&hs_collider>,
    instance: Option<&hs_instance>,
    material: u32,
    name: Option<&mut MaybeUninit<*const c_char>>,
) -> hs_status {
    guard(|| {
        let name = output(name, "name", null())?;
        let found =
            non_null(collider, "collider")?.content.item(instance)?.material_names.for_c(material);
        *name = found.ok_or_else(|| {
            HS_ERROR_NOT_FOUND.because(format_args!("material {material} has no name"))
        })?;
        Ok(())
    })
}
