//! Posing the parts of a model, and asking about them or about the nodes of a set of solids.

use std::ffi::c_char;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr::null;

use hitscan::scene::{AsModel, ModelError, PartState, PoseEdit};

use crate::collider::{hs_collider, wrong_kind};
use crate::item::{Item, with_pose};
use crate::raw::{self, Growable, non_null, output};
use crate::status::hs_status::{HS_ERROR_ARGUMENT, HS_ERROR_NOT_FOUND};
use crate::status::{Result, guard, hs_status};
use crate::values::{HS_NONE, hs_instance, hs_quat, hs_transform, hs_vec3, transform_or_identity};

/// For `hs_part_set_state`: it collides, unless an ancestor takes it away.
pub const HS_STATE_ON: u32 = 0;
/// For `hs_part_set_state`: it does not collide, but its descendants do.
pub const HS_STATE_OFF: u32 = 1;
/// For `hs_part_set_state`: neither it nor its descendants collide.
pub const HS_STATE_OFF_WITH_DESCENDANTS: u32 = 2;
/// For `hs_part_set_state`: neither it nor its descendants collide, and its wrecks do.
pub const HS_STATE_DESTROYED: u32 = 3;

/// By their `HS_STATE_` values.
const STATES: [PartState; 4] =
    [PartState::On, PartState::Off, PartState::OffWithDescendants, PartState::Destroyed];

/// Changes a pose, and leaves the rebuilding to `hs_commit`: a leaked edit does not commit.
pub(crate) fn change_pose(
    collider: Option<&mut hs_collider>,
    instance: Option<&hs_instance>,
    change: impl FnOnce(&mut PoseEdit) -> std::result::Result<(), ModelError>,
) -> Result<()> {
    hs_collider::change_item(collider, instance, |item| {
        let edit = item.edit().ok_or_else(|| wrong_kind("a model"))?;
        let outcome = change(&mut ManuallyDrop::new(edit));
        item.is_posing = true;
        Ok(outcome?)
    })
}

/// [`change_pose`], which is not begun if there is no such part.
fn change(
    collider: Option<&mut hs_collider>,
    instance: Option<&hs_instance>,
    part: u32,
    change: impl FnOnce(&mut PoseEdit) -> std::result::Result<(), ModelError>,
) -> Result<()> {
    check_part(non_null(collider.as_deref(), "collider")?.content.item(instance)?, part)?;
    change_pose(collider, instance, change)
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
        let known = STATES.get(state as usize);
        let &state = known
            .ok_or_else(|| HS_ERROR_ARGUMENT.because(format_args!("there is no state {state}")))?;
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
/// This and the three functions after it also take a set of solids. Its parts are the nodes that its
/// solids came from, and it has none if it was built without them or baked with neither names nor tags.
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

/// The value of a node's tag or, with `inherit`, of the nearest one among the node and its ancestors. It
/// is `length` bytes of UTF-8 with no zero after them, and lasts as long as the collider or the instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_part_tag(
    collider: Option<&hs_collider>,
    instance: Option<&hs_instance>,
    part: u32,
    key: *const c_char,
    inherit: bool,
    value: Option<&mut MaybeUninit<*const c_char>>,
    length: Option<&mut MaybeUninit<usize>>,
) -> hs_status {
    guard(|| {
        let (value, length) = (output(value, "value", null())?, output(length, "length", 0)?);
        // SAFETY: the header's rules.
        let key = non_null(unsafe { raw::string(key) }, "key")?.to_string_lossy();
        let item = non_null(collider, "collider")?.content.item(instance)?;
        check_part_or_node(item, part)?;
        let node = item.labels.node(part);
        let text =
            node.and_then(|node| if inherit { node.inherited_tag(&key) } else { node.tag(&key) });
        let text = text.ok_or_else(|| {
            HS_ERROR_NOT_FOUND.because(format_args!("part {part} has no tag {key:?}"))
        })?;
        (*value, *length) = (text.as_ptr().cast(), text.len());
        Ok(())
    })
}

/// A part's place in its hierarchy, and its state. Set `size` before the call.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_part_info {
    pub size: usize,
    /// Whether it collides, given the states of all the parts.
    pub collides: bool,
    /// An `HS_STATE_` value.
    pub state: u32,
    /// The part that it hangs from, or `HS_NONE`.
    pub parent: u32,
    /// The part whose wreck it is, or `HS_NONE`.
    pub wreck_of: u32,
}

// SAFETY: it starts with its size, is valid as zeros, is never read from the caller, and then takes an even
// number of 32-bit words.
unsafe impl Growable for hs_part_info {}

/// Describes a part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_part_get_info(
    collider: Option<&hs_collider>,
    instance: Option<&hs_instance>,
    part: u32,
    info: *mut hs_part_info,
) -> hs_status {
    guard(|| {
        let item = hs_collider::ready(collider)?.item(instance)?;
        check_part_or_node(item, part)?;
        let (collides, state, parent, wreck_of) = with_pose!(
            &item.geometry,
            |pose| {
                let own = &pose.model().as_model().parts()[part as usize];
                (pose.collides(part), pose.state(part), own.parent(), own.replaces())
            },
            (
                true,
                None,
                item.labels.node(part).and_then(|node| Some(node.parent()?.index())),
                None
            )
        );
        let state = STATES.iter().position(|&known| Some(known) == state).unwrap_or(0) as u32;
        let [parent, wreck_of] = [parent, wreck_of].map(|part| part.unwrap_or(HS_NONE));
        // SAFETY: the header's rules.
        unsafe {
            raw::write(info, "info", &hs_part_info { size: 0, collides, state, parent, wreck_of })
        }
    })
}
