//! The linear part of a transform, in double precision.

use super::transform::Transform;
use hitscan_kernels::{Real, Vec3};

/// A 3 × 3 matrix, by columns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Matrix(pub [Vec3<f64>; 3]);

impl Matrix {
    #[cfg_attr(optimized, inline(always))]
    pub fn of(transform: &Transform) -> Matrix {
        let [x, y, z, _] = transform.columns();
        Self::of_axes(&[x, y, z])
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn of_axes(&[x, y, z]: &[[f32; 3]; 3]) -> Matrix {
        Matrix([Vec3::from(x).widen(), Vec3::from(y).widen(), Vec3::from(z).widen()])
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn times(&self, vector: Vec3<f64>) -> Vec3<f64> {
        let [x, y, z] = self.0;
        x * vector.x + y * vector.y + z * vector.z
    }

    /// The transpose times `vector`.
    #[cfg_attr(optimized, inline(always))]
    pub fn transpose_times(&self, vector: Vec3<f64>) -> Vec3<f64> {
        let [x, y, z] = self.0;
        Vec3::new(x.dot(vector), y.dot(vector), z.dot(vector))
    }

    /// The transpose times a normal, as a unit vector: that normal before this matrix acted, on the
    /// same side of the surface even under a mirror.
    #[cfg_attr(optimized, inline(always))]
    pub fn normal_to_local(&self, normal: [f32; 3]) -> [f32; 3] {
        unit_result(self.transpose_times(Vec3::from(normal).widen()))
    }

    /// The determinant must not be zero.
    #[cfg_attr(optimized, inline(always))]
    pub fn inverse(&self) -> Matrix {
        let [x, y, z] = self.0;
        let [a, b, c] = [y.cross(z), z.cross(x), x.cross(y)];
        let reciprocal = 1.0 / x.dot(a);
        let column = |a: f64, b: f64, c: f64| Vec3::new(a, b, c) * reciprocal;
        Matrix([column(a.x, b.x, c.x), column(a.y, b.y, c.y), column(a.z, b.z, c.z)])
    }

    /// The matrix of absolute values times `reach`: the half-size of the bounding box of a transformed
    /// box whose half-size is `reach`.
    #[cfg_attr(optimized, inline(always))]
    pub fn spread(&self, reach: Vec3<f64>) -> Vec3<f64> {
        let [x, y, z] = self.0;
        x.abs() * reach.x + y.abs() * reach.y + z.abs() * reach.z
    }

    /// An upper bound on its spectral norm, the most by which it scales a length. It is exact if the
    /// columns are at right angles.
    #[cfg_attr(optimized, inline(always))]
    pub fn stretch(&self) -> f64 {
        let [x, y, z] = self.0;
        Matrix([self.transpose_times(x), self.transpose_times(y), self.transpose_times(z)])
            .gain()
            .square_root()
    }

    /// Its infinity norm: the most by which it scales a vector's largest coordinate.
    #[cfg_attr(optimized, inline(always))]
    pub fn gain(&self) -> f64 {
        self.spread(Vec3::splat(1.0)).largest_magnitude()
    }
}

/// The unit vector in this direction, if it has one, rounded for a result.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn unit_result(vector: Vec3<f64>) -> [f32; 3] {
    /// Within this of 1, the terms that the series leaves out are below 2⁻⁵⁵.
    const NEAR: f64 = 1.0 / (1 << 18) as f64;
    /// More than the series and the root with its division can differ by, with all their roundings.
    const ERROR: f64 = 1.0 / (1u64 << 49) as f64;

    // A rotated normal has nearly unit length, so a series can replace the square root. Rounding is
    // monotonic: if factors just below and above the true one give the same `f32`, so does the true
    // one.
    let excess = vector.length_squared() - 1.0;
    let change = excess * (0.375 * excess - 0.5);
    let low = (vector * (change + (1.0 - ERROR))).to_result();
    let high = (vector * (change + (1.0 + ERROR))).to_result();
    if cfg!(for_speed) && excess.abs() < NEAR && low == high {
        return low;
    }
    vector.normalized().unwrap_or(vector).to_result()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearly_unit_vectors_round_as_if_divided_by_their_length() {
        for step in 0..20_000 {
            let angle = f64::from(step);
            let unit =
                Vec3::new(libm::sin(angle), libm::cos(0.7 * angle), 0.3).normalized().unwrap();
            // Half of them have an x that is all but midway between two `f32`.
            let x = unit.x as f32;
            let midway = 0.5 * (f64::from(x) + f64::from(x.next_up()));
            let rest = Vec3::new(midway, unit.y, 0.0);
            let tied = Vec3 { z: libm::sqrt(1.0 - rest.length_squared()), ..rest };
            for vector in [unit, tied].map(|unit| unit * (1.0 + 3e-6 * libm::sin(1.3 * angle))) {
                assert_eq!(unit_result(vector), vector.normalized().unwrap().to_result());
            }
        }
    }
}
