//! The queries of swept spheres and capsules.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use hitscan::{Collider, Sweep};

use crate::collider::hs_collider;
use crate::filter::{hs_filter, query};
use crate::hit::{calling, hs_hit, hs_hit_callback, hs_written, sorted};
use crate::raw::{self, needed, output};
use crate::status::{guard, hs_status};
use crate::values::{hs_ray, hs_vec3};

/// A sphere or a capsule whose centre follows a path. A start in contact is a hit at the path's
/// first `t`, with a `depth` and, as its `normal`, the way out.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_sweep {
    pub path: hs_ray,
    pub radius: f32,
    /// How far a capsule's axis reaches each way from its centre. Zero for a sphere.
    pub half_axis: hs_vec3,
}

/// Evaluates `$body` with `$sweep`, a `&hs_sweep`, as the library's sweep of its shape.
macro_rules! with_shape {
    ($sweep:ident, $body:expr) => {{
        let (path, half_axis) = ($sweep.path.checked()?, <[f32; 3]>::from($sweep.half_axis));
        if half_axis == [0.0; 3] {
            let $sweep = Sweep::sphere(path, $sweep.radius);
            $body
        } else {
            let $sweep = Sweep::capsule(path, half_axis, $sweep.radius);
            $body
        }
    }};
}

/// The first contact of a sweep.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_cast_sweep(
    collider: Option<&hs_collider>,
    sweep: Option<&hs_sweep>,
    filter: *const hs_filter,
    hit: Option<&mut MaybeUninit<hs_hit>>,
) -> hs_status {
    guard(|| {
        let (hit, sweep) = (output(hit, "hit", hs_hit::default())?, needed(sweep, "sweep")?);
        *hit =
            query!(collider, filter, |target| with_shape!(sweep, target.cast_sweep(sweep))).into();
        Ok(())
    })
}

/// Whether a sweep touches anything. It stops at the first contact that it finds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_blocks_sweep(
    collider: Option<&hs_collider>,
    sweep: Option<&hs_sweep>,
    filter: *const hs_filter,
    blocked: Option<&mut MaybeUninit<bool>>,
) -> hs_status {
    guard(|| {
        let (blocked, sweep) = (output(blocked, "blocked", false)?, needed(sweep, "sweep")?);
        *blocked =
            query!(collider, filter, |target| with_shape!(sweep, target.blocks_sweep(sweep)));
        Ok(())
    })
}

/// The first contact of each primitive that a sweep touches: the earliest that fit in `hits`, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_sweep_hits(
    collider: Option<&hs_collider>,
    sweep: Option<&hs_sweep>,
    filter: *const hs_filter,
    hits: *mut hs_hit,
    capacity: usize,
    written: Option<&mut MaybeUninit<hs_written>>,
) -> hs_status {
    let search = |hits: &mut [_]| {
        let sweep = needed(sweep, "sweep")?;
        Ok(query!(collider, filter, |target| with_shape!(sweep, target.sweep_hits(sweep, hits))))
    };
    // SAFETY: the header's rules.
    guard(|| unsafe { sorted(hits, capacity, written, search) })
}

/// Calls back with the first contact of each primitive that a sweep touches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_each_sweep_hit(
    collider: Option<&hs_collider>,
    sweep: Option<&hs_sweep>,
    filter: *const hs_filter,
    callback: hs_hit_callback,
    user: *mut c_void,
) -> hs_status {
    guard(|| {
        let (sweep, callback) = (needed(sweep, "sweep")?, calling(callback, user)?);
        query!(collider, filter, |target| with_shape!(
            sweep,
            target.for_each_sweep_hit(sweep, callback)
        ));
        Ok(())
    })
}

/// `hs_cast_sweep` for each sweep.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_cast_sweeps(
    collider: Option<&hs_collider>,
    sweeps: *const hs_sweep,
    count: usize,
    filter: *const hs_filter,
    hits: *mut hs_hit,
) -> hs_status {
    guard(|| {
        // SAFETY: the header's rules.
        let (sweeps, hits) =
            unsafe { (raw::array(sweeps, count, "sweeps")?, raw::room(hits, count, "hits")?) };
        query!(collider, filter, |target| for (sweep, hit) in sweeps.iter().zip(hits) {
            hit.write(with_shape!(sweep, target.cast_sweep(sweep)).into());
        });
        Ok(())
    })
}

/// `hs_blocks_sweep` for each sweep.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_blocks_sweeps(
    collider: Option<&hs_collider>,
    sweeps: *const hs_sweep,
    count: usize,
    filter: *const hs_filter,
    blocked: *mut bool,
) -> hs_status {
    guard(|| {
        // SAFETY: the header's rules.
        let (sweeps, blocked) = unsafe {
            (raw::array(sweeps, count, "sweeps")?, raw::room(blocked, count, "blocked")?)
        };
        query!(collider, filter, |target| for (sweep, blocked) in sweeps.iter().zip(blocked) {
            blocked.write(with_shape!(sweep, target.blocks_sweep(sweep)));
        });
        Ok(())
    })
}
