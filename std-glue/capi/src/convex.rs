//! Manifolds, and one convex volume against another.

use std::mem::MaybeUninit;

use hitscan::Collider;
use hitscan::convex::{self, Manifold};

use crate::buffers::sorted;
use crate::collider::hs_collider;
use crate::filter::{hs_filter, query};
use crate::hit::{hs_hit, hs_written};
use crate::raw::output;
use crate::status::{guard, hs_status};
use crate::values::hs_vec3;
use crate::volume::{hs_volume, with_shape};

/// One point of a manifold.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct hs_manifold_point {
    /// Names the features that meet, and so stays the same from frame to frame. No two points of one
    /// query share one.
    pub id: u64,
    /// On the collider. The volume's own point is `depth` behind it along the normal.
    pub point: hs_vec3,
    /// It is negative for a gap within the margin.
    pub depth: f32,
    pub primitive: u32,
    /// Zero, kept for a field to come.
    pub reserved: u32,
}

/// The contact of a volume with one instance and part of a collider, along one normal.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct hs_manifold {
    /// A unit vector, from the collider towards the volume.
    pub normal: hs_vec3,
    pub instance: u32,
    pub part: u32,
    /// From 1 to 4, or 0 if there is no contact.
    pub point_count: u32,
    /// The deepest first, and then those that span the most.
    pub points: [hs_manifold_point; 4],
    /// Zeros, kept for fields to come.
    pub reserved: [u32; 6],
}
const _: () =
    assert!(size_of::<hs_manifold>() == 176 && convex::MAX_POINTS == 4, "part of the ABI");

impl From<&Manifold> for hs_manifold {
    fn from(own: &Manifold) -> Self {
        let mut points = [hs_manifold_point::default(); 4];
        for (point, own) in points.iter_mut().zip(own.points()) {
            (point.id, point.point) = (own.id, own.point.into());
            (point.depth, point.primitive) = (own.depth, own.primitive);
        }
        let (normal, point_count) = (own.normal.into(), own.points().len() as u32);
        Self {
            normal,
            instance: own.instance,
            part: own.part,
            point_count,
            points,
            reserved: [0; 6],
        }
    }
}

/// The contact manifolds of a volume that fit in `manifolds`, deepest first, with the points that are no
/// more than `margin` from touching. The seams within a surface give no normals of their own. It takes
/// tens of kilobytes of stack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hs_manifolds(
    collider: Option<&hs_collider>,
    volume: Option<&hs_volume>,
    margin: f32,
    filter: *const hs_filter,
    manifolds: *mut hs_manifold,
    capacity: usize,
    written: Option<&mut MaybeUninit<hs_written>>,
) -> hs_status {
    let search = |buffer: &mut [Manifold]| {
        Ok(query!(collider, filter, |target| with_shape!(
            volume,
            target.manifolds(volume, margin, buffer)
        )))
    };
    // SAFETY: the header's rules.
    unsafe { sorted((manifolds, capacity, "manifolds"), written, search) }
}

/// The closest points of two volumes that are no farther apart than `within`, as `hs_closest_to` gives
/// them with `b` for the collider. With a `within` of zero, this is the test for an overlap, and moving `a`
/// by `depth` along `normal` is the shortest way out.
#[unsafe(no_mangle)]
pub extern "C" fn hs_convex_closest(
    a: Option<&hs_volume>,
    b: Option<&hs_volume>,
    within: f32,
    hit: Option<&mut MaybeUninit<hs_hit>>,
) -> hs_status {
    guard(|| {
        let hit = output(hit, "hit", hs_hit::default())?;
        *hit = with_shape!(a, with_shape!(b, convex::closest(a, b, within))).into();
        Ok(())
    })
}

/// The first touch of two volumes that each move by their motion in one unit of `t`, without turning,
/// from 0 to `t_max`. The point is where they then are, and the normal points towards `a`.
#[unsafe(no_mangle)]
pub extern "C" fn hs_convex_time_of_impact(
    a: Option<&hs_volume>,
    motion_of_a: hs_vec3,
    b: Option<&hs_volume>,
    motion_of_b: hs_vec3,
    t_max: f32,
    hit: Option<&mut MaybeUninit<hs_hit>>,
) -> hs_status {
    guard(|| {
        let hit = output(hit, "hit", hs_hit::default())?;
        *hit = with_shape!(
            a,
            with_shape!(b, convex::time_of_impact(a, motion_of_a, b, motion_of_b, t_max))
        )
        .into();
        Ok(())
    })
}

/// The manifold of two volumes that are no farther apart than `margin`, with `b` for the collider.
#[unsafe(no_mangle)]
pub extern "C" fn hs_convex_manifold(
    a: Option<&hs_volume>,
    b: Option<&hs_volume>,
    margin: f32,
    manifold: Option<&mut MaybeUninit<hs_manifold>>,
) -> hs_status {
    guard(|| {
        let manifold = output(manifold, "manifold", hs_manifold::default())?;
        if let Some(own) = &with_shape!(a, with_shape!(b, convex::manifold(a, b, margin))) {
            *manifold = own.into();
        }
        Ok(())
    })
}
