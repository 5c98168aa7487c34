//! Scenes of instances.

use std::ffi::c_void;
use std::mem::{MaybeUninit, forget};

use hitscan::Scene;
use hitscan::scene::{Handle, Heap, InstanceSlot, SceneEdit, SceneError};

use crate::buffers::collect;
use crate::collider::{Content, hs_collider, wrong_kind};
use crate::float_mode::in_host_mode;
use crate::item::Item;
use crate::raw::{self, Growable, non_null, output};
use crate::status::hs_status::HS_ERROR_NOT_FOUND;
use crate::status::{Result, guard, hs_status};
use crate::values::{hs_instance, hs_transform, hs_transform64, transform_or_identity};

/// Changes a scene, and leaves the rebuilding to `hs_commit`: a leaked edit does not commit.
pub(crate) fn change<T>(
    scene: Option<&mut hs_collider>,
    change: impl FnOnce(
        &mut SceneEdit<Item, Heap<InstanceSlot<Item>>>,
    ) -> std::result::Result<T, SceneError>,
) -> Result<T> {
    let hs_collider { content: Content::Scene(scene, _), is_committed, .. } =
        non_null(scene, "scene")?
    else {
        return Err(wrong_kind("a scene"));
    };
    *is_committed = false;
    let mut edit = scene.edit();
    let outcome = change(&mut edit);
    forget(edit);
    Ok(outcome?)
}

/// Makes an empty scene. Free it with `hs_free`.
#[unsafe(no_mangle)]
pub extern "C" fn hs_scene_new(out: Option<&mut MaybeUninit<*mut hs_collider>>) -> hs_status {
    hs_collider::create(out, || Ok(Content::Scene(Scene::new(), Vec::new())))
}

/// Adds an instance of any collider but a scene, with every mask bit set. It shares the collider's
/// geometry, and gets its own copy of a model's pose. A null `transform` means the identity.
///
/// This and the other changes to a scene, even those that fail, need `hs_commit` before any query.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_scene_insert(
    scene: *mut hs_collider,
    collider: *const hs_collider,
    transform: Option<&hs_transform>,
    instance: Option<&mut MaybeUninit<hs_instance>>,
) -> hs_status {
    guard(|| {
        let instance = output(instance, "instance", hs_instance::NONE)?;
        // SAFETY: the header's rules. The two may be the same, so the first borrow ends here.
        let item = hs_collider::ready(unsafe { collider.as_ref() })?.item(None)?.clone();
        // SAFETY: as above.
        let scene = unsafe { scene.as_mut() };
        *instance =
            change(scene, |edit| edit.insert(item, transform_or_identity(transform)))?.into();
        Ok(())
    })
}

/// Takes an instance out.
#[unsafe(no_mangle)]
pub extern "C" fn hs_scene_remove(
    scene: Option<&mut hs_collider>,
    instance: hs_instance,
) -> hs_status {
    guard(|| change(scene, |edit| edit.remove(instance.handle()).map(drop)))
}

/// Puts an instance somewhere else, where it is at rest. On an error it stays where it was.
#[unsafe(no_mangle)]
pub extern "C" fn hs_scene_set_transform(
    scene: Option<&mut hs_collider>,
    instance: hs_instance,
    transform: Option<&hs_transform>,
) -> hs_status {
    guard(|| {
        change(scene, |edit| {
            edit.set_transform(instance.handle(), transform_or_identity(transform))
        })
    })
}

/// As `hs_scene_set_transform`, in a large world. Query near it through a filter with a `base`.
#[unsafe(no_mangle)]
pub extern "C" fn hs_scene_set_transform64(
    scene: Option<&mut hs_collider>,
    instance: hs_instance,
    transform: Option<&hs_transform64>,
) -> hs_status {
    guard(|| {
        let transform = non_null(transform, "transform")?.into();
        change(scene, |edit| edit.set_transform64(instance.handle(), transform))
    })
}

/// Sets the bits of an instance that filters test.
#[unsafe(no_mangle)]
pub extern "C" fn hs_scene_set_mask(
    scene: Option<&mut hs_collider>,
    instance: hs_instance,
    mask: u32,
) -> hs_status {
    guard(|| change(scene, |edit| edit.set_mask(instance.handle(), mask)))
}

/// Gives an instance a number that means nothing to the scene, such as the id of its entity. It starts
/// as zero.
#[unsafe(no_mangle)]
pub extern "C" fn hs_scene_set_user_data(
    scene: Option<&mut hs_collider>,
    instance: hs_instance,
    user_data: u64,
) -> hs_status {
    guard(|| change(scene, |edit| edit.set_user_data(instance.handle(), user_data)))
}

/// What an instance has been given. Set `size` before the call.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_instance_info {
    pub size: usize,
    pub mask: u32,
    /// Where it is at the end of the step. All of its translation is in `position`.
    pub transform: hs_transform64,
    pub user_data: u64,
}

// SAFETY: it starts with its size, holds only numbers, and ends with a `u64`.
unsafe impl Growable for hs_instance_info {}

/// Describes an instance, whether or not the scene is committed. A predicate may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_scene_get(
    scene: Option<&hs_collider>,
    instance: hs_instance,
    info: *mut hs_instance_info,
) -> hs_status {
    guard(|| {
        let (scene, handle) = (non_null(scene, "scene")?.content.scene()?, instance.handle());
        let found = || {
            let (mask, user_data) = (scene.mask(handle)?, scene.user_data(handle)?);
            let transform = scene.transform64(handle)?.into();
            Some(hs_instance_info { size: 0, mask, transform, user_data })
        };
        // SAFETY: the header's rules.
        unsafe { raw::write(info, "info", &found().ok_or(SceneError::StaleHandle)?) }
    })
}

/// Every instance, by rising `index`. `found` gets their number. If that exceeds `capacity`, the buffer
/// is full and the status is `HS_ERROR_ROOM`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_scene_instances(
    scene: Option<&hs_collider>,
    results: *mut hs_instance,
    capacity: usize,
    found: Option<&mut MaybeUninit<usize>>,
) -> hs_status {
    let search = |each: &mut dyn FnMut(Handle)| {
        non_null(scene, "scene")?.content.scene()?.iter().for_each(|(handle, _)| each(handle));
        Ok(())
    };
    // SAFETY: the header's rules.
    unsafe { collect(results, capacity, found, search) }
}

/// The instance that now has this `index`, as a hit gives it.
#[unsafe(no_mangle)]
pub extern "C" fn hs_scene_instance(
    scene: Option<&hs_collider>,
    index: u32,
    instance: Option<&mut MaybeUninit<hs_instance>>,
) -> hs_status {
    guard(|| {
        let instance = output(instance, "instance", hs_instance::NONE)?;
        let handle = non_null(scene, "scene")?.content.scene()?.handle(index);
        *instance = handle
            .ok_or_else(|| {
                HS_ERROR_NOT_FOUND.because(format_args!("no instance has the index {index}"))
            })?
            .into();
        Ok(())
    })
}

/// Calls back once for each two instances whose boxes touch, with the lower index first.
#[unsafe(no_mangle)]
pub extern "C" fn hs_scene_each_pair(
    scene: Option<&hs_collider>,
    callback: Option<extern "C" fn(user: *mut c_void, first: hs_instance, second: hs_instance)>,
    user: *mut c_void,
) -> hs_status {
    guard(|| {
        let callback = non_null(callback, "callback")?;
        hs_collider::ready(scene)?.scene()?.for_each_touching_pair(|first, second| {
            in_host_mode(|| callback(user, first.into(), second.into()))
        });
        Ok(())
    })
}
