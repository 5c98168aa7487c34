//! The queries of swept shapes.

use std::array::from_fn;
use std::ffi::c_void;
use std::mem::MaybeUninit;

use hitscan::{Capsule, Collider, Hit, OrientedBox, OrientedHull, Sphere, Sweep};

use crate::buffers::sorted;
use crate::collider::hs_collider;
use crate::filter::{hs_filter, query};
use crate::hit::{hit_closure, hs_hit, hs_hit_callback, hs_written};
use crate::raw::{non_null, output};
use crate::status::{Result, guard, hs_status};
use crate::values::{hs_ray, hs_vec3};
use crate::volume::{Convex, hs_volume};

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
#[derive(Clone, Copy)]
pub(crate) enum Shaped<'a> {
    Sphere(Sweep<Sphere>),
    Capsule(Sweep<Capsule>),
    Box(Sweep<OrientedBox>),
    Hull(Sweep<OrientedHull<'a>>),
}

impl hs_sweep {
    #[inline]
    pub(crate) fn shaped(&self) -> Result<Shaped<'static>> {
        let (path, half_axis) = (self.path.checked()?, <[f32; 3]>::from(self.half_axis));
        Ok(if half_axis == [0.0; 3] {
            Shaped::Sphere(Sweep::sphere(path, self.radius))
        } else {
            Shaped::Capsule(Sweep::capsule(path, half_axis, self.radius))
        })
    }
}

/// Evaluates `$body` with `$sweep`, a [`Shaped`], as the library's sweep of its shape.
macro_rules! with_sweep {
    ($sweep:ident, $body:expr) => {
        match $sweep {
            Shaped::Sphere($sweep) => $body,
            Shaped::Capsule($sweep) => $body,
            Shaped::Box($sweep) => $body,
            Shaped::Hull($sweep) => $body,
        }
    };
}

/// A sweep in either of the forms that C gives one.
#[derive(Clone, Copy)]
enum Given<'a> {
    Sweep(Option<&'a hs_sweep>),
    Volume(Option<&'a hs_volume>, Option<&'a hs_ray>),
}

impl<'a> Given<'a> {
    #[inline]
    fn shaped(self) -> Result<Shaped<'a>> {
        let (volume, path) = match self {
            Self::Sweep(sweep) => return non_null(sweep, "sweep")?.shaped(),
            Self::Volume(volume, path) => (non_null(volume, "volume")?, non_null(path, "path")?),
        };
        let from = |center: [f32; 3]| {
            let offset = <[f32; 3]>::from(path.origin);
            hs_ray { origin: from_fn(|axis| center[axis] + offset[axis]).into(), ..*path }.checked()
        };
        let cuboid = |own: OrientedBox, rotation| {
            Ok(Shaped::Box(Sweep::oriented_box(from(own.center)?, own.half_size, rotation)))
        };
        match volume.convex()? {
            Convex::Sphere(own) => Ok(Shaped::Sphere(Sweep::sphere(from(own.center)?, own.radius))),
            Convex::Capsule(Capsule { a, b, radius }) => {
                let path = from(from_fn(|axis| a[axis].midpoint(b[axis])))?;
                let half_axis: [f32; 3] = from_fn(|axis| 0.5 * (b[axis] - a[axis]));
                Ok(Shaped::Capsule(Sweep::capsule(path, half_axis, radius)))
            }
            Convex::Aabb(own) => cuboid(own.into(), [0.0, 0.0, 0.0, 1.0]),
            Convex::Box(own) => cuboid(own, volume.rotation()),
            Convex::Hull(own) => {
                Ok(Shaped::Hull(Sweep::hull(from(own.origin)?, own.hull, volume.rotation())))
            }
        }
    }

    /// # Safety
    /// The header's rules, here and in the three methods that follow.
    unsafe fn cast(
        self,
        collider: Option<&hs_collider>,
        filter: *const hs_filter,
        hit: Option<&mut MaybeUninit<hs_hit>>,
    ) -> hs_status {
        guard(|| {
            let (hit, sweep) = (output(hit, "hit", hs_hit::default())?, self.shaped()?);
            *hit = query!(collider, filter, |target| with_sweep!(sweep, target.cast_sweep(sweep)))
                .into();
            Ok(())
        })
    }

    unsafe fn blocks(
        self,
        collider: Option<&hs_collider>,
        filter: *const hs_filter,
        blocked: Option<&mut MaybeUninit<bool>>,
    ) -> hs_status {
        guard(|| {
            let (blocked, sweep) = (output(blocked, "blocked", false)?, self.shaped()?);
            *blocked =
                query!(collider, filter, |target| with_sweep!(sweep, target.blocks_sweep(sweep)));
            Ok(())
        })
    }

    unsafe fn hits(
        self,
        collider: Option<&hs_collider>,
        filter: *const hs_filter,
        (hits, capacity): (*mut hs_hit, usize),
        written: Option<&mut MaybeUninit<hs_written>>,
    ) -> hs_status {
        let search = |hits: &mut [Hit]| {
            let sweep = self.shaped()?;
            Ok(query!(collider, filter, |target| with_sweep!(
                sweep,
                target.sweep_hits(sweep, hits)
            )))
        };
        // SAFETY: the caller's promise.
        unsafe { sorted((hits, capacity, "hits"), written, search) }
    }

    unsafe fn each_hit(
        self,
        collider: Option<&hs_collider>,
        filter: *const hs_filter,
        callback: hs_hit_callback,
        user: *mut c_void,
    ) -> hs_status {
        guard(|| {
            let (sweep, callback) = (self.shaped()?, hit_closure(callback, user)?);
            query!(collider, filter, |target| with_sweep!(
                sweep,
                target.for_each_sweep_hit(sweep, callback)
            ));
            Ok(())
        })
    }
}

/// The first contact of a sweep.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_cast_sweep(
    collider: Option<&hs_collider>,
    sweep: Option<&hs_sweep>,
    filter: *const hs_filter,
    hit: Option<&mut MaybeUninit<hs_hit>>,
) -> hs_status {
    // SAFETY: the header's rules.
    unsafe { Given::Sweep(sweep).cast(collider, filter, hit) }
}

/// Whether a sweep touches anything. It stops at the first contact that it finds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_blocks_sweep(
    collider: Option<&hs_collider>,
    sweep: Option<&hs_sweep>,
    filter: *const hs_filter,
    blocked: Option<&mut MaybeUninit<bool>>,
) -> hs_status {
    // SAFETY: the header's rules.
    unsafe { Given::Sweep(sweep).blocks(collider, filter, blocked) }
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
    // SAFETY: the header's rules.
    unsafe { Given::Sweep(sweep).hits(collider, filter, (hits, capacity), written) }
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
    // SAFETY: the header's rules.
    unsafe { Given::Sweep(sweep).each_hit(collider, filter, callback, user) }
}

/// As `hs_cast_sweep`, for a sphere, capsule, box or hull. It is moved from where it is by
/// `path.origin + t * path.direction`, without turning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_cast_volume(
    collider: Option<&hs_collider>,
    volume: Option<&hs_volume>,
    path: Option<&hs_ray>,
    filter: *const hs_filter,
    hit: Option<&mut MaybeUninit<hs_hit>>,
) -> hs_status {
    // SAFETY: the header's rules.
    unsafe { Given::Volume(volume, path).cast(collider, filter, hit) }
}

/// As `hs_blocks_sweep`, for a volume that moves as in `hs_cast_volume`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_blocks_volume(
    collider: Option<&hs_collider>,
    volume: Option<&hs_volume>,
    path: Option<&hs_ray>,
    filter: *const hs_filter,
    blocked: Option<&mut MaybeUninit<bool>>,
) -> hs_status {
    // SAFETY: the header's rules.
    unsafe { Given::Volume(volume, path).blocks(collider, filter, blocked) }
}

/// As `hs_sweep_hits`, for a volume that moves as in `hs_cast_volume`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_cast_volume_hits(
    collider: Option<&hs_collider>,
    volume: Option<&hs_volume>,
    path: Option<&hs_ray>,
    filter: *const hs_filter,
    hits: *mut hs_hit,
    capacity: usize,
    written: Option<&mut MaybeUninit<hs_written>>,
) -> hs_status {
    // SAFETY: the header's rules.
    unsafe { Given::Volume(volume, path).hits(collider, filter, (hits, capacity), written) }
}

/// As `hs_each_sweep_hit`, for a volume that moves as in `hs_cast_volume`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_each_volume_hit(
    collider: Option<&hs_collider>,
    volume: Option<&hs_volume>,
    path: Option<&hs_ray>,
    filter: *const hs_filter,
    callback: hs_hit_callback,
    user: *mut c_void,
) -> hs_status {
    // SAFETY: the header's rules.
    unsafe { Given::Volume(volume, path).each_hit(collider, filter, callback, user) }
}
