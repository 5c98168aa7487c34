//! Affine maps in f64, so that a long chain of parts rounds once, at the vertex.

use hitscan_kernels::Vec3;

pub(crate) fn widen(point: [f32; 3]) -> Vec3<f64> {
    Vec3::from(point).widen()
}

/// The images of the x, y and z axes, then of the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement(pub [Vec3<f64>; 4]);

impl Placement {
    pub const IDENTITY: Self = Self([
        Vec3::new(1.0, 0.0, 0.0),
        Vec3::new(0.0, 1.0, 0.0),
        Vec3::new(0.0, 0.0, 1.0),
        Vec3::splat(0.0),
    ]);

    pub fn from_columns(columns: [[f32; 3]; 4]) -> Self {
        Self(columns.map(widen))
    }

    pub fn to_columns(self) -> [[f32; 3]; 4] {
        self.0.map(|point| point.narrow().to_array())
    }

    pub fn vector(&self, Vec3 { x, y, z }: Vec3<f64>) -> Vec3<f64> {
        self.0[0] * x + self.0[1] * y + self.0[2] * z
    }

    pub fn point(&self, point: Vec3<f64>) -> Vec3<f64> {
        self.vector(point) + self.0[3]
    }

    /// The map that applies `inner` and then this one.
    pub fn after(&self, inner: &Self) -> Self {
        let [x, y, z, origin] = inner.0;
        Self([self.vector(x), self.vector(y), self.vector(z), self.point(origin)])
    }

    /// Whether every entry is finite in f32.
    pub fn is_finite(&self) -> bool {
        self.to_columns().as_flattened().iter().all(|entry| entry.is_finite())
    }

    /// Whether the map presses space into a plane, or so nearly that f32 could not invert it.
    pub fn is_flat(&self) -> bool {
        let norm = |map: &Self| map.0[..3].iter().map(|c| c.length_squared()).sum::<f64>().sqrt();
        // The norms of the map and of its inverse, the latter times the determinant.
        let (forward, backward) = (norm(self), norm(&self.cofactors()));
        let volume = self.determinant().abs();
        forward * backward >= volume * f64::from(1 << 16) || backward >= volume * f64::from(1 << 30)
    }

    /// Whether the map takes space to a line or a point, so that no triangle keeps any area.
    pub fn is_collapsed(&self) -> bool {
        self.cofactors().0 == [Vec3::splat(0.0); 4]
    }

    /// The map that takes a triangle's area normal to that of its image.
    pub fn cofactors(&self) -> Self {
        let [x, y, z, _] = self.0;
        Self([y.cross(z), z.cross(x), x.cross(y), Vec3::splat(0.0)])
    }

    pub fn determinant(&self) -> f64 {
        self.0[0].cross(self.0[1]).dot(self.0[2])
    }
}
