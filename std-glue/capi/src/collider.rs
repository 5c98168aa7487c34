//! The handle of anything that can be queried: making it, committing it and freeing it.

use std::mem::MaybeUninit;
use std::ptr::null_mut;

use hitscan::Scene;
use hitscan::scene::Handle;

use crate::item::Item;
use crate::raw::{non_null, output};
use crate::status::hs_status::{HS_ERROR_KIND, HS_ERROR_UNCOMMITTED};
use crate::status::{Failure, Result, guard, hs_status};
use crate::values::hs_instance;

/// Anything that can be queried: a mesh, a posed model, a voxel grid, a set of solids or a scene.
pub struct hs_collider {
    pub(crate) content: Content,
    pub(crate) is_committed: bool,
    /// Whether this struct is ours to free, and not in the caller's memory.
    pub(crate) is_boxed: bool,
}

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
        guard(|| {
            let out = output(out, "out", null_mut())?;
            *out = Box::into_raw(Box::new(Self {
                content: make()?,
                is_committed: true,
                is_boxed: true,
            }));
            Ok(())
        })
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

/// Makes a model or a scene ready for queries after any number of changes, by rebuilding its tree.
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
