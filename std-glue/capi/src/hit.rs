//! Hits, and the callbacks that take them.

use std::ffi::c_void;

use hitscan::{Feature, Flow, Hit, Written};

use crate::float_mode::in_host_mode;
use crate::raw::non_null;
use crate::status::Result;
use crate::values::hs_vec3;

/// In `hs_hit.feature`: a face, away from its outline.
pub const HS_FEATURE_FACE: u8 = 0;
/// In `hs_hit.feature`: an edge. Edge i of a triangle runs from its corner i to the next.
pub const HS_FEATURE_EDGE: u8 = 1;
/// In `hs_hit.feature`: a corner.
pub const HS_FEATURE_VERTEX: u8 = 2;
/// In `hs_hit.feature`: no surface, as the query began inside a solid or a voxel.
pub const HS_FEATURE_INSIDE: u8 = 3;

/// Where a query met a surface. It holds the same bits on every CPU, and all zeros for a miss.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct hs_hit {
    /// Whether anything was hit.
    pub found: bool,
    /// Whether the query met the front, which is along (b - a) x (c - a).
    pub front_face: bool,
    /// An `HS_FEATURE_` value.
    pub feature: u8,
    /// Which edge or corner that is.
    pub feature_index: u8,
    /// How far along the ray or path, in lengths of its direction. For a closest point, the distance.
    pub t: f32,
    /// The point on the surface, in the world.
    pub point: hs_vec3,
    /// The unit normal of the contact, pointing towards the query.
    pub normal: hs_vec3,
    /// The unit normal on the front of the face, whichever side was struck.
    pub face_normal: hs_vec3,
    /// The weights of a triangle's three corners that give `point`.
    pub barycentrics: [f32; 3],
    /// How deep a shape that starts in contact is.
    pub depth: f32,
    /// The caller's own index of the triangle, the id of the solid, or the voxel's material.
    pub primitive: u32,
    /// The part of a model, or the node of a set of solids.
    pub part: u32,
    /// The level of detail of the part's mesh.
    pub detail: u32,
    /// The `index` of the instance in a scene.
    pub instance: u32,
    /// The cell of a voxel grid. If a ray met its front, the empty cell across that face is this plus
    /// the surface's `local_normal`.
    pub cell: [i32; 3],
    /// Zeros, kept for fields to come so that arrays of hits keep their stride.
    pub reserved: [u32; 6],
}
const _: () = assert!(size_of::<hs_hit>() == 112, "part of the ABI");

impl From<&Hit> for hs_hit {
    #[inline]
    fn from(hit: &Hit) -> Self {
        let (feature, feature_index) = match hit.feature {
            Feature::Edge(index) => (HS_FEATURE_EDGE, index),
            Feature::Vertex(index) => (HS_FEATURE_VERTEX, index),
            Feature::Inside => (HS_FEATURE_INSIDE, 0),
            _ => (HS_FEATURE_FACE, 0),
        };
        Self {
            found: true,
            front_face: hit.front_face,
            feature,
            feature_index,
            t: hit.t,
            point: hit.point.into(),
            normal: hit.normal.into(),
            face_normal: hit.face_normal.into(),
            barycentrics: hit.barycentrics,
            depth: hit.depth,
            primitive: hit.primitive,
            part: hit.part,
            detail: hit.detail.into(),
            instance: hit.instance,
            cell: hit.cell,
            reserved: [0; 6],
        }
    }
}

impl From<Option<Hit>> for hs_hit {
    #[inline]
    fn from(hit: Option<Hit>) -> Self {
        hit.as_ref().map_or_else(Self::default, Self::from)
    }
}

impl hs_hit {
    /// A hit with the fields that the library needs to look up its surface.
    pub(crate) fn lookup_key(&self) -> Hit {
        let mut hit = Hit::default();
        (hit.point, hit.barycentrics) = (self.point.into(), self.barycentrics);
        (hit.normal, hit.face_normal) = (self.normal.into(), self.face_normal.into());
        (hit.instance, hit.part, hit.detail) = (self.instance, self.part, self.detail as u8);
        (hit.t, hit.primitive, hit.cell) = (self.t, self.primitive, self.cell);
        hit
    }
}

/// What a query wrote to a buffer.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct hs_written {
    /// How many are at the start of the buffer. The rest of it holds nothing of use.
    pub count: usize,
    /// Whether there were later ones that did not fit.
    pub more: bool,
}

impl From<Written> for hs_written {
    fn from(Written { count, more, .. }: Written) -> Self {
        Self { count, more }
    }
}

/// From an `hs_hit_callback`: go on.
pub const HS_CONTINUE: u32 = 0;
/// From an `hs_hit_callback`: go on, but no farther than this hit.
pub const HS_CLIP: u32 = 1;
/// From an `hs_hit_callback`: end the query.
pub const HS_STOP: u32 = 2;

/// Takes hits, in no promised order. It returns `HS_CONTINUE`, `HS_CLIP` or `HS_STOP`.
pub type hs_hit_callback = Option<extern "C" fn(user: *mut c_void, hit: &hs_hit) -> u32>;

/// Shows a hit to a callback or a predicate of the host.
pub(crate) fn call_with_hit<T>(
    callback: extern "C" fn(*mut c_void, &hs_hit) -> T,
    user: *mut c_void,
    hit: &Hit,
) -> T {
    let hit = hs_hit::from(hit);
    in_host_mode(|| callback(user, &hit))
}

/// The host's callback as a closure for the library's `for_each` queries.
pub(crate) fn hit_closure(
    callback: hs_hit_callback,
    user: *mut c_void,
) -> Result<impl Fn(&Hit) -> Flow + Copy> {
    let callback = non_null(callback, "callback")?;
    Ok(move |hit: &Hit| flow(call_with_hit(callback, user, hit), hit.t))
}

/// What a callback's answer means, for a hit at `t`.
pub(crate) fn flow(answer: u32, t: f32) -> Flow {
    match answer {
        HS_CONTINUE => Flow::Continue,
        HS_CLIP => Flow::Clip(t),
        _ => Flow::Stop,
    }
}
