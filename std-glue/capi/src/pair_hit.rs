//! The hits of one body on another, and the callbacks that take them.

use std::ffi::c_void;

use hitscan::Flow;
use hitscan::body::PairHit;

use crate::float_mode::in_host_mode;
use crate::hit::{flow, hs_hit};
use crate::raw::non_null;
use crate::status::Result;
use crate::values::hs_vec3;

/// Where a primitive of one body meets one of another, or comes nearest to it. It is all zeros for a miss.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct hs_pair_hit {
    pub found: bool,
    /// Whether they are two triangles that cross along `segment`.
    pub has_segment: bool,
    /// The distance, or the time.
    pub t: f32,
    /// For two that touch, how far the first body must move along `b.normal` to part them.
    pub depth: f32,
    /// On the first body, in the world. Its normal points towards the second.
    pub a: hs_hit,
    /// On the second body, with the opposite normal.
    pub b: hs_hit,
    pub segment: [hs_vec3; 2],
    /// Zeros, kept for fields to come.
    pub reserved: [u32; 7],
}
const _: () = assert!(size_of::<hs_pair_hit>() == 288, "part of the ABI");

impl From<&PairHit> for hs_pair_hit {
    fn from(own: &PairHit) -> Self {
        Self {
            found: true,
            has_segment: own.segment.is_some(),
            t: own.t,
            depth: own.depth,
            a: (&own.a).into(),
            b: (&own.b).into(),
            segment: own.segment.unwrap_or_default().map(Into::into),
            reserved: [0; 7],
        }
    }
}

/// Takes pairs of primitives, in no promised order. It returns `HS_CONTINUE` or `HS_STOP`.
pub type hs_pair_hit_callback = Option<extern "C" fn(user: *mut c_void, hit: &hs_pair_hit) -> u32>;

pub(crate) fn pair_closure(
    callback: hs_pair_hit_callback,
    user: *mut c_void,
) -> Result<impl Fn(&PairHit) -> Flow + Copy> {
    let callback = non_null(callback, "callback")?;
    Ok(move |hit: &PairHit| {
        let hit = hs_pair_hit::from(hit);
        flow(in_host_mode(|| callback(user, &hit)), hit.t)
    })
}
