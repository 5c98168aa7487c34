//! The queries of swept spheres and capsules.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use hitscan::{BatchError, Capsule, Collider, Ray, Sphere, Sweep};

use crate::batch::batch;
use crate::collider::hs_collider;
use crate::filter::{hs_filter, query};
use crate::hit::{hit_closure, hs_hit, hs_hit_callback, hs_written, sorted};
use crate::raw::{self, non_null, output};
use crate::status::{Result, guard, hs_status};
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

/// A sweep as the library's, whose type says its shape.
enum Shaped {
    Sphere(Sweep<Sphere>),
    Capsule(Sweep<Capsule>),
}

impl hs_sweep {
    #[inline]
    fn shaped(&self) -> Result<Shaped> {
        let (path, half_axis) = (self.path.checked()?, <[f32; 3]>::from(self.half_axis));
        Ok(if half_axis == [0.0; 3] {
            Shaped::Sphere(Sweep::sphere(path, self.radius))
        } else {
            Shaped::Capsule(Sweep::capsule(path, half_axis, self.radius))
        })
    }
}

/// Evaluates `$body` with `$sweep`, a `&hs_sweep`, as the library's sweep of its shape.
macro_rules! with_shape {
    ($sweep:ident, $body:expr) => {
        match $sweep.shaped()? {
            Shaped::Sphere($sweep) => $body,
            Shaped::Capsule($sweep) => $body,
        }
    };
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
        let (hit, sweep) = (output(hit, "hit", hs_hit::default())?, non_null(sweep, "sweep")?);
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
        let (blocked, sweep) = (output(blocked, "blocked", false)?, non_null(sweep, "sweep")?);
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
        let sweep = non_null(sweep, "sweep")?;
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
        let (sweep, callback) = (non_null(sweep, "sweep")?, hit_closure(callback, user)?);
        query!(collider, filter, |target| with_shape!(
            sweep,
            target.for_each_sweep_hit(sweep, callback)
        ));
        Ok(())
    })
}

/// Casts the spheres as one batch and the capsules as another, however they are mixed.
fn sweep_batch<Own: Copy + Default + Into<R>, R>(
    sweeps: &[hs_sweep],
    results: &mut [MaybeUninit<R>],
    spheres: impl Fn(&[Sweep<Sphere>], &mut [Own]) -> std::result::Result<(), BatchError>,
    capsules: impl Fn(&[Sweep<Capsule>], &mut [Own]) -> std::result::Result<(), BatchError>,
) -> Result<()> {
    let sphere = |sweep: &hs_sweep| {
        Ok(if let Shaped::Sphere(own) = sweep.shaped()? { Some(own) } else { None })
    };
    let capsule = |sweep: &hs_sweep| {
        Ok(if let Shaped::Capsule(own) = sweep.shaped()? { Some(own) } else { None })
    };
    let still = Ray::new([0.0; 3], [0.0; 3]);
    batch(sweeps, results, Sweep::sphere(still, 0.0), sphere, spheres)?;
    batch(sweeps, results, Sweep::capsule(still, [0.0; 3], 0.0), capsule, capsules)
}

/// `hs_cast_sweep` for each sweep. Spheres and capsules may be mixed. Many are kept in flight through
/// a mesh, which takes somewhat more stack than `hs_cast_rays` does.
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
        let (sweeps, hits) = unsafe {
            (raw::array(sweeps, count, "sweeps")?, raw::output_array(hits, count, "hits")?)
        };
        query!(collider, filter, |target| sweep_batch(
            sweeps,
            hits,
            |spheres, hits| target.cast_sweeps(spheres, hits),
            |capsules, hits| target.cast_sweeps(capsules, hits)
        ))
    })
}

/// `hs_blocks_sweep` for each sweep, batched as in `hs_cast_sweeps`.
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
            (raw::array(sweeps, count, "sweeps")?, raw::output_array(blocked, count, "blocked")?)
        };
        query!(collider, filter, |target| sweep_batch(
            sweeps,
            blocked,
            |spheres, blocked| target.blocks_sweeps(spheres, blocked),
            |capsules, blocked| target.blocks_sweeps(capsules, blocked)
        ))
    })
}
