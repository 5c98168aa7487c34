//! The cells whose centres lie in a sphere, as a brush.

use super::block::{Block, CellBox, per_axis};
use super::edit::Coverage;
use super::error::VoxelError;
use super::lattice::Lattice;
use super::tree::Material;
use crate::geometry::Sphere;
use hitscan_kernels::Real;

pub(super) struct SphereBrush {
    lattice: Lattice,
    center: [f64; 3],
    radius: f64,
    /// The cell that holds the sphere's centre.
    middle: [i32; 3],
}

impl SphereBrush {
    pub fn new(lattice: Lattice, Sphere { center, radius }: Sphere) -> Result<Self, VoxelError> {
        if !(center.iter().all(|c| c.is_finite()) && radius.is_finite() && radius >= 0.0) {
            return Err(VoxelError::BadSphere);
        }
        let center = center.map(f64::from);
        let middle = per_axis(|axis| lattice.layer_at(axis, center[axis]));
        Ok(Self { lattice, center, radius: radius.into(), middle })
    }

    pub fn region(&self) -> CellBox {
        let corner =
            |reach: f64| per_axis(|axis| self.lattice.layer_at(axis, self.center[axis] + reach));
        CellBox::new(corner(-self.radius), corner(self.radius))
    }

    /// Classifies a block by the distances of its nearest and farthest cell centres.
    pub fn cover(&self, block: Block, content: Option<Material>) -> Coverage {
        let CellBox { min, max } = block.cells();
        let (mut nearest, mut farthest) = (0.0, 0.0);
        for axis in 0..3 {
            let squared = |layer: i32| {
                let offset =
                    self.lattice.coordinate(axis, f64::from(layer) + 0.5) - self.center[axis];
                offset * offset
            };
            nearest += squared(self.middle[axis].clamp(min[axis], max[axis]));
            farthest += squared(min[axis]).larger(squared(max[axis]));
        }
        match self.radius * self.radius {
            reach if farthest <= reach => Coverage::Whole(content),
            reach if nearest <= reach => Coverage::Partly(content),
            _ => Coverage::Untouched,
        }
    }
}
