//! The handle of anything that can be queried: making it, committing it and freeing it.

use std::mem::{MaybeUninit, forget};

use hitscan::Scene;
use hitscan::scene::Handle;

use crate::item::Item;
use crate::raw::{self, non_null};
use crate::status::hs_status::{HS_ERROR_KIND, HS_ERROR_UNCOMMITTED};
use crate::status::{Failure, Result, guard, hs_status};
use crate::values::hs_instance;

/// Anything that can be queried: a mesh, a posed model, a hull or other primitive, a set of solids, a
/// height field, a voxel grid or a scene.
pub struct hs_collider {
    pub(crate) content: Content,
    pub(crate) is_committed: bool,
    /// Whether this struct is ours to free, and not in the caller's memory.
    pub(crate) is_boxed: bool,
}

#[derive(Clone)]
pub(crate) enum Content {
    Item(Item),
    /// With the instances whose poses wait to be committed.
    Scene(Scene<Item>, Vec<Handle>),
}

pub(crate) fn wrong_kind(expected: &str) -> Failure {
    HS_ERROR_KIND.because(format_args!("the collider is not {expected}"))
}

impl hs_collider {
    /// Gives the caller a new handle to what `make` makes, or null.
    pub(crate) fn create(
        out: Option<&mut MaybeUninit<*mut hs_collider>>,
        make: impl FnOnce() -> Result<Content>,
    ) -> hs_status {
        raw::create(out, || Ok(Self { content: make()?, is_committed: true, is_boxed: true }))
    }

    /// Changes an item, as [`Content::item`] finds it, and leaves any rebuilding to `hs_commit`: a leaked
    /// edit does not commit.
    pub(crate) fn change_item(
        collider: Option<&mut Self>,
        instance: Option<&hs_instance>,
        change: impl FnOnce(&mut Item) -> Result<()>,
    ) -> Result<()> {
        let collider = non_null(collider, "collider")?;
        collider.content.item(instance)?;
        match &mut collider.content {
            Content::Item(item) => {
                let outcome = change(item);
                collider.is_committed = !item.is_posing;
                outcome
            }
            Content::Scene(scene, posing) => {
                collider.is_committed = false;
                let handle = non_null(instance, "instance")?.handle();
                let mut edit = scene.edit();
                let outcome = edit.get_mut(handle).map(|item| {
                    let (was_posing, outcome) = (item.is_posing, change(item));
                    posing.extend((item.is_posing && !was_posing).then_some(handle));
                    outcome
                });
                forget(edit);
                outcome?
            }
        }
    }

    /// What a handle holds, if it is ready for queries.
    #[inline]
    pub(crate) fn ready(collider: Option<&Self>) -> Result<&Content> {
        let collider = non_null(collider, "collider")?;
        if collider.is_committed {
            return Ok(&collider.content);
        }
        Err(HS_ERROR_UNCOMMITTED.because("the collider has changed: call hs_commit first"))
    }
}

impl Content {
    pub(crate) fn scene(&self) -> Result<&Scene<Item>> {
        if let Self::Scene(scene, _) = self { Ok(scene) } else { Err(wrong_kind("a scene")) }
    }

    /// The item that this is or, of a scene, that an instance holds.
    pub(crate) fn item(&self, instance: Option<&hs_instance>) -> Result<&Item> {
        match (self, instance) {
            (Self::Item(item), None) => Ok(item),
            (Self::Scene(scene, _), Some(instance)) => {
                Ok(scene.get(instance.handle()).ok_or(hitscan::scene::SceneError::StaleHandle)?)
            }
            (Self::Item(_), Some(_)) => Err(wrong_kind("a scene, so it has no instances")),
            (Self::Scene(..), None) => {
                Err(HS_ERROR_KIND.because("the collider is a scene, which will not do here"))
            }
        }
    }
}

/// Makes a copy that changes on its own, as for a rollback. The two share geometry until one of them
/// edits it, and a scene's copy has the same `hs_instance`s. Free it with `hs_free`.
#[unsafe(no_mangle)]
pub extern "C" fn hs_clone(
    collider: Option<&hs_collider>,
    out: Option<&mut MaybeUninit<*mut hs_collider>>,
) -> hs_status {
    hs_collider::create(out, || hs_collider::ready(collider).cloned())
}

/// Frees a collider. Models and scenes keep what they took from it. Null is ignored, and so is a
/// mesh from `hs_mesh_build_in`, which has nothing to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_free(collider: *mut hs_collider) {
    guard(|| {
        // SAFETY: by the header's rules it is a live handle, and a boxed one came from `create`.
        unsafe {
            if collider.as_ref().is_some_and(|collider| collider.is_boxed) {
                drop(Box::from_raw(collider));
            }
        }
        Ok(())
    });
}

/// Makes a model or a scene ready for queries after any number of changes, by updating its tree.
///
/// A part or instance whose transform cannot be inverted collides with nothing until it is moved
/// again. The error names the first, and the rest of the collider is committed.
#[unsafe(no_mangle)]
pub extern "C" fn hs_commit(collider: Option<&mut hs_collider>) -> hs_status {
    guard(|| {
        let collider = non_null(collider, "collider")?;
        collider.is_committed = true;
        match &mut collider.content {
            Content::Item(item) => Ok(item.commit()?),
            Content::Scene(scene, posing) => {
                let (mut edit, mut first_fault) = (scene.edit(), None);
                for handle in posing.drain(..) {
                    // It may have been removed since it was posed.
                    let fault = edit.get_mut(handle).ok().and_then(|item| item.commit().err());
                    first_fault = first_fault.or(fault.map(|fault| (handle.index(), fault)));
                }
                edit.commit()?;
                first_fault.map_or(Ok(()), |(index, fault)| {
                    Err(hs_status::HS_ERROR_GEOMETRY
                        .because(format_args!("instance {index}: {fault}")))
                })
            }
        }
    })
}
