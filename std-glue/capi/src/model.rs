//! Putting a model together from meshes.

use std::collections::HashMap;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use hitscan::mesh::{Compact, Fast};
use hitscan::scene::Part;
use hitscan::{MeshRef, Transform};

use crate::collider::{Content, hs_collider};
use crate::item::{Item, ItemLayout, Model, Names, Owner};
use crate::raw::{self, Growable, check_flags};
use crate::status::hs_status::{HS_ERROR_ARGUMENT, HS_ERROR_KIND};
use crate::status::{Failure, Result, hs_status};
use crate::values::{hs_transform, transform_or_identity};

/// In `hs_part_desc.flags`: only queries that ask for shields meet it.
pub const HS_PART_SHIELD: u32 = 1;
/// In `hs_part_desc.flags`: its invisible triangles collide with every query.
pub const HS_PART_COLLIDE_INVISIBLE: u32 = 2;
/// In `hs_part_desc.flags`: it and its descendants are absent until `wreck_of` is destroyed.
pub const HS_PART_WRECK: u32 = 4;
/// In `hs_part_desc.flags`: it starts as `HS_STATE_OFF`.
pub const HS_PART_OFF: u32 = 8;
/// In `hs_part_desc.flags`: it starts as `HS_STATE_OFF_WITH_DESCENDANTS`.
pub const HS_PART_OFF_WITH_DESCENDANTS: u32 = 16;
/// In `hs_part_desc.flags`: it hangs from `parent`. Without this it is a root.
pub const HS_PART_CHILD: u32 = 32;

/// A rigid piece of a model. Its mesh is in its own frame, whose origin is its pivot.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_part_desc {
    pub size: usize,
    /// With `HS_PART_CHILD`, the earlier part that it hangs from. Otherwise zero.
    pub parent: u32,
    /// `HS_PART_` bits.
    pub flags: u32,
    /// Its mesh at each level of detail, finest first, or null. A model's meshes all have one layout.
    pub meshes: [*const hs_collider; 8],
    /// From its frame to its parent's, at rest. Null means the identity.
    pub transform: *const hs_transform,
    /// Null, or its name in UTF-8.
    pub name: *const c_char,
    /// The bits that filters test. Zero means all.
    pub mask: u32,
    /// With `HS_PART_WRECK`, the part that it replaces. Otherwise zero.
    pub wreck_of: u32,
}

// SAFETY: it starts with its size, holds only numbers and raw pointers, and ends with two `u32`.
unsafe impl Growable for hs_part_desc {}

impl hs_part_desc {
    /// All but its meshes.
    fn part(&self, transform: Transform) -> Result<Part> {
        check_flags(self.flags, 2 * HS_PART_CHILD - 1, "parts")?;
        let has = |flag: u32| self.flags & flag != 0;
        if self.parent != 0 && !has(HS_PART_CHILD) {
            return Err(HS_ERROR_ARGUMENT.because("a part sets `parent` without HS_PART_CHILD"));
        }
        if self.wreck_of != 0 && !has(HS_PART_WRECK) {
            return Err(HS_ERROR_ARGUMENT.because("a part sets `wreck_of` without HS_PART_WRECK"));
        }
        let mut part = Part::new().placed(transform);
        part = if has(HS_PART_CHILD) { part.child_of(self.parent) } else { part };
        part = if self.mask == 0 { part } else { part.mask(self.mask) };
        part = if has(HS_PART_SHIELD) { part.shield() } else { part };
        part = if has(HS_PART_COLLIDE_INVISIBLE) { part.collide_invisible() } else { part };
        part = if has(HS_PART_WRECK) { part.wreck_of(self.wreck_of) } else { part };
        part = if has(HS_PART_OFF) { part.off() } else { part };
        Ok(if has(HS_PART_OFF_WITH_DESCENDANTS) { part.off_with_descendants() } else { part })
    }
}

/// The model, if every mesh has this layout.
fn assemble<L: ItemLayout>(
    parts: &[Part],
    meshes: &[&Item],
    invisible: &[u32],
) -> Option<Result<Item>> {
    let views: Vec<MeshRef<L>> =
        meshes.iter().map(|mesh| L::as_mesh(&mesh.geometry)).collect::<Option<_>>()?;
    let owners: Vec<Owner> = meshes.iter().map(|mesh| mesh.owner.clone()).collect();
    let geometry = Model::at_rest(parts, &views, invisible).map_err(Failure::from);
    Some(geometry.map(|geometry| Item::new(geometry, Some(Arc::new(owners)))))
}

/// Makes a model at rest, which shares the parts' meshes. Queries pass through triangles of the
/// invisible materials unless they ask for them. Free it with `hs_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_model_build(
    parts: *const hs_part_desc,
    part_count: usize,
    invisible_materials: *const u32,
    invisible_count: usize,
    out: Option<&mut MaybeUninit<*mut hs_collider>>,
) -> hs_status {
    hs_collider::create(out, || {
        let (mut built, mut names, mut meshes, mut numbers) =
            (Vec::new(), Vec::new(), Vec::new(), HashMap::new());
        // SAFETY: the header's rules.
        let mut invisible = unsafe {
            for desc in raw::read_all(parts, part_count, "parts")? {
                let mut part = desc.part(transform_or_identity(desc.transform.as_ref()))?;
                for (level, handle) in desc.meshes.into_iter().enumerate() {
                    let Some(mesh) = handle.as_ref() else { continue };
                    let mesh = mesh.content.item(None)?;
                    let number = *numbers.entry(handle).or_insert_with(|| {
                        meshes.push(mesh);
                        meshes.len() as u32 - 1
                    });
                    part = part.coarser(level, number);
                }
                built.push(part);
                names.push(raw::string(desc.name).unwrap_or_default().to_string_lossy());
            }
            raw::array(invisible_materials, invisible_count, "invisible_materials")?.to_vec()
        };
        invisible.sort_unstable();
        let model = assemble::<Fast>(&built, &meshes, &invisible)
            .or_else(|| assemble::<Compact>(&built, &meshes, &invisible));
        let model = model.ok_or_else(|| {
            HS_ERROR_KIND.because("the parts must hold meshes, all of one layout")
        })??;
        Ok(Content::Item(Item { part_names: Names::new(names.iter()), ..model }))
    })
}
