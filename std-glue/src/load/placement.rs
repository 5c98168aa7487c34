//! Affine maps in f64, so that a long chain of parts rounds once, at the vertex.

pub(crate) type Vector = [f64; 3];

pub(crate) fn widen(point: [f32; 3]) -> Vector {
    point.map(f64::from)
}

pub(crate) fn narrow(point: Vector) -> [f32; 3] {
    point.map(|coordinate| coordinate as f32)
}

pub(crate) fn sum(a: Vector, b: Vector) -> Vector {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

pub(crate) fn difference(a: Vector, b: Vector) -> Vector {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

pub(crate) fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

pub(crate) fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The images of the x, y and z axes, then of the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement(pub [Vector; 4]);

impl Placement {
    pub const IDENTITY: Self = Self([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]]);

    pub fn from_columns(columns: [[f32; 3]; 4]) -> Self {
        Self(columns.map(widen))
    }

    pub fn to_columns(self) -> [[f32; 3]; 4] {
        self.0.map(narrow)
    }

    pub fn vector(&self, [x, y, z]: Vector) -> Vector {
        let [a, b, c, _] = &self.0;
        [
            a[0] * x + b[0] * y + c[0] * z,
            a[1] * x + b[1] * y + c[1] * z,
            a[2] * x + b[2] * y + c[2] * z,
        ]
    }

    pub fn point(&self, point: Vector) -> Vector {
        sum(self.vector(point), self.0[3])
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
        let [x, y, z, _] = self.0;
        let norm = |columns: [Vector; 3]| columns.iter().map(|&c| dot(c, c)).sum::<f64>().sqrt();
        // The norms of the map and of its inverse, the latter times the determinant.
        let (forward, backward) = (norm([x, y, z]), norm([cross(y, z), cross(z, x), cross(x, y)]));
        let volume = self.determinant().abs();
        forward * backward >= volume * f64::from(1 << 16) || backward >= volume * f64::from(1 << 30)
    }

    /// Whether the map takes space to a line or a point, so that no triangle keeps any area.
    pub fn is_collapsed(&self) -> bool {
        let [x, y, z, _] = self.0;
        [cross(y, z), cross(z, x), cross(x, y)] == [[0.0; 3]; 3]
    }

    pub fn determinant(&self) -> f64 {
        dot(cross(self.0[0], self.0[1]), self.0[2])
    }
}
