//! Instances and parts that move in the course of a step.

use std::mem::MaybeUninit;

use hitscan::scene::{SceneError, SceneRef};

use crate::collider::{Content, hs_collider};
use crate::filter::hs_filter;
use crate::item::Item;
use crate::parts::change_pose;
use crate::raw::{non_null, output};
use crate::scene::change;
use crate::status::hs_status::HS_ERROR_NOT_FOUND;
use crate::status::{Result, guard, hs_status};
use crate::values::{hs_instance, hs_transform, hs_transform64, hs_vec3};

/// Begins a step, whose time runs from 0 to 1. It needs `hs_commit`.
///
/// For a scene and a null `instance`, each instance is now at rest where it ended. For a model, alone or
/// as an instance, each part is, and the `hs_part_set_` functions then give where it ends. A scene's step
/// does not reach into its models: begin each one's in every step.
#[unsafe(no_mangle)]
pub extern "C" fn hs_begin_step(
    collider: Option<&mut hs_collider>,
    instance: Option<&hs_instance>,
) -> hs_status {
    guard(|| match (&collider, instance) {
        (Some(hs_collider { content: Content::Scene(..), .. }), None) => change(collider, |edit| {
            edit.begin_step();
            Ok(())
        }),
        _ => change_pose(collider, instance, |edit| {
            edit.begin_step();
            Ok(())
        }),
    })
}

/// Moves an instance from `start` to `end` in the course of the step. A null `start` means where it was
/// when that began. Its origin goes in a straight line, and it turns about that the shorter way round.
/// A query that names no time meets it at `end`. On an error it stays as it was.
#[unsafe(no_mangle)]
pub extern "C" fn hs_scene_move(
    scene: Option<&mut hs_collider>,
    instance: hs_instance,
    start: Option<&hs_transform64>,
    end: Option<&hs_transform64>,
) -> hs_status {
    guard(|| {
        let end = non_null(end, "end")?;
        change(scene, |edit| match start {
            Some(start) => edit.set_motion(instance.handle(), start, end),
            None => edit.move_to(instance.handle(), end),
        })
    })
}

/// Asks about a part of an instance, at a filter's time and from its base.
///
/// # Safety
/// The header's rules, for `filter`.
unsafe fn ask<T>(
    scene: Option<&hs_collider>,
    (instance, part): (hs_instance, u32),
    filter: *const hs_filter,
    ask: impl FnOnce(&SceneRef<Item>) -> Option<T>,
) -> Result<T> {
    // SAFETY: the caller's promise.
    let (filter, selection) = unsafe { hs_filter::read(filter) }?;
    let view = filter.on_scene(hs_collider::ready(scene)?.scene()?, &selection);
    view.get(instance.handle()).ok_or(SceneError::StaleHandle)?;
    ask(&view).ok_or_else(|| HS_ERROR_NOT_FOUND.because(format_args!("there is no part {part}")))
}

/// The transform from a part of an instance to the world, at the filter's time and from its base. An
/// instance that is not a model is all one, whatever `part` says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_scene_part_transform(
    scene: Option<&hs_collider>,
    instance: hs_instance,
    part: u32,
    filter: *const hs_filter,
    transform: Option<&mut MaybeUninit<hs_transform>>,
) -> hs_status {
    guard(|| {
        let transform = output(transform, "transform", hs_transform::default())?;
        let find = |view: &SceneRef<Item>| view.part_transform(instance.handle(), part);
        // SAFETY: the header's rules.
        *transform = unsafe { ask(scene, (instance, part), filter, find) }?.into();
        Ok(())
    })
}

/// The velocity, in lengths for each step, of the point of that part that is then at `point`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_scene_velocity_at(
    scene: Option<&hs_collider>,
    instance: hs_instance,
    part: u32,
    point: hs_vec3,
    filter: *const hs_filter,
    velocity: Option<&mut MaybeUninit<hs_vec3>>,
) -> hs_status {
    guard(|| {
        let velocity = output(velocity, "velocity", hs_vec3::default())?;
        let find = |view: &SceneRef<Item>| view.velocity_at(instance.handle(), part, point);
        // SAFETY: the header's rules.
        *velocity = unsafe { ask(scene, (instance, part), filter, find) }?.into();
        Ok(())
    })
}
