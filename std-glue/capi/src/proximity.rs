//! Overlaps and distances.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use hitscan::{Aabb, Capsule, Collider, OrientedBox, Sphere, Transform};

use crate::collider::hs_collider;
use crate::filter::{hs_filter, query};
use crate::float_mode::in_default_mode;
use crate::hit::{hit_closure, hs_hit, hs_hit_callback, hs_written, sorted};
use crate::raw::{non_null, output};
use crate::status::hs_status::HS_ERROR_ARGUMENT;
use crate::status::{guard, hs_status};
use crate::values::{hs_quat, hs_vec3};

const SPHERE: u32 = 1;
const CAPSULE: u32 = 2;
const AABB: u32 = 3;
const BOX: u32 = 4;

/// A shape to test for overlaps, from one of the `hs_volume_` functions. Its fields are private.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct hs_volume {
    kind: u32,
    data: [hs_vec3; 5],
}

impl hs_volume {
    fn new(kind: u32, given: &[hs_vec3]) -> Self {
        Self {
            kind,
            data: std::array::from_fn(|index| given.get(index).copied().unwrap_or_default()),
        }
    }
}

/// The points within `radius` of `center`.
#[unsafe(no_mangle)]
pub extern "C" fn hs_volume_sphere(center: hs_vec3, radius: f32) -> hs_volume {
    hs_volume::new(SPHERE, &[center, [radius; 3].into()])
}

/// The points within `radius` of the segment from `a` to `b`.
#[unsafe(no_mangle)]
pub extern "C" fn hs_volume_capsule(a: hs_vec3, b: hs_vec3, radius: f32) -> hs_volume {
    hs_volume::new(CAPSULE, &[a, b, [radius; 3].into()])
}

/// A box along the axes, which may be infinite.
#[unsafe(no_mangle)]
pub extern "C" fn hs_volume_aabb(min: hs_vec3, max: hs_vec3) -> hs_volume {
    hs_volume::new(AABB, &[min, max])
}

/// A box that reaches `half_size` each way from `center`, and is then turned about that.
#[unsafe(no_mangle)]
pub extern "C" fn hs_volume_box(
    center: hs_vec3,
    half_size: hs_vec3,
    rotation: hs_quat,
) -> hs_volume {
    let [x, y, z, _] = in_default_mode(|| Transform::from(rotation).columns()).map(hs_vec3::from);
    hs_volume::new(BOX, &[center, half_size, x, y, z])
}

/// Evaluates `$body` with `$volume`, an `Option<&hs_volume>`, as the library's shape.
macro_rules! with_shape {
    ($volume:ident, $body:expr) => {{
        let hs_volume { kind, data: [a, b, c, d, e] } = *non_null($volume, "volume")?;
        match kind {
            SPHERE => {
                let $volume = Sphere::new(a, b.x);
                $body
            }
            CAPSULE => {
                let $volume = Capsule::new(a, b, c.x);
                $body
            }
            AABB => {
                let $volume = Aabb::new(a, b);
                $body
            }
            BOX => {
                let $volume = OrientedBox::new(a, b).with_axes([c, d, e]);
                $body
            }
            _ => {
                return Err(
                    HS_ERROR_ARGUMENT.because("`volume` did not come from an hs_volume_ function")
                );
            }
        }
    }};
}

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
    let search = |hits: &mut [_]| {
        Ok(query!(collider, filter, |target| with_shape!(
            volume,
            target.overlap_hits(volume, hits)
        )))
    };
    // SAFETY: the header's rules.
    guard(|| unsafe { sorted(hits, capacity, written, search) })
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
