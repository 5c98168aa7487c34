//! A checked transform with its inverse: what takes a query into an instance and a hit back out.
//!
//! Everything here is a function of the transform alone, so meshes under the same transform see the
//! same ray to the bit, and are as watertight together as one mesh.

use super::matrix::Matrix;
use super::range::MAX_COORDINATE;
use super::shapes::UNTURNED;
use super::transform::{Transform, TransformError};
use super::transform64::Transform64;
use hitscan_kernels::{Real, Vec3};

/// The greatest scale, and the greatest coordinate, that a transform may give.
pub(crate) const RANGE: f64 = MAX_COORDINATE as f64;

impl Transform {
    /// The transform that undoes this one, or `None` if this one could not place a mesh.
    pub fn inverse(&self) -> Option<Transform> {
        let frame = Frame::new(*self).ok()?;
        let (Matrix([x, y, z]), origin) = (frame.inverse, frame.point_in(Vec3::splat(0.0)));
        Some(Transform::from_columns([x, y, z, origin].map(Vec3::to_result)))
    }
}

/// An invertible transform from an inner frame to an outer one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    translation: Vec3<f64>,
    inverse: Matrix,
    axes: [[f32; 3]; 3],
    /// The mean scale.
    scale: f32,
    /// The fraction by which the scale in some direction may differ from the mean.
    unevenness: f32,
    mirrors: bool,
    is_identity: bool,
}

impl Frame {
    /// A transform no more uneven than this is a rotation that has been rounded a few times.
    pub const ROUNDED: f32 = 1.0 / (1 << 19) as f32;

    /// One no more uneven than this is a rotation that has drifted, as a game's quaternions do.
    pub const DRIFTED: f32 = 1.0 / (1 << 13) as f32;

    pub const IDENTITY: Self = Self {
        translation: Vec3::splat(0.0),
        axes: UNTURNED,
        inverse: Matrix([
            Vec3::new(1.0, 0.0, 0.0),
            Vec3::new(0.0, 1.0, 0.0),
            Vec3::new(0.0, 0.0, 1.0),
        ]),
        scale: 1.0,
        unevenness: 0.0,
        mirrors: false,
        is_identity: true,
    };

    pub fn new(transform: Transform) -> Result<Self, TransformError> {
        Self::of(&transform.into())
    }

    /// Always inlined: a `Frame` is large, and updating an instance must not copy it.
    #[cfg_attr(for_speed, inline(always))]
    pub fn of(&Transform64 { axes, position }: &Transform64) -> Result<Self, TransformError> {
        /// A transform is singular if going in and back out magnifies rounding errors by this much.
        const SINGULAR: f64 = (1 << 20) as f64;

        let (linear @ Matrix([x, y, z]), translation) =
            (Matrix::of_axes(&axes), Vec3::from(position));
        let (determinant, inverse) = (x.dot(y.cross(z)), linear.inverse());

        // The Gram matrix of the columns. Under uniform scale it is the identity times the scale
        // squared.
        let squares = Vec3::new(x.dot(x), y.dot(y), z.dot(z));
        let mean = (squares.x + squares.y + squares.z) / 3.0;
        let skew = Vec3::new(x.dot(y), y.dot(z), z.dot(x)).largest_magnitude();
        let deviation = (squares - Vec3::splat(mean)).largest_magnitude() + 2.0 * skew;
        let frame = Self {
            translation,
            inverse,
            axes,
            scale: mean.square_root() as f32,
            unevenness: (0.5 * deviation / mean) as f32,
            mirrors: determinant < 0.0,
            is_identity: position == [0.0; 3] && axes == Self::IDENTITY.axes,
        };

        // A rotation with a modest scale passes every check.
        let is_near = position.iter().fold(true, |all, x| all & (x.abs() <= RANGE));
        if is_near & (frame.unevenness <= Self::DRIFTED) & (1.0 / RANGE..=RANGE).contains(&mean) {
            return Ok(frame);
        }
        // Any NaN or infinity stays one in this sum, and nothing else overflows it.
        if !(x + y + z + translation * 0.125).dot(Vec3::splat(1.0)).is_finite() {
            Err(TransformError::NotFinite)
        } else if determinant == 0.0 || frame.round_trip_gain() > SINGULAR {
            Err(TransformError::NotInvertible)
        } else if !is_near || linear.gain().larger(inverse.gain()) > RANGE {
            Err(TransformError::OutOfRange)
        } else {
            Ok(frame)
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn transform(&self) -> Transform64 {
        Transform64 { axes: self.axes, position: self.translation.to_array() }
    }

    /// The same frame, with its origin somewhere else.
    #[cfg_attr(optimized, inline(always))]
    pub fn at(&self, translation: Vec3<f64>) -> Self {
        Self { translation, is_identity: false, ..*self }
    }

    /// The same frame, taken to be at least as even as `other`.
    #[inline]
    pub fn as_even_as(&self, other: &Frame) -> Self {
        Self { unevenness: self.unevenness.smaller(other.unevenness), ..*self }
    }

    /// Whether it is known to change nothing, which is usual for a ship's hull.
    #[cfg_attr(optimized, inline(always))]
    pub fn is_identity(&self) -> bool {
        self.is_identity
    }

    /// Whether it reverses a triangle's winding.
    #[cfg_attr(optimized, inline(always))]
    pub fn mirrors(&self) -> bool {
        self.mirrors
    }

    /// The scale, if it is the same in every direction to within the fraction `tolerance`.
    #[cfg_attr(optimized, inline(always))]
    pub fn uniform_scale(&self, tolerance: f32) -> Option<f32> {
        (self.unevenness <= tolerance).then_some(self.scale)
    }

    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn unevenness(&self) -> f32 {
        self.unevenness
    }

    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn linear(&self) -> Matrix {
        Matrix::of_axes(&self.axes)
    }

    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn inverse(&self) -> &Matrix {
        &self.inverse
    }

    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn translation(&self) -> Vec3<f64> {
        self.translation
    }

    /// How much a relative error in each inner coordinate grows on the way out. Scaling the inner
    /// axes leaves this unchanged, and for a rotation it is at most 3.
    #[cfg_attr(optimized, inline(always))]
    pub(crate) fn round_trip_gain(&self) -> f64 {
        self.linear().spread(self.inverse.spread(Vec3::splat(1.0))).largest_magnitude()
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn point_in(&self, point: Vec3<f64>) -> Vec3<f64> {
        self.inverse.times(point - self.translation())
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn vector_in(&self, vector: Vec3<f64>) -> Vec3<f64> {
        self.inverse.times(vector)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn point_out(&self, point: Vec3<f64>) -> Vec3<f64> {
        self.linear().times(point) + self.translation()
    }

    /// A unit normal in the outer frame, on the same side of the surface even under a mirror.
    #[cfg_attr(optimized, inline(always))]
    pub fn normal_out(&self, normal: [f32; 3]) -> [f32; 3] {
        self.inverse.normal_to_local(normal)
    }
}
