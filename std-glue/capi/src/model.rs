//! Models: putting one together from meshes, and posing its parts.

use std::collections::HashMap;
use std::ffi::c_char;
use std::mem::{ManuallyDrop, MaybeUninit, forget};
use std::ptr::null;
use std::sync::Arc;

use hitscan::mesh::{Compact, Fast};
use hitscan::scene::{ModelError, Part, PartState, PoseEdit};
use hitscan::{MeshRef, Transform};

use crate::collider::{Content, hs_collider, wrong_kind};
use crate::item::{Item, ItemLayout, Model, Names, Owner, with_pose};
use crate::raw::{self, Growable, check_flags, non_null, output};
use crate::status::hs_status::{HS_ERROR_ARGUMENT, HS_ERROR_KIND, HS_ERROR_NOT_FOUND};
use crate::status::{Failure, Result, guard, hs_status};
use crate::values::{HS_NONE, hs_instance, hs_quat, hs_transform, hs_vec3, transform_or_identity};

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
        // SAFETY: the header's rules. The array's stride is the size that its first part states.
        let mut invisible = unsafe {
            for index in 0..part_count {
                let desc =
                    raw::read(parts.byte_add(index * raw::stated_size(parts, "parts")?), "parts")?;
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

/// For `hs_part_set_state`: it collides, unless an ancestor takes it away.
pub const HS_STATE_ON: u32 = 0;
/// For `hs_part_set_state`: it does not collide, but its descendants do.
pub const HS_STATE_OFF: u32 = 1;
/// For `hs_part_set_state`: neither it nor its descendants collide.
pub const HS_STATE_OFF_WITH_DESCENDANTS: u32 = 2;
/// For `hs_part_set_state`: neither it nor its descendants collide, and its wrecks do.
pub const HS_STATE_DESTROYED: u32 = 3;

/// Changes a part, and leaves the rebuilding to `hs_commit`: a leaked edit does not commit.
fn change(
    collider: Option<&mut hs_collider>,
    instance: Option<&hs_instance>,
    part: u32,
    change: impl FnOnce(&mut PoseEdit) -> std::result::Result<(), ModelError>,
) -> Result<()> {
    let collider = non_null(collider, "collider")?;
    check_part(collider.content.item(instance)?, part)?;
    collider.is_committed = false;
    let apply = |item: &mut Item| {
        item.is_posing = true;
        item.edit().map_or(Ok(()), |edit| change(&mut ManuallyDrop::new(edit)))
    };
    match &mut collider.content {
        Content::Item(item) => Ok(apply(item)?),
        Content::Scene(scene, posing) => {
            let (mut edit, handle) = (scene.edit(), non_null(instance, "instance")?.handle());
            let outcome = edit.get_mut(handle).map(|item| {
                posing.extend((!item.is_posing).then_some(handle));
                apply(item)
            });
            forget(edit);
            Ok(outcome??)
        }
    }
}

/// Fails unless the item is a model with this part.
fn check_part(item: &Item, part: u32) -> Result<()> {
    with_pose!(&item.geometry, |_pose| check_part_or_node(item, part), Err(wrong_kind("a model")))
}

fn check_part_or_node(item: &Item, part: u32) -> Result<()> {
    let parts = item.part_count().ok_or_else(|| wrong_kind("a model or a set of solids"))?;
    if (part as usize) < parts {
        return Ok(());
    }
    Err(HS_ERROR_NOT_FOUND
        .because(format_args!("there is no part {part}: the collider has {parts}")))
}

/// Turns a part about its pivot, from where it is at rest.
///
/// This and the other `hs_part_` functions take a model and a null `instance`, or a scene and an
/// instance that holds a model. Changes take effect at `hs_commit`.
#[unsafe(no_mangle)]
pub extern "C" fn hs_part_set_rotation(
    collider: Option<&mut hs_collider>,
    instance: Option<&hs_instance>,
    part: u32,
    rotation: hs_quat,
) -> hs_status {
    guard(|| change(collider, instance, part, |edit| edit.set_rotation(part, rotation.into())))
}

/// Slides a part's pivot from where it is at rest, along its parent's axes.
#[unsafe(no_mangle)]
pub extern "C" fn hs_part_set_translation(
    collider: Option<&mut hs_collider>,
    instance: Option<&hs_instance>,
    part: u32,
    offset: hs_vec3,
) -> hs_status {
    guard(|| change(collider, instance, part, |edit| edit.set_translation(part, offset)))
}

/// Sets the whole transform from a part's frame to its parent's. Null means the identity.
#[unsafe(no_mangle)]
pub extern "C" fn hs_part_set_transform(
    collider: Option<&mut hs_collider>,
    instance: Option<&hs_instance>,
    part: u32,
    to_parent: Option<&hs_transform>,
) -> hs_status {
    guard(|| {
        change(collider, instance, part, |edit| {
            edit.set_transform(part, transform_or_identity(to_parent))
        })
    })
}

/// Switches a part on or off, or swaps it for its wreck, by an `HS_STATE_` value.
#[unsafe(no_mangle)]
pub extern "C" fn hs_part_set_state(
    collider: Option<&mut hs_collider>,
    instance: Option<&hs_instance>,
    part: u32,
    state: u32,
) -> hs_status {
    guard(|| {
        let state = match state {
            HS_STATE_ON => PartState::On,
            HS_STATE_OFF => PartState::Off,
            HS_STATE_OFF_WITH_DESCENDANTS => PartState::OffWithDescendants,
            HS_STATE_DESTROYED => PartState::Destroyed,
            _ => return Err(HS_ERROR_ARGUMENT.because(format_args!("there is no state {state}"))),
        };
        change(collider, instance, part, |edit| edit.set_state(part, state))
    })
}

/// The transform from a part's frame to its model's.
#[unsafe(no_mangle)]
pub extern "C" fn hs_part_to_model(
    collider: Option<&hs_collider>,
    instance: Option<&hs_instance>,
    part: u32,
    transform: Option<&mut MaybeUninit<hs_transform>>,
) -> hs_status {
    guard(|| {
        let transform = output(transform, "transform", hs_transform::default())?;
        let item = hs_collider::ready(collider)?.item(instance)?;
        check_part(item, part)?;
        *transform = with_pose!(&item.geometry, |pose| pose.part_to_model(part), None)
            .unwrap_or_default()
            .into();
        Ok(())
    })
}

/// The name of a part, in UTF-8, which may be empty. It lasts as long as the collider or the instance.
///
/// This and `hs_part_find` also take a set of solids. Its parts are the nodes that its solids came
/// from, and it has none if it was baked with neither names nor tags.
#[unsafe(no_mangle)]
pub extern "C" fn hs_part_name(
    collider: Option<&hs_collider>,
    instance: Option<&hs_instance>,
    part: u32,
    name: Option<&mut MaybeUninit<*const c_char>>,
) -> hs_status {
    guard(|| {
        let name = output(name, "name", null())?;
        let item = non_null(collider, "collider")?.content.item(instance)?;
        check_part_or_node(item, part)?;
        *name = item.part_names.for_c(part).unwrap_or(c"".as_ptr());
        Ok(())
    })
}

/// The first part with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_part_find(
    collider: Option<&hs_collider>,
    instance: Option<&hs_instance>,
    name: *const c_char,
    part: Option<&mut MaybeUninit<u32>>,
) -> hs_status {
    guard(|| {
        let part = output(part, "part", HS_NONE)?;
        // SAFETY: the header's rules.
        let name = non_null(unsafe { raw::string(name) }, "name")?.to_string_lossy();
        let found = non_null(collider, "collider")?
            .content
            .item(instance)?
            .part_names
            .iter()
            .position(|own| own == name);
        *part = found
            .ok_or_else(|| HS_ERROR_NOT_FOUND.because(format_args!("no part is named {name:?}")))?
            as u32;
        Ok(())
    })
}
