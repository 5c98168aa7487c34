//! The faces of a voxel, and which of them a hit lies on.

use hitscan_kernels::Vec3;

/// One of a cell's six faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Face {
    LowX,
    HighX,
    LowY,
    HighY,
    LowZ,
    HighZ,
}

impl Face {
    pub const ALL: [Self; 6] =
        [Self::LowX, Self::HighX, Self::LowY, Self::HighY, Self::LowZ, Self::HighZ];

    #[cfg_attr(optimized, inline(always))]
    pub fn new(axis: usize, high: bool) -> Self {
        Self::ALL[2 * axis + usize::from(high)]
    }

    /// The face whose normal is nearest to a direction. The lowest axis wins a tie.
    pub fn most_like(direction: Vec3<f64>) -> Self {
        let parts = direction.to_array();
        let axis = (1..3)
            .fold(0, |main, axis| if parts[axis].abs() > parts[main].abs() { axis } else { main });
        Self::new(axis, parts[axis] > 0.0)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn axis(self) -> usize {
        self as usize / 2
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn is_high(self) -> bool {
        self as usize % 2 == 1
    }

    /// The unit vector out of the cell.
    #[cfg_attr(optimized, inline(always))]
    pub fn normal(self) -> [f32; 3] {
        const NORMALS: [[f32; 3]; 6] = [
            [-1.0, 0.0, 0.0],
            [1.0, 0.0, 0.0],
            [0.0, -1.0, 0.0],
            [0.0, 1.0, 0.0],
            [0.0, 0.0, -1.0],
            [0.0, 0.0, 1.0],
        ];
        NORMALS[self as usize]
    }

    /// The cell on the other side.
    #[inline]
    pub fn neighbour(self, mut cell: [i32; 3]) -> [i32; 3] {
        cell[self.axis()] = cell[self.axis()].wrapping_add(if self.is_high() { 1 } else { -1 });
        cell
    }
}

/// What lies across the face that a hit is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Side {
    /// The hit is not on a voxel.
    #[default]
    Unknown,
    /// An empty cell.
    Open(Face),
    /// Another solid cell, or the hit is on no face at all.
    Covered,
}
