//! Scenes of instances.

use std::ffi::c_void;
use std::mem::{MaybeUninit, forget};

use hitscan::Scene;
use hitscan::scene::{Heap, InstanceSlot, SceneEdit, SceneError};

use crate::collider::{Content, hs_collider, wrong_kind};
use crate::float_mode::in_host_mode;
use crate::item::Item;
use crate::raw::{non_null, output};
use crate::status::hs_status::HS_ERROR_NOT_FOUND;
use crate::status::{Result, guard, hs_status};
use crate::values::{hs_instance, hs_transform, transform_or_identity};

/// Changes a scene, and leaves the rebuilding to `hs_commit`: a leaked edit does not commit.
fn change<T>(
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

fn as_scene(content: &Content) -> Result<&Scene<Item>> {
    if let Content::Scene(scene, _) = content { Ok(scene) } else { Err(wrong_kind("a scene")) }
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

/// Moves an instance. On an error it stays where it was.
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

/// Sets the bits of an instance that filters test.
#[unsafe(no_mangle)]
pub extern "C" fn hs_scene_set_mask(
    scene: Option<&mut hs_collider>,
    instance: hs_instance,
    mask: u32,
) -> hs_status {
    guard(|| change(scene, |edit| edit.set_mask(instance.handle(), mask)))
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
        let handle = as_scene(&non_null(scene, "scene")?.content)?.handle(index);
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
        as_scene(hs_collider::ready(scene)?)?.for_each_touching_pair(|first, second| {
            in_host_mode(|| callback(user, first.into(), second.into()))
        });
        Ok(())
    })
}
