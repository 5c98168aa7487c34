//! The exact tests of a sphere, capsule or box against one primitive, in `f64`.
//!
//! Every result of a sweep, overlap or distance query comes from here, and depends on the query and
//! the primitive alone. That is what keeps it the same for any tree and backend.

mod cuboid;
mod half_space;
mod hollow;
mod path;
mod polygon;
mod round;
mod separating;

pub(crate) use cuboid::Cuboid;
pub(crate) use half_space::HalfSpace;
pub(crate) use hollow::Hollow;
pub(crate) use path::Path;
pub(crate) use polygon::Polygon;
pub(crate) use round::Round;

use crate::{Feature, Hit};
use hitscan_kernels::Vec3;

/// A point or direction in double precision.
pub(crate) type Vector = Vec3<f64>;

pub(crate) const ZERO: Vector = Vec3::splat(0.0);

/// Shapes touch if they are within this fraction of their size: far below what `f32` can tell
/// apart, and far above the rounding here, so that an exact touch counts at any angle.
const TOUCHING: f64 = 1.0 / (1u64 << 40) as f64;

/// A polygon narrower than this fraction of its length has no face to speak of. A sweep treats
/// edges as at least so thick, which seals it.
const THINNEST: f64 = 1.0 / (1 << 26) as f64;

/// No sweep travels farther, so that the point where it ends is finite in `f32`.
const FARTHEST: f64 = (1u128 << 126) as f64;

/// Where a query meets a primitive, or comes nearest to it.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// The gap between the two, or the length that a sweep travels. Never negative.
    pub(crate) distance: f64,
    /// How far the query must move along `normal` to get out. Zero unless `distance` is.
    pub(crate) depth: f64,
    /// On the primitive's surface.
    pub(crate) point: Vector,
    /// A unit vector, from the primitive towards the query.
    pub(crate) normal: Vector,
    /// The unit normal on the front of the face, or `normal` where there is no face.
    pub(crate) face_normal: Vector,
    pub(crate) feature: Feature,
}

impl Contact {
    /// One that a test has yet to fill in.
    pub(crate) const BLANK: Contact = Contact {
        distance: 0.0,
        depth: 0.0,
        point: ZERO,
        normal: ZERO,
        face_normal: ZERO,
        feature: Feature::Face,
    };

    /// The distance and the depth that go with a gap, as in [`across`](Self::across).
    #[cfg_attr(not(microcontroller), inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    fn sides_of(gap: f64, size: f64) -> (f64, f64) {
        let slack = size * TOUCHING;
        (if gap > slack { gap } else { 0.0 }, if -gap > slack { -gap } else { 0.0 })
    }

    /// A contact with a curved surface, across a `gap` that is negative for an overlap. `size` is
    /// that of the lengths which the gap was worked out from.
    #[inline]
    pub(crate) fn across(gap: f64, size: f64, point: Vector, normal: Vector) -> Contact {
        let (distance, depth) = Self::sides_of(gap, size);
        Contact { distance, depth, point, normal, face_normal: normal, feature: Feature::Face }
    }

    /// A sweep's contact with a curved surface, after it has travelled `distance`.
    #[inline]
    pub(crate) fn after(distance: f64, point: Vector, normal: Vector) -> Contact {
        Contact { distance, depth: 0.0, point, normal, face_normal: normal, feature: Feature::Face }
    }

    /// Marked as inside if the query's axis has a `height` that is below the surface.
    #[inline]
    fn with_height(self, height: f64, size: f64) -> Contact {
        if -height > size * TOUCHING { Contact { feature: Feature::Inside, ..self } } else { self }
    }

    /// Not marked as inside.
    #[inline]
    pub(crate) fn on_surface(self) -> Contact {
        if self.feature == Feature::Inside {
            Contact { feature: Feature::Face, ..self }
        } else {
            self
        }
    }

    /// Whether the query is on the front of the face, or level with it.
    #[inline]
    pub(crate) fn is_in_front(&self) -> bool {
        self.normal.dot(self.face_normal) >= -THINNEST
    }

    /// Rounded into a hit at `t`, with no barycentrics and every id zero.
    #[inline]
    pub(crate) fn to_hit(self, t: f32) -> Hit {
        Hit {
            t,
            point: self.point.to_result(),
            normal: self.normal.to_result(),
            face_normal: self.face_normal.to_result(),
            depth: self.depth as f32 + 0.0,
            feature: self.feature,
            front_face: self.is_in_front(),
            ..Hit::default()
        }
    }
}

/// A primitive that spheres, capsules and boxes can be tested against.
pub trait Convex {
    /// Where `shape` is nearest to it, or deepest in it.
    fn separation<const CAPSULE: bool>(&self, shape: &Round<CAPSULE>) -> Contact;

    /// Where the path's shape, with this `radius`, first touches it. A start in contact gives the
    /// [`separation`](Self::separation). A touch beyond the length `limit` may be left out.
    fn first_touch<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        limit: f64,
    ) -> Option<Contact>;

    /// Where a shape that starts in contact, and leaves, touches it again. Only a hollow can be met
    /// twice. The radius may be negative, for a centre that is to get so deep.
    #[inline]
    fn touch_again<const CAPSULE: bool>(&self, _: &Path<CAPSULE>, _radius: f64) -> Option<Contact> {
        None
    }

    /// [`first_touch`](Self::first_touch) in the caller's own `contact`, which saves stack. That may
    /// be changed even if there is no touch.
    #[inline]
    fn touch<const CAPSULE: bool>(
        &self,
        path: &Path<CAPSULE>,
        radius: f64,
        limit: f64,
        contact: &mut Contact,
    ) -> bool {
        self.first_touch(path, radius, limit).map(|first| *contact = first).is_some()
    }

    /// The contact with a box, if they touch.
    fn box_contact(&self, cuboid: &Cuboid) -> Option<Contact>;

    /// The largest coordinate that places it, which says how much its surface has been rounded.
    fn magnitude(&self) -> f64;
}

/// Two unit vectors that make a right-handed frame with the unit vector `third`, by the method of
/// Duff and others (2017).
#[inline]
pub(crate) fn perpendiculars(third: Vector) -> [Vector; 2] {
    let Vec3 { x, y, z } = third;
    let sign = 1.0f64.copysign(z);
    let scale = -1.0 / (sign + z);
    let mixed = x * y * scale;
    [
        Vec3::new(1.0 + sign * x * x * scale, sign * mixed, -sign * x),
        Vec3::new(mixed, sign + y * y * scale, -y),
    ]
}
