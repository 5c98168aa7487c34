//! A hull with a place in the world.

use super::view::HullRef;
use crate::geometry::{UNTURNED, axes_of};

/// A convex hull, turned about its own origin and then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OrientedHull<'a> {
    /// Its shape.
    pub hull: HullRef<'a>,
    /// Where its origin is.
    pub origin: [f32; 3],
    /// Where its x, y and z axes point: unit vectors at right angles.
    pub axes: [[f32; 3]; 3],
}

impl<'a> OrientedHull<'a> {
    /// A hull that is not turned.
    #[inline]
    pub fn new(hull: impl Into<HullRef<'a>>, origin: impl Into<[f32; 3]>) -> Self {
        OrientedHull { hull: hull.into(), origin: origin.into(), axes: UNTURNED }
    }

    /// The same hull with these `axes`, the columns of a rotation matrix.
    #[inline]
    #[must_use]
    pub fn with_axes(self, axes: [impl Into<[f32; 3]>; 3]) -> Self {
        OrientedHull { axes: axes.map(Into::into), ..self }
    }

    /// The same hull with the axes of the quaternion `[x, y, z, w]`, of any length but zero.
    #[inline]
    #[must_use]
    pub fn with_rotation(self, quaternion: impl Into<[f32; 4]>) -> Self {
        self.with_axes(axes_of(quaternion.into()))
    }
}
