//! Overlaps and distances.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use hitscan::{Collider, Hit};

use crate::batch::batch;
use crate::buffers::sorted;
use crate::collider::hs_collider;
use crate::filter::{hs_filter, query};
use crate::hit::{hit_closure, hs_hit, hs_hit_callback, hs_written};
use crate::raw::{self, output};
use crate::status::{guard, hs_status};
use crate::values::hs_vec3;
use crate::volume::{hs_volume, with_shape};

/// Whether a volume touches anything. A mesh is its triangles, so a volume that is wholly inside a
/// closed one does not touch it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_overlaps(
    collider: Option<&hs_collider>,
    volume: Option<&hs_volume>,
    filter: *const hs_filter,
    touches: Option<&mut MaybeUninit<bool>>,
) -> hs_status {
    guard(|| {
        let touches = output(touches, "touches", false)?;
        *touches = query!(collider, filter, |target| with_shape!(volume, target.overlaps(volume)));
        Ok(())
    })
}

/// The deepest contact of a volume. Moving it by `depth` along `normal` is the shortest way out of
/// that one primitive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_deepest_overlap(
    collider: Option<&hs_collider>,
    volume: Option<&hs_volume>,
    filter: *const hs_filter,
    hit: Option<&mut MaybeUninit<hs_hit>>,
) -> hs_status {
    guard(|| {
        let hit = output(hit, "hit", hs_hit::default())?;
        *hit =
            query!(collider, filter, |target| with_shape!(volume, target.deepest_overlap(volume)))
                .into();
        Ok(())
    })
}

/// As many of a volume's contacts as fit in `hits`, lowest instance, part and primitive first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_overlap_hits(
    collider: Option<&hs_collider>,
    volume: Option<&hs_volume>,
    filter: *const hs_filter,
    hits: *mut hs_hit,
    capacity: usize,
    written: Option<&mut MaybeUninit<hs_written>>,
) -> hs_status {
    let search = |hits: &mut [Hit]| {
        Ok(query!(collider, filter, |target| with_shape!(
            volume,
            target.overlap_hits(volume, hits)
        )))
    };
    // SAFETY: the header's rules.
    unsafe { sorted((hits, capacity, "hits"), written, search) }
}

/// Calls back for every primitive that a volume touches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_each_overlap(
    collider: Option<&hs_collider>,
    volume: Option<&hs_volume>,
    filter: *const hs_filter,
    callback: hs_hit_callback,
    user: *mut c_void,
) -> hs_status {
    guard(|| {
        let callback = hit_closure(callback, user)?;
        query!(collider, filter, |target| with_shape!(
            volume,
            target.for_each_overlap(volume, callback)
        ));
        Ok(())
    })
}

/// The point of any surface that is closest to `point`, if it is no farther than `within`, which may
/// be infinite. The hit's `t` is the distance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_closest_point(
    collider: Option<&hs_collider>,
    point: hs_vec3,
    within: f32,
    filter: *const hs_filter,
    hit: Option<&mut MaybeUninit<hs_hit>>,
) -> hs_status {
    guard(|| {
        let hit = output(hit, "hit", hs_hit::default())?;
        *hit = query!(collider, filter, |target| target.closest_point(point, within)).into();
        Ok(())
    })
}

/// `hs_closest_point` for each point, batched as in `hs_cast_rays`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_closest_points(
    collider: Option<&hs_collider>,
    points: *const hs_vec3,
    count: usize,
    within: f32,
    filter: *const hs_filter,
    hits: *mut hs_hit,
) -> hs_status {
    guard(|| {
        // SAFETY: the header's rules.
        let (points, hits) = unsafe {
            (raw::array(points, count, "points")?, raw::output_array(hits, count, "hits")?)
        };
        let convert = |point: &hs_vec3| Ok(Some((*point).into()));
        query!(collider, filter, |target| batch(points, hits, [0.0; 3], convert, |points, hits| {
            target.closest_points(points, within, hits)
        }))
    })
}

/// As `hs_closest_point`, from a volume. The volume's own closest point is `t - depth` along the normal
/// from the hit's. One that touches has a `t` of zero, and a `depth`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_closest_to(
    collider: Option<&hs_collider>,
    volume: Option<&hs_volume>,
    within: f32,
    filter: *const hs_filter,
    hit: Option<&mut MaybeUninit<hs_hit>>,
) -> hs_status {
    guard(|| {
        let hit = output(hit, "hit", hs_hit::default())?;
        *hit = query!(collider, filter, |target| with_shape!(
            volume,
            target.closest_to(volume, within)
        ))
        .into();
        Ok(())
    })
}

/// The generalised winding number: 1 inside a closed mesh that faces out, 0 outside, and between them
/// near a hole. Being within any solids or voxels adds 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_winding_number(
    collider: Option<&hs_collider>,
    point: hs_vec3,
    filter: *const hs_filter,
    number: Option<&mut MaybeUninit<f32>>,
) -> hs_status {
    guard(|| {
        let number = output(number, "number", 0.0)?;
        *number = query!(collider, filter, |target| target.winding_number(point));
        Ok(())
    })
}

/// Whether a point is inside a mesh, which may have holes, a solid or a voxel, or on any surface.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_contains_point(
    collider: Option<&hs_collider>,
    point: hs_vec3,
    filter: *const hs_filter,
    inside: Option<&mut MaybeUninit<bool>>,
) -> hs_status {
    guard(|| {
        let inside = output(inside, "inside", false)?;
        *inside = query!(collider, filter, |target| target.contains_point(point));
        Ok(())
    })
}

/// The distance to the closest surface, which is negative inside. It is NaN if no surface is
/// `within` reach, since the side is then unknown.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_signed_distance(
    collider: Option<&hs_collider>,
    point: hs_vec3,
    within: f32,
    filter: *const hs_filter,
    distance: Option<&mut MaybeUninit<f32>>,
) -> hs_status {
    guard(|| {
        let distance = output(distance, "distance", f32::NAN)?;
        *distance = query!(collider, filter, |target| target.signed_distance(point, within))
            .unwrap_or(f32::NAN);
        Ok(())
    })
}
