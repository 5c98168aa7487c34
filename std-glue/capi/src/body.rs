//! One collider against another.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use hitscan::body::{self, Body, PairHit};
use hitscan::{Collider, Motion};

use crate::buffers::sorted;
use crate::collider::hs_collider;
use crate::filter::{hs_filter, query};
use crate::hit::hs_written;
use crate::pair_hit::{hs_pair_hit, hs_pair_hit_callback, pair_closure};
use crate::raw::{self, Growable, non_null, output};
use crate::status::hs_status::HS_ERROR_ARGUMENT;
use crate::status::{Result, guard, hs_status};
use crate::values::{hs_ray, hs_transform, hs_vec3, transform_or_identity};

/// Any collider under a transform, and its motion through a step. Only `hs_body_time_of_impact` and
/// `hs_body_transform_at` heed the motion.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_body {
    pub size: usize,
    pub collider: *const hs_collider,
    /// Null, or what of the collider counts.
    pub filter: *const hs_filter,
    /// Where it is, or starts. Null means the identity. Only meshes, models and height fields may be
    /// scaled unevenly or sheared.
    pub transform: *const hs_transform,
    /// Null, or where it ends, having turned the shorter way round. It then has no velocities.
    pub end: *const hs_transform,
    /// How far its origin goes in the step.
    pub velocity: hs_vec3,
    /// The axis about which it turns, times the angle in radians, up to 256.
    pub angular_velocity: hs_vec3,
}

// SAFETY: it starts with its size, holds only numbers and raw pointers, and ends with six floats.
unsafe impl Growable for hs_body {}

impl hs_body {
    /// # Safety
    /// The header's rules, for its pointers.
    unsafe fn motion(&self) -> Result<Motion> {
        // SAFETY: the caller's promise.
        let (start, end) =
            unsafe { (transform_or_identity(self.transform.as_ref()), self.end.as_ref()) };
        let velocities = [self.velocity, self.angular_velocity].map(<[f32; 3]>::from);
        match (end, velocities == [[0.0; 3]; 2]) {
            (None, true) => Ok(Motion::still(start)),
            (None, false) => Ok(Motion::from_velocity(start, velocities[0], velocities[1])),
            (Some(_), true) => Ok(Motion::between(start, transform_or_identity(end))),
            (Some(_), false) => {
                Err(HS_ERROR_ARGUMENT.because("a body has both an `end` and a velocity"))
            }
        }
    }

    /// Lends `given` as the library's body. Through `dyn`, the filters are expanded only once.
    ///
    /// # Safety
    /// The header's rules, for `given`.
    unsafe fn lend(
        given: *const Self,
        name: &str,
        to: &mut dyn FnMut(&Body) -> Result<()>,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        let given @ Self { filter, .. } = unsafe { raw::read(given, name) }?;
        // SAFETY: likewise.
        let (collider, motion) = unsafe { (given.collider.as_ref(), given.motion()?) };
        query!(collider, filter, |target| to(&Body::moving(&target, motion)?))
    }
}

/// What `ask` says of two bodies.
///
/// # Safety
/// The header's rules, for both.
unsafe fn between<T: Default>(
    [a, b]: [*const hs_body; 2],
    mut ask: impl FnMut(&Body, &Body) -> Result<T>,
) -> Result<T> {
    let mut answer = T::default();
    // SAFETY: the caller's promise.
    unsafe {
        hs_body::lend(a, "a", &mut |a| {
            hs_body::lend(b, "b", &mut |b| ask(a, b).map(|it| answer = it))
        })?;
    }
    Ok(answer)
}

/// The whole of a function that gives one answer, or `blank` on an error.
///
/// # Safety
/// The header's rules, for both bodies.
unsafe fn answer<T: Default>(
    bodies: [*const hs_body; 2],
    (place, name, blank): (Option<&mut MaybeUninit<T>>, &str, T),
    ask: impl FnMut(&Body, &Body) -> Result<T>,
) -> hs_status {
    guard(|| {
        let place = output(place, name, blank)?;
        // SAFETY: the caller's promise.
        *place = unsafe { between(bodies, ask) }?;
        Ok(())
    })
}

/// [`answer`] for a hit.
///
/// # Safety
/// The header's rules, for both bodies.
unsafe fn first_hit(
    bodies: [*const hs_body; 2],
    hit: Option<&mut MaybeUninit<hs_pair_hit>>,
    ask: impl Fn(&Body, &Body) -> Result<Option<PairHit>>,
) -> hs_status {
    let ask = |a: &Body, b: &Body| Ok(ask(a, b)?.as_ref().map(Into::into).unwrap_or_default());
    // SAFETY: the caller's promise.
    unsafe { answer(bodies, (hit, "hit", hs_pair_hit::default()), ask) }
}

/// Whether two bodies share a point. A mesh is its surface, and a solid or a voxel is its volume.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_body_touches(
    a: *const hs_body,
    b: *const hs_body,
    touches: Option<&mut MaybeUninit<bool>>,
) -> hs_status {
    // SAFETY: the header's rules.
    unsafe { answer([a, b], (touches, "touches", false), |a, b| Ok(body::touches(a, b))) }
}

/// Whether they touch, or any of one is inside the other's closed meshes: the test for a trigger.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_body_overlaps(
    a: *const hs_body,
    b: *const hs_body,
    overlaps: Option<&mut MaybeUninit<bool>>,
) -> hs_status {
    // SAFETY: the header's rules.
    unsafe { answer([a, b], (overlaps, "overlaps", false), |a, b| Ok(body::overlaps(a, b))) }
}

/// Whether all of `b` is inside the closed meshes of `a`, and touches nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_body_encloses(
    a: *const hs_body,
    b: *const hs_body,
    encloses: Option<&mut MaybeUninit<bool>>,
) -> hs_status {
    // SAFETY: the header's rules.
    unsafe { answer([a, b], (encloses, "encloses", false), |a, b| Ok(body::encloses(a, b))) }
}

/// The distance between two bodies, or NaN if it is more than `within`. It stops at the first touch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_body_distance(
    a: *const hs_body,
    b: *const hs_body,
    within: f32,
    distance: Option<&mut MaybeUninit<f32>>,
) -> hs_status {
    let ask = |a: &Body, b: &Body| Ok(body::distance(a, b, within).unwrap_or(f32::NAN));
    // SAFETY: the header's rules.
    unsafe { answer([a, b], (distance, "distance", f32::NAN), ask) }
}

/// The closest points of two bodies, if they are no farther apart than `within`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_body_closest(
    a: *const hs_body,
    b: *const hs_body,
    within: f32,
    hit: Option<&mut MaybeUninit<hs_pair_hit>>,
) -> hs_status {
    // SAFETY: the header's rules.
    unsafe { first_hit([a, b], hit, |a, b| Ok(body::closest(a, b, within))) }
}

/// The first contact of `a` with `b`, as `a` is moved from where it is by
/// `path.origin + t * path.direction`, without turning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_body_cast(
    a: *const hs_body,
    path: Option<&hs_ray>,
    b: *const hs_body,
    hit: Option<&mut MaybeUninit<hs_pair_hit>>,
) -> hs_status {
    // SAFETY: the header's rules.
    unsafe {
        first_hit([a, b], hit, |a, b| Ok(body::cast(a, non_null(path, "path")?.checked()?, b)))
    }
}

/// The first contact as both follow their motions, with `t` from 0 to 1. Between parts that do not turn
/// it is exact. Otherwise it is never late, and at `t` the two are within `tolerance`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_body_time_of_impact(
    a: *const hs_body,
    b: *const hs_body,
    tolerance: f32,
    hit: Option<&mut MaybeUninit<hs_pair_hit>>,
) -> hs_status {
    // SAFETY: the header's rules.
    unsafe { first_hit([a, b], hit, |a, b| Ok(body::time_of_impact(a, b, tolerance))) }
}

/// Where a body is at the time `t` of its motion.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_body_transform_at(
    body: *const hs_body,
    t: f32,
    transform: Option<&mut MaybeUninit<hs_transform>>,
) -> hs_status {
    guard(|| {
        let transform = output(transform, "transform", hs_transform::default())?;
        // SAFETY: the header's rules.
        *transform = unsafe { raw::read(body, "body")?.motion() }?.at(t).into();
        Ok(())
    })
}

/// A few contacts to respond to, deepest first. They are local: push `a` along `b.normal` by the deepest
/// and ask again. A body that is wholly inside a mesh has none. Fronts must face out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_body_contacts(
    a: *const hs_body,
    b: *const hs_body,
    hits: *mut hs_pair_hit,
    capacity: usize,
    written: Option<&mut MaybeUninit<hs_written>>,
) -> hs_status {
    // SAFETY: the header's rules.
    unsafe {
        sorted((hits, capacity, "hits"), written, |hits| {
            between([a, b], |a, b| Ok(body::contacts(a, b, hits)))
        })
    }
}

/// Calls back for every pair of primitives that touch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_body_each_pair(
    a: *const hs_body,
    b: *const hs_body,
    callback: hs_pair_hit_callback,
    user: *mut c_void,
) -> hs_status {
    let ask = |a: &Body, b: &Body| {
        pair_closure(callback, user).map(|each| body::for_each_pair(a, b, each))
    };
    // SAFETY: the header's rules.
    guard(|| unsafe { between([a, b], ask) })
}

/// Calls back once for every two triangles of a collider that touch anywhere but at the corners, or the
/// edge, that they share.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_each_self_intersection(
    collider: Option<&hs_collider>,
    filter: *const hs_filter,
    callback: hs_pair_hit_callback,
    user: *mut c_void,
) -> hs_status {
    guard(|| {
        let callback = pair_closure(callback, user)?;
        query!(collider, filter, |target| body::for_each_self_intersection(&target, callback));
        Ok(())
    })
}
