//! Vectors in double precision, and the tolerances of the exact tests.

use hitscan_kernels::{Real, Vec3};

/// A point or direction in double precision.
pub(crate) type Vector = Vec3<f64>;

pub(crate) const ZERO: Vector = Vec3::splat(0.0);

/// The axes of a box that is not turned.
pub(super) const AXES: [Vector; 3] =
    [Vec3::new(1.0, 0.0, 0.0), Vec3::new(0.0, 1.0, 0.0), Vec3::new(0.0, 0.0, 1.0)];

/// Shapes touch if they are within this fraction of their size: far below what `f32` can tell
/// apart, and far above the rounding here, so that an exact touch counts at any angle.
pub(super) const TOUCHING: f64 = 1.0 / (1u64 << 40) as f64;

/// A polygon narrower than this fraction of its length counts as having no face. A sweep treats edges
/// as at least this thick, so nothing passes through such a sliver.
pub(super) const THINNEST: f64 = 1.0 / (1 << 26) as f64;

/// No sweep travels farther, so that the point where it ends is finite in `f32`.
pub(super) const FARTHEST: f64 = (1u128 << 126) as f64;

/// Whether a radius is too small for the offset of a touch to give a normal.
#[cfg_attr(optimized, inline(always))]
pub(super) fn is_thin(radius: f64, size: f64) -> bool {
    radius <= size * THINNEST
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

#[inline]
pub(crate) fn widen(point: [f32; 3]) -> Vector {
    Vec3::from(point).widen()
}

/// The index of the first of the greatest values, or zero.
#[inline]
pub(crate) fn highest(values: impl Iterator<Item = f64>) -> usize {
    let (mut place, mut most) = (0, f64::NEG_INFINITY);
    for (at, value) in values.enumerate() {
        place = core::hint::select_unpredictable(value > most, at, place);
        most = value.larger(most);
    }
    place
}
