//! Batches of swept spheres and capsules.

use std::mem::MaybeUninit;

use hitscan::{BatchError, Capsule, Collider, Ray, Sphere, Sweep};

use crate::batch::batch;
use crate::collider::hs_collider;
use crate::filter::{hs_filter, query};
use crate::hit::hs_hit;
use crate::raw;
use crate::status::{Result, guard, hs_status};
use crate::sweeps::{Shaped, hs_sweep};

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
