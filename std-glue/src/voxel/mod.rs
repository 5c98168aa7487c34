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

mod heap;

pub use heap::Heap;
pub use hitscan_core::voxel::*;

/// A grid on the heap, which grows as it is edited. [`Buffer::bake`](crate::baked::Buffer::bake)
/// gives its baked file.
pub type VoxelGrid = StoredGrid<Heap>;
