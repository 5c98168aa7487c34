//! Transforms for worlds too large for `f32`.

use super::transform::Transform;
use hitscan_kernels::Vec3;

/// A [`Transform`] whose translation is in `f64`. Any `Transform` converts into one.
///
/// ```
/// # use hitscan_core::Transform;
/// let far = Transform::from_scale([2.0; 3]).at([1e9 + 0.25, 0.0, 0.0]);
/// assert_eq!(far.relative_to([1e9, 0.0, 0.0]).point([1.0; 3]), [2.25, 2.0, 2.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform64 {
    pub(crate) axes: [[f32; 3]; 3],
    pub(crate) position: [f64; 3],
}

impl Transform64 {
    /// Moves every point by `position`.
    #[inline]
    pub fn from_position(position: impl Into<[f64; 3]>) -> Self {
        Transform::IDENTITY.at(position)
    }

    /// Where the origin goes.
    #[inline]
    pub const fn position(&self) -> [f64; 3] {
        self.position
    }

    /// The same transform, into coordinates that are measured from `base`.
    #[inline]
    pub fn relative_to(&self, base: impl Into<[f64; 3]>) -> Transform {
        let ([x, y, z], offset) = (self.axes, Vec3::from(self.position) - base.into().into());
        Transform::from_columns([x, y, z, offset.narrow().to_array()])
    }

    /// Its axes, with no translation.
    #[inline]
    pub(crate) fn at_origin(&self) -> Transform {
        let [x, y, z] = self.axes;
        Transform::from_columns([x, y, z, [0.0; 3]])
    }
}

impl Transform {
    /// This transform, then a move by `position`, which is kept in `f64`.
    #[inline]
    pub fn at(self, position: impl Into<[f64; 3]>) -> Transform64 {
        let own = Transform64::from(self);
        let position = (Vec3::from(own.position) + position.into().into()).to_array();
        Transform64 { position, ..own }
    }
}

impl From<Transform> for Transform64 {
    #[inline]
    fn from(transform: Transform) -> Self {
        let [x, y, z, position] = transform.columns();
        Self { axes: [x, y, z], position: Vec3::from(position).widen().to_array() }
    }
}
