//! The result of an exact test.

use super::vector::{THINNEST, TOUCHING, Vector, ZERO};
use crate::geometry::Feature;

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

    /// Splits a signed gap into a distance and a depth, as in [`across`](Self::across).
    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(microcontroller, inline(never))]
    pub(super) fn split_gap(gap: f64, size: f64) -> (f64, f64) {
        let slack = size * TOUCHING;
        (if gap > slack { gap } else { 0.0 }, if -gap > slack { -gap } else { 0.0 })
    }

    /// A contact with a curved surface, across a `gap` that is negative for an overlap. `size` is the
    /// magnitude of the lengths that the gap came from, and scales the tolerance.
    #[inline]
    pub(crate) fn across(gap: f64, size: f64, point: Vector, normal: Vector) -> Contact {
        let (distance, depth) = Self::split_gap(gap, size);
        Contact { distance, depth, point, normal, face_normal: normal, feature: Feature::Face }
    }

    /// The same, where a gap or a depth of up to `tolerance` counts as just touching.
    #[inline]
    pub(super) fn within(gap: f64, tolerance: f64, point: Vector, normal: Vector) -> Contact {
        Self::across(gap, tolerance / TOUCHING, point, normal)
    }

    /// A sweep's contact with a curved surface, after it has travelled `distance`.
    #[inline]
    pub(crate) fn after(distance: f64, point: Vector, normal: Vector) -> Contact {
        Contact { distance, depth: 0.0, point, normal, face_normal: normal, feature: Feature::Face }
    }

    /// Marked as inside if the query's axis has a `height` that is below the surface.
    #[inline]
    pub(super) fn with_height(self, height: f64, size: f64) -> Contact {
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
}
