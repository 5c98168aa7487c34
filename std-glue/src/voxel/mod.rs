//! Voxel grids: exact rays, sweeps and overlaps against a sparse, editable world of cells.
//!
//! ```
//! use hitscan::voxel::{CellBox, Lattice, VoxelGrid};
//! use hitscan::{Collider, Ray};
//!
//! const STONE: u16 = 1;
//! let mut world = VoxelGrid::new(Lattice::UNIT);
//! world.fill_box(CellBox::new([-100, -8, -100], [99, -1, 99]), STONE)?;
//!
//! let hit = world.cast_ray(Ray::new([0.5, 2.0, 0.5], [1.0, -1.0, 0.0])).unwrap();
//! assert_eq!((hit.t, hit.cell, hit.normal), (2.0, [2, -1, 0], [0.0, 1.0, 0.0]));
//! world.set(hit.cell_before().unwrap(), STONE)?;
//! assert_eq!(world.get([2, 0, 0]), Some(STONE));
//! # Ok::<(), hitscan::voxel::VoxelError>(())
//! ```

mod growing;

use crate::baked::{BakedError, File};

pub use growing::Growing;
pub use hitscan_core::voxel::*;

/// A grid on the heap, which grows as it is edited.
pub type VoxelGrid = Grid<Growing>;

/// A copy of the grid in a baked file.
pub(crate) fn unbake(file: &File) -> Result<VoxelGrid, BakedError> {
    // The copy is no larger than the file, so it needs no limit of its own.
    let unlimited = Growing::up_to(PoolSize::new(usize::MAX, usize::MAX));
    let mut grid = VoxelGrid::with_storage(Lattice::UNIT, unlimited);
    grid.copy_from(file.voxel_grid()?).expect("out of memory");
    Ok(grid)
}
