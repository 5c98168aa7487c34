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
    pub fn dots(&self, vector: Vec3<f64>) -> Vec3<f64> {
        let [x, y, z] = self.0;
        Vec3::new(x.dot(vector), y.dot(vector), z.dot(vector))
    }

    /// The transpose times a normal, as a unit vector: that normal before this matrix acted, on the
    /// same side of the surface even under a mirror.
    #[cfg_attr(optimized, inline(always))]
    pub fn normal_to_local(&self, normal: [f32; 3]) -> [f32; 3] {
        let normal = self.dots(Vec3::from(normal).widen());
        normal.normalized().unwrap_or(normal).to_result()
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

    /// How far on each axis it can take a point that lies within `reach` on each axis.
    #[cfg_attr(optimized, inline(always))]
    pub fn spread(&self, reach: Vec3<f64>) -> Vec3<f64> {
        let [x, y, z] = self.0;
        x.abs() * reach.x + y.abs() * reach.y + z.abs() * reach.z
    }

    /// No less than the most by which it multiplies a length, and just that if its columns are at
    /// right angles.
    #[cfg_attr(optimized, inline(always))]
    pub fn stretch(&self) -> f64 {
        let [x, y, z] = self.0;
        Matrix([self.dots(x), self.dots(y), self.dots(z)]).gain().square_root()
    }

    /// The most by which it multiplies a largest coordinate.
    #[cfg_attr(optimized, inline(always))]
    pub fn gain(&self) -> f64 {
        self.spread(Vec3::splat(1.0)).largest_magnitude()
    }
}
