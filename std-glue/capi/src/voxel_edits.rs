//! Editing a voxel grid.

use hitscan::voxel::{Material, VoxelError};
use hitscan::{Collider, Sphere};

use crate::collider::hs_collider;
use crate::filter::{hs_filter, query};
use crate::raw::{self, non_null};
use crate::status::hs_status::HS_ERROR_ARGUMENT;
use crate::status::{Result, guard, hs_status};
use crate::values::{HS_NONE, hs_instance, hs_sphere};
use crate::voxels::{Voxels, as_voxels, hs_cells};

fn change(
    collider: Option<&mut hs_collider>,
    instance: Option<&hs_instance>,
    change: impl FnOnce(&mut Voxels) -> Result<()>,
) -> hs_status {
    guard(|| {
        hs_collider::change_item(collider, instance, |item| {
            let view = as_voxels(item)?;
            let copy = || {
                let mut voxels = Voxels::new(view.lattice());
                voxels.grid.copy_from(view)?;
                Ok(voxels)
            };
            item.change(copy, change)
        })
    })
}

/// [`change`] with a second collider, which must not be the first.
///
/// # Safety
/// The header's rules, for both colliders.
unsafe fn change_from(
    collider: *mut hs_collider,
    instance: Option<&hs_instance>,
    source: *const hs_collider,
    edit: impl FnOnce(&mut Voxels, &hs_collider) -> Result<()>,
) -> hs_status {
    if !source.is_null() && source == collider {
        return guard(|| {
            Err(HS_ERROR_ARGUMENT.because("`source` is being edited: give a clone of it"))
        });
    }
    // SAFETY: the caller's promise, and the two differ.
    let (collider, source) = unsafe { (collider.as_mut(), source.as_ref()) };
    change(collider, instance, |voxels| edit(voxels, non_null(source, "source")?))
}

fn solid(material: u32) -> Result<Material> {
    material.try_into().map_err(|_| {
        HS_ERROR_ARGUMENT
            .because(format_args!("a voxel's material is {material}, but must be below 65536"))
    })
}

fn content(material: u32) -> Result<Option<Material>> {
    (material != HS_NONE).then(|| solid(material)).transpose()
}

/// Gives some cells a material, or empties them with `HS_NONE`.
///
/// This and the other edits take a time that follows their own surface. A grid that is shared or baked is
/// copied first. An edit that fails changes nothing, and one of an instance needs `hs_commit` either way.
#[unsafe(no_mangle)]
pub extern "C" fn hs_voxels_fill_box(
    collider: Option<&mut hs_collider>,
    instance: Option<&hs_instance>,
    cells: hs_cells,
    material: u32,
) -> hs_status {
    change(collider, instance, |Voxels { grid, .. }| {
        Ok(match content(material)? {
            Some(material) => grid.fill_box(cells.into(), material),
            None => grid.clear_box(cells.into()),
        }?)
    })
}

/// As `hs_voxels_fill_box`, for the cells whose centres are in or on a sphere.
#[unsafe(no_mangle)]
pub extern "C" fn hs_voxels_fill_sphere(
    collider: Option<&mut hs_collider>,
    instance: Option<&hs_instance>,
    sphere: hs_sphere,
    material: u32,
) -> hs_status {
    let sphere = Sphere::new(sphere.center, sphere.radius);
    change(collider, instance, |Voxels { grid, .. }| {
        Ok(match content(material)? {
            Some(material) => grid.fill_sphere(sphere, material),
            None => grid.clear_sphere(sphere),
        }?)
    })
}

/// Gives each of some cells its own material, or `HS_NONE`, in a time that follows their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_voxels_write(
    collider: Option<&mut hs_collider>,
    instance: Option<&hs_instance>,
    cells: hs_cells,
    materials: *const u32,
) -> hs_status {
    change(collider, instance, |Voxels { grid, .. }| {
        // SAFETY: the header's rules.
        let materials = unsafe { raw::array(materials, cells.count(), "materials") }?;
        materials.iter().try_for_each(|&material| content(material).map(drop))?;
        let [width, height, _] = cells.sides();
        Ok(grid.fill_with(cells.into(), |cell| {
            let [x, y, z] = [0, 1, 2].map(|axis| cell[axis].abs_diff(cells.min[axis]) as usize);
            materials[x + width * (y + height * z)].try_into().ok()
        })?)
    })
}

/// Gives a material to every cell that another collider touches, if only at a corner. With `inside`, it
/// also fills those that closed meshes enclose. `filter` applies to `source`, which must be bounded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_voxels_fill_collider(
    collider: *mut hs_collider,
    instance: Option<&hs_instance>,
    source: *const hs_collider,
    filter: *const hs_filter,
    inside: bool,
    material: u32,
) -> hs_status {
    let fill = |Voxels { grid, .. }: &mut Voxels, source: &hs_collider| {
        let material = solid(material)?;
        let outcome: std::result::Result<(), VoxelError> =
            query!(Some(source), filter, |source| match inside {
                true => grid.fill_volume(&source, material),
                false => grid.fill_surface(&source, material),
            });
        Ok(outcome?)
    };
    // SAFETY: the header's rules.
    unsafe { change_from(collider, instance, source, fill) }
}

/// Copies the solid cells of another grid over this one's, moved by `x`, `y` and `z` cells.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_voxels_stamp(
    collider: *mut hs_collider,
    instance: Option<&hs_instance>,
    source: *const hs_collider,
    x: i32,
    y: i32,
    z: i32,
) -> hs_status {
    let stamp = |Voxels { grid, .. }: &mut Voxels, source: &hs_collider| {
        Ok(grid.stamp(as_voxels(source.content.item(None)?)?, [x, y, z])?)
    };
    // SAFETY: the header's rules.
    unsafe { change_from(collider, instance, source, stamp) }
}

/// Gives each material below `count` a mask, and the rest every bit. A query takes a cell for empty if
/// its filter skips all of that mask. Masks are not baked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_voxels_set_masks(
    collider: Option<&mut hs_collider>,
    instance: Option<&hs_instance>,
    masks: *const u32,
    count: usize,
) -> hs_status {
    change(collider, instance, |voxels| {
        // SAFETY: the header's rules.
        voxels.masks = unsafe { raw::array(masks, count, "masks") }?.to_vec();
        Ok(())
    })
}
