//! The queries of rays.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use hitscan::{BatchError, Collider, Hit, Ray};

use crate::batch::batch;
use crate::buffers::sorted;
use crate::collider::hs_collider;
use crate::filter::{hs_filter, query};
use crate::hit::{hit_closure, hs_hit, hs_hit_callback, hs_written};
use crate::raw::{self, non_null, output};
use crate::status::{Result, guard, hs_status};
use crate::values::hs_ray;

/// The closest hit of a ray. Among hits at the same `t`, the lowest instance wins, then part, then
/// primitive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_cast_ray(
    collider: Option<&hs_collider>,
    ray: Option<&hs_ray>,
    filter: *const hs_filter,
    hit: Option<&mut MaybeUninit<hs_hit>>,
) -> hs_status {
    guard(|| {
        let (hit, ray) = (output(hit, "hit", hs_hit::default())?, non_null(ray, "ray")?.checked()?);
        *hit = query!(collider, filter, |target| target.cast_ray(ray)).into();
        Ok(())
    })
}

/// Whether a ray hits anything. It stops at the first hit that it finds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_blocks_ray(
    collider: Option<&hs_collider>,
    ray: Option<&hs_ray>,
    filter: *const hs_filter,
    blocked: Option<&mut MaybeUninit<bool>>,
) -> hs_status {
    guard(|| {
        let (blocked, ray) = (output(blocked, "blocked", false)?, non_null(ray, "ray")?.checked()?);
        *blocked = query!(collider, filter, |target| target.blocks(ray));
        Ok(())
    })
}

/// The nearest crossings of a ray that fit in `hits`, in order. A ray through an edge or a vertex
/// crosses once, however many triangles meet there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_ray_crossings(
    collider: Option<&hs_collider>,
    ray: Option<&hs_ray>,
    filter: *const hs_filter,
    hits: *mut hs_hit,
    capacity: usize,
    written: Option<&mut MaybeUninit<hs_written>>,
) -> hs_status {
    let search = |hits: &mut [Hit]| {
        let ray = non_null(ray, "ray")?.checked()?;
        Ok(query!(collider, filter, |target| target.crossings(ray, hits)))
    };
    // SAFETY: the header's rules.
    unsafe { sorted((hits, capacity, "hits"), written, search) }
}

/// Calls back for every primitive that a ray touches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_each_ray_hit(
    collider: Option<&hs_collider>,
    ray: Option<&hs_ray>,
    filter: *const hs_filter,
    callback: hs_hit_callback,
    user: *mut c_void,
) -> hs_status {
    guard(|| {
        let (ray, callback) = (non_null(ray, "ray")?.checked()?, hit_closure(callback, user)?);
        query!(collider, filter, |target| target.for_each_hit(ray, callback));
        Ok(())
    })
}

/// [`batch`] for rays.
fn ray_batch<Own: Copy + Default + Into<R>, R>(
    rays: &[hs_ray],
    results: &mut [MaybeUninit<R>],
    cast: impl Fn(&[Ray], &mut [Own]) -> std::result::Result<(), BatchError>,
) -> Result<()> {
    batch(rays, results, Ray::new([0.0; 3], [0.0; 3]), |ray| ray.checked().map(Some), cast)
}

/// `hs_cast_ray` for each ray. Many are kept in flight, which is faster than a loop and takes about
/// 64 KB of stack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_cast_rays(
    collider: Option<&hs_collider>,
    rays: *const hs_ray,
    count: usize,
    filter: *const hs_filter,
    hits: *mut hs_hit,
) -> hs_status {
    guard(|| {
        // SAFETY: the header's rules.
        let (rays, hits) =
            unsafe { (raw::array(rays, count, "rays")?, raw::output_array(hits, count, "hits")?) };
        query!(collider, filter, |target| ray_batch(rays, hits, |rays, hits| target
            .cast_rays(rays, hits)))
    })
}

/// `hs_blocks_ray` for each ray, batched as in `hs_cast_rays`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_blocks_rays(
    collider: Option<&hs_collider>,
    rays: *const hs_ray,
    count: usize,
    filter: *const hs_filter,
    blocked: *mut bool,
) -> hs_status {
    guard(|| {
        // SAFETY: the header's rules.
        let (rays, blocked) = unsafe {
            (raw::array(rays, count, "rays")?, raw::output_array(blocked, count, "blocked")?)
        };
        query!(collider, filter, |target| ray_batch(rays, blocked, |rays, blocked| target
            .blocks_rays(rays, blocked)))
    })
}
