//! Affine transforms, as callers give them.

use bytemuck::{Pod, Zeroable};
use core::fmt;
use core::ops::Mul;

/// An affine transform: any rotation, scale, mirror and shear, followed by a translation.
///
/// `a * b` applies `b` first. Any numbers make a `Transform`; they are checked where it is used.
///
/// ```
/// # use hitscan_core::scene::Transform;
/// let placed = Transform::from_scale([2.0, 1.0, 1.0]).translated([0.0, 5.0, 0.0]);
/// assert_eq!(placed.point([1.0, 1.0, 1.0]), [2.0, 6.0, 1.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    columns: [[f32; 3]; 4],
}

impl Transform {
    /// Leaves every point where it is.
    pub const IDENTITY: Self =
        Self::from_columns([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]]);

    /// From the images of the x, y and z axes, then the translation: what glam's
    /// `Affine3A::to_cols_array_2d` returns.
    #[inline]
    pub const fn from_columns(columns: [[f32; 3]; 4]) -> Self {
        Self { columns }
    }

    /// From the columns of a 4 × 4 matrix, or `None` if its last row is not 0, 0, 0, 1.
    pub fn from_matrix(columns: impl Into<[[f32; 4]; 4]>) -> Option<Self> {
        let columns = columns.into();
        let is_affine = columns.map(|column| column[3]) == [0.0, 0.0, 0.0, 1.0];
        is_affine.then(|| Self::from_columns(columns.map(|[x, y, z, _]| [x, y, z])))
    }

    /// Scales, then rotates by the quaternion `[x, y, z, w]`, then moves: the order of glTF and of most
    /// engines.
    pub fn from_scale_rotation_translation(
        scale: impl Into<[f32; 3]>,
        rotation: impl Into<[f32; 4]>,
        translation: impl Into<[f32; 3]>,
    ) -> Self {
        (Self::from_quaternion(rotation) * Self::from_scale(scale)).translated(translation)
    }

    /// Moves every point by `offset`.
    pub fn from_translation(offset: impl Into<[f32; 3]>) -> Self {
        Self::IDENTITY.translated(offset)
    }

    /// Scales along each axis. A negative factor mirrors.
    pub fn from_scale(factors: impl Into<[f32; 3]>) -> Self {
        let [x, y, z] = factors.into();
        Self::from_columns([[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z], [0.0; 3]])
    }

    /// Rotates by the quaternion `[x, y, z, w]`, which need not be of unit length.
    pub fn from_quaternion(quaternion: impl Into<[f32; 4]>) -> Self {
        Self::rotation(quaternion.into().map(f64::from))
    }

    /// Rotates about `axis` by `radians`. About +z, a positive angle turns +x towards +y.
    pub fn from_axis_angle(axis: impl Into<[f32; 3]>, radians: f32) -> Self {
        let [x, y, z] = axis.into().map(f64::from);
        let (sine, cosine) = libm::sincos(0.5 * f64::from(radians));
        let sine = sine / libm::sqrt(x * x + y * y + z * z);
        Self::rotation([x * sine, y * sine, z * sine, cosine])
    }

    fn rotation([x, y, z, w]: [f64; 4]) -> Self {
        let s = 2.0 / (x * x + y * y + z * z + w * w);
        let columns = [
            [1.0 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
            [s * (x * y - z * w), 1.0 - s * (x * x + z * z), s * (y * z + x * w)],
            [s * (x * z + y * w), s * (y * z - x * w), 1.0 - s * (x * x + y * y)],
        ];
        let narrow = |[x, y, z]: [f64; 3]| [x as f32, y as f32, z as f32];
        Self::from_columns([narrow(columns[0]), narrow(columns[1]), narrow(columns[2]), [0.0; 3]])
    }

    /// This transform, then a move by `offset`.
    #[must_use]
    #[inline]
    pub fn translated(mut self, offset: impl Into<[f32; 3]>) -> Self {
        let ([x, y, z], [dx, dy, dz]) = (self.columns[3], offset.into());
        self.columns[3] = [x + dx, y + dy, z + dz];
        self
    }

    /// The images of the x, y and z axes, then the translation.
    #[inline]
    pub const fn columns(&self) -> [[f32; 3]; 4] {
        self.columns
    }

    /// The columns of its 4 × 4 matrix.
    pub fn to_matrix(&self) -> [[f32; 4]; 4] {
        let mut columns = self.columns.map(|[x, y, z]| [x, y, z, 0.0]);
        columns[3][3] = 1.0;
        columns
    }

    /// Where the origin goes.
    #[inline]
    pub const fn translation(&self) -> [f32; 3] {
        self.columns[3]
    }

    /// Where a point goes.
    #[inline]
    pub fn point(&self, point: impl Into<[f32; 3]>) -> [f32; 3] {
        self.apply(point.into(), self.columns[3])
    }

    /// Where a direction goes: the translation does not act on it.
    #[inline]
    pub fn vector(&self, vector: impl Into<[f32; 3]>) -> [f32; 3] {
        self.apply(vector.into(), [0.0; 3])
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        self.columns.as_flattened().iter().fold(true, |all, value| all & (value.abs() <= f32::MAX))
    }

    /// Sums in f64, where the products are exact, so that large terms may cancel without loss.
    #[cfg_attr(optimized, inline(always))]
    fn apply(&self, [x, y, z]: [f32; 3], offset: [f32; 3]) -> [f32; 3] {
        let [a, b, c, _] = &self.columns;
        let product = |p: f32, q: f32| f64::from(p) * f64::from(q);
        let row = |i: usize| {
            (product(a[i], x) + product(b[i], y) + product(c[i], z) + f64::from(offset[i])) as f32
        };
        [row(0), row(1), row(2)]
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<[[f32; 3]; 4]> for Transform {
    fn from(columns: [[f32; 3]; 4]) -> Self {
        Self::from_columns(columns)
    }
}

impl Mul for Transform {
    type Output = Self;

    #[cfg_attr(for_speed, inline(always))]
    #[cfg_attr(not(for_speed), inline)]
    fn mul(self, first: Self) -> Self {
        let [x, y, z, origin] = first.columns;
        Self::from_columns([
            self.apply(x, [0.0; 3]),
            self.apply(y, [0.0; 3]),
            self.apply(z, [0.0; 3]),
            self.apply(origin, self.columns[3]),
        ])
    }
}

/// Why a transform cannot place something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TransformError {
    /// It holds a NaN or an infinity.
    NotFinite,
    /// It flattens space, exactly or to within rounding.
    NotInvertible,
    /// It scales by more than 2⁴⁰ either way, or takes coordinates beyond 2⁴⁰.
    OutOfRange,
    /// It shears or scales unevenly, which only meshes and models can take.
    NotUniform,
}

impl fmt::Display for TransformError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotFinite => "the transform holds a NaN or an infinity",
            Self::NotInvertible => "the transform cannot be inverted; is a scale zero?",
            Self::OutOfRange => "the transform takes a scale or a coordinate beyond 2^40",
            Self::NotUniform => {
                "the transform shears or scales unevenly, which only meshes and models can take"
            }
        })
    }
}

impl core::error::Error for TransformError {}
